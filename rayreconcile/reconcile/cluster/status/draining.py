"""Names the workers that would not drain, although their template states a grace period."""

from collections.abc import Iterator

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.members import Members
from rayreconcile.reconcile.cluster.pod import drain
from rayreconcile.reconcile.conditions import condition
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.meta import Condition
from rayreconcile_api.v1 import RayCluster

CAN_DRAIN = "WorkersCanDrain"
PODS_PREDATE_DRAIN = "PodsPredateDrain"
_PODS_NAMED = 5


def can_drain(cluster: RayCluster, pods: Members, settings: Settings) -> list[Condition]:
    """Nothing unless a worker's template states a grace period."""
    if faults := list(undrainable(cluster, pods, settings)):
        return [condition(CAN_DRAIN, False, faults[0][0], "; ".join(message for _, message in faults))]
    stated = any(map(drain.grace_period, cluster.spec.worker_group_specs))
    return [condition(CAN_DRAIN, True, "AllWorkersCanDrain")] if stated else []


def undrainable(cluster: RayCluster, pods: Members, settings: Settings) -> Iterator[tuple[str, str]]:
    """A reason and a message for each group that has such workers, or would get them."""
    for group in filter(drain.grace_period, cluster.spec.worker_group_specs):
        name = group.group_name
        found = sorted(pod.name for pod in pods.workers.get(name, ()) if keys.DRAINS not in pod.annotations)
        listed = ", ".join(found[:_PODS_NAMED]) + (" and more" if found[_PODS_NAMED:] else "")
        if cause := drain.obstacle(cluster, group, settings):
            yield "TemplatePreventsDrain", f"group {name}: {listed or 'new pods'} cannot drain: {cause}"
        elif found:
            yield (
                PODS_PREDATE_DRAIN,
                f"group {name}: {listed} cannot drain, since only newer pods are set up for it",
            )
