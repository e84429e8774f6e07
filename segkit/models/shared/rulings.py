"""What holds of every model's output: no rejected affix, the user's glosses, and cuts that can be written."""

from collections.abc import Sequence

from msgspec.structs import replace

from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Entry, Suggestion
from segkit.core.features import word_class
from segkit.grammar.knowledge import Knowledge


def for_all_classes(knowledge: Knowledge, entries: Sequence[Entry]) -> Knowledge:
    """Without the rejections that would reach words of another class. Those act on the output alone."""
    rejected = (
        affix
        for affix in knowledge.rejected
        if affix.word_class is None
        or not any(affix.form in e.word and word_class(e) != affix.word_class for e in entries)
    )
    return replace(knowledge, rejected=tuple(rejected))


class Rulings:
    """Those that hold in one word class."""

    def __init__(self, knowledge: Knowledge, group: str = "") -> None:
        self._rejected: dict[tuple[str, Kind], list[str]] = {}
        for affix in (affix for affix in knowledge.rejected if affix.word_class in (None, group)):
            self._rejected.setdefault((affix.form, affix.kind), []).append(affix.gloss)
        self._glosses = {
            (affix.form, affix.kind, affix.gloss): gloss
            for holding in (None, group)
            for affix, gloss in knowledge.reglossed
            if affix.word_class == holding
        }

    def applied(self, suggestion: Suggestion) -> Suggestion:
        if not (self._rejected or self._glosses or "-" in suggestion.analysis.word):
            return suggestion
        analyses = [
            self._reglossed(a.cut_after_hyphens()) for a in (suggestion.analysis, *suggestion.alternatives)
        ]
        allowed = [analysis for analysis in analyses if not self._offenders(analysis)]
        best, *others = dict.fromkeys(allowed or [self._without_offenders(analyses[0])])
        confidence = suggestion.confidence
        if confidence is not None and best != analyses[0]:
            confidence = min(confidence, 1 - confidence)
        return Suggestion(best, confidence, tuple(others))

    def _reglossed(self, analysis: Analysis) -> Analysis:
        morphs = (replace(m, gloss=self._glosses.get(_named(analysis, m), m.gloss)) for m in analysis.morphs)
        return replace(analysis, morphs=tuple(morphs))

    def _offenders(self, analysis: Analysis) -> list[Morph]:
        """Rejecting -de LOC rules out -de LOC.SG and a -de with no gloss too, but not -de PST."""
        return [
            morph
            for morph in analysis.morphs
            if any(
                not morph.gloss or {*gloss.split(".")} <= {*morph.gloss.split(".")}
                for gloss in self._rejected.get(_named(analysis, morph)[:2], ())
            )
        ]

    def _without_offenders(self, analysis: Analysis) -> Analysis:
        """Each stretch of a rejected affix joins its neighbour on the side of the stem."""
        offenders = self._offenders(analysis)
        kept = {span: morph for morph in analysis.morphs if morph not in offenders for span in morph.spans}
        if not kept:
            return Analysis.whole(analysis.word)
        spans = sorted(kept)
        stem = next((span for span in spans if kept[span].kind is Kind.STEM), spans[0])
        grown = {}
        for i, span in enumerate(spans):
            start = span[0] if span > stem else spans[i - 1][1] if i else 0
            end = span[1] if span < stem else spans[i + 1][0] if i + 1 < len(spans) else len(analysis.word)
            grown[span] = (start, end)
        morphs = (
            replace(m, spans=tuple(grown[s] for s in m.spans)) for m in analysis.morphs if m not in offenders
        )
        return replace(analysis, morphs=tuple(morphs))


def _named(analysis: Analysis, morph: Morph) -> tuple[str, Kind, str]:
    return analysis.shape(morph), morph.kind, morph.gloss
