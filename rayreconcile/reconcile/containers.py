"""Small edits to a pod spec under construction, in its wire form."""

from collections.abc import Iterable

from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json


def shell(settings: Settings, options: str = "") -> list[str]:
    """The command that runs one argument as a script."""
    return ["/bin/bash", f"-c{options}{'l' if settings.login_shell else ''}", "--"]


def literals(**values: str) -> list[Json]:
    return [{"name": name, "value": value} for name, value in values.items()]


def from_fields(**paths: str) -> list[Json]:
    return [{"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}} for name, path in paths.items()]


def fixed_size(*, cpu: str, memory: str) -> Json:
    return {"requests": {"cpu": cpu, "memory": memory}, "limits": {"cpu": cpu, "memory": memory}}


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
