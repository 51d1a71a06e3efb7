"""What lies between one operator process and the world: it delays, refuses and loses messages."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from rayreconcile.endpoints import Reply
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client, Latency
from rayreconcile.runtime.kube.leadership import Leadership
from rayreconcile.runtime.requests import EVENTS, namespace_in
from rayreconcile.runtime.telemetry import Telemetry
from tests.model.server import selects, target_of

LATENCY = 0.005
SLOW_SECONDS = 3
MISHAPS = ("crash", "lose reply", "slow", 429, 500)


@dataclass
class Weather:
    """The faults in force. They outlast a process."""

    mishaps: list = field(default_factory=list)
    """What befalls each of the next writes, to Kubernetes or to Ray. None spares one."""
    frozen: set = field(default_factory=set)
    """The kinds whose watches deliver nothing."""
    expired: set = field(default_factory=set)
    """The kinds whose watches are about to end with 410."""
    ray_is_cut_off: bool = False
    proxy_reply: Reply | None = None
    """What a proxy answers in Ray's place."""
    denied: str = ""
    """The kind whose writes a webhook denies."""
    meshed: bool = False
    crowded_out: str = ""
    """The role of the pods that find no node."""
    request_ids: count = field(default_factory=count)

    def admit(self, operation, manifest):
        if manifest["kind"] == self.denied:
            return f"not now (request {next(self.request_ids)})"
        if self.meshed and (operation, manifest["kind"]) == ("CREATE", "Pod"):
            manifest["spec"]["containers"].insert(0, {"name": "proxy"})
        return manifest

    def unschedulable(self, pod):
        role = pod["metadata"]["labels"].get("ray.io/node-type", "submitter")
        return "0/3 nodes are available" if role == self.crowded_out else None


class Network(Client):
    def __init__(self, world):
        self.leadership, self.telemetry, self.latency = Leadership(), Telemetry(), Latency()
        self.crashed = asyncio.Event()
        self._world, self._server, self._weather = world, world.server, world.weather

    async def send(self, request, query=None, *, timeout=None):
        if f"/{EVENTS.api_version}/" in request.path:
            self._world.events.append(request.body.get("note", ""))
            return b"{}"

        if "dryRun" in (query or {}):  # No LimitRange stands in this world.
            return b"{}"

        def arrive():
            return json.dumps(self._world.serve(request, query or {})).encode()

        began = time.monotonic()
        try:
            return await self._carry(arrive, writes=request.method != "GET")
        finally:
            self.latency.note(namespace_in(request.path), time.monotonic() - began, time.monotonic())

    def channel(self, endpoint):
        async def send(call):
            if self._weather.ray_is_cut_off:
                raise ApiError("no route to Ray")
            arrive = partial(self._world.serve_ray, endpoint, call)
            return await self._carry(arrive, writes=call.method != "GET")

        return send

    async def stream(self, path, query, *, silence):
        kind, seen = target_of(path).resource.kind, query["resourceVersion"]
        ends_at = asyncio.get_running_loop().time() + query["timeoutSeconds"]
        while asyncio.get_running_loop().time() < ends_at:
            news = self._server.news(kind)
            if kind in self._weather.expired:
                self._weather.expired.remove(kind)
                raise ApiError("too old resource version", code=410)
            if kind not in self._weather.frozen:
                changes, seen = self._server.log[seen:], self._server.version
                yield [
                    each.line()
                    for each in changes
                    if each.manifest["kind"] == kind and selects(query, each.manifest)
                ]
            with suppress(TimeoutError):
                async with asyncio.timeout_at(ends_at):
                    await news.wait()
            await asyncio.sleep(2 * LATENCY)

    async def _carry(self, arrive, *, writes):
        mishap = self._weather.mishaps.pop(0) if writes and self._weather.mishaps else None
        await asyncio.sleep(SLOW_SECONDS if mishap == "slow" else LATENCY)
        await self._hang_if_crashed()
        if isinstance(mishap, int):
            raise ApiError("refused", code=mishap)
        try:
            return arrive()
        finally:
            if mishap == "crash":
                self.crashed.set()
            await asyncio.sleep(LATENCY)
            await self._hang_if_crashed()
            if mishap == "lose reply":
                raise ApiError("no answer")

    async def _hang_if_crashed(self):
        if self.crashed.is_set():
            await asyncio.Event().wait()
