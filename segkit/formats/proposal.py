"""A table's heading row, shape and column roles: proposed from its cells, and settled by the user."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from statistics import median_high

from segkit import leipzig
from segkit.formats import headings, records
from segkit.formats.headings import is_label, is_tag
from segkit.formats.options import Column, Reading, Shape
from segkit.formats.sheets import Sheet
from segkit.sources import Role

WORDS = (Role.WORD, Role.HEADWORD)
SHAPES = {
    Shape.FORMS: "A row for each form",
    Shape.LEXEMES: "A row for each lexeme, with features as headings",
    Shape.GRIDS: "Paradigm grids, with features on two sides",
    Shape.COLUMNS: "A column for each lexeme",
    Shape.SENTENCES: "A row for each sentence",
}
_OFFERED = [role for role in Role if role not in (Role.TITLE, Role.CONFIDENCE, Role.RECORD)]
_ALL = "*"


@dataclass(frozen=True)
class Plan:
    header: int | None  # The index of the heading row.
    start: int  # of the rows below it, or below any title
    shape: Shape
    names: list[str]
    roles: list[Role]

    def columns(self, *wanted: Role) -> list[int]:
        return [at for at, role in enumerate(self.roles) if role in wanted]


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_names(heading: Sequence[str]) -> list[str]:
    """A distinct name for each column: its heading, or else its letter."""
    names = []
    seen: Counter[str] = Counter()
    for at, cell in enumerate(heading):
        name = headings.RECORD if cell.startswith(headings.RECORD) else " ".join(cell.split()) or letter(at)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def share(test: Callable[[str], object], values: Iterable[str]) -> float:
    passed = [bool(test(value)) for value in values]
    return sum(passed) / max(1, len(passed))


def plan(sheet: Sheet, reading: Reading) -> Plan:
    header, start = _header(sheet, reading)
    heading = [""] * sheet.width if header is None else sheet.cells[header]
    names = column_names(heading)
    body = _Body(sheet.cells[start:], heading)
    recorded = records.restore_options(heading, reading)
    if recorded is not None:
        roles = [recorded.get(name) or records.standard_role(name) for name in names]
        shape = Shape.FORMS
    else:
        shape, roles = _propose(body, header is not None)
    shape = reading.choose("shape", "How is the table laid out?", SHAPES, shape)
    given = {_column(name, names, reading): role for name, role in reading.options.columns.items()}
    roles = [given.get(at, role) for at, role in enumerate(roles)]
    try:
        if recorded is None:
            shape = _settle(body, shape, roles, names, given, reading)
    finally:
        shown = [
            at
            for at, role in enumerate(roles)
            if body.values[at] and role not in (Role.RECORD, Role.CONFIDENCE)
        ]
        reading.columns = [Column(names[at], roles[at] or Role.IGNORE, body.values[at][:3]) for at in shown]
        reading.roles = _OFFERED
    return Plan(header, start, shape, names, [role or Role.IGNORE for role in roles])


def _column(name: str, names: Sequence[str], reading: Reading) -> int:
    letters = [letter(at) for at in range(len(names))]
    if name in letters and name not in names:
        return letters.index(name)
    return names.index(reading.find(name, names, "column"))


def _header(sheet: Sheet, reading: Reading) -> tuple[int | None, int]:
    """The heading row, if there is one, and the row at which the words begin."""
    filled = ((at, row) for at, row in enumerate(sheet.cells) if any(row))
    top = [pair for pair, _ in zip(filled, range(200), strict=False)]
    if not top:
        raise reading.fault("it is empty.")
    usual = median_high(sum(map(bool, row)) for _, row in top)

    def is_title(at: int, row: list[str]) -> bool:
        texts = [cell for cell in row if cell]
        alone = at + 1 < len(sheet.cells) and not any(sheet.cells[at + 1])
        remark = texts[0].startswith(("#", "```", "sep=")) or (texts[0].endswith(":") and usual > 1)
        return (remark and usual > 1) or (len(texts) == 1 and " " in texts[0] and (alone or usual > 1))

    first = next((n for n, (at, row) in enumerate(top[:30]) if not is_title(at, row)), 0)
    fuller = next(
        (n for n, (_, row) in enumerate(top[:30]) if n >= first and sum(map(bool, row)) >= min(usual, 2)),
        first,
    )
    scores = [_heading_score(row, top[n + 1 :], n in (first, fuller)) for n, (_, row) in enumerate(top[:30])]
    best = scores.index(max(scores))
    if scores[best]:
        proposal, sure = top[best][0] + 1, usual > 1 or headings.rank("".join(top[best][1])) < 5
    else:
        headed, sure = _looks_like_heading(top[fuller][1], [row for _, row in top[fuller + 1 :]])
        proposal = top[fuller][0] + 1 if headed else 0
    answers = {0: "There are no headings"}
    answers |= {at + 1: f"Row {at + 1}: {' · '.join(filter(None, row))[:70]}" for at, row in top[:15]}
    number = reading.choose("header", "Which row has the headings?", answers, proposal, sure)
    if not 0 <= number <= len(sheet.cells):
        raise reading.fault(f"there is no row {number}.")
    return (number - 1, number) if number else (None, top[first][0])


def _heading_score(row: list[str], below: Sequence[tuple[int, list[str]]], first: bool) -> int:
    roles = [role for cell in row if (role := headings.role(cell))]
    if Role.RECORD in roles:
        return 1000
    # In data, a label has more of its kind below it.
    labels = [
        cell
        for at, cell in enumerate(row[:100])
        if is_label(cell) and share(is_tag, [r[at] for _, r in below[:20] if r[at]] or [cell]) < 0.5
    ]
    if any(cell not in labels and (cell.isdecimal() or re.search(r"\w;\w", cell)) for cell in row):
        return 0
    score = len(set(roles)) + len(labels)
    named = len(roles) == 1 and roles[0] in (*WORDS, Role.SEGMENTATION, Role.SENTENCE)
    plain = len(roles) + len(labels) < sum(map(bool, row)) / 3 and not first
    # The first good row wins over a later one that is only a little better, as in stacked grids.
    return 0 if plain or not (score > 1 or (first and named)) else min(score, 4) + len({*roles} & {*WORDS})


def _looks_like_heading(row: list[str], below: Sequence[list[str]]) -> tuple[bool, bool]:
    """Whether a row of unknown words is a heading, and whether that is certain."""
    columns = [(cell, values) for at, cell in enumerate(row) if (values := [r[at] for r in below if r[at]])]
    capitals = share(lambda cell: cell[:1].isupper(), filter(None, row)) == 1
    for kind in (is_number, is_tag):
        if typed := [cell for cell, values in columns if share(kind, values) >= 0.9]:
            if any(map(kind, typed)) or (not any(typed) and len(columns) <= 3):
                return False, True
            return True, capitals or len(columns) > 3
    capitals = capitals and share(lambda cell: cell[:1].isupper(), (v for _, vs in columns for v in vs)) < 0.5
    if len(columns) < 2 or (len(columns) == 3 and not capitals and row[0]):
        return False, True
    return capitals or len(columns) > 2, capitals


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,\s]*(e\+?\d+)?", text, re.IGNORECASE))


class _Body:
    """A sample of the rows below the headings."""

    def __init__(self, rows: Sequence[list[str]], heading: list[str]) -> None:
        self.heading = heading
        spread = [row for row in [*rows[:150], *rows[150 :: max(1, len(rows) // 1500)]] if any(row)]
        self.rows = [row for row in spread if not (any(heading[2:]) and row[1:] == heading[1:])]
        self.stacked = len(self.rows) < len(spread)
        self.values = [[row[at] for row in self.rows if row[at]] for at in range(len(heading))]

    def tagged(self, at: int) -> bool:
        values = self.values[at][:200]
        repeated = 2 * len(set(values)) <= len(values)
        return share(is_label, values) >= 0.6 or (
            share(is_tag, values) >= 0.8 and (repeated or ";" in "".join(values))
        )

    def wordy(self, at: int) -> bool:
        values = self.values[at][:200]
        return share(lambda value: is_number(value) or is_tag(value), values) < 0.5 and bool(values)

    def alike(self, first: int, second: int) -> bool:
        """Whether two columns hold forms of the same lexeme."""
        return _alike([(row[first], row[second]) for row in self.rows if row[first] and row[second]])

    def alike_down(self, at: int) -> bool:
        return _alike(list(zip(self.values[at], self.values[at][1:], strict=False)))

    def same(self, first: int, second: int) -> bool:
        """Whether the second column repeats the first, with or without boundaries."""
        pairs = [(row[first], row[second]) for row in self.rows if row[first] and row[second]]
        return bool(pairs) and sum(a == re.sub(r"[-=~<>+|]", "", b) for a, b in pairs) >= 0.7 * len(pairs)


def _alike(pairs: Sequence[tuple[str, str]]) -> bool:
    def close(first: str, second: str) -> bool:
        shared = SequenceMatcher(None, first[:40].lower(), second[:40].lower()).find_longest_match().size
        return shared >= max(2, min(len(first), len(second), 10) / 2)

    return bool(pairs) and sum(close(*pair) for pair in pairs[:60]) >= 0.5 * len(pairs[:60])


Roles = list[Role | None]  # None for a column that nothing is known about.


def _propose(body: _Body, headed: bool) -> tuple[Shape, Roles]:
    if not headed:
        return Shape.FORMS, _headless(body)
    roles = _named(body)
    unknown = [at for at, role in enumerate(roles) if role is None and body.values[at]]
    known = [at for at, role in enumerate(roles) if role in WORDS]
    bundled = any(
        r is Role.FEATURES and not headings.is_category(h) for r, h in zip(roles, body.heading, strict=True)
    )
    labelled = [at for at in unknown if is_label(body.heading[at]) and body.wordy(at)]
    if known:
        labelled = [] if bundled else [at for at in labelled if body.alike(known[0], at)]
    for at in unknown:
        codes = (
            share(lambda value: re.search(r"\d\d|^\d$" if known else r"\d\d", value), body.values[at]) > 0.5
        )
        constant = known and len(set(body.values[at])) == 1
        if body.tagged(at) and not (bundled or at in labelled or codes or constant):
            roles[at] = Role.FEATURES
    spoken = [at for at, role in enumerate(roles) if role in (*WORDS, Role.SEGMENTATION, Role.SENTENCE)]
    long = [at for at in spoken if share(lambda value: len(value.split()) > 2, body.values[at]) > 0.5]
    if long and (not known or (known[0] in long and Role.GLOSSES in roles)):
        return Shape.SENTENCES, roles
    if len(labelled) > 1 or (labelled and (known or Role.LEMMA in roles)):
        side = [at for at in range(labelled[0]) if roles[at] in (None, Role.FEATURES) and body.values[at]]
        lexemes = known or Role.LEMMA in roles or not side
        down = side and body.alike_down(labelled[0]) and not any(body.alike(at, labelled[0]) for at in side)
        features = [roles[at] is Role.FEATURES for at in side]
        grids = not lexemes and (body.stacked or all(features) or (down and not any(features)))
        return Shape.GRIDS if grids else Shape.LEXEMES, roles
    others = [at for at in unknown if roles[at] is None and body.wordy(at)]
    if not spoken and roles[0] is Role.FEATURES and len(others) > 1 and not body.alike(*others[:2]):
        return Shape.COLUMNS if all(map(body.alike_down, others[:2])) else Shape.FORMS, roles
    return Shape.FORMS, roles


def _named(body: _Body) -> Roles:
    """The roles that the headings name, each given to the one column that has the best claim to it."""
    roles = list(map(headings.role, body.heading))
    bundled = any(h.casefold() == "features" for h in body.heading)
    for role in set(roles) - {None, Role.FEATURES, Role.IGNORE}:
        rivals = [at for at in range(len(roles)) if roles[at] is role]
        best = min(headings.rank(body.heading[at]) for at in rivals)
        several = role in (Role.WORD, Role.SEGMENTATION, Role.GLOSSES, Role.STATUS)  # Form 1, Form 2.
        winners = [at for at in rivals if headings.rank(body.heading[at]) == best]
        for at in set(rivals) - set(winners if several else winners[:1]):
            roles[at] = Role.MEANING if role is Role.GLOSSES and Role.MEANING not in roles else Role.IGNORE
    for at, role in enumerate(roles):
        values, heading = body.values[at], body.heading[at]
        serial = len(set(values)) == len(values) > 4 and share(is_number, values) == 1  # "Number" 1, 2, 3, …
        if (role is Role.FEATURES and headings.is_category(heading) and (serial or bundled)) or (
            role is Role.SOUNDS and Role.SEGMENTATION in roles
        ):
            roles[at] = Role.IGNORE
        elif role is Role.SOUNDS and not share(lambda value: " " in value, values):
            roles[at] = Role.SEGMENTATION
        elif heading.casefold() == "class" and share(str.isdecimal, values) > 0.5:  # Of a Bantu noun.
            roles[at] = Role.IGNORE if bundled else Role.FEATURES
        elif heading.casefold() == "class" and share(lambda value: re.search(r"[_\d]", value), values) > 0.5:
            roles[at] = Role.IGNORE  # A conjugation, such as VAI_n.
        elif role is Role.HEADWORD and Role.WORD in roles:
            roles[at] = Role.IGNORE if Role.LEMMA in roles else Role.LEMMA
    return roles


def _headless(body: _Body) -> Roles:
    used = [at for at, values in enumerate(body.values) if 10 * len(values) >= len(body.rows)]
    roles: Roles = [None] * len(body.heading)
    numbers = [at for at in used if share(is_number, body.values[at]) >= 0.9]
    used = list(range(used[-1] + 1)) if used and used[0] == 1 == len(used) - 1 and not numbers else used
    if len(used) == 3 and not any(len(set(body.values[at])) > 4 for at in numbers):
        usual = [Role.LEMMA, Role.WORD, Role.FEATURES]
    elif len(used) in (4, 5) and not numbers and body.tagged(used[2]) and body.wordy(used[3]):
        usual = [Role.LEMMA, Role.WORD, Role.FEATURES, Role.SEGMENTATION]
        usual += [Role.STATUS] * (share(records.is_status, body.values[used[-1]]) == 1)
        usual = usual if body.alike(used[1], used[3]) else usual[:3]
    elif len(used) == 1:
        usual = [Role.WORD]
    else:
        return [
            Role.FEATURES if at in used and at not in numbers and body.tagged(at) else None
            for at in range(len(roles))
        ]
    for at, role in zip(used, usual, strict=False):
        roles[at] = role
    return roles


def _settle(
    body: _Body, shape: Shape, roles: Roles, names: list[str], given: dict[int, Role], reading: Reading
) -> Shape:
    """Fill in the `roles` that follow from the shape, leaving alone those that the user has `given`."""

    def propose(columns: Iterable[int], role: Role) -> None:
        for at in columns:
            roles[at] = given.get(at, role)

    def having(*wanted: Role | None) -> list[int]:
        return [at for at, role in enumerate(roles) if role in wanted]

    if shape is Shape.SENTENCES:
        propose(
            having(*WORDS)[:1],
            Role.SENTENCE if having(Role.SEGMENTATION) or not having(Role.GLOSSES) else Role.SEGMENTATION,
        )
        propose(having(Role.MEANING), Role.TRANSLATION)
        return shape
    if Role.WORD in given.values() and shape is Shape.FORMS and reading.options.words is None:
        propose(having(Role.WORD), Role.IGNORE)
    unknown = [at for at in having(None) if body.wordy(at)]
    if shape is Shape.FORMS and (reading.options.words is not None or not having(*WORDS, Role.SEGMENTATION)):
        words = _word_column(body, unknown, roles, names, reading)
        if words is None:
            shape = Shape.LEXEMES
        else:
            propose(having(*WORDS), Role.IGNORE)
            roles[words] = Role.WORD
            rest = [at for at in unknown if at != words]
            beside = [
                (Role.SEGMENTATION, [at for at in rest if body.same(words, at)]),
                (Role.GLOSSES, [at for at in rest if share(_is_glossed, body.values[at]) > 0.3]),
                (Role.LEMMA, [at for at in rest if body.alike(words, at) and len(rest) < 3]),
                (Role.MEANING, rest if len(rest) == 1 else []),
                (Role.COUNT, [at for at in having(None) if _is_count(body.values[at])]),
            ]
            for role, columns in beside:
                propose([] if having(role) else [at for at in columns if roles[at] is None][:1], role)
    if shape is not Shape.FORMS:
        labelled = [at for at in unknown if is_label(body.heading[at]) or shape is Shape.COLUMNS]
        labelled = labelled or [at for at in unknown if at or shape is Shape.LEXEMES]
        anchors = [*having(*WORDS, Role.LEMMA), *labelled]
        before = [at for at in having(None) if labelled and at < labelled[0] and body.values[at]]
        if shape is Shape.LEXEMES:
            cited = [at for at in before if any(body.alike(at, other) for other in labelled[:4])][:1]
            stems = cited and share(lambda value: "-" in (value[0], value[-1]), body.values[cited[0]]) > 0.5
            propose([] if having(*WORDS, Role.LEMMA) else cited, Role.LEMMA if stems else Role.HEADWORD)
            propose([] if having(Role.LEMMA) else having(Role.WORD)[:1], Role.HEADWORD)
            propose([at for at in having(Role.FEATURES) if labelled and not body.tagged(at)], Role.IGNORE)
            propose(
                []
                if having(Role.MEANING)
                else having(Role.GLOSSES) or [at for at in before if at in unknown and not roles[at]][:1],
                Role.MEANING,
            )
            anchors = cited + anchors
        else:
            propose(before or having(None)[:1] * (not having(Role.FEATURES)), Role.FEATURES)
        # A column under an unknown label holds forms if it stands among the others and resembles them.
        inside = [at for at in unknown if labelled and labelled[0] < at <= labelled[-1]]
        for at in unknown:
            near = at in inside or (at and roles[at - 1] in WORDS)
            related = shape is not Shape.LEXEMES or any(body.alike(o, at) for o in anchors[:4] if o != at)
            if roles[at] is None and (at in labelled or (near and related)):
                propose([at], Role.WORD)
    elif having(*WORDS):
        _settle_glosses(body, roles, given)
    return shape


def _word_column(
    body: _Body, unknown: list[int], roles: Roles, names: list[str], reading: Reading
) -> int | None:
    """The column of words in a table whose headings do not say, or None if every column is a form."""
    numbers = [at for at, role in enumerate(roles) if role is None and body.values[at]]
    candidates = [at for at in unknown if share(_is_glossed, body.values[at]) <= 0.3]
    candidates = [
        at for at in candidates if not any(body.same(o, at) and not body.same(at, o) for o in candidates[:8])
    ]
    candidates = candidates or [at for at, role in enumerate(roles) if role is Role.LEMMA] or numbers
    if len(candidates) == 2 and Role.FEATURES in roles and body.alike(*candidates):  # A lemma, and its forms.
        candidates = [max(candidates, key=lambda at: len("".join(set(body.values[at]))))]
    offered = candidates if reading.options.words is None and len(candidates) > 1 else range(len(names))
    answers = {
        names[at]: f"{names[at]}: {', '.join(body.values[at][:3])[:60]}" for at in offered if body.values[at]
    }
    if not answers:
        raise reading.fault("no words were found.")
    if len(candidates) > 1 and any(body.heading):
        answers[_ALL] = "Several: each row has the forms of one lexeme"
    # A list without headings has its words first.
    proposal = (
        names[candidates[0]] if len(candidates) == 1 or (candidates and not any(body.heading)) else None
    )
    name = reading.pick(
        "words", "Which column holds the words?", answers, proposal, sure=len(candidates) == 1
    )
    return None if name == _ALL else names.index(name)


def _is_count(values: list[str]) -> bool:
    serial = len(values) > 3 and values[:9] == [str(number + 1) for number in range(len(values[:9]))]
    return share(is_number, values) >= 0.9 and not serial


def _is_glossed(text: str) -> bool:
    """Whether it has both a translation and a category label, as `house-PL` has."""
    parts = [part for part in re.split(r"[-=~.<> ]", text) if part]
    return (
        bool(re.fullmatch(r"[^(\[{/]*[-=~.<][^(\[{/]*", text))
        and any(map(is_tag, parts))
        and not all(map(is_tag, parts))
    )


def has_boundary(text: str) -> bool:
    return len(leipzig.split(text.strip("-="))) > 1 or "<" in text


def _settle_glosses(body: _Body, roles: Roles, given: dict[int, Role]) -> None:
    """A "gloss" column may gloss morphs, give the features of whole words, or only translate them."""
    words = next(at for at, role in enumerate(roles) if role in WORDS)
    segmented = next((at for at, role in enumerate(roles) if role is Role.SEGMENTATION), None)
    for at in [at for at, role in enumerate(roles) if role is Role.GLOSSES and at not in given]:
        forms = words if segmented is None else segmented
        pairs = [
            (has_boundary(row[forms]), has_boundary(row[at])) for row in body.rows if row[forms] and row[at]
        ]
        glossed = share(_is_glossed, body.values[at])
        matching = pairs.count((True, True)) >= max(pairs.count((True, False)), pairs.count((False, True)))
        if segmented is not None and (matching or body.heading[at].casefold() == "glosses"):
            continue
        if matching and glossed and (True, True) in pairs:
            continue
        featured = Role.FEATURES in roles
        if glossed >= 0.3 and not featured:
            roles[at] = Role.WORD_GLOSS
        elif body.tagged(at) and not featured:
            roles[at] = Role.FEATURES
        else:
            roles[at] = Role.IGNORE if Role.MEANING in roles or glossed >= 0.3 else Role.MEANING
