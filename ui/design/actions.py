"""What can be done with a design. Each imports its code only when it is asked for, and off the window's thread."""

from PySide6.QtWidgets import QWidget

from lab.design.agents import AgentSettings
from lab.design.design import Design
from ui.kit.dialogs import confirm
from ui.kit.imports import preload
from ui.kit.progress import with_progress
from ui.workspace import Workspace
lazy from ui.agents import rehearsal, trial
lazy from ui.live.starting import resume_session, start_session
lazy from ui.printing import screens


async def play(workspace: Workspace, design: Design, *, pilot: bool) -> None:
    await with_progress(workspace.window, "Getting ready", preload("ui.live.starting"))
    await start_session(workspace, design, pilot)


async def pilot(workspace: Workspace, design: Design) -> None:
    """From the Design screen, where it is easy to forget that people are waiting in the room."""
    room = workspace.room
    if design.human_seats and room is not None and room.session is None and room.visitors:
        text = "People have joined the room on the Seat screen. This pilot would seat them, and send the rest away."
        if not await confirm(workspace.window, "Pilot with the people in the room?", text, "Seat them", danger=True):
            return
    await play(workspace, design, pilot=True)


async def resume(workspace: Workspace, session: int) -> None:
    await with_progress(workspace.window, "Getting ready", preload("ui.live.starting"))
    await resume_session(workspace, session)


async def rehearse(parent: QWidget, workspace: Workspace, design: Design) -> None:
    await preload("ui.agents.rehearsal")
    await rehearsal.rehearse(parent, workspace, design)


async def export_screens(parent: QWidget, design: Design) -> None:
    await preload("ui.printing.screens")
    await screens.export_screens(parent, design)


async def try_agent(parent: QWidget, workspace: Workspace, design: Design, settings: AgentSettings) -> None:
    await preload("ui.agents.trial")
    await trial.try_agent(parent, workspace, design, settings)
