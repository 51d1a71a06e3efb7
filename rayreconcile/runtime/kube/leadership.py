"""The time for which this process may change the world."""

import math
import time

import aiohttp
import anyio
from aiohttp.abc import AbstractStreamWriter


class Leadership:
    """Endless until an election sets its end."""

    def __init__(self) -> None:
        self.ends_at = math.inf

    @property
    def remaining(self) -> float:
        return self.ends_at - time.monotonic()

    async def require(self) -> None:
        """Comes before every write, since a process that was paused may wake up as a former leader."""
        if self.remaining <= 0:
            await anyio.sleep_forever()  # The election is about to notice, and to cancel all work.

    def guarded(self, method: str, body: bytes | None) -> aiohttp.Payload | None:
        """The `data` of a request. A write is checked when it has its connection, just before it leaves.

        aiohttp holds the headers back until the body comes, so a write without one gets an empty one.
        """
        return None if method == "GET" else _GuardedBody(body or b"", self)


class _GuardedBody(aiohttp.BytesPayload):
    def __init__(self, body: bytes, leadership: Leadership) -> None:
        super().__init__(body)
        self._leadership = leadership

    async def write_with_length(self, writer: AbstractStreamWriter, content_length: int | None) -> None:
        await self._leadership.require()
        await super().write_with_length(writer, content_length)
