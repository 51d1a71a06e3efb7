"""The stock operator: all of Ray's controllers in one process."""

import os
import signal
import time
from contextlib import aclosing

import anyio
import structlog

from rayreconcile.actions import Command
from rayreconcile.controllers.discovery import discover_settings, require_crds
from rayreconcile.controllers.options import OperatorOptions
from rayreconcile.controllers.process import Process
from rayreconcile.controllers.stock import stock_controllers
from rayreconcile.dashboard.pollers import polling
from rayreconcile.dashboard.transport import Transport
from rayreconcile.runtime.client import Client, TokenBucket
from rayreconcile.runtime.credentials import Credentials, locate
from rayreconcile.runtime.errors import ApiError, FatalError
from rayreconcile.runtime.manager import Manager, cannot_start
from rayreconcile.runtime.subscriptions import Subscriptions
from rayreconcile_api.v1 import RayCluster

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
    client = Client(Credentials(locate(options.kubeconfig)), limit=limit)
    process = Process(client, options)
    async with (
        aclosing(client),
        process.monitored(),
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
            resync={RayCluster.resource: options.resync.total_seconds()} if options.resync else None,
        )
        await process.run(manager, settings, stop)


async def _stop_on_signal(stop: anyio.Event) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
        async for received in signals:
            if stop.is_set():
                os._exit(1)
            log.info("stopping", signal=received.name)
            stop.set()
