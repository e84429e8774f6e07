"""How each tag shows in the words, and whether affixes account for it at all."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from segkit.evidence import TagFinding, Verdict
from segkit.graphemes import graphemes
from segkit.models.aligner.chain import Pieces
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.plan import Cell, Plan
from segkit.models.aligner.preparation import Analyses, stem_of

_EXAMPLES = 3
_ENOUGH = 8  # With fewer words, a tag is not called inconsistent.


@dataclass(frozen=True)
class Findings:
    tags: tuple[TagFinding, ...]
    regularity: dict[Cell, float]  # For each group of tags, the share of its words that affixes account for.

    def fit(self, cell: Cell) -> float:
        return 1.0


def examine(plan: Plan, corpus: Corpus, analyses: Analyses) -> Findings:
    """The analyses may be a sample of the corpus, whose counts are then scaled up to the whole."""
    steady = _steady_stems(corpus, analyses)
    listed = {cell: _listed(plan, cell) for cell in corpus.distinct_cells}
    totals: Counter[Cell] = Counter()
    for cell, count in Counter(corpus.cells).items():
        totals.update(dict.fromkeys(listed[cell], count))
    morphs: dict[Cell, dict[int, str]] = defaultdict(dict)
    for word, pieces in analyses.items():
        for group in listed[corpus.cells[word]]:
            morphs[group][word] = "…".join([string for unit, string in pieces if unit.tags == group[1]])
    tags, regularity = [], {}
    for (name, group), found in sorted(morphs.items()):
        forms = Counter(found.values())
        recurring = {
            form for form, count in forms.items() if count >= max(2, len(found) / 40) or len(found) < _ENOUGH
        }
        regular = [word for word, form in found.items() if form in recurring and word in steady]
        regularity[name, group] = (len(regular) + 2) / (len(found) + 2)
        overt = [word for word in regular if found[word]]
        if len(found) >= _ENOUGH and len(regular) < 0.5 * len(found):
            verdict, agreeing = Verdict.INCONSISTENT, sorted(found.keys() - set(regular))
        elif len(group) == 1 and plan.ruled_unmarked.get((name, group[0]), 2 * forms[""] > len(found)):
            verdict, agreeing = Verdict.UNMARKED, [word for word in regular if not found[word]]
        else:
            verdict, agreeing = Verdict.FUSED if len(group) > 1 else Verdict.MARKED, overt
        varied = {
            found[word]: word
            for word in agreeing
            if forms[found[word]] > 1 or verdict is Verdict.INCONSISTENT
        }
        shown = [varied[form] for form, _ in forms.most_common() if form in varied] + agreeing[
            :: len(agreeing) // _EXAMPLES + 1
        ]
        examples = [
            _form_line(corpus, word, analyses[word]) for word in list(dict.fromkeys(shown))[:_EXAMPLES]
        ]
        words = totals[name, group]
        tags.append(
            TagFinding(
                name, group, verdict, words, round(words * len(agreeing) / len(found)), tuple(examples)
            )
        )
    return Findings(tuple(tags), regularity)


def _listed(plan: Plan, cell: Cell) -> list[Cell]:
    """The cell's groups, and each of its unmarked tags."""
    groups = plan.groups(cell)
    groups += [(tag,) for tag in cell[1] if not any(tag in group for group in groups)]
    return [(cell[0], group) for group in groups]


def _steady_stems(corpus: Corpus, analyses: Analyses) -> set[int]:
    """The words whose stem is their lemma's commonest, or differs from that only in a letter or two at one edge."""
    lemmas = corpus.words["lemma"].tolist()
    stems = {word: pieces[stem_of(pieces)][1] for word, pieces in analyses.items()}
    paradigms: dict[int, Counter[str]] = defaultdict(Counter)
    for word, stem in stems.items():
        paradigms[lemmas[word]][stem] += 1
    usual = {lemma: found.most_common(1)[0][0] for lemma, found in paradigms.items()}
    return {
        word
        for word, stem in stems.items()
        if stem == usual[lemmas[word]]
        or paradigms[lemmas[word]][stem] > 0.3 * paradigms[lemmas[word]].total()
    }


def _form_line(corpus: Corpus, word: int, pieces: Pieces) -> str:
    letters = iter(graphemes(corpus.entries[word].word, corpus.knowledge.letters))
    return "-".join("".join(next(letters) for _ in string) for _, string in pieces)
