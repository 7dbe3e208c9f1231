"""From a design, or from an interrupted session, to one that runs on the Live screen."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from lab.design.design import Design
from lab.errors import UserError
from lab.models.calls import Call, Check
from lab.session.control import Control
from lab.session.preflight import check_design, check_models
from lab.session.session import Session
from lab.stations.room import Room
from ui.kit import dialogs
from ui.kit.imports import preload
from ui.kit.progress import Progress, with_progress
from ui.live.stage import Stage
from ui.models.download import ensure_downloaded, title_of
from ui.station.placing import PlacingDialog
from ui.workspace import Workspace

Checked = tuple[list[Check], list[Call]]


async def open_room(workspace: Workspace, design: Design, pilot: bool = False) -> Room:
    """The room for the next session: the lobby that is open, or a new one in place of the last session's."""
    _require_idle(workspace)
    lab = await workspace.lab()
    Stage.of(workspace)  # which closes the room when the window closes
    if workspace.room and workspace.room.session:
        await _close_room(workspace)
    if workspace.room is None:
        workspace.room = Room(lab, design, pilot)
    workspace.room.set_design(design, pilot)
    return workspace.room


async def start_session(workspace: Workspace, design: Design, pilot: bool) -> None:
    """It returns once the session runs, or the experimenter has thought better of it."""
    async with _preparing(workspace) as stage:
        lab = await with_progress(workspace.window, "Opening the lab file", workspace.lab())
        await with_progress(workspace.window, "Checking the design", asyncio.to_thread(check_design, design))
        if (checked := await _ready_models(workspace, design)) is None:
            return
        place = workspace.study_place
        study = place.keywords if place and not pilot and place.fits(design) else {}
        if place and not pilot and not study:
            text = f"The design is no longer that of {place.label}, so this session would not count for the study."
            if not await dialogs.confirm(workspace.window, "Start outside the study?", text, "Start anyway"):
                return
        if design.human_seats:
            room = await open_room(workspace, design, pilot)
            if (session := await _seat_people(stage, room, study)) is None:
                return
        else:
            stage.close_station()
            session = await Session.create(lab, workspace.models, design, pilot=pilot, **study)
        if not pilot:
            workspace.study_place = None
        session.journal.checks(*checked)
        stage.play(Control(session))
        await asyncio.sleep(0)  # the window answers between a large session's start and its screen
        workspace.go_to("live")


async def resume_session(workspace: Workspace, id: int) -> None:
    async with _preparing(workspace) as stage:
        window, lab = workspace.window, await workspace.lab()
        design = await asyncio.to_thread(lambda: lab.design(lab.session(id).design))
        try:
            checked = await _ready_models(workspace, design)
        except UserError as error:
            text = f"{error}\n\nIf you resume now, you are asked what to do when an agent gets no move."
            checked = ([], []) if await dialogs.confirm(window, "A model is not ready", text, "Resume anyway") else None
        if checked is None:
            return
        session = await with_progress(window, "Reading the session", Session.resume(lab, workspace.models, id))
        control = Control(session)
        try:
            session.journal.checks(*checked)
            if session.people:
                await _close_room(workspace)
                workspace.room = room = await Room.reopen(session)
                if any(visitor.seat and not visitor.local for visitor in room.visitors):
                    await control.pause()  # or time limits would run while the stations reconnect
                    workspace.notify("The session is paused. Press Go on once the stations are online.", "info")
                stage.serve(room)
                if stage.station and not session.pilot:
                    await stage.place_station()
            else:
                stage.close_station()
        except BaseException:
            await session.release()
            raise
        stage.play(control)
        workspace.go_to("live")


@asynccontextmanager
async def _preparing(workspace: Workspace) -> AsyncIterator[Stage]:
    stage = Stage.of(workspace)
    await _offer_to_end_pilot(stage)
    _require_idle(workspace)
    if stage.preparing:
        raise UserError("A session is already being started.")
    if stage.finishing_shadows:
        raise UserError("The last session's shadows are still answering. Wait, or stop them on the Live screen.")
    stage.preparing = True
    try:
        gc.collect()  # earlier sessions, while nobody is playing
        # With pyqtgraph, the import would stall the window.
        await with_progress(workspace.window, "Getting ready", preload("ui.live.screen"))
        workspace.screen_expected.emit("live")
        yield stage
    finally:
        stage.preparing = False


