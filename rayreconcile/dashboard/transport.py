"""HTTP to Ray, directly or through the API server, bounded in time and size."""

import json
import os
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import aiohttp
import anyio
from yarl import URL

from rayreconcile.dashboard.resolver import ServiceResolver, is_service_name
from rayreconcile.dashboard.tokens import read_token
from rayreconcile.endpoints import Call, Endpoint, Reply
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import USER_AGENT, Client
from rayreconcile.runtime.kube.proxies import proxy_for

PROXY_EXTRA_SECONDS = 5
VERDICT_BYTES = 32 * 2**10
"""What is kept of each end of the reply to a command. The first names the error, and the last its cause."""

Channel = Callable[[Call], Awaitable[Reply]]
"""Sends calls to one endpoint. It raises `ApiError` if no reply comes."""


class ReplyTooLargeError(ApiError):
    """The reply has more than the call's `most_bytes`."""


class Transport:
    def __init__(
        self,
        client: Client,
        *,
        through_api_server: bool = False,
        environ: Mapping[str, str] = os.environ,
        resolver: ServiceResolver | None = None,
    ) -> None:
        self._client = client
        self._through_api_server = through_api_server
        self._environ = environ
        # Not the client's pool, which hung dashboards would fill. A head's name moves with its pod, so
        # its address is not cached.
        self._to_services = self._session(
            aiohttp.TCPConnector(limit=0, use_dns_cache=False, resolver=resolver or ServiceResolver())
        )
        # A proxy or the API server is one name for all dashboards, which share its look-up by the system.
        self._to_others = self._session(aiohttp.TCPConnector(limit=0))

    def _session(self, connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
        """Without compression, a reply is as large as it looks."""
        return aiohttp.ClientSession(
            connector=connector,
            headers={"User-Agent": USER_AGENT, "Accept-Encoding": "identity"},
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        )

    async def aclose(self) -> None:
        with anyio.CancelScope(shield=True):
            await self._to_services.close()
            await self._to_others.close()

    def channel(self, endpoint: Endpoint) -> Channel:
        """It reads the token once, and again after a refusal."""
        token = ""

        async def send(call: Call) -> Reply:
            nonlocal token
            if endpoint.token and not token:
                token = await read_token(self._client, endpoint.token)
            reply = await self._exchange(endpoint, call, token)
            # An error page may quote the request's headers, and a job may print its environment.
            if token and (reply.code >= 400 or call.last_bytes):
                reply = Reply(reply.code, reply.body.replace(token.encode(), b"[redacted]"))
            if reply.code in (401, 403):
                token = ""
            return reply

        return send

    async def _exchange(self, endpoint: Endpoint, call: Call, token: str) -> Reply:
        seconds = call.seconds + (PROXY_EXTRA_SECONDS if self._through_api_server else 0)
        try:
            with anyio.fail_after(seconds):
                base, headers, options = await self._route(endpoint)
                if token and endpoint.address:  # `Authorization` stays free for the API server.
                    headers.append(("x-ray-authorization", f"Bearer {token}"))
                body = None if call.body is None else json.dumps(call.body).encode()
                if body:
                    headers.append(("Content-Type", "application/json"))
                options["data"] = self._client.leadership.guarded(call.method, body)
                url = URL(base + call.path, encoded=True)
                direct = not options["proxy"] and is_service_name(url.host or "")
                async with (self._to_services if direct else self._to_others).request(
                    call.method, url, headers=headers, allow_redirects=False, **options
                ) as response:
                    return Reply(response.status, await _bounded_body(response, call))
        except TimeoutError as error:
            raise ApiError(f"no reply from {endpoint.address} within {seconds:g} s") from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise ApiError(f"no reply from {endpoint.address}: {error}") from error

    async def _route(self, endpoint: Endpoint) -> tuple[str, list[tuple[str, str]], dict[str, Any]]:
        """The base URL, headers and connection options."""
        if endpoint.address and not self._through_api_server:
            base = f"http://{endpoint.address}"
            return base, [], {"proxy": proxy_for(base, self._environ)}
        access = await self._client.credentials.current()
        return access.server + endpoint.proxy_path, access.headers, access.connection


async def _bounded_body(response: aiohttp.ClientResponse, call: Call) -> bytes:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if call.last_bytes:
            del body[: -call.last_bytes]
        elif call.method != "GET":
            del body[VERDICT_BYTES:-VERDICT_BYTES]
        elif len(body) > call.most_bytes:
            response.close()
            raise ReplyTooLargeError(f"the reply is larger than {call.most_bytes / 2**20:g} MiB")
    return bytes(body)
