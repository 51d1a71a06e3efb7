"""Runs OpenTelemetry's exporters. Each reads its own `OTEL_*` variables, and works on a thread."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import entry_points, version
from typing import Any

import anyio
import structlog
from anyio.abc import TaskStatus
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from prometheus_client import CollectorRegistry

from rayreconcile.runtime.telemetry import Telemetry
from rayreconcile.runtime.telemetry.bridge import as_metrics_data
from rayreconcile.runtime.telemetry.tracing import RecordedSpans

FLUSH_SECONDS = 2
METRIC_INTERVAL_MILLISECONDS = 60_000

log = structlog.get_logger("telemetry")


async def export_traces(telemetry: Telemetry, names: Sequence[str], *, task_status: TaskStatus[None]) -> None:
    provider = TracerProvider(resource=_resource(), shutdown_on_exit=False)
    for exporter in _exporters("traces", names):
        provider.add_span_processor(BatchSpanProcessor(exporter))
    telemetry.spans = RecordedSpans(provider.get_tracer("rayreconcile"))
    task_status.started()
    try:
        await anyio.sleep_forever()
    finally:
        with anyio.move_on_after(FLUSH_SECONDS, shield=True):
            await _in_background(provider.shutdown)


async def export_metrics(registry: CollectorRegistry, names: Sequence[str]) -> None:
    exporters, resource, began = list(_exporters("metrics", names)), _resource(), time.time_ns()
    given = os.environ.get("OTEL_METRIC_EXPORT_INTERVAL", "")
    milliseconds = int(given) if given.isdecimal() and int(given) else METRIC_INTERVAL_MILLISECONDS
    while exporters:
        await anyio.sleep(milliseconds / 1000)
        # Collected here, because the caches belong to the event loop.
        data = as_metrics_data(registry.collect(), resource, since=began, now=time.time_ns())
        for exporter in exporters:
            await _in_background(partial(exporter.export, data))


def _exporters(signal: str, names: Sequence[str]) -> Iterator[Any]:
    """A mistake in telemetry's settings is no reason to leave Ray's clusters unattended."""
    installed = entry_points(group=f"opentelemetry_{signal}_exporter")
    for name in names:
        if name not in installed.names:
            log.error(f"Cannot export {signal} by {name!r}", installed=sorted(installed.names))
            continue
        try:
            yield installed[name].load()()
        except Exception as error:
            log.error(f"Cannot export {signal} by {name!r}: check its OTEL_* variables", error=str(error))


def _resource() -> Resource:
    ours = {"service.name": "rayreconcile", "service.version": version("rayreconcile")}
    return Resource.create(ours).merge(OTELResourceDetector().detect())


async def _in_background(call: Callable[[], object]) -> None:
    """On a daemon thread, so that a collector that does not answer cannot hold up the exit."""
    thread = threading.Thread(target=call, daemon=True)
    thread.start()
    while thread.is_alive():  # noqa: ASYNC110
        await anyio.sleep(0.05)
