"""A grammar compiled into nodes, with a plan of which spans each node has to be tried on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import networkx as nx
import numpy as np

from segkit.core.errors import SegkitError
from segkit.models.adaptor.grammar import BEGIN, CHAR, END, ROLES, Grammar, Line, Symbol
from segkit.models.adaptor.layout import CACHE, CHOICE, FAR, LIST, NODE, PAIR, RULE, STEP, TEXT

MAX_NODES = 300
MAX_CACHES = 24
START_DISCOUNT, START_STRENGTH = 0.1, 1000.0
Box = tuple[int, int, int, int]  # `first`, `last`, `near` and `far` of a step.


@dataclass(eq=False)
class _Node:
    kind: int
    line: Line
    name: str = ""
    children: list["_Node"] = field(default_factory=list)
    priors: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    role: int = 0
    shortest: int = FAR
    longest: int = 0


class Network:
    """The grammar is coded with the numbers 0 to `letters`. The next two stand for the word's edges.

    `root` is the word's node. `caches` are the adapted nodes, each before those that it contains, and
    `relabelled` those of them whose strings can have more than one parse.
    """

    def __init__(self, grammar: Grammar, letters: int) -> None:
        builder = _Builder(grammar, letters)
        self.before, self.after = (builder.edges[e] if grammar.uses(e) else "" for e in (BEGIN, END))
        graph = nx.DiGraph([(node, child) for node in builder.nodes for child in node.children])
        graph.add_node(builder.root)
        groups = _ordered(graph, builder.nodes, builder.root)
        order = [node for group in groups for node in group]
        _measure(order)
        number = {node: i for i, node in enumerate(order)}
        caches = [node for node in reversed(order) if node.kind == CACHE]
        spelling = [node for node in order if node.kind == TEXT]
        if len(caches) > MAX_CACHES:
            raise caches[-1].line.fault(f"a grammar can have at most {MAX_CACHES} adapted categories.")

        self.root = number[builder.root]
        self.caches = [number[node] for node in caches]
        self.relabelled = [number[node] for node in caches if not _has_one_parse(node.children[0])]
        self.names = [node.name for node in order]
        self.nodes = np.zeros(len(order), NODE)
        self.texts: list[list[tuple[str, int]]] = []  # For each text node, its spellings and their rules.
        rules: list[tuple[float, float, int, int]] = []
        steps: list[tuple[int, ...]] = []
        for node, record in zip(order, self.nodes, strict=True):
            children = [number[child] for child in node.children] or [0]
            record["kind"], record["role"] = node.kind, node.role
            record["left"], record["right"] = children[0], children[-1]
            record["shortest"], record["longest"] = node.shortest, node.longest
            record["first_rule"], record["end_rule"] = len(rules), len(rules) + len(node.priors)
            record["prior"] = sum(node.priors)
            if node.kind == TEXT:
                record["slot"] = spelling.index(node)
                self.texts.append([(text, rule) for rule, text in enumerate(node.texts, len(rules))])
            if node.kind == CACHE:
                record["slot"] = caches.index(node)
                record["discount"], record["prior"] = START_DISCOUNT, START_STRENGTH
            rules += [(p, 0, children[i] if node.kind == CHOICE else 0, 0) for i, p in enumerate(node.priors)]
            if node is builder.root or any(node is cache.children[0] for cache in caches):
                plan = _plan(node, groups, number)
                record["first_step"], record["end_step"] = len(steps), len(steps) + len(plan)
                steps += plan
        self.rules, self.steps = np.array(rules, RULE), np.array(steps, STEP)


class _Builder:
    def __init__(self, grammar: Grammar, letters: int) -> None:
        self._grammar = grammar
        self.edges = {BEGIN: chr(letters + 1), END: chr(letters + 2)}
        self.nodes: list[_Node] = []
        self._built: dict[tuple[Symbol, ...], _Node] = {}
        self._alphabet = [chr(i) for i in range(letters + 1)]
        lines = {name: rules[0].line for name, rules in grammar.rules.items()}
        # Every category gets its node before any is filled in, because rules may refer to each other.
        choices = {name: self._new(CHOICE, line, name) for name, line in lines.items()}
        for name, choice in choices.items():
            adapted = name in grammar.adapted
            self._built[Symbol(name),] = self._new(CACHE, choice.line, name, [choice]) if adapted else choice
        for name, choice in choices.items():
            self._fill(name, choice)
        for role, key in enumerate(ROLES, 1):
            for symbol in grammar.marks.get(key, []):
                self._node((symbol,), lines[symbol.name]).role = role
        for node in self.nodes:
            node.children = [_past_lone_rules(child) for child in node.children]
        self.root = _past_lone_rules(self._built[Symbol(next(iter(lines))),])

    def _new(self, kind: int, line: Line, name: str = "", children: Iterable[_Node] = ()) -> _Node:
        if len(self.nodes) >= MAX_NODES:
            raise line.fault("the grammar has grown too large by this rule. Use fewer or shorter rules.")
        self.nodes.append(_Node(kind, line, name, list(children)))
        return self.nodes[-1]

    def _text(self, texts: Iterable[str], line: Line) -> _Node:
        node, counted = self._new(TEXT, line), Counter(texts)
        node.texts, node.priors = list(counted), list(counted.values())
        return node

    def _spelled(self, symbols: tuple[Symbol, ...]) -> str | None:
        if any(s.many or not (s.literal or s.name in self.edges) for s in symbols):
            return None
        return "".join(s.name if s.literal else self.edges[s.name] for s in symbols)

    def _fill(self, name: str, choice: _Node) -> None:
        rules = self._grammar.rules[name]
        lines = {rule.symbols: rule.line for rule in rules}
        for symbols, count in Counter(r.symbols for r in rules if not self._spelled(r.symbols)).items():
            choice.children.append(self._node(symbols, lines[symbols]))
            choice.priors.append(count)
        # Choosing "a spelling" with their summed pseudo-counts, and then which, is the same Dirichlet.
        if texts := [text for rule in rules if (text := self._spelled(rule.symbols))]:
            choice.children.append(self._text(texts, choice.line))
            choice.priors.append(len(texts))

    def _node(self, symbols: tuple[Symbol, ...], line: Line) -> _Node:
        if symbols not in self._built:
            first = symbols[0]
            if text := self._spelled(symbols):
                node = self._text([text], line)
            elif len(symbols) > 1:
                node = self._new(PAIR, line)
                node.children = [self._node(symbols[:1], line), self._node(symbols[1:], line)]
            elif first.many:
                element = self._node((Symbol(first.name, literal=first.literal),), line)
                node = self._new(LIST, line, f"{first.name}+", [element])
                node.priors = [1, 1]
            else:
                assert first.name == CHAR
                node = self._text(self._alphabet, line)
            self._built[symbols] = node
        return self._built[symbols]


def _past_lone_rules(node: _Node) -> _Node:
    """A category with one rule and no role decides nothing, and needs no node."""
    passed = set()
    while node.kind == CHOICE and len(node.children) == 1 and not node.role and node not in passed:
        passed.add(node)
        node = node.children[0]
    return node


def _ordered(graph: nx.DiGraph, nodes: list[_Node], root: _Node) -> list[list[_Node]]:
    """The nodes in use, children first. Those that depend on each other share a group."""
    condensed = nx.condensation(graph.subgraph({root, *nx.descendants(graph, root)}))
    members = {i: sorted(found, key=nodes.index) for i, found in condensed.nodes(data="members")}
    groups = []
    for i in nx.lexicographical_topological_sort(condensed.reverse(), lambda i: nodes.index(members[i][0])):
        group = members[i]
        for node in group:
            if node.kind == CACHE and _loops(group):
                culprit = next(parent for parent in reversed(group) if node in parent.children)
                raise culprit.line.fault(
                    f"this lets the adapted category {node.name} contain itself. "
                    "Take away its square brackets, or write a list with +."
                )
        same_span = nx.DiGraph([(c, n) for n in group for c in n.children if n.kind != PAIR and c in group])
        same_span.add_nodes_from(group)
        if not nx.is_directed_acyclic_graph(same_span):
            raise nx.find_cycle(same_span)[0][0].line.fault("it leads back to itself without using a letter.")
        groups.append(list(nx.lexicographical_topological_sort(same_span, nodes.index)))
    if not any(node.role for group in groups for node in group):
        raise SegkitError(
            "The grammar's first rule, the word, leads to none of the categories named as morphs."
        )
    return groups


def _loops(group: list[_Node]) -> bool:
    return len(group) > 1 or group[0] in group[0].children


def _measure(order: list[_Node]) -> None:
    """Find the shortest and longest string that each node can spell."""
    for passes in range(2 * len(order) + 2):
        before = [(node.shortest, node.longest) for node in order]
        for node in order:
            lows = [child.shortest for child in node.children] or [len(text) for text in node.texts]
            highs = [child.longest for child in node.children] or lows
            node.shortest = min(sum(lows) if node.kind == PAIR else min(lows), FAR)
            longest = FAR if node.kind == LIST else sum(highs) if node.kind == PAIR else max(highs)
            recursive = passes > 0 and longest > node.longest
            node.longest = FAR if recursive else min(max(longest, node.longest), FAR)
        if before == [(node.shortest, node.longest) for node in order]:
            break
    for node in order:
        if node.shortest == FAR:
            raise node.line.fault(
                "it never comes to an end. Add an alternative that does not lead back to it."
            )


def _has_one_parse(node: _Node) -> bool:
    """True of `Char+`, so that a sub-morph's label need never be drawn again."""
    if node.kind == LIST:
        return node.children[0].kind == TEXT and node.children[0].longest == 1
    return node.kind == TEXT


