"""Keeps long computations off the event loop, where every other namespace would wait for them."""

import time
from collections.abc import Callable
from typing import TypeVar

from anyio.to_thread import run_sync

from rayreconcile.runtime.sharing import Turns

LARGE_INPUT = 64 * 2**10
"""Bytes that may take long to work through."""
LONG_SECONDS = 0.02
THREADS = 2
THREADED_PER_CPU_SECOND = 20

Value = TypeVar("Value")


class Computations:
    """Runs pure functions. A short one runs in place, since a thread would cost more than it does.

    One that is expected to be long runs on a thread, which the interpreter interrupts for the event loop.
    So does, for a while, all work of a namespace that has just had a long one. A namespace has one thread
    at most, and so the memory of one such computation.
    """

    def __init__(self) -> None:
        self._threads = Turns(1, overdraft=THREADS)
        self._threaded_until: dict[str, float] = {}

    async def run(self, namespace: str, function: Callable[[], Value], *, long: bool) -> tuple[Value, float]:
        """Returns the value, and the CPU seconds that it took."""
        if long or time.monotonic() < self._threaded_until.get(namespace, 0):
            async with self._threads.turn(namespace):
                value, cost = await run_sync(_timed, function, abandon_on_cancel=True)
        else:
            value, cost = _timed(function)
        if cost > LONG_SECONDS:
            now = time.monotonic()
            current = {each: until for each, until in self._threaded_until.items() if until > now}
            until = max(current.get(namespace, 0), now + THREADED_PER_CPU_SECOND * cost)
            self._threaded_until = current | {namespace: until}
        return value, cost


def _timed(function: Callable[[], Value]) -> tuple[Value, float]:
    began = time.thread_time()
    return function(), time.thread_time() - began
