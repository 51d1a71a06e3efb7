"""A small blocking Kubernetes client for tests. Objects are plain dicts, addressed by kind."""

import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from rayreconcile.control_plane.programs import program
from rayreconcile.control_plane.transport import ApiError, Transport
from rayreconcile.control_plane.waiting import eventually

__all__ = ["Api", "ApiError", "KubectlError", "Object"]

Object = dict[str, Any]
Objects = list[Object]


class KubectlError(AssertionError):
    """kubectl failed, with this message."""


@dataclass(frozen=True)
class _Resource:
    api_version: str
    kind: str
    plural: str
    namespaced: bool


class Api:
    """A kind is written `Pod`, or with its group where two share a name: `PodGroup.scheduling.volcano.sh`."""

    def __init__(self, kubeconfig: Path) -> None:
        self.kubeconfig = kubeconfig
        self.transport = Transport(kubeconfig)
        self._resources: dict[str, _Resource] = {}

    def request(
        self, method: str, path: str, body: object = None, *, content_type: str = "application/json"
    ) -> Any:
        """Any request. A JSON reply is decoded, and another is returned as text."""
        return self.transport.request(method, path, body, content_type)

    def path(self, kind: str, name: str = "", namespace: str | None = None, subresource: str = "") -> str:
        resource = self._resource(kind)
        parts = [_root(resource.api_version)]
        if resource.namespaced and (namespace or name):
            parts += ["namespaces", quote(namespace or "default", safe="")]
        return "/".join(filter(None, [*parts, resource.plural, quote(name, safe=""), subresource]))

    def kinds(self) -> Sequence[str]:
        """Every kind that the server has now, once for each of its versions."""
        self._resources = self._discover()
        return sorted({f"{each.kind}.{each.api_version}" for each in self._resources.values()})

    def create(self, obj: Object, namespace: str | None = None) -> Object:
        namespace = namespace or obj["metadata"].get("namespace", "default")
        return self._object("POST", self.path(_kind_of(obj), namespace=namespace), obj)

    def get(self, kind: str, name: str, namespace: str | None = None) -> Object | None:
        return self._unless_absent("GET", self.path(kind, name, namespace))

    def list(self, kind: str, namespace: str | None = None, selector: str = "") -> Objects:
        """The objects of one namespace, or of all, that match a label selector."""
        query = urlencode({"labelSelector": selector})
        reply = self.request("GET", f"{self.path(kind, namespace=namespace)}?{query}")
        resource = self._resource(kind)
        return [
            {"apiVersion": resource.api_version, "kind": resource.kind, **item} for item in reply["items"]
        ]

    def patch(
        self,
        kind: str,
        name: str,
        namespace: str | None,
        patch: Object | Sequence[Object],
        *,
        subresource: str = "",
    ) -> Object:
        """A dict is a merge patch, and a list is a JSON patch."""
        style = "merge" if isinstance(patch, dict) else "json"
        path = self.path(kind, name, namespace, subresource)
        return self._object("PATCH", path, patch, f"application/{style}-patch+json")

    def replace(self, obj: Object, namespace: str | None = None, *, subresource: str = "") -> Object:
        return self._object("PUT", self._path_of(obj, namespace, subresource), obj)

    def apply(
        self, obj: Object, namespace: str | None = None, *, manager: str = "test", force: bool = False
    ) -> Object:
        """Server-side apply. As with kubectl, an unknown field is an error."""
        query = urlencode({"fieldManager": manager, "force": str(force).lower(), "fieldValidation": "Strict"})
        path = f"{self._path_of(obj, namespace)}?{query}"
        return self._object("PATCH", path, obj, "application/apply-patch+yaml")

    def delete(self, kind: str, name: str, namespace: str | None = None, **options: object) -> Object | None:
        """`options` are DeleteOptions, such as `gracePeriodSeconds=0`. None if there was no such object."""
        body = {"propagationPolicy": "Background", **options}
        return self._unless_absent("DELETE", self.path(kind, name, namespace), body)

    def install_crds(self, definitions: Iterable[Object]) -> None:
        """Apply CustomResourceDefinitions, and wait until their kinds are served."""
        self.wait_until_served([self.apply(definition, force=True) for definition in definitions])

    def wait_until_served(self, definitions: Iterable[Object]) -> None:
        for spec in (definition["spec"] for definition in definitions):
            eventually(partial(self._serves, f"{spec['names']['kind']}.{spec['group']}"))

    def kubectl(self, *args: str | Path, stdin: str = "") -> str:
        """Run kubectl and return its output."""
        command = self.kubectl_command(*args)
        result = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300)
        if result.returncode:
            raise KubectlError(result.stderr.strip())
        return result.stdout

    def kubectl_command(self, *args: str | Path) -> Sequence[str | Path]:
        cache = self.kubeconfig.parent / "kubectl-cache"
        return [program("kubectl"), f"--kubeconfig={self.kubeconfig}", f"--cache-dir={cache}", *args]

    def close(self) -> None:
        self.transport.close()

    def _object(self, method: str, path: str, body: object, content_type: str = "application/json") -> Object:
        reply: Object = self.request(method, path, body, content_type=content_type)
        return reply

    def _unless_absent(self, method: str, path: str, body: object = None) -> Object | None:
        try:
            return self._object(method, path, body)
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def _path_of(self, obj: Object, namespace: str | None, subresource: str = "") -> str:
        metadata = obj["metadata"]
        return self.path(_kind_of(obj), metadata["name"], namespace or metadata.get("namespace"), subresource)

    def _serves(self, kind: str) -> bool:
        try:
            return bool(self.request("GET", f"{self.path(kind)}?limit=1"))
        except ApiError:
            return False

    def _resource(self, kind: str) -> _Resource:
        if kind not in self._resources:
            self._resources = self._discover()
        if kind not in self._resources:
            raise ApiError(404, f"the server has no kind {kind}")
        return self._resources[kind]

    def _discover(self) -> dict[str, _Resource]:
        groups = self.request("GET", "/apis")["groups"]
        found: dict[str, _Resource] = {}
        for version in ["v1", *(each["groupVersion"] for group in groups for each in group["versions"])]:
            for entry in (self._unless_absent("GET", _root(version)) or {}).get("resources", []):
                if "/" not in entry["name"]:
                    resource = _Resource(version, entry["kind"], entry["name"], entry["namespaced"])
                    group = version.rpartition("/")[0]
                    for suffix in ("", f".{group}", f".{version}"):
                        found.setdefault(resource.kind + suffix, resource)
        return found


def _root(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


def _kind_of(obj: Object) -> str:
    return f"{obj['kind']}.{obj['apiVersion']}"
