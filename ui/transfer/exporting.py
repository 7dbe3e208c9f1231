"""The export dialog."""

import asyncio
from collections.abc import Awaitable, Sequence
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QWidget

from ui.kit import dialogs
from ui.kit.controls import Button, Choice
from ui.kit.forms.field_row import FieldRow
from ui.kit.layouts import STRETCH, panel, row
from ui.kit.progress import Progress, with_progress
from ui.kit.text import Label
from ui.workspace import Workspace
lazy from lab.exporting.folder import discard_draft

_FORMATS = {"csv": "CSV", "excel": "CSV and an Excel workbook", "stata": "CSV and Stata files"}


class ExportDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, chosen: int, folder: Path) -> None:
        scopes = {"chosen": f"The {chosen:,} chosen sessions" if chosen > 1 else "The chosen session"} if chosen else {}
        self.scope = Choice(scopes | {"all": "All sessions"})
        self.format = Choice(_FORMATS)
        self.folder = QLineEdit(str(folder))
        self.folder.setAccessibleName("Folder")
        place = panel(row((self.folder, 1), Button("Choose…", self._choose), gap=8))
        self._folder_row = FieldRow("Folder", place, "An earlier export there is replaced. Other files are kept.")
        about = (
            "Decisions, payoffs, answers, shadows and every call to a model, with a codebook. Labels and participant "
            "IDs stay out. Chat and comments are exported as written: read them before you publish."
        )
        rows = FieldRow("Sessions", self.scope), FieldRow("Format", self.format), self._folder_row
        super().__init__(parent, "Export data", Label(about, "muted", wrap=True), *rows, STRETCH, accept="Export")
        self.setMinimumWidth(640)

    @property
    def path(self) -> Path:
        return Path(self.folder.text().strip()).expanduser()

    def accept(self) -> None:
        if self.path.is_absolute():
            super().accept()
        else:
            self._folder_row.show_errors(["Choose a folder, or type its whole path."])

    async def _choose(self) -> None:
        if folder := await dialogs.choose_folder(self, "Export to"):
            self.folder.setText(str(folder))


async def export_sessions(parent: QWidget, workspace: Workspace, session_ids: Sequence[int]) -> Path | None:
    """With no sessions named, all of them. Returns the folder, or None if the user cancelled."""
    dialog = ExportDialog(parent, len(session_ids), dialogs.usual_folder() / "SameTable data")
    if not await dialog.ask():
        return None
    folder, format = dialog.path, dialog.format.value()
    sessions = list(session_ids) if dialog.scope.value() == "chosen" else []
    lab = await workspace.lab()
    progress = Progress()
    work: Awaitable[str] = workspace.workers.run(
        "lab.exporting.export:export", lab.path, folder, sessions, format, progress=progress
    )
    try:
        summary = await with_progress(parent, "Exporting", work, progress)
    except asyncio.CancelledError:
        await asyncio.to_thread(discard_draft, folder, lab.path)
        raise
    done = dialogs.Dialog(parent, "Exported", Label(summary, wrap=True, selectable=True), accept="Done", reject=None)
    done.add_button(Button("Show the folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))))
    await done.ask()
    return folder
