"""Progress and a way to cancel, for anything that takes over a second."""

import asyncio
from collections.abc import Awaitable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget
from shiboken6 import isValid

from ui.kit.controls import Button
from ui.kit.dialogs import Dialog
from ui.kit.layouts import column, row
from ui.kit.text import ElidedLabel

PATIENCE_SECONDS = 1.0
_STEPS = 1000  # Qt's bar counts in 32 bits, too few for the bytes of a model


class Progress:
    """Work calls this from any thread. Once the user has cancelled the call raises, which is how a thread stops."""

    def __init__(self) -> None:
        self.state: tuple[float, float, str] = (0, 0, "")
        self.cancelled = False

    def __call__(self, done: float, total: float, text: str = "") -> None:
        if self.cancelled:
            raise asyncio.CancelledError
        self.state = (done, total, text)


class Activity(QWidget):
    """A progress bar with Cancel, for a place in a page. It shows only while tracked work is slow."""

    appeared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.label = ElidedLabel(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.cancel_button = Button("Cancel", self.cancel)
        self.setLayout(row((column(self.label, self.bar, gap=6), 1), self.cancel_button, gap=16))
        self.hide()
        self._work: asyncio.Future | None = None
        self._progress = Progress()
        self._text = ""
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._draw)

    async def track[Result](self, text: str, work: Awaitable[Result], progress: Progress | None = None) -> Result:
        """The work's result. Cancel raises `asyncio.CancelledError`, which ends a spawned caller quietly."""
        self._work = future = asyncio.ensure_future(work)
        self._progress = progress = progress or Progress()
        self._text = text
        try:
            await asyncio.wait([future], timeout=PATIENCE_SECONDS)
            if not future.done() and self._work is future:
                self._draw()
                self._timer.start()
                self.show()
                self.appeared.emit()
            return await future
        except asyncio.CancelledError:
            progress.cancelled = True
            future.cancel()
            raise
        finally:
            if self._work is future and isValid(self):
                self._timer.stop()
                self.hide()

    def cancel(self) -> None:
        if self._work is not None:
            self._work.cancel()

    def _draw(self) -> None:
        done, total, text = self._progress.state
        self.label.setText(text or self._text)
        self.bar.setRange(0, _STEPS if total else 0)
        self.bar.setValue(round(_STEPS * done / total) if total else 0)


async def with_progress[Result](
    parent: QWidget, title: str, work: Awaitable[Result], progress: Progress | None = None
) -> Result:
    """As `Activity.track`, in a dialog."""
    activity = Activity()
    dialog = Dialog(parent, title, activity, accept=None, reject=None)
    activity.appeared.connect(dialog.open)
    dialog.rejected.connect(activity.cancel)
    try:
        return await activity.track("Working…", work, progress)
    finally:
        if isValid(dialog):
            dialog.hide()
            dialog.deleteLater()
