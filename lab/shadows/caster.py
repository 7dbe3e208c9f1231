"""Puts one session's views to their shadows, live or afterwards, and stores what they answer."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any

from sqlalchemy import Connection, text

from lab.errors import UserError
from lab.models.calls import ANSWERED, Call, ModelFailure
from lab.models.endpoints import split_model
from lab.models.pool import Models
from lab.players.memory import Reasoning, place_of
from lab.shadows.shadow import Shadow
from lab.shadows.views import Refusals, View, withdrawn_seats
from lab.store.calls import call_row, stored_call
from lab.store.lab import Lab
from lab.store.tables import CallRow, SessionRow, ShadowAnswerRow
from lab.store.writer import Row, insert

_REST_SECONDS = 30  # after a fault that the next request would meet too


@dataclass(frozen=True, slots=True)
class ShadowMove:
    seat: int
    name: str  # the shadow's
    part: int
    round: int
    step: str
    field: str
    case: str
    draw: int
    number: float | None


@dataclass(slots=True)
class Tally:
    """Counts of draws: one shadow's one answer to one view."""

    planned: int = 0
    answered: int = 0
    failed: int = 0
    withheld: int = 0  # for lack of consent
    spent: Decimal = Decimal(0)
    trouble: str = ""  # the latest failure
    obstacle: str = ""  # the latest that was not the model's own doing, such as an outage
    notes: list[str] = field(default_factory=list)  # on settings that a model ignores

    @property
    def pending(self) -> int:
        return self.planned - self.answered - self.failed - self.withheld

    @property
    def text(self) -> str:
        lines = [f"{self.answered:,} of {self.planned:,} shadow answers are stored."]
        if self.withheld:
            lines.append(f"{self.withheld:,} were not asked for, because someone at the table did not consent.")
        if self.failed:
            lines.append(f"{self.failed:,} failed. The last: {self.obstacle or self.trouble}")
        return " ".join(lines)


@dataclass(slots=True)
class _Lane:
    """One draw of one shadow through its views. They go in order, because it may carry notes from one to the next."""

    shadow: Shadow
    draw: int
    views: deque[View] = field(default_factory=deque)
    last: Reasoning | None = None
    busy: bool = False


