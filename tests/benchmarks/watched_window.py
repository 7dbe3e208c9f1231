"""The real window, with a watch on how long it goes without handling an event."""

import asyncio
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication


@contextmanager
def stalls():
    """Gives a list that fills with the milliseconds between the ticks of a 5 ms timer, where they are over 10."""
    gaps, last = [10], [time.perf_counter()]

    def tick():
        now = time.perf_counter()
        if (gap := 1000 * (now - last[0])) > 10:  # or this list would look like a leak in a long session
            gaps.append(gap)
        last[0] = now

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    try:
        yield gaps
    finally:
        tick()
        timer.stop()


async def until(condition, seconds=10_000):
    async with asyncio.timeout(seconds):
        while not (found := condition()):
            await asyncio.sleep(0.02)
    return found


def in_window(work, lab_file, endpoints=None):
    """Start the program as its command does, with fresh settings, and run `work(workspace)` in it."""
    from lab.cli import main

    def open_window(lab, endpoints):
        import ui.app

        class Window(ui.app.Window):
            def __init__(self, workspace):
                super().__init__(workspace)
                self.setWindowState(Qt.WindowState.WindowNoState)  # it fills a small screen, such as Qt's offscreen one
                self.resize(1366, 768)
                self.work = asyncio.ensure_future(work(workspace))
                self.work.add_done_callback(lambda _: self.closed.set())
                windows.append(self)

        windows = []
        ui.app.Window = Window
        ui.app.run(lab, endpoints)
        windows[0].work.result()

    with tempfile.TemporaryDirectory() as home:
        os.environ |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), home)
        if "DISPLAY" not in os.environ:
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        QApplication([])
        sys.argv[1:] = ["--lab", str(Path(lab_file)), *(["--endpoints", str(endpoints)] if endpoints else [])]
        main(open_window)
