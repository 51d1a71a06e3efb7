"""A pod's volumes, as folders of this machine."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from rayreconcile.control_plane.api import Api, Object
from rayreconcile.dev import linux
from rayreconcile.dev.node.references import (
    ConfigError,
    field_value,
    resource_value,
    stored_data,
    stored_value,
)
from rayreconcile.simulator.kubelet import all_containers

# Long enough never to need renewing. A token still ends with its pod.
_TOKEN_SECONDS = 365 * 24 * 3600
_MADE_OF_FILES = ("configMap", "secret", "downwardAPI", "projected")


class Volumes:
    def __init__(self, api: Api, pod: Object, directory: Path, claims: Path, cleanup: ExitStack) -> None:
        self._api = api
        self._pod = pod
        self._namespace = pod["metadata"]["namespace"]
        self._directory = directory
        self._claims = claims
        self._cleanup = cleanup
        self._prepared: dict[str, tuple[Path, bool]] = {}

    def lookup(self, kind: str, name: str) -> Object | None:
        return self._api.get(kind, name, self._namespace)

    def prepare(self, name: str) -> tuple[Path, bool]:
        """The volume's path, and whether it is read-only."""
        if name not in self._prepared:
            [volume] = [each for each in self._pod["spec"]["volumes"] if each["name"] == name]
            [kind] = volume.keys() - {"name"}
            self._prepared[name] = self._create(name, kind, volume[kind]), kind in _MADE_OF_FILES
        return self._prepared[name]

    def _create(self, name: str, kind: str, source: Object) -> Path:
        if kind == "hostPath":
            return Path(source["path"])
        path = self._directory / name
        if kind == "persistentVolumeClaim":
            path = self._claims / self._namespace / source["claimName"]
        path.mkdir(parents=True, exist_ok=True)
        if kind in _MADE_OF_FILES:
            for item, content in self._files(kind, source):
                file = path / item["path"]
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
                file.chmod(item.get("mode", source["defaultMode"]))
        elif kind == "emptyDir" and source.get("medium") == "Memory":
            linux.mount("tmpfs", path)
            self._cleanup.callback(linux.unmount, path)
        elif kind not in ("emptyDir", "ephemeral", "persistentVolumeClaim"):
            raise ConfigError(f"volume {name} is of the kind {kind}, which is not supported")
        return path

    def _files(self, kind: str, source: Object) -> Iterator[tuple[Object, bytes]]:
        match kind:
            case "projected":
                for part in source.get("sources") or []:
                    for inner_kind, inner_source in part.items():
                        yield from self._files(inner_kind, inner_source)
            case "configMap":
                yield from self._stored("ConfigMap", source["name"], source)
            case "secret":
                yield from self._stored("Secret", source.get("secretName") or source["name"], source)
            case "downwardAPI":
                yield from ((item, self._downward(item).encode()) for item in source.get("items", []))
            case "serviceAccountToken":
                yield source, self._token(source.get("audience")).encode()
            case _:
                raise ConfigError(f"projected volumes from {kind} are not supported")

    def _stored(self, kind: str, name: str, source: Object) -> Iterator[tuple[Object, bytes]]:
        optional = source.get("optional", False)
        if not source.get("items"):
            for key, data in stored_data(self.lookup, kind, name, optional=optional).items():
                yield {"path": key}, data
        for item in source.get("items", []):
            if (value := stored_value(self.lookup, kind, name, item["key"], optional=optional)) is not None:
                yield item, value

    def _downward(self, item: Object) -> str:
        if "fieldRef" in item:
            return field_value(self._pod, item["fieldRef"]["fieldPath"])
        containers = {each["name"]: each for each in all_containers(self._pod)}
        return resource_value(containers[item["resourceFieldRef"]["containerName"]], item["resourceFieldRef"])

    def _token(self, audience: str | None) -> str:
        metadata = self._pod["metadata"]
        spec = {
            "audiences": [audience] if audience else [],
            "expirationSeconds": _TOKEN_SECONDS,
            "boundObjectRef": {
                "apiVersion": "v1",
                "kind": "Pod",
                "name": metadata["name"],
                "uid": metadata["uid"],
            },
        }
        path = self._api.path(
            "ServiceAccount", self._pod["spec"]["serviceAccountName"], self._namespace, "token"
        )
        return str(self._api.request("POST", path, {"spec": spec})["status"]["token"])
