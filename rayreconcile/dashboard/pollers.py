"""Asks Ray outside the passes: one task for each query, which also sends the commands about its subject."""

import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import copy_context
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import anyio
import anyio.lowlevel
import structlog
from anyio.abc import TaskGroup

from rayreconcile.actions import Command, Failure
from rayreconcile.dashboard.tokens import TokenError
from rayreconcile.dashboard.transport import Channel, ReplyTooLargeError
from rayreconcile.endpoints import Endpoint, Query, Reply, Value
from rayreconcile.reconcile.observation import Answer, Answered, NotAsked, Unreachable, answer_from
from rayreconcile.runtime.computing import LARGE_INPUT, Computations
from rayreconcile.runtime.controller import Reader
from rayreconcile.runtime.errors import same_complaint
from rayreconcile.runtime.queue import REST_PER_CPU_SECOND
from rayreconcile.runtime.requests import namespace_in
from rayreconcile.runtime.sharing import SharedRate, TokenBucket, Turns
from rayreconcile.runtime.subscriptions import Subscriptions

QUICKEST_SECONDS = 0.25
# A limit on open requests would let hung dashboards crowd out healthy ones. A limit on the rate does not.
POLLS_PER_SECOND = 500
LARGE_REPLY = 512 * 2**10
"""Far more than most services report, since a head that hangs holds its turn for a while."""
LARGE_REPLIES_AT_ONCE = 2

log = structlog.get_logger("dashboard")


def pause(age: float, slowest: float) -> float:
    """Past its first seconds, news comes at most a tenth later than it could have."""
    return min(max(QUICKEST_SECONDS, age / 10), slowest)


class _Shared:
    """What the namespaces' polls take turns at."""

    def __init__(self) -> None:
        self.rate = SharedRate(
            TokenBucket(rate=POLLS_PER_SECOND, burst=POLLS_PER_SECOND, now=time.monotonic())
        )
        self.large_replies = Turns(LARGE_REPLIES_AT_ONCE)
        self.computations = Computations()


class Pollers:
    """The real `Dashboards`, and the handler of every `Command`."""

    def __init__(
        self, connect: Callable[[Endpoint], Channel], subscriptions: Subscriptions, tasks: TaskGroup
    ) -> None:
        self._connect = connect
        self._subscriptions = subscriptions
        self._tasks = tasks
        self._context = copy_context()
        self._shared = _Shared()
        self._pollers: dict[Query[Any], _Poller] = {}

    def answer(self, query: Query[Value], reader: Reader) -> Answer[Value]:
        reader.follow(query)
        poller = self._poller(query)
        poller.meet(query)
        return replace(poller.answer, asking_since=poller.asking_since)

    async def send(self, command: Command) -> None:
        self._poller(command.query).enqueue(command)

    def _poller(self, query: Query[Any]) -> "_Poller":
        if query not in self._pollers:
            self._pollers[query] = _Poller(
                query, self._connect(query.endpoint), self._subscriptions, self._shared
            )
            # Not in the context of the pass that first asks, whose ID would stay in its log lines.
            self._context.run(
                lambda: self._tasks.start_soon(self._run, query, name=f"poll {query.endpoint.address}")
            )
        return self._pollers[query]

    async def _run(self, query: Query[Any]) -> None:
        try:
            await self._pollers[query].run()
        finally:
            del self._pollers[query]


@asynccontextmanager
async def polling(
    connect: Callable[[Endpoint], Channel], subscriptions: Subscriptions
) -> AsyncIterator[Pollers]:
    async with anyio.create_task_group() as tasks:
        yield Pollers(connect, subscriptions, tasks)
        tasks.cancel_scope.cancel()


