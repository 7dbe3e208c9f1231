"""Options on the left, live results on the right. All the arithmetic happens in a worker process."""

import asyncio
import time
from collections.abc import Awaitable, Sequence
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget

from lab.analysis.options import Options, Outlook
from lab.charts import Series
from ui.compare import picking
from ui.compare.options import OptionsPanel
from ui.compare.results import ResultsPane
from ui.kit import dialogs
from ui.kit.controls import Button
from ui.kit.imports import preload
from ui.kit.layouts import column, panel, row, scrolling
from ui.kit.progress import Activity, with_progress
from ui.kit.status import Badge, Banner, EmptyState
from ui.kit.surfaces import Page
from ui.kit.tasks import spawn
from ui.workspace import Workspace
lazy from lab.analysis.catalogue import Entry
lazy from ui.transfer.exporting import export_sessions
lazy from ui.transfer.importing import import_file

_NOTHING_YET = "No decisions yet", "They appear here as they are made."
_TABS = {
    "plots": ("Plots", *_NOTHING_YET),
    "scorecard": (
        "Scorecard",
        "Nothing to compare yet",
        "The scorecard needs people and agents in the same role under the same rules. "
        "Choose more sessions, import human data or cast shadows.",
    ),
    "tables": ("Each table", *_NOTHING_YET),
    "shadows": ("Shadows", "No shadows", "Cast shadows to see what a model would have done in each person's place."),
    "figures": ("Figures and methods", *_NOTHING_YET),
}


