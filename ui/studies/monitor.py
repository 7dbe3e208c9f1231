"""One study, running or past: its progress, its controls and its results."""

import asyncio
import time
from fractions import Fraction
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QTabWidget

from lab.durations import duration_text
from lab.errors import UserError
from lab.points import exact
from lab.store.tables import StudyRow
from lab.studies.progress import StudyProgress, failures, read_progress
from lab.studies.records import add_repeats, change_study, select_rows
from lab.studies.rooms import waiting_places
from ui.kit.controls import Button, Counter
from ui.kit.dialogs import Dialog, ask_text, save_file
from ui.kit.forms.field_row import FieldRow
from ui.kit.imports import preload
from ui.kit.layouts import STRETCH, column, panel, row
from ui.kit.progress import with_progress
from ui.kit.status import Badge, Banner
from ui.kit.surfaces import Card, Page
from ui.kit.table import Table
from ui.kit.tasks import spawn
from ui.kit.text import Label
from ui.kit.theme import Tone
from ui.studies.document_view import DocumentView
from ui.studies.runs import Runs
from ui.workspace import Workspace
lazy from ui.transfer.exporting import export_sessions

_TONES: dict[str, Tone] = {"running": "info", "finished": "success", "interrupted": "warning", "stopped": "warning"}
_FIGURES = ("Finished", "Failed", "Time left", "Cost")
_RESTS = 3  # after working the results out, wait this many times as long, to leave the study its processor


