"""Observes from objects in hand, with no cache, server or event loop."""

from collections.abc import Coroutine, Hashable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar, cast

from rayreconcile.actions import Failure
from rayreconcile.runtime.controller import Child, Controller, Desired, Observed
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.meta import Object

Result = TypeVar("Result")
Shelf = tuple[str, str, str]
"""API group, kind and namespace."""


def shelf_of(api_version: str, kind: str, namespace: str) -> Shelf:
    return api_version.rpartition("/")[0], kind, namespace


class Snapshot:
    """Manifests, each decoded when it is first read. A manifest is replaced and never changed."""

    def __init__(self, manifests: Iterable[Json] = ()) -> None:
        self._shelves: dict[Shelf, dict[str, tuple[Json, dict[type[Object], Object]]]] = {}
        for manifest in manifests:
            self.put(manifest)

    def put(self, manifest: Json) -> None:
        self._shelves.setdefault(_shelf(manifest), {})[manifest["metadata"]["name"]] = manifest, {}

    def remove(self, manifest: Json) -> None:
        del self._shelves[_shelf(manifest)][manifest["metadata"]["name"]]

    def find(self, like: Json) -> Json | None:
        """The manifest of the same kind, namespace and name."""
        entry = self._shelves.get(_shelf(like), {}).get(like["metadata"]["name"])
        return entry[0] if entry else None

    def manifest(self, resource: Resource, namespace: str, name: str) -> Json | None:
        entry = self._shelves.get(shelf_of(resource.api_version, resource.kind, namespace), {}).get(name)
        return entry[0] if entry else None

    def manifests(self, resource: Resource | None = None, namespace: str | None = None) -> list[Json]:
        kind = resource and shelf_of(resource.api_version, resource.kind, "")[:2]
        return [
            manifest
            for shelf, entries in self._shelves.items()
            if kind in (None, shelf[:2]) and namespace in (None, shelf[2])
            for manifest, _ in entries.values()
        ]

    def decoded(self, model: type[Child], manifest: Json) -> Child:
        _, models = self._shelves[_shelf(manifest)][manifest["metadata"]["name"]]
        if model not in models:
            models[model] = model.model_validate(manifest)
        return cast(Child, models[model])


@dataclass(frozen=True)
class SnapshotReader:
    snapshot: Snapshot
    desired: Object
    now: datetime
    seed: int
    failures: tuple[Failure, ...] = ()

    def observe(self, controller: Controller[Desired, Observed]) -> Observed:
        gathering = controller.observe(cast(Desired, self.desired), self)
        return _result_of(cast(Coroutine[Any, Any, Observed], gathering))

    async def get(self, model: type[Child], name: str) -> Child | None:
        manifest = self.snapshot.manifest(model.resource, self.desired.namespace, name)
        return self.snapshot.decoded(model, manifest) if manifest else None

    async def fetch(self, model: type[Child], name: str) -> Child | None:
        return await self.get(model, name)

    async def owned(self, model: type[Child]) -> tuple[Child, ...]:
        return tuple(
            self.snapshot.decoded(model, each)
            for each in self.snapshot.manifests(model.resource, self.desired.namespace)
            if controller_uid(each) == self.desired.uid
        )

    async def labelled(self, model: type[Child], label: str, value: str) -> tuple[Child, ...]:
        return tuple(
            self.snapshot.decoded(model, each)
            for each in self.snapshot.manifests(model.resource, self.desired.namespace)
            if each["metadata"].get("labels", {}).get(label) == value
        )

    def follow(self, topic: Hashable) -> None:
        """Nothing changes in a snapshot."""


def controller_uid(manifest: Json) -> str | None:
    owners = manifest["metadata"].get("ownerReferences", ())
    return next((owner["uid"] for owner in owners if owner.get("controller")), None)


def _shelf(manifest: Json) -> Shelf:
    return shelf_of(
        manifest["apiVersion"], manifest["kind"], manifest["metadata"].get("namespace", "default")
    )


def _result_of(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """A coroutine that awaits only a snapshot ends on its first step."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast(Result, end.value)
    coroutine.close()
    raise RuntimeError("an observe function awaited something other than its reader")
