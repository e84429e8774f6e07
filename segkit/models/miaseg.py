"""MIASEG (Belth 2024, sections 2.3 and 2.4): affixes and their order from minimal pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import accumulate, product
from typing import Annotated

import msgspec
from msgspec.structs import replace

from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Entry, Suggestion
from segkit.core.features import gloss
from segkit.core.letters import fold
from segkit.core.progress import Monitor
from segkit.grammar.evidence import Evidence, Marking, Precedence
from segkit.models.shared.base import Model, Settings
from segkit.models.shared.plan import Cell, Findings, Plan, cell_of

Letters = tuple[str, ...]
_REPORT_EVERY = 2000
_EXAMPLE_PAIRS = 5


class MiasegSettings(Settings, frozen=True, kw_only=True):
    prepare: Annotated[
        bool,
        msgspec.Meta(
            description="First work out which tags are unmarked and which are fused. Turn this off if your "
            "features already name each affix once, as in the paper."
        ),
    ] = True


@dataclass
class _Feature:
    """The differences that minimal pairs show for one feature."""

    votes: Counter[tuple[Letters, Kind]]

    @cached_property
    def side(self) -> Kind:
        prefixed = sum(count for (_, kind), count in self.votes.items() if kind is Kind.PREFIX)
        return Kind.PREFIX if 2 * prefixed > self.votes.total() else Kind.SUFFIX

    @cached_property
    def forms(self) -> Counter[Letters]:
        found: Counter[Letters] = Counter()
        for (form, _), count in self.votes.items():
            found[form] += count
        return found

    @cached_property
    def lengths(self) -> list[int]:
        return sorted({len(form) for form in self.forms}, reverse=True)

    @cached_property
    def usual_length(self) -> int:
        """The commonest among the distinct markings. A tie goes to the longer."""
        ranked = Counter(sorted(map(len, self.forms), reverse=True))
        return ranked.most_common(1)[0][0]

    def matches(self, rest: Letters) -> list[Letters]:
        """The markings at this feature's edge of `rest`, longest first. None takes all of it."""
        edges = (rest[:n] if self.side is Kind.PREFIX else rest[-n:] for n in self.lengths if n < len(rest))
        return [edge for edge in edges if edge in self.forms]


