"""`labelRefs`: labels of a worker's node, which reach Ray in an annotation that the pod gets when bound."""

import re
from collections.abc import Collection, Mapping

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.containers import append, from_fields
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import WorkerGroupSpec
from rayreconcile_api.v1.cluster import LabelRef

VARIABLE = "RAY_NODE_LABELS_JSON"
_SOURCE = f"metadata.annotations['{keys.NODE_LABELS}']"
_FILE = "/tmp/ray-labels.yaml"
_SAVE = (
    f'[ -n "${VARIABLE}" ] || {{ echo "This pod got no node labels: see its events" >&2; exit 1; }}; '
    f'printf "%s\\n" "${VARIABLE}" > {_FILE} || exit 1; '
)


class UndeliverableError(ValueError):
    pass


def node_key(reference: LabelRef) -> str:
    """Empty if the path names no label."""
    match = re.fullmatch(r"metadata\.labels\['(.+)'\]", reference.value_from.node_ref.field_path)
    return match[1] if match else ""


def ray_key(reference: LabelRef) -> str:
    return reference.name or node_key(reference)


def is_prepared(pod: Json) -> bool:
    ray = pod["spec"]["containers"][0]
    sources = (each.get("valueFrom", {}) for each in ray.get("env", ()) if each["name"] == VARIABLE)
    return any(each.get("fieldRef", {}).get("fieldPath") == _SOURCE for each in sources)


def prepare(pod: Json) -> None:
    """Makes a finished pod start Ray with the labels, and never without them."""
    ray = pod["spec"]["containers"][0]
    start = {each["name"]: each.get("value") for each in ray.get("env", ())}.get("KUBERAY_GEN_RAY_START_CMD")
    script, *rest = ray.get("args") or [""]
    if rest or not start or start not in script:
        raise UndeliverableError("labelRefs needs the ray start command that the operator generates")
    ray["args"] = [_SAVE + script.replace(start, f"{start.rstrip()} --labels-file={_FILE}", 1)]
    append(ray, "env", from_fields(**{VARIABLE: _SOURCE}))
    pod["metadata"].setdefault("annotations", {})[keys.NEEDS_NODE_LABELS] = "true"


def ray_labels(
    group: WorkerGroupSpec, of_node: Mapping[str, str], allowed: Collection[str]
) -> dict[str, str]:
    """All of them, or an error that names each one that cannot be had."""
    wanted = {ray_key(each): node_key(each) for each in group.label_refs}
    faults = [
        f"the node has no label {key}" if key in allowed else f"{key} is not among the allowed node labels"
        for key in dict.fromkeys(wanted.values())
        if key not in allowed or key not in of_node
    ]
    if faults:
        raise UndeliverableError("; ".join(faults))
    return {name: of_node[key] for name, key in wanted.items()}