class Caster:
    def __init__(
        self,
        lab: Lab,
        models: Models,
        session: SessionRow,
        tally: Tally,
        within_budget: Callable[[], Awaitable[None]],
        on_call: Callable[[Call], None] = lambda call: None,
    ) -> None:
        self.moves: list[ShadowMove] = []
        self.refusals = Refusals(frozenset(), frozenset())
        self._lab = lab
        self._models = models
        self._session = session
        self._tally = tally
        self._within_budget = within_budget
        self._on_call = on_call
        self._lanes: defaultdict[int, list[_Lane]] = defaultdict(list)  # by seat
        self._stored: set[tuple[int, str, int]] = set()  # shadow, step and draw
        self._offered: set[tuple[int, str]] = set()
        self._limits: dict[str, asyncio.Semaphore] = {}
        self._resting: dict[str, tuple[float, UserError]] = {}  # by model
        self._tasks: set[asyncio.Task[None]] = set()
        self._error: BaseException | None = None

    async def take_on(self, shadows: list[Shadow], seated_models: list[str]) -> None:
        """Shadows leave an endpoint a slot for each of `seated_models` on it, as far as it has that many."""
        by_id = {shadow.id: shadow for shadow in shadows}
        for shadow in shadows:
            self._lanes[shadow.seat] += [_Lane(shadow, draw) for draw in range(1, shadow.draws + 1)]
            model = shadow.agent.settings.model
            if (endpoint := split_model(model)[0]) not in self._limits:
                seated = sum(split_model(other)[0] == endpoint for other in seated_models)
                self._limits[endpoint] = asyncio.Semaphore(max(1, self._models.concurrency(model) - seated))
        for row in await asyncio.to_thread(self._stored_answers):
            if row["shadow"] in by_id:
                self._stored.add((row["shadow"], row["step"], row["draw"]))
                self.moves.append(_move(by_id[row["shadow"]], row))
        await self.read_consent()

    async def read_consent(self) -> None:
        self.refusals = await asyncio.to_thread(Refusals.read, self._lab, self._session.id)

    def offer(self, view: View) -> None:
        if (view.seat, view.page.step) in self._offered:
            return
        self._offered.add((view.seat, view.page.step))
        for lane in self._lanes[view.seat]:
            self._tally.planned += 1
            lane.views.append(view)
            if not lane.busy:
                lane.busy = True
                self._spawn(self._work_through(lane))

    async def finish(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)
        if self._error:
            raise self._error

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        def note_end(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            self._error = self._error or (None if task.cancelled() else task.exception())

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(note_end)

    def _stored_answers(self) -> list[Row]:
        with self._lab.engine.connect() as connection:
            query = text("SELECT * FROM shadow_answer WHERE session = :session")
            return [dict(row) for row in connection.execute(query, {"session": self._session.id}).mappings()]

    async def _work_through(self, lane: _Lane) -> None:
        tally, model = self._tally, lane.shadow.agent.settings.model
        while lane.views:
            view = lane.views.popleft()
            try:
                if (lane.shadow.id, view.page.step, lane.draw) in self._stored:
                    await self._recall_notes(lane, view)
                    tally.answered += 1
                elif await self._answer(lane, view):
                    tally.answered += 1
                else:
                    tally.withheld += 1
            except UserError as failure:
                tally.failed += 1
                tally.trouble = str(failure)
                if not (isinstance(failure, ModelFailure) and failure.outcome in (*ANSWERED, "context")):
                    tally.obstacle = str(failure)
                    if isinstance(failure, ModelFailure) and not self._rests(model):
                        self._resting[model] = (time.monotonic() + _REST_SECONDS, failure)
        lane.busy = False

    def _rests(self, model: str) -> bool:
        return model in self._resting and time.monotonic() < self._resting[model][0]

    async def _recall_notes(self, lane: _Lane, view: View) -> None:
        agent = lane.shadow.agent
        if agent.settings.memory == "reflection":
            valid = self._place(lane, view) | {"outcome": "ok", "purpose": "decision"}
            if rows := await asyncio.to_thread(lambda: self._lab.rows(CallRow, **valid)):
                lane.last = agent.reasoning_in(stored_call(rows[-1]), view.page) or lane.last

    async def _answer(self, lane: _Lane, view: View) -> bool:
        """False if consent is lacking, or was withdrawn meanwhile."""
        shadow, page, place = lane.shadow, view.page, self._place(lane, view)
        model = shadow.agent.settings.model
        calls: list[Row] = []
        answers: list[Row] = []

        def record(call: Call) -> None:
            calls.append(call_row(call, **place))
            self._tally.spent += call.cost or 0
            self._on_call(call)

        async with self._limits[split_model(model)[0]]:
            if not self.refusals.forbid(view):
                await self._within_budget()
            if self.refusals.forbid(view):
                return False
            if self._rests(model):
                raise self._resting[model][1].with_traceback(None)
            seed = shadow.agent.seed_for(self._session.seed, "shadow", view.seat, page.step, lane.draw)
            try:
                given, lane.last = await shadow.agent.decide(self._models, page, seed, record, last=lane.last)
                for each in page.fields:
                    value = given[each.key]
                    answer = {"field": each.name, "case": each.case, "value": str(value), "number": each.number(value)}
                    answers.append(place | answer)
            finally:
                keeping = self._lab.writer.change(partial(_keep, self._session.id, view, calls, answers))
        if not await asyncio.shield(keeping):
            await self.read_consent()
            return False
        self.moves += [_move(shadow, answer) for answer in answers]
        return True

    def _place(self, lane: _Lane, view: View) -> Row:
        where = {"session": self._session.id, "seat": view.seat, "step": view.page.step}
        return where | {"shadow": lane.shadow.id, "draw": lane.draw}


def _move(shadow: Shadow, row: Row) -> ShadowMove:
    step = row["step"]
    return ShadowMove(
        shadow.seat, shadow.name, *place_of(step), step, row["field"], row["case"], row["draw"], row["number"]
    )


def _keep(session: int, view: View, calls: list[Row], answers: list[Row], connection: Connection) -> bool:
    """It runs in turn with erasures, so nothing of a person can be written after theirs."""
    if (view.met | view.heard) & withdrawn_seats(connection, session):
        return False
    insert(connection, CallRow, calls)
    insert(connection, ShadowAnswerRow, answers, "INSERT OR IGNORE")
    return True
