"""Calls users' functions so that none can block the event loop, or end the task that called it."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import isawaitable, iscoroutinefunction
from typing import Any

import anyio
import anyio.to_thread


async def call_anywhere(function: Callable[[Any], Any], argument: Any) -> Any:
    """A plain function runs on a thread, since it may block. It does not wait for others' threads."""
    with stray_cancellation_as_error():
        if iscoroutinefunction(function):
            return await function(argument)
        limiter = anyio.CapacityLimiter(1)
        result = await anyio.to_thread.run_sync(function, argument, abandon_on_cancel=True, limiter=limiter)
        return await result if isawaitable(result) else result


@contextmanager
def stray_cancellation_as_error() -> Iterator[None]:
    """Awaiting a cancelled future looks like being cancelled, which would end our task without a word."""
    try:
        yield
    except asyncio.CancelledError as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise RuntimeError("it awaited something that was cancelled") from error
