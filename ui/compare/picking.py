"""Dialogs: choosing sessions, and reading the decisions behind a point."""

import time
from itertools import groupby
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QWidget

from ui.kit.dialogs import Dialog
from ui.kit.imports import preload
from ui.kit.table import Table
from ui.kit.tasks import spawn
from ui.kit.text import Label
from ui.workspace import Workspace
lazy from lab.analysis.catalogue import Entry


async def choose_sessions(parent: QWidget, entries: list[Entry], chosen: list[int]) -> list[int]:
    """Nothing if cancelled."""
    table = Table("No sessions yet.")
    table.setMinimumSize(860, 380)
    table.show_rows(("Name", "Title", "Players", "Started", "Sessions", "State"), [_line(each) for each in entries])
    selection, model, already = QItemSelection(), table.model(), set(chosen)
    for wanted, run in groupby(range(len(entries)), lambda place: not already.isdisjoint(entries[place].sessions)):
        if wanted:  # whole runs of rows, since Qt is slow with thousands of ranges
            places = list(run)
            selection.select(model.index(places[0], 0), model.index(places[-1], model.columnCount() - 1))
    # A heading that follows the selection would ask every row whether it is chosen, at each repaint.
    table.horizontalHeader().setSelectionModel(QItemSelectionModel(model, table))
    table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
    hint = Label("Hold Ctrl or Shift to choose several. Ctrl+A chooses all.", "muted")
    dialog = Dialog(parent, "Choose sessions", hint, (table, 1), accept="Compare")
    picked: list[int] = []
    dialog.accepted.connect(lambda: picked.extend(id for row in table.selected_rows() for id in entries[row].sessions))
    table.row_chosen.connect(lambda _row: dialog.accept())
    await dialog.ask()
    return picked


def _line(entry: Entry) -> tuple:
    started = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.started))
    return (
        entry.name,
        entry.title,
        entry.players,
        started,
        len(entry.sessions),
        "pilot" if entry.pilot else entry.status,
    )


async def show_decisions(parent: QWidget, workspace: Workspace, title: str, count: int, rows: list[list[Any]]) -> None:
    audit = await preload("ui.agents.audit")
    table = Table("No single decision lies behind this point.")
    table.setMinimumSize(820, 340)
    table.show_rows(("Session", "Seat", "Round", "Player", "Value", "Reasoning"), rows)
    shown = f"The first {len(rows)} of {count:,}. " if count > len(rows) else ""
    hint = Label(f"{shown}Double-click one to see what the player saw and said.", "muted")
    dialog = Dialog(parent, title, hint, (table, 1), accept=None, reject="Close")

    def open_row(row: int) -> None:
        session, seat, *_, step = rows[row]
        if step:
            spawn(audit.show_decision(dialog, workspace, session, seat, step), dialog)

    table.row_chosen.connect(open_row)
    await dialog.ask()
