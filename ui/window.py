"""The main window: the side bar, and one screen at a time."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from ui.kit.dialogs import WINDOW_FRAME
from ui.kit.focus import move_focus
from ui.kit.imports import preload
from ui.kit.layouts import panel, row
from ui.kit.notices import Notices
from ui.kit.tasks import Latest, slot, spawn
from ui.lab_files import choose_lab_file
from ui.menus import Menus
from ui.sidebar import SCREENS, Sidebar, make_screen
from ui.workspace import Workspace

_USUAL_SIZE = QSize(1400, 880)


class Window(QMainWindow):
    def __init__(self, workspace: Workspace, make: Callable[[str, Workspace], QWidget] = make_screen) -> None:
        super().__init__()
        self.workspace = workspace
        workspace.window = self
        self.screens: dict[str, QWidget] = {}
        self.current: str | None = None
        self.closed = asyncio.Event()
        self.next_lab_file: Path | None = None  # to open once this window has closed
        self._make = make
        self._asking_to_close: asyncio.Task | None = None
        self._visiting = Latest(self)
        self._stack = QStackedWidget()
        self.sidebar = Sidebar(SCREENS, workspace.lab_file)
        menus = Menus(workspace)
        self.setMenuBar(menus)
        self.setCentralWidget(panel(row(self.sidebar, (self._stack, 1), gap=0)))
        self.notices = Notices(self)
        self.setWindowTitle("SameTable")
        self.setMinimumSize(960, 540)
        self._restore_geometry()
        self._stack.setFocus()
        menus.commanded.connect(self._run_command)
        self.sidebar.chosen.connect(self._visit)
        workspace.screen_requested.connect(self.show_screen)
        workspace.screen_expected.connect(self._add_screen)
        workspace.add_action("File", "S&witch lab file…", self._switch_lab_file)
        workspace.notice_posted.connect(self.notices.post)

    def _visit(self, name: str) -> None:
        async def load_and_go() -> None:
            await preload(f"ui.{name}.screen")
            self._add_screen(name)
            await asyncio.sleep(0)  # the window answers before it paints
            self.workspace.go_to(name)

        if name in self.screens:
            self._visiting.cancel()
            self.workspace.go_to(name)
        else:
            self._visiting.start(load_and_go)

    def show_screen(self, name: str) -> QWidget:
        self._add_screen(name)
        if name != self.current and not self.sidebar.isAncestorOf(self.focusWidget() or self):
            self._stack.setFocus()  # or it would fall on the next screen's first button, such as Pilot
        self._stack.setCurrentWidget(self.screens[name])
        self.current = name
        self.sidebar.buttons[name].setChecked(True)
        return self.screens[name]

    def _add_screen(self, name: str) -> None:
        if name in self.screens:
            return
        try:
            self.screens[name] = self._make(name, self.workspace)
        except Exception:
            if self.current:  # the side bar goes on marking the one that is showing
                self.sidebar.buttons[self.current].setChecked(True)
            raise
        self._stack.addWidget(self.screens[name])

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards, self.notices)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.notices.dismiss_latest()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.closed.is_set():
            return
        if not self.workspace.close_guards:
            self._finish()
            return
        event.ignore()
        if self._asking_to_close is None or self._asking_to_close.done():
            self._asking_to_close = spawn(self._close_if_allowed(), self)

    async def _switch_lab_file(self) -> None:
        if path := await choose_lab_file(self, self.workspace.lab_file):
            await self._close_if_allowed(path)

    async def _close_if_allowed(self, next_lab_file: Path | None = None) -> None:
        for guard in list(self.workspace.close_guards):
            if not await guard():
                return
        self.next_lab_file = next_lab_file
        self._finish()
        self.close()

    def _finish(self) -> None:
        QSettings().setValue("geometry", self.saveGeometry())
        self.closed.set()

    def _run_command(self, method: str, home: str) -> None:
        screen = self._stack.currentWidget()
        if hasattr(screen, method) or home:
            slot(getattr(screen if hasattr(screen, method) else self.show_screen(home), method))()
        else:
            spawn(self._import_data() if method == "import_data" else self._export_data(), self)

    async def _import_data(self) -> None:
        await (await preload("ui.transfer.importing")).import_file(self, self.workspace)

    async def _export_data(self) -> None:
        await (await preload("ui.transfer.exporting")).export_sessions(self, self.workspace, ())

    def _restore_geometry(self) -> None:
        saved = QSettings().value("geometry")
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            room = self.screen().availableSize() - WINDOW_FRAME
            self.resize(_USUAL_SIZE.boundedTo(room))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
