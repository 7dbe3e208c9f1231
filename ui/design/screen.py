"""The first screen. It shows the gallery at once, and imports the design's models only afterwards, on a thread."""

import asyncio
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QStackedWidget

from ui.design.document import Document
from ui.design.gallery import Gallery
from ui.kit import dialogs
from ui.kit.imports import preload
from ui.kit.progress import with_progress
from ui.kit.tasks import spawn
from ui.workspace import Workspace
lazy from lab.design.files import load_design
lazy from ui.design.actions import pilot
lazy from ui.design.editor import DesignEditor
lazy from ui.design.files import read_draft, write_draft
lazy from ui.design.review import warm_up

FILTERS = "Designs (*.toml);;All files (*)"
_BLANK = {"parts": [{"game": "trust"}], "seats": [{"player": "human"}, {"player": "agent"}]}


class DesignScreen(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.document = Document(workspace)
        self.gallery = Gallery(workspace, self)
        self.editor: DesignEditor | None = None
        self.addWidget(self.gallery)
        self._warming = spawn(self._warm_up(), self)

    async def new_file(self) -> None:
        await self._replace(_BLANK, None)

    async def open_file(self) -> None:
        if path := await dialogs.open_file(self, "Open a design", FILTERS):
            await self.open_path(path)

    async def open_path(self, path: Path, *, example: bool = False) -> None:
        """An example opens as a copy, so that saving asks where."""
        await self._ready()
        await self._replace(await asyncio.to_thread(read_draft, path), None if example else path)

    async def play_example(self, path: Path) -> None:
        await self._ready()
        await pilot(self._workspace, await asyncio.to_thread(load_design, path))

    async def save_file(self) -> bool:
        if self.document.path is None:
            return await self.save_file_as()
        await self._save(self.document.path)
        return True

    async def save_file_as(self) -> bool:
        if not self._workspace.draft:
            self._workspace.notify("There is no design to save yet. Choose an example or start a new one.", "info")
            return False
        name = "".join(letter if letter.isalnum() else "_" for letter in self.document.title.lower())
        path = await dialogs.save_file(self, "Save the design", f"{name}.toml", FILTERS)
        if path:
            await self._save(path)
        return path is not None

    async def close_file(self) -> None:
        await self.adopt({})

    async def adopt(self, data: dict[str, Any], path: Path | None = None) -> bool:
        """Make `data` the draft, unless the user would rather keep unsaved work."""
        if agreed := await self._may_replace():
            self._drop_editor()
            self.document.begin(data, path)
        return agreed

    async def show_editor(self) -> None:
        await self._ready()
        if self.editor is None:
            self.editor = DesignEditor(self._workspace, self)
            self.addWidget(self.editor)
            await asyncio.wait([spawn(self.editor.get_ready(), self.editor)])  # it ends if another design is opened
        self.setFocus()  # or it would fall on the editor's first button
        self.setCurrentWidget(self.editor or self.gallery)
        self._workspace.go_to("design")

    def show_gallery(self) -> None:
        self.setCurrentWidget(self.gallery)

    async def _replace(self, data: dict[str, Any], path: Path | None) -> None:
        if await self.adopt(data, path):
            await self.show_editor()

    def _drop_editor(self) -> None:
        """Another design starts on the first tab, with nothing of the last one in its preview."""
        self.show_gallery()
        if self.editor is not None:
            self.removeWidget(self.editor)
            self.editor.deleteLater()
            self.editor = None

    async def _may_replace(self) -> bool:
        if not self.document.unsaved:
            return True
        answer = await dialogs.choose(
            self,
            "Save your changes first?",
            f"“{self.document.title}” has changes that are not in a file yet.",
            {"save": "Save", "discard": "Discard the changes"},
        )
        return answer == "discard" or (answer == "save" and await self.save_file())

    async def _save(self, path: Path) -> None:
        await self._ready()
        draft = self._workspace.draft
        await asyncio.to_thread(write_draft, draft, path, self.document.path)
        self.document.mark_saved(draft, path)
        self._workspace.notify(f"Saved {path.name}")

    async def _ready(self) -> None:
        if not self._warming.done():
            await with_progress(self, "Getting ready", asyncio.shield(self._warming))

    async def _warm_up(self) -> None:
        await asyncio.sleep(0.1)  # the gallery is painted first
        await preload("ui.design.editor")
        await asyncio.to_thread(warm_up)
