"""One file coming into a draft, as a new one or in place of its earlier version."""

import secrets
from collections import Counter

from msgspec.structs import replace

from segkit.core.decisions import UNDECIDED, alike, stance
from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.sources import Dataset, Returned, Source
from segkit.formats.align import respelled
from segkit.formats.collect import of_entries, returned_entries
from segkit.project.merging import changes, matching, texts
from segkit.project.merging.changes import Change, Effect
from segkit.project.merging.draft import Draft, is_work
from segkit.project.state import File


class Arrival:
    def __init__(self, draft: Draft, old: File | None, before: Source | None, exports: int) -> None:
        """`before` is the source of `old`, unless that was lost."""
        self.draft, self.before, self.exports = draft, before, exports
        self.old = old or File(secrets.token_hex(4), "", {})
        self.filed_before = (
            of_entries(before.occurrences) if before else {k: e.decision for k, e in self.old.entries.items()}
        )

    def take(self, dataset: Dataset, corrections_only: bool) -> None:
        draft, old, source = self.draft, self.old, dataset.source
        if old.name and dataset.returned:
            source = replace(source, name=old.name)
        if source.sentences and not corrections_only:
            source, returned = texts.merged(draft, old.key, self.before, source, dataset.returned), {}
        else:
            returned = returned_entries(source, dataset.returned)
        filed = of_entries(source.occurrences)
        entries = {
            (key := e.id): replace(e, decision=filed.get(key)) if e.decision else e for e in dataset.entries
        }
        if corrections_only:
            entries, returned = self._news(entries, returned, source)
            if source.origin not in (None, source.version) and not dataset.excerpt:
                how = "To take them, choose “It is a newer version”."
                draft.changes.append(Change(Effect.NOT_TAKEN, "Changes in your own columns", how))
            source = source.only({each.row for each in source.occurrences if each.entry in entries}, entries)
        if old.name and not source.sentences:
            self._link(entries, source)
            self._describe_cells(source)
        entries = {key: self._in_earlier_order(key, entry) for key, entry in entries.items()}
        if old.name or entries or dataset.affixes:
            renamed = {was: now for now, was in draft.links.items() if was in old.entries}
            changed = {
                key: row for key, row in returned.items() if row.sent and not alike(row.sent, row.back)
            }
            draft.put(
                File(old.key, source.name, entries, dataset.affixes, renamed, changed, self.exports), source
            )
        for key in {**entries, **returned}:
            self._decide(key, entries[key].decision if key in entries else None, returned.get(key))

    def _news(
        self, entries: dict[str, Entry], returned: dict[str, Returned], source: Source
    ) -> tuple[dict[str, Entry], dict[str, Returned]]:
        """The entries that the project lacks, and each returned row under the id of its word here.

        A word's lemma and features are its own file's to say, so a change to them here is only listed.
        """
        draft, untouched = self.draft, source.origin == source.version
        strange = {key: entry for key, entry in entries.items() if not draft.entry(key)}
        absent = (
            {key: entry for key, entry in draft.imported.items() if key not in entries} if strange else {}
        )
        links = matching.link(matching.seen(absent, None), matching.seen(strange, None), ()).sure
        news, rows = {}, {}
        for key, entry in entries.items():
            known, row = draft.entry(links.get(key, key)), returned.get(key)
            if known and key in links and not untouched:
                edits = changes.of_entry(replace(known, decision=None), replace(entry, decision=None))
                draft.changes.append(
                    Change(
                        Effect.NOT_TAKEN,
                        changes.named(known),
                        f"{'; '.join(edits)}. Change it in its own file.",
                    )
                )
            if not known and row and row.remembered and alike(row.sent, row.back):
                continue  # It has left the project since.
            if not known or not (untouched or key in links or set(entry.meanings) <= set(known.meanings)):
                news[key] = entry
            if row:
                word = (known or entry).word
                sent = row.sent and respelled(row.sent, word)
                rows[links.get(key, key)] = replace(row, sent=sent, back=respelled(row.back, word))
        return news, rows

    def _in_earlier_order(self, key: str, entry: Entry) -> Entry:
        """Sorting the rows does not change which of a word's meanings comes first."""
        earlier = self.old.entries.get(self.draft.links.get(key, key)) if entry.other_meanings else None
        if earlier and set(earlier.meanings) == set(entry.meanings):
            return replace(entry, meaning=earlier.meaning, other_meanings=earlier.other_meanings)
        return entry

    def _link(self, entries: dict[str, Entry], source: Source) -> None:
        """Find which of the entries are old ones that changed, or that had left their file and are back."""
        draft, old = self.draft, self.old.entries
        earlier = (
            Counter(each.entry for each in self.before.occurrences) if self.before else Counter(old.keys())
        )
        come = {key: entries[key] for key in Counter(each.entry for each in source.occurrences) - earlier}
        left = {key: entry for key, entry in draft.decisions.items() if key not in draft.imported}
        gone = {key: entry for key, entry in (left | old).items() if key not in entries}
        if not (gone and come):
            return
        worked_on = {key for key in gone if key in old and is_work(draft.decisions.get(key))}
        sure, doubtful = matching.link(
            matching.seen(gone, self.before), matching.seen(come, source), worked_on
        )
        draft.links |= sure
        for now, was in doubtful.items():
            text = f"Is {changes.named(entries[now])} the word that was {changes.named(gone[was])}?"
            if draft.ask(f"same {was} {now}", text, ("No, another word", "Yes, move my work to it"), False):
                draft.links[now] = was

    def _describe_cells(self, source: Source) -> None:
        if self.before:
            self.draft.changes += changes.of_columns(self.before, source)
            old = changes.other_cells(self.before)
            for key, cells in changes.other_cells(source).items():
                self.draft.details[key] = changes.of_cells(old.get(self.draft.links.get(key, key)), cells)

    def _decide(self, key: str, filed: Decision | None, returned: Returned | None) -> None:
        """Merge what the file's own cells now say (`filed`), and then what an export's cells say."""
        draft, was = self.draft, self.draft.links.get(key, key)
        held, previous, base = draft.decisions.get(was), self.old.entries.get(was), self.filed_before.get(was)
        mine = held.decision if held else previous.decision if previous else None
        if not (held or returned or mine != base):
            return  # The user has no say in it, so the files' word stands.
        entry = draft.imported.get(key) or draft.decisions[key]
        of_files, about = entry.decision if key in draft.imported else None, changes.named(entry)
        theirs = (
            replace(base or UNDECIDED, note=filed.note if filed else "")
            if returned and returned.final
            else filed
        )
        decision = respelled(draft.three_way(key, about, (base, theirs, mine), filed=True), entry.word)
        if not held and (not previous or alike(decision, filed)):
            decision = of_files or UNDECIDED
        if was != key and (other := draft.decisions.get(key)):  # Two entries have become one.
            decision = draft.three_way(key, about, (None, decision, other.decision))
        if returned:
            base = self._base(was, returned, decision, of_files)
            decision = draft.three_way(key, about, (base, returned.back, decision))
        if was not in draft.imported:
            draft.decisions.pop(was, None)
        if key in draft.imported and alike(decision, of_files) and (not held or decision.how is How.IMPORTED):
            draft.decisions.pop(key, None)
        else:
            draft.decisions[key] = replace(entry, decision=decision)

    def _base(
        self, was: str, returned: Returned, mine: Decision, of_files: Decision | None
    ) -> Decision | None:
        """What a returned row is compared with: what it said when it left, or when it was last imported.

        Of a row that this project did not send, all is news that the files do not say, but for a guess.
        """
        sent, back, present = returned.sent, returned.back, was in self.draft.state.results
        again = self.old.returned.get(was)
        if again and alike(again.sent, sent) and not alike(sent, back):
            # After another export, the same correction may have been made anew in a word that was reopened.
            repeated = alike(again.back, back) and mine.status is not Status.SUGGESTED
            if repeated or self.old.exports == self.exports:
                return again.back
        if sent and present and returned.remembered:
            return sent
        guess = back.status is Status.SUGGESTED and (present or not sent)
        as_here = sent and present and stance(sent) == stance(mine)
        return replace((sent if guess or as_here else of_files) or UNDECIDED, note="")
