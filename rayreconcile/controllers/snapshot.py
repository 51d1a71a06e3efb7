"""Observes from objects in hand, with no cache, server or event loop."""

from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping
from datetime import datetime
from typing import Any, TypeVar, cast

from rayreconcile.actions import Failure
from rayreconcile.runtime.controller import (
    Child,
    Controller,
    Desired,
    Key,
    Observed,
    Polled,
    Poller,
    Reader,
    Value,
)
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.meta import Object

Result = TypeVar("Result")
KindInNamespace = tuple[str, str, str]
"""API group, kind and namespace."""


def kind_in_namespace(api_version: str, kind: str, namespace: str) -> KindInNamespace:
    return api_version.rpartition("/")[0], kind, namespace


class Snapshot:
    """Manifests, each decoded when it is first read. A manifest is replaced and never changed."""

    def __init__(self, manifests: Iterable[Json] = ()) -> None:
        self._by_kind: dict[KindInNamespace, dict[str, tuple[Json, dict[type[Object], Object]]]] = {}
        for manifest in manifests:
            self.put(manifest)

    def put(self, manifest: Json) -> None:
        self._by_kind.setdefault(_kind_of(manifest), {})[manifest["metadata"]["name"]] = manifest, {}

    def remove(self, manifest: Json) -> None:
        del self._by_kind[_kind_of(manifest)][manifest["metadata"]["name"]]

    def find(self, like: Json) -> Json | None:
        """The manifest of the same kind, namespace and name."""
        entry = self._by_kind.get(_kind_of(like), {}).get(like["metadata"]["name"])
        return entry[0] if entry else None

    def manifest(self, resource: Resource, namespace: str, name: str) -> Json | None:
        if not resource.namespaced:  # A manifest does not tell its scope, so it was filed like any other.
            return next((each for each in self.manifests(resource) if each["metadata"]["name"] == name), None)
        entry = self._by_kind.get(kind_in_namespace(resource.api_version, resource.kind, namespace), {}).get(
            name
        )
        return entry[0] if entry else None

    def manifests(self, resource: Resource | None = None, namespace: str | None = None) -> list[Json]:
        kind = resource and kind_in_namespace(resource.api_version, resource.kind, "")[:2]
        return [
            manifest
            for group, entries in self._by_kind.items()
            if kind in (None, group[:2]) and namespace in (None, group[2])
            for manifest, _ in entries.values()
        ]

    def decoded(self, model: type[Child], manifest: Json) -> Child:
        _, models = self._by_kind[_kind_of(manifest)][manifest["metadata"]["name"]]
        if model not in models:
            models[model] = model.model_validate(manifest)
        return cast(Child, models[model])


class SnapshotReader(Reader):
    def __init__(
        self,
        snapshot: Snapshot,
        desired: Object,
        now: datetime,
        seed: int,
        failures: tuple[Failure, ...] = (),
        answer: Callable[[Poller[Any, Any], Hashable], Polled[Any]] = lambda *_: Polled(),
    ) -> None:
        super().__init__(desired, seed=seed, failures=failures)
        self._snapshot = snapshot
        self._now = now
        self._answer = answer

    @property
    def now(self) -> datetime:
        return self._now

    def observe(self, controller: Controller[Desired, Observed]) -> Observed:
        return without_loop(controller.observe(cast(Desired, self._desired), self))

    def poll(self, poller: Poller[Key, Value], key: Key) -> Polled[Value]:
        return self._answer(poller, key)

    def follow(self, topic: Hashable) -> None:
        """Nothing changes in a snapshot."""

    async def _get(self, model: type[Child], namespace: str, name: str) -> Child | None:
        manifest = self._snapshot.manifest(model.resource, namespace, name)
        return self._snapshot.decoded(model, manifest) if manifest else None

    _fetch = _get

    async def _owned(self, model: type[Child], namespace: str) -> tuple[Child, ...]:
        return self._select(model, namespace, lambda each: controller_uid(each) == self._desired.uid)

    async def _labelled(
        self, model: type[Child], namespace: str, labels: Mapping[str, str]
    ) -> tuple[Child, ...]:
        return self._select(
            model, namespace, lambda each: labels.items() <= each["metadata"].get("labels", {}).items()
        )

    def _select(
        self, model: type[Child], namespace: str, wanted: Callable[[Json], bool]
    ) -> tuple[Child, ...]:
        listed = self._snapshot.manifests(model.resource, namespace or None)
        return tuple(self._snapshot.decoded(model, each) for each in listed if wanted(each))


def controller_uid(manifest: Json) -> str | None:
    owners = manifest["metadata"].get("ownerReferences", ())
    return next((owner["uid"] for owner in owners if owner.get("controller")), None)


def _kind_of(manifest: Json) -> KindInNamespace:
    return kind_in_namespace(
        manifest["apiVersion"], manifest["kind"], manifest["metadata"].get("namespace") or "default"
    )


def without_loop(awaitable: Awaitable[Result]) -> Result:
    """A coroutine that awaits only a snapshot ends on its first step."""
    coroutine = awaitable.__await__()
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast(Result, end.value)
    coroutine.close()
    raise RuntimeError("an observe function awaited something other than its reader")
