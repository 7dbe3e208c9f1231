import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from shiboken6 import delete

from lab.errors import UserError
from lab.paths import default_lab_file, log_file
from ui.app import report
from ui.kit import dialogs
from ui.kit.controls import Button
from ui.kit.surfaces import Page
from ui.kit.theme import DARK, is_dark
from ui.lab_files import lab_file_to_open, remember
from ui.menus import saved_appearance
from ui.window import Window


class Saving(Page):
    saved = 0

    async def save_file(self):
        self.saved += 1


@pytest.fixture
async def shell(workspace):
    window = Window(workspace, lambda name, _: Saving(name) if name in ("design", "studies") else Page(name))
    window.show()
    return window


def command(window, text):
    return next(action for action in window.findChildren(QAction) if action.text().replace("&", "") == text)


async def test_a_screen_is_made_on_its_first_visit_and_kept(until, shell):
    assert shell.screens == {}
    QTest.mouseClick(shell.sidebar.buttons["live"], Qt.MouseButton.LeftButton)
    live = await until(lambda: shell.screens.get("live"))
    command(shell, "Models").trigger()
    assert not live.isVisible() and shell.sidebar.buttons["models"].isChecked()
    shell.workspace.go_to("live")
    assert live.isVisible() and list(shell.screens) == ["live", "models"]


async def test_a_file_command_goes_to_the_current_screen_or_else_to_its_home(shell, until):
    studies = shell.show_screen("studies")
    command(shell, "Save").trigger()
    await until(lambda: studies.saved)
    shell.show_screen("models")
    command(shell, "Save").trigger()
    await until(lambda: shell.screens["design"].saved)
    assert (shell.current, studies.saved) == ("design", 1)


async def test_a_screen_adds_a_menu(shell):
    shell.workspace.add_action("Session", "Pause", lambda: shell.workspace.notify("Paused"))
    shell.menuBar().actions()[2].menu().actions()[0].trigger()
    assert [a.text() for a in shell.menuBar().actions()] == ["&File", "&View", "Session", "&Help"]
    assert shell.notices.texts() == ["Paused"]


async def test_a_guard_can_keep_the_window_open(shell, next_dialog, until):
    shell.workspace.close_guards.append(lambda: dialogs.confirm(shell, "Quit?", "A session is running."))
    shell.close()
    (await next_dialog()).reject_button.click()
    await asyncio.sleep(0.02)
    assert shell.isVisible() and not shell.closed.is_set()
    shell.close()
    (await next_dialog()).accept_button.click()
    await until(shell.closed.is_set)
    assert not shell.isVisible()


async def test_the_chosen_appearance_is_used_and_remembered(shell):
    command(shell, "Dark").trigger()
    assert is_dark() and saved_appearance() == "dark"


async def test_another_appearance_reaches_what_shows_at_once_and_hidden_screens_soon(shell, until):
    def ink(screen):
        return screen.header.subtitle.palette().windowText().color().name().upper()

    hidden, gone, showing = map(shell.show_screen, ("seat", "models", "live"))
    command(shell, "Dark").trigger()
    delete(gone)
    assert ink(showing) == DARK.muted
    await until(lambda: ink(hidden) == DARK.muted)


async def test_a_users_error_is_shown_as_it_is(window, until):
    async def fail():
        raise UserError("Name <b>a</b> model.")

    Button("Start", fail).click()
    assert await until(window.notices.texts) == ["Name <b>a</b> model."]


async def test_an_unexpected_error_is_logged_and_named_once(window, caplog):
    for _ in range(5):
        report(window.workspace, KeyError("secret detail"))
    (notice,) = window.notices.texts()
    assert str(log_file()) in notice and "secret detail" not in notice
    assert "secret detail" in caplog.text


async def test_switching_the_lab_file_refuses_a_foreign_one_and_closes_for_a_new_one(
    window, tmp_path, until, next_dialog
):
    (notes := tmp_path / "notes.lab").write_text("My notes", encoding="utf-8")
    switch = next(each for each in window.workspace.findChildren(QAction) if "lab file" in each.text())
    for name in (notes.name, "second"):
        switch.trigger()
        dialog = await next_dialog()
        dialog.findChild(QLineEdit).setText(name)
        dialog.accept()
        assert "not a SameTable lab file" in (await until(window.notices.texts))[0]
    await window.closed.wait()
    assert window.next_lab_file == tmp_path / "second.lab" and notes.read_text(encoding="utf-8") == "My notes"
    remember(window.next_lab_file)
    assert (lab_file_to_open(default_lab_file()), lab_file_to_open(notes)) == (window.next_lab_file, notes)
