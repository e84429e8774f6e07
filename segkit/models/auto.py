"""The best that segkit can do with what it was given."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from segkit.entries import Entry, Suggestion
from segkit.evidence import Evidence
from segkit.models import create
from segkit.models.base import Model
from segkit.progress import Monitor

_BARE, _FEATURED = "morfessor", "aligner"
_BARE_COST = 10  # How many words with features take as long as one bare word.


def _part_for(entry: Entry) -> str:
    return _BARE if entry.features is None else _FEATURED


def _grouped(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Words with features come first, because they are done first."""
    groups = {name: [e for e in entries if _part_for(e) == name] for name in (_FEATURED, _BARE)}
    return {name: group for name, group in groups.items() if group}


def _shares(groups: dict[str, list[Entry]], monitor: Monitor) -> dict[str, Monitor]:
    featured, bare = len(groups.get(_FEATURED, ())), _BARE_COST * len(groups.get(_BARE, ()))
    middle = featured / max(featured + bare, 1)
    return {_FEATURED: monitor.part(0, middle), _BARE: monitor.part(middle, 1)}


class Auto(Model):
    name = "auto"
    title = "Automatic"
    summary = "Chooses the best method for each kind of word, and learns from your corrections."
    uses_features = True
    learns_from_approvals = True

    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        groups = self._training(entries)
        self._parts: dict[str, Model] = {}
        for name, share in _shares(groups, monitor).items():
            if name in groups:
                # A preview must answer for every word, which only the last part to be fitted can.
                last = name == list(groups)[-1]
                self._parts[name] = part = create(name, self.seed)
                part.fit(
                    groups[name], self.knowledge, share if last else replace(share, preview=None), self.memo
                )

    def _relearn(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        groups = self._training(entries)
        shares = _shares(groups, monitor)
        for name, group in groups.items():
            self._parts[name].relearn(group, shares[name])

    def _training(self, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
        """Words with features are spellings too, so bare words learn from them and their approvals."""
        groups = _grouped(entries)
        if _BARE in groups:
            groups[_BARE] = list(entries)
        return groups

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        groups, found = _grouped(entries), {}
        shares = _shares(groups, monitor)
        for name, group in groups.items():
            part = self._parts.get(name) or next(iter(self._parts.values()))
            found[name] = iter(part.segment(group, shares[name]))
        return [next(found[_part_for(entry)]) for entry in entries]

    def evidence(self) -> Evidence:
        parts = [part.evidence() for part in self._parts.values()]
        return structs.replace(parts[0], description=" ".join(part.description for part in parts))
