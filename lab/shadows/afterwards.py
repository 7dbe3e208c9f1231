"""Casting shadows on stored sessions. Casting the same again asks only for what is missing."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction

from sqlalchemy import text

from lab.design.agents import ShadowSettings
from lab.design.design import Design
from lab.design.seats import HumanSeats
from lab.errors import UserError
from lab.models.calls import Call
from lab.models.pool import Models
from lab.planning.estimate import Estimate, estimate_pages
from lab.players.agent import MIRROR, Agent, persona_for
from lab.shadows.caster import Caster, Tally
from lab.shadows.shadow import enrol, name_of
from lab.shadows.views import Refusals, View, stored_views
from lab.store.calls import call_row
from lab.store.lab import Lab
from lab.store.tables import CallRow, SeatRow, SessionRow

_PROGRESS_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Audience:
    """What one session offers to shadows."""

    session: SessionRow
    designs: dict[int, Design]  # by seat, for those with views
    views: list[View]
    refusals: Refusals

    @classmethod
    def read(cls, lab: Lab, id: int) -> Audience:
        session, views = lab.session(id), stored_views(lab, id)
        design, shown = lab.design(session.design), {view.seat for view in views}
        seats = [seat for seat in lab.rows(SeatRow, session=id) if seat.seat in shown]
        designs = {seat.seat: design.variants.get(seat.treatment, design) for seat in seats}
        return cls(session, designs, views, Refusals.read(lab, id))

    @property
    def allowed(self) -> list[View]:
        return [view for view in self.views if not self.refusals.forbid(view)]

    def wanted(self, shadows: Sequence[ShadowSettings]) -> dict[int, tuple[Design, Sequence[ShadowSettings]]]:
        """With none given, each seat has those of its design."""
        return {seat: (design, shadows or _designed(design, seat)) for seat, design in self.designs.items()}

    def all_of(self, shadows: Sequence[ShadowSettings]) -> list[ShadowSettings]:
        return [each for _, of_seat in self.wanted(shadows).values() for each in of_seat]


def shadowable_sessions(lab: Lab) -> list[int]:
    query = "SELECT id FROM session WHERE NOT pilot AND id IN (SELECT session FROM shown) ORDER BY id"
    with lab.engine.connect() as connection:
        return list(connection.scalars(text(query)))


def require_views(audiences: Sequence[Audience]) -> None:
    if not any(audience.views for audience in audiences):
        raise UserError("There is nothing to shadow: no page on which a person made a move is stored.")


def _designed(design: Design, seat: int) -> list[ShadowSettings]:
    entry = design.entries[seat - 1] if seat <= len(design.entries) else None
    return entry.shadows if isinstance(entry, HumanSeats) else []


def estimate_casting(audiences: Sequence[Audience], settings: ShadowSettings, models: Models) -> Estimate:
    """As if none of its answers were stored yet."""
    pages = [view.page for audience in audiences for view in audience.allowed]
    design = next((design for audience in audiences for design in audience.designs.values()), None)
    if design is None:
        return Estimate()
    persona = None if settings.persona == MIRROR else persona_for(settings, design, 0, 1)
    return estimate_pages(Agent(settings, persona, design.say), pages, models.endpoints) * settings.draws


async def _check(lab: Lab, models: Models, audiences: list[Audience], shadows: Sequence[ShadowSettings]) -> list[str]:
    """Try each model with its settings, as before a session. Returns what it ignores."""
    notes = []
    for audience in audiences:
        say, page = lab.design(audience.session.design).say, audience.views[0].page

        def record(call: Call, session: int = audience.session.id) -> None:
            lab.writer.add(CallRow, call_row(call, session=session))

        for settings in {name_of(each): each for each in audience.all_of(shadows)}.values():
            check = await models.check(Agent(settings, None, say).request(page, 0), record)
            notes += [f"{check.model}: {note}" for note in check.notes]
    return list(dict.fromkeys(notes))


async def cast(
    lab: Lab,
    models: Models,
    audiences: Sequence[Audience],
    shadows: Sequence[ShadowSettings] = (),
    *,
    cost_cap: Fraction | None = None,
    progress: Callable[[float, float, str], None] = lambda *_: None,
) -> Tally:
    """An outage or the cap ends it early, with `obstacle` set. A cancelled casting keeps what it has."""
    tally = Tally()
    planned = [(audience, audience.wanted(shadows)) for audience in audiences]
    total = sum(each.draws for audience, wanted in planned for view in audience.views for each in wanted[view.seat][1])
    require_views(audiences)
    if not total:
        raise UserError("The design gives nobody a shadow. Name a model for one.")
    named = [each.model for audience in audiences for each in audience.all_of(shadows)]
    if cost_cap is not None and (unpriced := models.endpoints.unpriced(named)):
        raise UserError(f"A cost cap cannot hold {', '.join(unpriced)}. Set a price for it, or leave the cap out.")
    tally.notes = await _check(lab, models, [audience for audience in audiences if audience.views], shadows)

    async def within_budget() -> None:
        if cost_cap is not None and tally.spent and Fraction(tally.spent) >= cost_cap:
            raise UserError(f"The calls have cost {tally.spent:.4f}, which reaches the cap of {float(cost_cap):g}.")

    for audience, wanted in planned:
        with ExitStack() as held:
            held.callback(lab.claim(f"session {audience.session.id}").release)
            caster = Caster(lab, models, audience.session, tally, within_budget)
            await caster.take_on(await enrol(lab, audience.session, wanted, live=False), [])
            for view in audience.views:
                caster.offer(view)
            finishing = asyncio.create_task(caster.finish())
            try:
                while not (await asyncio.wait([finishing], timeout=_PROGRESS_SECONDS))[0]:
                    done = tally.planned - tally.pending
                    progress(done, total, f"Session {audience.session.id}: {done:,} of {total:,} answers")
                    await caster.read_consent()
                await finishing
            finally:
                finishing.cancel()
                await caster.stop()
        if tally.obstacle:
            break
    if not tally.planned:
        raise UserError(
            "Nobody can be mirrored: that takes an exit survey, and consent that their words go to a model."
        )
    return tally
