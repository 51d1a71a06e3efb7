"""Where spans begin. Until `export` provides a tracer they cost nothing, and OpenTelemetry is not loaded."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

from rayreconcile.actions import Action
from rayreconcile_api.meta import Ref

Span = AbstractContextManager[Callable[[str, str], None]]
"""Gives a function that takes the outcome in a word, and the cause if it is a failure."""

_NO_SPAN: Span = nullcontext(lambda outcome, cause: None)


class Spans:
    def of_pass(self, controller: str, target: Ref, reconcile_id: str) -> Span:
        return _NO_SPAN

    def of_effect(self, effect: Action) -> Span:
        return _NO_SPAN

    def mark(self, actions: Iterable[Action]) -> None:
        """Gives a span to each action that takes no time."""
