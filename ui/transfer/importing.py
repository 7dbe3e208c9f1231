"""Bringing a file of old data in."""

import asyncio
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from lab.spreadsheets import SUFFIXES
from ui.kit import dialogs
from ui.kit.imports import load, preload
from ui.workspace import Workspace

_FILES = f"Data ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"


async def import_file(parent: QWidget, workspace: Workspace, file: Path | None = None) -> list[int]:
    """Returns the new sessions."""
    file = file or await dialogs.open_file(parent, "Import data", _FILES)
    if file is None:
        return []
    await workspace.lab()
    games = await asyncio.to_thread(_games)
    dialog = (await preload("ui.transfer.import_dialog")).ImportDialog(parent, workspace, file, games)
    await asyncio.sleep(0)  # the window answers before the dialog is painted
    if not await dialog.ask() or dialog.imported is None:
        return []
    outcome = dialog.imported
    workspace.notify(outcome.lines[-1], "success" if outcome.sessions else "warning")
    if outcome.sessions:
        workspace.sessions_changed.emit()
    return outcome.sessions


def _games() -> dict[str, Any]:
    """Loading the games and the importer's types would stall the window."""
    load("lab.importing.outcome")
    registry = load("lab.games.registry")
    return {name: game for name in registry.game_names() if not (game := registry.game_class(name)).personal}
