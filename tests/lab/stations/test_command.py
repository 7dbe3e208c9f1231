import asyncio
import signal
import sys
lazy import resource

import aiohttp
import pytest

from tests.support.rooms import humans, join_address, sametable
from tests.support.sessions import bots, design_of, save_design
from tests.support.station_client import Station


@pytest.mark.skipif(sys.platform == "win32", reason="There is no SIGINT to send.")
async def test_ctrl_c_leaves_the_room_resumable_and_everyone_is_paid(tmp_path):
    save_design(design_of("prisoners_dilemma", [humans(2)], {"rounds": 2}), tmp_path / "d.toml")
    process = await sametable("run", tmp_path / "d.toml", "--lab", tmp_path / "a.lab", "--port", 0)
    try:
        async with aiohttp.ClientSession() as http:
            address = await join_address(process)
            stations = [await Station(http, address).join(label=label) for label in "AB"]
            await asyncio.gather(*(each.play(until=lambda page: page["step"] == "1.2.1") for each in stations))
            spare = await Station(http, address).join(label="C")
            assert (await spare.play())["blocks"][0]["text"] == "You get $5.00"

            process.send_signal(signal.SIGINT)
            with pytest.raises(ConnectionError):
                while True:
                    await stations[0].read()
            assert "interrupted" in stations[0].page["blocks"][0]["text"]
            said = (await process.communicate())[1].decode()
            assert process.returncode == 1
            assert "sametable resume 1" in said
            assert "Traceback" not in said

            process = await sametable("resume", "--lab", tmp_path / "a.lab")
            assert await join_address(process) == address
            farewells = await asyncio.gather(*(each.play() for each in stations))
        printed = (await process.communicate())[0].decode()
    finally:
        if process.returncode is None:
            process.kill()
    assert process.returncode == 0
    paid = {line.split()[0]: line.split()[1] for line in printed.partition("Payments:\n")[2].splitlines()}
    assert [f"You get {paid[label]}" for label in "AB"] == [page["blocks"][0]["text"] for page in farewells]
    assert paid["C"] == "$5.00"


@pytest.mark.skipif(sys.platform != "linux", reason="A limit on another process's files stands for the full disk.")
async def test_a_full_disk_is_reported_and_holds_the_receipt_back(tmp_path):
    save_design(design_of("prisoners_dilemma", [humans(1), bots()], {"rounds": 2}), tmp_path / "d.toml")
    process = await sametable("run", tmp_path / "d.toml", "--lab", tmp_path / "a.lab", "--port", 0)
    try:
        async with aiohttp.ClientSession() as http:
            station = await Station(http, await join_address(process)).join()
            await station.play(until=lambda page: page["kind"] == "decision")
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
            playing = asyncio.create_task(station.play())
            await process.stderr.readuntil(b"Make room on its disk")
            assert "1.1.1" not in station.acknowledged
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            await playing
        await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    assert process.returncode == 0
    assert "1.1.1" in station.acknowledged
