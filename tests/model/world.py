"""The whole operator, from its informers to its pollers, against Kubernetes and Ray in memory."""

import asyncio
import random
from contextlib import contextmanager
from dataclasses import fields, replace

import anyio
from structlog.testing import capture_logs

from rayreconcile.actions import Command
from rayreconcile.controllers.stock import Reconcilers, stock_controllers
from rayreconcile.dashboard.pollers import polling
from rayreconcile.reconcile.cluster import reconcile_cluster
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.manager import Manager
from rayreconcile.runtime.subscriptions import Subscriptions
from rayreconcile.simulator.kubernetes import Kubernetes
from rayreconcile.simulator.ray import Ray
from tests.model.clock import virtual_time
from tests.model.invariants import Judge
from tests.model.network import Network, Weather
from tests.model.server import WatchedServer
from tests.model.traffic import Traffic

EVERY_FEATURE = replace(DEFAULTS, gates=FeatureGates(**{gate.name: True for gate in fields(FeatureGates)}))
REACTION_SECONDS = 0.1
"""How long the kubelet, Kubernetes' controllers and the submitters take."""


class World:
    def __init__(self, clock, loop, logs, settings):
        self.server = WatchedServer(clock.now)
        self.kubernetes = Kubernetes(self.server, clock.now)
        self.ray = Ray(self.server, self.kubernetes, clock.now)
        self.weather = Weather()
        self.server.admission = self.weather.admit
        self.kubernetes.nodes.unschedulable = self.weather.unschedulable
        self.traffic = Traffic(self.server)
        self.judge = Judge(self.server, self.ray, self.traffic, logs)
        self.network = Network(self)
        self.reviewed = False
        """Whether the judge reviews each write, which it can only for the plain specs of a story."""
        self.events = []
        self.writes = []
        """All that the operator has asked Kubernetes or Ray to change."""
        self._clock, self._loop, self._settings = clock, loop, settings
        self._tasks = [loop.create_task(self._supervise()), loop.create_task(self._react())]

    def run(self, seconds):
        """Raises `ViolationError` if an invariant was broken meanwhile."""
        self._loop.run_until_complete(asyncio.sleep(seconds))
        for task in self._tasks:
            assert not task.done(), task.result()
        self.judge.pronounce()

    def close(self):
        for task in self._tasks:
            task.cancel()
        self._loop.run_until_complete(asyncio.wait(self._tasks))

    def serve(self, request, query):
        version = self.server.version
        if request.method != "GET":
            self.writes.append(request)
        reply = self.server.serve(request, query)
        for change in self.server.log[version:] if self.reviewed else ():
            self.judge.review(request, change.manifest)
        return reply

    def serve_ray(self, endpoint, call):
        if not endpoint.address:
            return self.ray.reply(endpoint, call)
        if self.weather.proxy_reply:
            return self.weather.proxy_reply
        if (head := self.ray.head_at(endpoint)) is None:
            raise ApiError(f"no reply from {endpoint.address}")
        if call.method != "GET":
            self.writes.append(call)
            self.server.announce(None)
            if self.reviewed:
                self.judge.review_call(head, call)
        return head.reply(call)

    async def _react(self):
        while True:
            now = self._clock.now()
            waits = [(each - now).total_seconds() for each in self.kubernetes.nodes.deadlines if each > now]
            with anyio.move_on_after(min(waits, default=None)):
                await self.server.news().wait()
            before = None
            while before != (before := (self.server.version, self.ray.version)):
                await asyncio.sleep(REACTION_SECONDS)
                self.kubernetes.step()
                self.ray.step()
                self.traffic.step()

    async def _supervise(self):
        while True:
            async with anyio.create_task_group() as process:
                process.start_soon(self._operate, self.network)
                await self.network.crashed.wait()
                process.cancel_scope.cancel()
            self.network = Network(self)
            await asyncio.sleep(1)

    async def _operate(self, network):
        def witnessed(cluster, observed, settings):
            self.judge.decided_on[cluster.uid] = cluster
            self.judge.seen_ready[cluster.uid] = {
                pod.uid for pod in observed.pods if pod.ready and not pod.terminating
            }
            return reconcile_cluster(cluster, observed, settings)

        subscriptions = Subscriptions()
        async with polling(network.channel, subscriptions) as dashboards:
            controllers = stock_controllers(self._settings, dashboards, Reconcilers(cluster=witnessed))
            handlers = {Command: dashboards.send}
            await Manager(network, controllers, subscriptions=subscriptions, handlers=handlers).run(
                anyio.Event()
            )


@contextmanager
def new_world(settings=DEFAULTS):
    state = random.getstate()
    random.seed(0)  # The operator draws names and pauses.
    with virtual_time() as (clock, loop), capture_logs() as logs:
        world = World(clock, loop, logs, settings)
        try:
            yield world
        finally:
            world.close()
            random.setstate(state)
