"""Makes a service's clusters, and passes on to them the edits that need no new one.

Only a value that changed in the service is written, so the edits of the autoscaler and of Kueue stay.
"""

from collections.abc import Iterator, Mapping

from rayreconcile.actions import Action, Create, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.kept_auth import mode_note
from rayreconcile.reconcile.cluster.pod.auth import AuthMode
from rayreconcile.reconcile.cluster.spec import groups
from rayreconcile.reconcile.fingerprint import fingerprint
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, inheritable
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import options_among
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.clusters import in_place, revisions
from rayreconcile.reconcile.service.clusters.revisions import PLACEMENT_FIELDS, Relation
from rayreconcile.reconcile.service.notes import as_note, noted
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, RayService, WorkerGroupSpec

Adjustables = dict[str, Json]
"""By `suspend` or `<aspect>/<group>`: fields that change together, by their paths within that group."""


def create_cluster(
    service: RayService, name: str, *, grown_by_autoscaler: bool, auth_mode: AuthMode | None = None
) -> Create:
    config = service.spec.ray_cluster_config
    wire = config.to_wire()
    for group in wire.get("workerGroupSpecs", ()) if grown_by_autoscaler else ():
        group.pop("replicas", None)
    notes = revisions.stamp(config) | in_place.roll_note(service) | {keys.PASSED_ON: as_note(digests(config))}
    labels = _labels(service)
    annotations = inheritable(service.annotations) | options_among(service.annotations) | notes
    annotations |= mode_note(auth_mode)
    metadata = child_metadata(service, name, labels, annotations)
    manifest = child_manifest(RayCluster, metadata, spec=wire)
    return Create(RayCluster.resource, manifest, subject="RayCluster", lane=Lane.of_object(name))


def update_cluster(service: RayService, cluster: RayCluster, *, only_suspension: bool) -> list[Action]:
    config, before = service.spec.ray_cluster_config, noted(cluster, keys.PASSED_ON) or {}
    now = digests(config)
    now = before | {"suspend": now["suspend"]} if only_suspension else now
    live = _adjustables(cluster.spec)
    edits = {
        key: fields
        for key, fields in _adjustables(config).items()
        if before.get(key) != now.get(key) and key in live
    }
    operations = [each for key in edits for each in _operations(cluster, key, edits[key], live[key])]
    notes = {keys.PASSED_ON: as_note(now)} if now != before else {}
    rolled = [] if only_suspension else list(in_place.roll_operations(service, cluster))
    relation = None if only_suspension else revisions.relation(config, cluster)
    if rolled or relation is Relation.APPENDED:
        operations = [*rolled, *operations, *_append_groups(config, cluster)]
        operations += _set_all("labels", _labels(service), cluster.labels)
        # The options come in the same write, since a roll begins at the pace that they set.
        marks = inheritable(service.annotations) | options_among(service.annotations)
        notes = marks | notes | revisions.stamp(config) | in_place.roll_note(service)
    elif relation is Relation.SAME and not in_place.roll_note(service).items() <= cluster.annotations.items():
        notes |= in_place.roll_note(service)
    if not notes:
        return []
    subject, version = "RayCluster" if operations else "", cluster.metadata.resource_version
    operations += _set_all("annotations", notes, cluster.annotations)
    return [
        Patch(
            cluster.ref,
            operations,
            resource_version=version,
            subject=subject,
            lane=Lane.of_object(cluster.name),
        )
    ]


def digests(config: RayClusterSpec) -> dict[str, str]:
    return {key: fingerprint(fields)[:8] for key, fields in _adjustables(config).items()}


def overridden(config: RayClusterSpec, cluster: RayCluster) -> list[str]:
    """The values that the cluster has otherwise, although the service has no edit of them to pass on."""
    before, wanted, live = noted(cluster, keys.PASSED_ON) or {}, digests(config), digests(cluster.spec)
    # Replicas are the autoscaler's, and Kueue adds gates.
    own = ("replicas/", "schedulingGates/") if config.enable_in_tree_autoscaling else ("schedulingGates/",)
    unstated = {f"replicas/{each.group_name}" for each in config.worker_group_specs if each.replicas is None}
    differing = (key for key in live if before.get(key) == wanted.get(key, "") != live[key])
    return [key for key in differing if not key.startswith(own) and key not in unstated]


def _labels(service: RayService) -> dict[str, str]:
    return inheritable(service.labels) | spec.origin_labels(service.name)


def _adjustables(config: RayClusterSpec) -> Adjustables:
    found: Adjustables = {"suspend": {"suspend": config.suspend}}
    for name, group in groups(config):
        pod_spec = group.template.spec.model_extra or {}
        for field in PLACEMENT_FIELDS:
            found[f"{field}/{name}"] = {f"template/spec/{field}": pod_spec.get(field, [])}
        if isinstance(group, WorkerGroupSpec):
            found[f"bounds/{name}"] = {"minReplicas": group.min_replicas, "maxReplicas": group.max_replicas}
            found[f"replicas/{name}"] = {"replicas": group.replicas}
    return found


def _operations(cluster: RayCluster, key: str, wanted: Json, live: Json) -> Iterator[Json]:
    aspect, _, name = key.partition("/")
    if aspect == "replicas" and (cluster.spec.enable_in_tree_autoscaling or wanted["replicas"] is None):
        return
    parent = "/spec"
    if name:
        position = [each for each, _ in groups(cluster.spec)].index(name)
        parent += f"/workerGroupSpecs/{position - 1}" if position else "/headGroupSpec"
    for path, value in wanted.items():
        if value != live[path]:
            yield {"op": "add", "path": f"{parent}/{path}", "value": value}


def _append_groups(config: RayClusterSpec, cluster: RayCluster) -> list[Json]:
    present = {group.group_name for group in cluster.spec.worker_group_specs}
    new = [group.to_wire() for group in config.worker_group_specs if group.group_name not in present]
    if not present:
        return [{"op": "add", "path": "/spec/workerGroupSpecs", "value": new}]
    return [{"op": "add", "path": "/spec/workerGroupSpecs/-", "value": group} for group in new]


def _set_all(field: str, wanted: Mapping[str, str], present: Mapping[str, str]) -> list[Json]:
    """Replaces the whole map, which the version guard makes safe."""
    merged = {**present, **wanted}
    return [{"op": "add", "path": f"/metadata/{field}", "value": merged}] if merged != present else []
