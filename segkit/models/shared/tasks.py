"""Slow work on threads, watched from the fitting thread."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from threading import Event, Thread
from typing import TypeVar

from segkit.core.errors import Cancelled
from segkit.core.progress import Monitor

Item = TypeVar("Item")
Tick = Callable[[float], None]  # Takes the share of a task that is done, and raises if the task is to stop.

_BATCH = 2000
_POLL_SECONDS = 0.1
_LOADING_SECONDS = 1.5  # Compiled code that takes longer than this to load is being compiled.


class Task:
    """`work` calls its tick often. `cost` is a guess at its seconds, to weigh it against other tasks."""

    def __init__(self, work: Callable[[Tick], None], cost: float) -> None:
        self.work, self.cost, self.done = work, cost, 0.0

    def run(self, go: Event, stop: Event) -> None:
        def tick(done: float) -> None:
            go.wait()
            if stop.is_set():
                raise Cancelled
            self.done = done

        tick(0.0)
        self.work(tick)
        self.done = 1.0


def run_tasks(tasks: Sequence[Task], monitor: Monitor, message: str, watch: Tick = lambda done: None) -> None:
    """Start the tasks in order, one on each core. However this ends, none is left running."""
    go, stop, total = Event(), Event(), sum(task.cost for task in tasks)
    with ThreadPoolExecutor(os.cpu_count() or 1, "segkit-fit") as pool:
        try:
            pending = {pool.submit(task.run, go, stop) for task in tasks}
            while pending:
                done = sum(task.done * task.cost for task in tasks) / total
                go.clear()  # On a busy server a report waits for its turn, and the tasks must wait with it.
                monitor.report(done, message)
                go.set()
                watch(done)
                finished, pending = wait(pending, _POLL_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
        finally:
            stop.set()
            go.set()
    monitor.report(1.0, message)


def prepare(warm_up: Callable[[], None], monitor: Monitor) -> None:
    """Load or compile kernels. Compiling cannot be interrupted, so after a cancel it goes on unwatched."""
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            warm_up()
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    began = time.monotonic()
    Thread(target=work, name="segkit-compile", daemon=True).start()
    while wait([outcome], _POLL_SECONDS).not_done:
        compiling = time.monotonic() - began > _LOADING_SECONDS
        monitor.report(0.0, "Preparing (first run only)" if compiling else "Starting")
    outcome.result()


def steps(
    items: Sequence[Item], monitor: Monitor, message: str = "Cutting the words"
) -> Iterator[tuple[Sequence[Item], Monitor]]:
    """Batches small enough to report between, each with a monitor of its own."""
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        monitor.report(start / len(items), message)
        yield batch, monitor.part(start / len(items), (start + len(batch)) / len(items))