def _plan(root: _Node, groups: list[list[_Node]], number: dict[_Node, int]) -> list[tuple[int, ...]]:
    """The steps that parse a string as `root`: `Prefix` is tried at the word's start and nowhere else."""
    boxes: dict[_Node, Box] = {root: (0, 0, 0, 0)}

    def want(node: _Node, box: Box) -> None:
        old = boxes.get(node, box)
        boxes[node] = (min(old[0], box[0]), max(old[1], box[1]), min(old[2], box[2]), max(old[3], box[3]))

    steps: list[tuple[int, ...]] = []
    for group in reversed(groups):
        if not any(node in boxes for node in group):
            continue
        if _loops(group):
            boxes.update(dict.fromkeys(group, (0, FAR, 0, FAR)))
        for node in reversed(group):
            first, last, near, far = box = boxes[node]
            leftward = last < far
            if node.kind == PAIR:
                left, right = node.children
                want(left, (first, last, near + right.shortest, far + right.longest))
                want(right, (first + left.shortest, last + left.longest, near, far))
            elif node.kind == LIST:
                want(node.children[0], (first, FAR, near, FAR))
                box = (first, last, near, FAR) if leftward else (first, FAR, near, far)
            else:
                for child in node.children:
                    want(child, box)
            steps.append((number[node], *(min(x, FAR) for x in box), leftward, len(group) * _loops(group)))
    return steps[::-1]
