"""Drives the passes of one controller in the real world. Nothing else changes that."""

import random
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

import anyio
import structlog

from rayreconcile.actions import Command, Create, Effect, Failure, RecordEvent
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.controller import Handler
from rayreconcile.runtime.execute.events import EventRecorder
from rayreconcile.runtime.execute.writer import Writer
from rayreconcile.runtime.rules.passes import Perform
from rayreconcile.runtime.rules.reporting import Note
from rayreconcile.runtime.rules.sequencing import Outcome
from rayreconcile.runtime.user_code import call_anywhere
from rayreconcile_api.meta import Ref

SHORTEST_HOLD_SECONDS = 1.0
LONGEST_HOLD_SECONDS = 5.0
ROUND_TRIPS_HELD = 40


class Executor:
    """The real `Driver`. `reporter` is the controller's name in events."""

    def __init__(
        self, reporter: str, cache: Cache, events: EventRecorder, handlers: Mapping[type[Effect], Handler]
    ) -> None:
        self.api = Writer(cache)
        self.handlers = handlers
        self._reporter = reporter
        self._client = cache.client
        self._events = events

    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic(self) -> float:
        return time.monotonic()

    def new_seed(self) -> int:
        return random.getrandbits(64)

    def status_hold(self, namespace: str) -> float:
        return status_hold(self._client.latency.at(namespace, time.monotonic()))

    def say(self, note: Note, target: Ref) -> None:
        if isinstance(note, RecordEvent):
            self._events.record(self._reporter, target, note)
        else:
            getattr(logger_for(target), note.level)(note.message)

    async def call(self, function: Callable[[Any], Any], argument: Any) -> Any:
        await self._client.leadership.require()
        return await call_anywhere(function, argument)

    async def run_batch(self, batch: list[Effect], perform: Perform) -> list[Outcome]:
        if len(batch) == 1:
            return [await self._traced(batch[0], perform)]
        outcomes: dict[int, Outcome] = {}

        async def run_one(position: int) -> None:
            outcomes[position] = await self._traced(batch[position], perform)

        async with anyio.create_task_group() as tasks:
            for position in range(len(batch)):
                tasks.start_soon(run_one, position)
        return [outcomes[position] for position in range(len(batch))]

    async def _traced(self, effect: Effect, perform: Perform) -> Outcome:
        with self._client.telemetry.spans.of_effect(effect) as conclude:
            outcome = await _in_time(effect, perform)
            if isinstance(outcome, Failure):
                conclude("failed", outcome.message)
            elif isinstance(effect, Command):
                conclude("queued", "")
            else:
                conclude("stale" if outcome == "stale" else "applied", "")
        return outcome


async def _in_time(effect: Effect, perform: Perform) -> Outcome:
    if not (isinstance(effect, Create) and effect.patience):
        return await perform(effect)
    with anyio.move_on_after(seconds := effect.patience.total_seconds()):
        return await perform(effect)
    return Failure(effect, f"it was not stored within {seconds:g} s")


def logger_for(target: Ref) -> Any:
    kind = target.resource.kind
    subject = {kind: {"name": target.name, "namespace": target.namespace}}
    return structlog.get_logger(f"controllers.{kind}").bind(**subject)


def status_hold(latency: float) -> float:
    """How long mere progress is gathered. A slow API server is spared more of it."""
    return min(max(SHORTEST_HOLD_SECONDS, ROUND_TRIPS_HELD * latency), LONGEST_HOLD_SECONDS)
