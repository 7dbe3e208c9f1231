"""Run by rooms.py in place of `sametable run`: the same room, hosted by the window with its Live screen showing."""

import asyncio
import sys
import time
from pathlib import Path
from statistics import median

from lab.design.files import load_design
from tests.benchmarks.watched_window import in_window, stalls, until


class PlotAges(list):
    """Stands in for a session's results, and times each from its round's end until all plots are painted with it."""

    def __init__(self, dashboard):
        super().__init__()
        self.ended, self.milliseconds = [], []
        self._drawn = 0
        show_plots = dashboard.plots.show_plots

        def note_drawn(trajectories, *others):
            self._drawn = trajectories._taken
            return show_plots(trajectories, *others)

        dashboard.session.results, dashboard.plots.show_plots = self, note_drawn
        self._canvas = dashboard.plots.grid.views[-1].canvas
        paint = self._canvas.paintEvent
        self._canvas.paintEvent = lambda event: (paint(event), self._note_painted())[0]

    def append(self, result):
        super().append(result)
        self.ended.append(time.perf_counter())

    def _note_painted(self):
        now = time.perf_counter()
        self.milliseconds += [1000 * (now - ended) for ended in self.ended[len(self.milliseconds) : self._drawn]]


async def host(workspace, design, port):
    from ui.live.starting import open_room, start_session

    await asyncio.sleep(5)  # the launch's own work is over by the time that people come
    room = await open_room(workspace, design)
    await room.server.open("127.0.0.1", port)
    print(room.server.join_address, flush=True)
    await until(lambda: len(room.ready) == len(design.human_seats))
    await start_session(workspace, design, pilot=False)
    await asyncio.sleep(0.5)
    ages = PlotAges(workspace.window.screens["live"].dashboard)
    with stalls() as gaps:
        await until(lambda: not workspace.playing and len(ages.milliseconds) == len(ages))
    plotted = f"median {median(ages.milliseconds):.0f} ms, at most {max(ages.milliseconds):.0f} ms"
    print(f"longest stall {max(gaps):.0f} ms; a round's end to painted plots: {plotted}", flush=True)
    await asyncio.sleep(5)


if __name__ == "__main__":
    design, port = load_design(Path(sys.argv[1])), int(sys.argv[5])
    in_window(lambda workspace: host(workspace, design, port), sys.argv[3])
