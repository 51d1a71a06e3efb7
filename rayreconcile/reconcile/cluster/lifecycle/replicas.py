"""How large each worker group should be."""

from collections.abc import Mapping

from rayreconcile.actions import Action, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.members import Members
from rayreconcile.reconcile.cluster.spec import replica_target
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.v1 import RayCluster


def replica_targets(cluster: RayCluster, pods: Members) -> dict[str, int]:
    last = cluster.status.group_replicas
    groups = {group.group_name: group for group in cluster.spec.worker_group_specs}
    return {
        name: replica_target(group, pods.workers.get(name, ()), last.get(name, 0))
        for name, group in groups.items()
    }


def fill_in_replicas(cluster: RayCluster, targets: Mapping[str, int]) -> list[Action]:
    """Ray's autoscaler fails on a group without `replicas`."""
    if keys.MULTIKUEUE_ORIGIN in cluster.labels and not cluster.controller:
        return []  # Kueue allows it no autoscaler, and starts afresh if a copy's counts change.
    operations = [
        {"op": "add", "path": f"/spec/workerGroupSpecs/{index}/replicas", "value": targets[group.group_name]}
        for index, group in enumerate(cluster.spec.worker_group_specs)
        if group.replicas is None
    ]
    version = cluster.metadata.resource_version
    return (
        [Patch(cluster.ref, operations, resource_version=version, lane=Lane.REPLICAS)] if operations else []
    )
