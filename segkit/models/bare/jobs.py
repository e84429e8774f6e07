"""Slow work on threads, watched from the fitting thread."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event

from segkit.errors import Cancelled
from segkit.progress import Monitor


class Job:
    """`work` gets a function to call often with the share it has done. `cost` weighs it against others."""

    def __init__(self, work: Callable[[Callable[[float], None]], None], cost: float = 1.0) -> None:
        self.work, self.cost, self.done = work, cost, 0.0

    def run(self, stop: Event) -> None:
        def tick(done: float) -> None:
            if stop.is_set():
                raise Cancelled
            self.done = done

        tick(0.0)
        self.work(tick)
        self.done = 1.0


def run_jobs(
    jobs: Sequence[Job], monitor: Monitor, message: str, watch: Callable[[], None] = lambda: None
) -> None:
    """Start the jobs in order, one on each core. However this ends, none is left running."""
    stop, total = Event(), sum(job.cost for job in jobs)
    with ThreadPoolExecutor(os.cpu_count() or 1, "segkit-fit") as pool:
        try:
            pending = {pool.submit(job.run, stop) for job in jobs}
            while pending:
                monitor.report(sum(job.done * job.cost for job in jobs) / total, message)
                watch()
                finished, pending = wait(pending, 0.1, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
        finally:
            stop.set()
