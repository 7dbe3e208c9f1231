"""The window: its launch, its longest stall during each kind of work, and how soon a plot is current.

python -m tests.benchmarks.window [PATTERN]
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from statistics import median

from PySide6.QtWidgets import QApplication, QDialog

from tests.benchmarks.watched_window import in_window, stalls, until

BARE = """
import os, pyqtgraph
from PySide6.QtCore import QTimer
application = pyqtgraph.mkQApp()
window = pyqtgraph.PlotWidget()
window.resize(1366, 768)
window.show()
QTimer.singleShot(0, lambda: (window.repaint(), os._exit(0)))
application.exec()
"""
OURS = """
import os, ui.launch, ui.window
from PySide6.QtCore import QTimer
show = ui.window.Window.show
ui.window.Window.show = lambda window: (show(window), QTimer.singleShot(0, lambda: (window.repaint(), os._exit(0))))
ui.launch.main()
"""


def launch(folder):
    variables = {"QT_QPA_PLATFORM": "xcb" if "DISPLAY" in os.environ else "offscreen", "HOME": str(folder)}
    variables |= {"PYTHONDONTWRITEBYTECODE": ""}
    seconds = {BARE: [], OURS: []}
    for _ in range(9):
        for program, each in seconds.items():
            began = time.perf_counter()
            subprocess.run([sys.executable, "-c", program], env=os.environ | variables, check=True)
            each.append(time.perf_counter() - began)
    bare, ours = map(median, seconds.values())
    print(f"launch: {ours:.2f} s, {ours / bare:.2f} times a bare window's {bare:.2f} s")


async def dialog():
    return await until(
        lambda: next(
            (each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible()), None
        )
    )


async def start(workspace, **design):
    await workspace.lab()
    starting = await asyncio.to_thread(__import__, "ui.live.starting", fromlist=["start_session"])
    files = await asyncio.to_thread(__import__, "lab.design.files", fromlist=["parse_design"])
    await starting.start_session(workspace, await asyncio.to_thread(files.parse_design, design), pilot=True)
    return workspace.control.session


async def plot(workspace, folder):
    seats = [{"role": "dictator"}, {"player": "bot"}]
    session = await start(workspace, parts=[{"game": "dictator", "rounds": 30, "quiz": False}], seats=seats)
    desk, grid, delays = session.people[0].desk, workspace.window.screens["live"].dashboard.plots.grid, []
    while len(session.results) < 30:
        await asyncio.sleep(0.3)
        await until(lambda: desk.asking)
        deciding, rounds, ended = desk.page.kind == "decision", len(session.results), time.perf_counter()
        await desk.submit(desk.page.step, {"given": 1})
        while deciding and not any(len(each.y) > rounds for each in grid.views[0].chart.series):
            await asyncio.sleep(0.001)
        grid.repaint()
        delays += [1000 * (time.perf_counter() - ended)] * deciding
    print(f"last move to painted plot: median {median(delays):.0f} ms, at most {max(delays):.0f} ms")


async def agents(workspace, folder):
    await start(workspace, parts=[{"rounds": 7}], seats=[{"model": "mock/m", "count": 1024}])
    await workspace.stage.running


async def study(workspace, folder):
    workspace.window.sidebar.buttons["studies"].click()
    screen = await until(lambda: workspace.window.screens.get("studies"))
    design = {"parts": [{"rounds": 7}], "seats": [{"player": "bot", "count": 2}]}
    ended = asyncio.Event()
    workspace.sessions_changed.connect(ended.set)
    await screen.show_study(
        await screen.runs.start({"design": design, "repeats": 1000, "factors": {"parts.multiplier": [2, 3, 4, 5]}})
    )
    await ended.wait()
    await asyncio.sleep(3)


async def transfer(workspace, folder):
    from ui.transfer.exporting import export_sessions
    from ui.transfer.importing import import_file

    importing = asyncio.create_task(import_file(workspace.window, workspace, folder / "old.csv"))
    accept = (await dialog()).accept_button
    await until(accept.isEnabled)
    accept.click()
    assert await importing
    exporting = asyncio.create_task(export_sessions(workspace.window, workspace, []))
    choosing = await dialog()
    choosing.folder.setText(str(folder / "export"))
    choosing.accept()
    await until((folder / "export" / "decisions.csv").exists)
    exporting.cancel()


async def screens(workspace, folder):
    for name in ("seat", "live", "compare", "studies", "models", "design"):
        workspace.window.sidebar.buttons[name].click()
        await asyncio.sleep(2)


async def editor(workspace, folder):
    from lab.paths import DATA

    window = workspace.window
    await window.screens["design"].open_path(DATA / "designs" / "repeated_trust.toml", example=True)
    tabs = window.screens["design"].editor.tabs
    for index in range(tabs.count()):
        tabs.setCurrentIndex(index)
        await asyncio.sleep(0.2)


async def use_every_screen(workspace):
    """Live and Compare then have a session's plots, and the design's editor has built all its tabs."""
    await start(workspace, parts=[{"game": "public_goods", "rounds": 10}], seats=[{"player": "bot", "count": 24}])
    await workspace.stage.running
    await editor(workspace, None)
    await screens(workspace, None)


async def theme(workspace, folder):
    from ui.kit.theme import apply_theme

    for appearance, name in zip(cycle(("dark", "light")), workspace.window.screens):
        workspace.go_to(name)
        await asyncio.sleep(0.3)
        apply_theme(appearance)
        await asyncio.sleep(0.5)


WORK = {each.__name__: each for each in (screens, plot, agents, study, transfer, editor, theme)}


async def watch(workspace, name, folder):
    await asyncio.sleep(0.1)
    if name == "theme":
        await use_every_screen(workspace)
    with stalls() as gaps:
        await WORK[name](workspace, folder)
    print(f"{name}: longest stall {max(gaps):.0f} ms; {sum(gap >= 100 for gap in gaps)} of 100 ms or more", flush=True)


def main(wanted=""):
    from tests.benchmarks.agents import mock

    with tempfile.TemporaryDirectory() as temporary, mock(folder := Path(temporary)):
        rows = (f"{n // 240},{n // 20},{n % 10 + 1},{n % 11},{n % 11}\n" for n in range(0, 100_000, 1) if n // 10 % 2)
        (folder / "old.csv").write_text("session,table,round,sent,returned\n" + "".join(rows))
        if re.search(wanted, "launch"):
            launch(folder)
        for name in WORK:
            if re.search(wanted, name):
                subprocess.run([sys.executable, "-m", "tests.benchmarks.window", "--watch", name, folder], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--watch"]:
        work, scratch = sys.argv[2], Path(sys.argv[3])
        in_window(
            lambda workspace: watch(workspace, work, scratch), scratch / f"{work}.lab", scratch / "endpoints.toml"
        )
    else:
        main(*sys.argv[1:])
