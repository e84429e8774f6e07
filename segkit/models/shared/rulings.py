"""What holds of every model's output: no rejected affix, the user's glosses, and cuts that can be written."""

from msgspec.structs import replace

from segkit.core.analysis import Analysis, Kind, Morph
from segkit.core.entries import Suggestion
from segkit.grammar.knowledge import Knowledge


class Rulings:
    def __init__(self, knowledge: Knowledge) -> None:
        self._rejected: dict[tuple[str, Kind], list[str]] = {}
        for affix in knowledge.rejected:
            self._rejected.setdefault((affix.form, affix.kind), []).append(affix.gloss)
        self._glosses = {(affix.form, affix.kind, affix.gloss): gloss for affix, gloss in knowledge.reglossed}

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