class Miaseg(Model):
    name = "miaseg"
    title = "MIASEG"
    summary = "Finds affixes in pairs of forms of one lemma that differ by one feature (Belth 2024)."
    settings_type = MiasegSettings
    uses_features = True
    needs_features = True

    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        featured = [entry for entry in entries if entry.features is not None]
        self._plan = Plan(self.knowledge.features)
        self._findings = Findings((), {})
        if self.settings.prepare:
            monitor.report(0, "Preparing the features (the first time, this takes a little while)")
            from segkit.models.aligner.search import Search  # Loads numba.

            # As published, MIASEG is shown no answers.
            search = Search([replace(e, decision=None) for e in featured], self.knowledge, self.seed, 1.0)
            search.run(monitor.part(0, 0.9))
            self._plan, self._findings = search.plan, search.findings
        self._glosses: dict[Cell, list[str]] = {}
        self._features: dict[tuple[str, str], _Feature] = {}
        self._pairs: dict[tuple[str, str, Letters, Kind], list[tuple[str, str]]] = defaultdict(list)
        self._order(self._compare(featured, monitor.part(0.9, 1)))
        for affix in self.knowledge.affixes:
            if affix.form and affix.kind in (Kind.PREFIX, Kind.SUFFIX):
                for name, label in self._rank:
                    if label == affix.gloss:
                        self._vote(name, label, self._letters(affix.form), affix.kind)

    def _letters(self, word: str) -> Letters:
        return tuple(self.graphemes(fold(word)))

    def _prepared(self, entry: Entry) -> tuple[str, list[str]]:
        cell = cell_of(entry, self.knowledge.features)
        if cell not in self._glosses:
            self._glosses[cell] = [gloss(unit) for unit in self._plan.groups(cell)]
        return cell[0], self._glosses[cell]

    def _vote(self, name: str, label: str, form: Letters, kind: Kind) -> bool:
        spelled = "".join(form)
        for affix in self.knowledge.rejected:
            if fold(affix.form) == spelled and affix.kind is kind and affix.gloss in ("", label):
                return False
        self._features.setdefault((name, label), _Feature(Counter())).votes[form, kind] += 1
        return True

    def _compare(self, entries: Sequence[Entry], monitor: Monitor) -> Counter[tuple[str, str, str]]:
        """Count each minimal pair's difference, and return the orders that the pairs imply."""
        forms: dict[tuple[str, str, frozenset[str]], dict[Letters, str]] = defaultdict(dict)
        self._rank: dict[tuple[str, str], int] = {}
        for done, entry in enumerate(entries):
            if done % _REPORT_EVERY == 0:
                monitor.report(done / len(entries) / 2, "Gathering paradigms")
            name, labels = self._prepared(entry)
            self._rank.update({(name, label): 0 for label in labels})
            if entry.stem_gloss:
                paradigm = entry.lemma or entry.meaning
                forms[name, paradigm, frozenset(labels)].setdefault(self._letters(entry.word), entry.word)
        orders: Counter[tuple[str, str, str]] = Counter()
        for done, ((name, lemma, bundle), longer) in enumerate(forms.items()):
            if done % _REPORT_EVERY == 0:
                monitor.report(0.5 + done / len(forms) / 2, "Comparing minimal pairs")
            for label in sorted(bundle):
                shorter = forms.get((name, lemma, bundle - {label}), {})
                for short, long in product(shorter, longer):
                    if (found := _difference(short, long)) and self._vote(name, label, *found):
                        self._pairs[name, label, *found].append((shorter[short], longer[long]))
                        for other in bundle - {label}:
                            pair = (other, label) if found[1] is Kind.SUFFIX else (label, other)
                            orders[name, *pair] += 1
        return orders

    def _order(self, orders: Counter[tuple[str, str, str]]) -> None:
        """Add edges strongest first, leaving out those that would close a cycle, and sort the graph."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self._rank)
        self._precedences = []
        for (name, first, second), votes in sorted(orders.items(), key=lambda item: (-item[1], item[0])):
            kept = not nx.has_path(graph, (name, second), (name, first))
            if kept:
                graph.add_edge((name, first), (name, second))
            self._precedences.append(Precedence(name, first, second, votes, kept))
        # Where no pair orders two features, the one with the longer chain before it goes later.
        ordered = [node for layer in nx.topological_generations(graph) for node in sorted(layer)]
        self._rank = {node: rank for rank, node in enumerate(ordered)}

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        found, fit = [], cache(partial(self._findings.fit, self._plan))
        for done, entry in enumerate(entries):
            if done % _REPORT_EVERY == 0:
                monitor.report(done / len(entries), "Cutting words")
            best, confidence, forks = self._peel(entry)
            others = dict.fromkeys(self._peel(entry, fork)[0] for fork in forks[:4])
            confidence *= fit(cell_of(entry, self.knowledge.features))
            found.append(Suggestion(best, confidence, tuple(other for other in others if other != best)))
        return found

    def _peel(self, entry: Entry, second_choice: str = "") -> tuple[Analysis, float, list[str]]:
        """Take suffixes off from the right, then prefixes from the left.

        Also returns a confidence, and the features for which a shorter marking would have matched too.
        """
        name, labels = self._prepared(entry)
        guessing = entry.features is None
        if guessing:
            name = name or Counter(other for other, _ in self._rank or [("", "")]).most_common(1)[0][0]
            labels = [label for other, label in self._features if other == name]
        known = sorted((x for x in labels if (name, x) in self._features), key=lambda x: self._rank[name, x])
        prefixes = [label for label in known if self._features[name, label].side is Kind.PREFIX]
        suffixes = [label for label in reversed(known) if label not in prefixes]
        confidence = 0.3 if guessing else 0.1 ** (len(labels) - len(known))
        rest, forks = self._letters(entry.word), []
        taken: dict[Kind, list[tuple[int, str]]] = {Kind.PREFIX: [], Kind.SUFFIX: []}
        for label in suffixes + prefixes:
            feature = self._features[name, label]
            # Without features to go by, a lone letter would match in most words.
            matches = [m for m in feature.matches(rest) if not guessing or 1 < len(m) < len(rest) - 1]
            if matches:
                chosen = matches[label == second_choice and len(matches) > 1]
                votes = feature.forms[chosen]
                # Whatever ends in -sı also ends in -ı, so a shorter rival counts for little.
                confidence *= votes / (0.25 + votes + sum(feature.forms[m] for m in matches[1:]) / 10)
                length = len(chosen)
                forks += [label] * (len(matches) > 1)
            elif guessing:
                continue
            else:
                confidence *= 0.25
                length = min(feature.usual_length, len(rest) - 1)
            if length:
                taken[feature.side].append((length, label))
                rest = rest[length:] if feature.side is Kind.PREFIX else rest[:-length]
        pieces = [*taken[Kind.PREFIX], (len(rest), entry.stem_gloss), *reversed(taken[Kind.SUFFIX])]
        offsets = [0, *accumulate(map(len, self.graphemes(entry.word)))]
        cuts = [offsets[end] for end in accumulate(length for length, _ in pieces[:-1])]
        analysis = Analysis.from_cuts(entry.word, cuts, len(taken[Kind.PREFIX]), [x for _, x in pieces])
        return analysis, confidence, forks

    def evidence(self) -> Evidence:
        markings = [
            Marking(name, label, "".join(form), kind, len(pairs), tuple(pairs[:_EXAMPLE_PAIRS]))
            for (name, label, form, kind), pairs in self._pairs.items()
        ]
        markings.sort(key=lambda marking: (marking.word_class, marking.gloss, -marking.votes, marking.form))
        return Evidence(self.summary, self._findings.tags, tuple(markings), tuple(self._precedences))


def _difference(short: Letters, long: Letters) -> tuple[Letters, Kind] | None:
    extra = len(long) - len(short)
    if extra > 0 and long[:-extra] == short:
        return long[-extra:], Kind.SUFFIX
    if extra > 0 and long[extra:] == short:
        return long[:extra], Kind.PREFIX
    return None
