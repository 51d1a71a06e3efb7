"""One pass over one object: what it remembers, what it holds back, and when the next one is due."""

import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, Literal, Protocol

from rayreconcile.actions import Action, Create, Effect, Failure, WakeAt, WriteStatus
from rayreconcile.runtime.controller import Handler
from rayreconcile.runtime.errors import ApiError, same_complaint
from rayreconcile.runtime.requests import Write
from rayreconcile.runtime.rules.reporting import Note, Notes, report_effects
from rayreconcile.runtime.rules.sequencing import Applied, Outcome, Sequence
from rayreconcile.runtime.rules.writes import Api, write
from rayreconcile_api.meta import Object, Ref

FIRST_BACKOFF_SECONDS = 0.005
LONGEST_BACKOFF_SECONDS = 1000

Ending = Literal["success", "requeue_after", "requeue", "error"]
Decide = Callable[[int, tuple[Failure, ...]], Awaitable[list[Action]]]
"""Observes and reconciles, given the seed and the failures of the last pass."""
Perform = Callable[[Effect], Awaitable[Outcome]]


class Driver(Protocol):
    """All that a pass needs from the world."""

    @property
    def api(self) -> Api: ...

    @property
    def handlers(self) -> Mapping[type[Effect], Handler]: ...

    def now(self) -> datetime: ...

    def monotonic(self) -> float: ...

    def new_seed(self) -> int: ...

    def status_hold(self, namespace: str) -> float:
        """For how many seconds a status that shows mere progress is held back."""

    def say(self, note: Note, target: Ref) -> None: ...

    async def call(self, function: Callable[[Any], Any], argument: Any) -> Any:
        """Runs a handler."""

    async def run_batch(self, batch: list[Effect], perform: Perform) -> list[Outcome]:
        """The effects may run at the same time. Their outcomes are in the order of the batch."""


class Backoff:
    """When to retry a failed pass. The pause doubles only once it was waited out: a burst of changes,
    each with a failed pass of its own, would otherwise put off the retry for many minutes."""

    __slots__ = ("_pause", "_retry_at")

    def __init__(self) -> None:
        self._pause = self._retry_at = 0.0

    def is_due(self, now: float) -> bool:
        return now >= self._retry_at

    def failed(self, now: float) -> float:
        """Returns the time of the retry."""
        if self.is_due(now):
            self._pause = min(2 * self._pause or FIRST_BACKOFF_SECONDS, LONGEST_BACKOFF_SECONDS)
            self._retry_at = now + self._pause
        return self._retry_at

    def succeeded(self) -> None:
        self._pause = self._retry_at = 0.0


@dataclass(slots=True)
class Memory:
    """What one pass over an object leaves for the next. Losing it costs a repeated log line at most."""

    target: Ref
    seed: int | None = None
    """Kept while a create may or may not have happened, so that the next pass repeats its name."""
    failures: tuple[Failure, ...] = ()
    generation: int = 0
    """That of the object in the pass which had those failures."""
    notes: Notes = field(default_factory=Notes)
    status_held_since: float | None = None
    backoff: Backoff = field(default_factory=Backoff)

    def failed(self, fault: str, now: float) -> "Result":
        """The end of a pass that did not get as far as its effects, or not through them."""
        return Result(succeeded=False, retry_in=self.backoff.failed(now) - now, fault=fault)


@dataclass(frozen=True)
class Result:
    succeeded: bool
    wake_at: datetime | None = None
    """The earliest time that the reconciler has asked for."""
    retry_in: float = math.inf
    """The seconds until a failed pass is repeated, or a status that was held back is due."""
    fault: str = ""
    """Why it did not succeed, unless its observation was merely out of date."""
    applied: tuple[Effect, ...] = ()
    idle: bool = False
    """Whether it had no effect to carry out."""

    @property
    def handled(self) -> bool:
        """Whether a handler has changed something outside Kubernetes."""
        return not all(isinstance(each, Write) for each in self.applied)

    @property
    def ending(self) -> Ending:
        if self.succeeded:
            return "requeue_after" if self.wake_at or self.retry_in < math.inf else "success"
        return "error" if self.fault else "requeue"


