"""Reading off the alignments which tags are unmarked, which are fused, and what else the words contain."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from math import log

from segkit.models.aligner.chain import STEM_UNIT, Pieces
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.plan import Cell, Plan, Tags, Unit
from segkit.models.aligner.records import NONE, PREFIX, SUFFIX

Analyses = dict[int, Pieces]
Pattern = tuple[tuple[Tags, str], ...]  # Each group of a bundle with its morph, empty ones included.
_MOST = 0.8
_RARELY = 0.15


def lists_unmarked(corpus: Corpus) -> bool:
    """Whether bundles name every category (`N;NOM;SG`), rather than only what has an affix (`PL`).

    They do if they carry a part of speech, or if some category has a value in nearly every word.
    """
    cells = Counter(corpus.cells)
    if sum(count for (name, tags), count in cells.items() if name and tags) > 0.5 * sum(
        n for (_, t), n in cells.items() if t
    ):
        return sum(
            count for (_, tags), count in cells.items() if not tags
        ) < 0.15 * cells.total() or _has_category(cells)
    return _has_category(cells)


def _has_category(cells: Counter[Cell]) -> bool:
    sizes: Counter[int] = Counter()
    having: dict[str, set[Cell]] = defaultdict(set)
    for cell, count in cells.items():
        sizes[len(cell[1])] += count
        for tag in cell[1]:
            having[tag].add(cell)
    if any(size and count >= 0.9 * cells.total() for size, count in sizes.items()):
        return True
    common = sorted(having, key=lambda tag: (-sum(cells[cell] for cell in having[tag]), tag))[:12]
    for size in (1, 2, 3):
        for values in combinations(common, size):
            covered = set().union(*(having[tag] for tag in values))
            exclusive = len(covered) == sum(len(having[tag]) for tag in values)
            if exclusive and sum(cells[cell] for cell in covered) >= 0.9 * cells.total():
                return True
    return False


def revise(plan: Plan, corpus: Corpus, analyses: Analyses, loose: bool) -> tuple[Plan, Analyses]:
    """A plan that fits the alignments better, and the alignments in its terms."""
    plan = replace(plan, unmarked=set(plan.unmarked), fused=list(plan.fused), optional=set(plan.optional))
    for _ in range(3):
        fused = [
            (name, tags)
            for name, patterns in _patterns(plan, corpus, analyses).items()
            for tags in _fusions(plan, name, patterns, loose)
        ]
        if not fused:
            break
        plan.fused += fused
        analyses = _regrouped(plan, corpus, analyses)
    for name, patterns in _patterns(plan, corpus, analyses).items():
        words, overt = Counter[Tags](), Counter[Tags]()
        for pattern, count in patterns.items():
            for tags, string in pattern:
                words[tags] += count
                overt[tags] += count * bool(string)
        plan.unmarked |= {
            (name, tags[0])
            for tags, n in words.items()
            if len(tags) == 1 and overt[tags] <= _RARELY * n and (loose or n >= 5)
        }
    analyses = _regrouped(plan, corpus, analyses)
    for side in (PREFIX, SUFFIX):
        _split_residues(plan, corpus, analyses, side, loose)
        _split_themes(plan, corpus, analyses, side)
    return plan, analyses


def _patterns(plan: Plan, corpus: Corpus, analyses: Analyses) -> dict[str, Counter[Pattern]]:
    groups = {cell: plan.groups(cell) for cell in {corpus.cells[word] for word in analyses}}
    found: dict[str, Counter[Pattern]] = defaultdict(Counter)
    for word, pieces in analyses.items():
        cell, morphs = corpus.cells[word], {unit.tags: string for unit, string in pieces if unit.side == NONE}
        found[cell[0]][tuple([(tags, morphs.get(tags, "")) for tags in groups[cell]])] += 1
    return found


def _regrouped(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """Join the neighbouring morphs of tags that are now fused. A word that no longer fits is left out."""
    owners = {
        cell: {tag: tags for tags in plan.groups(cell) for tag in tags}
        for cell in {corpus.cells[word] for word in analyses}
    }
    found = {}
    for word, pieces in analyses.items():
        owner = owners[corpus.cells[word]]
        if all(unit.tags[0] in owner for unit, _ in pieces if unit.tags):
            joined: Pieces = []
            for unit, string in pieces:
                if unit.tags and unit.tags != owner[unit.tags[0]]:
                    unit = unit._replace(tags=owner[unit.tags[0]])
                joined.append(
                    (unit, joined.pop()[1] + string) if joined and joined[-1][0] == unit else (unit, string)
                )
            found[word] = joined
    return found


def _fusions(plan: Plan, name: str, patterns: Counter[Pattern], loose: bool) -> list[Tags]:
    """Pairs of groups whose morph, when they meet, is not made of what either has elsewhere."""
    having: dict[Tags, list[tuple[dict[Tags, str], int]]] = defaultdict(list)
    for pattern, count in patterns.items():
        morphs = dict(pattern)
        for tags in morphs:
            having[tags].append((morphs, count))
    meeting = {
        pair
        for cell in {tuple(tags for tags, _ in pattern) for pattern in patterns}
        for pair in combinations(cell, 2)
    }
    scored = []
    for first, second in sorted(meeting):
        if plan.may_fuse(name, first + second) and (
            evidence := _fusion_evidence(first, second, having, loose)
        ):
            scored.append((-evidence, first, second))
    chosen: list[tuple[Tags, Tags]] = []
    for _, first, second in sorted(scored):
        # Two fusions that compete for a tag in one word wait their turn: the second may then join the first.
        rivals = [{first, second} ^ set(pair) for pair in chosen if first in pair or second in pair]
        if not any(
            all(tags in morphs for tags in (first, second, *rival))
            for rival in rivals
            for morphs, _ in having[first]
        ):
            chosen.append((first, second))
    return [tuple(sorted(first + second)) for first, second in chosen]


def _fusion_evidence(
    first: Tags, second: Tags, having: dict[Tags, list[tuple[dict[Tags, str], int]]], loose: bool
) -> float:
    both = [
        (morphs, count)
        for morphs, count in min(having[first], having[second], key=len)
        if first in morphs and second in morphs
    ]
    total = sum(count for _, count in both)
    overt = {tags: sum(count for morphs, count in both if morphs[tags]) for tags in (first, second)}
    shown = sum(count for morphs, count in both if morphs[first] or morphs[second])
    if total < 3 or shown < _MOST * total:
        return 0.0
    one_morph = overt[first] + overt[second] - shown <= (1 - _MOST) * total
    if not (one_morph or loose):
        return 0.0

    def company(morphs: dict[Tags, str]) -> frozenset[Tags]:
        return frozenset([tags for tags, string in morphs.items() if string and tags not in (first, second)])

    # Finnish genitive -n is found only with SG, but it is the plural's own -i- that tells the two apart.
    companies = {company(morphs) for morphs, _ in both}
    surprise = {}
    for tags, other in ((first, second), (second, first)):
        elsewhere: Counter[str] = Counter()
        for morphs, count in having[tags]:
            if other not in morphs and (
                not one_morph or not overt[tags] > _RARELY * total or company(morphs) in companies
            ):
                elsewhere[morphs[tags]] += count
        here: Counter[str] = Counter()
        for morphs, count in both:
            here[
                (morphs[first] + morphs[second])
                if one_morph and overt[tags] > _RARELY * total
                else morphs[tags]
            ] += count
        surprise[tags] = _surprise(here, elsewhere)
    carriers = [tags for tags in (first, second) if overt[tags] > _RARELY * total]
    if len(carriers) == 2:
        return min(surprise.values())
    # The Finnish instructive is always plural, and its -in leaves no room for the plural's usual affix.
    always_with = all(first in morphs and second in morphs for morphs, _ in having[carriers[0]])
    return max(surprise.values()) if always_with else surprise[carriers[0]]


def _surprise(here: Counter[str], elsewhere: Counter[str]) -> float:
    """How unlikely it is by chance that most of the morphs `here` are so rare `elsewhere`, or 0 if they are not."""
    total, others = here.total(), elsewhere.total()
    novel = sum(
        count for string, count in here.items() if elsewhere[string] / max(others, 1) < 0.2 * count / total
    )
    chance = (sum(count == 1 for count in elsewhere.values()) + 1) / (others + 1)
    surprise = -log(chance) * min(novel, others) if chance < 1 else 0.0
    return surprise if novel >= _MOST * total and surprise > 4 else 0.0


def stem_of(pieces: Pieces) -> int:
    return next(n for n, (unit, _) in enumerate(pieces) if unit == STEM_UNIT)


def _residues(corpus: Corpus, analyses: Analyses, side: int) -> dict[int, str]:
    """What each stem has on one side beyond its lemma, or else beyond the lemma's shortest stem."""
    stems = {word: pieces[stem_of(pieces)][1] for word, pieces in analyses.items()}
    lemmas = corpus.words["lemma"].tolist()
    paradigms = defaultdict(list)
    for word, stem in stems.items():
        paradigms[lemmas[word]].append(stem)
    shortest = {lemma: min(found, key=len) for lemma, found in paradigms.items() if len(found) > 1}
    residues = {}
    for word, stem in stems.items():
        for base in (corpus.spelling(corpus.entries[word]), shortest.get(lemmas[word], "")):
            if len(base) > 1 and base in stem:
                residues[word] = stem.partition(base)[0] if side == PREFIX else stem.rpartition(base)[2]
                break
    return residues


