"""A cluster's conditions."""

from rayreconcile.actions import Create, Delete, Failure
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.health import is_dead, obstacle
from rayreconcile.reconcile.cluster.lifecycle.evictions import evictions_limited
from rayreconcile.reconcile.cluster.lifecycle.expiry import outlook
from rayreconcile.reconcile.cluster.lifecycle.head_claim import no_further_head
from rayreconcile.reconcile.cluster.lifecycle.quota import quota_condition
from rayreconcile.reconcile.cluster.lifecycle.scaling import stuck_head
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import (
    SUSPENDED,
    SUSPENDING,
    Suspension,
    suspension_reason,
)
from rayreconcile.reconcile.cluster.status.draining import can_drain
from rayreconcile.reconcile.cluster.status.rollout import REPLICA_FAILURE, up_to_date
from rayreconcile.reconcile.conditions import condition
from rayreconcile_api.kubernetes import ContainerStatus, Pod
from rayreconcile_api.meta import Condition, is_true

PROVISIONED = "RayClusterProvisioned"
HEAD_READY = "HeadPodReady"
SPEC_VALID = "SpecValid"
WORKERS_READY = "WorkersReady"
WORKERS_STARTING = "WorkersStarting"
STUCK_HEAD = "HeadPodStuckTerminating"


def cluster_conditions(found: Survey) -> list[Condition]:
    problem, suspended = found.problem, found.suspension is Suspension.COMPLETE
    return [
        _head_ready(found),
        _provisioned(found),
        condition(SUSPENDED, suspended, suspension_reason(found.cluster) if suspended else SUSPENDED),
        condition(SUSPENDING, found.suspension is Suspension.UNDER_WAY, SUSPENDING),
        condition(SPEC_VALID, False, problem.reason, problem.message)
        if problem
        else condition(SPEC_VALID, True, "Valid"),
        _workers_ready(found),
        up_to_date(found),
        *can_drain(found.cluster, found.pods, found.settings),
        *evictions_limited(found),
        *filter(None, (outlook(found).condition, quota_condition(found.cluster, found.observed))),
        *filter(None, map(_replica_failure, found.observed.failures[::-1])),
    ]


def all_ready(found: Survey) -> bool:
    running = found.suspension is Suspension.NONE and found.problem is None
    return (
        running and found.pods.head is not None and _has_come_up(found.pods.head) and not _short_groups(found)
    )


def _short_groups(found: Survey) -> list[str]:
    ready = {name: sum(pod.ready for pod in pods) for name, pods in found.pods.workers.items()}
    return [name for name, wanted in found.counts.items() if ready.get(name, 0) < wanted]


def _provisioned(found: Survey) -> Condition:
    before = (
        is_true(found.cluster.status.conditions, PROVISIONED) and found.suspension is not Suspension.COMPLETE
    )
    if before or all_ready(found):
        return condition(PROVISIONED, True, "AllPodRunningAndReadyFirstTime", "All pods have been ready")
    return condition(PROVISIONED, False, "RayClusterPodsProvisioning", "Not all pods have been ready yet")


def _head_ready(found: Survey) -> Condition:
    head, history = found.pods.head, _history(found, names.HEAD_GROUP)
    if stuck := stuck_head(found):
        return condition(HEAD_READY, False, STUCK_HEAD, stuck)
    if head is None:
        forbidden = f"{keys.NO_HEAD_RESTART} allows no other" if no_further_head(found.cluster) else ""
        return condition(
            HEAD_READY, False, "HeadPodNotFound", _join("Head Pod not found", history, forbidden)
        )
    if head.ready:
        return condition(HEAD_READY, True, "HeadPodRunningAndReady")
    ready = head.status.condition("Ready")
    reason, message = (ready.reason, ready.message) if ready else ("", "")
    if reason == "ContainersNotReady":  # KubeRay goes on to name the first container that does not run.
        reason = next(filter(None, map(_why_not_running, head.status.container_statuses)), reason)
    if held_up := obstacle(head):
        reason, message = reason if is_dead(head) and reason else held_up[0], _join(message, held_up[1])
    return condition(HEAD_READY, False, reason or "Unknown", _join(message, history))


def _why_not_running(status: ContainerStatus) -> str:
    state = status.state.waiting or status.state.terminated
    return state.reason if state else ""


def _has_come_up(head: Pod) -> bool:
    """A job's sidecar may end before Ray's first probe, and then keeps the pod unready for ever."""
    unready = [each for each in head.status.container_statuses if not each.ready]
    finished = [each.name for each in unready if each.state.terminated] == [
        names.SUBMITTER_CONTAINER
    ] and len(unready) == 1
    return head.ready or (finished and head.status.phase == "Running")


def _workers_ready(found: Survey) -> Condition:
    """The message holds no counts, so that it does not change with every pod."""
    if found.suspension is not Suspension.NONE:
        return condition(WORKERS_READY, False, SUSPENDED, "The cluster is suspended")
    findings = [_why_short(found, name) for name in _short_groups(found)]
    if not findings:
        return condition(WORKERS_READY, True, "AllWorkersReady")
    reason = next((reason for reason, _ in findings if reason), WORKERS_STARTING)
    return condition(WORKERS_READY, False, reason, _join(*(message for _, message in findings)))


def _why_short(found: Survey, name: str) -> tuple[str, str]:
    unready = (pod for pod in found.pods.workers.get(name, ()) if not pod.ready)
    if held_up := next(filter(None, map(obstacle, unready)), None):
        return held_up[0], f"group {name}: {held_up[1]}"
    if history := _history(found, name):
        return "PodFailed", f"group {name}: {history}"
    return "", f"group {name}: not all workers are ready"


def _replica_failure(failure: Failure) -> Condition | None:
    action = failure.action
    if not isinstance(action, Create | Delete) or action.target.resource != Pod.resource:
        return None
    reason = f"Failed{type(action).__name__}{'AllPods' if action.subject == 'Pod' else action.subject}"
    # Each try draws another name, and a message that followed it would cost a write every time.
    stem = action.manifest["metadata"].get("generateName") if isinstance(action, Create) else None
    message = failure.message.replace(action.target.name, stem or action.target.name)
    return condition(REPLICA_FAILURE, True, reason, f"{reason}\n{message}")


def _history(found: Survey, group_name: str) -> str:
    streak = found.streaks.get(group_name)
    return f"an earlier pod failed: {streak.cause}" if streak else ""


def _join(*parts: str) -> str:
    return "; ".join(filter(None, parts))
