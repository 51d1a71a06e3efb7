"""The other ends of the operator's telemetry: a kubelet, a Prometheus and an OTLP collector."""

import http.client
from dataclasses import dataclass

from aiohttp import web
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from rayreconcile.control_plane.processes import free_port
from tests.support.dashboard import Server


class Ports:
    """Pass `*ports.flags` to an operator."""

    def __init__(self):
        self.metrics, self.probes = free_port(), free_port()
        self.addresses = {"metricsAddr": f"127.0.0.1:{self.metrics}", "probeAddr": f"127.0.0.1:{self.probes}"}
        self.flags = (
            f"--metrics-addr={self.addresses['metricsAddr']}",
            f"--health-probe-bind-address={self.addresses['probeAddr']}",
        )

    def probe(self, path):
        """The status and text that a kubelet gets. The status is None while nothing listens."""
        return _get(self.metrics if path == "/metrics" else self.probes, path, "kube-probe/1.34")

    def scrape(self):
        status, text = _get(self.metrics, "/metrics", "Prometheus/3.0")
        assert status == 200
        return [sample for family in text_string_to_metric_families(text) for sample in family.samples]

    def total(self, series, **labels):
        """The sum of the samples with these labels, or None if there is none."""
        named = (each for each in self.scrape() if each.name == series)
        values = [each.value for each in named if labels.items() <= each.labels.items()]
        return sum(values) if values else None


def _get(port, path, agent):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("GET", path, headers={"User-Agent": agent})
        response = connection.getresponse()
        return response.status, response.read().decode()
    except ConnectionRefusedError:
        return None, ""
    finally:
        connection.close()


@dataclass(frozen=True)
class Span:
    name: str
    trace: bytes
    id: bytes
    parent: bytes
    attributes: dict
    error: str
    service: str


def spans_in(request: ExportTraceServiceRequest) -> list[Span]:
    def plain(attributes):
        return {each.key: each.value.string_value for each in attributes}

    return [
        Span(
            span.name,
            span.trace_id,
            span.span_id,
            span.parent_span_id,
            plain(span.attributes),
            span.status.message,
            plain(source.resource.attributes)["service.name"],
        )
        for source in request.resource_spans
        for scope in source.scope_spans
        for span in scope.spans
    ]


class Collector(Server):
    """Receives OTLP over HTTP. Pass `collector.env` to an operator."""

    def __enter__(self):
        super().__enter__()
        self.received, self.spans, self.metrics = b"", [], {}
        self.env = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{self.listen(self._receive)}",
            "OTEL_BSP_SCHEDULE_DELAY": "100",
            "OTEL_METRIC_EXPORT_INTERVAL": "1000",
            "no_proxy": "127.0.0.1",
        }
        return self

    async def _receive(self, request):
        body = await request.read()
        self.received += body
        if request.path == "/v1/traces":
            self.spans += spans_in(ExportTraceServiceRequest.FromString(body))
        elif request.path == "/v1/metrics":
            (source,) = ExportMetricsServiceRequest.FromString(body).resource_metrics
            self.metrics = {each.name: each for scope in source.scope_metrics for each in scope.metrics}
        return web.Response(content_type="application/x-protobuf")
