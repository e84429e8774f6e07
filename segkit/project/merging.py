"""The one three-way merge: of a file as it was, the file as it is, and what the user did in segkit.

A newer version is compared with the earlier one. The columns that an export added are compared with what
they said when they left, and a change in them is the user's work and no part of the file.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from segkit.core.decisions import UNDECIDED, alike, joined_notes, stance, written
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.errors import SegkitError
from segkit.core.letters import nfc
from segkit.core.limits import MAX_ENTRIES
from segkit.core.sources import Dataset, Returned, Source
from segkit.formats.align import respelled
from segkit.formats.collect import of_entries, returned_entries
from segkit.formats.readers import same_name
from segkit.project import changes, matching
from segkit.project.changes import Change, Effect, Question
from segkit.project.state import DECISION, OCCURRENCE, SOURCE, File, State, of_files, place, standing

ADD = "add"  # A target: the dataset is one more file.
CORRECTIONS = "corrections"  # A target: no file is replaced, and only what is new in it is kept as one.
FORGET = "forget"  # A question: whether words that leave their file leave the project, work and all.
Sources = Callable[[File], Source | None]


@dataclass(frozen=True)
class Merge:
    documents: dict[str, object]
    changes: list[Change]
    questions: list[Question]


def target(state: State, sources: Sources, dataset: Dataset) -> str | None:
    """The key of the file that `dataset` looks like a version of, or CORRECTIONS for a part of an export."""
    words, best, found = {entry.word for entry in dataset.entries}, 0.0, None
    exported = bool(dataset.returned)
    for file in () if dataset.excerpt else state.files:
        own = {entry.word for entry in file.entries.values()}
        share = len(words & own) / max(1, len(own))
        likely = exported or same_name(file.name, dataset.source.name)
        if share >= (0.5 if likely else 0.8) and (source := sources(file)):
            same_kind = (bool(source.layout), bool(source.sentences)) == _kind(dataset.source)
            rank = share + len(words & own) / max(1, len(words)) + same_name(file.name, dataset.source.name)
            if same_kind and rank > best:
                best, found = rank, file.key
    known = {result.entry.word for result in state.results.values()}
    return found or (CORRECTIONS if exported and 2 * len(words & known) >= len(words) else None)


def _kind(source: Source) -> tuple[bool, bool]:
    return bool(source.layout), bool(source.sentences)


def plan(
    state: State,
    sources: Sources,
    parts: Sequence[tuple[Dataset, str]],
    answers: Mapping[str, bool] = {},
    exports: int = 0,
) -> Merge:
    """Bring in each dataset at its target: a file's key, ADD or CORRECTIONS. `exports` counts those made."""
    merger = _Merger(state, sources, answers, exports)
    for dataset, where in parts:
        merger.take(dataset, where)
    return merger.finish()


def removal(state: State, sources: Sources, file: File, answers: Mapping[str, bool] = {}) -> Merge:
    merger = _Merger(state, sources, answers, 0)
    merger.remove(file)
    return merger.finish()


def _is_work(entry: Entry | None) -> bool:
    decision = entry.decision if entry else None
    decided = decision and decision.status is not Status.SUGGESTED and decision.how is not How.IMPORTED
    return bool(decided or (decision and decision.note))


