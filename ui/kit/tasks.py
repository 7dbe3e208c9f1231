"""Coroutines started from Qt's slots."""

import asyncio
import inspect
import sys
from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtCore import QObject

_RUNNING: set[asyncio.Task] = set()  # asyncio itself holds tasks only weakly


def spawn[Result](coroutine: Coroutine[Any, Any, Result], owner: QObject | None = None) -> asyncio.Task[Result]:
    """Start a coroutine whose errors reach the user as a slot's do. It is cancelled when its owner is destroyed."""
    task = asyncio.get_event_loop().create_task(coroutine)
    _RUNNING.add(task)
    task.add_done_callback(_finish)
    if owner is not None:
        connection = owner.destroyed.connect(lambda: task.cancel())
        task.add_done_callback(lambda _: QObject.disconnect(connection) if connection else None)
    return task


def slot(action: Callable[[], object]) -> Callable[..., None]:
    """A slot that drops the signal's arguments and calls `action`, which may be a coroutine function."""

    def call(*_arguments: object) -> None:
        result = action()
        if inspect.iscoroutine(result):
            spawn(result)

    return call


class Latest:
    """Work of which only the newest request matters, such as a preview: each start cancels the one before."""

    def __init__(self, owner: QObject, delay: float = 0) -> None:
        self._owner = owner
        self._delay = delay
        self._task: asyncio.Task | None = None

    def start(self, action: Callable[[], Coroutine[Any, Any, object]]) -> asyncio.Task:
        self.cancel()
        self._task = spawn(self._after_delay(action), self._owner)
        return self._task

    def cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()

    async def _after_delay(self, action: Callable[[], Coroutine[Any, Any, object]]) -> None:
        await asyncio.sleep(self._delay)
        await action()


def _finish(task: asyncio.Task) -> None:
    _RUNNING.discard(task)
    if not task.cancelled() and (error := task.exception()) is not None:
        sys.excepthook(type(error), error, error.__traceback__)
