"""The objects of one rehearsal, which are all in one namespace."""

from collections.abc import Callable

from rayreconcile.controllers.snapshot import Snapshot
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.traffic import EndpointSlice

Lookup = Callable[[Resource, str, str], Json | None]
"""Finds an object that exists already, by its namespace and name."""


class Stage(Snapshot):
    """Takes in an existing object when a reconciler first asks for it."""

    def __init__(self, lookup: Lookup) -> None:
        super().__init__()
        self._lookup = lookup
        self._seen: set[tuple[str, str]] = set()
        self._uids: set[str] = set()

    def take_in(self, manifest: Json) -> None:
        """An owner must come before what it owns."""
        if (manifest["kind"], manifest["metadata"]["name"]) in self._seen:
            return
        metadata = {"generation": 0, "resourceVersion": "0", "uid": ""} | manifest["metadata"]
        # The garbage collector must not take what belongs to something that is not on stage.
        for uid in {each["uid"] for each in metadata.get("ownerReferences", ())} - self._uids:
            super().put({"apiVersion": "v1", "kind": "Owner", "metadata": {"name": uid, "uid": uid}})
        if manifest["kind"] == "Pod":  # The simulated node starts only a pod without this field.
            manifest = manifest | {"status": {"podIP": ""} | manifest["status"]}
        self.put(manifest | {"metadata": metadata})

    def put(self, manifest: Json) -> None:
        self._seen.add((manifest["kind"], manifest["metadata"]["name"]))
        self._uids.add(manifest["metadata"]["uid"])
        super().put(manifest)

    def manifest(self, resource: Resource, namespace: str, name: str) -> Json | None:
        if resource != EndpointSlice.resource and (resource.kind, name) not in self._seen:
            if found := self._lookup(resource, namespace, name):
                self.take_in(found)
            self._seen.add((resource.kind, name))
        return super().manifest(resource, namespace, name)
