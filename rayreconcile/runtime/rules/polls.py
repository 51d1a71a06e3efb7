"""One call of a user's poller: what is known after it, and whether that is news."""

from collections.abc import Awaitable, Callable, Hashable
from dataclasses import replace
from typing import Any

from rayreconcile.runtime.controller import Polled, Poller

Question = tuple[Poller[Any, Any], Hashable]
"""A poller and a key. It is also the topic that announces a new answer."""


async def poll_once(before: Polled[Any], ask: Callable[[], Awaitable[Any]]) -> tuple[Polled[Any], bool]:
    try:
        answer = Polled(await ask(), answered=True)
        return answer, answer != before
    except Exception as error:  # A user's function may raise anything, and so may the `==` of its value.
        failed = replace(before, error=str(error) or repr(error))
        return failed, failed.error != before.error
