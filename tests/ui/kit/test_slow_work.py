import asyncio
import os
import sys
import threading
import time

import pytest
from PySide6.QtWidgets import QWidget

from lab.errors import UserError
from ui.kit import progress as progress_module
from ui.kit.progress import Activity, Progress, with_progress
from ui.kit.tasks import Latest, spawn


def count_to(total, progress):
    progress(total, total, "Counted")
    return os.getpid()


async def test_quick_work_shows_no_progress():
    activity, appeared = Activity(), []
    activity.appeared.connect(lambda: appeared.append(True))
    assert await activity.track("Adding", asyncio.sleep(0, 5)) == 5
    assert not appeared


async def test_slow_work_shows_progress_and_cancel_stops_its_thread(window, next_dialog, until, monkeypatch):
    monkeypatch.setattr(progress_module, "PATIENCE_SECONDS", 0.01)
    progress, stopped = Progress(), threading.Event()

    def work():
        try:
            while True:
                progress(3e9, 6e9)
                time.sleep(0.005)
        finally:
            stopped.set()

    task = spawn(with_progress(window, "Downloading", asyncio.to_thread(work), progress))
    activity = (await next_dialog()).findChild(Activity)
    await until(lambda: activity.bar.value() * 2 == activity.bar.maximum() > 0)
    activity.cancel_button.click()
    await until(lambda: stopped.is_set() and task.cancelled())


async def test_a_worker_is_kept_after_an_error_and_replaced_after_a_cancel(workspace):
    workers = workspace.workers
    first = await workers.run(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        await workers.run(int, "x")
    assert await workers.run("os:getpid") == first != os.getpid()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(workers.run(time.sleep, 100), 0.05)
    progress = Progress()
    assert await workers.run(count_to, 3, progress=progress) != first
    assert progress.state == (3, 3, "Counted")


async def test_a_worker_that_dies_gives_a_plain_message(workspace):
    with pytest.raises(UserError, match="stopped before it was done"):
        await workspace.workers.run("os:_exit", 1)


async def test_only_the_latest_request_runs():
    owner, done = QWidget(), []

    async def note(number):
        done.append(number)

    latest = Latest(owner, delay=0.01)
    latest.start(lambda: note(1))
    await latest.start(lambda: note(2))
    assert done == [2]


async def test_a_task_ends_with_its_owner(until):
    owner = QWidget()
    task = spawn(asyncio.sleep(100), owner)
    await asyncio.sleep(0)
    owner.deleteLater()
    await until(task.cancelled)


def is_imported(module):
    return module in sys.modules


async def test_the_first_call_goes_to_the_worker_that_was_warmed_up(workspace):
    workspace.workers.warm_up("colorsys")
    assert await workspace.workers.run(is_imported, "colorsys")
