"""Sends Kubernetes events in the background. When it cannot keep up it drops them.

Each namespace has a backlog and a sender of its own, so neither a flood nor a slow webhook holds up others.
"""

import math
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypeVar

import anyio
import structlog

from rayreconcile.actions import RecordEvent
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.execute.writer import send_with_retries
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import (
    EVENTS,
    MERGE_PATCH,
    Request,
    event_name,
    event_namespace,
    event_request,
    micro_time,
    path_of,
)
from rayreconcile.runtime.sharing import TokenBucket
from rayreconcile_api.meta import Ref

BACKLOG = 10_000
REMEMBERED = 4096
BURST = 25
REFILL_SECONDS = 300

log = structlog.get_logger("events")

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class _Report:
    reporter: str
    regarding: Ref
    event: RecordEvent
    when: datetime = field(compare=False)
    """A backlog delays the sending. Repeats differ only in this."""


@dataclass(slots=True)
class _Series:
    name: str
    count: int = 0


class EventRecorder:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._backlogs: dict[str, deque[_Report]] = {}
        self._unsent = 0
        self._announce, self._new_backlogs = anyio.create_memory_object_stream[str](math.inf)
        self._allowances: OrderedDict[tuple[str, str, Ref | None], TokenBucket] = OrderedDict()
        self._series: OrderedDict[_Report, _Series] = OrderedDict()

    def record(self, reporter: str, regarding: Ref, event: RecordEvent) -> None:
        now = time.monotonic()
        allowance = _recent(
            self._allowances,
            (regarding.uid, event.type, event.related),
            lambda: TokenBucket(rate=1 / REFILL_SECONDS, burst=BURST, now=now),
        )
        namespace = event_namespace(regarding)
        if allowance.available(now) and self._make_room(namespace):
            allowance.reserve(now)
            if namespace not in self._backlogs:
                self._backlogs[namespace] = deque()
                self._announce.send_nowait(namespace)
            self._backlogs[namespace].append(_Report(reporter, regarding, event, datetime.now(UTC)))
            self._unsent += 1

    def _make_room(self, namespace: str) -> bool:
        """The longest backlog gives way."""
        if self._unsent < BACKLOG:
            return True
        longest = max(self._backlogs.values(), key=len)
        if len(longest) <= len(self._backlogs.get(namespace, ())):
            return False
        longest.pop()
        self._unsent -= 1
        return True

    async def run(self) -> None:
        async with self._new_backlogs, anyio.create_task_group() as senders:
            async for namespace in self._new_backlogs:
                senders.start_soon(self._send_backlog, namespace, name=f"events of {namespace}")

    async def _send_backlog(self, namespace: str) -> None:
        while backlog := self._backlogs[namespace]:
            report = backlog.popleft()
            self._unsent -= 1
            try:
                await self._send(report)
            except ApiError as error:
                report_loss = log.debug if "NamespaceTerminating" in error.causes else log.warning
                report_loss("event dropped", reason=report.event.reason, error=str(error))
            except Exception as error:  # A user's event may hold anything.
                log.error("event dropped", reason=report.event.reason, error=repr(error))
        del self._backlogs[namespace]

    def close(self) -> None:
        """Lets `run` return once the backlog is sent."""
        self._announce.close()

    async def _send(self, report: _Report) -> None:
        series = _recent(self._series, report, lambda: _Series(event_name(report.regarding)))
        series.count += 1
        if series.count > 1:
            try:
                path = path_of(Ref(EVENTS, event_namespace(report.regarding), series.name))
                repeat = {"series": {"count": series.count, "lastObservedTime": micro_time(report.when)}}
                await send_with_retries(self._client, Request("PATCH", path, repeat, MERGE_PATCH))
                return
            except ApiError as error:
                if error.code != 404:  # Events expire, and the series then begins anew.
                    raise
                series.count = 1
        request = event_request(report.reporter, report.regarding, report.event, report.when, series.name)
        await send_with_retries(self._client, request)


def _recent(cache: OrderedDict[Key, Value], key: Key, make: Callable[[], Value]) -> Value:
    cache[key] = cache.pop(key, None) or make()
    if len(cache) > REMEMBERED:
        cache.popitem(last=False)
    return cache[key]
