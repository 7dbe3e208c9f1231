"""Processes for work that would hold the interpreter's lock, and so stall the window, if a thread did it."""

import asyncio
import multiprocessing
import pkgutil
import signal
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from lab.errors import UserError

OnProgress = Callable[..., None]


class Workers:
    """Unlike a process pool's, a call here can be cancelled while it runs. Idle processes keep their imports."""

    def __init__(self, most: int = 2) -> None:
        self._places = asyncio.Semaphore(most)
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    async def run[Result](
        self,
        function: Callable[..., Result] | str,
        *arguments: Any,
        progress: OnProgress | None = None,
        **keywords: Any,
    ) -> Result:
        """Call a module-level function in another process. With `progress`, the function gets that keyword too.

        Named as "package.module:function", its module is not imported in the window's process.
        """
        async with self._places:
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
            try:
                outcome, value = await asyncio.to_thread(worker.call, function, arguments, keywords, progress)
            except BaseException:
                worker.stop()
                raise
            finally:
                self._busy.discard(worker)
            self._idle.append(worker)
        if outcome == "error":
            raise value
        return value

    def warm_up(self, module: str) -> None:
        """Start a process that imports the module, so that the first call does not wait for that."""
        if not (self._idle or self._busy):
            self._idle.append(_Worker(module))

    def close(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()
        self._idle.clear()


class _Worker:
    def __init__(self, *modules: str) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy Qt's threads and locks
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, modules), daemon=True)
        self._process.start()
        theirs.close()

    def call(
        self, function: Callable | str, arguments: tuple, keywords: dict, progress: OnProgress | None
    ) -> tuple[str, Any]:
        try:
            self._pipe.send((function, arguments, keywords, progress is not None))
            while True:
                outcome, value = self._pipe.recv()
                if outcome != "progress" or progress is None:
                    return outcome, value
                progress(*value)
        except (EOFError, OSError) as error:
            raise UserError("The work stopped before it was done, perhaps for lack of memory. Try again.") from error

    def stop(self) -> None:
        self._process.kill()


def _serve(pipe: Connection, modules: tuple[str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the window's to handle
    for module in modules:
        pkgutil.resolve_name(module)
    while True:
        try:
            function, arguments, keywords, reports = pipe.recv()
        except EOFError:
            return
        if reports:
            keywords["progress"] = lambda *state: pipe.send(("progress", state))
        try:
            function = pkgutil.resolve_name(function) if isinstance(function, str) else function
            pipe.send(("result", function(*arguments, **keywords)))
        except Exception as error:
            error.add_note(traceback.format_exc())  # the traceback itself cannot cross to the window's log
            pipe.send(("error", error))
