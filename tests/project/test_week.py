"""Random weeks of work, in segkit and in a spreadsheet, against a simple account of what should be there."""

from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from msgspec.structs import replace

from segkit.core.analysis import Analysis
from segkit.core.entries import Decision, How, Status
from segkit.formats import write
from tests.project.steps import Table, exported, guess, project, reading, restarted

OWN = ["lemma", "word", "features", "meaning", "speaker", "confidence"]
STEMS = ["kapirinda", "tomuselak", "wesufinih", "zumbegari", "hodabakor", "nupolitex", "jaqevyzod"]
ROW = st.integers(0, 20)
UNDECIDED = (Status.SUGGESTED, None)


@dataclass
class Account:
    """By each word's number: its row in the project's file, its (status, cuts), and its notes."""

    rows: dict
    stances: dict = field(default_factory=dict)
    notes: dict = field(default_factory=dict)


@dataclass
class Outside:
    """A sheet that is being edited, with the number of the word in each row and what was done to it."""

    table: Table
    numbers: list
    sent: dict
    stances: dict = field(default_factory=dict)
    notes: dict = field(default_factory=dict)
    renamed: set = field(default_factory=set)
    deleted: bool = False


def row_of(number):
    stem = STEMS[number // 2]
    word, features = (stem + "larde", "N;PL") if number % 2 else (stem + "mistu", "N;SG")
    return dict(zip(OWN, [stem, word, features, f"thing {number}", "=Ana", "high"], strict=True))


def pick(items, at):
    return list(items)[at % len(items)]


def form(word, cuts):
    return "-".join(Analysis.from_cuts(word, cuts).pieces)


class Week(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.account = Account({number: row_of(number) for number in range(8)})
        self.workspace = guess(
            project(Table([OWN, *(r.values() for r in self.account.rows.values())]).saved())
        )
        self.history, self.outside = [], None
        self.serial, self.unused = count(1), iter(range(8, 2 * len(STEMS)))

    def teardown(self):
        self.workspace.close()

    def fresh_cuts(self):
        """Cuts that no guess has, and that were not made before."""
        serial = next(self.serial)
        return tuple(at + 1 for at in range(8) if serial >> at & 1)

    def found(self, number):
        (key,) = (
            k for k, r in self.workspace.state.results.items() if r.entry.word == row_of(number)["word"]
        )
        return key, self.workspace.state.results[key]

    def save(self, key, decision):
        self.workspace.decide({key: decision}, "An edit")

    @rule(at=ROW, status=st.sampled_from(Status))
    def review(self, at, status):
        self.history.append(deepcopy(self.account))
        number = pick(self.account.rows, at)
        (key, result), cuts = self.found(number), None if status is Status.SUGGESTED else self.fresh_cuts()
        analyses = (Analysis.from_cuts(result.entry.word, cuts),) if cuts else ()
        self.save(key, Decision(status, analyses, How.USEFUL, result.note))
        self.account.stances[number] = (status, cuts)

    @rule(at=ROW)
    def write_a_note(self, at):
        self.history.append(deepcopy(self.account))
        number, note = pick(self.account.rows, at), f"note {next(self.serial)}."
        key, result = self.found(number)
        self.save(key, replace(result.entry.decision or Decision(Status.SUGGESTED), note=note))
        self.account.notes[number] = {note}

    @rule(letters=st.integers(2, 4))
    def let_the_model_change_its_mind(self, letters):
        guess(self.workspace, letters)

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        self.workspace.step(undo=True)
        self.account = self.history.pop()
        if self.outside and self.outside.renamed:  # Two changes at once to one word would be a question.
            self.outside = None

    @rule()
    def reopen(self):
        self.workspace = restarted(self.workspace)

    @precondition(lambda self: not self.outside)
    @rule(format=st.sampled_from(["csv", "tsv", "xlsx", "own"]))
    def take_a_sheet(self, format):
        rows = self.account.rows
        guess(self.workspace)
        table = Table([OWN, *(r.values() for r in rows.values())]) if format == "own" else None
        self.outside = Outside(
            table or exported(self.workspace, format), list(rows), deepcopy(self.account.stances)
        )

    @precondition(lambda self: self.outside)
    @rule(at=ROW, name=st.sampled_from(["lemma", "features", "meaning", "speaker"]), empty=st.booleans())
    def edit_a_cell(self, at, name, empty):
        outside, serial = self.outside, next(self.serial)
        at %= len(outside.numbers)
        if name == "speaker" or outside.numbers[at] not in outside.renamed:
            value = {"features": f"N;X{serial}", "lemma": f"lemma{serial}"}.get(
                name, "" if empty else f"v{serial}"
            )
            outside.table.set(at, name, value)
            outside.renamed |= {outside.numbers[at]} if name != "speaker" else set()

    @precondition(lambda self: self.outside and self.outside.table.place("segmentation"))
    @rule(at=ROW)
    def correct_a_row(self, at):
        outside, cuts = self.outside, self.fresh_cuts()
        number = outside.numbers[at := at % len(outside.numbers)]
        outside.table.set(at, "segmentation", form(row_of(number)["word"], cuts))
        outside.stances[number] = (Status.APPROVED, cuts)

    @precondition(lambda self: self.outside and self.outside.table.place("note"))
    @rule(at=ROW)
    def add_to_a_note(self, at):
        outside, note = self.outside, f"note {next(self.serial)}."
        at %= len(outside.numbers)
        outside.table.set(at, "note", f"{outside.table.column('note')[at]} {note}".strip())
        outside.notes.setdefault(outside.numbers[at], set()).add(note)

    @precondition(lambda self: self.outside)
    @rule()
    def add_a_row(self):
        if (number := next(self.unused, None)) is not None:
            table = self.outside.table
            table.rows.append([row_of(number).get(name.lower(), "") for name in table.heading])
            self.outside.numbers.append(number)

    @precondition(lambda self: self.outside and not self.outside.deleted and len(self.outside.numbers) > 6)
    @rule(at=ROW)
    def delete_a_row(self, at):
        at %= len(self.outside.numbers)
        del self.outside.table.rows[at], self.outside.numbers[at]
        self.outside.deleted = True

    @precondition(lambda self: self.outside)
    @rule(
        names=st.sets(
            st.sampled_from(["segkit record", "status", "glosses", "confidence (segkit)"]), min_size=1
        )
    )
    def delete_columns(self, names):
        self.outside.table.drop(*sorted(names))

    @precondition(lambda self: self.outside)
    @rule(random=st.randoms(use_true_random=False), with_record=st.booleans())
    def sort(self, random, with_record):
        outside, table = self.outside, self.outside.table
        records = table.place("segkit record") and table.column("segkit record")
        order = random.sample(range(len(table.rows)), len(table.rows))
        table.rows, outside.numbers = [table.rows[at] for at in order], [outside.numbers[at] for at in order]
        for at, record in enumerate(records if records and not with_record else ()):
            table.set(at, "segkit record", record)

    @precondition(lambda self: self.outside)
    @rule()
    def tidy(self):
        table = self.outside.table
        table.heading = [name if name.startswith("segkit") else name.capitalize() for name in table.heading]
        for at, cell in enumerate(table.column("segmentation") if table.place("segmentation") else ()):
            table.set(at, "segmentation", cell.replace("-", " – "))

    @precondition(lambda self: self.outside)
    @rule()
    def import_it(self):
        outside, account, self.outside = self.outside, self.account, None
        self.history.append(deepcopy(account))
        read = reading(self.workspace, outside.table)
        assert not read.questions
        self.workspace.add(read.result(), self.workspace.state.files[0].key)
        cells = zip(*(outside.table.column(name) for name in OWN), strict=True)
        account.rows = {
            n: dict(zip(OWN, row, strict=True)) for n, row in zip(outside.numbers, cells, strict=True)
        }
        for number in account.rows:
            mine = account.stances.get(number, UNDECIDED)
            if number not in self.history[-1].rows and mine == UNDECIDED and not account.notes.get(number):
                # It had left the project without a trace, so all that its row says is news.
                account.stances[number] = outside.sent.get(number, UNDECIDED)
            if number in outside.stances:
                account.stances[number] = outside.stances[number]
                if mine[1] and mine != outside.sent.get(number):
                    account.notes.setdefault(number, set()).add(form(row_of(number)["word"], mine[1]))
            account.notes.setdefault(number, set()).update(outside.notes.get(number, ()))

    @invariant()
    def nothing_is_lost_and_no_guess_is_approved(self):
        account, results = self.account, self.workspace.state.results.values()
        worked_on = {n for n, stance in account.stances.items() if stance != UNDECIDED}
        numbers = {*account.rows, *worked_on, *(n for n, notes in account.notes.items() if notes)}
        assert sorted(r.entry.word for r in results) == sorted(row_of(number)["word"] for number in numbers)
        for number in numbers:
            _, result = self.found(number)
            cuts = None if result.status is Status.SUGGESTED else result.analysis.cuts
            assert (result.status, cuts) == account.stances.get(number, UNDECIDED)
            assert all(note in result.note for note in account.notes.get(number, ()))

    @invariant()
    def every_cell_comes_back_as_typed(self):
        table = Table.of(write(self.workspace.work(), "csv"), "csv")
        assert [row[: len(OWN)] for row in table.rows] == [
            [*row.values()] for row in self.account.rows.values()
        ]


TestWeek = Week.TestCase
TestWeek.settings = settings(max_examples=30, stateful_step_count=40, phases=[Phase.generate])
