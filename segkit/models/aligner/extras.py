"""Finding morphs that have no tag of their own: the other half of a circumfix, and theme vowels."""

from collections import Counter, defaultdict

from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import STEM_UNIT, Analyses, divided, innermost, outwards, stem_of
from segkit.models.aligner.records import NONE, PREFIX
from segkit.models.shared.plan import Plan, Unit


def _residues(corpus: Corpus, analyses: Analyses, side: int) -> dict[int, str]:
    """What each stem has on one side beyond its lemma, or else beyond the lemma's shortest usual stem."""
    stems = {word: pieces[stem_of(pieces)][1] for word, pieces in analyses.items()}
    lemmas = corpus.words["lemma"].tolist()
    paradigms = defaultdict(list)
    for word, stem in stems.items():
        paradigms[lemmas[word]].append(stem)
    shortest = {
        lemma: min((stem for stem, n in Counter(found).items() if 5 * n >= len(found)), key=len, default="")
        for lemma, found in paradigms.items()
        if len(found) > 1
    }
    residues = {}
    for word, stem in stems.items():
        for base in (corpus.spelling(corpus.entries[word]), shortest.get(lemmas[word], "")):
            if len(base) > 1 and base in stem:
                residues[word] = stem.partition(base)[0] if side == PREFIX else stem.rpartition(base)[2]
                break
    return residues


def split_residues(plan: Plan, corpus: Corpus, analyses: Analyses, side: int) -> None:
    """A residue that recurs with one tag is half of a circumfix (ke-abadi-an). Others mark no listed tag."""
    residues, lemmas = _residues(corpus, analyses, side), corpus.words["lemma"].tolist()
    spread = Counter(residue for residue, _ in {(found, lemmas[word]) for word, found in residues.items()})
    recurring = {word for word, residue in residues.items() if residue and spread[residue] >= 3}
    classes: dict[str, set[int]] = defaultdict(set)
    opposite: dict[Unit, set[int]] = defaultdict(set)
    for word in residues:
        classes[corpus.cells[word][0]].add(word)
        stem = stem_of(analyses[word])
        for unit, _ in analyses[word][stem + 1 :] if side == PREFIX else analyses[word][:stem]:
            if unit.side == NONE:
                opposite[unit].add(word)

    def split(unit: Unit, words: set[int]) -> None:
        plan.optional.add(unit)
        for word in recurring & words:
            pieces = analyses[word]
            analyses[word] = divided(pieces, stem_of(pieces), -len(residues[word]), side, STEM_UNIT, unit)
        recurring.difference_update(words)

    for unit in sorted(opposite, key=lambda unit: (-len(recurring & opposite[unit]), unit)):
        words, others = opposite[unit], classes[unit.word_class] - opposite[unit]
        if len(recurring & words) >= max(3, 0.6 * len(words)) and len(recurring & others) < 0.3 * len(others):
            split(unit._replace(side=side), words)
    for name, words in classes.items():
        # A stem's own variants often differ by a letter.
        longer = sum(len(residues[word]) > 1 for word in recurring & words) if corpus.bundles.full else 0
        if len(recurring & words) >= max(5, 0.6 * len(words)) or longer >= max(5, 0.2 * len(words)):
            split(Unit(name, (), side), words)


def split_themes(plan: Plan, corpus: Corpus, analyses: Analyses, side: int) -> None:
    """A letter between each lemma's stem and all of its affixes is a theme: cant-a-mos, com-e-mos."""
    lemmas = corpus.words["lemma"].tolist()
    classes: dict[str, dict[int, int]] = defaultdict(dict)
    for word, at in innermost(analyses, side).items():
        classes[corpus.cells[word][0]][word] = at
    for name, places in classes.items():
        theme, affixes = Unit(name, (), side), {word: analyses[word][at] for word, at in places.items()}
        letters: dict[int, Counter[str]] = defaultdict(Counter)
        for word, (_, string) in affixes.items():
            letters[lemmas[word]][outwards(string, side)[0]] += len(string) > 1
        repeats = len(affixes) - len(letters)
        agreeing = sum(max(found.values()) for found in letters.values()) - len(letters)
        varied = len({unit for unit, _ in affixes.values()}) >= 4
        if theme not in plan.optional and varied and repeats >= 10 and agreeing >= 0.95 * repeats:
            plan.optional.add(theme)
            for word, (unit, string) in affixes.items():
                if len(string) > 1:
                    analyses[word] = divided(analyses[word], places[word], 1, side, theme, unit)
