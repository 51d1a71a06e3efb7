"""Who manages an object, and the metadata that ties children to it."""

from collections.abc import Collection, Mapping

from rayreconcile.actions import Action, Log, Patch, RecordEvent
from rayreconcile.limits import ANNOTATION_BYTES
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.phases import Lane, Prerequisite
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Object

OUR_MANAGER = "ray.io/kuberay-operator"

_DOMAINS = tuple(f".{each}" for each in keys.DEPLOY_TOOL_DOMAINS)
_DEPLOY_TOOLS = (
    *("argo", "configmanagement", "flux", "helm", "kapp", "kustomize"),
    *("pulumi", "skaffold", "spinnaker", "tanka", "tiller"),
)


def skip_if_managed_elsewhere(managed_by: str | None) -> list[Action]:
    """All that is done for an object of another controller, such as MultiKueue. Empty if it is ours."""
    if managed_by in (None, OUR_MANAGER):
        return []
    return [Log(f"Skipping an object that {managed_by} manages")]


def child_metadata(
    owner: Object, name: str, labels: Mapping[str, str], annotations: Mapping[str, str] | None = None
) -> Json:
    metadata: Json = {"name": name, "namespace": owner.namespace, "ownerReferences": [owner.as_owner()]}
    return metadata | {"labels": dict(labels)} | ({"annotations": dict(annotations)} if annotations else {})


def child_manifest(model: type[Object], metadata: Json, **fields: object) -> Json:
    resource = model.resource
    return {"apiVersion": resource.api_version, "kind": resource.kind, "metadata": metadata, **fields}


def plain_owner(owner: Object) -> Json:
    """A reference that has the child collected with the owner, without making the owner its controller."""
    return {key: value for key, value in owner.as_owner().items() if isinstance(value, str)}


def left_by_predecessor(owner: Object, child: Object) -> bool:
    """Whether the child awaits collection after the deletion of an earlier owner of the same name."""
    former = child.controller
    if former is None or former.uid == owner.uid:
        return False
    return (former.kind, former.name) == (owner.resource.kind, owner.name)


def patch_metadata(target: Object, changes: Json, *, lane: str = "") -> Patch:
    """Guarded by version, because a merge patch replaces lists such as `finalizers` whole."""
    version = target.metadata.resource_version
    return Patch(target.ref, {"metadata": changes}, resource_version=version, lane=lane)


def add_finalizer(target: Object, finalizer: str) -> list[Action]:
    present = target.metadata.finalizers
    return [] if finalizer in present else [patch_metadata(target, {"finalizers": [*present, finalizer]})]


def remove_finalizer(target: Object, finalizer: str) -> list[Action]:
    present = target.metadata.finalizers
    others = [each for each in present if each != finalizer]
    return [patch_metadata(target, {"finalizers": others})] if finalizer in present else []


def inheritable(marks: Mapping[str, str]) -> dict[str, str]:
    """The labels or annotations that a child gets from its owner: all but notes about the owner itself.

    Our options go only to Ray resources, which add them with `policy.options_among`.
    """
    return {
        key: value
        for key, value in marks.items()
        if not (key.startswith((keys.OUR_PREFIX, keys.POLICY_PREFIX)) or _is_bookkeeping(key, value))
    }


def shed_bookkeeping(child: Object) -> list[Action]:
    """Removes what KubeRay or an earlier release copied from the Ray resource that owns the object."""
    owner = child.controller
    if owner is None or not owner.api_version.startswith("ray.io/"):
        return []
    changes = {
        field: dict.fromkeys(found)
        for field, marks in (("labels", child.labels), ("annotations", child.annotations))
        if (found := [key for key, value in marks.items() if _is_bookkeeping(key, value)])
    }
    return [patch_metadata(child, changes, lane=Lane.BOOKKEEPING)] if changes else []


def _is_bookkeeping(key: str, value: str) -> bool:
    if key == keys.MANAGED_BY:
        return value.lower().startswith(_DEPLOY_TOOLS)
    return key in (keys.LAST_APPLIED, keys.CHANGE_CAUSE) or f".{key.rpartition('/')[0]}".endswith(_DOMAINS)


def annotation_room(target: Object, replacing: Collection[str]) -> int:
    """The bytes that are left for the keys and values of these annotations."""
    others = (f"{key}{value}" for key, value in target.annotations.items() if key not in replacing)
    return ANNOTATION_BYTES - sum(len(each.encode()) for each in others)


def held_by_finalizers(target: Object) -> str:
    """Why a deleted object is still there, and what would end that."""
    holders = ", ".join(target.metadata.finalizers)
    return f"the {target.resource.kind} {target.name} to go" + (
        holders and f", which it does once its finalizers are removed: {holders}"
    )


def is_foreign(owner: Object, child: Object) -> bool:
    """An object without any owner is not foreign: the user made or restored it for us to use."""
    owners = {each.uid for each in child.metadata.owner_references}
    return bool(owners) and owner.uid not in owners


def name_taken(owner: Object, holder: Object, reason: str) -> Prerequisite:
    """Waits for another's object to give up a name that we need. `reason` is that of the warning."""
    what = f"{holder.resource.kind} {holder.name}"
    other = next((f"{each.kind} {each.name}" for each in holder.metadata.owner_references), "someone else")
    if other == f"{owner.resource.kind} {owner.name}":
        return Prerequisite(waiting_for=f"Waiting for the {what} of a deleted {owner.resource.kind} to go")
    message = f"The {what} belongs to {other}: delete it, or give this {owner.resource.kind} another name"
    return Prerequisite([RecordEvent("Warning", reason, message)], message)
