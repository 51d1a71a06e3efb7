"""Applies the actions of a pass. Nothing else changes the world."""

import math
import random
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any

import anyio
import structlog

from rayreconcile.actions import Action, Command, Effect, Failure, RecordEvent, WakeAt, WriteStatus
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.execute.events import EventRecorder
from rayreconcile.runtime.requests import Write
from rayreconcile.runtime.rules.reporting import Note, Notes, report_effects
from rayreconcile.runtime.rules.sequencing import Applied, Outcome, Sequence
from rayreconcile.runtime.rules.writes import Wanted, refresh, uncertain, write
from rayreconcile.runtime.telemetry.passes import Ending
from rayreconcile_api.meta import Object, Ref

SHORTEST_HOLD_SECONDS = 1.0
LONGEST_HOLD_SECONDS = 5.0
ROUND_TRIPS_HELD = 40

Handler = Callable[[Any], Awaitable[None]]
"""Carries out an effect outside Kubernetes. It raises `ApiError` if that fails."""


def new_seed() -> int:
    return random.getrandbits(64)


@dataclass(slots=True)
class Memory:
    """What one pass over an object leaves for the next. Losing it costs a repeated log line at most."""

    target: Ref
    seed: int = field(default_factory=new_seed)
    failures: tuple[Failure, ...] = ()
    notes: Notes = field(default_factory=Notes)
    status_held_since: float | None = None


@dataclass(frozen=True)
class Result:
    succeeded: bool
    wake_in: float = math.inf
    fault: str = ""
    """Why it did not succeed, unless its observation was merely out of date."""
    idle: bool = False
    """Whether it had no effect to carry out."""

    @property
    def ending(self) -> Ending:
        if self.succeeded:
            return "success" if self.wake_in == math.inf else "requeue_after"
        return "error" if self.fault else "requeue"


class Executor:
    def __init__(self, cache: Cache, events: EventRecorder, handlers: Mapping[type[Effect], Handler]) -> None:
        self._cache = cache
        self._events = events
        self._handlers = handlers
        self._spans = cache.client.telemetry.spans

    async def resolve_doubts(self, memory: Memory) -> None:
        """Asks the server about creates that got no answer, so that the next pass does not guess."""
        for failure in filter(uncertain, memory.failures):
            assert isinstance(failure.action, Write)
            await refresh(self._cache, failure.action.target)

    async def apply(self, actions: list[Action], memory: Memory, desired: Object, *, reporter: str) -> Result:
        actions = memory.notes.defer(actions, datetime.now(UTC))
        self._spans.mark(actions)
        self._say(memory.notes.unsaid(actions, desired.metadata.generation), memory.target, reporter)

        effects = [each for each in actions if isinstance(each, Effect)]
        latency = self._cache.client.latency.at(time.monotonic())
        effects, hold = _hold_routine_status(effects, memory, status_hold(latency))
        sequence = Sequence(effects)
        owner_stands = partial(self._cache.stands, desired)
        for batch in sequence:
            await self._run(batch, sequence, owner_stands)
        self._say(report_effects(sequence), memory.target, reporter)

        memory.failures = tuple(sequence.failures)
        if not any(map(uncertain, memory.failures)):
            memory.seed = new_seed()
        now = datetime.now(UTC)
        waits = [(action.time - now).total_seconds() for action in actions if isinstance(action, WakeAt)]
        fault = f"{len(memory.failures)} of its actions failed" if memory.failures else ""
        return Result(sequence.succeeded, min([hold, *waits]), fault, idle=not effects)

    async def _run(self, batch: list[Effect], sequence: Sequence, owner_stands: Wanted) -> None:
        async def run_one(effect: Effect) -> None:
            with self._spans.of_effect(effect) as conclude:
                outcome = await self._perform(effect, owner_stands)
                if isinstance(outcome, Failure):
                    conclude("failed", outcome.message)
                elif isinstance(effect, Command):
                    conclude("queued", "")
                else:
                    conclude("stale" if outcome == "stale" else "applied", "")
            sequence.record(effect, outcome)

        if len(batch) == 1:
            await run_one(batch[0])
            return
        async with anyio.create_task_group() as tasks:
            for effect in batch:
                tasks.start_soon(run_one, effect)

    async def _perform(self, effect: Effect, owner_stands: Wanted) -> Outcome:
        if isinstance(effect, Write):
            return await write(self._cache, effect, owner_stands)
        handler = next(self._handlers[kind] for kind in type(effect).__mro__ if kind in self._handlers)
        await self._cache.client.leadership.require()
        try:
            await handler(effect)
        except ApiError as error:
            return Failure(effect, str(error), error.code, error.permanent)
        return Applied()

    def _say(self, notes: Iterable[Note], target: Ref, reporter: str) -> None:
        for note in notes:
            if isinstance(note, RecordEvent):
                self._events.record(reporter, target, note)
            else:
                getattr(logger_for(target), note.level)(note.message)


def logger_for(target: Ref) -> Any:
    kind = target.resource.kind
    subject = {kind: {"name": target.name, "namespace": target.namespace}}
    return structlog.get_logger(f"controllers.{kind}").bind(**subject)


def status_hold(latency: float) -> float:
    """How long mere progress is gathered. A slow API server is spared more of it."""
    return min(max(SHORTEST_HOLD_SECONDS, ROUND_TRIPS_HELD * latency), LONGEST_HOLD_SECONDS)


def _hold_routine_status(effects: list[Effect], memory: Memory, seconds: float) -> tuple[list[Effect], float]:
    """Leaves out a routine status write for a moment, and returns how much of that moment is left."""
    urgent = [each for each in effects if not (isinstance(each, WriteStatus) and each.routine)]
    now = time.monotonic()
    since = memory.status_held_since or now
    remaining = since + seconds - now
    if len(urgent) < len(effects) and remaining > 0:
        memory.status_held_since = since
        return urgent, remaining
    memory.status_held_since = None
    return effects, math.inf
