"""Probes and lifecycle hooks."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass

import aiohttp

from rayreconcile.control_plane.api import Object


@dataclass(frozen=True)
class Prober:
    container: Object
    address: str
    run: Callable[[Sequence[str]], Awaitable[int]]

    async def verdicts(self, probe: Object) -> AsyncIterator[bool]:
        """Probe for ever, yielding each result that has repeated often enough to count."""
        await asyncio.sleep(probe.get("initialDelaySeconds", 0))
        last, repeats = None, 0
        while True:
            passed = await self.attempt(probe, probe["timeoutSeconds"])
            last, repeats = passed, repeats + 1 if passed == last else 1
            if repeats >= probe["successThreshold" if passed else "failureThreshold"]:
                yield passed
            await asyncio.sleep(probe["periodSeconds"])

    async def attempt(self, handler: Object, timeout: float | None) -> bool:
        try:
            async with asyncio.timeout(timeout):
                return await self._handle(handler)
        except (OSError, ValueError, aiohttp.ClientError):
            return False

    async def _handle(self, handler: Object) -> bool:
        if "exec" in handler:
            return await self.run(handler["exec"]["command"]) == 0
        if "httpGet" in handler:
            return await self._get(handler["httpGet"])
        if "sleep" in handler:
            return await asyncio.sleep(handler["sleep"]["seconds"], True)
        # A gRPC probe is taken as a TCP one.
        target = handler.get("tcpSocket") or handler["grpc"]
        _, writer = await asyncio.open_connection(target.get("host", self.address), self._port(target))
        writer.close()
        return True

    async def _get(self, target: Object) -> bool:
        origin = f"{target['scheme'].lower()}://{target.get('host', self.address)}:{self._port(target)}"
        headers = [(each["name"], each["value"]) for each in target.get("httpHeaders", [])]
        url = f"{origin}/{target['path'].removeprefix('/')}"
        # A kubelet does not verify a pod's certificate either.
        async with aiohttp.ClientSession() as session, session.get(url, headers=headers, ssl=False) as reply:
            return reply.status < 400

    def _port(self, target: Object) -> int:
        named = {each.get("name"): each["containerPort"] for each in self.container.get("ports", [])}
        return int(named.get(target["port"]) or target["port"])
