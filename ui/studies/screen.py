"""The Studies screen: its home, the editor, or one study."""

import asyncio
from pathlib import Path
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from lab.design.files import EXAMPLES, load_design, parse_design
from lab.studies.files import load_study, ready_study
from lab.studies.size import Size
from lab.studies.study import MODEL
from ui.kit.controls import Button
from ui.kit.dialogs import confirm, open_file
from ui.kit.imports import preload
from ui.kit.tasks import slot, spawn
from ui.models.download import ensure_downloaded
from ui.studies.editor import STUDY_FILES, StudyEditor
from ui.studies.home import StudiesHome
from ui.studies.ready import ReadyDialog
from ui.studies.runs import Runs
from ui.workspace import Workspace
lazy from ui.studies.monitor import StudyMonitor


class StudiesScreen(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.runs = Runs(self, workspace)
        self.editor: StudyEditor | None = None
        self.monitor: StudyMonitor | None = None
        new = Button("New study", self.new_file, "primary", icon="plus")
        self.home = StudiesHome(workspace, Button("Open…", self.open_file), new)
        self.addWidget(self.home)
        self.home.ready_chosen.connect(lambda name: spawn(self.set_up_ready(name), self))
        self.home.study_chosen.connect(lambda id: spawn(self.show_study(id), self))
        self.runs.closing.connect(self.home.timer.stop)
        self.runs.ended.connect(lambda id: spawn(self._run_ended(id), self))
        workspace.close_guards.append(self._may_drop_edits)

    def showEvent(self, event: QShowEvent) -> None:
        spawn(self.home.refresh(), self)

    async def new_file(self) -> None:
        draft = self.workspace.draft
        design = parse_design(draft) if draft else load_design(EXAMPLES / "repeated_trust.toml")
        await self.edit({"title": design.title, "design": design.written, "repeats": 10})

    async def open_file(self) -> None:
        if path := await open_file(self, "Open a study", STUDY_FILES):
            await self.edit((await asyncio.to_thread(load_study, path)).written, path)

    async def save_file(self, ask: bool = False) -> None:
        if self.editor and self.currentWidget() is self.editor:
            await self.editor.save(ask)

    async def save_file_as(self) -> None:
        await self.save_file(ask=True)

    async def set_up_ready(self, name: str) -> None:
        study = ready_study(name)
        if MODEL not in study.factors:
            await self.edit(study.written)
            return
        dialog = ReadyDialog(self, self.workspace, study)
        if await dialog.ask():
            if dialog.wants_editor:
                await self.edit(dialog.chosen())
            else:
                await self._run(dialog.chosen(), dialog.sizing.size_found)

    async def show_study(self, id: int) -> None:
        monitors = await preload("ui.studies.monitor")  # its plots are slow to import
        self._drop_monitor()
        self.monitor = monitor = monitors.StudyMonitor(self.workspace, self.runs, id)
        monitor.left.connect(slot(self.show_home))
        self.addWidget(monitor)
        self.setCurrentWidget(monitor)
        spawn(monitor.refresh(), monitor)

    async def show_home(self) -> None:
        if self.currentWidget() is self.editor and not await self._may_drop_edits():
            return
        self.setCurrentWidget(self.home)
        self._drop_monitor()
        self._drop_editor()
        await self.home.refresh()

    async def edit(self, study: dict[str, Any], path: Path | None = None) -> None:
        if await self._may_drop_edits():
            editor = StudyEditor(self.workspace, study, path)
            self._drop_editor()
            self.editor = editor
            editor.left.connect(slot(self.show_home))
            editor.run_requested.connect(slot(lambda: self._run(editor.data(), editor.sizing.size_found)))
            self.addWidget(editor)
            self.setCurrentWidget(editor)

    async def _run(self, study: dict[str, Any], size: Size | None) -> None:
        self.setEnabled(False)  # a second click would pay for the study twice
        try:
            if size and await ensure_downloaded(self, size.models):
                await self.show_study(await self.runs.start(study))
        finally:
            self.setEnabled(True)

    async def _run_ended(self, id: int) -> None:
        await self.home.refresh()
        stored = next((each for each in self.home.studies if each.row.id == id), None)
        watching = self.monitor is not None and self.monitor.id == id
        if trouble := self.runs.troubles.get(id):
            self.workspace.notify(f"The study did not run. {trouble}", "danger")
        elif stored and not (watching and self.isVisible()):
            self.workspace.notify(f"Study {id}: {stored.summary}.", "warning" if stored.left else "success")
        if stored:
            self.workspace.sessions_changed.emit()
        elif watching:
            self.setCurrentWidget(self.editor or self.home)
            self._drop_monitor()

    async def _may_drop_edits(self) -> bool:
        if self.currentWidget() is not self.editor or not (self.editor and self.editor.changed):
            return True
        return await confirm(self, "Leave this study?", "It has been neither saved nor run.", "Leave", danger=True)

    def _drop_monitor(self) -> None:
        if self.monitor:
            self.removeWidget(self.monitor)
            self.monitor.deleteLater()
            self.monitor = None

    def _drop_editor(self) -> None:
        if self.editor:
            self.removeWidget(self.editor)
            self.editor.deleteLater()
            self.editor = None
