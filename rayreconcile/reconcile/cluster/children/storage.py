"""The PersistentVolumeClaim that holds RocksDB."""

from collections.abc import Iterator

from rayreconcile.actions import Action, Create, RecordEvent
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod.fault_tolerance import backend, claim_name, own_storage, storage
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, patch_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import ClaimSpec, PersistentVolumeClaim
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.v1 import GcsStorage, RayCluster


def ensure_claim(cluster: RayCluster, existing: PersistentVolumeClaim | None) -> list[Action]:
    if backend(cluster) != "rocksdb":
        return []
    wanted, name = storage(cluster), claim_name(cluster)
    if existing and existing.name != name:  # This pass has chosen another, which the next one reads.
        return []
    if name == wanted.claim_name or name != own_storage(cluster):
        return [] if existing else [_warn(f"The head cannot start until the claim {name} exists")]
    owners = [] if wanted.deletion_policy == "Retain" else [cluster.as_owner()]
    if existing is None:
        metadata = child_metadata(cluster, name, {keys.CLUSTER: cluster.name}) | {"ownerReferences": owners}
        manifest = child_manifest(PersistentVolumeClaim, metadata, spec=_claim_spec(wanted))
        return [Create(PersistentVolumeClaim.resource, manifest, subject="PVC")]

    actions: list[Action] = []
    if differing := ", ".join(_differences(ClaimSpec.model_validate(_claim_spec(wanted)), existing.spec)):
        actions.append(_warn(f"The claim {name} is used as it is, although the spec differs in: {differing}"))
    if cluster.owns(existing) != bool(owners) and (existing.controller is None or cluster.owns(existing)):
        others = [each.to_wire() for each in existing.metadata.owner_references if each.uid != cluster.uid]
        actions.append(
            patch_metadata(existing, {"ownerReferences": others + owners}, lane=Lane.of_object(name))
        )
    return actions


def _claim_spec(wanted: GcsStorage) -> Json:
    spec: Json = {
        "accessModes": list(wanted.access_modes or ["ReadWriteOnce"]),
        "resources": {"requests": {"storage": str(Quantity.parse(wanted.size or "1Gi"))}},
    }
    if wanted.storage_class_name is not None:
        spec["storageClassName"] = wanted.storage_class_name
    return spec


def _differences(wanted: ClaimSpec, live: ClaimSpec) -> Iterator[str]:
    if len({Quantity.parse(each.resources.requests.get("storage", 0)) for each in (wanted, live)}) > 1:
        yield "size"
    if set(wanted.access_modes) != set(live.access_modes):
        yield "accessModes"
    if wanted.storage_class_name not in (None, live.storage_class_name):
        yield "storageClassName"


def _warn(message: str) -> RecordEvent:
    return RecordEvent("Warning", "FailedToCreatePVC", message, "Create")
