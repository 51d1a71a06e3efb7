"""Tells the edits that a cluster can take by rolling its workers, so that they need no second cluster.

A new image is never one of them, because Serve would go on running the code that it has pickled.
"""

from collections.abc import Iterator

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.fingerprint import fingerprint
from rayreconcile.reconcile.policy import policy_of
from rayreconcile.reconcile.service.clusters.revisions import PLACEMENT_FIELDS, fits, revision
from rayreconcile.reconcile.service.notes import as_note, noted
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, RayService, WorkerGroupSpec

_ROLLABLE = ("template", "rayStartParams", "resources", "labels")


def can_serve(service: RayService, cluster: RayCluster) -> bool:
    """Whether the cluster is, or can be edited to be, the one that the spec describes."""
    return fits(service.spec.ray_cluster_config, cluster) or bool(groups_to_roll(service, cluster))


def has_rolling_groups(service: RayService) -> bool:
    groups = service.spec.ray_cluster_config.worker_group_specs
    return any(policy_of(service, group).rolling_update for group in groups)


def groups_to_roll(service: RayService, cluster: RayCluster) -> list[WorkerGroupSpec]:
    """The edited groups. Empty unless each has `rolling-update`, and nothing else needs a new cluster."""
    if not has_rolling_groups(service) or (before := _made_from(cluster)) is None:
        return []
    config, digests = service.spec.ray_cluster_config, before["groups"]
    if before["rest"] != _rest(config, len(digests)):
        return []
    pairs = zip(config.worker_group_specs, digests, strict=False)
    edited = [group for group, digest in pairs if _digest(group) != digest]
    return edited if all(policy_of(service, group).rolling_update for group in edited) else []


def roll_operations(service: RayService, cluster: RayCluster) -> Iterator[Json]:
    """Tolerations and gates stay as the cluster has them, since Kueue edits those there."""
    edited = {group.group_name: group for group in groups_to_roll(service, cluster)}
    for index, live in enumerate(cluster.spec.worker_group_specs):
        if live.group_name in edited:
            fields, placement = _rollable(edited[live.group_name]), live.template.spec.model_extra or {}
            fields["template"]["spec"] |= {
                key: placement[key] for key in PLACEMENT_FIELDS if key in placement
            }
            for field, value in fields.items():
                yield {"op": "add", "path": f"/spec/workerGroupSpecs/{index}/{field}", "value": value}


def roll_note(service: RayService) -> dict[str, str]:
    """For a cluster that has the present spec. Others may edit the cluster, so it cannot speak for itself."""
    if not has_rolling_groups(service):
        return {}
    return {keys.REVISION_PARTS: as_note(_parts(service.spec.ray_cluster_config))}


def _made_from(cluster: RayCluster) -> Json | None:
    """A cluster from before `rolling-update` was set has no note, and will do if nobody has changed it."""
    stored, note = cluster.annotations.get(keys.CLUSTER_REVISION), noted(cluster, keys.REVISION_PARTS) or {}
    if note.get("revision") == stored and "rest" in note and isinstance(note.get("groups"), list):
        return note
    return _parts(cluster.spec) if revision(cluster.spec) == stored else None


def _parts(config: RayClusterSpec) -> Json:
    digests = [_digest(group) for group in config.worker_group_specs]
    return {"revision": revision(config), "rest": _rest(config, len(digests)), "groups": digests}


def _rest(config: RayClusterSpec, groups: int) -> str:
    """Covers what cannot roll, in the head and so many worker groups."""
    workers = config.worker_group_specs[:groups]
    bare = [{key: value for key, value in each.to_wire().items() if key not in _ROLLABLE} for each in workers]
    frame = config.model_copy(update={"worker_group_specs": tuple(map(WorkerGroupSpec.model_validate, bare))})
    return fingerprint([revision(frame), [_images(each) for each in workers]])


def _images(group: WorkerGroupSpec) -> list[str]:
    """Init containers and volumes bring code too."""
    pod = group.template.spec
    mounted = (volume["image"].get("reference", "") for volume in pod.volumes if volume.get("image"))
    return [each.image for each in pod.containers[:1]] + sorted(
        {*(each.image for each in (*pod.containers, *pod.init_containers)), *mounted}
    )


def _digest(group: WorkerGroupSpec) -> str:
    return fingerprint(_rollable(group))[:8]


def _rollable(group: WorkerGroupSpec) -> Json:
    wire = group.to_wire()
    fields = {field: wire.get(field, {}) for field in _ROLLABLE}
    pod = fields["template"].get("spec", {})
    fields["template"]["spec"] = {key: value for key, value in pod.items() if key not in PLACEMENT_FIELDS}
    return fields
