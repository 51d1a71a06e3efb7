"""An API server in memory: versions, guards, generations, finalizers and a few defaults, but no schemas."""

import base64
import copy
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from uuid import UUID

from rayreconcile.controllers.snapshot import Snapshot
from rayreconcile.limits import ANNOTATION_BYTES
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.requests import Request, merged, path_of
from rayreconcile.runtime.rules.writes import Wanted
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.meta import Object, Ref

FOREGROUND = "foregroundDeletion"
Admission = Callable[[str, Json], Json | str | None]
"""Takes `CREATE`, `UPDATE` or `DELETE`, and the object. Returns another object, or a refusal, or None."""
_SET_BY_SERVER = ("uid", "creationTimestamp", "deletionTimestamp", "generation", "resourceVersion")


class Server:
    def __init__(self, clock: Callable[[], datetime], objects: Snapshot | None = None) -> None:
        self.objects = objects or Snapshot()
        self.version = 0
        self.admission: Admission | None = None
        self._clock = clock
        self._numbers = count(1)

    def answer(self, target: Ref, request: Request) -> Json:
        """Carries out a write of the operator's."""
        body: Any = request.body
        if request.method == "POST":
            identity = {"apiVersion": target.resource.api_version, "kind": target.resource.kind}
            return self.create(self.admitted("CREATE", identity | body))
        old = self.read(target)
        if request.path == f"{path_of(target)}/status":
            return self.patch(old, body, status=True)
        if request.method != "DELETE":
            new = copy.deepcopy(body) if request.method == "PUT" else _patched(old, body)
            return self._update(old, self.admitted("UPDATE", new))
        for key, expected in body["preconditions"].items():
            if old["metadata"][key] != expected:
                raise ApiError(f"{target} has another {key}", code=409, reason="Conflict")
        self.admitted("DELETE", old)
        return self.delete(old, foreground=body["propagationPolicy"] == "Foreground")

    def admitted(self, operation: str, manifest: Json) -> Json:
        verdict = self.admission(operation, copy.deepcopy(manifest)) if self.admission else None
        if isinstance(verdict, str):  # A webhook's denial without a code arrives as this.
            raise ApiError(f'admission webhook "simulated" denied the request: {verdict}', code=400)
        manifest = verdict or manifest
        annotations = manifest["metadata"].get("annotations") or {}
        if (
            operation != "DELETE"
            and sum(len(f"{key}{value}".encode()) for key, value in annotations.items()) > ANNOTATION_BYTES
        ):
            cause = f"metadata.annotations: Too long: may not be more than {ANNOTATION_BYTES} bytes"
            raise ApiError(cause, code=422, reason="Invalid", causes=("FieldValueTooLong",))
        return manifest

    def create(self, manifest: Json) -> Json:
        number, new = next(self._numbers), merged({}, copy.deepcopy(manifest))
        metadata = {key: value for key, value in new["metadata"].items() if key not in _SET_BY_SERVER}
        new["metadata"] = metadata | {
            "namespace": metadata.get("namespace") or "default",
            "uid": str(UUID(int=number << 96 | number)),
        }
        new["metadata"] |= {"creationTimestamp": timestamp(self._clock()), "generation": 1}
        if self.objects.find(new):
            raise ApiError(
                f"{new['kind']} {metadata['name']} already exists", code=409, reason="AlreadyExists"
            )
        new.pop("status", None)
        return self._store(_with_defaults(new, number))

    def read(self, target: Ref) -> Json:
        if found := self.objects.manifest(target.resource, target.namespace, target.name):
            return found
        raise ApiError(f"{target} not found", code=404, reason="NotFound")

    def patch(self, old: Json, patch: Json | list[Json], *, status: bool = False) -> Json:
        return self._update(old, _patched(old, patch), status=status)

    def _update(self, old: Json, new: Json, *, status: bool = False) -> Json:
        if any(new["metadata"].get(guard) != old["metadata"][guard] for guard in ("uid", "resourceVersion")):
            raise ApiError(
                f"{old['kind']} {old['metadata']['name']} has changed", code=409, reason="Conflict"
            )
        if status:
            new = old | {"status": new.get("status", {})}
        else:
            new = _with_defaults(merged(new, {"status": None}), next(self._numbers))
            new |= {"status": old["status"]} if "status" in old else {}
            new = merged(
                new,
                {
                    "metadata": {
                        "generation": old["metadata"]["generation"] + (new.get("spec") != old.get("spec"))
                    }
                },
            )
        return old if new == old else self._store(new)

    def delete(self, old: Json, *, at_once: bool = False, foreground: bool = False) -> Json:
        """A running pod stays until its kubelet deletes it `at_once`."""
        if old["kind"] == "Namespace" and (name := old["metadata"]["name"]) != "default":
            for each in self.objects.manifests(namespace=name):
                self.delete(each)
        if foreground and FOREGROUND not in (finalizers := old["metadata"].get("finalizers", [])):
            old = merged(old, {"metadata": {"finalizers": [*finalizers, FOREGROUND]}})
        running = (
            old["kind"] == "Pod"
            and "nodeName" in old["spec"]
            and old["status"]["phase"] in ("Pending", "Running")
        )
        grace = old["spec"].get("terminationGracePeriodSeconds", 30) if running and not at_once else 0
        if grace < old["metadata"].get("deletionGracePeriodSeconds", grace + 1):
            deletion = {
                "deletionTimestamp": timestamp(self._clock() + timedelta(seconds=grace)),
                "deletionGracePeriodSeconds": grace,
                "generation": old["metadata"]["generation"] + 1,
            }
            return self._store(merged(old, {"metadata": deletion}))
        return old

    def _store(self, new: Json) -> Json:
        self.version += 1
        new = new | {"metadata": new["metadata"] | {"resourceVersion": str(self.version)}}
        self.objects.put(new)
        if new["metadata"].get("deletionGracePeriodSeconds") == 0 and not new["metadata"].get("finalizers"):
            self.objects.remove(new)
        return new


