"""Stands before an API server, and adds copies of its objects to its lists. All else goes to the server."""

import gzip
import json
import ssl
import uuid
from contextlib import asynccontextmanager, suppress
from functools import reduce

import aiohttp
from aiohttp import web

from rayreconcile.runtime.cache.informer import PAGE_SIZE

_NEXT = "replayed-"


def copies(objects, words, count):
    """The JSON of each copy of each object, with new UIDs.

    `words(number)` gives the name of a copy and what follows from that. `words(None)` gives the original's.
    """
    texts, before = [json.dumps(each, separators=(",", ":")) for each in objects], words(None)
    for number in range(count if objects else 0):
        changes = dict(zip(before, words(number), strict=True))
        for each, text in zip(objects, texts, strict=True):
            uids = [
                holder["uid"] for holder in (each["metadata"], *each["metadata"].get("ownerReferences", ()))
            ]
            fresh = {uid: str(uuid.uuid5(uuid.UUID(uid), str(number))) for uid in uids}
            yield reduce(lambda copy, change: copy.replace(*change), (changes | fresh).items(), text)


def pages(items):
    """Compressed, as the server sends them. The last leads on to the server's own list."""
    made, items = [], iter(items)
    while page := [item for _, item in zip(range(PAGE_SIZE), items, strict=False)]:
        metadata = json.dumps({"resourceVersion": "1", "continue": f"{_NEXT}{len(made) + 1}"})
        made.append(gzip.compress(f'{{"metadata":{metadata},"items":[{",".join(page)}]}}'.encode(), 1))
    return made


@asynccontextmanager
async def replaying(plane, lists):
    """Yields its port. `lists` has the pages for each path."""

    async def handle(request):
        query, replayed = dict(request.query), lists.get(request.path, ())
        if replayed and "watch" not in query and query.get("continue", _NEXT).startswith(_NEXT):
            number = int(query.pop("continue", "0").removeprefix(_NEXT))
            if number < len(replayed):
                return web.Response(body=replayed[number], headers={"Content-Encoding": "gzip"})
        headers = {key: request.headers[key] for key in ("Authorization", "Content-Type")}
        body, response = await request.read(), web.StreamResponse()
        with suppress(aiohttp.ClientError, ConnectionError):
            async with server.request(
                request.method, request.path, params=query, data=body, headers=headers
            ) as reply:
                response.set_status(reply.status)
                await response.prepare(request)
                async for chunk in reply.content.iter_any():
                    await response.write(chunk)
        return response

    trust = ssl.create_default_context(cafile=plane.directory / "ca.crt")
    identity = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    identity.load_cert_chain(plane.directory / "server.pem")
    connector = aiohttp.TCPConnector(ssl=trust, limit=0)
    async with aiohttp.ClientSession(
        plane.url, connector=connector, timeout=aiohttp.ClientTimeout()
    ) as server:
        runner = web.ServerRunner(web.Server(handle, handler_cancellation=True), shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=identity).start()
            yield runner.addresses[0][1]
        finally:
            await runner.cleanup()
