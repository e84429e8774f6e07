"""Background jobs. They outlive the page that started them, and take turns when there are many."""

import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable

from segkit.core.errors import Cancelled, SegkitError

_TURN_SECONDS = 0.5


class Turns:
    """Lets a few jobs run at once, and the others in the order in which they asked."""

    def __init__(self, places: int) -> None:
        self._free = places
        self._line: deque[object] = deque()
        self._changed = threading.Condition()

    def take(self, cancelled: Callable[[], bool]) -> None:
        ticket = object()
        with self._changed:
            self._line.append(ticket)
            try:
                while not (self._free and self._line[0] is ticket):
                    if cancelled():
                        raise Cancelled
                    self._changed.wait(0.1)
                self._free -= 1
            finally:
                self._line.remove(ticket)
                self._changed.notify_all()

    def give_back(self) -> None:
        with self._changed:
            self._free += 1
            self._changed.notify_all()

    @property
    def wanted(self) -> bool:
        return bool(self._line)


_TURNS = Turns(max(2, os.cpu_count() or 2))


class Job:
    """Runs `work(job)` on a thread. The work calls `job.report` often: that is where it yields and stops."""

    def __init__(self, title: str, work: Callable[["Job"], None], turns: Turns = _TURNS) -> None:
        self.title = title
        self.done = 0.0
        self.message = ""
        self.error = ""
        self.cancelled = False
        self._turns = turns
        self._turn_began: float | None = None
        self._recent: deque[tuple[float, float]] = deque(maxlen=40)
        self._thread = threading.Thread(target=self._run, args=(work,), name=title, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def seconds_left(self) -> float | None:
        """At the pace of the last few seconds, once there is one."""
        recent = tuple(self._recent)
        if len(recent) < 4 or recent[-1][1] <= recent[0][1]:
            return None
        (began, first), (ended, last) = recent[0], recent[-1]
        return (1 - last) * (ended - began) / (last - first)

    def cancel(self) -> None:
        self.cancelled = True

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def report(self, done: float, message: str) -> None:
        if self.cancelled:
            raise Cancelled
        now = time.monotonic()
        if done < self.done:
            self._recent.clear()
        if done > self.done and (not self._recent or now - self._recent[-1][0] > 0.25):
            self._recent.append((now, done))
        self.done = min(1.0, done)
        if self._turn_began is None or (self._turns.wanted and now - self._turn_began > _TURN_SECONDS):
            self._leave()
            self.message = self.message or "Waiting for other work to pause"
            self._turns.take(lambda: self.cancelled)
            self._turn_began = time.monotonic()
        self.message = message

    def rest(self, seconds: float) -> None:
        """Sleep without holding up other jobs."""
        self._leave()
        time.sleep(seconds)

    def _leave(self) -> None:
        if self._turn_began is not None:
            self._turn_began = None
            self._turns.give_back()

    def _run(self, work: Callable[["Job"], None]) -> None:
        try:
            self.report(0, "")
            work(self)
        except Cancelled:
            pass
        except SegkitError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "The computer ran out of memory. Close other programs, or work on fewer words."
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.error = "segkit ran into a fault of its own. Your words and corrections are safe."
        finally:
            self._leave()