class StudyMonitor(Page):
    left = Signal()

    def __init__(self, workspace: Workspace, runs: Runs, id: int) -> None:
        super().__init__(f"Study {id}", "Checking the models…")
        self.id = id
        self.progress: StudyProgress | None = None
        self._workspace = workspace
        self._runs = runs
        self.state = Badge("Starting", "info")
        self.header.badges.addWidget(self.state)
        self.header.buttons.addWidget(Button("All studies", self.left.emit, "quiet", icon="arrow-left"))
        self.buttons = {
            "retry": Button("Retry the failed", lambda: self._resume(retry=True), icon="arrow-clockwise"),
            "add": Button("Add repeats…", self._add_repeats, icon="plus"),
            "cancel": Button("Cancel…", self._cancel),
            "pause": Button("Pause", self._pause, "primary", icon="pause"),
            "resume": Button("Resume", self._resume, "primary", icon="play"),
        }
        for button in self.buttons.values():
            self.header.buttons.addWidget(button)
            button.hide()
        self.trouble = Banner()
        self.room = Banner("", "info", Button("Set up the next one", self.set_up_room))
        self.bar = QProgressBar(textVisible=False, maximum=0)
        self.figures = {name: Label("–", "figure") for name in _FIGURES}
        self.cells = Table()
        self.results = DocumentView()
        self.tabs = QTabWidget()
        self._lay_out()
        self._reading = self._analysing = False
        self._analysed: object = None
        self._rest_until = 0.0
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(lambda: spawn(self.refresh(), self))
        self._timer.start()
        runs.closing.connect(self._timer.stop)

    def _lay_out(self) -> None:
        figures = [(column(Label(name, "small"), figure, gap=0), 1) for name, figure in self.figures.items()]
        self.tabs.addTab(self.results, "Results")
        self.tabs.addTab(panel(column(self.cells, margin=8)), "Progress by cell")
        saving = Button("Save the page…", self._save_page, "quiet", icon="download-simple")
        data = Button("Open in Compare", self.compare, "quiet"), Button("Export the data…", self.export_data, "quiet")
        self.tabs.setCornerWidget(panel(row(STRETCH, *data, saving)))
        for part in (self.trouble, self.room, Card("", row(*figures), self.bar)):
            self.body.addWidget(part)
        self.body.addWidget(self.tabs, 1)

    async def refresh(self) -> None:
        if self._reading or not self.isVisible():
            return
        self._reading = True
        try:
            lab = await self._workspace.lab()
            busy = self.id in self._runs.tasks
            if await asyncio.to_thread(lab.rows, StudyRow, id=self.id):
                self.progress = await asyncio.to_thread(read_progress, lab, self.id)
                failed = await asyncio.to_thread(failures, lab, self.id) if self.progress.failed else []
                self._show(self.progress, busy, failed[0][2] if failed else "")
            else:
                self.buttons["cancel"].setVisible(busy)
        finally:
            self._reading = False
        await self._analyse()

    def _show(self, progress: StudyProgress, busy: bool, failure: str) -> None:
        study, running = progress.row, progress.running
        starting = busy and not running
        state = "starting" if starting else "paused" if study.note == "Paused." and progress.left else progress.state
        self.header.title.setText(study.title)
        self.header.subtitle.setText(f"Study {self.id}: {progress.summary}.")
        self.state.set(state.capitalize(), _TONES.get(state, "neutral"))
        self.bar.setRange(0, progress.planned)
        self.bar.setValue(progress.done + progress.failed)
        values = (
            f"{progress.done:,} of {progress.planned:,}",
            f"{progress.failed:,}",
            duration_text(study.seconds_left) if running and study.seconds_left is not None else "–",
            _cost(progress),
        )
        for figure, value in zip(self.figures.values(), values, strict=True):
            figure.setText(value)
        idle = not (running or busy)
        shown = {
            "retry": idle and progress.failed,
            "add": idle,
            "cancel": not idle or (progress.left and state != "cancelled"),
            "pause": running,
            "resume": idle and progress.left,
        }
        for name, button in self.buttons.items():
            button.setVisible(bool(shown[name]))
        why = {"stopped": study.note, "interrupted": "It was cut off. Resuming repeats nothing that was saved."}
        failed = failure and f"{progress.failed:,} failed, such as: {failure}"
        self.trouble.set((self._runs.troubles.get(self.id) or why.get(state) or failed)[:400], "warning")
        self.room.set(f"Sessions with people that wait for the room: {progress.waiting:,}." if progress.waiting else "")
        rows = [
            (each.planned, each.done, each.begun, each.failed, each.label + " (in the room)" * each.in_room)
            for each in progress.cells
        ]
        self.cells.show_rows(["Planned", "Finished", "Begun", "Failed", "Cell"], rows)

    async def _analyse(self) -> None:
        progress = self.progress
        stage = progress and (progress.done, progress.failed, progress.planned, progress.running)
        resting = progress and progress.running and time.monotonic() < self._rest_until
        if self._analysing or resting or stage == self._analysed:
            return
        self._analysing, self._analysed, began = True, stage, time.monotonic()
        try:
            job = "lab.studies.results.page:results"
            self.results.show_document(await self._workspace.workers.run(job, self._workspace.lab_file, self.id))
        finally:
            self._analysing = False
            self._rest_until = time.monotonic() + _RESTS * (time.monotonic() - began)

    async def _pause(self) -> None:
        await change_study(await self._workspace.lab(), self.id, asked="pause")

    async def _cancel(self) -> None:
        text = "No more of its sessions are played. Those that have finished are kept."
        dialog = Dialog(self, "Cancel the study?", Label(text, wrap=True), accept="Cancel it", reject="Keep it")
        if await dialog.ask():
            lab = await self._workspace.lab()
            stored = await asyncio.to_thread(lab.rows, StudyRow, id=self.id)
            if stored and (await asyncio.to_thread(read_progress, lab, self.id)).running:
                await change_study(lab, self.id, asked="cancel")
            else:
                self._runs.abort(self.id)
                await change_study(lab, self.id, status="cancelled", note="")

    async def _resume(self, retry: bool = False) -> None:
        cap = None
        if self.progress and self.progress.at_cap:
            label = f"The calls have cost {self.progress.spent:.4f} so far. The new cap for the whole study:"
            if (typed := await ask_text(self, "Raise the cost cap", label, accept="Resume")) is None:
                return
            try:
                cap = exact(typed)
            except ValueError as error:
                raise UserError(f"The cap {error}.") from None
            if cap <= Fraction(self.progress.spent):
                raise UserError("The cap must be more than the calls have cost so far.")
        self._runs.resume(self.id, retry, cap)
        await self.refresh()

    async def _add_repeats(self) -> None:
        count = Counter(1, 1)
        warning = "Adding repeats because a result is not yet significant makes false findings more likely."
        parts = FieldRow("More in each cell", count), Label(warning, "muted", wrap=True)
        if await Dialog(self, "Add repeats", *parts, accept="Add and run").ask():
            more = count.value()
            await add_repeats(await self._workspace.lab(), self.id, more)
            await self._resume()

    async def set_up_room(self) -> None:
        places = await asyncio.to_thread(waiting_places, await self._workspace.lab(), self.id)
        if not places:
            raise UserError("All of them have begun. Resume the unfinished ones from the Design screen.")
        picked = {self.progress.cells[index].number for index in self.cells.selected_rows() if self.progress}
        place = next((each for each in places if each.cell.number in picked), places[0])
        window: Any = self._workspace.window
        if await window.show_screen("design").adopt(place.cell.design.written):
            self._workspace.study_place = place
            self._workspace.go_to("seat")

    async def _save_page(self) -> None:
        if path := await save_file(self, "Save the results", f"study-{self.id}.html", "Web pages (*.html)"):
            job = "lab.studies.results.page:write_results"
            workers, lab_file = self._workspace.workers, self._workspace.lab_file
            await with_progress(self, "Saving the results", workers.run(job, lab_file, self.id, path))
            self._workspace.notify(f"Saved {path.name}.")

    async def export_data(self) -> None:
        await preload("ui.transfer.exporting")
        await export_sessions(self, self._workspace, await self._sessions())

    async def compare(self) -> None:
        sessions = await self._sessions()
        window: Any = self._workspace.window
        window.show_screen("compare").show_sessions(sessions)

    async def _sessions(self) -> list[int]:
        query = "SELECT id FROM session WHERE study = :study"
        found = await asyncio.to_thread(select_rows, await self._workspace.lab(), query, study=self.id)
        if not found:
            raise UserError("This study has no sessions yet.")
        return [id for (id,) in found]


def _cost(progress: StudyProgress) -> str:
    amount, cap = f"{progress.spent:,.{4 if 0 < progress.spent < 1 else 2}f}", progress.row.cost_cap
    if progress.row.unpriced:
        return f"Over {amount}" if progress.spent else "No price set"
    return amount if cap is None else f"{amount} of {float(Fraction(cap)):,g}"
