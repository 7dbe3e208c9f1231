"""What the experimenter does to a running session, each with the question that goes before it."""

from PySide6.QtWidgets import QLineEdit

from lab.design.policies import AfterLeaving
from lab.session.control import LONGEST_MESSAGE, Control
from lab.session.disclosure import announced_after_leaving
from lab.session.seat import Seat
from ui.kit import dialogs
from ui.kit.controls import Choice, Counter
from ui.kit.forms.field_row import FieldRow
from ui.kit.text import Label
from ui.live.payments import ERASING
from ui.live.stage import Stage
from ui.workspace import Workspace
lazy from lab.stations.visitor import Visitor

_AFTER_LEAVING: dict[AfterLeaving, str] = {
    "end_table": "Its table's rounds are not played",
    "default": "The default move is entered, marked as such",
    "substitute": "The design's substitute takes it",
}


class Acts:
    def __init__(self, workspace: Workspace, control: Control) -> None:
        self.workspace = workspace
        self.control = control
        self.room = room if (room := workspace.room) and room.session is control.session else None
        self._visitors = {visitor.seat: visitor for visitor in self.room.visitors} if self.room else {}

    def visitor(self, seat: Seat) -> Visitor | None:
        return self._visitors.get(seat.number)

    async def pause_or_go_on(self) -> None:
        paused = "experimenter" in self.control.session.holds
        await (self.control.go_on() if paused else self.control.pause())

    async def message(self, seat: Seat | None = None) -> None:
        edit = QLineEdit(maxLength=LONGEST_MESSAGE)
        edit.setAccessibleName("Message")
        note = Label("It shows at the top of their page until they dismiss it. Agents do not get it.", wrap=True)
        dialog = dialogs.Dialog(self.workspace.window, f"Message to {self._whom(seat)}", note, edit, accept="Send")
        if await dialog.ask() and (text := edit.text().strip()):
            await self.control.message(text, seat.number if seat else None)
            self.workspace.notify("The message is sent.")

    async def add_time(self, seat: Seat | None = None) -> None:
        seconds = Counter(60, 1, 3600)
        field = FieldRow("Seconds", seconds, "For the page that is open now, if it has a time limit.")
        if await dialogs.Dialog(self.workspace.window, f"Add time for {self._whom(seat)}", field, accept="Add").ask():
            await self.control.add_time(seconds.value(), seat.number if seat else None)

    async def end(self) -> None:
        text = (
            "After this round: every table finishes the round that it is in, then come the survey and the earnings.\n\n"
            "Now: unfinished rounds do not count, and there is no survey. Everyone is paid for the finished rounds."
        )
        options = {"round": "End after this round", "now": "End now"}
        if self.control.session.last_rounds is not None:
            del options["round"]
        choice = await dialogs.choose(self.workspace.window, "End the session?", text, options)
        if choice and self.control.session.status == "running":
            await (self.control.end_now() if choice == "now" else self.control.end_after_round())

    async def move(self, seat: Seat) -> None:
        room, person = self.room, self.visitor(seat)
        if not (room and person):
            return
        free = {visitor: visitor.label for visitor in room.visitors if visitor.standing == "late" and visitor.present}
        target = Choice(free | ({} if person.local else {None: "This computer"}))
        how = "To use another device, first join the room on it, with Room. Their old station stops working."
        field = FieldRow("To", target, how)
        dialog = dialogs.Dialog(self.workspace.window, f"Move {self._whom(seat)}", field, accept="Move")
        dialog.accept_button.setEnabled(target.count() > 0)
        if await dialog.ask():
            await room.move(person, target.value())
            if person.local and not room.pilot and not (stage := Stage.of(self.workspace)).window:
                await stage.place_station()

    async def mark_left(self, seat: Seat) -> None:
        text = "They cannot come back. Their data is kept, and they are paid as the instructions said."
        then = self._after_leaving(seat)
        parts = (Label(text, wrap=True), FieldRow("The seat", then))
        title = f"Mark {self._whom(seat)} as left?"
        if await dialogs.Dialog(self.workspace.window, title, *parts, accept="Mark as left", danger=True).ask():
            chosen = then.value()
            if self.control.session.status == "running":
                await self.control.drop(seat.number, chosen)

    async def withdraw(self, seat: Seat) -> None:
        then, title = self._after_leaving(seat), f"Withdraw {self._whom(seat)}?"
        text = Label(f"{ERASING}\n\nThey are still paid: the sheet lists them as seat {seat.number}.", wrap=True)
        dialog = dialogs.Dialog(self.workspace.window, title, text, accept="Withdraw and erase", danger=True)
        if seat.present and self.control.session.status == "running":
            dialog.body.addWidget(FieldRow("The seat", then))
        if await dialog.ask():
            await self.control.withdraw(seat.number, then.value())
            self.workspace.sessions_changed.emit()
            self.workspace.notify(f"The data of the person in seat {seat.number} is erased.")

    def _after_leaving(self, seat: Seat) -> Choice:
        design = seat.group.design
        announced = announced_after_leaving(design)
        then = Choice({key: text for key, text in _AFTER_LEAVING.items() if key in announced})
        then.set_value(design.dropouts.after_leaving)
        then.setMinimumWidth(330)
        return then

    def _whom(self, seat: Seat | None) -> str:
        if seat is None:
            return "everyone"
        visitor = self.visitor(seat)
        return f"{visitor.label} (seat {seat.number})" if visitor else f"seat {seat.number}"
