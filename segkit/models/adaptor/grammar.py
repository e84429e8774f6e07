"""Grammars as people write them. docs/models/adaptor.md describes the notation."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from itertools import product

from segkit.core.errors import SegkitError

PUBLISHED = (
    "PrStSu",
    "PrStSu+SM",
    "PrStSu+Co+SM",
    "Simple",
    "Simple+SM",
    "Morph+SM",
    "PrStSu2a+SM",
    "PrStSu2b+SM",
    "PrStSu2b+Co+SM",
)
GRAMMARS = ("LongStem", "LongStem+PlainAffix", "LongStem+Cluster", *PUBLISHED)
CHAR, BEGIN, END = "Char", "^", "$"
ROLES = ("prefix", "stem", "suffix", "morph")
SEEDS = ("seed prefixes", "seed suffixes")
MAX_GRAMMAR_LENGTH = 20_000
_MAX_PARTS, _MAX_OPTIONAL = 20, 5

_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<bar>\|)|(?P<open>\()?
        (?:\[(?P<adapted>{_NAME})\]|(?P<name>{_NAME}|[$^])|["“](?P<text>[^"“”]+)["”])
        (?P<many>\+)?(?(open)\))(?P<optional>\?)?)""",
    re.VERBOSE,
)
_RULE = re.compile(rf"(?:\[(?P<adapted>{_NAME})\]|(?P<name>{_NAME}))\s*=(?P<body>.*)")
_DIRECTIVE = re.compile(rf"(?P<key>{'|'.join(ROLES + SEEDS)})\s*:(?P<body>.*)", re.IGNORECASE)
_COMMENT = re.compile(r'(["“][^"“”]*["”])|#.*')


@dataclass(frozen=True)
class Symbol:
    """A category or, if `literal`, a spelling. With `many` it is a list of one or more of them."""

    name: str
    many: bool = False
    literal: bool = False


@dataclass(frozen=True)
class Line:
    number: int
    text: str

    def fault(self, why: str) -> SegkitError:
        return SegkitError(f"Line {self.number} of the grammar, “{self.text[:80]}”: {why}")


@dataclass(frozen=True)
class Rule:
    symbols: tuple[Symbol, ...]
    line: Line


@dataclass(frozen=True)
class Grammar:
    """The first category of `rules` is the word. `marks` has the symbols after each `stem:` or the like."""

    rules: dict[str, list[Rule]] = field(default_factory=dict)
    adapted: set[str] = field(default_factory=set)
    marks: dict[str, list[Symbol]] = field(default_factory=dict)

    def uses(self, name: str) -> bool:
        rules = (rule for group in self.rules.values() for rule in group)
        return any(s.name == name and not s.literal for rule in rules for s in rule.symbols)

    def coded(self, code: Callable[[str], str]) -> "Grammar":
        """With its spellings in the form that the words have."""

        def rule(old: Rule) -> Rule:
            return Rule(
                tuple(replace(s, name=code(s.name)) if s.literal else s for s in old.symbols), old.line
            )

        return replace(self, rules={name: [rule(old) for old in group] for name, group in self.rules.items()})

    def seeded(self, prefixes: Sequence[str], suffixes: Sequence[str], keep_adapted: bool) -> "Grammar":
        """Add a rule for each affix, beside the rules that can spell any morph."""
        rules, adapted = dict(self.rules), set(self.adapted)
        for key, edge, affixes in zip(SEEDS, (BEGIN, END), (prefixes, suffixes), strict=True):
            for category in self.marks.get(key, []) if affixes else []:
                first = rules[category.name][0]
                # In Simple, the prefix itself holds the word's edge: `[Prefix] = ^ Char+?`.
                held = (Symbol(edge),) if Symbol(edge) in first.symbols else ()
                before, after = (held, ()) if edge == BEGIN else ((), held)
                added = [Rule((*before, Symbol(a, literal=True), *after), first.line) for a in affixes]
                rules[category.name] = rules[category.name] + added
                if not keep_adapted:
                    adapted.discard(category.name)
        return replace(self, rules=rules, adapted=adapted)


