"""What the process tells of itself: metrics under controller-runtime's names, and traces."""

from prometheus_client import CollectorRegistry, disable_created_metrics

from rayreconcile.runtime.telemetry.passes import PassMetrics
from rayreconcile.runtime.telemetry.requests import RequestMetrics
from rayreconcile.runtime.telemetry.spans import Spans

disable_created_metrics()  # type: ignore[no-untyped-call]


class Telemetry:
    """Counts in plain registers, which cost a tenth of OpenTelemetry's. `export` connects them to that."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.requests = RequestMetrics(self.registry)
        self.passes = PassMetrics(self.registry)
        self.spans = Spans()
