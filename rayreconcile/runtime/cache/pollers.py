"""Keeps the latest answers of users' pollers, each for as long as some object's last pass has read it."""

from collections.abc import Callable, Hashable
from inspect import isawaitable, iscoroutinefunction
from typing import Any

import anyio
import anyio.to_thread
import structlog

from rayreconcile.runtime.controller import Polled, Poller
from rayreconcile.runtime.subscriptions import Subscriptions

Question = tuple[Poller[Any, Any], Hashable]
"""A poller and a key. It is also the topic that announces a new answer."""

log = structlog.get_logger("poller")


class Answers:
    def __init__(self, subscriptions: Subscriptions) -> None:
        self.latest: dict[Question, Polled[Any]] = {}
        self._subscriptions = subscriptions

    async def keep_asking(self, question: Question) -> None:
        poller, key = question
        while self._subscriptions.followed(question):
            before = self.latest[question]
            try:
                with anyio.fail_after(poller.timeout.total_seconds()):
                    answer = Polled(await call_anywhere(poller.ask, key), answered=True)
            except Exception as error:  # A user's function may raise anything.
                answer = before.failed(error)
            if answer != before:
                if answer.error:
                    log.warning("a poll failed", key=str(key), error=answer.error)
                self.latest[question] = answer
                self._subscriptions.announce(question)
            await anyio.sleep(poller.every.total_seconds())
        del self.latest[question]


async def call_anywhere(function: Callable[[Any], Any], argument: Any) -> Any:
    """A plain function runs on a thread, since it may block."""
    if iscoroutinefunction(function):
        return await function(argument)
    result = await anyio.to_thread.run_sync(function, argument, abandon_on_cancel=True)
    return await result if isawaitable(result) else result
