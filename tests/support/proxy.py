"""A proxy on loopback between the operator and the API server, which misbehaves on request."""

import asyncio
import json
import signal
import ssl
import threading
from base64 import b64decode
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
import yaml
from aiohttp import web

from rayreconcile.testing.waiting import eventually


@dataclass
class Rule:
    method: str
    resource: str
    fault: str | int
    """An HTTP status to answer with, `lose reply`, or for a watch `expired`."""
    times: int
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Seen:
    method: str
    """WATCH for a watch."""
    resource: str
    query: dict
    authorization: str


class FaultyProxy:
    def __init__(self, upstream_kubeconfig: Path, folder: Path):
        self._config = yaml.safe_load(upstream_kubeconfig.read_text())
        self.kubeconfig = folder / "proxy-kubeconfig"
        self.seen: list[Seen] = []
        self.relayed: defaultdict[str, bytearray] = defaultdict(bytearray)
        """What the watches of each resource have passed on."""
        self._rules: list[Rule] = []
        self._watches: dict[asyncio.Task, str] = {}
        self._muted: set[asyncio.Task] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self._call(self._start())
        return self

    def __exit__(self, *_):
        self._call(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def fail(self, method, resource, fault, *, times=1, **headers) -> Rule:
        """`resource` is the last part of the path. The rule's `times` counts down."""
        self._rules.append(Rule(method, resource, fault, times, headers))
        return self._rules[-1]

    def watching(self, resource):
        return resource in list(self._watches.values())

    def mute(self, resource):
        """The open watches pass on nothing more, and stay open."""
        self._muted.update(task for task, watched in list(self._watches.items()) if watched == resource)

    def cut(self, resource):
        for task, watched in list(self._watches.items()):
            if watched == resource:
                self._loop.call_soon_threadsafe(task.cancel)

    def requests(self, method, resource):
        return [each for each in self.seen if (each.method, each.resource) == (method, resource)]

    def freeze_between_renewals(self, leader):
        """A write that has passed its check of the Lease cannot be called back, so this waits for none."""
        first = len(self.seen)

        def renewed_twice_in_a_row():
            writes = [each.resource for each in self.seen[first:] if each.method not in ("GET", "WATCH")]
            return writes[-2:] == ["ray-operator-leader"] * 2

        eventually(renewed_twice_in_a_row)
        leader.process.send_signal(signal.SIGSTOP)

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        cluster = self._config["clusters"][0]["cluster"]
        tls = ssl.create_default_context(cadata=b64decode(cluster["certificate-authority-data"]).decode())
        tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        connector = aiohttp.TCPConnector(ssl=tls, limit=0)
        self._upstream = aiohttp.ClientSession(
            cluster["server"], connector=connector, timeout=aiohttp.ClientTimeout()
        )
        self._runner = web.ServerRunner(
            web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._config["clusters"][0]["cluster"] = {
            "server": f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        }
        self.kubeconfig.write_text(json.dumps(self._config))

    async def _stop(self):
        await self._runner.cleanup()
        await self._upstream.close()

    async def _handle(self, request):
        method = "WATCH" if request.query.get("watch") else request.method
        resource = request.path.rpartition("/")[2]
        self.seen.append(
            Seen(method, resource, dict(request.query), request.headers.get("Authorization", ""))
        )
        rule = next(
            (
                each
                for each in self._rules
                if (each.method, each.resource) == (method, resource) and each.times
            ),
            None,
        )
        if rule:
            rule.times -= 1
        if rule and isinstance(rule.fault, int):
            return web.Response(status=rule.fault, text="<html>refused</html>", headers=rule.headers)

        url = request.rel_url
        if rule and rule.fault == "expired":
            # The server itself answers that it is too old. Only a CRD's history is sure to begin later.
            url = url.with_path("/apis/ray.io/v1/rayclusters").with_query(watch="true", resourceVersion="1")
        headers = {
            name: request.headers[name]
            for name in ("Authorization", "Content-Type")
            if name in request.headers
        }
        with suppress(aiohttp.ClientError, ConnectionError):
            async with self._upstream.request(
                request.method, url, data=await request.read(), headers=headers
            ) as reply:
                if method == "WATCH":
                    return await self._relay(request, reply, resource)
                if not rule:
                    return web.Response(
                        status=reply.status, body=await reply.read(), content_type=reply.content_type
                    )
        request.transport.abort()
        return web.Response()

    async def _relay(self, request, reply, resource):
        task = asyncio.current_task()
        self._watches[task] = resource
        try:
            response = web.StreamResponse(status=reply.status)
            await response.prepare(request)
            async for chunk in reply.content.iter_any():
                if task not in self._muted:
                    # In two parts, since a network may split an event anywhere.
                    await response.write(chunk[:100])
                    await response.write(chunk[100:])
                    self.relayed[resource] += chunk
            if task in self._muted:
                await asyncio.Event().wait()
            return response
        finally:
            del self._watches[task]
            self._muted.discard(task)
