"""An event loop whose waits take no time, and the clocks that go with it."""

import asyncio
import selectors
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

START = datetime(2030, 1, 1, tzinfo=UTC)
_TURN_SECONDS = 1e-5
_READERS_OF_THE_DATE = (
    "rayreconcile.dashboard.pollers",
    "rayreconcile.runtime.cache.informers",
    "rayreconcile.runtime.cache.reader",
    "rayreconcile.runtime.execute.executor",
)


class Clock(selectors.SelectSelector):
    """Stands where the loop would wait for sockets, and jumps to the next timer."""

    seconds = 1000.0

    def select(self, timeout=None):
        self.seconds += max(timeout, _TURN_SECONDS)
        return []

    def now(self, _zone=None):
        return START + timedelta(seconds=self.seconds)


async def _in_place(function, *arguments, **_):
    """While a real thread computed, this clock would race ahead."""
    return function(*arguments)


@contextmanager
def virtual_time():
    clock = Clock()
    with ExitStack() as stack:
        stack.enter_context(patch("time.monotonic", lambda: clock.seconds))
        stack.enter_context(patch("time.thread_time", lambda: clock.seconds))
        stack.enter_context(patch("rayreconcile.runtime.computing.run_sync", _in_place))
        for module in _READERS_OF_THE_DATE:
            stack.enter_context(patch(f"{module}.datetime", clock))
        yield clock, stack.enter_context(closing(asyncio.SelectorEventLoop(clock)))
