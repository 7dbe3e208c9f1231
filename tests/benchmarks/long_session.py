"""The window's memory over the rounds of a long session: 24 stations, each reconnecting every tenth round.

python -m tests.benchmarks.long_session [ROUNDS] [SECONDS_A_ROUND]

The default is the 720 rounds of two hours at ten seconds each, played a hundred times as fast.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import psutil

from tests.benchmarks.rooms import WINDOW, our_room, think


async def main(folder, rounds=720, seconds=0.1):
    async with our_room(folder, 24, int(rounds), WINDOW) as stations:
        (host,) = psutil.Process().children()
        for round in range(1, int(rounds) + 1):
            await asyncio.gather(*(think(each, seconds) for each in stations))
            await asyncio.gather(*(each.contribute((round + seat) % 21) for seat, each in enumerate(stations)))
            if round % (rounds // 6) == 0:
                memory = host.memory_info()
                own = memory.rss - memory.shared  # the system may drop the libraries' pages at any time
                print(f"round {round}: {own / 1e6:.0f} MB, {host.num_fds()} open files", flush=True)
            for station in stations if round % 10 == 0 and round < rounds else ():
                await station.close()
                await station.reconnect()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary), *map(float, sys.argv[1:])))
