"""An adaptor grammar's posterior, by listing every way to generate a tiny corpus. It shares no code with
the sampler: it works on the grammar as written, one customer at a time."""

from collections import Counter
from typing import NamedTuple

from segkit.models.adaptor.grammar import CHAR, ROLES, Symbol


class Table(NamedTuple):
    category: str
    text: str
    customers: int
    morphs: tuple


class Seating(NamedTuple):
    choices: tuple = ()  # (category, number of the rule) for every use of a rule
    tables: tuple = ()


class Enumeration:
    def __init__(self, grammar, alphabet, discount, strength):
        self.grammar, self.alphabet, self.discount, self.strength = grammar, alphabet, discount, strength
        self.marked = {symbol for role in ROLES for symbol in grammar.marks.get(role, [])}

    def posterior(self, words):
        """The probability of each (morphs of the words, (tables, customers) of each cache by name)."""
        start, found = Symbol(next(iter(self.grammar.rules))), Counter()

        def extend(rest, seating, chance, morphs):
            if not rest:
                sizes = (
                    [table.customers for table in seating.tables if table.category == name]
                    for name in sorted(self.grammar.adapted)
                )
                found[morphs, tuple((len(each), sum(each)) for each in sizes)] += chance
                return
            for p, after, parts in self.symbol(start, rest[0], seating):
                extend(rest[1:], after, chance * p, (*morphs, parts))

        extend(words, Seating(), 1.0, ())
        total = sum(found.values())
        return {outcome: chance / total for outcome, chance in found.items()}

    def symbol(self, symbol, text, seating):
        for p, after, morphs in self.cached(symbol, text, seating):
            yield p, after, (text,) if symbol in self.marked else morphs

    def cached(self, symbol, text, seating):
        if symbol.many or symbol.literal or symbol.name not in self.grammar.adapted:
            yield from self.rewritten(symbol, text, seating)
            return
        own = [(k, table) for k, table in enumerate(seating.tables) if table.category == symbol.name]
        total = sum(table.customers for _, table in own) + self.strength
        for k, table in own:
            if table.text == text:
                tables = (
                    *seating.tables[:k],
                    table._replace(customers=table.customers + 1),
                    *seating.tables[k + 1 :],
                )
                yield (table.customers - self.discount) / total, seating._replace(tables=tables), table.morphs
        new = (len(own) * self.discount + self.strength) / total
        for p, after, morphs in self.rewritten(symbol, text, seating):
            yield new * p, after._replace(tables=(*after.tables, Table(symbol.name, text, 1, morphs))), morphs

    def rewritten(self, symbol, text, seating):
        if symbol.many:
            one = Symbol(symbol.name, literal=symbol.literal)
            ways = [(one,), (one, symbol)]
        elif symbol.literal:
            yield from [(1.0, seating, ())] * (symbol.name == text)
            return
        elif symbol.name == CHAR:
            ways = [(Symbol(letter, literal=True),) for letter in self.alphabet]
        else:
            ways = [rule.symbols for rule in self.grammar.rules[symbol.name]]
        made = [number for category, number in seating.choices if category == symbol]
        for number, way in enumerate(ways):
            chosen = seating._replace(choices=(*seating.choices, (symbol, number)))
            for p, after, morphs in self.sequence(way, text, chosen):
                yield p * (made.count(number) + 1) / (len(made) + len(ways)), after, morphs

    def sequence(self, symbols, text, seating):
        if len(symbols) == 1:
            yield from self.symbol(symbols[0], text, seating)
            return
        for at in range(1, len(text)):
            for p, middle, first in self.symbol(symbols[0], text[:at], seating):
                for q, after, rest in self.sequence(symbols[1:], text[at:], middle):
                    yield p * q, after, first + rest
