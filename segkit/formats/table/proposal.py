"""A table's shape and the roles of its columns: proposed from its cells, and settled by the user."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import asdict, replace

from segkit.core.sources import Role, Source
from segkit.formats.options import Column, Reading, Shape
from segkit.formats.table import added, answers, header, headings, records
from segkit.formats.table.added import WORDS
from segkit.formats.table.headings import is_label
from segkit.formats.table.sheets import Sheet, cell_at
from segkit.formats.table.survey import Survey, has_boundary, is_number

SHAPES = {
    Shape.FORMS: "A row for each form",
    Shape.LEXEMES: "A row for each lexeme, with features as headings",
    Shape.GRIDS: "Paradigm grids, with features on two sides",
    Shape.COLUMNS: "A column for each lexeme",
    Shape.SENTENCES: "A row for each sentence",
}
_OFFERED = [role for role in Role if role not in (Role.TITLE, Role.CONFIDENCE, Role.RECORD)]
_SEVERAL = "several"


@dataclass(frozen=True)
class Arrangement:
    header: int | None  # The index of the heading row.
    start: int  # of the rows below it, or below any title
    shape: Shape
    names: list[str]
    roles: list[Role]
    added: dict[int, int] = field(default_factory=dict)  # As in a `Layout`.
    recorded: records.Recorded | None = None
    unfamiliar: Sequence[int] = ()  # Own columns that an earlier version of the table did not have.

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


def own_columns(source: Source) -> dict[int, str]:
    """The places and names of a table's own columns."""
    if not (layout := source.layout):
        return {}
    own = [at for at, role in enumerate(layout.roles) if at not in layout.added and role is not Role.RECORD]
    heading = source.rows[layout.heading_rows[0]] if layout.heading_rows else ()
    return dict(zip(own, column_names([cell_at(heading, at) for at in own]), strict=True))


def _earlier_roles(heading: Sequence[str], reading: Reading) -> dict[str, Role]:
    """Those of the open project's table that has much the same headings, whose answers are then followed."""
    names, best = {" ".join(cell.casefold().split()) for cell in heading}, (0.5, 0)
    found: dict[str, Role] = {}
    for source in reading.past.sources:
        own = {at: name.casefold() for at, name in own_columns(source).items()}
        shared, layout = len(names.intersection(own.values())), source.layout
        if layout and layout.heading_rows and (shared / len(own), shared) > best:
            best, body = (shared / len(own), shared), source.rows[layout.heading_rows[0] + 1 :]
            found = {n: layout.roles[at] for at, n in own.items() if any(cell_at(row, at) for row in body)}
            reading.follow(source)
            reading.earlier = replace(reading.earlier, shape=reading.earlier.shape or Shape.FORMS)
    return found


def arrange(sheet: Sheet, reading: Reading) -> Arrangement:
    at, start = header.find(sheet, reading)
    heading = [""] * sheet.width if at is None else sheet.cells[at]
    survey, recorded = Survey(sheet.cells[start:], heading), records.recorded(heading)
    if recorded:
        unsaid = {n: v for n, v in asdict(recorded.options).items() if getattr(reading.options, n) is None}
        reading.options = replace(reading.options, **unsaid)
        known = {name.casefold(): role for name, role in recorded.options.columns.items()}
    else:
        known = _earlier_roles(heading, reading)
    own_names = {
        *(known if not recorded or recorded.own else ()),
        *map(str.casefold, reading.options.columns),
    }
    if recorded and not recorded.own:
        own_names |= {name for name, role in known.items() if role not in added.ADDED}
    ours = added.find(survey, own_names, bool(recorded), reading.past)
    if recorded and not recorded.own:  # Its analyses are in the user's own columns, under any heading.
        named = enumerate(known.get(name.casefold()) for name in column_names(heading))
        ours |= {c: added.Added(role) for c, role in named if role and role in added.ADDED}
    own = [c for c in range(sheet.width) if c not in ours]
    columns = _Columns(survey.only(own) if ours else survey, reading)
    if recorded and not recorded.own:
        known = {name.casefold(): records.standard_role(name) for name in columns.names} | known
    elif recorded:
        known = {heading[c.words].casefold(): Role.WORD for c in ours.values() if c.words is not None} | known
    shape = columns.without_headings() if at is None else columns.from_headings()
    shape = Shape.FORMS if recorded else (known and reading.earlier.shape) or shape
    shape = reading.choose("shape", "How is the table laid out?", SHAPES, shape)
    columns.take_choices(known if recorded or shape is reading.earlier.shape else {})
    try:
        shape = columns.complete(shape)
    finally:  # The page shows the columns also when a question stops the reading.
        reading.columns, reading.roles = columns.described(), _OFFERED
    names, roles = list(heading), [ours[c].role if c in ours else Role.IGNORE for c in range(sheet.width)]
    for c, name, role in zip(own, columns.names, columns.roles, strict=True):
        names[c], roles[c] = name, role or Role.IGNORE
    unfamiliar = [c for c in own if known and not recorded and names[c].casefold() not in known]
    return Arrangement(at, start, shape, names, roles, _owners(ours, roles), recorded, unfamiliar)


