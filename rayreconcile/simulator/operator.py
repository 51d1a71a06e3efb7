"""Drives the runtime's own passes against the server in memory, on a virtual clock."""

import asyncio
import math
import weakref
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property, partial
from inspect import isawaitable
from itertools import count
from typing import Any

from rayreconcile.actions import Action, Effect, Failure, RecordEvent
from rayreconcile.controllers.snapshot import SnapshotReader, without_loop
from rayreconcile.runtime.controller import AnyController, Handler, Polled, Poller
from rayreconcile.runtime.rules.passes import Memory, Perform, run_pass
from rayreconcile.runtime.rules.polls import Question, poll_once
from rayreconcile.runtime.rules.reporting import Note
from rayreconcile.runtime.rules.sequencing import Outcome
from rayreconcile.simulator.server import Server, ServerApi
from rayreconcile_api.meta import Object, Ref


@dataclass
class _Tracked:
    memory: Memory
    due: datetime | None = None
    failed_at: Hashable = None
    """The version of the world that the last pass began with, if that pass failed."""
    questions: set[Question] = field(default_factory=set)


class Operator:
    """The simulator's `Driver`. `version` tells whether anything in the world has changed."""

    def __init__(
        self,
        controllers: list[AnyController],
        server: Server,
        handlers: Mapping[type[Effect], Handler],
        clock: Callable[[], datetime],
        version: Callable[[], Hashable],
    ) -> None:
        self.effects: list[Effect] = []
        self.events: list[RecordEvent] = []
        self.news = 0
        """Counts what only another pass can take in: a first failure, or a poller's new answer."""
        self.api = ServerApi(server)
        self.handlers = self._common_handlers = handlers
        self.now = clock
        self._controllers = controllers
        self._server = server
        self._version = version
        self._started = clock()
        self._tracked: dict[tuple[int, str], _Tracked] = {}
        self._answers: dict[Question, tuple[Polled[Any], datetime]] = {}
        """Each with the time of the next call."""
        self._seeds = count(1)

    @property
    def next_deadline(self) -> datetime | None:
        times = [each.due for each in self._tracked.values()] + [due for _, due in self._answers.values()]
        return min((each for each in times if each and each > self.now()), default=None)

    def step(self, *, resync: bool = False) -> None:
        """One pass over every object. One whose pass has failed waits for a change or for its retry."""
        self._poll()
        earlier, self._tracked = self._tracked, {}
        for number, controller in enumerate(self._controllers):
            for listed in self._server.objects.manifests(controller.model.resource):
                if manifest := self._server.objects.find(listed):
                    desired = self._server.objects.decoded(controller.model, manifest)
                    tracked = earlier.get((number, desired.uid)) or _Tracked(Memory(desired.ref))
                    self._tracked[number, desired.uid] = tracked
                    if resync or not self._backing_off(tracked):
                        self._pass(controller, desired, tracked)

    def monotonic(self) -> float:
        return (self.now() - self._started).total_seconds()

    def new_seed(self) -> int:
        return next(self._seeds)

    def status_hold(self, namespace: str) -> float:
        return 0  # The clock stands still while things settle.

    def say(self, note: Note, target: Ref) -> None:
        if isinstance(note, RecordEvent):
            self.events.append(note)

    async def call(self, function: Callable[[Any], Any], argument: Any) -> Any:
        return await self._call(function, argument, None)

    async def run_batch(self, batch: list[Effect], perform: Perform) -> list[Outcome]:
        return [await perform(effect) for effect in batch]

    def _backing_off(self, tracked: _Tracked) -> bool:
        unchanged = tracked.failed_at == (self._version(), self.news)
        return unchanged and tracked.due is not None and self.now() < tracked.due

    def _pass(self, controller: AnyController, desired: Object, tracked: _Tracked) -> None:
        def answer(poller: Poller[Any, Any], key: Hashable) -> Polled[Any]:
            tracked.questions.add(question := (poller, key))
            if question not in self._answers:
                self._answers[question] = Polled(), self.now()
                self.news += 1
            return self._answers[question][0]

        async def decide(seed: int, failures: tuple[Failure, ...]) -> list[Action]:
            tracked.questions.clear()
            reader = SnapshotReader(self._server.objects, desired, self.now(), seed, failures, answer)
            return controller.reconcile(desired, reader.observe(controller))

        self.handlers, version, news = (
            {**self._common_handlers, **controller.handlers},
            self._version(),
            self.news,
        )
        result = without_loop(run_pass(desired, tracked.memory, decide, self))
        self.effects += result.applied
        # The first retry, after 5 ms, shows the failure in the status. So it is part of settling.
        self.news += not result.succeeded and tracked.failed_at is None
        # Its own effects wake it, but not a create that was undone.
        tracked.failed_at = (
            None if result.succeeded else (version if result.applied else self._version(), news)
        )
        # A microsecond more, since rounding must not cut the pause short.
        retry = None if result.retry_in == math.inf else self.now() + timedelta(0, result.retry_in, 1)
        tracked.due = min(filter(None, (result.wake_at, retry)), default=None)

    def _poll(self) -> None:
        followed = {question for each in self._tracked.values() for question in each.questions}
        self._answers = {question: each for question, each in self._answers.items() if question in followed}
        for (poller, key), (before, due) in self._answers.items():
            if due <= self.now():
                ask = partial(self._call, poller.ask, key, poller.timeout.total_seconds())
                answer, changed = without_loop(poll_once(before, ask))
                self._answers[poller, key] = answer, self.now() + poller.every
                self.news += changed

    async def _call(self, function: Callable[[Any], Any], argument: Any, seconds: float | None) -> Any:
        """An `async` function runs on another thread, because the caller may have an event loop."""
        if not isawaitable(result := function(argument)):
            return result
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(self._loop.run_until_complete, asyncio.wait_for(result, seconds)).result()

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """One for all calls, since an HTTP client belongs to the loop that first used it."""
        loop = asyncio.new_event_loop()
        weakref.finalize(self, loop.close)
        return loop
