"""Gives a sleeping cluster's quota back to Kueue, by deactivating its Workload, and asks for it again.

Kueue knows nothing of sleep, and would undo a `spec.suspend` that it has not set itself.
"""

from rayreconcile.actions import Action, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.sleep import is_asleep
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.conditions import condition
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.kueue import KueueWorkload
from rayreconcile_api.meta import Condition, find_condition, is_true
from rayreconcile_api.v1 import RayCluster

QUOTA_HELD = "QuotaHeld"

_RIGHTS = "The operator needs list, watch and patch on workloads.kueue.x-k8s.io"


def needs_workloads(cluster: RayCluster) -> bool:
    """From the start of a queued cluster's sleep until its Workload is active again."""
    if find_condition(cluster.status.conditions, QUOTA_HELD):
        return True
    admitted = keys.KUEUE_POD_SET in cluster.spec.head_group_spec.template.metadata.labels
    if not (admitted or keys.KUEUE_QUEUE in cluster.labels):
        return False
    # Where conditions are switched off, nothing else tells a woken cluster from one that waits in the queue.
    limited = not cluster.annotations.keys().isdisjoint((keys.IDLE_TIMEOUT, keys.MAX_AGE))
    may_have_slept = limited or "ready" in cluster.status.state_transition_times
    return is_asleep(cluster) or (cluster.spec.suspend and may_have_slept)


def switch_workloads(cluster: RayCluster, observed: ClusterState) -> list[Action]:
    """A Workload that someone else has deactivated lacks our mark, and stays so."""
    if keys.MULTIKUEUE_ORIGIN in cluster.labels:
        return []
    if is_asleep(cluster):
        return [_switch(each, active=False) for each in _unfinished(observed) if each.spec.active]
    return [_switch(each, active=True) for each in _deactivated_by_us(observed)]


def quota_condition(cluster: RayCluster, observed: ClusterState) -> Condition | None:
    if not needs_workloads(cluster):
        return None
    refusal = _refusal(observed)
    if not is_asleep(cluster):
        last = find_condition(cluster.status.conditions, QUOTA_HELD)
        unread = last and last.status == "False" and observed.workloads_refusal
        if not (unread or _deactivated_by_us(observed)):
            return None
        message = refusal and f"The cluster's Workload cannot be activated again. {refusal}"
        return condition(QUOTA_HELD, False, "CannotRequeue" if refusal else "Requeuing", message)
    held = "Kueue still holds the quota of this sleeping cluster"
    if keys.MULTIKUEUE_ORIGIN in cluster.labels:
        return condition(QUOTA_HELD, True, "MultiKueue", f"{held}. Deactivate its Workload on the manager")
    if refusal:
        return condition(QUOTA_HELD, True, "CannotDeactivateWorkload", f"{held}. {refusal}")
    if any(is_true(each.status.conditions, "QuotaReserved") for each in _unfinished(observed)):
        return condition(QUOTA_HELD, True, "Releasing", "Kueue takes the quota back once the pods are gone")
    return condition(QUOTA_HELD, False, "Released", "Waking queues the cluster again")


def _unfinished(observed: ClusterState) -> list[KueueWorkload]:
    return [each for each in observed.workloads if not is_true(each.status.conditions, "Finished")]


def _deactivated_by_us(observed: ClusterState) -> list[KueueWorkload]:
    return [each for each in _unfinished(observed) if keys.DEACTIVATED in each.annotations]


def _switch(workload: KueueWorkload, *, active: bool) -> Patch:
    """Unguarded, since Kueue writes to a Workload often, and the next pass corrects a late patch."""
    changes = {"metadata": {"annotations": {keys.DEACTIVATED: None if active else "true"}}}
    return Patch(workload.ref, changes | {"spec": {"active": active}}, subject="Workload", lane=Lane.QUOTA)


def _refusal(observed: ClusterState) -> str:
    refused = (each.message for each in observed.failures if each.action.lane == Lane.QUOTA)
    message = observed.workloads_refusal or next(refused, "")
    return message and f"{_RIGHTS}: {message}"