def grammar_text(name: str) -> str:
    """One of `GRAMMARS`, also as a start for one's own."""
    if name not in GRAMMARS:
        raise SegkitError(f"There is no grammar “{name[:40]}”. The grammars are: {', '.join(GRAMMARS)}.")
    return files(__package__).joinpath("grammars", f"{name}.txt").read_text("utf-8")


def read_grammar(text: str) -> Grammar:
    """
    >>> read_grammar("Word = [Stem] Ending")
    Traceback (most recent call last):
    segkit.core.errors.SegkitError: Line 1 of the grammar, “Word = [Stem] Ending”: no rule says what Stem is.
    """
    if len(text) > MAX_GRAMMAR_LENGTH:
        raise SegkitError(f"The grammar is longer than {MAX_GRAMMAR_LENGTH:,} characters.")
    grammar, mentions = Grammar(), list[tuple[Symbol, bool, Line]]()
    for number, raw in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = Line(number, _COMMENT.sub(r"\1", raw).strip())
        if directive := _DIRECTIVE.fullmatch(line.text):
            key = directive["key"].lower()
            named = [s for way in _ways(directive["body"].replace(",", " "), line, mentions) for s in way]
            if any(s.literal or s.name in (CHAR, BEGIN, END) or (s.many and key in SEEDS) for s in named):
                raise line.fault("name a category that has rules of its own.")
            grammar.marks.setdefault(key, []).extend(named)
        elif rule := _RULE.fullmatch(line.text):
            name = rule["adapted"] or rule["name"]
            if name == CHAR:
                raise line.fault("Char always stands for any one letter, so choose another name.")
            if rule["adapted"]:
                grammar.adapted.add(name)
            ways = _ways(rule["body"], line, mentions)
            grammar.rules.setdefault(name, []).extend(Rule(way, line) for way in ways)
        elif line.text:
            raise line.fault("expected a rule such as “[Stem] = Char+”, or a line such as “stem: Stem”.")
    for symbol, bracketed, line in mentions:
        if symbol.name not in (*grammar.rules, CHAR, BEGIN, END):
            raise line.fault(f"no rule says what {symbol.name} is.")
        if bracketed and symbol.name not in grammar.adapted:
            raise line.fault(f"{symbol.name} is in square brackets here, but not in its own rule.")
    if not grammar.rules:
        raise SegkitError("The grammar has no rules. A rule looks like “[Stem] = Char+”.")
    if not any(role in grammar.marks for role in ROLES):
        raise SegkitError(
            "The grammar does not say which categories are morphs. Add a line like “stem: Stem”."
        )
    return grammar


def _ways(body: str, line: Line, mentions: list[tuple[Symbol, bool, Line]]) -> list[tuple[Symbol, ...]]:
    """Each sequence of symbols that `body` allows: `A B? | C` gives A B, A and C."""
    alternatives: list[list[tuple[Symbol | None, ...]]] = [[]]
    at, body = 0, body.rstrip()
    while at < len(body):
        if not (token := _TOKEN.match(body, at)):
            raise line.fault(f"“{body[at:].split()[0]}” is not a category or a spelling in quotation marks.")
        at = token.end()
        if token["bar"]:
            alternatives.append([])
            continue
        name = token["adapted"] or token["name"] or token["text"]
        symbol = Symbol(name, bool(token["many"]), bool(token["text"]))
        alternatives[-1].append((symbol, None) if token["optional"] else (symbol,))
        if not symbol.literal:
            mentions.append((symbol, bool(token["adapted"]), line))
    for slots in alternatives:
        optional = sum(None in slot for slot in slots)
        if optional == len(slots):
            raise line.fault("it could stand for nothing at all. Put the ? where the category is used.")
        if len(slots) > _MAX_PARTS or optional > _MAX_OPTIONAL:
            raise line.fault(
                f"a rule can have at most {_MAX_PARTS} parts and {_MAX_OPTIONAL} optional parts."
            )
    return [tuple(s for s in way if s) for slots in alternatives for way in product(*slots)]