async def _offer_to_end_pilot(stage: Stage) -> None:
    workspace, running = stage.workspace, stage.running
    if not (workspace.playing and (control := workspace.control) and control.session.pilot and running):
        return
    text = f"“{control.session.design.title}” is still being played. Its finished rounds are saved."
    if not await dialogs.confirm(workspace.window, "End the pilot first?", text, "End the pilot"):
        raise asyncio.CancelledError
    if workspace.playing:
        await control.end_now()
    await asyncio.wait([running])


def _require_idle(workspace: Workspace) -> None:
    if workspace.playing:
        raise UserError("A session is running. End it on the Live screen first.")


async def _close_room(workspace: Workspace) -> None:
    Stage.of(workspace).close_station()
    room, workspace.room = workspace.room, None
    if room:
        await room.close()


async def _ready_models(workspace: Workspace, design: Design) -> Checked | None:
    workspace.endpoints_changed.emit()  # forgets earlier checks: a server may have stopped since the pilot
    window, models = workspace.window, workspace.models
    names = [agent.model for agent in design.agents]
    models.require(names)
    if not await ensure_downloaded(window, names):
        return None
    if design.failures.cost_cap is not None and (unpriced := models.endpoints.unpriced(names)):
        text = f"No price is set for {', '.join(unpriced)}, so its calls count as free. Set one on the Models screen."
        if not await dialogs.confirm(window, "The cost cap cannot hold", text, "Go on without it"):
            return None
    progress = Progress()
    progress(0, 0, "Each model answers one small request. A built-in one is loaded first.")
    checks, calls = await with_progress(window, "Checking the models", check_models(design, models), progress)
    for check in checks:
        for note in check.notes:
            workspace.notify(f"{title_of(check.model)}: {note}", "info")  # it stays in the session's log
    return checks, calls


async def _seat_people(stage: Stage, room: Room, study: dict[str, Any]) -> Session | None:
    """Human seats that nobody has taken go to this computer. None if the experimenter calls it off."""
    reading = [visitor for visitor in room.visitors if visitor.local and visitor.standing == "consenting"]
    missing = max(0, len(room.design.human_seats) - room.seatable() - len(reading))
    here = missing + len(reading) + sum(visitor.local for visitor in room.ready)
    labels = ["This computer"] if missing == here == 1 else [f"Person {n}" for n in range(1, missing + 1)]
    dialog = None
    if here and not room.pilot:
        dialog = PlacingDialog(stage.workspace.window, missing, _sharing_note(room, missing, here))
        if not await dialog.ask():
            return None
        labels = dialog.labels
    newcomers = [room.arrive(label) for label in labels]
    stage.serve(room)
    if dialog:
        stage.fill_monitor(dialog.monitors.value(), dialog.code)
    stage.workspace.go_to("live")
    try:
        await stage.wait_for_consent()
        return await room.start(stage.workspace.models, **study)
    except (asyncio.CancelledError, UserError) as error:
        # A real person who declined keeps their page and their show-up fee. A pilot leaves nobody behind to be paid.
        if room.pilot or not isinstance(error, UserError):
            stage.close_station()
            for visitor in newcomers:
                if room.pilot or visitor.standing != "declined":
                    room.remove(visitor)
        raise


def _sharing_note(room: Room, missing: int, here: int) -> str:
    timed = any(part.time_limit for variant in room.design.variants.values() for part in variant.parts)
    notes = (
        f"Human seats that nobody has joined for: {missing} of {len(room.design.human_seats)}. "
        "To use browsers instead, cancel and open the room on the Seat screen." * bool(missing),
        f"{here} people will take turns here, with a cover screen between them." * (here > 1),
        "The time limit also runs while someone waits for their turn." * (here > 1 and timed),
    )
    return " ".join(filter(None, notes))
