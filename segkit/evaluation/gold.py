"""The words whose right answers are known, and how fair a sample they are."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile

from msgspec.structs import replace

from segkit.core.entries import Decision, Entry, How, Status
from segkit.core.errors import SegkitError
from segkit.core.letters import fold

ENOUGH = 20  # With fewer words than this, a fair sample tells less than a larger, biased one.
_BIASES = {
    How.USEFUL: "reviewed with the doubtful ones first, which are harder than the rest",
    How.BULK: "accepted in bulk from one model's suggestions, which favours that model",
    How.SEARCH: "picked out one by one",
    How.SHEET: "changed in an exported sheet, where a model had gone wrong",
    How.FILE_ORDER: "reviewed in file order, and so come from one part of the file",
}


class Origin(StrEnum):
    REFERENCE = "reference"
    RANDOM = "random"
    IMPORTED = "imported"
    APPROVED = "approved"


@dataclass(frozen=True)
class Gold:
    """`entries` carry the answers as their approved analyses. `bias` says why they are no fair sample."""

    title: str = ""
    entries: tuple[Entry, ...] = ()
    bias: str = ""
    note: str = ""


NO_GOLD = Gold()


def available(
    entries: Sequence[Entry], references: Sequence[Entry] = (), name: str = "the reference"
) -> dict[Origin, Gold]:
    """The distinct golds that this data offers, the most trustworthy first."""
    approved = [entry for entry in entries if entry.approved]
    fair = {
        Origin.RANDOM: Gold(
            "the words reviewed in random order",
            tuple(_random(entries)),
            note="Their review began from one model's suggestions, which may favour that model a little.",
        ),
        Origin.IMPORTED: Gold(
            "the imported segmentations", tuple(e for e in approved if _how(e) is How.IMPORTED)
        ),
    }
    offered = {Origin.REFERENCE: referenced(entries, references, name)} if references else {}
    by_size = sorted(fair.items(), key=lambda item: -len(item[1].entries))
    offered |= {origin: gold for origin, gold in by_size if len(gold.entries) >= ENOUGH}
    if all(len(gold.entries) < len(approved) for gold in fair.values()):
        offered[Origin.APPROVED] = Gold("all approved words", tuple(approved), _bias(approved, len(entries)))
    return offered | {origin: gold for origin, gold in by_size if gold.entries}


def referenced(entries: Sequence[Entry], references: Sequence[Entry], name: str) -> Gold:
    """Lay a gold file over `entries`: by lemma and features where those match, and otherwise by spelling."""
    answered = {reference.key: reference for reference in references if reference.approved}
    if not answered:
        raise SegkitError(
            f"There are no segmentations to score against in {name}. A gold file needs a column “word” "
            "and a column “segmentation”, such as evlerde and ev-ler-de. Suggestions do not count."
        )
    own = {entry.key for entry in entries}
    loose: dict[str, list[Entry]] = defaultdict(list)
    for key in sorted(answered.keys() - own):
        loose[fold(answered[key].word)].append(answered[key])
    matched = [
        _answered(entry, sources)
        for entry in entries
        if (sources := [answered[entry.key]] if entry.key in answered else loose.get(fold(entry.word)))
    ]
    spellings = {fold(entry.word) for entry in matched}
    new = [entry for spelling, group in loose.items() if spelling not in spellings for entry in group]
    note = f"{len(new):,} of the gold words are not in the word list, so the models met them as new words."
    return Gold(name, (*matched, *new), note=note if new else "")


def _answered(entry: Entry, sources: Sequence[Entry]) -> Entry:
    analyses = (replace(analysis, word=entry.word) for source in sources for analysis in source.approved)
    return replace(entry, decision=Decision(Status.APPROVED, tuple(dict.fromkeys(analyses))))


def _how(entry: Entry) -> How | None:
    return entry.decision.how if entry.decision else None


def _random(entries: Sequence[Entry]) -> list[Entry]:
    """The words reviewed from the random queue, and those that it passed over as already reviewed.

    Without the latter, the sample would lack just the hard words that the user corrected first.
    """
    if not any(_how(entry) is How.RANDOM for entry in entries):
        return []
    queue = sorted(entries, key=lambda entry: entry.id)
    passed = {entry.key for entry in takewhile(lambda entry: entry.status is not Status.SUGGESTED, queue)}
    return [
        entry
        for entry in entries
        if entry.approved
        and (_how(entry) is How.RANDOM or (entry.key in passed and _how(entry) is not How.BULK))
    ]


def _bias(approved: Sequence[Entry], words: int) -> str:
    counts = Counter(map(_how, approved))
    # Once every word is approved, the order in which that was done no longer matters.
    relevant = [How.BULK] if len(approved) == words else list(_BIASES)
    reasons = [
        f"{counts[how]:,} {'was' if counts[how] == 1 else 'were'} {_BIASES[how]}"
        for how in relevant
        if counts[how]
    ]
    return f"These words are a biased sample: {'; '.join(reasons)}." if reasons else ""
