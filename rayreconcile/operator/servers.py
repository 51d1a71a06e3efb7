"""Listens for HTTP."""

import ssl
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

import anyio
from aiohttp import web

from rayreconcile.runtime.errors import FatalError

# An AdmissionReview holds two objects of up to 3 MiB.
LARGEST_REQUEST = 7 * 2**20
SHUTDOWN_SECONDS = 1


@asynccontextmanager
async def serving(
    what: str,
    routes: Iterable[web.RouteDef],
    address: tuple[str, int] | None,
    tls: ssl.SSLContext | None = None,
) -> AsyncIterator[None]:
    """Serves the routes while the context lasts, or nothing if there is no address."""
    if address is None:
        yield
        return
    application = web.Application(client_max_size=LARGEST_REQUEST)
    application.add_routes(routes)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        await _listen(what, runner, address, tls)
        yield
    finally:
        with anyio.CancelScope(shield=True):
            await runner.cleanup()


async def _listen(
    what: str, runner: web.AppRunner, address: tuple[str, int], tls: ssl.SSLContext | None
) -> None:
    host, port = address
    try:
        await web.TCPSite(runner, host or None, port, ssl_context=tls).start()
    except OSError as error:
        raise FatalError(f"cannot serve {what} on {host}:{port}: {error.strerror or error}") from error
