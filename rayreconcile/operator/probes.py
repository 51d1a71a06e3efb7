"""Answers the kubelet's probes and Prometheus' scrapes."""

import time
from collections.abc import Awaitable, Callable, Iterable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest

from rayreconcile.runtime.cache.informer import Informer

STALE_SECONDS = 120
"""A sound watch is heard from every 45 s, and a broken one is retried every 30 s."""


class Health:
    """A standby has no watches, and so is healthy."""

    def __init__(self) -> None:
        self.started = False
        self.informers: Callable[[], Iterable[Informer]] = tuple

    def faults(self, now: float) -> list[str]:
        # A kind that was never listed concerns only the objects that need it, and a restart would not help.
        listed = [each for each in self.informers() if each.synced]
        # Nor would it help one namespace that has gone, and the process could not start again without it.
        permitted = {each.watch.model for each in listed if not each.refused}
        return [
            f"the watch of {each.watch.model.resource.plural} has been stale for {now - each.heard_at:.0f} s"
            for each in listed
            if now - each.heard_at > STALE_SECONDS and not (each.refused and each.watch.model in permitted)
        ]


def probe_routes(health: Health) -> list[web.RouteDef]:
    async def live(_: web.Request) -> web.Response:
        return _verdict(health.faults(time.monotonic()))

    async def ready(_: web.Request) -> web.Response:
        return _verdict(health.faults(time.monotonic()) if health.started else ["starting"])

    return [web.get("/healthz", live), web.get("/readyz", ready)]


def metrics_routes(
    registry: CollectorRegistry, health: Health, prepare: Callable[[], Awaitable[None]]
) -> list[web.RouteDef]:
    async def metrics(request: web.Request) -> web.Response:
        # KubeRay's manifests probe this path twice in 5 s. They get a verdict, and cost no scrape.
        if request.headers.get("User-Agent", "").startswith("kube-probe/"):
            return _verdict(health.faults(time.monotonic()))
        await prepare()
        return web.Response(
            body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        )

    return [web.get("/metrics", metrics)]


def _verdict(faults: list[str]) -> web.Response:
    return web.Response(status=503 if faults else 200, text="\n".join(faults) or "ok")
