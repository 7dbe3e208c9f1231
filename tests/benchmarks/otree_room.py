"""A room of stations at oTree's live page."""

import asyncio
import html
import os
import re
import shutil
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from tests.benchmarks.peers import programs_of, running
from tests.support.ports import free_port


class Station:
    def __init__(self, socket, table):
        self.socket = socket
        self.table = table

    async def read(self):
        return await self.socket.receive_json()

    async def contribute(self, amount):
        """Returns when the next round's screen has come."""
        await self.socket.send_json(amount)
        assert (await self.read())["otree_success"]


@asynccontextmanager
async def otree_room(folder, size, rounds):
    project = shutil.copytree(Path(__file__).with_name("otree_project"), folder / "otree")
    (project / "_static").mkdir()
    programs, address = programs_of("otree"), f"127.0.0.1:{free_port()}"
    variables = os.environ | {"OTREE_PRODUCTION": "1", "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with running(programs / "otree", "prodserver", address, cwd=project, env=variables, **quiet):
        async with aiohttp.ClientSession(f"http://{address}", connector=aiohttp.TCPConnector(limit=0)) as http:
            created = await _create_session(http, size)
            async with http.post(f"/api/get_session/{created['code']}", json={}) as response:
                participants = (await response.json(content_type=None))["participants"]
            stations = []
            for participant in participants:
                async with http.get(f"/InitializeParticipant/{participant['code']}") as page:
                    path = html.unescape(re.search(r'id="otree-live" data-socket-url="(.*?)"', await page.text())[1])
                stations.append(Station(await http.ws_connect(path), (participant["id_in_session"] - 1) // 4))
            yield stations


async def _create_session(http, size):
    for _ in range(120):
        try:
            async with http.post(
                "/api/sessions", json={"session_config_name": "goods", "num_participants": size}
            ) as made:
                return await made.json(content_type=None)
        except aiohttp.ClientConnectorError:
            await asyncio.sleep(0.5)
    raise TimeoutError("oTree did not start")
