"""One endpoint as all sessions share it: its connection, its limit on requests at once, and its pauses."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Protocol

from lab.models.endpoints import Endpoint
from lab.models.providers import Provider
from lab.models.responses import NO_RESPONSE, Response
from lab.models.slots import Slots
lazy from lab.models.connection import Connection

_LOOK_UP_SECONDS = 15


class Wire(Protocol):
    async def complete(self, body: dict[str, Any]) -> Response: ...

    async def get(self, path: str) -> Response: ...

    async def close(self) -> None: ...


class Server:
    def __init__(
        self,
        connect: Callable[[], Wire],
        provider: Provider,
        *,
        concurrency: int | None = None,
        timeout: float | None = None,
        deadline: float = 120,
    ) -> None:
        self.provider = provider
        self.concurrency = concurrency or provider.concurrency
        self.timeout = timeout or provider.timeout
        self.deadline = deadline
        self._connect = connect
        self._wire: Wire | None = None
        self._connecting = asyncio.Lock()
        self._slots = Slots(self.concurrency)
        self._paused_until = {False: 0.0, True: 0.0}  # by whether a request is in the background

    @classmethod
    def at(cls, name: str, endpoint: Endpoint) -> Server:
        def connect() -> Wire:
            return Connection(name, endpoint)

        return cls(
            connect,
            endpoint.preset,
            concurrency=endpoint.concurrency,
            timeout=endpoint.timeout,
            deadline=endpoint.deadline,
        )

    @asynccontextmanager
    async def slot(self, background: bool = False) -> AsyncIterator[None]:
        """Wait until a request may be sent. The time in this queue is no part of a call or its timeout."""
        await self._connected()
        async with self._slots.borrow() if background else self._slots.take():
            while (wait := self._paused_until[background] - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            yield

    def pause(self, seconds: float, background: bool) -> None:
        """A Retry-After is meant for the whole account, but one that a shadow drew holds back only shadows."""
        for held in {True, background}:
            self._paused_until[held] = max(self._paused_until[held], time.monotonic() + seconds)

    async def complete(self, body: dict[str, Any]) -> Response:
        wire = await self._connected()
        try:
            async with asyncio.timeout(self.timeout):
                return await wire.complete(body)
        except TimeoutError:
            return Response(NO_RESPONSE, f"no answer within {self.timeout:g} s")

    async def get(self, path: str) -> Response:
        wire = await self._connected()
        try:
            async with asyncio.timeout(min(self.timeout, _LOOK_UP_SECONDS)):
                return await wire.get(path)
        except TimeoutError:
            return Response(NO_RESPONSE, "no answer in time")

    async def close(self) -> None:
        wire, self._wire = self._wire, None
        if wire is not None:
            await wire.close()

    async def _connected(self) -> Wire:
        if self._wire is None:
            async with self._connecting:
                self._wire = self._wire or await asyncio.to_thread(self._connect)
        return self._wire
