"""Public goods over websockets, in tables of four for ten rounds: SameTable beside oTree's live page.

python -m tests.benchmarks.rooms [REPEATS] [PATTERN]
"""

import asyncio
import gc
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import aiohttp

from lab.store.lab import Lab
from lab.store.tables import DecisionRow, ParticipantRow, SeatRow
from tests.benchmarks.bare_room import bare_room
from tests.benchmarks.otree_room import otree_room
from tests.benchmarks.peers import ROOT, running
from tests.support.ports import free_port
from tests.support.station_client import Station

ROUNDS = 10
HEADLESS = (Path(sys.executable).with_name("sametable"), "run")
WINDOW = (sys.executable, "-m", "tests.benchmarks.window_room")


class OurStation(Station):
    table = None

    async def contribute(self, amount):
        """Returns when the next round's screen has come."""
        assert (await self.submit({"contribution": amount}))["outcome"] == "saved"
        await self.next_question()


@asynccontextmanager
async def our_room(folder, size, rounds, command=HEADLESS):
    design, lab_file = folder / "room.toml", folder / "room.lab"
    design.write_text(
        f"exit_survey = false\nseats = [{{ count = {size} }}]\n"
        f'parts = [{{ game = "public_goods", rounds = {rounds}, quiz = false }}]'
    )
    with running(*command, design, "--lab", lab_file, "--port", free_port(), cwd=ROOT, stdout=subprocess.PIPE) as host:
        address = next(found[0] for line in host.stdout if (found := re.search(r"http://\S+/\w+", line)))
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
            stations = [await OurStation(http, address).join(label=str(number)) for number in range(size)]
            await asyncio.gather(*(each.play(until=lambda page: page["kind"] == "decision") for each in stations))
            await asyncio.sleep(1)
            lab = Lab(lab_file)
            groups = {row.seat: row.matching_group for row in lab.rows(SeatRow)}
            for row in lab.rows(ParticipantRow):
                stations[int(row.label)].table = groups[row.seat]
            yield stations
            await asyncio.gather(*(each.play() for each in stations))
        assert len(lab.rows(DecisionRow)) == size * rounds
        if command is WINDOW:
            print("   ", host.stdout.readline().strip())


async def think(station, seconds):
    """A browser goes on reading meanwhile, and answers the server's heartbeat."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while True:
                await station.read()


async def measure(room, size, longest_thought):
    """Decisions a second, and the 95th percentile of milliseconds from a table's last move to all its next screens."""
    moved, shown = defaultdict(float), defaultdict(float)

    async def play(station, chance):
        for round in range(ROUNDS):
            if longest_thought:
                await think(station, chance.uniform(0, longest_thought))
            moved[station.table, round] = time.perf_counter()
            await station.contribute(chance.randint(0, 20))
            shown[station.table, round] = time.perf_counter()

    with tempfile.TemporaryDirectory() as folder:
        async with room(Path(folder), size, ROUNDS) as stations:
            players = [play(station, random.Random(number)) for number, station in enumerate(stations)]
            gc.disable()  # or the stations would all stand still for 50 ms, and that would count against the server
            began = time.perf_counter()
            await asyncio.gather(*players)
            seconds = time.perf_counter() - began
            gc.enable()
    return size * ROUNDS / seconds, 1000 * quantiles([shown[key] - moved[key] for key in moved], n=20)[-1]


CASES = {
    "oTree, 200 stations": (otree_room, 200, 0),
    "SameTable, 200 stations": (our_room, 200, 0),
    "SameTable with the window, 200 stations": (partial(our_room, command=WINDOW), 200, 0),
    "SameTable, 1,000 stations": (our_room, 1000, 0),
    "SameTable with the window, 1,000 stations": (partial(our_room, command=WINDOW), 1000, 0),
    "oTree, 40 thinking": (otree_room, 40, 4),
    "A bare durable server, 40 thinking": (bare_room, 40, 4),
    "SameTable, 40 thinking": (our_room, 40, 4),
}


def main(repeats, wanted=""):
    """The cases take turns, so that a slow minute of the machine's does not fall on one of them."""
    runs = {name: [] for name in CASES if re.search(wanted, name)}
    for _ in range(repeats):
        for name in runs:
            runs[name].append(asyncio.run(measure(*CASES[name])))
    for name, measured in runs.items():
        rates, waits = zip(*measured, strict=True)
        print(f"{name}: decisions a second {spread(rates, 0)}, p95 in ms {spread(waits, 1)}")


def spread(values, places):
    return f"{median(values):.{places}f} ({min(values):.{places}f} to {max(values):.{places}f})"


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3, *sys.argv[2:])
