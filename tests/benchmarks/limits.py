"""How quickly input past each limit is refused, with memory capped at 1.5 GB and processor time at 20 s.

python -m tests.benchmarks.limits
"""

import asyncio
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import aiohttp
import psutil

from tests.support.fake_endpoint import FakeEndpoint, is_check
from tests.support.rooms import join_address
from tests.support.station_client import Refused, Station
from tests.support.workbooks import swollen

SAMETABLE = Path(sys.executable).with_name("sametable")
BOTS = 'seats = [{ player = "bot", count = 2 }]\n'
AGENTS = 'seats = [{ model = "fake/m", count = 2, tries = 1 }]\n'
DESIGNS = {
    "a design of 6 MB": "#" * 6_000_000,
    "a design nested 100,000 deep": "a = " + "[" * 100_000 + "]" * 100_000,
    "a key of two million dots": "a." * 2_000_000 + "a = 1",
    "a billion seats": 'seats = [{ player = "bot", count = 1000000000 }]',
    "a billion rounds": BOTS + "parts = [{ rounds = 1000000000 }]",
    "an endowment of 1e999999999": BOTS + 'parts = [{ endowment = "1e999999999" }]',
    "a template that multiplies text": BOTS + "parts = [{ instructions = \"{{ 'a' * 999999999999 }}\" }]",
}
STUDIES = {
    "a billion repeats": f"repeats = 1000000000\n[design]\n{BOTS}",
    "a billion cells": f"[design]\n{BOTS}[factors]\n"
    + "".join(f'"parts.{key}" = {list(range(1, 1001))}\n' for key in ("endowment", "multiplier", "rounds")),
}
REPLIES = {
    "a reply of 50 MB": "a" * 50_000_000,
    "a reply nested 100,000 deep": '{"sent":' * 100_000,
    "a reply of 100,000 objects": '{"sent": 1} ' * 40_000 + "{}" * 60_000,
}
MESSAGES = {
    "a station's message of 50 MB": ["a" * 50_000_000],
    "a station's message nested 30,000 deep": ['{"type": "submit", "a": ' + "[" * 30_000 + "]" * 30_000 + "}"],
    "a million messages from a station": ['{"type": "beat"}'] * 1_000_000,
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def refuse(name, folder, *arguments):
    with tempfile.TemporaryFile("w+") as said:
        process = subprocess.Popen([SAMETABLE, *arguments, "--lab", "a.lab"], cwd=folder, stderr=said, preexec_fn=cap)
        _, status, used = os.wait4(process.pid, 0)
        said.seek(0)
        message = said.read()
    assert os.waitstatus_to_exitcode(status) == 1 and "Traceback" not in message, (name, status, message[-2000:])
    print(f"{name}: {used.ru_utime + used.ru_stime:.1f} s of CPU. {' '.join(message.split())[-110:]}")


def tables(folder):
    with (folder / "large.csv").open("wb") as file:
        file.truncate(300_000_000)
    yield "a file of 300 MB", "large.csv"
    (folder / "long.csv").write_bytes(b"sent,returned\n" + b"1,1\n" * 5_000_000)
    yield "five million rows", "long.csv"
    (folder / "parts.csv").write_text("seat,part,sent\n" + "".join(f"1,{part},1\n" for part in range(10_000)))
    yield "ten thousand parts", "parts.csv"
    (folder / "wide.csv").write_bytes(b"sent" + b",a" * 1_000_000 + b"\n1\n")
    yield "a million columns", "wide.csv"
    with (
        zipfile.ZipFile(folder / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as workbook,
        workbook.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(600):
            sheet.write(b" " * 1_000_000)
    yield "a workbook that unpacks to 600 MB", "packed.xlsx"
    for name, content in swollen():
        (folder / "swollen").write_bytes(content)
        yield name, "swollen"


async def flood(station, messages):
    """Until the server closes the connection."""
    with suppress(ConnectionError):
        for message in messages:
            await station.socket.send_str(message)
        while True:
            await station.read()
    await station.close()


async def join_until(refusal, station):
    staying = []
    for _ in range(1000):
        try:
            staying.append(await station().join())
        except Refused as refused:
            if str(refused) == refusal:
                return
    raise AssertionError(refusal)


async def in_the_room(folder):
    """One server takes them all, and the person who joined first then plays to the end."""
    (folder / "given.toml").write_text('seats = [{ player = "human", count = 2 }]\nparts = [{ quiz = false }]')
    command = [SAMETABLE, "run", "given.toml", "--lab", "room.lab", "--port", "0"]
    process = await asyncio.create_subprocess_exec(*command, cwd=folder, stdout=-1, stderr=-1, preexec_fn=cap)
    try:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
            address, server = await join_address(process), psutil.Process(process.pid)
            people = [await Station(http, address).join() for _ in range(2)]

            async def timed(name, work):
                before = sum(server.cpu_times()[:2])
                await work
                print(f"{name}: {sum(server.cpu_times()[:2]) - before:.2f} s of CPU.")

            for name, messages in MESSAGES.items():
                await timed(name, flood(await Station(http, address, people[0].token).reconnect(), messages))
            await timed("visitors without end", join_until("full", lambda: Station(http, address)))
            await timed("wrong codes without end", join_until("slow_down", lambda: Station(http, f"{address}A")))
            await asyncio.gather(*(person.play() for person in people))
        assert await process.wait() == 0 and b"Traceback" not in await process.stderr.read()
    finally:
        if process.returncode is None:
            process.kill()


def main(folder):
    for command, texts in {"run": DESIGNS, "study": STUDIES}.items():
        for name, text in texts.items():
            (folder / "given.toml").write_text(text)
            refuse(name, folder, command, "given.toml")
    for name, file in tables(folder):
        refuse(name, folder, "import", file, "--game", "trust")
    (folder / "given.toml").write_text(AGENTS)
    for name, reply in REPLIES.items():
        with FakeEndpoint(lambda body, reply=reply: None if is_check(body) else reply) as fake:
            refuse(
                name, folder, "run", "given.toml", "--endpoints", fake.write_endpoints(folder / "e.toml", deadline=1)
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
        asyncio.run(in_the_room(Path(temporary)))
