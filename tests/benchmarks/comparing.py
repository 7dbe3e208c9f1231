"""The first plot and the scorecard on a million decisions: python -m tests.benchmarks.comparing"""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.watched_window import in_window, stalls, until
lazy from lab.analysis.options import Options
lazy from lab.analysis.outlooks import outlook
lazy from lab.analysis.results import compare
lazy from lab.store.file import connect
lazy from tests.support.sessions import HUMAN
lazy from tests.support.simulated_labs import add_trust, agent

COPIES = 500  # of two sessions with 1,000 decisions each


def fill(path):
    add_trust(path, HUMAN, HUMAN, 5, pairs=50, rounds=10)
    add_trust(path, agent(), agent(), 6, pairs=50, rounds=10)
    engine = connect(path)
    with engine.begin() as connection:
        for table, key in {"session": "id", "seat": "session", "decision": "session"}.items():
            names = [row[1] for row in connection.exec_driver_sql(f"PRAGMA table_info({table})")]
            columns = ", ".join(f"{key} + ?" if name == key else f'"{name}"' for name in names)
            for copy in range(1, COPIES):
                connection.exec_driver_sql(
                    f"INSERT INTO {table} SELECT {columns} FROM {table} WHERE {key} <= 2", (2 * copy,)
                )
    engine.dispose()


def in_library(path):
    return [seconds_of(outlook, Options(path), "plots"), seconds_of(compare, path)]


def seconds_of(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


async def on_screen(workspace):
    """From the click to the painted result, in a window that has been open for a few seconds."""
    await asyncio.sleep(6)
    with stalls() as gaps:
        began = time.perf_counter()
        workspace.window.sidebar.buttons["compare"].click()
        screen = await until(lambda: workspace.window.screens.get("compare"))
        screen.show_sessions(range(1, 2 * COPIES + 1))
        (await until(lambda: screen.panes["plots"].grid.views))[0].repaint()
        plot = time.perf_counter() - began
        plots = await until(lambda: screen.outlook)
        began = time.perf_counter()
        screen.tabs.setCurrentIndex(list(screen.panes).index("scorecard"))
        await until(lambda: screen.outlook is not plots)
        scorecard = time.perf_counter() - began
    print(f"window: first plot {plot:.1f} s, scorecard {scorecard:.1f} s, longest stall {max(gaps):.0f} ms")


if __name__ == "__main__":
    if sys.argv[1:]:
        in_window(on_screen, sys.argv[1])
    else:
        with tempfile.TemporaryDirectory() as folder:
            fill(path := Path(folder) / "large.lab")
            for _ in range(3):
                print("library: plots {:.1f} s, scorecard {:.1f} s".format(*in_library(path)), flush=True)
                subprocess.run([sys.executable, "-m", "tests.benchmarks.comparing", path], check=True)
