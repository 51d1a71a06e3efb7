"""Runs one controller: takes keys from its queue, and observes, reconciles and executes for each."""

import math
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import anyio
import anyio.lowlevel
import structlog

from rayreconcile.actions import Action, Failure, Log, RecordEvent
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.cache.reader import CacheReader
from rayreconcile.runtime.cache.store import Key, Unreadable
from rayreconcile.runtime.computing import LARGE_INPUT, LONG_SECONDS, Computations
from rayreconcile.runtime.controller import AnyController
from rayreconcile.runtime.errors import ApiError, UndecodableError
from rayreconcile.runtime.execute.executor import Executor, logger_for
from rayreconcile.runtime.queue import Throttle, WorkQueue
from rayreconcile.runtime.rules.passes import Memory, Result, run_pass
from rayreconcile.runtime.subscriptions import Follower
from rayreconcile.runtime.telemetry.passes import PassMeter
from rayreconcile.runtime.user_code import stray_cancellation_as_error
from rayreconcile_api.meta import Object, Ref

PASS_SECONDS = 300


@dataclass(slots=True)
class _Tracked:
    memory: Memory
    follower: Follower
    throttle: Throttle = field(default_factory=Throttle)
    weighed_generation: int | None = None

    def takes_long(self, desired: Object) -> bool:
        """Judged by the last decision, and by its size when the spec is new."""
        if self.throttle.last_cost > LONG_SECONDS:
            return True
        if self.weighed_generation == desired.metadata.generation:
            return False
        self.weighed_generation = desired.metadata.generation
        with suppress(ValueError):  # A user's model need not be serializable.
            return len(desired.model_dump_json(exclude_unset=True, warnings=False)) > LARGE_INPUT
        return False


class ControlLoop:
    def __init__(
        self,
        controller: AnyController,
        cache: Cache,
        executor: Executor,
        computations: Computations,
        *,
        concurrency: int,
        resync: float = math.inf,
    ) -> None:
        self.controller = controller
        self.queue = WorkQueue(concurrency)
        self._cache = cache
        self._executor = executor
        self._watches = {watch.model: watch for watch in controller.watches}
        self._computations = computations
        self._resync = resync
        self._tracked: dict[Key, _Tracked] = {}
        self._changed = anyio.Event()
        self._stopping = False
        self._telemetry = cache.client.telemetry
        self._meter = PassMeter(self._telemetry.passes, controller.name, self.queue, concurrency=concurrency)

    async def run(self) -> None:
        """Returns after `stop`, when the running passes have ended."""
        self._cache.listen(self.controller.model, self._wake)
        for listed in self._cache.keys(self.controller.model):
            self.queue.add(listed, background=True)
            self._meter.queued(listed, time.monotonic())
        async with anyio.create_task_group() as passes:
            while not self._stopping:
                if key := self.queue.take(time.monotonic()):
                    passes.start_soon(self._process, key, name=f"{self.controller.name} {key}")
                    # One at a time, or each reply to another namespace would wait for a batch of decisions.
                    await anyio.lowlevel.checkpoint()
                    continue
                self._changed = anyio.Event()
                with anyio.move_on_after(self.queue.next_due() - time.monotonic()):
                    await self._changed.wait()

    def stop(self) -> None:
        self._stopping = True
        self._changed.set()

    def _wake(self, key: Key) -> None:
        now, tracked = time.monotonic(), self._tracked.get(key)
        if tracked and now < tracked.throttle.rested_at:
            self.queue.add_at(key, tracked.throttle.rested_at)
        else:
            self.queue.add(key)
        self._meter.queued(key, now)
        self._changed.set()

    def _wake_later(self, key: Key) -> None:
        self._wake_at(key, time.monotonic() + self._executor.status_hold(key[0]))

    def _wake_at(self, key: Key, due: float) -> None:
        self.queue.add_at(key, due)
        self._meter.queued(key, due)
        self._changed.set()

    async def _process(self, key: Key) -> None:
        self._meter.began(key)
        result = Result(succeeded=True)
        try:
            desired = self._cache.stored(self.controller.model, key)
            if tracked := self._track(key, desired):
                assert desired is not None
                result = await self._traced_pass(desired, tracked)
                now = time.monotonic()
                if result.handled:
                    self._cache.answers.outdate(tracked.follower.topics)
                if result.idle:
                    tracked.throttle.waited(self._cache.client.latency.at(desired.namespace, now), now)
                asked = (
                    (result.wake_at - self._executor.now()).total_seconds() if result.wake_at else math.inf
                )
                due = now + min(asked, result.retry_in, self._resync if result.succeeded else math.inf)
                self._wake_at(key, due)
        finally:
            self._meter.ended(key, result.ending)
            self.queue.release(key)
            self._changed.set()

    def _track(self, key: Key, desired: Object | None) -> _Tracked | None:
        """Nothing is carried over from a deleted object, not even to a successor of the same name."""
        tracked = self._tracked.get(key)
        if tracked and (desired is None or desired.uid != tracked.memory.target.uid):
            self._cache.subscriptions.keep_only(self._tracked.pop(key).follower, set())
        if desired and key not in self._tracked:
            target = Ref(self.controller.model.resource, *key, desired.uid)
            follower = Follower(
                partial(self._wake, key), partial(self._wake_later, key), partial(self.queue.is_busy, key)
            )
            self._tracked[key] = _Tracked(Memory(target), follower)
        return self._tracked.get(key)

    async def _traced_pass(self, desired: Object, tracked: _Tracked) -> Result:
        reconcile_id = str(uuid.uuid4())
        structlog.contextvars.bind_contextvars(reconcileID=reconcile_id)  # Each pass is a task of its own.
        with self._telemetry.spans.of_pass(
            self.controller.name, tracked.memory.target, reconcile_id
        ) as conclude:
            result = await self._confined_pass(desired, tracked)
            conclude(result.ending, result.fault)
        return result

    async def _confined_pass(self, desired: Object, tracked: _Tracked) -> Result:
        memory = tracked.memory
        try:
            with anyio.fail_after(PASS_SECONDS), stray_cancellation_as_error():
                decide = partial(self._decide, desired, tracked)
                return await run_pass(desired, memory, decide, self._executor)
        except (ApiError, UndecodableError) as error:
            logger_for(memory.target).error("cannot observe the object", error=str(error))
            return memory.failed(str(error), time.monotonic())
        except Exception as error:  # One object's fault must not stop the others.
            logger_for(memory.target).error("the pass crashed", error=repr(error), exc_info=error)
            self._meter.crashed()
            return memory.failed(f"crashed with {type(error).__name__}", time.monotonic())

    async def _decide(
        self, desired: Object, tracked: _Tracked, seed: int, failures: tuple[Failure, ...]
    ) -> list[Action]:
        if isinstance(desired, Unreadable):
            unreadable = RecordEvent("Warning", "Unreadable", desired.error, "Validate")
            return [Log(desired.error, "error"), unreadable]
        reader = CacheReader(
            self._cache, self._watches, tracked.follower, desired, seed=seed, failures=failures
        )
        observed = await self.controller.observe(desired, reader)
        self._cache.subscriptions.keep_only(tracked.follower, reader.topics)
        actions, cost = await self._computations.run(
            desired.namespace,
            partial(self.controller.reconcile, desired, observed),
            long=tracked.takes_long(desired),
        )
        tracked.throttle.spent(cost, time.monotonic())
        self._telemetry.spans.mark(actions)
        return actions
