"""The one event loop of Qt and asyncio.

qasync makes a Qt timer for every callback and a notifier for every socket, and Qt searches lists of both. That is too
slow for a full room, so here each kind shares one.
"""

import asyncio
import heapq
import selectors
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from math import ceil
from time import monotonic
from typing import Any

from PySide6.QtCore import QSocketNotifier, Qt, QTimer
from qasync import QEventLoop

_LONGEST_TURN = 0.005  # seconds, before Qt may paint and take input again
_LONGEST_WAIT = 60_000  # milliseconds


class Loop(QEventLoop):
    def __init__(self) -> None:
        self._due: deque[asyncio.Handle] = deque()
        self._later: list[asyncio.TimerHandle] = []
        self._purge_at = 0
        self._idle = True
        self._polling = False
        self._turns = QTimer(interval=0)
        self._turns.timeout.connect(self._take_turn)
        self._alarm = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._alarm.timeout.connect(self._ring)
        self._readers = selectors.DefaultSelector()
        self._readable: QSocketNotifier | None = None
        super().__init__()
        self.set_default_executor(ThreadPoolExecutor(16))  # qasync's own loses a thread whose work is cancelled

    def call_soon(self, callback: Callable[..., object], *args: Any, context: Context | None = None) -> asyncio.Handle:
        handle = asyncio.Handle(callback, args, self, context)
        self._queue(handle)
        return handle

    def call_later(
        self, delay: float, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.TimerHandle:
        return self.call_at(self.time() + delay, callback, *args, context=context)

    def call_at(
        self, when: float, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.TimerHandle:
        if len(self._later) > self._purge_at:
            self._later = sorted(handle for handle in self._later if not handle.cancelled())
            self._purge_at = 2 * len(self._later) + 100
        handle = asyncio.TimerHandle(when, callback, args, self, context)
        heapq.heappush(self._later, handle)
        if self._later[0] is handle:
            self._set_alarm()
        return handle

    def close(self) -> None:
        super().close()
        self._turns.stop()
        self._alarm.stop()
        if self._readable:
            self._readable.setEnabled(False)
        self._readers.close()

    # Windows never calls these two: its loop reads through completion ports.
    def _add_reader(self, fd: int, callback: Callable[..., object], *args: Any, context: Context | None = None) -> None:
        if self._readable is None:
            self._readable = QSocketNotifier(self._readers.fileno(), QSocketNotifier.Type.Read)
            self._readable.activated.connect(self._read)
        self._remove_reader(fd)
        self._readers.register(fd, selectors.EVENT_READ, asyncio.Handle(callback, args, self, context))

    def _remove_reader(self, fd: int) -> bool:
        if fd not in (self._readers.get_map() or ()):
            return False
        self._readers.unregister(fd).data.cancel()
        return True

    def _read(self) -> None:
        if not self._polling:
            self._polling = True
            self.call_soon(self._poll)

    def _poll(self) -> None:
        """It waits its turn in the queue, so by then the sockets that it last found have been read."""
        self._polling = False
        self._due.extend(key.data for key, _ in self._readers.select(0))

    def _queue(self, handle: asyncio.Handle) -> None:
        self._due.append(handle)
        if self._idle and not self.is_closed():
            self._idle = False
            self._turns.start()

    def _take_turn(self) -> None:
        due, until = self._due, monotonic() + _LONGEST_TURN
        while due and monotonic() < until:
            handle = due.popleft()
            if not handle.cancelled():
                handle._run()
        if not due:
            self._idle = True
            self._turns.stop()
        else:
            self._turns.start()  # anew, so that Qt's overdue timers go first

    def _ring(self) -> None:
        while self._later and self._later[0].when() <= self.time():
            self._queue(heapq.heappop(self._later))
        self._set_alarm()

    def _set_alarm(self) -> None:
        if self._later:
            self._alarm.start(ceil(min(max(0, self._later[0].when() - self.time()) * 1000, _LONGEST_WAIT)))
