"""What the desk is told about a word: its letters and analyses, and the evidence beside it."""

from collections.abc import Iterable
from heapq import nlargest
from itertools import accumulate, islice
from typing import Any

from segkit.core import leipzig
from segkit.core.entries import Status
from segkit.core.features import word_class
from segkit.core.letters import graphemes
from segkit.grammar.inventory import Allomorph, allomorphs
from segkit.grammar.lexicon import Origin
from segkit.project.state import State
from segkit.project.workspace import Use, Workspace
from segkit.ui.shared.text import direction

_EXAMPLES, _PARADIGM, _LOOKED_AT, _COMPLETIONS, _SENTENCES = 3, 12, 60, 400, 8


def card(state: State, key: str) -> dict[str, Any]:
    result = state.results[key]
    entry, suggestion = result.entry, result.suggestion
    guesses = (suggestion.analysis, *suggestion.alternatives) if suggestion else ()
    return {
        "id": key,
        "word": entry.word,
        "dir": direction(entry.word),
        "stops": list(accumulate(map(len, graphemes(entry.word)))),
        "firmStops": list(accumulate(map(len, graphemes(entry.word, state.knowledge.letters)))),
        "lemma": entry.lemma,
        "meanings": entry.meanings,
        "features": entry.features or (),
        "status": result.status,
        "confidence": result.confidence,
        "note": result.note,
        "analyses": [analysis.morphs for analysis in result.analyses],
        "lines": leipzig.lines(result.analysis),
        "given": result.analysis.given and result.analysis.given.form,
        "uncut": given.morphs if (given := result.analysis.given) and not given.cut else None,
        "otherLines": [leipzig.lines(analysis) for analysis in result.analyses[1:]],
        "guesses": [analysis.morphs for analysis in guesses],
    }


def context(workspace: Workspace, state: State, key: str) -> dict[str, Any]:
    result = state.results[key]

    uses, approved = workspace.sentences(key), set(map(leipzig.lines, result.analyses))

    def is_settled(use: Use) -> bool:
        own = use.occurrence.decision
        return bool(own and own.status is Status.APPROVED and leipzig.lines(own.analyses[0]) in approved)

    def others(members: Iterable[str], most: int) -> list[dict[str, Any]]:
        found = [state.results[other] for other in islice(members, _LOOKED_AT) if other != key]
        found.sort(key=lambda other: other.status is not Status.APPROVED)
        return [
            {"line": leipzig.lines(r.analysis)[0], "features": r.entry.features or (), "status": r.status}
            for r in found[:most]
        ]

    def evidence(allomorph: Allomorph) -> dict[str, Any]:
        members = state.inventory.words_with(allomorph)
        morpheme = workspace.lexicon(state).of(allomorph, result.entry.lemma)
        shown = others(members, _EXAMPLES)
        return {
            "morph": allomorph.written,
            "gloss": allomorph.gloss,
            "source": morpheme.form != allomorph.form and [morpheme.written, morpheme.origin is Origin.GIVEN],
            "others": len(members) - 1,
            "examples": shown,
        }

    return {
        "why": [evidence(each) for each in allomorphs(result.analysis.divided, word_class(result.entry))],
        "paradigm": others(state.inventory.by_lemma.get(result.entry.lemma, ()), _PARADIGM),
        "sentences": [_sentence(use) for use in sorted(uses, key=is_settled)[:_SENTENCES]],
        "uses": [sum(use.status is Status.APPROVED for use in uses), len(uses)],
    }


def _sentence(use: Use) -> dict[str, Any]:
    return {
        "place": use.place,
        "typed": use.occurrence.typed,
        "text": use.sentence.text,
        "translation": use.sentence.translation,
        "status": use.status,
        "lines": leipzig.lines(use.result.analysis),
    }


def morphemes(state: State) -> list[tuple[str, str, str]]:
    """The (form, kind, gloss) of known affixes and of the commonest found ones, to complete glosses from."""
    found = state.inventory.by_affix
    common = nlargest(_COMPLETIONS, found, key=lambda allomorph: len(found[allomorph]))
    affixes = (*state.knowledge.affixes[:_COMPLETIONS], *(allomorph.affix for allomorph in common))
    return list(dict.fromkeys((affix.form, affix.kind, affix.gloss) for affix in affixes))
