"""Finds the sessions that were interrupted. It is imported at launch, so what is heavy waits until it is needed."""

import asyncio
from datetime import datetime

from PySide6.QtCore import QSettings
lazy from sqlmodel import Session, col, select

from lab.errors import UserError
from ui.kit import dialogs
from ui.kit.imports import preload
from ui.workspace import Workspace
lazy from lab.store.lab import UNFINISHED, Lab
lazy from lab.store.tables import SessionRow
lazy from lab.studies.records import attended_sessions

_MOST_OFFERED = 20


async def interrupted_sessions(workspace: Workspace) -> list[SessionRow]:
    """The latest first, without those that a program is running now."""
    if not workspace.lab_file.exists():
        return []
    await preload("lab.studies.records")
    return await asyncio.to_thread(_interrupted, await workspace.lab())


def started_text(row: SessionRow) -> str:
    return f"{datetime.fromtimestamp(row.started):%d %b %Y, %H:%M}"


async def offer_resume(workspace: Workspace) -> None:
    """For the latest one, unless that offer was turned down before."""
    rows = await interrupted_sessions(workspace)
    if not rows or workspace.stage:
        return
    row, declined = rows[0], QSettings().value("not resumed")
    if declined == (name := f"{workspace.lab_file} {row.id}"):
        return
    text = (
        f"“{row.title}”{', a pilot,' * row.pilot} began on {started_text(row)} and did not finish. "
        "Every decision made so far is saved. You can also resume it later, on the Live screen."
    )
    choice = await dialogs.choose(
        workspace.window, f"Resume session {row.id}?", text, {"resume": "Resume", "end": "End it and pay…"}
    )
    if choice is None:
        QSettings().setValue("not resumed", name)
    elif choice == "resume":
        starting = await preload("ui.live.starting")
        await starting.resume_session(workspace, row.id)
    else:
        payments = await preload("ui.live.payments")
        await payments.show_payments(workspace.window, workspace, row.id)


def _interrupted(lab: Lab) -> list[SessionRow]:
    unfinished = select(SessionRow).where(col(SessionRow.status).in_(UNFINISHED), attended_sessions())
    with Session(lab.engine) as reading:
        rows = reading.exec(unfinished.order_by(col(SessionRow.id).desc()).limit(_MOST_OFFERED))
        return [row for row in rows if _is_free(lab, row.id)]


def _is_free(lab: Lab, id: int) -> bool:
    try:
        lab.claim(f"session {id}").release()
    except UserError:
        return False
    return True
