"""A project as a merge is changing it, the rule that settles each decision, and the account of it all."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from segkit.core.affixes import Affix
from segkit.core.decisions import UNDECIDED, joined_notes, stance, written
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.errors import SegkitError
from segkit.core.limits import MAX_ENTRIES
from segkit.core.sources import Source
from segkit.project.merging import changes
from segkit.project.merging.changes import Change, Effect, Question
from segkit.project.state import DECISION, OCCURRENCE, SOURCE, File, State, of_files, standing

ADD = "add"  # A target: the dataset is one more file.
CORRECTIONS = "corrections"  # A target: no file is replaced, and only what is new in it is kept as one.
FORGET = "forget"  # A question: whether words that leave their file leave the project, work and all.
Sources = Callable[[File], Source | None]


@dataclass(frozen=True)
class Merge:
    documents: dict[str, object]
    changes: list[Change]
    questions: list[Question]
    leaving: int  # Words that will no longer be in the project.


def is_work(entry: Entry | None) -> bool:
    decision = entry.decision if entry else None
    decided = decision and decision.status is not Status.SUGGESTED and decision.how is not How.IMPORTED
    return bool(decided or (decision and decision.note))


def _note(base: str, theirs: str, mine: str) -> str:
    if theirs in (base, mine):
        return mine
    return theirs if mine == base or mine in theirs else joined_notes([mine, theirs])


class Draft:
    def __init__(self, state: State, answers: Mapping[str, bool]) -> None:
        self.state, self._answers = state, answers
        self.files = {file.key: file for file in state.files}
        self.imported, self.decisions = state.imported, dict(state.decisions)
        self.occurrences = dict(state.occurrences)
        self.affixes = dict.fromkeys(state.knowledge.affixes)
        self.links: dict[str, str] = {}  # From new ids to old ones.
        self.details: dict[str, list[str]] = {}  # By id: changes that the entry itself does not show.
        self.conflicts: dict[str, str] = {}  # By id or place: how each was settled.
        self.changes: list[Change] = []
        self._questions: list[Question] = []
        self._sources: dict[str, object] = {}

    def entry(self, key: str) -> Entry | None:
        return standing(self.imported.get(key), self.decisions.get(key))

    def ask(self, key: str, text: str, choices: tuple[str, str], proposal: bool) -> bool:
        self._questions.append(Question(key, text, choices, self._answers.get(key, proposal)))
        return self._questions[-1].answer

    def three_way(
        self,
        key: str,
        about: str,
        sides: tuple[Decision | None, Decision | None, Decision | None],
        filed: bool = False,
    ) -> Decision:
        """`sides` are the base, the file's and the user's. `filed` says that the file keeps its own anyway.

        A conflict is a question. A correction made in an export is proposed, and the loser goes in the note.
        """
        base, theirs, mine = (side or UNDECIDED for side in sides)
        note = _note(base.note, theirs.note, mine.note)
        if stance(theirs) in (stance(base), stance(mine)):
            return replace(mine, note=note)
        if stance(mine) == stance(base):
            return replace(theirs, note=note)
        corrected = theirs.how is How.SHEET and written(theirs) not in ("", written(base))
        choices = f"In segkit: {changes.said(mine)}", f"In the file: {changes.said(theirs)}"
        taken = self.ask(f"conflict {key}", f"{about} was changed in both places.", choices, corrected)
        winner, loser = (theirs, mine) if taken else (mine, theirs)
        self.conflicts[key] = f"{choices[taken]} stands. {choices[not taken]} does not."
        if stance(loser)[1] - stance(winner)[1] and (taken or not filed):
            note = joined_notes(
                [note, f"{'Before the import' if taken else 'In the sheet'}: {written(loser)}."]
            )
        return replace(winner, note=note)

    def put(self, file: File, source: Source) -> None:
        """A known affix that the user had listed before is not the file's to take away."""
        brought = {affix for each in self.files.values() for affix in each.affixes}
        own = tuple(affix for affix in file.affixes if affix in brought or affix not in self.affixes)
        self.files[file.key], self._sources[SOURCE + file.key] = replace(file, affixes=own), source
        self._refile(brought)
        self.affixes |= dict.fromkeys(own)

    def remove(self, file: File) -> None:
        del self.files[file.key]
        self._sources[SOURCE + file.key] = None
        self._refile(file.affixes)
        if lost := len(self.take_occurrences(file.key)):
            self.changes.append(Change(Effect.GONE, f"Your decisions in its sentences ({lost:,})"))
        for key in (
            file.entries.keys() & self.decisions.keys()
        ):  # A note does not make a file's analysis the user's.
            held, now = self.decisions[key].decision or UNDECIDED, self.imported.get(key)
            if held.how is How.IMPORTED and stance(held) == stance(self.state.imported[key].decision):
                noted = replace((now and now.decision) or UNDECIDED, note=held.note)
                self.decisions[key] = replace(self.decisions[key], decision=noted)

    def take_occurrences(self, file: str) -> dict[str, Decision]:
        return {
            key: self.occurrences.pop(key) for key in list(self.occurrences) if key.startswith(f"{file}/")
        }

    def _refile(self, brought: Collection[Affix]) -> None:
        withdrawn = set(brought) - {affix for each in self.files.values() for affix in each.affixes}
        self.affixes = {affix: None for affix in self.affixes if affix not in withdrawn}
        self.imported = of_files(self.files.values())

    def finish(self) -> Merge:
        state = self.state
        if (size := len(self.imported)) > MAX_ENTRIES:
            raise SegkitError(f"The project would have {size:,} words. The limit is {MAX_ENTRIES:,}.")
        moved = set(self.links.values())
        gone = [key for key in state.imported if key not in self.imported and key not in moved]
        self._let_go(gone)
        documents = self._sources | {"files": tuple(self.files.values())}
        documents |= _differing(DECISION, state.decisions, self.decisions)
        documents |= _differing(OCCURRENCE, state.occurrences, self.occurrences)
        if tuple(self.affixes) != state.knowledge.affixes:
            documents["knowledge"] = replace(state.knowledge, affixes=tuple(self.affixes))
        # A project's first file has no preview.
        found = [*self.changes, *self._of_words(gone), *self._of_affixes()] if state.filed else []
        found.sort(key=lambda change: list(Effect).index(change.effect))
        return Merge(documents, found, self._questions, sum(key not in self.decisions for key in gone))

    def _let_go(self, gone: Collection[str]) -> None:
        """Entries that are in no file any more stay only for the user's work on them, if that is wanted."""
        worked = [key for key in gone if is_work(self.decisions.get(key))]
        words = (
            f"{len(worked):,} words that you worked on are" if worked[1:] else "A word that you worked on is"
        )
        choices = "Keep my work in the project", "Remove it too"
        forget = worked and self.ask(FORGET, f"{words} in no file any more.", choices, False)
        for key in set(gone) - set(() if forget else worked):
            self.decisions.pop(key, None)

    def _of_words(self, gone: Collection[str]) -> Iterator[Change]:
        """Read off the project before and after, so that the preview cannot differ from what is done."""
        results = self.state.results
        for key in gone:
            effect, entry = Effect.KEPT if key in self.decisions else Effect.GONE, results[key].entry
            yield Change(effect, changes.named(entry), changes.decided(entry))
        for key in {**self.imported, **self.decisions}:
            now, was = self.entry(key), results.get(self.links.get(key, key))
            if now and not was:
                yield Change(Effect.NEW, changes.named(now), changes.decided(now))
            elif now and was:
                found = "; ".join([*changes.of_entry(was.entry, now), *self.details.get(key, ())])
                if key in self.conflicts:
                    yield Change(Effect.CONFLICT, changes.named(now), f"{self.conflicts[key]} {found}")
                elif found:
                    yield Change(Effect.CHANGED, changes.named(now), found)

    def _of_affixes(self) -> Iterator[Change]:
        before = dict.fromkeys(self.state.knowledge.affixes)
        for effect, these, others in (
            (Effect.NEW, self.affixes, before),
            (Effect.GONE, before, self.affixes),
        ):
            yield from (
                Change(effect, f"The known affix {a.written}", a.gloss) for a in these if a not in others
            )


def _differing(prefix: str, before: Mapping[str, object], after: Mapping[str, object]) -> dict[str, object]:
    return {prefix + key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}
