"""Small edits to a pod spec under construction, in its wire form."""

import shlex
from collections.abc import Iterable

from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json


def shell(settings: Settings, options: str = "") -> list[str]:
    """The command that runs one argument as a script."""
    return ["/bin/bash", f"-c{options}{'l' if settings.login_shell else ''}", "--"]


def python(program: str, *arguments: str) -> str:
    """Shell text that runs a program. An image with Debian's Python has no `python`."""
    return f'"`command -v python || echo python3`" {shlex.join(["-c", program, *arguments])}'


def literals(**values: str) -> list[Json]:
    return [{"name": name, "value": value} for name, value in values.items()]


def from_fields(**paths: str) -> list[Json]:
    return [{"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}} for name, path in paths.items()]


def fixed_size(*, cpu: str, memory: str) -> Json:
    return {"requests": {"cpu": cpu, "memory": memory}, "limits": {"cpu": cpu, "memory": memory}}


def size_for_init(ray: Json) -> Json:
    """The Ray container's size fits wherever that does, and is free: a pod takes the larger of the two.

    Devices are left out, which the kubelet would hand to the init container.
    """
    stated = {side: ray.get("resources", {}).get(side, {}) for side in ("requests", "limits")}
    kept = ("cpu", "memory", "ephemeral-storage")
    size = {side: {name: each[name] for name in kept if name in each} for side, each in stated.items()}
    return {side: amounts for side, amounts in size.items() if amounts}


def confine(container: Json, *contexts: Json | None) -> None:
    """Gives a container without a `securityContext` what Pod Security demands, as far as `contexts` have it.

    A later context overrides an earlier one, as a container's does its pod's. No privilege is passed on.
    """
    stated = {key: value for each in contexts for key, value in (each or {}).items()}
    confined = {key: stated[key] for key in ("runAsNonRoot", "runAsUser", "runAsGroup") if stated.get(key)}
    if stated.get("allowPrivilegeEscalation") is False:
        confined["allowPrivilegeEscalation"] = False
    if dropped := (stated.get("capabilities") or {}).get("drop"):
        confined["capabilities"] = {"drop": dropped}
    # A `Localhost` profile is written for another program, and may be missing from the node.
    if (stated.get("seccompProfile") or {}).get("type") in ("RuntimeDefault", "Localhost"):
        confined["seccompProfile"] = {"type": "RuntimeDefault"}
    if confined and not container.get("securityContext"):
        container["securityContext"] = confined


def append(parent: Json, field: str, items: Iterable[Json]) -> None:
    if combined := [*parent.get(field, ()), *items]:
        parent[field] = combined


def offer(parent: Json, field: str, items: Iterable[Json]) -> None:
    """Appends the items whose names the user has not taken."""
    taken = {each.get("name") for each in parent.get(field, ())}
    append(parent, field, (item for item in items if item["name"] not in taken))


def mount(pod_spec: Json, container: Json, volume: Json, path: str, **options: object) -> None:
    """Leaves a container that already mounts the path alone, and reuses a volume of the same name."""
    if all(each["mountPath"] != path for each in container.get("volumeMounts", ())):
        offer(pod_spec, "volumes", [volume])
        append(container, "volumeMounts", [{"name": volume["name"], "mountPath": path, **options}])
