"""FLEx interlinear texts."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

import msgspec
from lxml import etree
from msgspec.structs import replace

from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Decision, Entry, Result, Status
from segkit.core.letters import nfc
from segkit.core.sources import Dataset, Sentence
from segkit.formats import align, lexicon, lift, text
from segkit.formats.collect import Collector, imported
from segkit.formats.files import Element, child, parse_xml, text_of, xml_bytes, zipped
from segkit.formats.options import Reading
from segkit.formats.work import Shown, sentences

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
                    words.append((typed, _entry(word, nfc(typed), system, glossing)))
            spoken = _item(phrase, "txt", system) or shown
            sentence = Sentence(
                spoken, _item(phrase, "gls", glossing), title, _item(phrase, "segnum", glossing)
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


def _entry(word: Element, spelling: str, system: str, glossing: str) -> Entry:
    entry = Entry(spelling, word_class=_item(word, "pos", glossing), meaning=_item(word, "gls", glossing))
    morphemes = word.find("morphemes")
    given = [
        (_item(morph, "txt", system) or _item(morph, "cf", system), _item(morph, "gls", glossing), morph)
        for morph in word.iterfind("morphemes/morph")
    ]
    # FLEx leaves the attribute out of what a person approved.
    approved = morphemes is not None and morphemes.get("analysisStatus", "humanApproved") == "humanApproved"
    if recorded := _recorded(word, spelling):
        entry, decision = recorded, recorded.decision
        said = [(form.lower(), gloss) for form, gloss, _ in given]
        if (
            decision
            and (decision.status is Status.APPROVED) == approved
            and said in map(_said, decision.analyses)
        ):
            return entry
    pieces = [_piece(form, gloss, morph, system) for form, gloss, morph in given if form]
    if not pieces:
        return replace(entry, decision=None)
    analysis = align.read_pieces(spelling, pieces)
    return replace(entry, decision=imported([analysis], Status.APPROVED if approved else Status.SUGGESTED))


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


def _piece(form: str, gloss: str, morph: Element, system: str) -> align.GivenMorph:
    cited = _item(morph, "cf", system)
    kind = lexicon.KINDS.get(morph.get("type", "")) or text.marked_kind(form)
    if re.search(r"\[.*\]", form):  # FLEx writes a reduplicant as a pattern, such as -[...] or [C^1][V^1]-.
        stems = (
            _item(m, "txt", system) for m in morph.iterfind("../morph") if m.get("type") in ("stem", "root")
        )
        copied = next(stems, "")[: None if "..." in form else form.count("[")]
        return align.GivenMorph(copied, gloss, Kind.REDUPLICANT, "~", cited.strip("-"))
    if "..." in cited or "…" in cited:
        kind, cited = Kind.CIRCUMFIX if kind in (Kind.PREFIX, Kind.SUFFIX) else kind, ""
    plain, cited = (part.strip("-=~* ") for part in (form, cited))
    return align.GivenMorph(
        plain or form, gloss.strip("-="), kind, "=" if kind is Kind.CLITIC else "-", cited
    )


class _Document:
    def __init__(self, shown: Shown) -> None:
        self.shown, self.lexicon = shown, lexicon.FlexLexicon(shown)
        self.system, self.glossing = shown.languages
        self.root = etree.Element("document", version="2", exportSource="segkit")

    def item(self, parent: Element, kind: str, value: str, vernacular: bool = False) -> None:
        if value:
            child(parent, "item", value, type=kind, lang=self.system if vernacular else self.glossing)

    def text(
        self, title: str, phrases: Iterable[tuple[Sentence, Sequence[tuple[str, Result, Analysis] | str]]]
    ) -> None:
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
                    self.word(child(words, "word"), *item)
            self.item(phrase, "gls", sentence.translation)
        languages = child(story, "languages")
        child(languages, "language", lang=self.system, vernacular="true")
        if self.glossing != self.system:
            child(languages, "language", lang=self.glossing)

    def word(self, word: Element, typed: str, result: Result, analysis: Analysis) -> None:
        entry, included = result.entry, self.shown.includes(result)
        self.item(word, "txt", typed, vernacular=True)
        if included:
            approved = result.status is Status.APPROVED and not analysis.unaligned
            morphemes = child(word, "morphemes", analysisStatus="humanApproved" if approved else "guess")
            for morph in self.lexicon.morphs(entry, analysis):
                element = child(morphemes, "morph", type=morph.type)
                self.item(element, "txt", morph.form, vernacular=True)
                self.item(element, "cf", morph.lexeme.form, vernacular=True)
                self.item(element, "gls", morph.lexeme.gloss)
        self.item(word, "gls", entry.meaning)
        self.item(word, "pos", entry.word_class)
        decision = Decision(result.status, result.analyses, note=result.note) if included else None
        self.item(word, _RECORD, msgspec.json.encode(replace(entry, count=1, decision=decision)).decode())


def write(shown: Shown) -> bytes:
    """Texts go back as texts. Other words make one more text, with a line for each."""
    writer = _Document(shown)
    for source in shown.texts:
        for title, story in groupby(sentences(source), key=lambda pair: pair[0].title):
            phrases = (
                (
                    sentence,
                    [
                        i if isinstance(i, str) else (i.typed, shown.result(i), shown.analyses(i)[0])
                        for i in items
                    ],
                )
                for sentence, items in story
            )
            writer.text(title or source.name, phrases)
    if (rest := shown.outside(shown.texts)) or not shown.texts:
        lines = (
            (Sentence(r.entry.word, r.entry.meaning), [(r.entry.word, r, analysis)])
            for r in rest
            for analysis in r.analyses
        )
        writer.text(shown.work.name, lines)
    return xml_bytes(writer.root)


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