class _Merger:
    def __init__(self, state: State, sources: Sources, answers: Mapping[str, bool], exports: int) -> None:
        self.state, self.sources, self.answers, self.exports = state, sources, answers, exports
        self.files = {file.key: file for file in state.files}
        self.imported, self.decisions = state.imported, dict(state.decisions)
        self.occurrences = dict(state.occurrences)
        self.affixes = dict.fromkeys(state.knowledge.affixes)
        self.documents: dict[str, object] = {}
        self.links: dict[str, str] = {}  # From new ids to old ones.
        self.details: dict[str, list[str]] = {}  # By id: changes that the entry itself does not show.
        self.conflicts: dict[str, str] = {}
        self.changes: list[Change] = []
        self.questions: list[Question] = []

    def ask(self, key: str, text: str, choices: tuple[str, str], proposal: bool) -> bool:
        self.questions.append(Question(key, text, choices, self.answers.get(key, proposal)))
        return self.questions[-1].answer

    def three_way(
        self, key: str, about: str, base: Decision | None, theirs: Decision | None, mine: Decision | None
    ) -> Decision:
        """Each side's changes since `base`. In a conflict, a correction made in an export is proposed."""
        base, theirs, mine = base or UNDECIDED, theirs or UNDECIDED, mine or UNDECIDED
        if theirs.note in (base.note, mine.note) or mine.note == base.note:
            note = theirs.note if mine.note == base.note else mine.note
        else:
            note = theirs.note if mine.note in theirs.note else joined_notes([mine.note, theirs.note])
        if stance(theirs) in (stance(base), stance(mine)):
            return replace(mine, note=note)
        if stance(mine) == stance(base):
            return replace(theirs, note=note)
        corrected = theirs.how is How.SHEET and written(theirs) not in ("", written(base))
        choices = f"In segkit: {changes.said(mine)}", f"In the file: {changes.said(theirs)}"
        taken = self.ask(f"conflict {key}", f"{about} was changed in both places.", choices, corrected)
        winner, loser = (theirs, mine) if taken else (mine, theirs)
        self.conflicts[key] = f"{choices[taken]} stands. {choices[not taken]} does not."
        if stance(loser)[1] - stance(winner)[1] and (taken or theirs.how is How.SHEET):
            note = joined_notes(
                [note, f"{'Before the import' if taken else 'In the sheet'}: {written(loser)}."]
            )
        return replace(winner, note=note)

    def take(self, dataset: Dataset, where: str) -> None:
        old = self.files.get(where)
        before = self.sources(old) if old else None
        source, key = dataset.source, old.key if old else secrets.token_hex(4)
        is_text = bool(source.sentences) and where != CORRECTIONS
        returned = {} if is_text else returned_entries(source, dataset.returned)
        if old and dataset.returned:
            source = replace(source, name=old.name)
        if is_text:
            source = self._take_sentences(key, before, replace(dataset, source=source))
        filed = of_entries(source.occurrences)
        entries = {entry.id: entry for entry in dataset.entries}
        entries = {k: replace(e, decision=filed.get(k)) if e.decision else e for k, e in entries.items()}
        if where == CORRECTIONS:
            entries, source = self._unknown_part(entries, source)
        self._link(old, before, entries, source)
        for name, entry in (
            entries.items() if old else ()
        ):  # Sorting the rows does not change a first meaning.
            previous = old.entries.get(self.links.get(name, name)) if old and entry.other_meanings else None
            if previous and set(previous.meanings) == set(entry.meanings):
                entries[name] = replace(
                    entry, meaning=previous.meaning, other_meanings=previous.other_meanings
                )
        if old or entries or dataset.affixes:
            added = [
                a
                for a in dataset.affixes
                if a not in self.affixes or any(a in f.affixes for f in self.files.values())
            ]
            renamed = {was: now for now, was in self.links.items() if old and was in old.entries}
            changed = {k: r for k, r in returned.items() if not alike(r.sent, r.back) and r.sent}
            self._put(File(key, source.name, entries, tuple(added), renamed, changed, self.exports))
            self.documents[SOURCE + key] = source
        if old and before:
            self._describe_cells(before, source)
        earlier = (
            of_entries(before.occurrences)
            if before
            else {k: e.decision for k, e in old.entries.items()}
            if old
            else {}
        )
        for name in dict.fromkeys([*entries, *returned]):
            self._decide(name, old, earlier, entries.get(name), returned.get(name))

    def _put(self, file: File, removed: bool = False) -> None:
        dropped = self.files[file.key].affixes if file.key in self.files else ()
        self.files[file.key] = file
        if removed:
            del self.files[file.key]
        given = {affix for each in self.files.values() for affix in each.affixes}
        kept = (affix for affix in self.affixes if affix in given or affix not in dropped)
        self.affixes = dict.fromkeys([*kept, *(() if removed else file.affixes)])
        self.imported = of_files(self.files.values())

    def remove(self, file: File) -> None:
        self._put(file, removed=True)
        self.documents[SOURCE + file.key] = None
        self.occurrences = {k: d for k, d in self.occurrences.items() if not k.startswith(f"{file.key}/")}

    def _unknown_part(self, entries: dict[str, Entry], source: Source) -> tuple[dict[str, Entry], Source]:
        """The entries that say something new, with their rows alone."""

        def known(key: str, entry: Entry) -> bool:
            now = standing(self.imported.get(key), self.decisions.get(key))
            return now is not None and set(entry.meanings) <= set(now.meanings)

        new = {key: entry for key, entry in entries.items() if not known(key, entry)}
        return new, source.only({each.row for each in source.occurrences if each.entry in new}, new)

    def _link(
        self, old: File | None, before: Source | None, entries: dict[str, Entry], source: Source
    ) -> None:
        """Find which of the entries are old ones that changed, or that had left their file and are back."""
        if not old:
            return
        times = [Counter(each.entry for each in s.occurrences) if s else Counter() for s in (before, source)]
        left = {key: entry for key, entry in self.decisions.items() if key not in self.imported}
        gone = {key: entry for key, entry in (left | old.entries).items() if key not in entries}
        come = {
            key: e for key, e in entries.items() if key not in old.entries or times[1][key] > times[0][key]
        }
        if not (gone and come) or source.sentences:
            return
        worked_on = {key for key in gone if key in old.entries and _is_work(self.decisions.get(key))}
        sure, doubtful = matching.link(matching.seen(gone, before), matching.seen(come, source), worked_on)
        self.links |= sure
        for now, was in doubtful.items():
            text = f"Is {changes.named(entries[now])} the word that was {changes.named(gone[was])}?"
            if self.ask(f"same {was} {now}", text, ("No, another word", "Yes, move my work to it"), False):
                self.links[now] = was

    def _decide(
        self,
        key: str,
        old: File | None,
        earlier: Mapping[str, Decision | None],
        entry: Entry | None,
        returned: Returned | None,
    ) -> None:
        """`earlier` is what the file's own cells said before, and `entry` has what they say now."""
        was = self.links.get(key, key)
        previous = old.entries.get(was) if old else None
        base, filed = earlier.get(was), entry.decision if entry else None
        held = self.decisions.get(was)
        unchanged = was == key and base == filed
        if not returned and (not held or unchanged) and (not previous or previous.decision == base):
            if key in self.decisions and key in self.imported:
                self.decisions[key] = replace(self.imported[key], decision=self.decisions[key].decision)
            return
        described = self.imported.get(key) or self.decisions[key]
        natural, about = (
            self.imported[key].decision if key in self.imported else None,
            changes.named(described),
        )
        if returned and returned.final:
            filed = replace(base or UNDECIDED, note=filed.note if filed else "")
        mine = held.decision if held else previous.decision if previous else None
        decision = respelled(self.three_way(key, about, base, filed, mine), described.word)
        if not held and (not previous or alike(decision, entry.decision if entry else None)):
            decision = natural or UNDECIDED
        if was != key and (other := self.decisions.get(key)):
            decision = self.three_way(key, about, None, decision, other.decision)
        if returned:
            base = self._sent(key, was, old, returned, decision, natural)
            decision = self.three_way(key, about, base, returned.back, decision)
        if was not in self.imported:
            self.decisions.pop(was, None)
        if alike(decision, natural) and (not held or decision.how is How.IMPORTED) and key in self.imported:
            self.decisions.pop(key, None)
        else:
            self.decisions[key] = replace(described, decision=decision)

    def _sent(
        self,
        key: str,
        was: str,
        old: File | None,
        returned: Returned,
        mine: Decision,
        natural: Decision | None,
    ) -> Decision | None:
        """What a returned row is compared with. Of another project's export, all that it says is news."""
        again = old.returned.get(was) if old and old.exports == self.exports else None
        if again and alike(again.sent, returned.sent) and not alike(returned.sent, returned.back):
            return again.back
        present = was in self.state.results
        if returned.sent and present and (returned.remembered or stance(returned.sent) == stance(mine)):
            return returned.sent if returned.remembered else replace(returned.sent, note="")
        if returned.back.status is Status.SUGGESTED and (present or not returned.sent):
            return replace(returned.sent or UNDECIDED, note="")
        return replace(natural or UNDECIDED, note="")

    def _take_sentences(self, key: str, before: Source | None, dataset: Dataset) -> Source:
        """Move the user's decisions to where their occurrences now are. Returns the source to keep."""
        source = dataset.source
        rows = matching.sentences(before, source) if before else {}
        matched = matching.occurrences(before, source, rows) if before else {}
        mine = {k: self.occurrences.pop(k) for k in list(self.occurrences) if k.startswith(f"{key}/")}
        kept, details = [], dict[int, list[str]]()
        for at, now in enumerate(source.occurrences):
            was, came = matched.get(at), dataset.returned.get(at)
            if came and came.remembered and now.entry in self.state.results:  # It only echoes the project.
                now = replace(now, decision=was.decision if was else None)
            kept.append(now)
            if was and (own := mine.pop(place(key, was), None)):
                name, about = place(key, now), f"{now.typed} in “{source.sentences[now.row].text}”"
                decision = self.three_way(name, about, was.decision, now.decision, own)
                self.occurrences[name] = respelled(decision, nfc(now.typed))
                if name in self.conflicts:
                    self.changes.append(Change(Effect.CONFLICT, about, self.conflicts.pop(name)))
            if was and stance(was.decision) != stance(now.decision):
                change = f"{now.typed}: {changes.said(was.decision)} → {changes.said(now.decision)}"
                details.setdefault(now.row, []).append(change)
        if before:
            self._describe_sentences(before, source, rows, details, mine)
        return replace(source, occurrences=tuple(kept))

    def _describe_sentences(
        self,
        before: Source,
        after: Source,
        rows: dict[int, int],
        details: dict[int, list[str]],
        lost: dict[str, Decision],
    ) -> None:
        for at, sentence in enumerate(after.sentences):
            if at not in rows:
                self.changes.append(Change(Effect.NEW, sentence.text))
            elif found := [*changes.of_sentence(before.sentences[rows[at]], sentence), *details.get(at, ())]:
                self.changes.append(Change(Effect.CHANGED, sentence.text, "; ".join(found)))
        staying = set(rows.values())
        self.changes += [
            Change(Effect.GONE, s.text) for at, s in enumerate(before.sentences) if at not in staying
        ]
        for name, decision in lost.items():
            where = f"Your decision in “{before.sentences[int(name.split('/')[1])].text}”"
            self.changes.append(Change(Effect.GONE, where, changes.said(decision)))

    def _describe_cells(self, before: Source, after: Source) -> None:
        self.changes += changes.of_columns(before, after)
        old = changes.other_cells(before)
        for key, cells in changes.other_cells(after).items():
            if found := changes.of_cells(old.get(self.links.get(key, key)), cells):
                self.details[key] = found

    def _let_go(self, gone: Collection[str]) -> None:
        """Entries that are in no file any more stay only for the user's work on them, if that is wanted."""
        worked = [key for key in gone if _is_work(self.decisions.get(key))]
        words = (
            "1 word that you worked on is"
            if len(worked) == 1
            else f"{len(worked):,} words that you worked on are"
        )
        choices = "Keep my work in the project", "Remove it too"
        forget = bool(worked) and self.ask(FORGET, f"{words} in no file any more.", choices, False)
        for key in set(gone) - set(() if forget else worked):
            self.decisions.pop(key, None)
        for key in () if forget else worked:
            self.decisions[key] = self.state.results[key].entry

    def finish(self) -> Merge:
        state = self.state
        if len(self.imported) > MAX_ENTRIES:
            raise SegkitError(
                f"The project would have {len(self.imported):,} words. The limit is {MAX_ENTRIES:,}."
            )
        moved = {was for was in self.links.values() if was not in self.imported}
        gone = [key for key in state.imported if key not in self.imported and key not in moved]
        self._let_go(gone)
        for key in gone:
            effect = Effect.KEPT if key in self.decisions else Effect.GONE
            self.changes.append(
                Change(effect, changes.named(entry := state.results[key].entry), written(entry.decision))
            )
        for key in {**self.imported, **self.decisions} if state.files else ():
            now, was = (
                standing(self.imported.get(key), self.decisions.get(key)),
                state.results.get(self.links.get(key, key)),
            )
            if now and not was:
                self.changes.append(
                    Change(Effect.NEW, changes.named(now), written(now.decision) * bool(now.approved))
                )
            elif now and was:
                found = [*changes.of_entry(was.entry, now), *self.details.get(key, ())]
                if key in self.conflicts:
                    self.changes.append(
                        Change(
                            Effect.CONFLICT,
                            changes.named(now),
                            " ".join([self.conflicts[key], "; ".join(found)]),
                        )
                    )
                elif found:
                    self.changes.append(Change(Effect.CHANGED, changes.named(now), "; ".join(found)))
        documents = self.documents | {"files": tuple(self.files.values())}
        for prefix, before, after in (
            (DECISION, state.decisions, self.decisions),
            (OCCURRENCE, state.occurrences, self.occurrences),
        ):
            documents |= {
                prefix + k: after.get(k) for k in {*before, *after} if before.get(k) != after.get(k)
            }
        if tuple(self.affixes) != state.knowledge.affixes:
            documents["knowledge"] = replace(state.knowledge, affixes=tuple(self.affixes))
            self.changes += [
                Change(Effect.NEW, f"The known affix {a.written}", a.gloss)
                for a in self.affixes.keys() - set(state.knowledge.affixes)
            ]
            self.changes += [
                Change(Effect.GONE, f"The known affix {a.written}", a.gloss)
                for a in state.knowledge.affixes
                if a not in self.affixes
            ]
        order = list(Effect)
        return Merge(
            documents, sorted(self.changes, key=lambda change: order.index(change.effect)), self.questions
        )
