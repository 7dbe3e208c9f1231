import os
import signal
import subprocess
import sys

import pytest

from lab.errors import UserError
from ui import launch

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")

OPEN_WINDOW = """
import asyncio, sys
from pathlib import Path
from PySide6.QtWidgets import QWidget
from ui import app, window

def make_screen(name, workspace):
    async def clean_up():
        await asyncio.sleep(0.01)
        print("cleaned up")
    workspace.clean_up.push_async_callback(clean_up)
    workspace.close_guards.append(lambda: asyncio.sleep(0, False))
    asyncio.get_running_loop().call_later(0.1, lambda: print("open", flush=True))
    return QWidget()

app.Window = lambda workspace: window.Window(workspace, make_screen)
app.run(Path("unused.lab"), Path("unused.toml"))
"""


@linux_only
def test_with_no_display_the_command_for_no_window_is_named(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(UserError, match=r"no display.*sametable run"):
        launch.open_window(tmp_path / "a.lab", tmp_path / "endpoints.toml")


@linux_only
def test_a_missing_library_is_named_with_its_package(monkeypatch, tmp_path):
    monkeypatch.setitem(launch.LIBRARIES, "libabsent.so.0", "libabsent0")
    with pytest.raises(UserError, match="apt install libabsent0"):
        launch.open_window(tmp_path / "a.lab", tmp_path / "endpoints.toml")


def test_the_command_line_does_not_import_qt():
    code = "import sys, ui.launch, lab.cli; print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.skipif(os.name == "nt", reason="A test cannot send Ctrl-C on Windows.")
def test_ctrl_c_ends_an_idle_window_after_its_clean_up():
    with subprocess.Popen([sys.executable, "-c", OPEN_WINDOW], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "open\n"
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=60)[0], process.returncode) == ("cleaned up\n", 0)
        finally:
            process.kill()


@pytest.mark.skipif(os.name == "nt", reason="A test cannot send Ctrl-C on Windows.")
@pytest.mark.parametrize("module", ["typer", "PySide6.QtWidgets", "ui.design.gallery"])
def test_ctrl_c_during_the_launch_prints_nothing(module):
    code = f"""
import signal, sys
sys.addaudithook(lambda event, about: (event, *about[:1]) == ("import", {module!r}) and signal.raise_signal(2))
from ui.launch import main
main()
"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert ended.stderr == "" and ended.returncode in (0, 130, -signal.SIGINT)
