"""Keeps the latest answers of users' pollers, each for as long as some object's last pass has read it."""

import threading
from collections.abc import Hashable, Iterable
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

import anyio
import structlog

from rayreconcile.runtime.controller import Polled
from rayreconcile.runtime.rules.polls import Question, poll_once
from rayreconcile.runtime.subscriptions import Subscriptions
from rayreconcile.runtime.user_code import call_anywhere

CALLS_AT_ONCE = 64

log = structlog.get_logger("poller")


class Answers:
    def __init__(self, subscriptions: Subscriptions) -> None:
        self.latest: dict[Question, Polled[Any]] = {}
        self._subscriptions = subscriptions
        self._outdated: set[Hashable] = set()
        self._turns = anyio.Semaphore(CALLS_AT_ONCE)

    def outdate(self, topics: Iterable[Hashable]) -> None:
        """After a handler has run, even the same answer is news: its work was undone, or came to nothing."""
        self._outdated.update(self.latest.keys() & topics)

    async def keep_asking(self, question: Question) -> None:
        poller, key = question
        ask = partial(self._ask, question, threading.Lock())
        while self._subscriptions.followed(question):
            answer, changed = await poll_once(self.latest[question], ask)
            self.latest[question] = answer
            if changed and answer.error:
                log.warning("a poll failed", key=str(key), error=answer.error)
            if changed or question in self._outdated:
                self._outdated.discard(question)
                self._subscriptions.announce(question)
            await anyio.sleep(poller.every.total_seconds())
        del self.latest[question]
        self._outdated.discard(question)

    async def _ask(self, question: Question, running: threading.Lock) -> Any:
        poller, key = question

        def ask_on_thread(key: Hashable) -> Any:
            with running:
                return poller.ask(key)

        if running.locked():  # A thread cannot be ended, so each further call would leak one.
            raise TimeoutError
        async with self._turns:
            with anyio.fail_after(poller.timeout.total_seconds()):
                return await call_anywhere(
                    poller.ask if iscoroutinefunction(poller.ask) else ask_on_thread, key
                )
