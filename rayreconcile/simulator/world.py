"""Kubernetes, Ray and the operator in memory, reacting to each other on one virtual clock."""

from collections.abc import Callable
from datetime import datetime, timedelta

from rayreconcile.actions import Command
from rayreconcile.controllers.snapshot import Snapshot
from rayreconcile.endpoints import Query
from rayreconcile.runtime.controller import AnyController
from rayreconcile.simulator.kubernetes import Kubernetes
from rayreconcile.simulator.operator import Operator
from rayreconcile.simulator.ray import Ray
from rayreconcile.simulator.server import Server

MOST_ROUNDS = 1000
POLL = timedelta(seconds=Query.slowest_seconds)


class RestlessError(RuntimeError):
    """The reconcilers never came to rest."""


class World:
    def __init__(self, now: datetime, objects: Snapshot | None = None) -> None:
        self.now = now
        self.server = Server(self._clock, objects)
        self.kubernetes = Kubernetes(self.server, self._clock)
        self.ray = Ray(self.server, self.kubernetes, self._clock)
        self.others: list[Callable[[], None]] = [self.kubernetes.step, self.ray.step]
        """All that reacts besides the operator."""
        self.start_operator([])

    def start_operator(self, controllers: list[AnyController]) -> None:
        """It remembers nothing of the one before."""
        self.operator = Operator(
            controllers, self.server, {Command: self.ray.send}, self._clock, self._version
        )

    def let_others_react(self) -> None:
        for step in self.others:
            step()

    def settle(self, *, resync: bool = False) -> None:
        """Lets everything react until nothing changes. With `resync`, the first round heeds no back-off."""
        for number in range(MOST_ROUNDS):
            before = self._version(), self.operator.news
            self.operator.step(resync=resync and number == 0)
            self.let_others_react()
            if (self._version(), self.operator.news) == before:
                return
        raise RestlessError(f"still changing after {MOST_ROUNDS} rounds; last: {self.operator.effects[-1:]}")

    def run_until(self, end: datetime) -> None:
        """Settles at each deadline on the way."""
        self.settle()
        while self.now < end:
            # What stands in for Ray may go by the clock, so it is asked as often as Ray would be.
            poll = self.now + POLL if self.ray.stand_in else None
            times = filter(None, (self.operator.next_deadline, poll, *self.kubernetes.nodes.deadlines))
            self.now = min([end, *(each for each in times if each > self.now)])
            self.settle()

    def _clock(self) -> datetime:
        return self.now

    def _version(self) -> tuple[int, int]:
        return self.server.version, self.ray.version
