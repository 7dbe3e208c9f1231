"""The draft as a document: its file, whether it is saved, undo, and a copy that outlives a crash."""

import asyncio
import json
import time
from collections import deque
from pathlib import Path
from secrets import token_hex
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from lab.atomic import replacing
from lab.paths import drafts_folder
from ui.kit.tasks import slot
from ui.workspace import Workspace

_ONE_EDIT_SECONDS = 0.7  # keystrokes this close together are undone together
_AUTOSAVE_MILLISECONDS = 400


class Document(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.path: Path | None = None
        self.recovered = False
        self.earlier: deque[dict[str, Any]] = deque(maxlen=100)
        self.later: list[dict[str, Any]] = []
        self._saved = self._current = workspace.draft
        self._edited_at = 0.0
        self._copy = _SafetyCopy(drafts_folder())
        self._writing = asyncio.Lock()
        self._timer = QTimer(self, interval=_AUTOSAVE_MILLISECONDS, singleShot=True)
        self._timer.timeout.connect(slot(self._autosave))
        workspace.draft_changed.connect(self._note_edit)
        workspace.clean_up.push_async_callback(self._close)
        if left := self._copy.left:
            self.path = Path(left["path"]) if left.get("path") else None
            self.recovered = True
            self._show(left["draft"])

    @property
    def title(self) -> str:
        return str(self._current.get("title") or "Untitled")

    @property
    def unsaved(self) -> bool:
        return self._current != self._saved

    def begin(self, data: dict[str, Any], path: Path | None) -> None:
        self.path, self._saved, self.recovered = path, data, False
        self.earlier.clear()
        self.later.clear()
        self._show(data)

    def mark_saved(self, data: dict[str, Any], path: Path) -> None:
        self.path, self._saved, self.recovered = path, data, False
        self._announce()

    def undo(self) -> None:
        if self.earlier:
            self.later.append(self._current)
            self._show(self.earlier.pop())

    def redo(self) -> None:
        if self.later:
            self.earlier.append(self._current)
            self._show(self.later.pop())

    def _show(self, data: dict[str, Any]) -> None:
        self._current, self._edited_at = data, 0.0
        self._workspace.set_draft(data)

    def _note_edit(self) -> None:
        if self._workspace.draft != self._current:
            if self._current and time.monotonic() - self._edited_at > _ONE_EDIT_SECONDS:
                self.earlier.append(self._current)
            self._current, self._edited_at = self._workspace.draft, time.monotonic()
            self.later.clear()
        self._announce()

    def _announce(self) -> None:
        if not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    async def _autosave(self) -> None:
        async with self._writing:
            content = {"path": str(self.path or ""), "draft": self._current} if self.unsaved else None
            await asyncio.to_thread(self._copy.write, content)

    async def _close(self) -> None:
        self._timer.stop()
        await self._autosave()
        self._copy.release()


class _SafetyCopy:
    """Each running copy of the program locks a file of its own. One that nobody holds was left behind, and is taken."""

    def __init__(self, folder: Path) -> None:
        self.left: dict[str, Any] | None = None
        for path in sorted(folder.glob("draft-*.json")):
            self._aim_at(path)
            if self._lock.tryLock(0) and (left := _read(path)):
                self.left = left
                return
            self.release()
        self._aim_at(folder / f"draft-{token_hex(6)}.json")

    def write(self, content: dict[str, Any] | None) -> None:
        if content is None:
            self._path.unlink(missing_ok=True)
            return
        with replacing(self._path) as draft:
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            draft.write_text(json.dumps(content, default=str), encoding="utf-8")

    def release(self) -> None:
        self._lock.unlock()

    def _aim_at(self, path: Path) -> None:
        self._path, self._lock = path, QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone


def _read(path: Path) -> dict[str, Any] | None:
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except OSError, ValueError:
        return None
    return content if isinstance(content, dict) and isinstance(content.get("draft"), dict) else None
