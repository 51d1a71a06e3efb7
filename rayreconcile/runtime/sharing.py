"""Divides what is scarce among namespaces: passes, connections, threads and rates."""

import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import TypeVar

import anyio

OVERDRAFT = 4

Item = TypeVar("Item")


class Shares:
    """Places that one namespace may fill while it is alone.

    Nothing can be taken back from a slow holder. So a namespace that has less than an equal share gets
    a place even when all are in use, until there are `overdraft` times as many.
    """

    def __init__(self, places: int, overdraft: int = OVERDRAFT) -> None:
        self._places = places
        self._most = places * overdraft
        self._held: dict[str, int] = {}
        self._total = 0

    def take(self, namespaces: Iterable[str]) -> str | None:
        """Gives a place to the first of these that may have one."""
        for namespace in namespaces if self._total < self._most else ():
            held = self._held.get(namespace, 0)
            if self._total < self._places or not held or held < self._places // len(self._held):
                self._held[namespace] = held + 1
                self._total += 1
                return namespace
        return None

    def release(self, namespace: str) -> None:
        self._total -= 1
        self._held[namespace] -= 1
        if not self._held[namespace]:
            del self._held[namespace]


class Waiting(dict[str, OrderedDict[Item, None]]):
    """A line for each namespace, in which an item stands once. The namespace served last comes last."""

    def add(self, namespace: str, item: Item) -> None:
        if namespace not in self:
            self[namespace] = OrderedDict()
        self[namespace][item] = None

    def discard(self, namespace: str, item: Item) -> None:
        if item in (line := self.get(namespace, OrderedDict())):
            del line[item]
            if not line:
                del self[namespace]

    def serve(self, namespace: str) -> Item:
        line = self.pop(namespace)
        item, _ = line.popitem(last=False)
        if line:
            self[namespace] = line
        return item

    def total(self) -> int:
        return sum(map(len, self.values()))


class Turns:
    """A semaphore whose places are `Shares`."""

    def __init__(self, places: int, overdraft: int = OVERDRAFT) -> None:
        self._shares = Shares(places, overdraft)
        self._waiting: Waiting[anyio.Event] = Waiting()

    async def acquire(self, namespace: str, timeout: float | None = None) -> None:
        if self._shares.take((namespace,)) is not None:
            return
        self._waiting.add(namespace, granted := anyio.Event())
        try:
            with anyio.fail_after(timeout):
                await granted.wait()
        except BaseException:
            self._waiting.discard(namespace, granted)
            if granted.is_set():
                self.release(namespace)
            raise

    def release(self, namespace: str) -> None:
        self._shares.release(namespace)
        while (served := self._shares.take(self._waiting)) is not None:
            self._waiting.serve(served).set()

    @asynccontextmanager
    async def turn(self, namespace: str) -> AsyncIterator[None]:
        await self.acquire(namespace)
        try:
            yield
        finally:
            self.release(namespace)


class TokenBucket:
    def __init__(self, *, rate: float, burst: int, now: float) -> None:
        self._rate = rate
        self._burst = burst
        self._tokens = float(burst)
        self._counted_at = now

    def available(self, now: float) -> bool:
        self._tokens = min(self._burst, self._tokens + (now - self._counted_at) * self._rate)
        self._counted_at = now
        return self._tokens >= 1

    def reserve(self, now: float) -> float:
        """Takes a token, and returns how long to wait before using it."""
        self.available(now)
        self._tokens -= 1
        return max(0.0, -self._tokens / self._rate)


class SharedRate:
    """Once the bucket is empty, namespaces get its tokens in turn."""

    def __init__(self, bucket: TokenBucket) -> None:
        self._bucket = bucket
        self._turns = Turns(1, overdraft=1)

    async def wait(self, namespace: str) -> None:
        if self._bucket.available(now := time.monotonic()):
            self._bucket.reserve(now)
            return
        async with self._turns.turn(namespace):
            await anyio.sleep(self._bucket.reserve(time.monotonic()))
