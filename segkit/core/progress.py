"""How long work reports its progress and learns that it was cancelled."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Monitor:
    """The caller's view of a piece of work.

    `report(done, message)` is called several times a second, with `done` from 0 to 1. It cancels the work
    by raising `Cancelled`. A slow `fit` calls `preview`, if there is one, on the fitting thread whenever
    the model's `segment` can give a provisional answer.
    """

    report: Callable[[float, str], None] = lambda done, message: None
    preview: Callable[[], None] | None = None

    def part(self, start: float, end: float) -> "Monitor":
        """A monitor for the step that takes the work from `start` to `end`."""
        return replace(self, report=lambda done, message: self.report(start + done * (end - start), message))


SILENT = Monitor()
