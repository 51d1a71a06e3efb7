"""How large each worker group should be."""

from collections.abc import Mapping, Sequence

from rayreconcile.actions import Action, Patch
from rayreconcile.reconcile.cluster.members import Members
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec

MULTIKUEUE_ORIGIN = "kueue.x-k8s.io/multikueue-origin"


def replica_target(group: WorkerGroupSpec, pods: Sequence[Pod] = (), last_target: int = 0) -> int:
    """`replicas` within its bounds or, where it is absent, the group's current size within them.

    `last_target` is what the group was last told to be, which a scale-up under way has not reached.
    """
    wanted = group.replicas
    if wanted is None:
        doomed = set(group.scale_strategy.workers_to_delete)
        staying = sum(not pod.terminating and pod.name not in doomed for pod in pods)
        wanted = max(last_target, -(-staying // max(group.num_of_hosts, 1)))
    return max(group.min_replicas, min(wanted, group.max_replicas), 0)


def replica_targets(cluster: RayCluster, pods: Members) -> dict[str, int]:
    last = cluster.status.group_replicas
    groups = {group.group_name: group for group in cluster.spec.worker_group_specs}
    return {
        name: replica_target(group, pods.workers.get(name, ()), last.get(name, 0))
        for name, group in groups.items()
    }


def pod_count(group: WorkerGroupSpec, replicas: int) -> int:
    return 0 if group.suspend else replicas * max(group.num_of_hosts, 0)


def fill_in_replicas(cluster: RayCluster, targets: Mapping[str, int]) -> list[Action]:
    """Ray's autoscaler fails on a group without `replicas`."""
    if MULTIKUEUE_ORIGIN in cluster.labels and not cluster.controller:
        return []  # Kueue allows it no autoscaler, and starts afresh if a copy's counts change.
    operations = [
        {"op": "add", "path": f"/spec/workerGroupSpecs/{index}/replicas", "value": targets[group.group_name]}
        for index, group in enumerate(cluster.spec.worker_group_specs)
        if group.replicas is None
    ]
    version = cluster.metadata.resource_version
    return [Patch(cluster.ref, operations, resource_version=version, lane="replicas")] if operations else []
