"""What the screens share."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ui.kit.imports import load
from ui.kit.tasks import slot
from ui.kit.theme import Tone
from ui.kit.workers import Workers
lazy from lab.models.endpoints import Endpoints
lazy from lab.models.pool import Models
lazy from lab.session.control import Control
lazy from lab.stations.room import Room
lazy from lab.store.lab import Lab
lazy from lab.studies.rooms import Place
lazy from ui.live.stage import Stage


class Workspace(QObject):
    window: QWidget  # the main one, which sets this

    screen_requested = Signal(str)
    screen_expected = Signal(str)  # it is built, and not yet shown
    notice_posted = Signal(str, str)
    action_added = Signal(str, QAction)
    endpoints_changed = Signal()
    sessions_changed = Signal()  # one was started, finished, imported or deleted
    draft_changed = Signal()
    session_changed = Signal()  # `control` has another value, or its session is over

    def __init__(self, lab_file: Path, endpoints_file: Path) -> None:
        super().__init__()
        self.lab_file = lab_file
        self.endpoints_file = endpoints_file
        self.workers = Workers()
        self.close_guards: list[Callable[[], Awaitable[bool]]] = []  # any that answers False keeps the window open
        self.clean_up = AsyncExitStack()  # unwound after the window has closed, while the loop still runs
        self.draft: dict[str, Any] = {}  # the design being edited, as plain data; empty until one is chosen
        self.study_place: Place | None = None  # where in a study the draft's next real session belongs
        self.stage: Stage | None = None  # made by the first session
        self.room: Room | None = None
        self.control: Control | None = None  # of the latest session of this window; see `playing`
        self._lab: Lab | None = None
        self._opening = asyncio.Lock()
        self._models: Models | None = None
        self.clean_up.callback(self.workers.close)
        self.clean_up.push_async_callback(self._close)  # early, so that it outlives all that uses the lab file
        self.endpoints_changed.connect(self._reload_endpoints)

    async def lab(self) -> Lab:
        """The lab file, opened on first use. That also imports what `models` needs, off the window's thread."""
        async with self._opening:
            if self._lab is None:
                self._lab = await asyncio.to_thread(_open_lab, self.lab_file)
            return self._lab

    @property
    def models(self) -> Models:
        if self._models is None:
            self._models = Models(Endpoints.load(self.endpoints_file))
        return self._models

    @property
    def playing(self) -> bool:
        return self.control is not None and self.control.session.status == "running"

    def set_draft(self, data: dict[str, Any]) -> None:
        self.draft = data
        self.draft_changed.emit()

    def go_to(self, screen: str) -> None:
        """Show "design", "seat", "live", "compare", "studies" or "models". The screen exists when this returns."""
        self.screen_requested.emit(screen)

    def notify(self, text: str, tone: Tone = "success") -> None:
        """Say something without interrupting. Good news fades; a warning or an error stays until dismissed."""
        self.notice_posted.emit(text, tone)

    def add_action(self, menu: str, text: str, action: Callable[[], object], shortcut: str = "") -> QAction:
        """Add a command to a menu, which is made if need be. `action` may be a coroutine function."""
        command = QAction(text, self)
        command.setShortcut(shortcut)
        command.triggered.connect(slot(action))
        self.action_added.emit(menu, command)
        return command

    def _reload_endpoints(self) -> None:
        if self._models is not None:
            self._models.reload(self._models.endpoints.load(self.endpoints_file))

    async def _close(self) -> None:
        async with AsyncExitStack() as closing:
            for opened in (self._lab, self._models):
                if opened is not None:
                    closing.push_async_exit(opened)


def _open_lab(path: Path) -> Lab:
    load("lab.models.pool")
    return load("lab.store.lab").Lab(path)
