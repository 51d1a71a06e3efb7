"""Assertions about things that take time."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_LONGEST_PAUSE = 0.25


def eventually(check: Callable[[], T | None], *, timeout: float = 60, interval: float = 0.05) -> T:
    """Call `check` until it returns something true, and return that.

    An AssertionError counts as "not yet". So does None: a check made of `assert`s ends with `return True`.
    """
    __tracebackhide__ = True
    start = time.monotonic()
    while True:
        elapsed = time.monotonic() - start
        try:
            result = check()
            if result:
                return result
            raise AssertionError(f"still {result!r} after {timeout} s")
        except AssertionError:
            if elapsed >= timeout:
                raise
        # What takes long is asked for less often, since asking takes CPU from it.
        time.sleep(max(interval, min(elapsed / 5, _LONGEST_PAUSE)))


def consistently(check: Callable[[], object], *, seconds: float = 1, interval: float = 0.05) -> None:
    """Call `check` for `seconds`, and fail as soon as it raises or returns something false."""
    __tracebackhide__ = True
    start = time.monotonic()
    while True:
        elapsed = time.monotonic() - start
        result = check()
        if not result:
            raise AssertionError(f"became {result!r} after {elapsed:.1f} s")
        if elapsed >= seconds:
            return
        time.sleep(interval)
