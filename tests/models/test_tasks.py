from threading import Event

import pytest

from segkit.core.errors import Cancelled
from segkit.core.progress import Monitor
from segkit.models.shared.tasks import Task, run_tasks


def test_jobs_stand_still_while_a_report_waits_for_its_turn():
    ticks, made_meanwhile = [], []

    def work(tick):
        while True:
            tick(0.5)
            ticks.append(None)
            Event().wait(0.001)

    def report(done, message):
        if before := len(ticks):
            Event().wait(0.1)
            made_meanwhile.append(len(ticks) - before)
            raise Cancelled

    with pytest.raises(Cancelled):
        run_tasks([Task(work, 1)], Monitor(report), "")
    assert made_meanwhile[0] <= 1
