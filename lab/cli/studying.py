"""A study with no window."""

import asyncio
from fractions import Fraction
from pathlib import Path

from sqlmodel import Session, col, func, select

from lab.cli.options import check_lab_file
from lab.cli.progress import console, download_models, progress_bar
from lab.errors import UserError
from lab.models.endpoints import Endpoints
from lab.models.pool import Models
from lab.store.lab import UNFINISHED, Lab
from lab.store.tables import SessionRow, StudyRow
from lab.studies.cells import cells_of, check_cells
from lab.studies.files import READY_NAMES, load_study, ready_study
from lab.studies.lanes import models_called
from lab.studies.progress import StudyProgress, all_progress, failures, read_progress
from lab.studies.records import add_repeats, attended_sessions, stored_cells
from lab.studies.rooms import Place, waiting_places
from lab.studies.runner import Runner, check_study
from lab.studies.size import size_of
from lab.studies.study import Study
lazy from lab.studies.results.page import write_results

_REFRESH_SECONDS = 1


def chosen_study(name: str, models: list[str], quick: bool, cap: Fraction | None) -> Study:
    study = ready_study(name) if name in READY_NAMES and not Path(name).is_file() else load_study(Path(name))
    study = study.at_quick_size() if quick else study
    study = study.with_models(models) if models else study
    return study if cap is None else study.model_copy(update={"cost_cap": cap})


async def run_study(study: Study, lab_file: Path, endpoints_file: Path, only_plan: bool) -> None:
    cells = cells_of(study)
    check_cells(cells)
    endpoints = Endpoints.load(endpoints_file)
    async with Models(endpoints) as models:
        models.require(models_called(cells))
        size = size_of(cells, endpoints)
        if only_plan:
            print(size.sessions_text, size.cost_text, sep="\n")
            return
        console.print(size.sessions_text, size.cost_text)
        check_lab_file(lab_file)
        await download_models(models_called(cells))
        checked = await check_study(study, cells, models)
        async with Lab(lab_file) as lab:
            await _follow(await Runner.create(lab, models, study, cells, checked=checked))


async def resume_study(id: int, lab_file: Path, endpoints: Path, cap: Fraction | None, more_repeats: int) -> None:
    async with Models(Endpoints.load(endpoints)) as models, Lab(lab_file, create=False) as lab:
        if more_repeats:
            await add_repeats(lab, id, more_repeats)
        progress = read_progress(lab, id)
        if not (progress.left or progress.failed or progress.running or progress.row.status == "running"):
            raise UserError(f"Study {id} has nothing to resume: {progress.summary}.{_room_hint(progress)}")
        await download_models(models_called(stored_cells(lab, id)))
        await _follow(await Runner.resume(lab, models, id, retry=True, cost_cap=cap))


async def next_in_room(id: int, lab_file: Path, more_repeats: int) -> Place:
    async with Lab(lab_file, create=False) as lab:
        if more_repeats:
            await add_repeats(lab, id, more_repeats)
        if not (places := waiting_places(lab, id)):
            raise UserError(f"No session of study {id} is waiting to begin in the room.")
    console.print(places[0].label)
    return places[0]


async def what_to_resume(id: int | None, lab_file: Path) -> tuple[int, bool]:
    """Its number, and whether it is a study. A session that a study's runner plays stands for its study."""
    async with Lab(lab_file, create=False) as lab:
        with Session(lab.engine) as reading:
            alone = select(func.max(SessionRow.id)).where(attended_sessions())
            if id is None:
                session = reading.exec(alone.where(col(SessionRow.status).in_(UNFINISHED))).one() or 0
                study = next((each.row.id for each in all_progress(lab) if _is_unfinished(each)), 0)
                if not (session or study):
                    raise UserError(f"Nothing in {lab.path} is unfinished.")
                return max(session, study), study > session
            if lab.rows(StudyRow, id=id):
                return id, True
            if not (found := lab.rows(SessionRow, id=id)):
                raise UserError(f"There is no session {id} in {lab.path}, and no study with that number.")
            if found[0].study and not reading.exec(alone.where(SessionRow.id == id)).one():
                return found[0].study, True
            return id, False


def _is_unfinished(progress: StudyProgress) -> bool:
    status = progress.row.status
    return status == "running" or (status != "cancelled" and bool(progress.left or progress.failed))


async def _follow(runner: Runner) -> None:
    lab, id = runner.lab, runner.id
    for model, note in dict.fromkeys((check.model, note) for check in runner.checks for note in check.notes):
        console.print(f"{model}: {note}")
    console.print(f"Study {id} is running. If it is interrupted, go on with: sametable resume {id}")
    running = asyncio.create_task(runner.run())
    try:
        await _show_progress(lab, id, running)
    finally:
        running.cancel()
        await asyncio.wait([running])
    running.result()
    _conclude(lab, read_progress(lab, id))


async def _show_progress(lab: Lab, id: int, running: asyncio.Task[None]) -> None:
    with progress_bar() as bar:
        task = bar.add_task(f"Study {id}", total=None)
        while not running.done():
            await asyncio.wait([running], timeout=_REFRESH_SECONDS)
            now = await asyncio.to_thread(read_progress, lab, id)
            text = f"{now.done:,} finished, {now.failed:,} failed" + (f", cost {now.spent:.4f}" if now.spent else "")
            bar.update(task, description=text, completed=now.done + now.failed, total=now.planned - now.waiting)
            if lab.writer.trouble:
                bar.update(task, description=lab.writer.trouble)


def _conclude(lab: Lab, progress: StudyProgress) -> None:
    id = progress.row.id
    print(f"Study {id}: {progress.summary}. {progress.cost_text}".strip() + _room_hint(progress))
    page = lab.path.with_name(f"{lab.path.name}-results") / f"study-{id}.html"
    write_results(lab.path, id, page)
    print(f"Its data is in {lab.path}, and its results page is {page}.")
    lines = [f"{count:,} failed, such as: {message}" for _, count, message in failures(lab, id)]
    if progress.left:
        lines.append(f"Study {id} {progress.state}. {progress.row.note}")
    if lines:
        again = "Go on with" if progress.left else "Try the failed sessions again with"
        option = " --cost-cap AMOUNT" if progress.at_cap else ""
        raise UserError("\n".join([*lines, f"{again}: sametable resume {id}{option}"]))


def _room_hint(progress: StudyProgress) -> str:
    return f" Play the next with people by: sametable resume {progress.row.id} --room" if progress.waiting else ""
