"""Suspension, which once begun runs to its end, so that a cluster never resumes with half its pods."""

from collections.abc import Iterable
from enum import Enum

from rayreconcile.actions import Action, Delete
from rayreconcile.reconcile.cluster.members import Members, members
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import is_true
from rayreconcile_api.v1 import RayCluster

SUSPENDING = "RayClusterSuspending"
SUSPENDED = "RayClusterSuspended"


class Phase(Enum):
    RUNNING = "running"
    SUSPENDING = "suspending"
    SUSPENDED = "suspended"


def stored_phase(cluster: RayCluster) -> Phase:
    if is_true(cluster.status.conditions, SUSPENDING):
        return Phase.SUSPENDING
    suspended = is_true(cluster.status.conditions, SUSPENDED) or cluster.status.state == "suspended"
    return Phase.SUSPENDED if suspended else Phase.RUNNING


def next_phase(cluster: RayCluster, pods: Members) -> Phase:
    """Suspended only when the last pod is gone, because Kueue then gives the quota to others."""
    if not cluster.spec.suspend and stored_phase(cluster) is not Phase.SUSPENDING:
        return Phase.RUNNING
    remaining = pods.live or any(map(cluster.owns, pods.leaving))
    return Phase.SUSPENDING if remaining else Phase.SUSPENDED


def suspend_cluster(cluster: RayCluster, pods: Iterable[Pod], settings: Settings = DEFAULTS) -> list[Action]:
    """The deletes that a suspension calls for.

    No pod goes before the status says so, or an interrupted suspension would not be finished.
    """
    unrecordable = cluster.spec.suspend and not settings.gates.ray_cluster_status_conditions
    if stored_phase(cluster) is not Phase.SUSPENDING and not unrecordable:
        return []
    live = members(cluster, pods).live
    return [Delete(pod.ref, subject="Pod", reason="the cluster is suspended") for pod in live]
