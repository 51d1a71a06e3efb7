"""The stock operator: all of Ray's controllers in one process."""

import math
import os
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from functools import partial

import anyio
import structlog

from rayreconcile.actions import Command
from rayreconcile.controllers.discovery import discover_settings, require_crds
from rayreconcile.controllers.options import OperatorOptions
from rayreconcile.controllers.stock import stock_controllers
from rayreconcile.dashboard.pollers import polling
from rayreconcile.dashboard.transport import Transport
from rayreconcile.runtime.client import Client, TokenBucket
from rayreconcile.runtime.credentials import Credentials, locate
from rayreconcile.runtime.election import Election, own_namespace
from rayreconcile.runtime.errors import ApiError, FatalError
from rayreconcile.runtime.lease import LEASES
from rayreconcile.runtime.manager import Manager, cannot_start
from rayreconcile.runtime.subscriptions import Subscriptions
from rayreconcile_api.meta import Ref

INSTALL_CRDS = "install it with: rayreconcile crds | kubectl apply --server-side -f -"

log = structlog.get_logger("setup")


async def run_operator(options: OperatorOptions) -> None:
    """Runs until SIGTERM or SIGINT. Raises `FatalError` if it cannot start or go on."""
    stop = anyio.Event()
    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_stop_on_signal, stop, name="signals")
            await _operate(options, stop)
            tasks.cancel_scope.cancel()
    except* FatalError as fatal:
        first: BaseException = fatal
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        raise first from None
    log.info("stopped")


async def _operate(options: OperatorOptions, stop: anyio.Event) -> None:
    limit = None
    if options.qps and options.burst:
        limit = TokenBucket(rate=options.qps, burst=options.burst, now=time.monotonic())
    subscriptions = Subscriptions()
    async with (
        aclosing(Client(Credentials(locate(options.kubeconfig)), limit=limit)) as client,
        aclosing(Transport(client, through_api_server=options.use_kubernetes_proxy)) as transport,
        polling(transport.channel, subscriptions) as dashboards,
    ):
        try:
            settings = await discover_settings(client, options)
            controllers = (options.controllers or stock_controllers)(settings, dashboards)
            for resource in (each.model.resource for each in controllers):
                ours = resource.api_version.startswith("ray.io/")
                await require_crds(client, [resource], cure=INSTALL_CRDS if ours else "install it first")
        except ApiError as error:
            raise cannot_start(error) from error
        manager = Manager(
            client,
            controllers,
            subscriptions=subscriptions,
            handlers={Command: dashboards.send},
            namespaces=options.namespaces,
            concurrency=options.concurrency,
            resync=options.resync.total_seconds() if options.resync else math.inf,
        )
        await _in_turn(partial(manager.run, stop), client, options, stop)


async def _in_turn(
    work: Callable[[], Awaitable[None]], client: Client, options: OperatorOptions, stop: anyio.Event
) -> None:
    """The work includes filling the caches, so that they hold all that the last leader wrote."""
    if not options.leader_election:
        await work()
        return
    lease = Ref(LEASES, options.leader_election_namespace or own_namespace(), options.lease)
    async with aclosing(Client(client.credentials)) as own_client:
        await Election(own_client, client.tenure, lease).lead(work, stop)


async def _stop_on_signal(stop: anyio.Event) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
        async for received in signals:
            if stop.is_set():
                os._exit(1)
            log.info("stopping", signal=received.name)
            stop.set()
