"""Plays a study's sessions, many at once, until they are done or something stops it."""

import asyncio
import logging
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Self

from filelock import BaseFileLock
from sqlalchemy import delete

from lab.errors import UserError
from lab.models.calls import Call, Check, ModelFailure
from lab.models.pool import Models
from lab.session.preflight import check_models
from lab.session.session import Session
from lab.session.together import together
from lab.store.lab import Lab
from lab.store.tables import FailureRow
from lab.studies.cells import Cell
from lab.studies.lanes import Lane, lanes_of, models_called
from lab.studies.records import change_study, keep_study, spent_on, stored_cells, stored_study, study_row
from lab.studies.schedule import Job, Schedule, matched_personas, session_seed
from lab.studies.study import Study
from lab.studies.watch import ENDPOINT_FAULTS, ModelWatch

Checked = tuple[list[Check], list[Call]]
_BEAT_SECONDS = 0.3
_IDS_AT_ONCE = 256
log = logging.getLogger(__name__)


class Runner:
    """Make one with `create` or `resume`, then `run` it. Read how it goes with lab.studies.progress."""

    def __init__(self, lab: Lab, models: Models, id: int, claim: BaseFileLock, retry: bool) -> None:
        self.lab = lab
        self.models = models
        self.id = id
        self.checks: list[Check] = []
        row = study_row(lab, id)
        self._seed = row.seed
        self._cap = None if row.cost_cap is None else Fraction(row.cost_cap)
        self._matched = stored_study(row).matched_personas
        self._schedule = Schedule(lab, id, row.seed, retry)
        self._cells = [cell for cell in stored_cells(lab, id) if not cell.in_room and self._schedule.left(cell)]
        self._spent = spent_on(lab, id, in_room=False)
        self._claim = claim
        self._watch = ModelWatch(models)
        self._unrecorded: tuple[list[Check], list[Call]] | None = None
        self._lanes: list[Lane] = []
        self._ids: list[int] = []
        self._reserving = asyncio.Lock()
        self._playing: asyncio.Task[None] | None = None
        self._stop: tuple[str, str] | None = None  # the status to leave, and why

    @classmethod
    async def create(
        cls,
        lab: Lab,
        models: Models,
        study: Study,
        cells: list[Cell],
        id: int | None = None,
        checked: Checked | None = None,
    ) -> Self:
        """Nothing is stored unless every model answers. `checked` is from an earlier `check_study`."""
        checked = checked or await check_study(study, cells, models)
        id = id or (await lab.new_ids())[0]
        claim = lab.claim(f"study {id}")
        keep_study(lab, id, study, cells)
        await lab.writer.saved()
        runner = cls(lab, models, id, claim, retry=False)
        runner._take(*checked)
        return runner

    @classmethod
    async def resume(cls, lab: Lab, models: Models, id: int, retry: bool, cost_cap: Fraction | None = None) -> Self:
        """With `retry`, failed sessions go on from their last valid move."""
        claim = lab.claim(f"study {id}")
        try:
            if cost_cap is not None:
                await change_study(lab, id, cost_cap=str(cost_cap))
            runner = cls(lab, models, id, claim, retry)
            if not runner._over_cap():
                runner._take(*await _check(runner._cells, models, runner._cap))
        except BaseException:
            claim.release()
            raise
        return runner

    async def run(self) -> None:
        try:
            if self.models.endpoints.unpriced(models_called(self._cells)):
                await change_study(self.lab, self.id, unpriced=True)
            await change_study(self.lab, self.id, status="running", note="", asked="", seconds_left=None)
            self._lanes = lanes_of(self._cells, self.models)
            for lane in self._lanes:
                lane.left = sum(map(self._schedule.left, lane.cells))
            self._playing = asyncio.create_task(self._drive())
            self._mind_cap()
            while not self._playing.done():
                await asyncio.wait([self._playing], timeout=_BEAT_SECONDS)
                await self._beat()
            if not self._playing.cancelled():
                self._playing.result()
        except BaseException as error:
            self.stop("stopped", str(error) or "Paused.")
            raise
        finally:
            await self._close()

    def stop(self, status: str, why: str) -> None:
        """Sessions under way stop where they are. Every stored move and reply is kept."""
        if not self._stop:
            self._stop = status, why
            if self._playing:
                self._playing.cancel()

    def _take(self, checks: list[Check], calls: list[Call]) -> None:
        self.checks = checks
        self._unrecorded = checks, calls
        self._spent += sum(call.cost or 0 for call in calls)

    async def _close(self) -> None:
        try:
            if self._playing:
                await asyncio.wait([self._playing])
            lost = " ".join(self._watch.lost.values())
            status, note = self._stop or (("stopped", lost) if lost else ("finished", ""))
            if status == "stopped" and not any(lane.left for lane in self._lanes) and self._lanes:
                status, note = "finished", ""
            if not self.lab.writer.trouble:
                await change_study(self.lab, self.id, status=status, note=note, asked="", spent=str(self._spent))
        finally:
            self._claim.release()

    async def _beat(self) -> None:
        times = [lane.seconds_left for lane in self._lanes]
        seconds_left = None if None in times else max(filter(None, times), default=0)
        await change_study(self.lab, self.id, spent=str(self._spent), seconds_left=seconds_left)
        match study_row(self.lab, self.id).asked:
            case "pause":
                self.stop("stopped", "Paused.")
            case "cancel":
                self.stop("cancelled", "")

    async def _drive(self) -> None:
        queues = [(lane, self._schedule.jobs(lane.cells)) for lane in self._lanes]
        await together([self._work(lane, jobs) for lane, jobs in queues for _ in range(min(lane.width, lane.left))])

    async def _work(self, lane: Lane, jobs: Iterator[Job]) -> None:
        for job in jobs:
            if await self._watch.usable(job.cell.design) and await self._play(job):
                lane.left -= 1
                lane.played += 1

    async def _play(self, job: Job) -> bool:
        """False if its model went out of reach, which is no failure of the session's."""
        session = await self._open(job)
        session.call_listeners.append(self._count)
        session.stopping_outcomes = ENDPOINT_FAULTS
        if self._unrecorded and job.cell.design.agents:
            session.journal.checks(*self._unrecorded)
            self._unrecorded = None
        try:
            await session.run()
        except ModelFailure as failure:
            if await self._watch.blames_endpoint(session.design, failure, partial(_record, session)):
                return False
            self._fail(session, failure.outcome, failure)
        except Exception as error:
            if not isinstance(error, UserError):
                log.exception("Session %s failed", session.id)
            self._fail(session, "error", error)
        return True

    async def _open(self, job: Job) -> Session:
        if job.session:
            await self.lab.writer.change(lambda db: db.execute(delete(FailureRow).filter_by(session=job.session)))
            return await Session.resume(self.lab, self.models, job.session, claim=False)
        return await Session.create(
            self.lab,
            self.models,
            job.cell.design,
            seed=session_seed(self._seed, job.cell, job.repeat),
            id=await self._next_id(),
            personas=matched_personas(self._seed, job.cell, job.repeat) if self._matched else None,
            study=self.id,
            cell=job.cell.number,
            repeat=job.repeat,
        )

    async def _next_id(self) -> int:
        async with self._reserving:
            if not self._ids:
                wanted = min(_IDS_AT_ONCE, sum(lane.left for lane in self._lanes))
                self._ids = list(reversed(await self.lab.new_ids(wanted)))
            return self._ids.pop()

    def _fail(self, session: Session, cause: str, error: Exception) -> None:
        row = {"session": session.id, "study": self.id, "cause": cause, "message": str(error) or repr(error)}
        self.lab.writer.put(FailureRow, row)

    def _count(self, call: Call) -> None:
        self._spent += call.cost or 0
        self._mind_cap()

    def _over_cap(self) -> bool:
        return self._cap is not None and self._spent > 0 and Fraction(self._spent) >= self._cap

    def _mind_cap(self) -> None:
        if self._cap is not None and self._cells and self._over_cap():
            self.stop("stopped", f"The calls have reached the cost cap of {float(self._cap):g}. Raise it to go on.")


async def check_study(study: Study, cells: list[Cell], models: Models) -> Checked:
    return await _check([cell for cell in cells if not cell.in_room], models, study.cost_cap)


async def _check(cells: list[Cell], models: Models, cap: Fraction | None) -> Checked:
    names = models_called(cells)
    models.require(names)
    if cap is not None and (unpriced := models.endpoints.unpriced(names)):
        raise UserError(
            f"cost_cap cannot hold, because {', '.join(unpriced)} has no price. "
            "Enter it on the Models screen or in the endpoints file, or remove the cap."
        )
    designs = {repr(cell.design.agents): cell.design for cell in cells}
    found = await together([check_models(design, models) for design in designs.values()])
    checks = dict.fromkeys(check for some, _ in found for check in some)
    return list(checks), [call for _, some in found for call in some]


def _record(session: Session, call: Call) -> None:
    session.journal.call(call)
    session.count_call(None, call)
