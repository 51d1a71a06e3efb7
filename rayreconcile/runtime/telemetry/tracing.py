"""Spans through OpenTelemetry. They name objects, and never hold the content of a manifest or a patch."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from opentelemetry.trace import StatusCode, Tracer

from rayreconcile.actions import Action, Effect, RecordEvent, WakeAt
from rayreconcile.runtime.requests import Write
from rayreconcile.runtime.telemetry.spans import Span, Spans
from rayreconcile_api.meta import Ref


class RecordedSpans(Spans):
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer

    def of_pass(self, controller: str, target: Ref, reconcile_id: str) -> Span:
        attributes = {"rayreconcile.controller": controller, "rayreconcile.reconcile_id": reconcile_id}
        return self._span(f"Reconcile {target.resource.kind}", attributes | _naming(target))

    def of_effect(self, effect: Action) -> Span:
        name = type(effect).__name__
        if isinstance(effect, Write):
            return self._span(f"{name} {effect.target.resource.kind}", _naming(effect.target))
        return self._span(name, _details(effect))

    def mark(self, actions: Iterable[Action]) -> None:
        for action in actions:
            if not isinstance(action, Effect):
                self._tracer.start_span(type(action).__name__, attributes=_details(action)).end()

    @contextmanager
    def _span(self, name: str, attributes: dict[str, str]) -> Iterator[Callable[[str, str], None]]:
        # The text of an unexpected exception may quote anything, so only the log gets it.
        with self._tracer.start_as_current_span(
            name, attributes=attributes, record_exception=False, set_status_on_exception=False
        ) as span:

            def conclude(outcome: str, cause: str) -> None:
                span.set_attribute("rayreconcile.outcome", outcome)
                if cause:
                    span.set_status(StatusCode.ERROR, cause)

            yield conclude


def _naming(target: Ref) -> dict[str, str]:
    return {
        "k8s.namespace.name": target.namespace,
        "k8s.object.kind": target.resource.kind,
        "k8s.object.name": target.name,
    }


def _details(action: Action) -> dict[str, str]:
    match action:
        case RecordEvent(reason=reason):
            return {"k8s.event.reason": reason}
        case WakeAt(time):
            return {"rayreconcile.wake_at": time.isoformat()}
    return {}
