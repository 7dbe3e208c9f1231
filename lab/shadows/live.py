"""The shadows that a design gives its people, answering while the session runs."""

import asyncio
from decimal import Decimal
from fractions import Fraction

from sqlalchemy import text

from lab.design.seats import HumanSeats
from lab.errors import UserError
from lab.pages import Page
from lab.shadows.caster import Caster, ShadowMove, Tally
from lab.shadows.shadow import enrol
from lab.shadows.views import View, stored_views
lazy from lab.session.session import Session
lazy from lab.session.turn import Turn

# A person's move often sets an agent off. A shadow that started first would only have to give way.
_HEAD_START = 0.1
_CAP_POLL = 0.5


class Shadows:
    """Make it before `session.run()`, then `await finish()` or `await stop()` before the lab file is closed."""

    def __init__(self, session: Session) -> None:
        self.tally = Tally()
        self._session = session
        self._caster: Caster | None = None
        self._arrivals: asyncio.Queue[View | None] = asyncio.Queue()
        self._wanted = {
            seat.number: (seat.group.design, entry.shadows)
            for seat in session.people
            if isinstance(entry := seat.group.design.entries[seat.number - 1], HumanSeats) and entry.shadows
        }
        self._answered_before = set(session.past.entered)
        self._following = asyncio.create_task(self._follow()) if self._wanted else None
        if self._wanted:
            session.answer_listeners.append(self._hear)

    @property
    def seats(self) -> list[int]:
        return list(self._wanted)

    @property
    def moves(self) -> list[ShadowMove]:
        """It only grows, so a plot can take what is new. After a resume it begins with the stored ones."""
        return self._caster.moves if self._caster else []

    async def finish(self) -> None:
        """Wait for the answers that are still to come. Cancelling it stops them."""
        if self._following and not self._following.cancelled():
            self._arrivals.put_nowait(None)
            await self._following

    async def stop(self) -> None:
        """What is missing then is filled in on resuming, or by casting afterwards."""
        if self._following:
            self._following.cancel()
            await asyncio.wait([self._following])

    def _hear(self, turn: Turn, page: Page) -> None:
        place, seat = turn.place, turn.seat
        if seat.number in self._wanted and place and "form" not in place and not place["practice"]:
            met = {other for part, other in seat.met if part == place["part"]}.union(turn.play.table.seats)
            heard = frozenset(speaker for speaker, _ in turn.play.said)
            self._arrivals.put_nowait(View(seat.number, page, frozenset(met), heard))

    async def _follow(self) -> None:
        session, lab = self._session, self._session.lab
        await lab.writer.saved()
        row = await asyncio.to_thread(lab.session, session.id)
        caster = self._caster = Caster(
            lab, session.models, row, self.tally, self._within_budget, lambda call: session.count_call(None, call)
        )
        spent_before = await asyncio.to_thread(self._spent_before)
        session.spent += spent_before
        try:
            seated = [seat.model for seat in session.seats.values() if seat.agent]
            await caster.take_on(await enrol(lab, row, self._wanted, live=True), seated)
            for stored in await asyncio.to_thread(stored_views, lab, session.id):
                # A newer one arrives by itself, with tablemates who may not be in the lab file yet.
                if (stored.seat, stored.page.step) in self._answered_before:
                    caster.offer(stored)
            while await self._pass_on_arrivals(caster):
                pass
            await caster.finish()
        except UserError as error:
            self.tally.trouble = self.tally.obstacle = str(error)
        finally:
            await caster.stop()

    async def _pass_on_arrivals(self, caster: Caster) -> bool:
        arrived = [await self._arrivals.get()]
        await asyncio.sleep(_HEAD_START)
        arrived += [self._arrivals.get_nowait() for _ in range(self._arrivals.qsize())]
        await caster.read_consent()
        for view in filter(None, arrived):
            caster.offer(view)
        return all(arrived)

    def _spent_before(self) -> Decimal:
        costs = text("SELECT cost FROM call WHERE session = :session AND shadow IS NOT NULL AND cost IS NOT NULL")
        with self._session.lab.engine.connect() as connection:
            return sum(map(Decimal, connection.scalars(costs, {"session": self._session.id})), Decimal(0))

    async def _within_budget(self) -> None:
        """Only a real seat pauses the session at the cap. Shadows wait for it to be raised, while it still can be."""
        session = self._session
        while session.cost_cap is not None and session.spent and Fraction(session.spent) >= session.cost_cap:
            if not (session.attended and session.status == "running"):
                raise UserError("The cost cap was reached. Cast the shadows afterwards to fill in the rest.")
            await asyncio.sleep(_CAP_POLL)
