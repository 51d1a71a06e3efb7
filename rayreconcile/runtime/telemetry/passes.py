"""The `controller_runtime_*` and `workqueue_*` series, about passes and the keys that wait for one."""

import math
import time
from collections.abc import Callable, Hashable, Sized
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from rayreconcile.runtime.rules.passes import Ending

_PASS_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_QUEUE_SECONDS = tuple(10.0**power for power in range(-8, 4))


class PassMetrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        def counter(name: str, text: str, *more: str) -> Counter:
            return Counter(name, text, (*_labels(name), *more), registry=registry)

        def gauge(name: str, text: str) -> Gauge:
            return Gauge(name, text, _labels(name), registry=registry)

        def histogram(name: str, text: str, buckets: tuple[float, ...]) -> Histogram:
            return Histogram(name, text, _labels(name), registry=registry, buckets=buckets)

        # The Lease's series is absent without an election, and 1 in a leader that cannot fill its caches.
        self.leader = Gauge("rayreconcile_leader", "1 once this process reconciles.", registry=registry)
        self.total = counter("controller_runtime_reconcile_total", "Passes, by how they ended.", "result")
        self.errors = counter("controller_runtime_reconcile_errors_total", "Passes that failed.")
        self.crashes = counter("controller_runtime_reconcile_panics_total", "Passes that crashed.")
        self.duration = histogram(
            "controller_runtime_reconcile_time_seconds", "Time in a pass.", _PASS_SECONDS
        )
        self.active = gauge("controller_runtime_active_workers", "Passes under way.")
        self.limit = gauge("controller_runtime_max_concurrent_reconciles", "Passes allowed at a time.")
        self.depth = gauge("workqueue_depth", "Objects that wait for a pass.")
        self.adds = counter("workqueue_adds_total", "Objects that went through the queue.")
        self.retries = counter("workqueue_retries_total", "Passes that are tried again after a pause.")
        self.waiting = histogram("workqueue_queue_duration_seconds", "Time before a pass.", _QUEUE_SECONDS)
        self.working = histogram("workqueue_work_duration_seconds", "Time in a pass.", _QUEUE_SECONDS)
        self.unfinished = gauge("workqueue_unfinished_work_seconds", "The ages of running passes, summed.")
        self.longest = gauge("workqueue_longest_running_processor_seconds", "The age of the oldest pass.")


def _labels(series: str) -> tuple[str, ...]:
    return ("controller", "name") if series.startswith("workqueue") else ("controller",)


class PassMeter:
    """One controller's share of the series."""

    def __init__(self, metrics: PassMetrics, controller: str, queue: Sized, *, concurrency: int) -> None:
        name = controller.removesuffix("-controller")
        self._due: dict[Hashable, float] = {}
        self._running: dict[Hashable, float] = {}
        self._total = {ending: metrics.total.labels(name, ending) for ending in get_args(Ending)}
        self._errors = metrics.errors.labels(name)
        self._duration = metrics.duration.labels(name)
        self._adds = metrics.adds.labels(name, name)
        self._retries = metrics.retries.labels(name, name)
        self._waiting = metrics.waiting.labels(name, name)
        self._working = metrics.working.labels(name, name)
        self.crashed: Callable[[], None] = metrics.crashes.labels(name).inc
        metrics.leader.set(1)
        metrics.limit.labels(name).set(concurrency)
        metrics.active.labels(name).set_function(lambda: len(self._running))
        metrics.depth.labels(name, name).set_function(lambda: len(queue))
        metrics.unfinished.labels(name, name).set_function(lambda: sum(self._ages()))
        metrics.longest.labels(name, name).set_function(lambda: max(self._ages(), default=0))

    def queued(self, key: Hashable, due: float) -> None:
        if due < self._due.get(key, math.inf):
            self._due[key] = due

    def began(self, key: Hashable) -> None:
        now = self._running[key] = time.monotonic()
        self._adds.inc()
        self._waiting.observe(max(0.0, now - self._due.pop(key, now)))

    def ended(self, key: Hashable, ending: Ending) -> None:
        seconds = time.monotonic() - self._running.pop(key)
        self._duration.observe(seconds)
        self._working.observe(seconds)
        self._total[ending].inc()
        if ending == "error":
            self._errors.inc()
        if ending in ("error", "requeue"):
            self._retries.inc()

    def _ages(self) -> list[float]:
        return [time.monotonic() - began for began in self._running.values()]
