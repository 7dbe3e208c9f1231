"""Several coroutines as one."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Any


async def together[T](work: Sequence[Coroutine[Any, Any, T]]) -> list[T]:
    """Run at once. The first error cancels the rest and is raised as itself."""
    if len(work) == 1:
        return [await work[0]]
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(each) for each in work]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]
