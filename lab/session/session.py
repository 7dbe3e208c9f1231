"""A session from its start, or from where its log ends, to its payments."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from filelock import BaseFileLock

from lab.chance import new_seed
from lab.design.design import Design
from lab.design.seating import Group, Seating
from lab.errors import UserError
from lab.models.calls import Call
from lab.models.pool import Models
from lab.pages import Page, to_json
from lab.personas.persona import Persona
from lab.players.desk import Desk
from lab.session import screens
from lab.session.asking import Asker
from lab.session.clock import TICK, Clock
from lab.session.departures import Departures
from lab.session.erasure import erase_person
from lab.session.journal import Journal, Past
from lab.session.occupants import Occupants
from lab.session.pacing import Pacer
from lab.session.part import PartPlay
from lab.session.path import GroupPath
from lab.session.payment import Ledger
from lab.session.restoring import restore
from lab.session.results import RoundResult
from lab.session.seat import Seat
from lab.session.together import together
from lab.session.turn import Turn
from lab.store.lab import UNFINISHED, Lab
from lab.store.tables import PaymentRow, SeatRow, SessionRow
from lab.version import VERSION


class CostCapReached(UserError):
    pass


class Session:
    """Make one with `create` or `resume`, then `run` it. The experimenter acts on it through lab.session.control."""

    def __init__(
        self,
        lab: Lab,
        models: Models,
        design: Design,
        row: dict[str, Any],
        past: Past,
        desks: Mapping[int, Desk],
        personas: Mapping[int, Persona | None] | None = None,
    ) -> None:
        self.lab = lab
        self.models = models
        self.design = design
        self.id: int = row["id"]
        self.seed: int = row["seed"]
        self.pilot: bool = row["pilot"]
        self.repeat: int = row.get("repeat") or 1  # in a study
        self.status = "running"
        self.past = past
        self.seating = Seating(design, self.seed)
        self.journal = Journal(lab.writer, self.id, past.last_entry)
        self.clock = Clock()
        self.asker = Asker(self)
        self.pacer = Pacer(self)
        self.ledger = Ledger(self.seating)
        self.occupants = Occupants(self, desks, personas or {})
        self.departures = Departures(self)
        self.seats = self.occupants.seats()
        self.people = [seat for seat in self.seats.values() if seat.desk]

        self.attended = False  # an experimenter is watching, who can be asked, and `results` are kept
        self.results: list[RoundResult] = []
        self.answer_listeners: list[Callable[[Turn, Page], None]] = []  # after a person's answer is saved
        self.call_listeners: list[Callable[[Call], None]] = []
        self.stopping_outcomes: tuple[str, ...] = ()  # of calls, for which no fallback move is entered
        self.seat_rounds = 0  # finished so far
        self.spent = Decimal(0)
        self.cost_cap = design.failures.cost_cap
        self.holds: dict[str, str] = {}  # why it is paused, by cause: experimenter, cost or disk
        self.passed: set[tuple[int, str]] = set()  # pages that a seat has read or skipped
        self.positions: dict[int, tuple[int, int]] = {}  # the part and round that each group has begun
        self.last_rounds: dict[int, tuple[int, int]] | None = None  # once the experimenter has asked for an end
        self.preparations: set[asyncio.Task[None]] = set()  # for parts that have not begun
        self.abandoned = False
        self.playing: asyncio.Task[Any] | None = None
        self._row = row
        self._claim: BaseFileLock | None = None

    @classmethod
    async def create(
        cls,
        lab: Lab,
        models: Models,
        design: Design,
        *,
        pilot: bool = False,
        desks: Mapping[int, Desk] | None = None,
        seed: int | None = None,
        id: int | None = None,
        personas: Mapping[int, Persona | None] | None = None,
        **study: int,
    ) -> Self:
        """A study passes an `id` that it reserved, with `study`, `cell` and `repeat`, and holds the claim itself."""
        seed = next(each for each in (seed, design.seed, new_seed()) if each is not None)
        row = {"id": id or (await lab.new_ids())[0], "design": design.digest, "title": design.title, "seed": seed}
        row |= {"version": VERSION, "started": time.time(), "pilot": pilot, **study}
        session = cls(lab, models, design, row, Past(), desks or {}, personas)
        session._claim = None if id else lab.claim(f"session {session.id}")
        lab.keep_design(design)
        session._set_status("running")
        for seat in session.seats.values():
            lab.writer.add(SeatRow, session.occupants.row(seat))
        return session

    @classmethod
    async def resume(cls, lab: Lab, models: Models, id: int, claim: bool = True) -> Self:
        lock = lab.claim(f"session {id}") if claim else None
        try:
            row, past = await asyncio.to_thread(lambda: (lab.session(id), Past.read(lab, id)))
            if row.status not in UNFINISHED:
                raise UserError(f"Session {id} is already over, so there is nothing to resume.")
            design = await asyncio.to_thread(lab.design, row.design)
            session = cls(lab, models, design, row.model_dump(), past, {})
        except BaseException:
            if lock:
                lock.release()
            raise
        session._claim = lock
        restore(session)
        session.journal.event("resumed", version=VERSION)
        session._set_status("running")
        return session

    @property
    def planned_seat_rounds(self) -> int:
        parts = range(1, len(self.design.parts) + 1)
        return sum(
            len(group.seats) * self.seating.rounds(group, part) for group in self.seating.groups for part in parts
        )

    async def run(self) -> None:
        """Play to the end. After an error or a cancellation the session is left as stopped, and can be resumed."""
        ticking = asyncio.create_task(self._tick()) if self.people or self.design.agents else None
        try:
            if self.people:
                await self.lab.writer.saved()
            await self._play()
            await self._settle()
        except BaseException as error:
            self._set_status("stopped", str(error))
            for seat in self.people:
                if seat.desk and seat.desk.page.kind != "farewell":
                    seat.desk.show(screens.waiting_page(seat.group.design, "farewell.stopped"))
            raise
        finally:
            if ticking:
                ticking.cancel()
            await self.release()

    async def release(self) -> None:
        """Let another copy of the program take the session, once all of it is saved."""
        try:
            if not self.lab.writer.trouble:
                await self.lab.writer.saved()
        finally:
            if self._claim:
                self._claim.release()

    async def _play(self) -> None:
        if self.abandoned:
            # For the debrief. Ending a session must work even with other rules than it began with.
            with suppress(UserError):
                for group in self.seating.groups if self.people else ():
                    for part in range(1, len(self.design.parts) + 1):
                        await PartPlay(self, group, part).recall()
            return
        self.playing = asyncio.create_task(self._walk())
        try:
            await self.playing
        except asyncio.CancelledError:
            own_task = asyncio.current_task()
            if not self.abandoned or (own_task and own_task.cancelling()):
                raise

    async def _walk(self) -> None:
        await together([GroupPath(self, group).walk() for group in self.seating.groups])

    async def _settle(self) -> None:
        for number in list(self.departures.erased):
            # Pages and calls that were open at the withdrawal have been stored since.
            await erase_person(self.lab, self.id, number)
        for pay in self.ledger.all_pay() if self.people else ():
            row = {"session": self.id, "seat": pay.seat, "recipient": pay.recipient, "body": to_json(pay).decode()}
            self.lab.writer.put(PaymentRow, row)
        cut_short = self.abandoned or self.last_rounds is not None
        self._row["finished"] = time.time()
        self._set_status("ended" if cut_short and self.seat_rounds < self.planned_seat_rounds else "finished")
        await self.lab.writer.saved()
        self.holds.clear()
        self.hold("experimenter", "")
        for seat in self.seats.values():
            seat.state = "done"
            if seat.desk:
                self.departures.bid_farewell(seat, "left" if seat.left else "ended" if self.abandoned else "finished")
        if self.people and not self.pilot:
            try:
                await asyncio.to_thread(self.lab.back_up, self.id)
            except Exception as error:
                self._set_status(self.status, f"The backup failed: {error}")

    @property
    def note(self) -> str:
        return self._row.get("note", "")

    def _set_status(self, status: str, note: str = "") -> None:
        self.status = status
        self._row = self._row | {"status": status, "note": note}
        self.lab.writer.put(SessionRow, self._row)

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            if self.lab.writer.trouble != self.holds.get("disk", ""):
                self.hold("disk", self.lab.writer.trouble)
            now = self.clock.now()
            for seat in self.people:
                overdue = seat.deadline is not None and now > seat.deadline
                if overdue and seat.desk and seat.group.design.dropouts.policy != "wait":
                    seat.desk.withdraw_question()

    def hold(self, cause: str, reason: str) -> None:
        """Pause for a reason, or with none, lift that pause."""
        self.holds.pop(cause, None)
        if reason:
            self.holds[cause] = reason
        self.clock.set_paused(bool(self.holds))
        for seat in self.people:
            if seat.desk:
                seat.desk.paused = self.clock.paused
                seat.desk.changed()

    async def within_budget(self) -> None:
        while self.cost_cap is not None and self.spent and Fraction(self.spent) >= self.cost_cap:
            reason = f"The calls have cost {self.spent:.4f}, which reaches the cap of {float(self.cost_cap):g}."
            if not self.attended:
                raise CostCapReached(f"{reason} Raise it with --cost-cap.")
            self.hold("cost", reason)
            await self.clock.running()

    def count_call(self, seat: Seat | None, call: Call) -> None:
        self.spent += call.cost or 0
        for listener in self.call_listeners:
            listener(call)
        if seat:
            seat.cost += call.cost or 0
            seat.tokens += (call.prompt_tokens or 0) + (call.completion_tokens or 0)

    def ends_before(self, group: Group, part: int, round: int) -> bool:
        return self.last_rounds is not None and (part, round) > self.last_rounds.get(group.number, (0, 0))

    def may_begin(self, group: Group, part: int, round: int) -> bool:
        if self.ends_before(group, part, round):
            return False
        self.positions[group.number] = max(self.positions.get(group.number, (0, 0)), (part, round))
        return True
