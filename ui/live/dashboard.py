"""One session's seats, plots and log. It looks at the session on a timer, so that watching never slows the play."""

import asyncio
from collections import deque
from time import perf_counter
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from lab.shadows import Shadows
from lab.store.tables import SeatRow
from ui.kit.dialogs import Dialog
from ui.kit.layouts import column, panel
from ui.kit.tasks import Latest, spawn
from ui.kit.text import Label
from ui.live.acts import Acts
from ui.live.decisions import DecisionTable
from ui.live.interventions import InterventionLog
from ui.live.network import NetworkPane
from ui.live.plots import PlotsPane, ShadowTrajectories
from ui.live.seats import SeatsPane
from ui.live.trajectories import Trajectories

_LOOK_MS = 20
_AFTER_DRAWING_MS = 50  # as long as it can be, if a plot is to be current within 100 ms
_SEATS_MS = 250
_LOG_MS = 1000
_REST = 4  # after a slow drawing, this many times its length passes before the next
_LONGEST_REST = 1.0
_SECONDS_TO_PAINT_A_POINT = 2e-6


class Dashboard(QSplitter):
    def __init__(self, acts: Acts, shadows: Shadows) -> None:
        super().__init__(childrenCollapsible=False)
        self.acts = acts
        self.session = session = acts.control.session
        self.trajectories = Trajectories(session)
        self.shadowed = ShadowTrajectories(shadows)
        self.seats = SeatsPane(acts, self.trajectories)
        self.plots = PlotsPane(session.design)
        self.network = NetworkPane()
        self.log = InterventionLog(session)
        self.tabs = QTabWidget()
        self._pages: dict[QWidget, QWidget] = {}
        for pane, title in ((self.plots, "Plots"), (self.network, "Network"), (self.log, "Log")):
            self._add_tab(pane, title)
        self.tabs.setTabVisible(1, False)
        self.addWidget(self.seats)
        self.addWidget(self.tabs)
        self.setSizes([730, 410])
        self._stale = True
        self._rested = 0.0
        self._lengths = deque([0.0], maxlen=3)
        self._reading = Latest(self)
        self.seats.table.selection_changed.connect(self._outdate)
        self.plots.part.chosen.connect(self._outdate)
        self.plots.treatment.chosen.connect(self._outdate)
        self.plots.picked.connect(self._open_point)
        self.tabs.currentChanged.connect(self._outdate)
        self.tabs.currentChanged.connect(self._read_log)
        acts.workspace.sessions_changed.connect(self._forget_erased)
        self._looking = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._looking.timeout.connect(self._look)
        self._looking.start(0)
        for interval, look in ((_SEATS_MS, self._look_at_seats), (_LOG_MS, self._read_log)):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(look)
            timer.start()
        self._forget_erased()

    def make_room(self) -> None:
        """Beside a pilot's station, the seats become a tab."""
        if self.seats not in self._pages:
            self._add_tab(self.seats, "Seats and reasoning", 1)

    def show_pane(self, pane: QWidget) -> None:
        self.tabs.setCurrentWidget(self._pages[pane])

    def _add_tab(self, pane: QWidget, title: str, place: int = -1) -> None:
        self._pages[pane] = page = panel(column(pane))
        page.setContentsMargins(0, 10, 0, 0)
        self.tabs.insertTab(place, page, title)

    def _outdate(self) -> None:
        self._stale, self._rested = True, 0.0
        self._looking.start(0)

    def _look(self) -> None:
        self._looking.start(_LOOK_MS)
        self._stale |= self.trajectories.catch_up() | self.shadowed.catch_up()
        if not (self._stale and self.isVisible()) or (began := perf_counter()) < self._rested:
            return
        self._stale = False
        self._looking.start(_AFTER_DRAWING_MS)
        chosen = self.seats.chosen.number if self.seats.chosen else None
        if self.trajectories.networks:
            self.tabs.setTabVisible(self.tabs.indexOf(self._pages[self.network]), True)
        points = 0
        if self.plots.isVisible():
            points = self.plots.show_plots(self.trajectories, self.shadowed, chosen)
        elif self.network.isVisible():
            self.network.show_networks(self.trajectories, chosen)
        self._lengths.append(perf_counter() - began)
        drawing = min(self._lengths)  # the least, since one that adds a plot is slow but rare
        self._rested = began + min(_REST * (drawing + points * _SECONDS_TO_PAINT_A_POINT), _LONGEST_REST)

    def _look_at_seats(self) -> None:
        if self.seats.isVisible():
            self.seats.refresh()

    def _read_log(self) -> None:
        if self.log.isVisible():
            self._reading.start(self.log.refresh)

    def _forget_erased(self) -> None:
        spawn(self._find_erased(), self)

    async def _find_erased(self) -> None:
        rows = await asyncio.to_thread(self.session.lab.rows, SeatRow, session=self.session.id, withdrawn=True)
        if (erased := frozenset(row.seat for row in rows)) != self.trajectories.erased:
            self.trajectories = self.seats.trajectories = Trajectories(self.session, erased)
            self._outdate()

    def _open_point(self, behind: dict[str, Any], round: int) -> None:
        spawn(self._show_decisions(behind["part"], round, behind["field"], behind["seats"]), self)

    async def _show_decisions(self, part: int, round: int, field: str, seats: list[int]) -> None:
        """A point that is no field's, such as a payoff, stands for all the moves of its round."""
        moves = [
            (result, move)
            for seat in sorted(seats)
            for result, move in self.trajectories.moves[seat]
            if (result.part, result.round) == (part, round)
        ]
        moves = [placed for placed in moves if placed[1].field.name == field] or moves
        if len(moves) == 1:
            await self.seats.moves.open_audit(moves[0][1])
        elif moves:
            table = DecisionTable(self.acts.workspace, self.session.id)
            table.show_moves(moves)
            table.setMinimumSize(560, 260)
            advice = Label("Click a decision for its audit.", "muted")
            await Dialog(self, f"Round {round}", advice, (table, 1), accept=None, reject="Close").ask()
