"""The time for which this process may change the world."""

import math
import time

import anyio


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
