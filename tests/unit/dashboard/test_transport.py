"""Real HTTP to a dashboard on loopback that misbehaves."""

import asyncio
import base64
import gzip
import json
from contextlib import aclosing, suppress
from dataclasses import replace

import pytest
from aiohttp import web

from rayreconcile.dashboard.tokens import TokenError
from rayreconcile.dashboard.transport import VERDICT_BYTES, Transport
from rayreconcile.endpoints import Call, Endpoint, Reply, TokenSource
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.leadership import Leadership
from rayreconcile_api.kubernetes import Secret
from rayreconcile_api.meta import Ref
from tests.support.dashboard import Head, Server

VERSION = Call("GET", "/api/version", seconds=60)
TOKEN = TokenSource(Ref(Secret.resource, "default", "pond"), "auth_token")


class Secrets:
    """All that the transport needs of the API server's client. Each read gives the next token."""

    def __init__(self, *tokens):
        self.tokens, self.leadership = list(tokens), Leadership()

    async def read(self, _target):
        token = self.tokens.pop(0)
        return token and json.dumps({"data": {"auth_token": base64.b64encode(token).decode()}}).encode()


async def exchange(handle, *calls, secrets=None):
    with Server() as server:
        endpoint = Endpoint(
            f"127.0.0.1:{server.listen(handle)}", "", TOKEN if secrets and secrets.tokens else None
        )
        async with aclosing(Transport(secrets or Secrets(), environ={})) as transport:
            channel = transport.channel(endpoint)
            return [await channel(call) for call in calls]


def streaming(chunk, pause):
    async def handle(request):
        response = web.StreamResponse()
        await response.prepare(request)
        with suppress(ConnectionError):
            while True:
                await response.write(chunk)
                await asyncio.sleep(pause)
        return response

    return handle


async def hang_up(request):
    request.transport.abort()
    return web.Response()


FAULTS = {
    "silence": (Head({}, hung=True).handle, 0.2, "within 0.2 s"),
    "a trickle": (streaming(b" ", 0.01), 0.2, "within 0.2 s"),
    "a flood": (streaming(b" " * 2**16, 0), 60, "larger than 8 MiB"),
    "a hang-up": (hang_up, 60, "no reply from 127.0.0.1"),
}


@pytest.mark.parametrize(("handle", "seconds", "words"), FAULTS.values(), ids=FAULTS.keys())
async def test_a_reply_is_bounded_in_time_and_size(handle, seconds, words):
    with pytest.raises(ApiError, match=words):
        await exchange(handle, Call("GET", "/", seconds=seconds))


async def test_a_former_leader_sends_no_command():
    head, client = Head({}), Secrets()
    client.leadership.ends_at = 0
    submit = Call("POST", "/api/jobs/", body={"submission_id": "tally", "entrypoint": "true"}, seconds=0.2)
    with pytest.raises(ApiError):
        await exchange(head.handle, submit, secrets=client)
    assert head.submissions == []
    await exchange(head.handle, replace(submit, seconds=60))
    assert len(head.submissions) == 1


async def test_a_redirect_is_not_followed_and_nothing_is_unpacked():
    packed = gzip.compress(b" " * 2**24)
    headers = {"Location": "/api/gcs_healthz", "Content-Encoding": "gzip"}
    head = Head({}, override=lambda _: web.Response(status=307, body=packed, headers=headers))
    assert await exchange(head.handle, VERSION) == [Reply(307, packed)]
    assert len(head.requests) == 1


async def test_the_token_is_read_once_and_again_after_a_refusal():
    head = Head({}, token="new")
    replies = await exchange(head.handle, *[VERSION] * 3, secrets=Secrets(b"old", b"new\n"))
    assert [each.code for each in replies] == [403, 200, 200]
    assert "Authorization" not in head.requests[-1].headers


@pytest.mark.parametrize("token", [None, b" \n", b"two\r\nlines", b"\xff"])
async def test_without_a_usable_token_ray_is_not_asked(token):
    head = Head({})
    with pytest.raises(TokenError, match="pond"):
        await exchange(head.handle, VERSION, secrets=Secrets(token))
    assert head.requests == []


async def test_of_a_jobs_output_only_the_end_is_held_and_never_the_token():
    output = b"." * 9 * 2**20 + b"TOKEN=secret"
    head = Head({}, token="secret", override=lambda _: web.Response(body=output))
    call = Call("GET", "/", seconds=60, last_bytes=15)
    assert await exchange(head.handle, call, secrets=Secrets(b"secret")) == [
        Reply(200, b"...TOKEN=[redacted]")
    ]


async def test_only_the_ends_of_a_long_reply_to_a_command_are_kept():
    async def handle(_):
        return web.Response(status=400, body=b"first" + b" " * 2**22 + b"last")

    [reply] = await exchange(handle, Call("POST", "/", seconds=60))
    assert (reply.body.split(), len(reply.body)) == ([b"first", b"last"], 2 * VERDICT_BYTES)
