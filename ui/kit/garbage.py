"""Garbage is collected on the window's thread alone."""

import asyncio
import gc
import sys

_SECONDS = 0.1
_MOST_YOUNG = 10_000  # objects; a longer list would stall the window
_GROWTH = 1.25  # as in Python itself: a full collection is slow, so it waits until memory has grown this much


def collect_only_on(loop: asyncio.AbstractEventLoop) -> None:
    """Python collects on whichever thread allocates, and a Qt object destroyed on another thread crashes Qt."""
    survivors = 0

    def collect() -> None:
        nonlocal survivors
        loop.call_later(_SECONDS, collect)
        counts, limits = gc.get_count(), gc.get_threshold()
        if counts[2] > limits[2] and sys.getallocatedblocks() > _GROWTH * survivors:
            gc.collect()
            survivors = sys.getallocatedblocks()
        elif counts[0] > _MOST_YOUNG:
            gc.collect(1 if counts[1] > limits[1] else 0)

    gc.disable()
    loop.call_later(_SECONDS, collect)
