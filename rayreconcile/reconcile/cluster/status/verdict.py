"""Sums up a cluster's conditions for kstatus. The first finding counts."""

from collections.abc import Iterable

from rayreconcile.reconcile.cluster.lifecycle.head import is_spent, lost_autoscaler
from rayreconcile.reconcile.cluster.lifecycle.head_claim import no_further_head
from rayreconcile.reconcile.cluster.lifecycle.revisions import recreate
from rayreconcile.reconcile.cluster.lifecycle.rolling import why_not_joinable
from rayreconcile.reconcile.cluster.lifecycle.sleep import is_asleep
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import SUSPENDED, SUSPENDING, Suspension
from rayreconcile.reconcile.cluster.status.conditions import (
    HEAD_READY,
    STUCK_HEAD,
    WORKERS_READY,
    all_ready,
)
from rayreconcile.reconcile.cluster.status.rollout import (
    CANNOT_ROLL,
    REPLICA_FAILURE,
    ROLL_HALTED,
    ROLLING,
    UP_TO_DATE,
)
from rayreconcile.reconcile.kstatus import Health, Verdict, refused, suspended
from rayreconcile_api.meta import Condition


def cluster_health(found: Survey, conditions: Iterable[Condition], reason: str) -> Health:
    """`reason` is that of the status: what keeps pods from being made."""
    stated = {each.type: each for each in conditions}
    if found.problem:
        return Health(Verdict.STALLED, found.problem.reason, found.problem.message)
    if found.suspension is Suspension.UNDER_WAY:
        return Health(Verdict.RECONCILING, SUSPENDING, "Waiting for the last pod to go")
    if found.suspension is Suspension.COMPLETE:
        why = stated[SUSPENDED].reason
        may_be_queued = found.cluster.spec.suspend and not is_asleep(found.cluster)
        return suspended(found.cluster, why) if may_be_queued else Health(Verdict.SUSPENDED, why)
    if stall := _stall(found, stated):
        return stall
    if failure := stated.get(REPLICA_FAILURE):
        return refused(found.observed, failure.reason, failure.message.partition("\n")[2])
    if reason:
        return refused(found.observed, "PrerequisiteMissing", reason)
    return _progress(found, stated) or Health(Verdict.READY, "AllPodsReady")


def _stall(found: Survey, stated: dict[str, Condition]) -> Health | None:
    cluster, head = found.cluster, found.pods.head
    gone = head is None or is_spent(cluster, head)
    if stated[HEAD_READY].reason == STUCK_HEAD or (gone and no_further_head(cluster)):
        return Health.citing(Verdict.STALLED, stated[HEAD_READY])
    if head and not gone and lost_autoscaler(cluster, head):
        return Health(Verdict.STALLED, "AutoscalerEnded", "The autoscaler has ended and cannot restart")
    roll = stated[UP_TO_DATE]
    if roll.reason == ROLL_HALTED or (roll.reason == CANNOT_ROLL and why_not_joinable(cluster, found.pods)):
        return Health.citing(Verdict.STALLED, roll)
    return None


def _progress(found: Survey, stated: dict[str, Condition]) -> Health | None:
    """Outdated pods that nothing is to replace are no work in progress."""
    if found.outdated and recreate(found.cluster, found.pods, found.revisions):
        return Health(Verdict.RECONCILING, "Recreating", "Every pod is being replaced")
    if stated[UP_TO_DATE].reason == ROLLING:
        return Health.citing(Verdict.RECONCILING, stated[UP_TO_DATE])
    if all_ready(found):
        return None
    if (head := stated[HEAD_READY]).status == "True":
        return Health.citing(Verdict.RECONCILING, stated[WORKERS_READY])
    why = "HeadPodNotReady" if head.reason == "Unknown" else head.reason
    return Health(Verdict.RECONCILING, why, head.message or "The head is not ready")
