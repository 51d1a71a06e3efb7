"""Turns the series of /metrics into OpenTelemetry's data, under the same names."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from opentelemetry.sdk.metrics import export as otel
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from prometheus_client import Metric
from prometheus_client.samples import Sample

_CUMULATIVE = otel.AggregationTemporality.CUMULATIVE


def as_metrics_data(
    families: Iterable[Metric], resource: Resource, *, since: int, now: int
) -> otel.MetricsData:
    metrics = [_metric(family, since, now) for family in families if family.samples]
    scope = otel.ScopeMetrics(InstrumentationScope("rayreconcile"), metrics, "")
    return otel.MetricsData([otel.ResourceMetrics(resource, [scope], "")])


def _metric(family: Metric, since: int, now: int) -> otel.Metric:
    if family.type == "histogram":
        histogram = otel.Histogram(list(_distributions(family.samples, since, now)), _CUMULATIVE)
        return otel.Metric(family.name, family.documentation, "", histogram)
    points = [otel.NumberDataPoint(each.labels, since, now, each.value) for each in family.samples]
    data = otel.Sum(points, _CUMULATIVE, True) if family.type == "counter" else otel.Gauge(points)
    return otel.Metric(family.samples[0].name, family.documentation, "", data)


def _distributions(samples: Iterable[Sample], since: int, now: int) -> Iterator[otel.HistogramDataPoint]:
    """Prometheus gives each one as running totals up to `+Inf`, then a count, then a sum."""
    totals: dict[float, int] = {}
    for sample in samples:
        if sample.name.endswith("_bucket"):
            totals[float(sample.labels["le"])] = int(sample.value)
        elif sample.name.endswith("_sum"):
            counts = [upper - lower for lower, upper in pairwise([0, *totals.values()])]
            yield otel.HistogramDataPoint(
                attributes=sample.labels,
                start_time_unix_nano=since,
                time_unix_nano=now,
                count=sum(counts),
                sum=sample.value,
                bucket_counts=counts,
                explicit_bounds=list(totals)[:-1],
                min=None,  # Unknown, which OTLP allows.
                max=None,
            )
            totals = {}
