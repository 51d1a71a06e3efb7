"""Runs the operator's process: its ports, its telemetry, its Lease and its controllers."""

import os
import signal
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from functools import partial

import anyio
import structlog
from prometheus_client import Gauge, ProcessCollector

from rayreconcile.actions import Command
from rayreconcile.controllers.stock import stock_controllers
from rayreconcile.dashboard.pollers import polling
from rayreconcile.dashboard.transport import Transport
from rayreconcile.operator.admission import admission_routes, serving_tls
from rayreconcile.operator.discovery import discover_settings, require_crds
from rayreconcile.operator.metrics import RaySeries, WatchSeries
from rayreconcile.operator.node_events import forward_node_events
from rayreconcile.operator.options import OperatorOptions
from rayreconcile.operator.pod_webhooks import PodWebhooks
from rayreconcile.operator.probes import Health, metrics_routes, probe_routes
from rayreconcile.operator.servers import serving
from rayreconcile.operator.webhooks import validators
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.cache.store import Store
from rayreconcile.runtime.errors import ApiError, FatalError
from rayreconcile.runtime.execute.events import EventRecorder
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials, locate
from rayreconcile.runtime.leader.election import Election, own_namespace
from rayreconcile.runtime.leader.lease import LEASES
from rayreconcile.runtime.manager import Manager, cannot_start
from rayreconcile.runtime.sharing import TokenBucket
from rayreconcile.runtime.subscriptions import Subscriptions
from rayreconcile.runtime.telemetry.export import exporting
from rayreconcile_api.meta import Ref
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
            settings = replace(settings, webhooks_served=options.enable_webhooks)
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
            observers=[partial(forward_node_events, options.node_events)] if options.node_events else [],
        )
        await process.run(manager, settings, stop)


async def _stop_on_signal(stop: anyio.Event) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
        async for received in signals:
            if stop.is_set():
                os._exit(1)
            log.info("stopping", signal=received.name)
            stop.set()


class Process:
    def __init__(self, client: Client, options: OperatorOptions) -> None:
        self._client = client
        self._options = options
        self._registry = client.telemetry.registry
        self._health = Health()

    @asynccontextmanager
    async def monitored(self) -> AsyncIterator[None]:
        """Comes before the first request, so that a slow API server does not fail the probes."""
        ProcessCollector(registry=self._registry)
        self._registry.register(WatchSeries(lambda: self._health.informers()))
        series = RaySeries(self._ray_stores, kuberay_series=self._options.enable_metrics)
        self._registry.register(series)
        async with (
            serving(
                "metrics",
                metrics_routes(self._registry, self._health, series.prepare),
                self._options.metrics_address,
            ),
            serving("probes", probe_routes(self._health), self._options.probe_address),
            exporting(self._client.telemetry),
        ):
            yield

    async def run(self, manager: Manager, settings: Settings, stop: anyio.Event) -> None:
        self._health.informers = manager.informers
        async with self._webhooks(settings):
            self._health.started = True
            if self._options.leader_election:
                await self._run_in_turn(manager, stop)
            else:
                await manager.run(stop)

    async def _run_in_turn(self, manager: Manager, stop: anyio.Event) -> None:
        """The caches are filled only after winning, so that they hold all that the last leader wrote."""
        client = self._client
        lease = Ref(LEASES, self._options.leader_election_namespace or own_namespace(), self._options.lease)
        async with aclosing(Client(client.credentials, telemetry=client.telemetry)) as own_client:
            election = Election(own_client, client.leadership, lease)
            status = Gauge(
                "leader_election_master_status", "1 in the leader.", ["name"], registry=self._registry
            )
            status.labels(self._options.lease).set_function(lambda: election.leading)
            await election.lead(partial(manager.run, stop), stop)

    @asynccontextmanager
    async def _webhooks(self, settings: Settings) -> AsyncIterator[None]:
        if not self._options.enable_webhooks:
            yield
            return
        tls = serving_tls()
        # Its own client, which waits for no rate limit and no Lease.
        async with (
            aclosing(Client(self._client.credentials, telemetry=self._client.telemetry)) as client,
            anyio.create_task_group() as tasks,
        ):
            events = EventRecorder(client)
            tasks.start_soon(events.run, name="events of webhooks")
            mutators = PodWebhooks(client, events, settings).mutators()
            routes = admission_routes(validators(settings), mutators, self._registry)
            async with serving("webhooks", routes, self._options.webhook_address, tls):
                yield
            events.close()
            tasks.cancel_scope.cancel()

    def _ray_stores(self) -> list[Store]:
        listed = (each for each in self._health.informers() if each.synced)
        return [each.store for each in listed if each.watch.model.resource.api_version.startswith("ray.io/")]
