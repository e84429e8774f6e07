"""Reading off the alignments which tags share one morph."""

from collections import Counter, defaultdict
from itertools import combinations, permutations
from math import log

from segkit.core.features import is_person_and_number
from segkit.models.aligner.corpus import Corpus
from segkit.models.aligner.pieces import Analyses, joined
from segkit.models.aligner.records import NONE
from segkit.models.shared.plan import Plan, Tags, Unit

Pattern = tuple[tuple[Tags, str], ...]  # Each group of a bundle with its morph, empty ones included.
Rows = list[tuple[dict[Tags, str], int]]  # Patterns, with the number of words that have each.
MOST = 0.8
RARELY = 0.15
_TURNS = 4


def fuse(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """Bring the plan's fusions up to date, and return the alignments in its terms."""
    for turn in range(_TURNS):
        fused = [
            (name, tags)
            for name, patterns in patterns_of(plan, corpus, analyses).items()
            for tags in (turn < _TURNS - 1 and _fusions(plan, name, patterns, corpus.bundles.full))
            or _completions(plan, name, patterns)
            or _analogies(plan, name, patterns, corpus.bundles.full)
        ]
        if not fused:
            break
        plan.fused += fused
        analyses = regrouped(plan, corpus, analyses)
    return _parted(plan, corpus, analyses)


def _parted(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """Undo a fusion with weightless values, if its morph has turned out to be the one that the rest has."""
    forms: dict[Unit, Counter[str]] = defaultdict(Counter)
    for pieces in analyses.values():
        for unit, string in pieces:
            forms[unit][string] += 1
    cores = {}
    for name, tags in plan.fused:
        whole = Unit(name, tags)
        core = Unit(name, tuple(t for t in tags if not corpus.bundles.is_weightless(Unit(name, (t,)))))
        usual = [form for form, count in forms[core].items() if count > max(1, 0.1 * forms[core].total())]
        if core != whole and sum(forms[whole][form] for form in usual) > 0.7 * forms[whole].total():
            cores[whole] = core
    if not cores:
        return analyses
    plan.fused = [cell for cell in plan.fused if Unit(*cell) not in cores]
    renamed = {word: [(cores.get(u, u), string) for u, string in pieces] for word, pieces in analyses.items()}
    return regrouped(plan, corpus, renamed)


def patterns_of(plan: Plan, corpus: Corpus, analyses: Analyses) -> dict[str, Counter[Pattern]]:
    groups = {cell: plan.groups(cell) for cell in {corpus.cells[word] for word in analyses}}
    found: dict[str, Counter[Pattern]] = defaultdict(Counter)
    for word, pieces in analyses.items():
        cell, morphs = corpus.cells[word], {unit.tags: string for unit, string in pieces if unit.side == NONE}
        found[cell[0]][tuple([(tags, morphs.get(tags, "")) for tags in groups[cell]])] += 1
    return found


def regrouped(plan: Plan, corpus: Corpus, analyses: Analyses) -> Analyses:
    """Join the neighbouring morphs of tags that are now fused. A word that no longer fits is left out."""
    owners = {
        cell: {tag: tags for tags in plan.groups(cell) for tag in tags}
        for cell in {corpus.cells[word] for word in analyses}
    }
    found = {}
    for word, pieces in analyses.items():
        owner = owners[corpus.cells[word]]
        if all(unit.tags[0] in owner for unit, _ in pieces if unit.tags):
            found[word] = joined([(u._replace(tags=owner[u.tags[0]]) if u.tags else u, s) for u, s in pieces])
    return found


def _fusions(plan: Plan, name: str, patterns: Counter[Pattern], full_bundles: bool) -> list[Tags]:
    """Pairs of groups whose morph, when they meet, is not made of what either has elsewhere."""
    having: dict[Tags, Rows] = defaultdict(list)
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
        evidence = _fusion_evidence(first, second, having, full_bundles)
        if evidence and plan.may_fuse(name, first + second):
            scored.append((not is_person_and_number(first + second), -evidence, first, second))
    chosen: list[tuple[Tags, Tags]] = []
    for *_, first, second in sorted(scored):
        # Two fusions that compete for a tag in one word wait their turn: the second may then join the first.
        rivals = [{first, second} ^ set(pair) for pair in chosen if first in pair or second in pair]
        if not any(
            all(tags in morphs for tags in (first, second, *rival))
            for rival in rivals
            for morphs, _ in having[first]
        ):
            chosen.append((first, second))
    return [tuple(sorted(first + second)) for first, second in chosen]


def _completions(plan: Plan, name: str, patterns: Counter[Pattern]) -> list[Tags]:
    """If 1 is fused with SG, and what is left of it always comes with a silent PL, then that is 1PL."""
    company: dict[Tags, set[Tags]] = {}
    overt, unheard = Counter[Tags](), Counter[tuple[Tags, Tags]]()
    for pattern, count in patterns.items():
        present = {tags for tags, _ in pattern}
        for tags in (tags for tags, string in pattern if string):
            company[tags] = company.get(tags, present) & present
            overt[tags] += count
            unheard.update({(tags, other): count for other, string in pattern if not string})
    partners = {
        tags: {other for other in found if unheard[tags, other] >= 0.9 * overt[tags]}
        for tags, found in company.items()
    }
    cells = {frozenset(tag for tags, _ in pattern for tag in tags) for pattern in patterns}
    found = []
    for tags, silent in sorted(partners.items()):
        taken = {
            tag for other, group in plan.fused if other == name and set(tags) < set(group) for tag in group
        } - set(tags)
        for partner in sorted(silent):
            contrasts = any(not any(cell >= {tag, *partner} for cell in cells) for tag in taken)
            if contrasts and plan.may_fuse(name, tags + partner):
                found.append(tuple(sorted(tags + partner)))
                break
    return found


def _analogies(plan: Plan, name: str, patterns: Counter[Pattern], full_bundles: bool) -> list[Tags]:
    """If PL is fused with most cases, it is with the rest too: Latin -īs is not -ī-s."""
    cells = {frozenset(tag for tags, _ in pattern for tag in tags) for pattern in patterns}
    meeting: dict[Tags, set[Tags]] = defaultdict(set)
    for pattern in patterns if full_bundles else ():
        for tags, other in permutations([tags for tags, string in pattern if string], 2):
            meeting[tags].add(other)
    for tags, others in sorted(meeting.items()):
        fused = [set(group) - set(tags) for of, group in plan.fused if of == name and set(tags) < set(group)]
        together = (cell >= {*other, *group} for cell in cells for other in others for group in fused)
        allowed = all(plan.may_fuse(name, tags + other) for other in others)
        if len(fused) > len(others) and allowed and not any(together):
            return [tuple(sorted(tags + other)) for other in sorted(others)]
    return []


def _fusion_evidence(first: Tags, second: Tags, having: dict[Tags, Rows], full_bundles: bool) -> float:
    """How unlike the two groups' morphs are, where they meet, to those elsewhere. 0 if they are not."""
    both = [(morphs, count) for morphs, count in having[first] if second in morphs]
    total = sum(count for _, count in both)
    overt = {tags: sum(count for morphs, count in both if morphs[tags]) for tags in (first, second)}
    shown = sum(count for morphs, count in both if morphs[first] or morphs[second])
    one_morph = overt[first] + overt[second] - shown <= (1 - MOST) * total
    if total < 3 or shown < MOST * total or not (one_morph or full_bundles):
        return 0.0
    if full_bundles and len(having[first]) == len(having[second]) == len(both):
        return total  # They never part, so nothing shows where one ends.
    if _is_transparent(first, second, both, having):
        return 0.0
    carriers = [tags for tags in (first, second) if overt[tags] > RARELY * total]

    def company(morphs: dict[Tags, str]) -> frozenset[Tags]:
        return frozenset([tags for tags, string in morphs.items() if string and tags not in (first, second)])

    # Finnish genitive -n is found only with SG, but it is the plural's own -i- that tells the two apart.
    # So a morph is compared with those of words that have the same other morphs.
    companies = {company(morphs) for morphs, _ in both}
    personal, surprise = is_person_and_number(first + second), {}
    for tags, other in ((first, second), (second, first)):
        carries_both = one_morph and tags in carriers
        here, elsewhere = Counter[str](), Counter[str]()
        for morphs, count in having[tags]:
            if other in morphs:
                here[morphs[first] + morphs[second] if carries_both else morphs[tags]] += count
            elif not carries_both or personal or company(morphs) in companies:
                elsewhere[morphs[tags]] += count
        # Where the other tag is never found alone, nothing but this morph's recurring speaks for a cut.
        bound = full_bundles and len(carriers) == 2 and len(having[other]) == len(both)
        surprise[tags] = _surprise(here, elsewhere, 0.25 if bound else MOST)
        short = sum(count for string, count in here.items() if len(string) <= 1)
        if bound and overt[tags] < 0.92 * total and short >= MOST * total:
            return total  # A letter that comes and goes only links: Kazakh -ы-ң is -(ы)ң.
        if bound and sum(count for morphs, count in both if len(morphs[other]) == 1) >= 0.6 * total:
            return total  # Nor is a lone letter cut off that is found only here: Finnish -ma is not -m-a.
    letters = sum(count for morphs, count in both if len(morphs[first] + morphs[second]) <= 2)
    if len(carriers) == 2 and letters >= MOST * total and not personal:
        return max(surprise.values())  # Two letters, of which one is found nowhere else, are one morph.
    if len(carriers) == 2 and personal:
        # These are usually one morph, so it is enough that either part is found nowhere else: Swahili 3PL wa-
        # is not w-a-, although 3SG is a-.
        return max(surprise[tags] if len(having[tags]) > len(both) else total for tags in carriers)
    if len(carriers) == 2:
        # A tag that is never found without the other, like Kazakh informal with PSS2S, has no say.
        return min((surprise[tags] for tags in carriers if len(having[tags]) > len(both)), default=0.0)
    # The Finnish instructive is always plural, and its -in leaves no room for the plural's usual affix.
    always_with = len(both) == len(having[carriers[0]])
    return max(surprise.values()) if always_with else surprise[carriers[0]]


def _is_transparent(first: Tags, second: Tags, both: Rows, having: dict[Tags, Rows]) -> bool:
    """Whether the two have their usual morphs side by side, wherever the cut now is: Turkish -ma-y-acak."""
    ones, others = (
        {morphs[tags] for morphs, _ in having[tags] if other not in morphs and len(morphs[tags]) > 1}
        for tags, other in ((first, second), (second, first))
    )
    joint = Counter[tuple[str, str]]()
    for morphs, count in both:
        joint[morphs[first], morphs[second]] += count

    def has_both(string: str, heads: set[str], tails: set[str]) -> bool:
        return any(string.startswith(head) and string[len(head) :].endswith(tuple(tails)) for head in heads)

    plain = (
        n for (a, b), n in joint.items() if has_both(a + b, ones, others) or has_both(b + a, others, ones)
    )
    return sum(plain) >= MOST * joint.total()


def _surprise(here: Counter[str], elsewhere: Counter[str], most: float) -> float:
    """How unlikely it is that most morphs `here` are so rare `elsewhere` by chance, or 0 if it may be."""
    total, others = here.total(), elsewhere.total()
    novel = sum(
        count for string, count in here.items() if elsewhere[string] / max(others, 1) < 0.2 * count / total
    )
    chance = (sum(count == 1 for count in elsewhere.values()) + 1) / (others + 1)
    surprise = -log(chance) * min(novel, others) if chance < 1 else 0.0
    return surprise if novel >= most * total and surprise > 4 else 0.0
