"""The least that a durable room can do: store a number, sync it, and send a table two numbers.

It has no rules, pages or checks, and it syncs on the event loop. What it takes is the machine's share of any wait.
"""

import asyncio
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web

from tests.benchmarks.otree_room import Station
from tests.benchmarks.peers import ROOT, running
from tests.support.ports import free_port


@asynccontextmanager
async def bare_room(folder, size, rounds):
    port = free_port()
    with running(sys.executable, "-m", __name__, folder / "bare.db", port, cwd=ROOT, stdout=subprocess.PIPE) as host:
        host.stdout.readline()
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", connector=aiohttp.TCPConnector(limit=0)) as http:
            stations = [Station(await http.ws_connect(f"/{seat // 4}"), seat // 4) for seat in range(size)]
            await asyncio.sleep(1)
            yield stations


def serve(path, port):
    file = sqlite3.connect(path, isolation_level=None)
    file.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE move (amount)")
    sockets, moves = defaultdict(list), defaultdict(list)

    async def play(request):
        socket, table = web.WebSocketResponse(compress=False), request.path
        await socket.prepare(request)
        sockets[table].append(socket)
        async for message in socket:
            file.execute("INSERT INTO move VALUES (?)", (message.data,))
            moves[table].append(int(message.data))
            if len(moves[table]) == 4:
                result = {"otree_success": True, "total": sum(moves.pop(table))}
                for each in sockets[table]:
                    await each.send_json(result)
        return socket

    site = web.Application()
    site.router.add_get("/{table}", play)
    web.run_app(site, host="127.0.0.1", port=int(port), print=lambda text: print(text, flush=True))


if __name__ == "__main__":
    serve(*sys.argv[1:])
