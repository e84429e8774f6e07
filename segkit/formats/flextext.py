"""FLEx interlinear texts."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

import msgspec
from lxml import etree
from msgspec.structs import replace

from segkit.core.analysis import Analysis, Extras, GivenMorph, Kind
from segkit.core.entries import Decision, Entry, Result, Status
from segkit.core.letters import nfc
from segkit.core.sources import Dataset, Returned, Sentence
from segkit.formats import align, lexicon, lift, text
from segkit.formats.collect import Collector, Spoken, imported
from segkit.formats.files import Element, child, parse_xml, text_of, xml_bytes, zipped
from segkit.formats.options import Past, Reading
from segkit.formats.work import InSentence, Shown, sentences

# FLEx passes over items of a type that it does not know. This one has the entry's lemma, features and notes.
_RECORD = "segkit"
STEPS = (
    "Back up your FLEx project.",
    "Import the .lift file first (File > Import > LIFT Lexicon). FLEx links morphs to lexicon entries, and "
    "creates none itself. Skip this if the morphemes are in your lexicon already.",
    "In Texts & Words, import the .flextext file (File > Import > FLExText Interlinear).",
    "Approved words arrive with their morphs, and other words undivided. A FLEx from before late 2024 "
    "probably leaves all words undivided.",
)


def read(data: bytes, reading: Reading) -> Dataset:
    root = parse_xml(data, reading)
    collector = Collector(reading, "flextext")
    spelled = root.findall(".//words/word/item[@type='txt']")
    spelled = spelled or root.findall(".//phrase/item[@type='txt']")
    system = lift.commonest_language(iter(spelled))
    if len(systems := {item.get("lang", "") for item in spelled}) > 1:
        system = reading.pick(
            "language", "Which writing system is read?", {s: s for s in sorted(systems)}, system
        )
    glossing = lift.commonest_language(root.iterfind(".//morph/item[@type='gls']"))
    for story in root.iter("interlinear-text"):
        title = _item(story, "title", glossing)
        for phrase in story.iterfind(".//phrases/*"):  # Old exports call a phrase `word`.
            words, shown = [], ""
            for word in phrase.iterfind("words/word"):
                typed, mark = _item(word, "txt", system), _item(word, "punct", system)
                joined = (
                    not shown or shown[-1] in "([«“‘¿¡" or (not typed and not re.match("[(\\[«“‘¿¡]", mark))
                )
                shown += " " * (not joined) + (typed or mark)
                if typed:
                    words.append(_spoken(word, typed, (system, glossing), reading.past))
            spoken = _item(phrase, "txt", system) or shown
            sentence = Sentence(
                spoken,
                _item(phrase, "gls", glossing),
                title,
                _item(phrase, "segnum", glossing),
                _extras(phrase, {("txt", system), ("gls", glossing), ("segnum", None)}),
            )
            if words:
                collector.add_sentence(sentence, words, phrase.sourceline or 0)
            elif spoken:  # FLEx has not yet divided it into words.
                text.add_sentence(
                    collector, sentence, [(token, None) for token in spoken.split()], phrase.sourceline or 0
                )
            else:
                collector.account["sentences empty"] += 1
    return collector.dataset(writing_system=system, gloss_language=glossing)


def _item(parent: Element, kind: str, language: str) -> str:
    """The item in `language`, or else in any other."""
    found = [
        (i.get("lang") != language, text_of(i)) for i in parent.iterchildren("item") if i.get("type") == kind
    ]
    return min((pair for pair in found if pair[1]), key=lambda pair: pair[0], default=(0, ""))[1]


def _extras(element: Element, used: Collection[tuple[str, str | None]] = ()) -> Extras:
    """Its attributes, and its items but for the `used` (type, language). None is any language."""
    items = ((i.get("type", ""), i.get("lang", ""), text_of(i)) for i in element.iterchildren("item"))
    unused = [item for item in items if item[:2] not in used and (item[0], None) not in used]
    return (*((f"@{name!s}", "", str(value)) for name, value in element.attrib.items()), *unused)


def _spoken(word: Element, typed: str, languages: tuple[str, str], past: Past) -> Spoken:
    (system, glossing), spelling = languages, nfc(typed)
    extras = _extras(word, {("txt", system), (_RECORD, None)})
    entry = Entry(spelling, word_class=_item(word, "pos", glossing), meaning=_item(word, "gls", glossing))
    morphemes = word.find("morphemes")
    given = [
        (_item(morph, "txt", system) or _item(morph, "cf", system), _item(morph, "gls", glossing), morph)
        for morph in word.iterfind("morphemes/morph")
    ]
    # FLEx leaves the attribute out of what a person approved.
    approved = morphemes is not None and morphemes.get("analysisStatus", "humanApproved") == "humanApproved"
    if recorded := _recorded(word, spelling):
        entry, sent = recorded, recorded.decision
        said = [(form.lower(), gloss) for form, gloss, _ in given]
        if sent and (sent.status is Status.APPROVED) == approved and said in map(_said, sent.analyses):
            return Spoken(typed, entry, extras, Returned(sent, sent, past.has_sent(sent), final=True))
    pieces = [_piece(form, gloss, morph, system) for form, gloss, morph in given if form]
    status = Status.APPROVED if approved else Status.SUGGESTED
    decision = imported([align.read_pieces(spelling, pieces)], status) if pieces else None
    return Spoken(typed, replace(entry, decision=decision), extras)


def _recorded(word: Element, spelling: str) -> Entry | None:
    item = word.find(f"item[@type='{_RECORD}']")
    try:
        entry = None if item is None else msgspec.json.decode(item.text or "", type=Entry)
    except msgspec.DecodeError:
        return None
    analyses = entry.decision.analyses if entry and entry.decision else ()
    return entry if entry and {entry.word, *(analysis.word for analysis in analyses)} == {spelling} else None


def _said(analysis: Analysis) -> list[tuple[str, str]]:
    return [
        (" ".join(m.form.lower().split()), " ".join(m.lexeme.gloss.split())) for m in lexicon.morphs(analysis)
    ]


def _piece(form: str, gloss: str, morph: Element, system: str) -> GivenMorph:
    cited = _item(morph, "cf", system)
    kind = lexicon.KINDS.get(morph.get("type", "")) or text.marked_kind(form)
    if re.search(r"\[.*\]", form):  # FLEx writes a reduplicant as a pattern, such as -[...] or [C^1][V^1]-.
        stems = (
            _item(m, "txt", system) for m in morph.iterfind("../morph") if m.get("type") in ("stem", "root")
        )
        copied = next(stems, "")[: None if "..." in form else form.count("[")]
        return GivenMorph(copied, gloss, Kind.REDUPLICANT, "~", cited.strip("-"), _extras(morph))
    if "..." in cited or "…" in cited:
        kind, cited = Kind.CIRCUMFIX if kind in (Kind.PREFIX, Kind.SUFFIX) else kind, ""
    plain, cited = (part.strip("-=~* ") for part in (form, cited))
    return GivenMorph(
        plain or form, gloss.strip("-="), kind, "=" if kind is Kind.CLITIC else "-", cited, _extras(morph)
    )


class _Document:
    def __init__(self, shown: Shown) -> None:
        self.shown, self.lexicon = shown, lexicon.FlexLexicon(shown)
        self.system, self.glossing = shown.languages
        self.codes = {shown.work.writing_system: self.system, shown.work.gloss_language: self.glossing}
        self.root = etree.Element("document", version="2", exportSource="segkit")

    def item(self, parent: Element, kind: str, value: str, vernacular: bool = False) -> None:
        if value:
            child(parent, "item", value, type=kind, lang=self.system if vernacular else self.glossing)

    def text(self, title: str, phrases: Iterable[tuple[Sentence, Sequence[InSentence | str]]]) -> None:
        story = child(self.root, "interlinear-text")
        self.item(story, "title", title)
        paragraphs = child(story, "paragraphs")
        for sentence, items in phrases:
            phrase = child(child(child(paragraphs, "paragraph"), "phrases"), "phrase")
            self.item(phrase, "txt", sentence.text, vernacular=True)
            self.item(phrase, "segnum", sentence.reference)
            words = child(phrase, "words")
            for item in items:
                if isinstance(item, str):
                    self.item(child(words, "word"), "punct", item, vernacular=True)
                else:
                    self.word(child(words, "word"), item)
            self.item(phrase, "gls", sentence.translation)
        languages = child(story, "languages")
        child(languages, "language", lang=self.system, vernacular="true")
        if self.glossing != self.system:
            child(languages, "language", lang=self.glossing)

    def as_given(self, element: Element, extras: Extras) -> None:
        for name, language, value in extras:
            if name.startswith("@"):
                element.set(name[1:], value)
            else:
                child(element, "item", value, type=name, lang=self.codes.get(language, language))

    def morph(self, element: Element, morph: lexicon.FlexMorph) -> None:
        gloss = morph.lexeme.gloss
        glosses = [item for item in morph.extras if item[0] == "gls"]
        # The gloss that segkit shows is the one in the language of the glosses, or else the first.
        shown = min(glosses, key=lambda item: item[1] != self.shown.work.gloss_language, default=None)
        stands = shown and nfc(shown[2]).strip("-=") == gloss
        self.as_given(element, tuple(item for item in morph.extras if stands or item is not shown))
        if not morph.extras:
            element.set("type", morph.type)
            self.item(element, "txt", morph.form, vernacular=True)
            self.item(element, "cf", morph.lexeme.form, vernacular=True)
        self.item(element, "gls", "" if stands else gloss)

    def word(self, word: Element, token: InSentence) -> None:
        result, entry = token.result, token.result.entry
        self.item(word, "txt", token.typed, vernacular=True)
        if included := self.shown.includes(result):
            status = "humanApproved" if result.status is Status.APPROVED else "guess"
            morphemes = child(word, "morphemes", analysisStatus=status)
            for morph in self.lexicon.morphs(entry, result.analysis):
                self.morph(child(morphemes, "morph"), morph)
        self.as_given(word, token.extras)
        if not token.extras:
            self.item(word, "gls", "" if entry.other_meanings else entry.meaning)
            self.item(word, "pos", entry.word_class)
        decision = Decision(result.status, result.analyses, note=result.note) if included else None
        self.item(word, _RECORD, msgspec.json.encode(replace(entry, count=1, decision=decision)).decode())


def write(shown: Shown) -> bytes:
    """Texts go back as texts. Other words make one more text, with a line for each of their analyses."""
    writer = _Document(shown)
    for source in shown.texts:
        for title, story in groupby(sentences(shown, source), key=lambda pair: pair[0].title):
            writer.text(title or source.name, story)
    if (rest := shown.outside(shown.texts)) or not shown.texts:
        lines = (
            (Sentence(r.entry.word, "; ".join(r.entry.meanings)), [InSentence(r.entry.word, _with_one(r, a))])
            for r in rest
            for a in r.analyses
        )
        writer.text(shown.work.name, lines)
    return xml_bytes(writer.root)


def _with_one(result: Result, analysis: Analysis) -> Result:
    if not (decision := result.entry.decision) or len(result.analyses) == 1:
        return result
    return replace(result, entry=replace(result.entry, decision=replace(decision, analyses=(analysis,))))


def write_with_lexicon(shown: Shown) -> bytes:
    """The lexicon has approved morphemes only, since FLEx takes no others from the texts."""
    approved = Shown(shown.work, replace(shown.options, guesses=False))
    steps = "".join(f"{number}. {step}\r\n" for number, step in enumerate(STEPS, 1))
    return zipped(
        {
            "lexicon.lift": lift.write(approved),
            "texts.flextext": write(shown),
            "How to import.txt": steps.encode(),
        }
    )
