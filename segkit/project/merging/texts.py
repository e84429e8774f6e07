"""A text's newer version: the user's decisions move to where their occurrences now are."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from segkit.core.decisions import stance
from segkit.core.letters import nfc
from segkit.core.sources import Returned, Source
from segkit.formats.align import respelled
from segkit.project.merging import changes, matching
from segkit.project.merging.changes import Change, Effect
from segkit.project.merging.draft import Draft
from segkit.project.state import place


def merged(
    draft: Draft, file: str, before: Source | None, source: Source, returned: Mapping[int, Returned]
) -> Source:
    """Returns the source to keep, in which nothing is the file's that only echoes an export."""
    rows = matching.sentences(before, source) if before else {}
    matched = matching.occurrences(before, source, rows) if before else {}
    mine, kept, details = draft.take_occurrences(file), [], dict[int, list[str]]()
    words = {each.entry for each in source.occurrences}
    for at, now in enumerate(source.occurrences):
        was = matched.get(at)
        if at in returned and returned[at].remembered and now.entry in draft.state.results:
            now = replace(now, decision=was.decision if was else None)
        kept.append(now)
        if (
            was and was.entry not in words and now.entry not in draft.state.results
        ):  # It was respelled wherever it stood.
            draft.links.setdefault(now.entry, was.entry)
        if was and (own := mine.pop(place(file, was), None)):
            key, about = place(file, now), f"{now.typed} in “{source.sentences[now.row].text}”"
            decision = draft.three_way(key, about, (was.decision, now.decision, own), filed=True)
            draft.occurrences[key] = respelled(decision, nfc(now.typed))
            if key in draft.conflicts:
                draft.changes.append(Change(Effect.CONFLICT, about, draft.conflicts[key]))
        if was and stance(was.decision) != stance(now.decision):
            change = f"{now.typed}: {changes.said(was.decision)} → {changes.said(now.decision)}"
            details.setdefault(now.row, []).append(change)
    if before:
        draft.changes += _of_sentences(before, source, rows, details)
        for each in before.occurrences if mine else ():
            if lost := mine.get(place(file, each)):
                where = f"Your decision in “{before.sentences[each.row].text}”"
                draft.changes.append(Change(Effect.GONE, where, changes.said(lost)))
    return replace(source, occurrences=tuple(kept))


def _of_sentences(
    before: Source, after: Source, rows: dict[int, int], details: dict[int, list[str]]
) -> Iterator[Change]:
    for at, sentence in enumerate(after.sentences):
        if at not in rows:
            yield Change(Effect.NEW, sentence.text)
        elif found := [*changes.of_sentence(before.sentences[rows[at]], sentence), *details.get(at, ())]:
            yield Change(Effect.CHANGED, sentence.text, "; ".join(found))
    staying = set(rows.values())
    yield from (
        Change(Effect.GONE, each.text) for at, each in enumerate(before.sentences) if at not in staying
    )
