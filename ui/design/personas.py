"""The design's own personas, which are edited in their dialog."""

import asyncio
from functools import partial
from typing import Any

from pydantic import ValidationError

from lab.personas.persona import Persona
from lab.plurals import counted
from ui.design.entries import Errors
from ui.kit.controls import Button
from ui.kit.dialogs import confirm
from ui.kit.forms import Editor
from ui.kit.imports import preload
from ui.kit.layouts import row
from ui.kit.text import Label
from ui.workspace import Workspace
lazy from ui.agents.mirroring import mirror_the_room
lazy from ui.personas.editor import edit_personas


class Personas(Editor):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._personas: list[dict[str, Any]] = []
        self.summary = Label(wrap=True)
        self.button = Button("Edit…", self._edit, icon="identification-card")
        self.setLayout(row((self.summary, 1), self.button))

    def value(self) -> list[dict[str, Any]]:
        return self._personas

    def set_value(self, value: Any) -> None:
        self._personas = value or []
        self.summary.setText(f"{counted(len(value), 'persona')} of your own" if value else "From the library")

    def show_errors(self, errors: Errors) -> list[str]:
        return [f"Persona {int(place[0]) + 1}: {text}" if place else text for place, text in errors[:5]]

    async def _edit(self) -> None:
        await preload("ui.personas.editor")
        await preload("ui.agents.mirroring")
        valid = await asyncio.to_thread(_valid, self._personas)
        if lost := len(self._personas) - len(valid):
            text = f"{counted(lost, 'persona')} cannot be read, and will be left out if you save the list."
            if not await confirm(self, "Go on without them?", text, "Go on"):
                return
        if (
            edited := await edit_personas(self, valid, partial(mirror_the_room, workspace=self._workspace))
        ) is not None:
            self.set_value([each.model_dump(mode="json", exclude_defaults=True) for each in edited])
            self.changed.emit()


def _valid(entries: list[dict[str, Any]]) -> list[Persona]:
    personas = []
    for entry in entries:
        try:
            personas.append(Persona.model_validate(entry))
        except ValidationError:
            continue
    return personas
