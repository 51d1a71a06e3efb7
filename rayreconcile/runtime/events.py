"""Sends Kubernetes events in the background. When it cannot keep up it drops them."""

import socket
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

import anyio
import structlog

from rayreconcile.actions import RecordEvent
from rayreconcile.runtime.client import Client, TokenBucket
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.requests import MERGE_PATCH, Request, path_of
from rayreconcile.runtime.writes import send_patiently
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.meta import Ref

EVENTS = Resource("events.k8s.io/v1", "Event", "events")
BACKLOG = 1000
REMEMBERED = 4096
BURST = 25
REFILL_SECONDS = 300
NOTE_BYTES = 1024

log = structlog.get_logger("events")

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class _Report:
    reporter: str
    regarding: Ref
    event: RecordEvent


@dataclass(slots=True)
class _Series:
    name: str
    count: int = 0


class EventRecorder:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._sender, self._backlog = anyio.create_memory_object_stream[_Report](BACKLOG)
        self._allowances: OrderedDict[tuple[str, str], TokenBucket] = OrderedDict()
        self._series: OrderedDict[_Report, _Series] = OrderedDict()

    def record(self, reporter: str, regarding: Ref, event: RecordEvent) -> None:
        now = time.monotonic()
        allowance = _recent(
            self._allowances,
            (regarding.uid, event.type),
            lambda: TokenBucket(rate=1 / REFILL_SECONDS, burst=BURST, now=now),
        )
        if allowance.available(now) and self._sender.statistics().current_buffer_used < BACKLOG:
            allowance.reserve(now)
            self._sender.send_nowait(_Report(reporter, regarding, event))

    async def run(self) -> None:
        with self._backlog:
            async for report in self._backlog:
                try:
                    await self._send(report)
                except ApiError as error:
                    report_loss = log.debug if "NamespaceTerminating" in error.causes else log.warning
                    report_loss("event dropped", reason=report.event.reason, error=str(error))

    def close(self) -> None:
        """Lets `run` return once the backlog is sent."""
        self._sender.close()

    async def _send(self, report: _Report) -> None:
        namespace = report.regarding.namespace
        series = _recent(
            self._series, report, lambda: _Series(f"{report.regarding.name[:200]}.{time.time_ns():x}")
        )
        series.count += 1
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        repeat = {"series": {"count": series.count, "lastObservedTime": now}} if series.count > 1 else {}
        if repeat:
            try:
                path = path_of(Ref(EVENTS, namespace, series.name))
                await send_patiently(self._client, Request("PATCH", path, repeat, MERGE_PATCH))
                return
            except ApiError as error:
                if error.code != 404:  # Events expire.
                    raise
        manifest = _manifest(report, series.name, now) | repeat
        await send_patiently(self._client, Request("POST", EVENTS.path(namespace), manifest))


def _recent(cache: OrderedDict[Key, Value], key: Key, make: Callable[[], Value]) -> Value:
    cache[key] = cache.pop(key, None) or make()
    if len(cache) > REMEMBERED:
        cache.popitem(last=False)
    return cache[key]


def _manifest(report: _Report, name: str, now: str) -> Json:
    regarding, event = report.regarding, report.event
    return {
        "apiVersion": EVENTS.api_version,
        "kind": EVENTS.kind,
        "metadata": {"name": name, "namespace": regarding.namespace},
        "eventTime": now,
        "reportingController": report.reporter,
        "reportingInstance": f"{report.reporter}-{socket.gethostname()}"[:128],
        "type": event.type,
        "reason": event.reason,
        "action": event.action,
        "note": event.message.encode()[:NOTE_BYTES].decode(errors="ignore"),
        "regarding": {
            "apiVersion": regarding.resource.api_version,
            "kind": regarding.resource.kind,
            "namespace": regarding.namespace,
            "name": regarding.name,
            "uid": regarding.uid,
        },
    }
