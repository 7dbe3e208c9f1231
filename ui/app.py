"""Runs the window on one event loop that serves both Qt and asyncio."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from lab.errors import UserError
from lab.paths import log_file
from ui.kit.garbage import collect_only_on
from ui.kit.imports import preload
from ui.kit.tasks import spawn
from ui.kit.theme import apply_theme
from ui.lab_files import lab_file_to_open, remember
from ui.live.resuming import offer_resume
from ui.loop import Loop
from ui.menus import saved_appearance
from ui.sidebar import APPLICATION_ICON, SCREENS
from ui.window import Window
from ui.workspace import Workspace

log = logging.getLogger(__name__)


def run(lab_file: Path, endpoints_file: Path) -> None:
    _start_log()
    application = cast(QApplication, QApplication.instance() or QApplication(sys.argv[:1]))
    application.setOrganizationName("SameTable")
    application.setApplicationName("SameTable")
    application.setWindowIcon(QIcon(str(APPLICATION_ICON)))
    application.setQuitOnLastWindowClosed(False)  # or the loop would stop before the clean-up
    # Each call from Qt waits this long for a busy thread, such as one that imports, and a repaint makes dozens.
    sys.setswitchinterval(0.001)
    apply_theme(saved_appearance())
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(_show_windows(lab_file_to_open(lab_file), endpoints_file))


def new_loop() -> asyncio.AbstractEventLoop:
    loop = Loop()
    collect_only_on(loop)
    return loop


def report(workspace: Workspace, error: BaseException) -> None:
    """Tell the user of an error that nothing caught, and let the program go on."""
    if isinstance(error, UserError):
        workspace.notify(str(error), "danger")
        return
    log.error("Unexpected error", exc_info=error)
    workspace.notify(f"Something went wrong in SameTable. The details are in the log: {log_file()}", "danger")


async def _show_windows(lab_file: Path, endpoints_file: Path) -> None:
    while chosen := await _show_window(lab_file, endpoints_file):
        remember(chosen)
        lab_file = chosen


async def _show_window(lab_file: Path, endpoints_file: Path) -> Path | None:
    """Until it is closed. Returns the lab file to go on in, if any."""
    loop = asyncio.get_running_loop()
    workspace = Workspace(lab_file, endpoints_file)
    async with workspace.clean_up:
        window = Window(workspace)
        sys.excepthook = lambda _type, error, _traceback: report(workspace, error)
        loop.set_exception_handler(lambda _loop, context: _report_from_loop(workspace, context))
        _on_interrupt(window, lambda: loop.call_soon_threadsafe(window.closed.set))
        workspace.go_to(SCREENS[0].name)
        window.show()
        spawn(offer_resume(workspace), window)
        spawn(_warm_up(workspace), window)
        await window.closed.wait()
        window.hide()
        sys.excepthook = sys.__excepthook__
    if window.next_lab_file:
        window.deleteLater()
    return window.next_lab_file


async def _warm_up(workspace: Workspace) -> None:
    """Or the first plot would wait two seconds for imports."""
    await asyncio.sleep(2)  # the first clicks go first
    workspace.workers.warm_up("lab.analysis.outlooks")
    await preload("ui.compare.screen")


def _report_from_loop(workspace: Workspace, context: dict[str, Any]) -> None:
    error = context.get("exception")
    if error is None or isinstance(error, ConnectionError):  # a browser that drops is no fault of ours
        log.warning("%s", context["message"], exc_info=error)
    else:
        report(workspace, error)


def _on_interrupt(window: Window, stop: Callable[[], object]) -> None:
    """Ctrl-C, or the system's request to end, skips the window's questions but not its clean-up."""

    def handle(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends the program at once
        stop()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
    # Python runs signal handlers only between its own instructions, and an idle Qt runs none.
    heartbeat = QTimer(window, interval=200)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()


def _start_log() -> None:
    try:
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=2_000_000, backupCount=2, encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write the log {log_file()}: {error.strerror}. Make that folder writable.") from error
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True)
    logging.captureWarnings(True)
    qInstallMessageHandler(_log_qt_message)


def _log_qt_message(kind: QtMsgType, _context: QMessageLogContext, text: str) -> None:
    log.warning("Qt: %s", text)
    if kind == QtMsgType.QtFatalMsg:  # Qt aborts after this, so no exception could reach the user
        print(f"The window cannot go on: {text}\nThe details are in the log: {log_file()}", file=sys.stderr)
