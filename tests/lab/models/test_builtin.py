import asyncio
import subprocess
import sys

import psutil
import pytest

from lab.errors import UserError
from lab.models import builtin, builtin_worker
from lab.models.calls import ModelFailure
from lab.models.endpoints import Endpoints
from lab.models.pool import Models
from tests.support.model_bench import question, read_sent


def workers():
    commands = {child: child.as_dict(["cmdline"])["cmdline"] for child in psutil.Process().children(recursive=True)}
    return [child for child, command in commands.items() if "lab.models.builtin_worker" in (command or ())]


@pytest.mark.skipif(not builtin.is_available(), reason="mistralrs has no build for this computer")
async def test_the_real_model_answers_after_its_process_is_killed(monkeypatch):
    monkeypatch.setenv(builtin.DEFAULT_VARIABLE, builtin.SMALLEST_MODEL)
    await builtin.download("builtin/default")
    calls = []
    async with Models(Endpoints()) as models:
        asking = asyncio.create_task(models.ask(question(model="builtin/default"), read_sent, calls.append))
        while not workers():
            await asyncio.sleep(0.02)
        workers()[0].kill()
        assert await asking in range(11)
        with pytest.raises(ModelFailure, match="cannot fit the prompt"):
            await models.ask(question("word " * 9000, model="builtin/default"), read_sent, calls.append)
    assert [call.outcome for call in calls] == ["outage", "ok", "context"]
    assert (calls[1].model, calls[1].cost) == (builtin.SMALLEST_MODEL, 0)
    assert not workers()


@pytest.mark.skipif(sys.platform == "win32", reason="There the parent sets the priority.")
def test_a_child_gives_way_to_its_parent():
    code = "import os; from lab.models.child import join_parent; join_parent()[1](os.nice(0))"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert int(child.stdout.readline()) == min(19, psutil.Process().nice() + 5)


def test_a_child_ends_when_its_parent_does():
    code = "import time; from lab.models.child import join_parent; join_parent(); time.sleep(600)"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as child:
        child.stdin.close()
        assert child.wait(60) == 0


async def test_a_failed_download_says_so(fake, monkeypatch, tmp_path):
    monkeypatch.setattr(builtin, "is_available", lambda: True)
    monkeypatch.setenv("HF_ENDPOINT", fake.base_url)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    with pytest.raises(UserError, match="nobody/nothing could not be downloaded"):
        await builtin.download("builtin/nobody/nothing")


def test_an_incomplete_folder_and_a_missing_library_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(builtin, "is_available", lambda: True)
    with pytest.raises(UserError, match=r"needs config\.json"):
        builtin.require(f"builtin/{tmp_path}")
    monkeypatch.setattr(builtin, "is_available", lambda: False)
    with pytest.raises(UserError, match="mistralrs"):
        builtin.require("builtin/default")


@pytest.mark.parametrize(("cores", "threads"), [(1, 1), (2, 1), (8, 4), (64, 8)])
def test_the_model_leaves_cores_free(monkeypatch, cores, threads):
    monkeypatch.setattr("os.process_cpu_count", lambda: cores)
    assert builtin_worker.threads() == threads
