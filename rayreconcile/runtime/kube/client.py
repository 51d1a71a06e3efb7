"""HTTP to the API server: bytes in, bytes out. Retrying is left to the executor and the informers."""

import json
import math
import time
from collections import OrderedDict
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version

import aiohttp
import anyio
from pydantic_core import to_json

from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.access import Access
from rayreconcile.runtime.kube.credentials import Credentials
from rayreconcile.runtime.kube.leadership import Leadership
from rayreconcile.runtime.requests import Request, namespace_in, path_of
from rayreconcile.runtime.sharing import SharedRate, TokenBucket, Turns
from rayreconcile.runtime.telemetry import Telemetry
from rayreconcile_api.meta import Ref

USER_AGENT = f"rayreconcile/{version('rayreconcile')}"
REQUESTS_IN_FLIGHT = 64
CONNECT_SECONDS = 10
REQUEST_SECONDS = 30

Query = Mapping[str, str | int]


class Latency:
    """How long a namespace's recent requests took, since a slow webhook there says nothing about the others.

    Neither one timeout nor a burst that is long over counts for much.
    """

    LONGEST_SAMPLE = 0.5
    HALF_LIFE = 5
    NAMESPACES = 1024

    def __init__(self) -> None:
        self._noted: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def note(self, namespace: str, seconds: float, now: float) -> None:
        before = self.at(namespace, now)
        self._noted[namespace] = before + (min(seconds, self.LONGEST_SAMPLE) - before) / 16, now
        self._noted.move_to_end(namespace)
        if len(self._noted) > self.NAMESPACES:
            self._noted.popitem(last=False)

    def at(self, namespace: str, now: float) -> float:
        seconds, noted_at = self._noted.get(namespace, (0, now))
        return seconds * math.exp2((noted_at - now) / self.HALF_LIFE)


class Client:
    def __init__(
        self,
        credentials: Credentials,
        *,
        limit: TokenBucket | None = None,
        telemetry: Telemetry | None = None,
    ) -> None:
        self.credentials = credentials
        self.leadership = Leadership()
        self.latency = Latency()
        self.telemetry = telemetry or Telemetry()
        self._rate = SharedRate(limit) if limit else None
        self._connections = Turns(REQUESTS_IN_FLIGHT)
        self._metrics = self.telemetry.requests
        resolver = self._metrics.resolver()
        self._requests = _session(aiohttp.TCPConnector(limit=0, resolver=resolver))
        # A watch never takes a pooled connection, which may have died the same silent death as its last.
        self._watches = _session(aiohttp.TCPConnector(limit=0, force_close=True, resolver=resolver))

    async def aclose(self) -> None:
        with anyio.CancelScope(shield=True):
            await self._requests.close()
            await self._watches.close()

    async def send(
        self, request: Request, query: Query | None = None, *, timeout: float = REQUEST_SECONDS
    ) -> bytes:
        namespace, throttled, body = namespace_in(request.path), 0.0, b""
        began = time.monotonic()
        if self._rate:
            await self._rate.wait(namespace)
            throttled = time.monotonic() - began
            began += throttled
        try:
            await self._connections.acquire(namespace, timeout)
        except TimeoutError as error:
            raise ApiError(f"not sent: earlier requests were still unanswered after {timeout:g} s") from error
        try:
            left = max(began + timeout - time.monotonic(), 0.001)  # To aiohttp, 0 means no limit.
            deadline = aiohttp.ClientTimeout(total=left, sock_connect=CONNECT_SECONDS)
            async with self._exchange(self._requests, request, query, deadline) as response:
                return (body := await response.read())
        finally:
            self._connections.release(namespace)
            seconds = time.monotonic() - began
            self.latency.note(namespace, seconds, began + seconds)
            self._metrics.finished(request, throttled=throttled, seconds=seconds, size=len(body))

    async def read(self, target: Ref) -> bytes | None:
        # No object has such a name, but the server would refuse the question or take it for another.
        if target.name in ("", ".", "..") or "%" in target.name or "/" in target.name:
            return None
        return await self._get(path_of(target))

    async def served(self, api_version: str) -> frozenset[str]:
        """The plural names served in a group version, such as `ray.io/v1`; none if it is unknown."""
        body = await self._get(f"/{'apis' if '/' in api_version else 'api'}/{api_version}")
        return frozenset(each["name"] for each in json.loads(body)["resources"]) if body else frozenset()

    async def stream(self, path: str, query: Query, *, silence: float) -> AsyncGenerator[list[bytes]]:
        """Yields whole lines as they arrive, beginning with none once the server has accepted."""
        deadline = aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=silence)
        async with self._exchange(self._watches, Request("GET", path), query, deadline) as response:
            yield []
            unfinished = bytearray()
            async for chunk in response.content.iter_any():
                unfinished += chunk
                if b"\n" in chunk:
                    *lines, rest = bytes(unfinished).split(b"\n")
                    unfinished = bytearray(rest)
                    yield lines
            if unfinished:
                raise ApiError("the stream ended in the middle of an event")

    async def _get(self, path: str) -> bytes | None:
        try:
            return await self.send(Request("GET", path))
        except ApiError as error:
            if error.not_found:
                return None
            raise

    @asynccontextmanager
    async def _exchange(
        self,
        session: aiohttp.ClientSession,
        request: Request,
        query: Query | None,
        timeout: aiohttp.ClientTimeout,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        async def attempt(access: Access) -> aiohttp.ClientResponse:
            body = None if request.body is None else to_json(request.body)
            self._metrics.addressed(access.server, request, len(body or b""))
            try:
                data = self.leadership.guarded(request.method, body)
                response = await _open(session, access, request, data, query, timeout)
            except (aiohttp.ClientError, OSError):
                self._metrics.answered(request, None)
                raise
            self._metrics.answered(request, response.status)
            return response

        access = await self.credentials.current()
        try:
            response = await attempt(access)
            if response.status == 401:
                response.release()
                access = await self.credentials.current(rejected=access)
                response = await attempt(access)
            async with response:
                if response.status >= 300:
                    retry_after = response.headers.get("Retry-After", "")
                    raise ApiError.from_response(response.status, await response.read(), retry_after)
                yield response
        except (aiohttp.ClientError, OSError) as error:
            raise ApiError(f"no answer from {access.server}: {str(error) or 'timed out'}") from error


def _session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
    headers = {"User-Agent": USER_AGENT, "Accept": "application/json"}
    return aiohttp.ClientSession(connector=connector, headers=headers, cookie_jar=aiohttp.DummyCookieJar())


async def _open(
    session: aiohttp.ClientSession,
    access: Access,
    request: Request,
    body: aiohttp.Payload | None,
    query: Query | None,
    timeout: aiohttp.ClientTimeout,
) -> aiohttp.ClientResponse:
    return await session.request(
        request.method,
        access.server + request.path,
        params=query,
        data=body,
        headers=[("Content-Type", request.content_type), *access.headers],
        timeout=timeout,
        allow_redirects=False,
        **access.connection,
    )
