"""The work queue. It holds keys, never events, and takes the time as an argument."""

import heapq
import math

from rayreconcile.runtime.cache.store import Key
from rayreconcile.runtime.sharing import Shares, Waiting

REST_PER_CPU_SECOND = 9
ROUND_TRIPS_RESTED = 4
LONGEST_REST_SECONDS = 1
CHANGES_PER_BACKGROUND_KEY = 7


class Throttle:
    """Rests an object between passes, so that a stream of changes cannot fill the core."""

    __slots__ = ("last_cost", "rested_at")

    def __init__(self) -> None:
        self.rested_at = 0.0
        self.last_cost = 0.0

    def spent(self, cpu_seconds: float, now: float) -> None:
        # One dear pass says little: it may have met a garbage collection, or a model's first use.
        cost, self.last_cost = min(cpu_seconds, self.last_cost), cpu_seconds
        self.rested_at = now + min(REST_PER_CPU_SECOND * cost, LONGEST_REST_SECONDS)

    def waited(self, latency: float, now: float) -> None:
        """After a pass with nothing to do. A busy server's changes trickle in, and are then read together."""
        self.rested_at = max(self.rested_at, now + min(ROUND_TRIPS_RESTED * latency, LONGEST_REST_SECONDS))


class WorkQueue:
    """A key waits at most once and is held by at most one pass. Adds during a pass cause one more.

    Namespaces take turns, and share the `concurrency`. Only 1 is never exceeded: handlers may rely on that.
    """

    def __init__(self, concurrency: int) -> None:
        self._shares = Shares(concurrency) if concurrency > 1 else Shares(1, overdraft=1)
        self._held: set[Key] = set()
        self._changed: Waiting[Key] = Waiting()
        self._background: Waiting[Key] = Waiting()
        self._changes_in_a_row = 0
        self._again: set[Key] = set()
        self._due: dict[Key, float] = {}
        self._timers: list[tuple[float, Key]] = []

    def __len__(self) -> int:
        return self._changed.total() + self._background.total()

    def is_busy(self, key: Key) -> bool:
        """Whether it is in a pass, or a change waits for one."""
        return key in self._held or key in self._changed.get(key[0], ())

    def add(self, key: Key, *, background: bool = False) -> None:
        """Background keys, those of the first list or of a resync, get few turns among real changes."""
        if key in self._held:
            self._again.add(key)
        elif not background:
            self._background.discard(key[0], key)
            self._changed.add(key[0], key)
        elif key not in self._changed.get(key[0], ()):
            self._background.add(key[0], key)

    def add_at(self, key: Key, when: float) -> None:
        """The earliest time wins, and any pass over the key cancels it."""
        if when < self._due.get(key, math.inf):
            self._due[key] = when
            heapq.heappush(self._timers, (when, key))
            if len(self._timers) > 2 * len(self._due) + 64:  # Cancelled timers would pile up.
                self._timers = sorted((due, each) for each, due in self._due.items())

    def take(self, now: float) -> Key | None:
        while self.next_due() <= now:
            _, key = heapq.heappop(self._timers)
            del self._due[key]
            self.add(key)
        overdue = self._changes_in_a_row >= CHANGES_PER_BACKGROUND_KEY
        for waiting in (self._background, self._changed) if overdue else (self._changed, self._background):
            if (namespace := self._shares.take(waiting)) is not None:
                self._changes_in_a_row = self._changes_in_a_row + 1 if waiting is self._changed else 0
                key = waiting.serve(namespace)
                self._due.pop(key, None)
                self._held.add(key)
                return key
        return None

    def release(self, key: Key) -> None:
        self._held.remove(key)
        self._shares.release(key[0])
        if key in self._again:
            self._again.remove(key)
            self.add(key)

    def next_due(self) -> float:
        while self._timers and self._due.get(self._timers[0][1]) != self._timers[0][0]:
            heapq.heappop(self._timers)
        return self._timers[0][0] if self._timers else math.inf
