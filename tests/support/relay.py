"""A TCP relay on loopback in front of the API server, whose connections can be broken."""

import asyncio
import json
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from tests.support.dashboard import Server


class Relay(Server):
    def __init__(self, upstream_kubeconfig, kubeconfig):
        self.kubeconfig, self._config = kubeconfig, json.loads(upstream_kubeconfig.read_text())
        self._transports, self._broken = set(), False

    def __enter__(self):
        super().__enter__()
        self._server = self._call(asyncio.start_server(self._connect, "127.0.0.1", 0))
        cluster = self._config["clusters"][0]["cluster"]
        self._upstream = urlsplit(cluster["server"])
        cluster["server"] = f"https://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self.kubeconfig.write_text(json.dumps(self._config))
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._server.close)
        self._call(self._cut())
        super().__exit__()

    @contextmanager
    def broken(self):
        """Resets every connection, and each new one until the block ends."""
        self._broken = True
        self._call(self._cut())
        yield
        self._broken = False

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _cut(self):
        while self._transports:
            self._transports.pop().abort()
        await asyncio.sleep(0.05)

    async def _connect(self, reader, writer):
        replies, upstream = await asyncio.open_connection(self._upstream.hostname, self._upstream.port)
        self._transports |= {writer.transport, upstream.transport}
        if self._broken:
            await self._cut()
        await asyncio.gather(_copy(reader, upstream), _copy(replies, writer))


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    writer.close()