async def run_pass(desired: Object, memory: Memory, decide: Decide, driver: Driver) -> Result:
    for target in _uncertain_creates(memory.failures):  # Ask the server, so that this pass need not guess.
        await driver.api.refresh(target)
    if memory.seed is None:
        memory.seed = driver.new_seed()
    actions = memory.notes.defer(await decide(memory.seed, memory.failures), driver.now())
    for note in memory.notes.unsaid(actions, desired.metadata.generation):
        driver.say(note, memory.target)

    effects, hold = _hold_routine_status(
        [each for each in actions if isinstance(each, Effect)], memory, driver
    )
    sequence, perform = Sequence(effects), partial(_perform, driver, desired)
    for batch in sequence:
        for effect, outcome in zip(batch, await driver.run_batch(batch, perform), strict=True):
            sequence.record(effect, outcome)
    for note in report_effects(sequence):
        driver.say(note, memory.target)

    earlier = memory.failures if memory.generation == desired.metadata.generation else ()
    early = not memory.backoff.is_due(driver.monotonic())
    memory.failures = tuple(_in_earlier_words(each, earlier, early=early) for each in sequence.failures)
    memory.generation = desired.metadata.generation
    if not _uncertain_creates(memory.failures):
        memory.seed = None
    return Result(
        sequence.succeeded,
        wake_at=_earliest_wake(actions),
        retry_in=min(hold, _back_off(memory.backoff, sequence, driver.monotonic())),
        fault=f"{len(memory.failures)} of its actions failed" if memory.failures else "",
        applied=tuple(sequence.applied),
        idle=not effects,
    )


def _uncertain_creates(failures: tuple[Failure, ...]) -> list[Ref]:
    """Those that may have happened although they seemed to fail."""
    unanswered = (each.action for each in failures if each.code is None or each.code >= 500)
    return [action.target for action in unanswered if isinstance(action, Create)]


def _earliest_wake(actions: list[Action]) -> datetime | None:
    times = [each.time for each in actions if isinstance(each, WakeAt)]
    for time in times:
        if not getattr(time, "tzinfo", None):
            raise TypeError(f"WakeAt takes a datetime with a time zone, not {time!r}")
    return min(times, default=None)


def _in_earlier_words(failure: Failure, earlier: tuple[Failure, ...], *, early: bool) -> Failure:
    """A message that changed with each try would change the status, which wakes the object at once.

    So other words are taken only if they say something else, and only from a try that waited its turn.
    """
    action = failure.action
    for before in earlier:
        if (_aim(before.action), before.code) == (_aim(action), failure.code):
            message = before.message
            if isinstance(action, Create) and isinstance(before.action, Create):
                message = message.replace(before.action.target.name, action.target.name)
            if early or same_complaint(message, failure.message):
                return replace(failure, message=message)
    return failure


def _aim(effect: Effect) -> object:
    """What two tries of an effect have in common. A create may draw a new name for each."""
    if isinstance(effect, Create):
        return effect.resource, effect.target.namespace, effect.lane
    return (type(effect), effect.target) if isinstance(effect, Write) else effect


def _hold_routine_status(effects: list[Effect], memory: Memory, driver: Driver) -> tuple[list[Effect], float]:
    """Leaves out a routine status write for a moment, and returns how much of that moment is left."""
    urgent = [each for each in effects if not (isinstance(each, WriteStatus) and each.routine)]
    now = driver.monotonic()
    since = now if memory.status_held_since is None else memory.status_held_since
    hold = driver.status_hold(memory.target.namespace) if len(urgent) < len(effects) else 0
    if (remaining := since + hold - now) > 0:
        memory.status_held_since = since
        return urgent, remaining
    memory.status_held_since = None
    return effects, math.inf


def _back_off(backoff: Backoff, sequence: Sequence, now: float) -> float:
    if sequence.succeeded:
        backoff.succeeded()
        return math.inf
    return backoff.failed(now) - now


async def _perform(driver: Driver, desired: Object, effect: Effect) -> Outcome:
    if isinstance(effect, Write):
        return await write(driver.api, effect, partial(driver.api.stands, desired))
    kind = type(effect)
    handler = next((driver.handlers[each] for each in kind.__mro__ if each in driver.handlers), None)
    if handler is None:
        raise TypeError(f"no handler carries out {kind.__name__}: name one in the controller's `handlers`")
    try:
        await driver.call(handler, effect)
    except ApiError as error:
        return Failure(effect, str(error), error.code, error.permanent)
    except Exception as error:  # A user's handler may raise anything.
        return Failure(effect, str(error) or repr(error))
    return Applied()