def _split_residues(plan: Plan, corpus: Corpus, analyses: Analyses, side: int, loose: bool) -> None:
    """A residue that recurs with one tag is half of its circumfix (ke-abadi-an). Others mark no listed tag."""
    residues, lemmas = _residues(corpus, analyses, side), corpus.words["lemma"].tolist()
    spread = Counter(
        residue for residue, _ in {(residue, lemmas[word]) for word, residue in residues.items()}
    )
    classes: dict[str, list[int]] = defaultdict(list)
    opposite: dict[Unit, list[int]] = defaultdict(list)
    for word in residues:
        classes[corpus.cells[word][0]].append(word)
        stem = stem_of(analyses[word])
        for unit, _ in analyses[word][stem + 1 :] if side == PREFIX else analyses[word][:stem]:
            if unit.side == NONE:
                opposite[unit].append(word)
    recurring = {word for word, residue in residues.items() if residue and spread[residue] >= 3}

    def split(unit: Unit, words: Iterable[int]) -> None:
        plan.optional.add(unit)
        for word in recurring.intersection(words):
            pieces, size = analyses[word], len(residues[word])
            at = stem_of(pieces)
            stem = pieces[at][1]
            halves = (
                [(unit, stem[:size]), (STEM_UNIT, stem[size:])]
                if side == PREFIX
                else [(STEM_UNIT, stem[:-size]), (unit, stem[-size:])]
            )
            analyses[word] = pieces[:at] + halves + pieces[at + 1 :]
            recurring.remove(word)

    for unit, words in sorted(
        opposite.items(), key=lambda item: (-len(recurring.intersection(item[1])), item[0])
    ):
        inside, everywhere = len(recurring.intersection(words)), classes[unit.word_class]
        outside = len(recurring.intersection(everywhere)) - inside
        if inside >= max(3, 0.6 * len(words)) and outside < 0.3 * (len(everywhere) - len(words)):
            split(unit._replace(side=side), words)
    for name, words in classes.items():
        if len(recurring.intersection(words)) >= max(5, (0.25 if loose else 0.6) * len(words)):
            split(Unit(name, (), side), words)


