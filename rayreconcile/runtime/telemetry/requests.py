"""The `rest_client_*` series, about requests to the API server."""

import socket
from collections.abc import Callable
from functools import cache, lru_cache
from urllib.parse import urlsplit

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult
from prometheus_client import CollectorRegistry, Counter, Histogram

from rayreconcile.runtime.requests import Request

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60)
_BYTES = (64, 256, 512, *(4**power for power in range(5, 13)))
_NO_ANSWER = "<error>"


class RequestMetrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        # Cached, since finding a series by its labels costs more than counting in it.
        def histogram(
            name: str, text: str, buckets: tuple[float, ...], *labels: str
        ) -> Callable[..., Histogram]:
            labels = labels or ("verb", "host")
            return cache(
                Histogram(f"rest_client_{name}", text, labels, registry=registry, buckets=buckets).labels
            )

        def counter(name: str, text: str, *labels: str) -> Callable[..., Counter]:
            return cache(Counter(f"rest_client_{name}", text, labels, registry=registry).labels)

        self._total = counter("requests_total", "Requests, by their answer.", "code", "method", "host")
        self._retries = counter("request_retries_total", "Requests sent again.", "code", "verb", "host")
        self._duration = histogram("request_duration_seconds", "Time until the whole reply.", _SECONDS)
        self._throttled = histogram("rate_limiter_duration_seconds", "Waits imposed by --qps.", _SECONDS)
        self._sent = histogram("request_size_bytes", "Bodies of requests.", _BYTES)
        self._received = histogram("response_size_bytes", "Bodies of replies.", _BYTES)
        self._lookups = histogram("dns_resolution_duration_seconds", "Name look-ups.", _SECONDS, "host")
        self._host = ""

    def addressed(self, server: str, request: Request, size: int) -> None:
        self._host = _host(server)
        self._sent(request.method, self._host).observe(size)

    def answered(self, request: Request, code: int | None) -> None:
        self._total(code or _NO_ANSWER, request.method, self._host).inc()

    def finished(self, request: Request, *, throttled: float, seconds: float, size: int) -> None:
        self._throttled(request.method, self._host).observe(throttled)
        self._duration(request.method, self._host).observe(seconds)
        self._received(request.method, self._host).observe(size)

    def retried(self, request: Request, code: int | None) -> None:
        self._retries(code or _NO_ANSWER, request.method, self._host).inc()

    def resolver(self) -> ThreadedResolver:
        return _TimedResolver(self._lookups)


class _TimedResolver(ThreadedResolver):
    def __init__(self, lookups: Callable[[str], Histogram]) -> None:
        super().__init__()
        self._lookups = lookups

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        with self._lookups(host).time():
            return await super().resolve(host, port, family)


@lru_cache(maxsize=4)
def _host(server: str) -> str:
    """Without the user and password that a kubeconfig's URL may hold."""
    return urlsplit(server).netloc.rpartition("@")[2]
