"""Garbage is collected on the window's thread alone, in portions that do not stall it."""

import asyncio
import gc
import sys

_SECONDS = 0.1
_THRESHOLDS = (10_000, 1, 600)  # as Python's own: objects, then collections of the generation before
_MANY_MODULES = 20


def collect_only_on(loop: asyncio.AbstractEventLoop) -> None:
    """Python collects on whichever thread allocates, and a Qt object destroyed on another thread crashes Qt."""
    modules = 0

    def collect() -> None:
        nonlocal modules
        loop.call_later(_SECONDS, collect)
        counts = gc.get_count()
        if len(sys.modules) > modules + _MANY_MODULES:
            modules = len(sys.modules)
            gc.freeze()  # what imports make is never garbage, and searching it takes 150 ms
        elif counts[0] > _THRESHOLDS[0]:
            gc.collect(max(generation for generation in range(3) if counts[generation] > _THRESHOLDS[generation]))

    gc.disable()
    loop.call_later(_SECONDS, collect)
