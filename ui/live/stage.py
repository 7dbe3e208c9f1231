"""The session that this window runs, and this computer's station. Both go on whichever screen is showing."""

import asyncio

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QApplication

from lab.session.control import Control
from lab.session.session import Session
from lab.shadows import Shadows
from ui.kit import dialogs
from ui.kit.tasks import spawn
from ui.station.placing import PlacingDialog
from ui.station.station import Station
from ui.station.window import StationWindow
from ui.workspace import Workspace
lazy from lab.stations.room import Room
lazy from lab.stations.visitor import Visitor


class Stage(QObject):
    changed = Signal()  # the station came, went or moved, or `consenting` changed

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.preparing = False  # a start or a resume is under way
        self.consenting: asyncio.Future[None] | None = None  # while the start waits for people at this computer
        self.shadows: Shadows | None = None
        self.station: Station | None = None
        self.window: StationWindow | None = None
        self.running: asyncio.Task[None] | None = None
        self._room: Room | None = None  # the one that the station serves
        self._gone: set[Visitor] = set()  # declined before the station opened
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._follow_room)
        workspace.close_guards.append(self._may_close)
        workspace.clean_up.push_async_callback(self._stop)

    @classmethod
    def of(cls, workspace: Workspace) -> Stage:
        workspace.stage = workspace.stage or cls(workspace)
        return workspace.stage

    @property
    def docked(self) -> bool:
        """Only a pilot's station stands beside the plots."""
        return bool(self.station and not self.window and self._room and self._room.pilot)

    @property
    def finishing_shadows(self) -> bool:
        over = self.running and not self.running.done() and not self.workspace.playing
        return bool(over and self.shadows and self.shadows.seats)

    def play(self, control: Control) -> None:
        self.shadows = Shadows(control.session)
        self.workspace.control = control
        self.running = spawn(self._run(control.session, self.shadows))
        self._announce()

    def serve(self, room: Room) -> None:
        """Give the room's people on this computer a station, now or once someone is moved here."""
        self.close_station()
        self._room = room
        self._gone = {visitor for visitor in room.visitors if visitor.standing in ("declined", "turned_away")}
        self._timer.start()
        self._follow_room()

    def fill_monitor(self, monitor: QScreen, code: str) -> None:
        if self.station and not self.window:
            self.window = StationWindow(self.station, self.workspace.window, monitor, code)
            self.window.put_away.connect(self._take_station_back)
            self.changed.emit()

    async def place_station(self) -> None:
        self._follow_room()
        pilot = bool(self._room and self._room.pilot)
        if pilot and len(QApplication.screens()) == 1:
            self.fill_monitor(self.workspace.window.screen(), "")
        elif await (dialog := PlacingDialog(self.workspace.window, pilot=pilot)).ask():
            self.fill_monitor(dialog.monitors.value(), dialog.code)

    def close_station(self) -> None:
        if self.window:
            self.window.leave()
        if self.station:
            self.station.seat_people({})
            self.station.hide()
            self.station.deleteLater()
        self.station = self._room = None
        self._timer.stop()
        self.changed.emit()

    async def wait_for_consent(self) -> None:
        self.consenting = asyncio.get_running_loop().create_future()
        self._follow_room()
        self.changed.emit()
        try:
            await self.consenting
        finally:
            self.consenting = None
            self.changed.emit()

    def _follow_room(self) -> None:
        if (room := self._room) is None:
            return
        here = [visitor for visitor in room.visitors if visitor.local and visitor not in self._gone]
        if here and self.station is None:
            self.station = Station(room.design.say, room.pilot)
            self.changed.emit()
        if self.station:
            self.station.seat_people({visitor.desk: visitor.label for visitor in here})
            self.station.call.setVisible(not self.workspace.window.isVisible() and self._needs_experimenter(room))
        if self.consenting and not self.consenting.done() and all(each.standing != "consenting" for each in here):
            self.consenting.set_result(None)

    def _needs_experimenter(self, room: Room) -> bool:
        if (session := room.session) is None:
            return not self.preparing
        return session.status == "stopped" or bool(session.holds) or any(s.trouble for s in session.seats.values())

    def _take_station_back(self) -> None:
        if self.station and self.window:
            self.station.setParent(None)
            self.window.deleteLater()
        self.window = None
        self.changed.emit()

    async def _run(self, session: Session, shadows: Shadows) -> None:
        try:
            await session.run()
        except BaseException:
            await shadows.stop()
            raise
        finally:
            self._announce()
        await shadows.finish()
        if shadows.seats:
            self.workspace.sessions_changed.emit()

    def _announce(self) -> None:
        self.workspace.session_changed.emit()
        self.workspace.sessions_changed.emit()

    async def _may_close(self) -> bool:
        window, control = self.workspace.window, self.workspace.control
        if self.finishing_shadows:
            text = "Their remaining answers are lost if you close now. The session itself is complete."
            return await dialogs.confirm(window, "Shadows are still answering", text, "Close anyway", danger=True)
        if not (control and self.workspace.playing):
            return True
        text = "Everything so far is saved. Stations wait until you open SameTable again and resume the session."
        return await dialogs.confirm(window, "A session is running", text, "Close and resume later", danger=True)

    async def _stop(self) -> None:
        self._timer.stop()
        if self.window:
            self.window.hide()
        for work in (self.consenting, self.running):
            if work and work.cancel():
                await asyncio.wait([work])
        if self.workspace.room:
            await self.workspace.room.close()
