"""The time for which this process may change the world."""

import math
import time

import aiohttp
import anyio

_Sending = aiohttp.TraceRequestHeadersSentParams | aiohttp.TraceRequestChunkSentParams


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

    def guard(self) -> aiohttp.TraceConfig:
        """Makes a session check each write when it has its connection, and nothing is left to wait for.

        A request without a body leaves right after the first hook. One with a body leaves whole after the
        second, which may run a turn of the event loop later.
        """

        async def check(_session: object, _context: object, sending: _Sending) -> None:
            if sending.method != "GET":
                await self.require()

        hooks = aiohttp.TraceConfig()
        hooks.on_request_headers_sent.append(check)
        hooks.on_request_chunk_sent.append(check)
        return hooks
