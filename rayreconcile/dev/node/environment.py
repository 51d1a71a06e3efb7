"""A container's environment variables and command line."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from rayreconcile.control_plane.api import Object
from rayreconcile.control_plane.servers import API_SERVICE_ADDRESS
from rayreconcile.dev.node.references import (
    ConfigError,
    Lookup,
    field_value,
    resource_value,
    stored_data,
    stored_value,
)

HOME = "/home/ray"
_KINDS = {"configMap": "ConfigMap", "secret": "Secret"}
_SMALLEST_OBJECT_STORE, _LARGEST_OBJECT_STORE = 80 << 20, 2 << 30


def image_environment(container: Object) -> dict[str, str]:
    """What stands in for the variables of a Ray image and those that a kubelet adds."""
    # With no cgroup to read, Ray would give each pod's object store 30% of the whole machine.
    store = int(resource_value(container, {"resource": "limits.memory"})) * 3 // 10
    store = min(max(store, _SMALLEST_OBJECT_STORE), _LARGEST_OBJECT_STORE)
    return {
        "PATH": f"{Path(sys.executable).parent}:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
        "HOME": HOME,
        "LANG": "C.UTF-8",
        "KUBERNETES_SERVICE_HOST": API_SERVICE_ADDRESS,
        "KUBERNETES_SERVICE_PORT": "443",
        "KUBERNETES_SERVICE_PORT_HTTPS": "443",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES": str(store),
    }


def declared_environment(pod: Object, container: Object, lookup: Lookup) -> dict[str, str]:
    variables: dict[str, str] = {}
    for source in container.get("envFrom", []):
        for field, kind in _KINDS.items():
            if reference := source.get(f"{field}Ref"):
                data = stored_data(lookup, kind, reference["name"], optional=reference.get("optional", False))
                variables |= {
                    source.get("prefix", "") + key: os.fsdecode(value) for key, value in data.items()
                }
    for entry in container.get("env", []):
        if "valueFrom" not in entry:
            variables[entry["name"]] = expand(entry.get("value", ""), variables)
        elif (value := _referenced(pod, container, entry["valueFrom"], lookup)) is not None:
            variables[entry["name"]] = value
    return variables


def command_line(container: Object, variables: Mapping[str, str]) -> list[str]:
    words = [*container.get("command", []), *container.get("args", [])]
    if not words:
        raise ConfigError("the container needs a command, because its image is ignored")
    return [expand(word, variables) for word in words]


def expand(text: str, variables: Mapping[str, str]) -> str:
    """Kubernetes' `$(NAME)`: an unknown name stays as it is written, and `$$` is one dollar."""
    return re.sub(r"\$\$|\$\(([^)]*)\)", lambda m: "$" if m[1] is None else variables.get(m[1], m[0]), text)


def _referenced(pod: Object, container: Object, source: Object, lookup: Lookup) -> str | None:
    if "fieldRef" in source:
        return field_value(pod, source["fieldRef"]["fieldPath"])
    if "resourceFieldRef" in source:
        return resource_value(container, source["resourceFieldRef"])
    for field, kind in _KINDS.items():
        if key := source.get(f"{field}KeyRef"):
            value = stored_value(lookup, kind, key["name"], key["key"], optional=key.get("optional", False))
            return None if value is None else os.fsdecode(value)
    raise ConfigError(f"variables from {', '.join(source)} are not supported")
