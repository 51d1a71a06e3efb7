"""The rules of a worker group's `labelRefs`."""

from collections.abc import Iterator

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import node_labels
from rayreconcile.reconcile.problems import is_label
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec

_HAS_LABELS_FILE = (2, 45)


def faults(cluster: RayCluster, settings: Settings, *, running: bool) -> Iterator[str]:
    """A label that is no longer allowed fails one group's new pods, and not a `running` cluster."""
    for group in (each for each in cluster.spec.worker_group_specs if each.label_refs):
        where = f"workerGroupSpecs[{group.group_name}].labelRefs"
        yield from (f"{where} {each}" for each in _conflicts(cluster, group, settings))
        yield from (f"{where} {each}" for each in _references(group, settings, running=running))


def _conflicts(cluster: RayCluster, group: WorkerGroupSpec, settings: Settings) -> Iterator[str]:
    if not settings.gates.node_label_delivery:
        yield "needs the feature gate NodeLabelDelivery"
    if not settings.webhooks_served:
        yield "needs the operator's webhooks (ENABLE_WEBHOOKS=true)"
    if not spec.at_least(cluster.spec.ray_version, _HAS_LABELS_FILE):
        yield "needs a rayVersion of 2.45.0 or later"
    if spec.starts_ray_itself(cluster, group, settings):
        yield f"cannot be used with {keys.OVERWRITE_COMMAND}, or with a command that runs ray start"
    if "labels-file" in group.ray_start_params:
        yield "cannot be used with rayStartParams.labels-file"
    if spec.ray_container(group).variable(node_labels.VARIABLE):
        yield f"sets {node_labels.VARIABLE}, which the template already has"


def _references(group: WorkerGroupSpec, settings: Settings, *, running: bool) -> Iterator[str]:
    seen = set()
    for reference in group.label_refs:
        source, name = node_labels.node_key(reference), node_labels.ray_key(reference)
        if not is_label(source, ""):
            path = reference.value_from.node_ref.field_path
            yield f"has the fieldPath {path}, which is not metadata.labels['KEY'] with a valid label key"
            continue
        if source not in settings.allowed_node_labels and not running:
            yield f"reads the node label {source}, which is not in the operator's --allowed-node-labels"
        if not is_label(name, ""):
            yield f"has the name {name}, which is not a valid label key"
        elif name in seen:
            yield f"gives the Ray label {name} twice"
        elif name in group.labels:
            yield f"gives the Ray label {name}, which the group's labels would override"
        seen.add(name)
