"""A write that began under a leader is not sent if the tenure ends while it waits for its connection."""

import asyncio
from contextlib import aclosing

import aiohttp
import pytest
from aiohttp import web

from rayreconcile.dashboard.transport import Transport
from rayreconcile.endpoints import Call, Endpoint
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.access import Access, tls_context
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import Request
from tests.support.dashboard import Server


class Fixed:
    def __init__(self, port):
        self.access = Access(f"http://127.0.0.1:{port}", tls_context(b""))

    async def current(self, rejected=None):
        return self.access


async def to_kubernetes(client, method, body, seconds):
    await client.send(Request(method, "/", body), timeout=seconds)


async def to_ray(client, method, body, seconds):
    endpoint = Endpoint(client.credentials.access.server.removeprefix("http://"), "")
    async with aclosing(Transport(client, environ={})) as transport:
        await transport.channel(endpoint)(Call(method, "/", body, seconds))


@pytest.mark.parametrize("send", [to_kubernetes, to_ray])
@pytest.mark.parametrize(
    ("body", "moment"),
    [(None, "connected"), ({"a": 1}, "connected"), ({"a": 1}, "before the body")],
)
async def test_the_tenure_is_checked_last(send, body, moment, monkeypatch):
    seen = []

    async def handle(request):
        seen.append(request.method)
        return web.Response()

    def end_tenure_before(name):
        original = getattr(aiohttp.ClientRequest, name)

        async def late(*arguments):
            client.leadership.ends_at = 0
            return await original(*arguments)

        monkeypatch.setattr(aiohttp.ClientRequest, name, late)

    with Server() as server:
        async with aclosing(Client(Fixed(server.listen(handle)))) as client:
            await send(client, "POST", body, 60)
            end_tenure_before("send" if moment == "connected" else "write_bytes")
            with pytest.raises(ApiError):
                await send(client, "POST", body, 0.1)
            await send(client, "GET", None, 60)
    assert seen == ["POST", "GET"]
    assert len(asyncio.all_tasks()) == 1