class CompareScreen(Page):
    def __init__(self, workspace: Workspace) -> None:
        self._export = Button("Export data…", self.export_data, icon="export")
        self._report = Button("Save report…", self.save_report, "primary", icon="file-text")
        importing = Button("Import…", self.import_data, icon="download-simple")
        super().__init__("Compare", "How alike people and agents play.", importing, self._export, self._report)
        self.workspace = workspace
        self.sessions: list[int] = []
        self.outlook: Outlook | None = None
        self._entries: list[Entry] = []
        self._counterparts: list[int] = []
        self._follows_latest = True
        self._stale = False
        self._updating: asyncio.Task[None] | None = None
        self._next_poll = 0.0
        self._pilot, self.notice, self._activity = Badge("Pilot", "pilot"), Banner(), Activity()
        self.offer = Banner("", "info", Button("Add them", self._add_counterparts))
        self._payments = Button("Payments…", self._show_payments, icon="money")
        self.options = OptionsPanel(
            Button("Choose sessions…", self._choose, icon="list-bullets"),
            Button("Cast shadows…", self._cast_shadows, icon="users"),
            Button("Let models play it…", self._replicate, icon="flask", tip="A study under these people's rules."),
            self._payments,
        )
        self.panes = {name: ResultsPane(EmptyState("chart-line", *texts[1:])) for name, texts in _TABS.items()}
        self.tabs = QTabWidget()
        side = scrolling(options := column())
        side.setFixedWidth(215)
        self._content = panel(
            row(side, (column(self.notice, self.offer, self._activity, (self.tabs, 1), gap=8), 1), gap=16)
        )
        start = Button("Design a session", lambda: workspace.go_to("design"))
        self.empty = EmptyState("chart-line", "No sessions yet", "Play a session, or import data you have.", start)
        self.header.badges.addWidget(self._pilot)
        for widget in (self._content, self.empty):
            self.body.addWidget(widget, 1)
        for widget in (self._pilot, self._content, self.empty):
            widget.hide()
        options.addWidget(self.options)  # these last, since each new parent restyles all that it gets
        for name, pane in self.panes.items():
            self.tabs.addTab(scrolling(place := column()), _TABS[name][0])
            place.addWidget(pane)
            pane.subject_chosen.connect(self.refresh)
            pane.grid.picked.connect(lambda series, x: spawn(self._show_point(series, x), self))
        for signal in (self.options.changed, self.tabs.currentChanged, workspace.sessions_changed):
            signal.connect(self.refresh)
        workspace.session_changed.connect(self._follow_latest)
        timer = QTimer(self, interval=500)
        timer.timeout.connect(self._poll)
        timer.start()

    def show_sessions(self, ids: Sequence[int]) -> None:
        self.sessions, self._follows_latest = list(ids), not ids
        self.refresh()

    def showEvent(self, _event: object) -> None:
        self.refresh()

    def refresh(self, *_: object) -> None:
        """Requests that come during an update become one more update: cancelling would cost a warm worker."""
        self._stale = True
        if self.isVisible() and (self._updating is None or self._updating.done()):
            self._updating = spawn(self._update(), self)

    async def import_data(self) -> None:
        await preload("ui.transfer.importing")
        if ids := await import_file(self, self.workspace):
            self.show_sessions(sorted({*self.sessions, *ids}))

    async def export_data(self) -> None:
        await preload("ui.transfer.exporting")
        await export_sessions(self, self.workspace, self.sessions)

    async def save_report(self) -> None:
        if path := await dialogs.save_file(self, "Save the report", "report.html", "HTML (*.html)"):
            writing: Awaitable[None] = self.workspace.workers.run(
                "lab.analysis.report:write_report", self._asked(), path
            )
            await with_progress(self, "Writing the report", writing)
            self.workspace.notify(f"The report is saved as {path.name}.")

    def _asked(self, subject: str = "") -> Options:
        return Options(self.workspace.lab_file, self.sessions, subject=subject, **self.options.values())

    def _follow_latest(self) -> None:
        self._follows_latest |= self.workspace.playing
        self.refresh()

    def _poll(self) -> None:
        live = self.outlook is not None and self.outlook.running
        if live and time.monotonic() > self._next_poll and self._updating and self._updating.done():
            self.refresh()

    async def _update(self) -> None:
        while self._stale:
            self._stale, began = False, time.monotonic()
            await self._list_sessions()
            if self._stale or not self.sessions:
                continue
            name = list(_TABS)[self.tabs.currentIndex()]
            asked = self._asked(self.panes[name].subject.value() or "")
            self._next_poll = float("inf")  # after an error or Cancel, wait to be asked again
            work: Awaitable[Outlook] = self.workspace.workers.run("lab.analysis.outlooks:outlook", asked, name)
            outlook = await self._activity.track("Reading the sessions…", work)
            if not self._stale:
                self.options.offer(outlook)
                self._pilot.setVisible(outlook.pilot)
                self.notice.set(" ".join(outlook.notices), "pilot" if outlook.pilot else "info")
                self._counterparts = outlook.counterparts
                others = f"Other sessions to compare with, under the same rules: {len(outlook.counterparts):,}."
                self.offer.set(others if outlook.counterparts else "", "info")
                await self.panes[name].show_outlook(outlook)
                self.outlook = outlook
            # A live session keeps most of the computer for itself.
            self._next_poll = time.monotonic() + max(1.0, 2 * (time.monotonic() - began))

    async def _list_sessions(self) -> None:
        lab = await self.workspace.lab()
        self._entries = await asyncio.to_thread((await preload("lab.analysis.catalogue")).catalogue, lab)
        if self._follows_latest and self._entries:
            self.sessions = self._entries[0].sessions
        wanted = set(self.sessions).intersection(id for entry in self._entries for id in entry.sessions)
        if not self._stale:
            self.sessions = sorted(wanted)  # an import may have replaced some
        chosen = [entry for entry in self._entries if wanted.intersection(entry.sessions)]
        self.empty.setVisible(not chosen)
        self._content.setVisible(bool(chosen))
        self._export.setEnabled(bool(chosen))
        self._report.setEnabled(bool(chosen))
        self._payments.setEnabled(len(wanted) == 1 and all(entry.status != "imported" for entry in chosen))
        if chosen:
            titles = ", ".join(list(dict.fromkeys(entry.title for entry in chosen))[:5])
            self.header.subtitle.setText(
                f"{chosen[0].name if len(chosen) == 1 else f'{len(wanted):,} sessions'}: {titles}"
            )

    async def _choose(self) -> None:
        if ids := await picking.choose_sessions(self, self._entries, self.sessions):
            self.show_sessions(ids)

    def _add_counterparts(self) -> None:
        self.show_sessions(sorted({*self.sessions, *self._counterparts}))

    async def _replicate(self) -> None:
        lab, replication = await self.workspace.lab(), (await preload("lab.studies.replication")).replication
        study = await asyncio.to_thread(replication, lab, self.sessions)
        window: Any = self.workspace.window
        await window.show_screen("studies").edit(study)

    async def _cast_shadows(self) -> None:
        await (await preload("ui.agents.casting")).cast_shadows(self, self.workspace, self.sessions)
        self.refresh()

    async def _show_payments(self) -> None:
        await (await preload("ui.live.payments")).show_payments(self, self.workspace, self.sessions[0])
        self.refresh()

    async def _show_point(self, series: Series, x: float) -> None:
        if series.selection:
            work: Awaitable[tuple[int, list]] = self.workspace.workers.run(
                "lab.analysis.outlooks:decisions_behind", self._asked(), series.selection, x
            )
            count, rows = await with_progress(self, "Finding the decisions", work)
            await picking.show_decisions(self, self.workspace, f"Decisions: {series.label}", count, rows)
