"""Suspension, which once begun runs to its end, so that a cluster never resumes with half its pods."""

from collections.abc import Iterable
from datetime import datetime
from enum import Enum, auto

from rayreconcile.actions import Action
from rayreconcile.reconcile.cluster.health import still_awaited, warn_of_overdue
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason, retire
from rayreconcile.reconcile.cluster.lifecycle.sleep import expiry_note, is_asleep
from rayreconcile.reconcile.cluster.members import Members, members
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import is_true
from rayreconcile_api.v1 import RayCluster

SUSPENDING = "RayClusterSuspending"
SUSPENDED = "RayClusterSuspended"


class Suspension(Enum):
    NONE = auto()
    UNDER_WAY = auto()
    COMPLETE = auto()


def wants_suspension(cluster: RayCluster) -> bool:
    return cluster.spec.suspend or is_asleep(cluster)


def suspension_reason(cluster: RayCluster) -> str:
    """That of a true `RayClusterSuspended`."""
    if expired := expiry_note(cluster).asleep:
        return f"RayCluster{expired.cause}Suspended"
    return "RayClusterIdleSuspended" if cluster.spec.idle_suspend else SUSPENDED


def stored_suspension(cluster: RayCluster) -> Suspension:
    if is_true(cluster.status.conditions, SUSPENDING):
        return Suspension.UNDER_WAY
    suspended = is_true(cluster.status.conditions, SUSPENDED) or cluster.status.state == "suspended"
    return Suspension.COMPLETE if suspended else Suspension.NONE


def next_suspension(cluster: RayCluster, pods: Members, now: datetime) -> Suspension:
    """Complete only when the last pod is gone or overdue, because Kueue then gives the quota to others."""
    if not wants_suspension(cluster) and stored_suspension(cluster) is not Suspension.UNDER_WAY:
        return Suspension.NONE
    awaited = still_awaited(filter(cluster.owns, pods.leaving), now)
    return Suspension.UNDER_WAY if pods.live or awaited is not None else Suspension.COMPLETE


def await_pods(cluster: RayCluster, pods: Members, now: datetime) -> list[Action]:
    """The timer of a suspension under way, or its warning as it goes on without some pods."""
    if stored_suspension(cluster) is not Suspension.UNDER_WAY and not wants_suspension(cluster):
        return []
    leaving = list(filter(cluster.owns, pods.leaving))
    ending = stored_suspension(cluster) is not Suspension.COMPLETE and not pods.live
    return still_awaited(leaving, now) or (warn_of_overdue(leaving, now) if ending else [])


def suspend_cluster(cluster: RayCluster, pods: Iterable[Pod], settings: Settings = DEFAULTS) -> list[Action]:
    """The deletes that a suspension calls for.

    No pod goes before the status says so, or an interrupted suspension would not be finished.
    """
    unrecordable = wants_suspension(cluster) and not settings.gates.ray_cluster_status_conditions
    if stored_suspension(cluster) is not Suspension.UNDER_WAY and not unrecordable:
        return []
    return retire(members(cluster, pods).live, Reason.CLUSTER_SUSPENDED)
