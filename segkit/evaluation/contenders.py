"""Who takes part in a comparison: models with their settings, and a baseline that never cuts."""

from collections.abc import Iterable, Sequence
from textwrap import shorten
from typing import Any

from msgspec import Struct

from segkit import models
from segkit.core.analysis import Analysis
from segkit.core.entries import Entry, Suggestion
from segkit.core.errors import SegkitError
from segkit.core.progress import Monitor
from segkit.models.shared.base import Model


class Uncut(Model):
    name = "uncut"
    title = "Never cut"
    summary = "Leaves every word whole. A model that scores no better has learned nothing."

    def _fit(self, entries: Sequence[Entry], monitor: Monitor) -> None:
        pass

    def _segment(self, entries: Sequence[Entry], monitor: Monitor) -> list[Suggestion]:
        return [Suggestion(Analysis.whole(entry.word)) for entry in entries]


class Contender(Struct, frozen=True, omit_defaults=True):
    """A model, the settings in which it departs from its defaults, and whether it may see `corrections`."""

    model: str
    settings: dict[str, Any] = {}
    corrections: bool = True

    def create(self, seed: int = 0) -> Model:
        if "seed" in self.settings:
            raise SegkitError(
                "The seed is the same for all models of a comparison, and is no setting of one."
            )
        return (Uncut if self.model == Uncut.name else models.model_class(self.model))(seed, **self.settings)

    def normalised(self) -> "Contender":
        """With typed values, and without those that are the defaults anyway."""
        model, defaults = self.create(), Contender(self.model).create().settings
        values = {name: getattr(model.settings, name) for name in sorted(self.settings)}
        changed = {name: value for name, value in values.items() if value != getattr(defaults, name)}
        return Contender(self.model, changed, self.corrections or not model.learns_from_approvals)

    @property
    def title(self) -> str:
        """
        >>> Contender("morfessor", {"corpus_weight": 0.5}).title
        'Morfessor (corpus weight 0.5)'
        """
        changes = [_setting(name.replace("_", " "), value) for name, value in self.settings.items()]
        changes += [] if self.corrections else ["no corrections"]
        return self.create().title + (f" ({', '.join(changes)})" if changes else "")


BASELINE = Contender(Uncut.name)


def _setting(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"{name} off"
    return shorten(value, 24, placeholder="…") if isinstance(value, str) else f"{name} {value}"


def usual() -> list[Contender]:
    return [Contender(name) for name in models.MODELS]


def line_up(contenders: Iterable[Contender]) -> dict[str, Contender]:
    """Each distinct contender under a title of its own, and last of all the baseline."""
    titled: dict[str, Contender] = {}
    for contender in (*(c.normalised() for c in contenders if c.model != Uncut.name), BASELINE):
        if contender not in titled.values():
            title = contender.title
            titled[f"{title} {len(titled) + 1}" if title in titled else title] = contender
    return titled
