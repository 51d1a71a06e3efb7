"""What surrounds the controllers in an operator's process: its ports, its telemetry and its Lease."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager
from functools import partial

import anyio
from prometheus_client import Gauge, ProcessCollector

from rayreconcile.controllers.options import OperatorOptions
from rayreconcile.controllers.series import RaySeries
from rayreconcile.controllers.webhooks import judges
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.admission import admission_routes, serving_tls
from rayreconcile.runtime.client import Client
from rayreconcile.runtime.election import Election, own_namespace
from rayreconcile.runtime.lease import LEASES
from rayreconcile.runtime.manager import Manager
from rayreconcile.runtime.monitoring import Health, metrics_routes, probe_routes
from rayreconcile.runtime.servers import serving
from rayreconcile.runtime.telemetry.export import exporting
from rayreconcile_api.meta import Object, Ref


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
        self._registry.register(RaySeries(self._stored, kuberay_series=self._options.enable_metrics))
        async with (
            serving("metrics", metrics_routes(self._registry, self._health), self._options.metrics_address),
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
            election = Election(own_client, client.tenure, lease)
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
        routes = admission_routes(judges(settings), self._registry)
        async with serving("webhooks", routes, self._options.webhook_address, serving_tls()):
            yield

    def _stored(self) -> Iterator[Object]:
        for informer in self._health.informers():
            if informer.watch.model.resource.api_version.startswith("ray.io/"):
                yield from informer.store
