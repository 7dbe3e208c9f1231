"""The session's own time. It stands still during a pause, while the disk is full and while the computer sleeps."""

import asyncio
from time import monotonic

TICK = 0.1
_LONGEST_GAP = 1.0


class Clock:
    def __init__(self) -> None:
        self.paused = False
        self._elapsed = 0.0
        self._read = monotonic()
        self._running = asyncio.Event()
        self._running.set()

    def now(self) -> float:
        """Read at every tick, so a longer gap means that the computer slept or hung: nobody could answer then."""
        real = monotonic()
        if not self.paused:
            self._elapsed += min(real - self._read, _LONGEST_GAP)
        self._read = real
        return self._elapsed

    def set_paused(self, paused: bool) -> None:
        self.now()
        self.paused = paused
        if paused:
            self._running.clear()
        else:
            self._running.set()

    async def running(self) -> None:
        await self._running.wait()

    async def until(self, moment: float) -> None:
        while (left := moment - self.now()) > 0:
            await asyncio.sleep(min(left, _LONGEST_GAP))
            await self.running()
