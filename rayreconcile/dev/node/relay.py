"""Carries TCP connections: from a ClusterIP to an endpoint, and from the host's loopback into the node."""

import asyncio
import random
import socket
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial

from rayreconcile.control_plane.servers import API_SERVICE_ADDRESS
from rayreconcile.dev.node.services import Address, Services

# asyncio holds tasks weakly, and nothing else holds one whose client has finished sending.
_connections: set[asyncio.Task[object] | None] = set()


async def relay(listener: socket.socket, backends: Callable[[], Sequence[Address]]) -> asyncio.Server:
    """Join each connection to one of `backends()`, or close it. Like kube-proxy, never try a second."""

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        _connections.add(asyncio.current_task())
        with closing(writer), suppress(OSError):
            if choices := backends():
                far_reader, far_writer = await asyncio.open_connection(*random.choice(choices))
                with closing(far_writer):
                    await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))
        _connections.discard(asyncio.current_task())

    return await asyncio.start_server(connect, sock=listener, backlog=1024)


async def serve_cluster_ips(services: Services, changed: asyncio.Event, api_server: Address) -> None:
    """Keep a listener on each port of each Service. Connections outlive their listener and their endpoint."""
    fixed = {(API_SERVICE_ADDRESS, 443): [api_server]}
    servers: dict[Address, asyncio.Server] = {}

    def backends(frontend: Address) -> list[Address]:
        return fixed.get(frontend) or services.backends(frontend)

    while await changed.wait():
        changed.clear()
        wanted = services.frontends()
        for frontend in servers.keys() - wanted:
            servers.pop(frontend).close()
        for frontend in wanted - servers.keys():
            servers[frontend] = await relay(socket.create_server(frontend), partial(backends, frontend))


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while data := await reader.read(1 << 16):
        writer.write(data)
        await writer.drain()
    if not writer.is_closing():
        writer.write_eof()