def _owners(ours: dict[int, added.Added], roles: Sequence[Role]) -> dict[int, int]:
    """An added column whose heading names no column of words is about the nearest on its left."""
    words = [at for at, role in enumerate(roles) if role in WORDS]
    found = {}
    for at, column in ours.items():
        if column.role is not Role.RECORD and words:
            named = column.words is not None and roles[column.words] in WORDS
            found[at] = column.words or 0 if named else words[max(0, bisect(words, at) - 1)]
    return found


class _Columns:
    """The roles as they are worked out. A column that nothing is known about has None."""

    def __init__(self, survey: Survey, reading: Reading) -> None:
        self.survey, self.reading = survey, reading
        self.names = column_names(survey.heading)
        self.roles: list[Role | None] = [None] * len(self.names)
        self.chosen: dict[int, Role] = {}

    def having(self, *wanted: Role | None) -> list[int]:
        return [
            at for at, role in enumerate(self.roles) if role in wanted and (role or self.survey.values[at])
        ]

    def unknown_words(self) -> list[int]:
        return [at for at in self.having(None) if self.survey.wordy(at)]

    def propose(self, columns: Iterable[int], role: Role) -> None:
        for at in list(columns):
            self.roles[at] = self.chosen.get(at, role)

    def propose_one(self, columns: Iterable[int], role: Role) -> None:
        """Give the role to the first of `columns`, unless another column has it."""
        if not self.having(role):
            self.propose(list(columns)[:1], role)

    def take_choices(self, known: dict[str, Role]) -> None:
        """The roles that are `known` from an export or an earlier version, and then the user's."""
        for at, name in enumerate(self.names):
            if role := known.get(name.casefold()):
                self.roles[at] = self.chosen[at] = role
        letters = [letter(at) for at in range(len(self.names))]
        for name, role in self.reading.options.columns.items():
            names = letters if name in letters and name not in self.names else self.names
            at = names.index(self.reading.find(name, names, "column"))
            self.roles[at] = self.chosen[at] = role

    def described(self) -> list[Column]:
        return [
            Column(name, role or Role.IGNORE, list(dict.fromkeys(values))[:3])
            for name, role, values in zip(self.names, self.roles, self.survey.values, strict=True)
            if values and role not in (Role.RECORD, Role.CONFIDENCE)
        ]

    def without_headings(self) -> Shape:
        """Three columns are UniMorph, and a fourth may divide the form."""
        survey = self.survey
        used = [at for at, values in enumerate(survey.values) if 10 * len(values) >= max(1, len(survey.rows))]
        used = [at for at in used if at < 3 or 2 * len(survey.values[at]) > len(survey.rows)]
        if len(self.roles) > 2 and used[:1] == [1] and survey.wordy(1):  # The lemmas are left empty.
            used = list(range(max(3, used[-1] + 1)))
        counted = any(survey.counts(at) and len(set(survey.values[at])) > 4 for at in used)
        usual = [Role.WORD] if len(used) == 1 else []
        if len(used) > 1 and survey.share(used[1], lambda value: " @@" in value):  # SIGMORPHON's.
            usual = [Role.WORD, Role.SEGMENTATION, Role.IGNORE]
        elif len(used) == 3 and not counted:
            backwards = survey.tagged(used[0]) and survey.wordy(used[2]) and survey.alike(*used[1:])
            usual = [Role.LEMMA, Role.WORD, Role.FEATURES][:: -1 if backwards else 1]
        elif len(used) in (4, 5) and not counted and (survey.tagged(used[2]) or not survey.values[used[2]]):
            usual = [Role.LEMMA, Role.WORD, Role.FEATURES]
            if survey.share(used[3], lambda value: "|" in value) or survey.alike(used[1], used[3]):
                usual += [
                    Role.SEGMENTATION,
                    *[Role.STATUS] * (survey.share(used[-1], answers.is_status) == 1),
                ]
        for at, role in zip(used, usual, strict=False):
            self.roles[at] = role
        self.propose(
            [at for at in used[len(usual) :] if survey.tagged(at) and not survey.counts(at)], Role.FEATURES
        )
        return Shape.FORMS

    def from_headings(self) -> Shape:
        survey = self.survey
        self._name_roles()
        words = self.having(*WORDS)
        labelled = [at for at in self.unknown_words() if is_label(survey.heading[at])]
        if words:  # Beside a column of words, "def" or "loc" may head anything.
            labelled = [] if self._bundled() else [at for at in labelled if survey.alike(words[0], at)]
        spoken = self.having(*WORDS, Role.SEGMENTATION, Role.SENTENCE)
        long = [at for at in spoken if survey.share(at, lambda value: len(value.split()) > 2) > 0.5]
        if (long or self.having(Role.SENTENCE)) and (
            not words or (words[0] in long and Role.GLOSSES in self.roles)
        ):
            return Shape.SENTENCES
        if not self._bundled():
            tagged = [at for at in self.having(None) if at not in labelled and survey.tagged(at)]
            varied = [
                at for at in tagged if len(set(survey.values[at])) > 1 and survey.share(at, is_number) < 0.5
            ]
            self.propose(varied if spoken else tagged, Role.FEATURES)
        if len(labelled) > 1 or (labelled and self.having(*WORDS, Role.LEMMA)):
            return self._paradigm_shape(labelled[0])
        others = self.unknown_words()[:2]
        paradigms = [at for at in others if survey.alike_down(at) and not survey.repeats(at)]
        if not spoken and self.roles[0] is Role.FEATURES and len(paradigms) == 2:
            return Shape.COLUMNS
        return Shape.FORMS

    def _bundled(self) -> bool:
        """Whether one column has all the features."""
        return any(
            not headings.is_category(self.names[at]) for at in self.having(Role.FEATURES) if self._named(at)
        )

    def _named(self, at: int) -> bool:
        return headings.role(self.survey.heading[at]) is self.roles[at]

    def _name_roles(self) -> None:
        """The roles that the headings name, each given to the column with the best claim to it."""
        survey, heading = self.survey, self.survey.heading
        self.roles = list(map(headings.role, heading))
        for role in [role for role in Role if role not in (Role.FEATURES, Role.IGNORE)]:
            rivals = self.having(role)
            best = min((headings.rank(heading[at]) for at in rivals), default=0)
            winners = [at for at in rivals if headings.rank(heading[at]) == best]
            several = role in (Role.WORD, Role.SEGMENTATION, Role.GLOSSES, Role.STATUS)  # Form 1, Form 2.
            self.propose(set(rivals) - set(winners if several else winners[:1]), Role.IGNORE)
        bundled = self._bundled()
        for at in self.having(Role.FEATURES):
            serial = (
                survey.share(at, is_number) == 1 and len(set(survey.values[at])) == len(survey.values[at]) > 4
            )
            self.propose([at] * (headings.is_category(heading[at]) and (serial or bundled)), Role.IGNORE)
        for at in [at for at in self.having(Role.WORD_CLASS) if heading[at].casefold() == "class"]:
            if survey.share(at, str.isdecimal) > 0.5 and not bundled:  # Of a Bantu noun.
                self.roles[at] = Role.FEATURES
            elif survey.share(at, lambda value: re.search(r"[_\d]|^I+V?$", value)) > 0.5:  # A conjugation.
                self.roles[at] = Role.IGNORE
        for at in self.having(Role.SOUNDS):
            spaced = Role.SOUNDS if survey.share(at, lambda value: " " in value) else Role.SEGMENTATION
            self.roles[at] = Role.IGNORE if self.having(Role.SEGMENTATION) else spaced
        if self.having(Role.WORD):
            self.propose(self.having(Role.HEADWORD), Role.IGNORE if self.having(Role.LEMMA) else Role.LEMMA)

    def _paradigm_shape(self, forms: int) -> Shape:
        """Whether the rows beside the first column of `forms` are lexemes or features."""
        survey = self.survey
        side = [at for at in self.having(None, Role.FEATURES) if at < forms]
        if self.having(*WORDS, Role.LEMMA) or not (side or survey.stacked):
            return Shape.LEXEMES
        if survey.stacked or self.roles[side[0]] is Role.FEATURES:
            return Shape.GRIDS
        # The rows `yo`, `tú` and `él` are features, since the forms below one another are alike.
        one_lexeme = survey.alike_down(forms) and not any(survey.alike(at, forms) for at in side)
        return Shape.GRIDS if one_lexeme and not self.having(Role.FEATURES) else Shape.LEXEMES

    def complete(self, shape: Shape) -> Shape:
        """Fill in the roles that follow from the shape, and from the user's choices."""
        if shape is Shape.SENTENCES:
            divided = self.having(Role.GLOSSES) and not self.having(Role.SEGMENTATION)
            self.propose_one(self.having(*WORDS), Role.SEGMENTATION if divided else Role.SENTENCE)
            self.propose(self.having(Role.MEANING), Role.TRANSLATION)
            return shape
        unnamed = self.reading.options.words is not None or not self.having(*WORDS, Role.SEGMENTATION)
        if shape is Shape.FORMS and unnamed and not self._find_words():
            shape = Shape.LEXEMES
        if shape is not Shape.FORMS:
            self._complete_paradigms(shape)
        elif words := self.having(*WORDS):
            self._complete_forms(words[0])
        return shape

    def _find_words(self) -> bool:
        """Settle the column of words where no heading names it. False if every column holds a form."""
        survey, unknown = self.survey, self.unknown_words()
        candidates = [at for at in unknown if not survey.glossed(at)]
        candidates = [
            at for at in candidates if not any(survey.divides(other, at) for other in candidates[:8])
        ]
        candidates = candidates or self.having(Role.LEMMA) or self.having(None)
        if (
            len(candidates) == 2 and self.having(Role.FEATURES) and survey.alike(*candidates)
        ):  # A lemma and its forms.
            candidates = [max(candidates, key=lambda at: len("".join(set(survey.values[at]))))]
        offered = [
            *candidates,
            *(at for at, values in enumerate(survey.values) if values and at not in candidates),
        ]
        offered = candidates if len(candidates) > 1 and self.reading.options.words is None else offered
        answers = {
            self.names[at]: f"{self.names[at]}: {', '.join(survey.values[at][:3])[:60]}" for at in offered
        }
        if not answers:
            raise self.reading.fault("no words were found.")
        headed = any(survey.heading)
        if len(candidates) > 1 and headed:
            answers[_SEVERAL] = "Several: each row has the forms of one lexeme"
        # A list without headings tends to have its words first.
        proposal = self.names[candidates[0]] if len(candidates) == 1 or (candidates and not headed) else None
        name = self.reading.pick(
            "words", "Which column holds the words?", answers, proposal, len(candidates) == 1
        )
        if name not in self.names:
            return False
        words = self.names.index(name)
        self.propose(self.having(*WORDS), Role.IGNORE)
        self.roles[words] = Role.WORD
        self.propose_one([at for at in self.unknown_words() if survey.divides(words, at)], Role.SEGMENTATION)
        self.propose_one(filter(survey.glossed, self.unknown_words()), Role.GLOSSES)
        self.propose_one(filter(survey.counts, self.having(None)), Role.COUNT)
        if len(rest := self.unknown_words()) == 1 and not (
            survey.alike(words, rest[0]) and self.having(Role.FEATURES)
        ):
            self.propose_one(rest, Role.MEANING)
        return True

    def _complete_forms(self, words: int) -> None:
        survey = self.survey
        for at in [at for at in self.having(Role.GLOSSES) if at not in self.chosen]:
            self.roles[at] = self._gloss_role(at, words)
        if self.having(Role.FEATURES):
            self.propose_one([at for at in self.unknown_words() if survey.alike(words, at)], Role.LEMMA)
        if self.having(Role.LEMMA) and any(survey.heading) and not self._bundled():
            others = self.having(Role.LEMMA, Role.FEATURES)
            self.propose(
                [at for at in self.having(None) if survey.tells_apart(at, words, others)], Role.FEATURES
            )

    def _gloss_role(self, at: int, words: int) -> Role:
        """A "gloss" column may gloss morphs, give the features of whole words, or only translate them."""
        survey, divided = self.survey, self.having(Role.SEGMENTATION)
        if not divided and survey.divides(words, at):
            return Role.SEGMENTATION
        pairs = Counter((has_boundary(a), has_boundary(b)) for a, b in survey.pairs([*divided, words][0], at))
        matching = pairs[True, True] >= max(pairs[True, False], pairs[False, True])
        if divided and (matching or self.names[at].casefold() == "glosses"):
            return Role.GLOSSES
        labelled = survey.glossed(at) or survey.share(
            at, lambda gloss: has_boundary(gloss) and gloss != gloss.lower()
        )
        if matching and pairs[True, True] and labelled:
            return Role.GLOSSES
        if survey.glossed(at) or survey.tagged(at):
            whole = Role.WORD_GLOSS if survey.glossed(at) else Role.FEATURES
            return Role.IGNORE if self.having(Role.FEATURES) else whole
        return Role.IGNORE if self.having(Role.MEANING) else Role.MEANING

    def _complete_paradigms(self, shape: Shape) -> None:
        survey, unknown = self.survey, self.unknown_words()
        if shape is not Shape.LEXEMES and not self.having(Role.FEATURES):  # The first column labels the rows.
            unknown = [at for at in unknown if at]
        chosen = [at for at, role in self.chosen.items() if role is Role.WORD]
        forms = sorted([*unknown, *chosen])
        labelled = [at for at in forms if is_label(survey.heading[at]) or shape is Shape.COLUMNS]
        labelled = labelled or (sorted(chosen) if len(chosen) > 1 else forms)
        side = [at for at in self.having(None) if labelled and at < labelled[0]]
        self.propose(labelled, Role.WORD)
        if shape is Shape.LEXEMES:
            self._find_lemmas(side, labelled)
        else:
            self.propose(side, Role.FEATURES)
        # A column under an unknown label holds forms if it stands beside them and resembles them.
        anchors = [*self.having(Role.HEADWORD, Role.LEMMA), *labelled][:4]
        for at in self.unknown_words():
            beside = (labelled and labelled[0] < at < labelled[-1]) or {
                *self.roles[max(0, at - 1) : at + 2]
            } & {*WORDS}
            if beside and (shape is not Shape.LEXEMES or any(survey.alike(other, at) for other in anchors)):
                self.propose([at], Role.WORD)

    def _find_lemmas(self, side: list[int], labelled: list[int]) -> None:
        """A citation form is a word too, but a stem such as `kon-` is not."""
        survey = self.survey
        if not self.having(Role.LEMMA, Role.HEADWORD):
            cited = [at for at in self.having(Role.WORD) if at not in labelled and at not in self.chosen]
            cited += [at for at in side if any(survey.alike(at, other) for other in labelled[:4])]
            stems = cited and survey.share(cited[0], lambda value: "-" in (value[0], value[-1])) > 0.5
            self.propose(cited[:1], Role.LEMMA if stems else Role.HEADWORD)
        # The gender of a noun is no feature of its forms.
        self.propose([at for at in self.having(Role.FEATURES) if not survey.tagged(at)], Role.IGNORE)
        meanings = self.having(Role.GLOSSES) + [at for at in side if at in self.unknown_words()]
        self.propose(self.having(Role.GLOSSES, Role.NOTE), Role.IGNORE)
        self.propose_one(meanings, Role.MEANING)
