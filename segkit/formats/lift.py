"""LIFT lexicons, version 0.13."""

from collections import Counter
from collections.abc import Iterator
from uuid import NAMESPACE_URL, uuid5

from lxml import etree

from segkit.core import leipzig
from segkit.core.affixes import Affix
from segkit.core.analysis import Kind
from segkit.core.entries import Entry
from segkit.core.letters import nfc
from segkit.core.sources import Dataset
from segkit.formats.collect import Collector, affix
from segkit.formats.files import Element, child, parse_xml, text_of, xml_bytes
from segkit.formats.lexicon import KINDS, FlexLexicon
from segkit.formats.options import Reading
from segkit.formats.work import Shown

_GUESS = "Suggested by segkit, and not yet approved."


def commonest_language(elements: Iterator[Element]) -> str:
    used = Counter(element.get("lang", "") for element in elements if text_of(element))
    return max(used, key=used.__getitem__, default="")


def read(data: bytes, reading: Reading) -> Dataset:
    root = parse_xml(data, reading)
    collector = Collector(reading, "lift")
    systems = {form.get("lang", "") for form in root.iterfind("entry/lexical-unit/form")}
    system = commonest_language(root.iterfind("entry/lexical-unit/form"))
    if len(systems) > 1:
        system = reading.pick(
            "language", "Which writing system is read?", {s: s for s in sorted(systems)}, system
        )
    glossing = commonest_language(root.iterfind("entry/sense/gloss"))
    for entry in root.iterfind("entry"):
        line = entry.sourceline or 0
        head = _in_language(entry, "lexical-unit/form", system) or _in_language(
            entry, "citation/form", system
        )
        meaning = _in_language(entry, "sense/gloss", glossing) or text_of(entry.find("sense/definition/form"))
        known = _affix(head, entry, meaning)
        if not head or entry.get("dateDeleted") or text_of(entry.find("note")) == _GUESS:
            collector.report(
                line, "The entry is deleted, only a guess, or has no headword.", entry.get("id", "")
            )
            outcome = "entries left out"
        elif known:
            variants = [
                _affix(_in_language(each, "form", system), each, meaning)
                for each in entry.iterfind("variant")
            ]
            # The halves of a circumfix are listed as its variants.
            others = [each for each in variants if each and known.kind is not Kind.CIRCUMFIX]
            collector.add_affixes(each for each in [known, *others] if each.form not in leipzig.ZEROS)
            outcome = (
                "entries read as bound stems"
                if known.kind is Kind.STEM
                else "entries read as affixes or clitics"
            )
        else:
            grammar = entry.find("sense/grammatical-info")
            word = Entry(
                nfc(head), word_class="" if grammar is None else grammar.get("value", ""), meaning=meaning
            ).also_meaning(_in_language(sense, "gloss", glossing) for sense in entry.iterfind("sense"))
            outcome = "entries read as words" if collector.add(word, head, line, line) else "entries left out"
        collector.account[outcome] += 1
    return collector.dataset(writing_system=system, gloss_language=glossing)


def _in_language(parent: Element, path: str, language: str) -> str:
    return next((text_of(each) for each in parent.iterfind(path) if each.get("lang") == language), "")


def _affix(written: str, holder: Element, gloss: str) -> Affix | None:
    """FLEx may leave an affix's hyphen to its morph type."""
    trait = holder.find("trait[@name='morph-type']")
    morph_type = "" if trait is None else trait.get("value", "")
    kind, form = KINDS.get(morph_type), nfc(written).strip("-=* ")
    if not form or kind in (None, Kind.CIRCUMFIX):
        return affix(written, gloss) or (Affix(form, kind, gloss) if form and kind else None)
    if kind is Kind.STEM:
        return Affix(form, kind, gloss) if morph_type.startswith("bound") or form != nfc(written) else None
    return Affix(form, kind, gloss, before=morph_type == "proclitic")


def write(shown: Shown) -> bytes:
    system, glossing = shown.languages
    root = etree.Element("lift", version="0.13", producer="segkit")

    def form(parent: Element, text: str, language: str = system, tag: str = "form") -> None:
        child(child(parent, tag, lang=language), "text", text)

    for lexeme, variants, word_class, approved in FlexLexicon(shown).entries():
        # The same lexeme has the same id in every export, so that FLEx updates it and does not add it again.
        guid = str(uuid5(NAMESPACE_URL, "\0".join(["segkit", system, *lexeme])))
        entry = child(root, "entry", id=f"{lexeme.form}_{guid}", guid=guid)
        form(child(entry, "lexical-unit"), lexeme.form)
        child(entry, "trait", name="morph-type", value=lexeme.type)
        for text, morph_type in variants:
            variant = child(entry, "variant")
            form(variant, text)
            child(variant, "trait", name="morph-type", value=morph_type)
        if not approved:
            form(child(entry, "note"), _GUESS, "en")
        sense = child(entry, "sense", id=str(uuid5(NAMESPACE_URL, guid)))
        if word_class and lexeme.type == "stem":
            child(sense, "grammatical-info", value=word_class)
        if lexeme.gloss:
            form(sense, lexeme.gloss, glossing, "gloss")
    return xml_bytes(root)
