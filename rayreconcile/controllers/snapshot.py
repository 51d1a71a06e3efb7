"""Observes from objects in hand, with no cache, server or event loop."""

import re
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, TypeVar, cast

from pydantic.alias_generators import to_camel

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

# The keys of these are users' data, and not the names of fields.
_DATA = frozenset({"labels", "annotations", "selector", "match_labels", "requests", "limits", "data"})
_ACRONYM = re.compile(r"(Ip|Url)(?=s?$)")

Result = TypeVar("Result")
KindInNamespace = tuple[str, str, str]
"""API group, kind and namespace."""


def manifests_in(objects: Any) -> Iterator[Json]:
    """`objects` is one object, a list kind such as `PodList`, or any nesting of those in iterables."""
    if isinstance(objects, Object):
        yield objects.manifest()
    elif hasattr(objects, "to_dict"):
        yield from manifests_in(objects.to_dict())
    elif isinstance(objects, Mapping):
        yield from _unpacked(_cleaned(objects, from_python="api_version" in objects))
    elif isinstance(objects, Iterable) and not isinstance(objects, str | bytes):
        for each in objects:
            yield from manifests_in(each)
    else:
        raise TypeError(
            f"expected Kubernetes objects, not {type(objects).__name__}; parse any JSON text first"
        )


def _unpacked(document: Json) -> Iterator[Json]:
    kind = document.get("kind", "")
    if kind.endswith("List"):
        # The items of a built-in kind's list do not repeat their kind.
        implied = {"apiVersion": document.get("apiVersion"), "kind": kind.removesuffix("List")}
        for item in document.get("items", ()):
            yield from _unpacked(implied | item)
    elif kind and document.get("apiVersion") and document.get("metadata", {}).get("name"):
        yield document
    else:
        name = document.get("metadata", {}).get("name", "an object")
        raise ValueError(f"{name} lacks apiVersion, kind or a name; pass a whole list rather than its items")


def _cleaned(node: Any, *, from_python: bool) -> Any:
    """Without nulls, and with API names where the official client has put Python names."""
    if isinstance(node, list | tuple):
        return [_cleaned(item, from_python=from_python) for item in node]
    if not isinstance(node, Mapping):
        return node
    return {
        _api_name(key) if from_python else key: _cleaned(value, from_python=from_python and key not in _DATA)
        for key, value in node.items()
        if value is not None
    }


def _api_name(field: str) -> str:
    return _ACRONYM.sub(lambda found: found[0].upper(), to_camel(field.lstrip("_")))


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
