"""Waiting for whichever of several things happens first."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio

Result = TypeVar("Result")


async def race(*contenders: Callable[[], Awaitable[Result]]) -> Result:
    """The result, or the very exception, of the first to end. The others are cancelled."""
    results: list[Result] = []
    errors: list[Exception] = []

    async def contend(contender: Callable[[], Awaitable[Result]]) -> None:
        try:
            results.append(await contender())
        except Exception as error:
            errors.append(error)
        tasks.cancel_scope.cancel()

    async with anyio.create_task_group() as tasks:
        for each in contenders:
            tasks.start_soon(contend, each)
    if errors:
        raise errors[0]
    return results[0]
