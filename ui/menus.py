"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QUrl, Signal
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar

from lab.paths import log_file
from ui.kit import dialogs
from ui.kit.tasks import slot
from ui.kit.theme import Appearance, apply_theme
from ui.sidebar import SCREENS
from ui.workspace import Workspace
lazy from lab.version import VERSION

# The text, the shortcut, the method that a screen offers, and the screen that answers when the current one does not.
# Those that have no such screen open their dialog over any.
FILE_COMMANDS = (
    ("&New", "Ctrl+N", "new_file", "design"),
    ("&Open…", "Ctrl+O", "open_file", "design"),
    ("&Save", "Ctrl+S", "save_file", "design"),
    ("Save &as…", "Ctrl+Shift+S", "save_file_as", "design"),
    ("&Import data…", "Ctrl+I", "import_data", ""),
    ("&Export data…", "Ctrl+E", "export_data", ""),
)
APPEARANCES: dict[Appearance, str] = {"system": "Follow the s&ystem", "light": "Li&ght", "dark": "Dar&k"}


def saved_appearance() -> Appearance:
    saved = QSettings().value("appearance")
    return next((appearance for appearance in APPEARANCES if appearance == saved), "system")


class Menus(QMenuBar):
    commanded = Signal(str, str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._menus = {name: self.addMenu(f"&{name}") for name in ("File", "View", "Help")}
        self._fill_file(self._menus["File"])
        self._fill_view(self._menus["View"])
        _add(self._menus["Help"], "Show the &log", partial(_show_folder_of, log_file()))
        _add(self._menus["Help"], "&About SameTable", self._about).setMenuRole(QAction.MenuRole.AboutRole)
        workspace.action_added.connect(self._add_contributed)

    def _fill_file(self, menu: QMenu) -> None:
        for text, shortcut, method, home in FILE_COMMANDS:
            if method == "import_data":
                menu.addSeparator()
            _add(menu, text, partial(self.commanded.emit, method, home), shortcut)
        _add(menu, "Show the &lab file", partial(_show_folder_of, self._workspace.lab_file))
        self._end_of_file_menu = menu.addSeparator()
        _add(menu, "&Quit", lambda: self.window().close(), "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_view(self, menu: QMenu) -> None:
        for number, screen in enumerate(SCREENS, start=1):
            _add(menu, screen.title, partial(self._workspace.go_to, screen.name), f"Ctrl+{number}")
        menu.addSeparator()
        appearances = menu.addMenu("&Appearance")
        group = QActionGroup(self)
        for appearance, text in APPEARANCES.items():
            action = group.addAction(_add(appearances, text, partial(_choose_appearance, appearance)))
            action.setCheckable(True)
            action.setChecked(appearance == saved_appearance())
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _follow_system(self) -> None:
        apply_theme(saved_appearance())

    def _add_contributed(self, name: str, action: QAction) -> None:
        if name not in self._menus:
            self._menus[name] = QMenu(name, self)
            self.insertMenu(self._menus["Help"].menuAction(), self._menus[name])
        if name == "File":
            self._menus[name].insertAction(self._end_of_file_menu, action)
        else:
            self._menus[name].addAction(action)

    async def _about(self) -> None:
        await dialogs.message(
            self,
            f"SameTable {VERSION}",
            "A lab that seats people and language-model agents at the same table. Free under the MIT licence.\n\n"
            f"Lab file: {self._workspace.lab_file}\nEndpoints: {self._workspace.endpoints_file}\nLog: {log_file()}",
        )


def _add(menu: QMenu, text: str, action: Callable[[], object], shortcut: str = "") -> QAction:
    command = menu.addAction(text)
    command.setShortcut(shortcut)
    command.triggered.connect(slot(action))
    return command


def _choose_appearance(appearance: Appearance) -> None:
    QSettings().setValue("appearance", appearance)
    apply_theme(appearance)


def _show_folder_of(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute().parent))