def _split_themes(plan: Plan, corpus: Corpus, analyses: Analyses, side: int) -> None:
    """A letter that comes between each lemma's stem and all of its affixes is a theme: cant-a-mos, com-e-mos."""
    lemmas, edge = corpus.words["lemma"].tolist(), 0 if side == SUFFIX else -1
    classes: dict[str, dict[int, int]] = defaultdict(dict)
    for word, pieces in analyses.items():
        if 0 <= (at := stem_of(pieces) + 2 * side - 1) < len(pieces):
            classes[corpus.cells[word][0]][word] = at
    for name, places in classes.items():
        theme = Unit(name, (), side)
        affixes = {word: analyses[word][at] for word, at in places.items()}
        letters: dict[int, Counter[str]] = defaultdict(Counter)
        for word, (_, string) in affixes.items():
            letters[lemmas[word]][string[edge]] += len(string) > 1
        repeats = len(affixes) - len(letters)
        agreeing = sum(max(found.values()) for found in letters.values()) - len(letters)
        varied = len({unit for unit, _ in affixes.values()}) >= 4
        if theme in plan.optional or not varied or repeats < 10 or agreeing < 0.95 * repeats:
            continue
        plan.optional.add(theme)
        for word, (unit, string) in affixes.items():
            if len(string) > 1:
                halves = (
                    [(theme, string[0]), (unit, string[1:])]
                    if side == SUFFIX
                    else [(unit, string[:-1]), (theme, string[-1])]
                )
                analyses[word] = analyses[word][: places[word]] + halves + analyses[word][places[word] + 1 :]