class ServerApi:
    """The `Api` of the passes. They read the server's own objects, so no cache has to be told anything."""

    def __init__(self, server: Server) -> None:
        self._server = server

    async def send(self, target: Ref, request: Request, wanted: Wanted = lambda: True) -> Object:
        return Object.model_validate(self._server.answer(target, request))

    async def delete(self, target: Ref, request: Request) -> None:
        self._server.answer(target, request)

    def deleted(self, target: Ref) -> None:
        pass

    async def refresh(self, target: Ref) -> Object | None:
        return Object.model_validate(found) if (found := await self.read(target)) else None

    async def read(self, target: Ref) -> Json | None:
        return self._server.objects.manifest(target.resource, target.namespace, target.name)

    def stands(self, seen: Object) -> bool:
        found = self._server.objects.manifest(seen.resource, seen.namespace, seen.name)
        latest = found and self._server.objects.decoded(type(seen), found)
        return bool(latest and (latest.uid, latest.terminating) == (seen.uid, seen.terminating))


def _with_defaults(manifest: Json, number: int) -> Json:
    match manifest["kind"]:
        case "Pod":
            return {
                "status": {"phase": "Pending"},
                **manifest,
                "spec": {"restartPolicy": "Always"} | manifest["spec"],
            }
        case "Service":
            spec = {"type": "ClusterIP", "clusterIP": f"192.0.2.{number % 254 + 1}"} | manifest.get(
                "spec", {}
            )
            exposed = spec["type"] in ("NodePort", "LoadBalancer")
            ports = [
                {
                    "protocol": "TCP",
                    "targetPort": port["port"],
                    **({"nodePort": 30000 + index} if exposed else {}),
                }
                | port
                for index, port in enumerate(spec.get("ports", ()))
            ]
            return manifest | {"spec": spec | ({"ports": ports} if ports else {})}
        case "Secret":
            text = manifest.pop("stringData", {})
            encoded = {key: base64.b64encode(value.encode()).decode() for key, value in text.items()}
            return manifest | {"data": manifest.get("data", {}) | encoded}
    return manifest


def _patched(old: Json, patch: Json | list[Json]) -> Json:
    new: Json = _operated(old, patch) if isinstance(patch, list) else merged(old, copy.deepcopy(patch))
    return new


def _operated(old: Json, operations: list[Json]) -> Json:
    """Like the real server, it lets `replace` add a missing last key, which Ray's autoscaler relies on."""
    document = copy.deepcopy(old)
    for operation in copy.deepcopy(operations):
        *parents, last = (
            part.replace("~1", "/").replace("~0", "~") for part in operation["path"].split("/")[1:]
        )
        try:
            parent: Any = document
            for part in parents:
                parent = parent[_key(parent, part)]
            _operate(operation, parent, _key(parent, last))
        except (LookupError, TypeError, ValueError) as error:
            raise ApiError(
                f"cannot {operation['op']} {operation['path']}", code=422, reason="Invalid"
            ) from error
    return document


def _key(parent: Any, part: str) -> int | str:
    if isinstance(parent, list):
        return len(parent) if part == "-" else int(part)
    return part


def _operate(operation: Json, parent: Any, key: int | str) -> None:
    match operation["op"]:
        case "add" if isinstance(key, int):
            parent.insert(key, operation["value"])
        case "add" | "replace":
            parent[key] = operation["value"]
        case "remove":
            del parent[key]
        case "test" if parent[key] == operation["value"]:
            pass
        case _:
            raise ValueError(operation["op"])
