"""Sends Kubernetes events in the background. When it cannot keep up it drops them."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypeVar

import anyio
import structlog

from rayreconcile.actions import RecordEvent
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.execute.writer import send_with_retries
from rayreconcile.runtime.kube.client import Client, TokenBucket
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
        self._sender, self._backlog = anyio.create_memory_object_stream[_Report](BACKLOG)
        self._allowances: OrderedDict[tuple[str, str, Ref | None], TokenBucket] = OrderedDict()
        self._series: OrderedDict[_Report, _Series] = OrderedDict()

    def record(self, reporter: str, regarding: Ref, event: RecordEvent) -> None:
        now = time.monotonic()
        allowance = _recent(
            self._allowances,
            (regarding.uid, event.type, event.related),
            lambda: TokenBucket(rate=1 / REFILL_SECONDS, burst=BURST, now=now),
        )
        if allowance.available(now) and self._sender.statistics().current_buffer_used < BACKLOG:
            allowance.reserve(now)
            self._sender.send_nowait(_Report(reporter, regarding, event, datetime.now(UTC)))

    async def run(self) -> None:
        with self._backlog:
            async for report in self._backlog:
                try:
                    await self._send(report)
                except ApiError as error:
                    report_loss = log.debug if "NamespaceTerminating" in error.causes else log.warning
                    report_loss("event dropped", reason=report.event.reason, error=str(error))
                except Exception as error:  # A user's event may hold anything.
                    log.error("event dropped", reason=report.event.reason, error=repr(error))

    def close(self) -> None:
        """Lets `run` return once the backlog is sent."""
        self._sender.close()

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
