"""Reads from the standard `OTEL_*` variables whether and how to export, before the SDK is loaded."""

import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

import anyio
import structlog

from rayreconcile.runtime.telemetry import Telemetry

# /metrics is served in any case.
_NOT_PUSHED = ("", "none", "prometheus")

log = structlog.get_logger("telemetry")


def exporter_names(signal: str, environ: Mapping[str, str]) -> list[str]:
    """The entry points of the exporters for `traces` or `metrics`. None, unless a variable asks for one."""

    def otlp(setting: str) -> str:
        own, shared = f"OTEL_EXPORTER_OTLP_{signal.upper()}_{setting}", f"OTEL_EXPORTER_OTLP_{setting}"
        return environ.get(own, "").strip() or environ.get(shared, "").strip()

    if environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return []
    chosen = environ.get(f"OTEL_{signal.upper()}_EXPORTER") or ("otlp" if otlp("ENDPOINT") else "")
    protocol = otlp("PROTOCOL").lower() or "http/protobuf"
    transport = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}.get(protocol, protocol)
    names = (name.strip() for name in chosen.lower().split(","))
    return [transport if name == "otlp" else name for name in names if name not in _NOT_PUSHED]


@asynccontextmanager
async def exporting(telemetry: Telemetry) -> AsyncIterator[None]:
    traces, metrics = (exporter_names(signal, os.environ) for signal in ("traces", "metrics"))
    async with anyio.create_task_group() as tasks:
        if traces or metrics:
            try:
                from rayreconcile.runtime.telemetry import sdk

                if metrics:
                    tasks.start_soon(sdk.export_metrics, telemetry.registry, metrics, name="metrics")
                if traces:
                    await tasks.start(sdk.export_traces, telemetry, traces, name="traces")
            except ValueError as error:  # The SDK reads some of its variables as it is imported.
                log.error("Cannot export telemetry: check the OTEL_* variables", error=str(error))
        yield
        tasks.cancel_scope.cancel()