class _Poller:
    def __init__(
        self, query: Query[Any], channel: Channel, subscriptions: Subscriptions, shared: _Shared
    ) -> None:
        self.answer: Answer[Any] = NotAsked()
        self.asking_since = datetime.now(UTC)
        self._query = query
        self._channel = channel
        self._subscriptions = subscriptions
        self._shared = shared
        self._namespace = namespace_in(query.endpoint.proxy_path)
        self._large = False
        """Whether the last reply was."""
        self._commands: deque[tuple[Command, dict[str, Any]]] = deque()
        """Each with what names its pass in the log."""
        self._last_command: Command | None = None
        self._setbacks = 0
        self._freshness_keys = {query.freshness_key}
        self._young_since = time.monotonic()
        self._round = anyio.CancelScope()

    def enqueue(self, command: Command) -> None:
        if all(command != waiting for waiting, _ in self._commands):
            self._commands.append((command, structlog.contextvars.get_contextvars()))
        self._ask_anew()

    def meet(self, query: Query[Any]) -> None:
        """An equal query may ask for another pace, or for a fresh answer."""
        self._query = query
        if query.freshness_key not in self._freshness_keys:
            self._freshness_keys.add(query.freshness_key)
            self._young_since = time.monotonic()
            self._ask_anew()

    def _ask_anew(self) -> None:
        """Even a reply that is on its way may describe an earlier time."""
        self.answer = NotAsked(failure=self.answer.failure, accepted=self.answer.accepted)
        self._round.cancel()

    async def run(self) -> None:
        delay = 0.0
        while self._commands or self._subscriptions.followed(self._query):
            if self._commands:
                delay = await self._send(*self._commands[0])
                self._commands.popleft()
                continue
            with anyio.CancelScope() as self._round:
                await anyio.sleep(delay)
                await self._shared.rate.wait(self._namespace)
                answer, cost = await self._ask()
                await anyio.lowlevel.checkpoint_if_cancelled()
                self._publish(answer)
                age = time.monotonic() - self._young_since
                usual = self._query.steady_seconds or pause(age, self._query.slowest_seconds)
                await anyio.sleep(max(usual, REST_PER_CPU_SECOND * cost))
                if isinstance(answer, Answered):  # An error may pass, and patience with it runs by the clock.
                    await self._await_a_reader(self._query.slowest_seconds - usual)
            delay = 0

    async def _await_a_reader(self, seconds: float) -> None:
        """An operator that is behind would only fall further behind by asking what no pass can read yet."""
        for _ in range(int(seconds / QUICKEST_SECONDS)):
            if not self._subscriptions.all_busy(self._query):
                return
            await anyio.sleep(QUICKEST_SECONDS)

    async def _send(self, command: Command, origin: dict[str, Any]) -> float:
        """Returns how long to hold the next answer back, which spaces out commands that do not help."""
        failure = await _attempt(self._channel, command)
        self.answer = self.answer.after(command, failure)
        self._young_since = time.monotonic()
        futile = not failure.permanent if failure else command == self._last_command
        self._last_command, self._setbacks = command, self._setbacks + 1 if futile else 0
        details = origin | {"address": self._query.endpoint.address, "path": command.call.path}
        if failure is None:
            log.info(f"Ray accepted {type(command).__name__}", **details)
        else:
            log.warning(f"{type(command).__name__} failed", error=failure.message, **details)
        return min(self._setbacks**2 / 4, self._query.slowest_seconds)

    async def _ask(self) -> tuple[Answer[Any], float]:
        """Also returns the CPU seconds that reading took. Only a few large replies are in memory at once."""
        call = self._query.call
        try:
            if not self._large:
                with suppress(ReplyTooLargeError):
                    return await self._read(await self._channel(replace(call, most_bytes=LARGE_REPLY)))
            async with self._shared.large_replies.turn(self._namespace):
                self._large = False  # A head that hangs now must not keep taking turns.
                reply = await self._channel(call)
                self._large = len(reply.body) > LARGE_REPLY
                answer, cost = await self._read(reply)
                # Within the turn, so that many such heads together take no more of the core than a few.
                await anyio.sleep(REST_PER_CPU_SECOND * cost)
                return answer, 0
        except Exception as error:  # Whatever a reply does to its reader, it must not stop the others.
            return Unreachable(str(error) or repr(error), token_missing=isinstance(error, TokenError)), 0

    async def _read(self, reply: Reply) -> tuple[Answer[Any], float]:
        read = partial(answer_from, self._query, reply)
        return await self._shared.computations.run(self._namespace, read, long=len(reply.body) > LARGE_INPUT)

    def _publish(self, answer: Answer[Any]) -> None:
        answer = replace(answer, failure=self.answer.failure, accepted=self.answer.accepted)
        if (
            isinstance(answer, Unreachable)
            and isinstance(self.answer, Unreachable)
            and same_complaint(self.answer.message, answer.message)
        ):
            answer = replace(answer, message=self.answer.message)  # A proxy's request id is no news.
        if answer == self.answer:
            return
        if isinstance(answer, Answered) and not isinstance(self.answer, Answered):
            self._young_since = time.monotonic()
        self.answer = answer
        self._subscriptions.announce(self._query)


async def _attempt(channel: Channel, command: Command) -> Failure | None:
    try:
        reply = await channel(command.call)
    except Exception as error:  # It must not stop the other pollers. A TypeError is a body that is no JSON.
        return Failure(command, str(error) or repr(error), permanent=isinstance(error, TypeError))
    return command.failure(reply)
