"""Runs passes against the server in memory, by the executor's rules."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from rayreconcile.actions import (
    Action,
    Command,
    Create,
    Delete,
    Effect,
    Failure,
    RecordEvent,
    WakeAt,
    WriteStatus,
)
from rayreconcile.controllers.snapshot import SnapshotReader
from rayreconcile.runtime.controller import AnyController
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.requests import Write, request_for
from rayreconcile.runtime.rules.reporting import Notes, report_effects
from rayreconcile.runtime.rules.sequencing import Applied, Outcome, Sequence
from rayreconcile.simulator.ray import Ray
from rayreconcile.simulator.server import Server
from rayreconcile_api.base import Json


@dataclass
class _Memory:
    notes: Notes
    failures: tuple[Failure, ...] = ()


class Operator:
    def __init__(
        self, controllers: list[AnyController], server: Server, ray: Ray, clock: Callable[[], datetime]
    ) -> None:
        self.effects: list[Effect] = []
        self.events: list[RecordEvent] = []
        self.wake_at: datetime | None = None
        self.setbacks = 0
        """Counts the passes that failed after one that had not, since the next one must see the failure."""
        self._controllers = controllers
        self._server = server
        self._ray = ray
        self._clock = clock
        self._memories: dict[str, _Memory] = {}
        self._seeds = count(1)

    def step(self) -> None:
        """One pass over every object."""
        self.wake_at = None
        for controller in self._controllers:
            for listed in self._server.objects.manifests(controller.model.resource):
                if manifest := self._server.objects.find(listed):
                    self._pass(controller, manifest)

    def _pass(self, controller: AnyController, manifest: Json) -> None:
        objects = self._server.objects
        desired = objects.decoded(controller.model, manifest)
        memory = self._memories.setdefault(desired.uid, _Memory(Notes()))
        reader = SnapshotReader(objects, desired, self._clock(), next(self._seeds), memory.failures)
        actions: list[Action] = controller.reconcile(desired, reader.observe(controller))

        sequence = Sequence(action for action in actions if isinstance(action, Effect))
        for batch in sequence:
            for effect in batch:
                sequence.record(effect, self._perform(effect))
        self.effects += sequence.applied
        self.setbacks += bool(sequence.failures) and not memory.failures
        memory.failures = tuple(sequence.failures)

        said = [*memory.notes.unsaid(actions, desired.metadata.generation), *report_effects(sequence)]
        self.events += (note for note in said if isinstance(note, RecordEvent))
        wakes = [action.time for action in actions if isinstance(action, WakeAt)]
        self.wake_at = min(filter(None, [self.wake_at, *wakes]), default=None)

    def _perform(self, effect: Effect) -> Outcome:
        if isinstance(effect, Command):
            self._ray.send(effect)
            return Applied()
        assert isinstance(effect, Write)
        try:
            return Applied(self._write(effect))
        except ApiError as error:
            if not isinstance(effect, Create) and error.code in (404, 409):
                return "stale"
            return Failure(effect, str(error), error.code, error.permanent)

    def _write(self, effect: Write) -> str:
        target, body = effect.target, request_for(effect).body
        assert body is not None
        if isinstance(effect, Delete):
            found = self._server.objects.manifest(target.resource, target.namespace, target.name)
            if found and target.uid in ("", found["metadata"]["uid"]):
                self._server.delete(found, foreground=effect.foreground)
            return ""
        if isinstance(effect, Create):
            assert isinstance(body, dict)
            stored = self._server.create(
                {"apiVersion": target.resource.api_version, "kind": target.resource.kind} | body
            )
        else:
            stored = self._server.patch(
                self._server.read(target), body, status=isinstance(effect, WriteStatus)
            )
        return str(stored["metadata"]["resourceVersion"])
