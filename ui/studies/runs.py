"""The studies that this window runs, each in a process of its own."""

import asyncio
from collections.abc import Awaitable
from fractions import Fraction
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lab.errors import UserError
from lab.studies.records import change_study
from ui.kit.dialogs import confirm
from ui.kit.tasks import spawn
from ui.kit.workers import Workers
from ui.workspace import Workspace

_MOST_AT_ONCE = 4
_PAUSE_SECONDS = 5


class Runs(QWidget):
    """It draws nothing. It is a widget so that its question at closing has a window."""

    ended = Signal(int)
    closing = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.hide()
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self.troubles: dict[int, str] = {}  # why the last try at a study did not get going
        self._workspace = workspace
        self._workers = Workers(_MOST_AT_ONCE)  # apart from the window's, which a night's work would tie up
        workspace.close_guards.append(self._may_close)
        workspace.clean_up.push_async_callback(self._pause_all)

    async def start(self, study: dict[str, Any]) -> int:
        (id,) = await (await self._workspace.lab()).new_ids()
        self._launch(id, "start", study, id)
        return id

    def resume(self, id: int, retry: bool = False, cost_cap: Fraction | None = None) -> None:
        if id not in self.tasks:
            self._launch(id, "resume", id, retry, cost_cap)

    def abort(self, id: int) -> None:
        """For a study whose models are still being checked. One that runs is asked to pause."""
        if id in self.tasks:
            self.tasks[id].cancel()

    def _launch(self, id: int, job: str, *arguments: Any) -> None:
        if len(self.tasks) >= _MOST_AT_ONCE:
            raise UserError(f"{_MOST_AT_ONCE} studies are running already. Pause one, or wait for one to finish.")
        files = self._workspace.lab_file, self._workspace.endpoints_file
        self.troubles.pop(id, None)
        self.tasks[id] = spawn(self._watch(id, self._workers.run(f"lab.studies.jobs:{job}", *arguments, *files)))

    async def _watch(self, id: int, work: Awaitable[None]) -> None:
        try:
            await work
        except UserError as error:
            self.troubles[id] = str(error)
        finally:
            del self.tasks[id]
            self.ended.emit(id)

    async def _may_close(self) -> bool:
        text = "Closing the window pauses it. Nothing is lost, and you can resume it from Studies."
        return not self.tasks or await confirm(self, "A study is running", text, "Pause and close")

    async def _pause_all(self) -> None:
        self.closing.emit()
        self.blockSignals(True)
        if tasks := dict(self.tasks):
            lab = await self._workspace.lab()
            for id in tasks:
                await change_study(lab, id, asked="pause")
            _, late = await asyncio.wait(tasks.values(), timeout=_PAUSE_SECONDS)
            for task in late:
                task.cancel()
        self._workers.close()
