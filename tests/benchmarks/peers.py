"""The programs that we measure beside ours, each in a virtual environment of its own."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON = "3.14"  # the newest that oTree installs on
PACKAGES = {"otree": ["otree==6.0.15"], "edsl": ["edsl==1.0.9", "openai[aiohttp]<3"]}


def programs_of(peer):
    """The folder of the peer's commands. It is installed on first use."""
    folder = ROOT / ".tools" / "peers" / peer
    if not (folder / "installed").exists():
        uv = os.environ.get("UV") or shutil.which("uv")
        subprocess.run([uv, "venv", "--quiet", "--clear", "--python", PYTHON, folder], check=True)
        subprocess.run(
            [uv, "pip", "install", "--quiet", "--compile-bytecode", "-p", folder, *PACKAGES[peer]], check=True
        )
        (folder / "installed").touch()
    return folder / "bin"


@contextmanager
def running(*command, **options):
    """A process that ends, with its children, when the block does."""
    with subprocess.Popen([str(part) for part in command], start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
