"""How each tag shows in the words, and whether affixes account for it at all."""

from collections import Counter, defaultdict
from itertools import accumulate
from unicodedata import normalize

from segkit.core import leipzig
from segkit.core.letters import unaccented
from segkit.grammar.alternations import columns
from segkit.grammar.evidence import TagFinding, Verdict
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import STEM_UNIT, Analyses, Pieces, stem_of
from segkit.models.aligner.spans import analysis_of
from segkit.models.shared.plan import CONSISTENT, Cell, Findings, Plan

_LETTER = "◌"
_EXAMPLES = 3
_ALLOMORPHS = 5  # How many forms of one affix count as recurring.
_CLOSED_SET = 12
_ENOUGH = 12  # With fewer words, a tag is not called inconsistent.


def examine(plan: Plan, corpus: Corpus, analyses: Analyses) -> Findings:
    """The analyses may be a sample of the corpus, whose counts are then scaled up to the whole."""
    steady, intact = _stem_behaviour(corpus, analyses)
    listed = {cell: plan.listed(cell) for cell in corpus.distinct_cells}
    totals: Counter[Cell] = Counter()
    for cell, count in Counter(corpus.cells).items():
        totals.update(dict.fromkeys(listed[cell], count))
    morphs: dict[Cell, dict[int, str]] = defaultdict(dict)
    for word, pieces in analyses.items():
        for named in listed[corpus.cells[word]]:
            morphs[named][word] = "…".join([string for unit, string in pieces if unit.tags == named[1]])
    findings, regularity = [], {}
    for (name, tags), found in sorted(morphs.items()):
        forms = Counter(form for form in found.values() if form)
        # Too few words prove nothing, and neither does a tag that every word has.
        judged = len(found) >= _ENOUGH and corpus.bundles.share(name, tags) < 0.95
        recurring = _recurring(corpus, forms) if judged else set(forms)
        affixed = [word for word, form in found.items() if form in recurring]
        bare = [word for word, form in found.items() if not form and (word in steady or not judged)]
        regular = {*bare, *(word for word in affixed if word in intact or not judged)}
        regularity[name, tags] = (len(regular) + 4) / (len(found) + 4)
        ruled = plan.ruled_unmarked.get((name, tags[0])) if len(tags) == 1 else None
        change = ""
        if not ruled and regularity[name, tags] < CONSISTENT and len(affixed) < CONSISTENT * len(found):
            verdict, agreeing = Verdict.INCONSISTENT, sorted(found.keys() - regular)
            change, patterned = _change(corpus, {word: analyses[word] for word in agreeing})
            regularity[name, tags] += patterned / (len(found) + 4)
        elif ruled or (ruled is None and 2 * forms.total() < len(found)):
            verdict, agreeing = Verdict.UNMARKED, [word for word, form in found.items() if not form]
        else:
            verdict = Verdict.FUSED if len(tags) > 1 else Verdict.MARKED
            agreeing = [word for word, form in found.items() if form in recurring or forms[form] > 1]
        # One example of each of the commonest allomorphs, and then any.
        example = {found[word]: word for word in agreeing}
        shown = [example[form] for form, _ in forms.most_common() if form in example]
        shown = list(dict.fromkeys(shown + agreeing[:: len(agreeing) // _EXAMPLES + 1]))[:_EXAMPLES]
        lines, words = tuple(_form_line(corpus, word, analyses[word]) for word in shown), totals[name, tags]
        findings.append(
            TagFinding(name, tags, verdict, words, round(words * len(agreeing) / len(found)), lines, change)
        )
    return Findings(tuple(findings), regularity)


def _change(corpus: Corpus, analyses: Analyses) -> tuple[str, int]:
    """How these words' stems mostly differ from their lemma, and how many follow a regular pattern."""
    spell, patterns = corpus.alphabet.stands_for, Counter[tuple[tuple[str, str], ...]]()
    for word, pieces in analyses.items():
        if base := corpus.base(corpus.entries[word]):
            forms = (
                tuple(spell.get(char, char) for char in form) for form in (base, pieces[stem_of(pieces)][1])
            )
            patterns[
                tuple(
                    dict.fromkeys(
                        _difference(*column) for column in columns(tuple(forms)) if len({*column}) > 1
                    )
                )
            ] += 1
    del patterns[()]
    if patterns.total() < CONSISTENT * len(analyses):
        return "", 0
    tonal = sum(count for pattern, count in patterns.items() if all(old[:1] == _LETTER for old, _ in pattern))
    name = "tone or accent" if tonal >= CONSISTENT * patterns.total() else "a stem change"
    usual = {pattern: count for pattern, count in patterns.most_common(_ALLOMORPHS) if count > 1}
    if sum(usual.values()) < CONSISTENT * len(analyses):
        return name, 0
    listed = (" and ".join(f"{old} → {new}" for old, new in pattern) for pattern in usual)
    return f"{name} ({', '.join(listed)})", sum(usual.values())


def _difference(old: str, new: str) -> tuple[str, str]:
    """Only their marks, if they are one letter."""
    if old and new and unaccented(old) == unaccented(new):
        return _LETTER + normalize("NFD", old)[1:], _LETTER + normalize("NFD", new)[1:]
    return old or leipzig.ZERO, new or leipzig.ZERO


def _recurring(corpus: Corpus, forms: Counter[str]) -> set[str]:
    """The commonest allomorphs, and longer ones that differ from them only in their vowels: -lar, -lör."""

    def shape(form: str) -> str:
        return corpus.alphabet.shape(form) if len(form) > 2 else form

    # Noun class markers are many, but they are a closed set, which reduplicants and stem pieces are not.
    closed = sum(count for _, count in forms.most_common(_CLOSED_SET) if count > 1) >= 0.88 * forms.total()
    common = {
        shape(form) for form, count in forms.most_common(_CLOSED_SET if closed else _ALLOMORPHS) if count > 1
    }
    return {form for form in forms if shape(form) in common}


def _stem_behaviour(corpus: Corpus, analyses: Analyses) -> tuple[set[int], set[int]]:
    """The words whose stem is a usual one for their lemma, and those whose stem changes only beside an affix.

    Turkish kitab-ı is in the second set. Navajo stems, which take prefixes but change at their end, are not.
    """
    lemmas = corpus.words["lemma"].tolist()
    stems = {
        word: "".join([string for unit, string in pieces if not (unit.tags or unit.auxiliary)])
        for word, pieces in analyses.items()
    }
    paradigms: dict[int, Counter[str]] = defaultdict(Counter)
    for word, stem in stems.items():
        paradigms[lemmas[word]][stem] += 1
    steady, intact = set(), set()
    for word, stem in stems.items():
        others, pieces = paradigms[lemmas[word]], analyses[word]
        usual = max(others, key=others.__getitem__)
        forms = [corpus.spelling(corpus.entries[word]), usual if others[usual] > 1 else ""]
        common = others[stem] > max(0.4 * others.total(), others.total() > 1)
        if stem in forms or common or (others.total() < 3 and not any(forms)):
            steady.add(word)
        head = pieces[0][0] != STEM_UNIT or any(form[:2] == stem[:2] for form in forms)
        tail = pieces[-1][0] != STEM_UNIT or any(form[-2:] == stem[-2:] for form in forms)
        if word in steady or (head and tail):
            intact.add(word)
    return steady, intact


def _form_line(corpus: Corpus, word: int, pieces: Pieces) -> str:
    ends, labels = list(accumulate(len(string) for _, string in pieces)), [((), "", None)] * len(pieces)
    return leipzig.lines(
        analysis_of(
            corpus.entries[word],
            corpus.knowledge.letters,
            corpus.readings[word],
            ends,
            labels,
            stem_of(pieces),
        )
    )[0]
