import asyncio

from lab.importing.importer import import_file
from lab.importing.request import Request
from tests.support.sessions import design_of, play
from ui.transfer.exporting import ExportDialog


async def test_the_export_button_opens_the_dialog_for_the_chosen_session(window, workspace, until, next_dialog):
    await play(workspace.lab_file, design_of())
    screen = window.show_screen("compare")
    await until(lambda: screen.sessions)
    exporting = asyncio.create_task(screen.export_data())
    dialog = await next_dialog()
    assert isinstance(dialog, ExportDialog)
    assert dialog.scope.value() == "chosen"
    dialog.reject()
    await exporting


async def test_a_session_that_an_import_replaced_leaves_the_choice(window, workspace, until, tmp_path):
    (tmp_path / "old.csv").write_text("sent\n4\n", encoding="utf-8")
    for _ in range(2):
        import_file(Request(tmp_path / "old.csv", "trust", if_present="replace"), workspace.lab_file)
    screen = window.show_screen("compare")
    screen.show_sessions([1, 2])
    await until(lambda: screen.outlook or window.notices.texts(), 120)
    assert (screen.sessions, window.notices.texts()) == ([2], [])
