"""What the pods prove about the head that a job was given to. That outranks what Ray does not say."""

from datetime import timedelta

from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import health
from rayreconcile.reconcile.cluster.lifecycle.crash_loop import recorded_streaks
from rayreconcile.reconcile.cluster.lifecycle.suspension import wants_suspension
from rayreconcile.reconcile.cluster.members import is_head
from rayreconcile.reconcile.cluster.pod.fault_tolerance import backend
from rayreconcile.reconcile.cluster.status.conditions import HEAD_READY
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.state import Mode
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import find_condition

SILENCE_PATIENCE = timedelta(minutes=1)
"""For a head that looks lost. A shorter partition than this must not cost the attempt."""


def job_dies_with_head(attempt: Attempt) -> bool:
    """With fault tolerance the next head knows the job. A sidecar's head has no successor."""
    return attempt.mode == Mode.SIDECAR or (attempt.cluster is not None and not backend(attempt.cluster))


def loss(attempt: Attempt) -> str:
    """How the head that had the job was lost. Empty if the pods do not prove that it was."""
    if attempt.cluster is None:
        return f"The cluster {attempt.status.ray_cluster_name} is gone"
    head, had_the_job = attempt.head, attempt.status.ray_cluster_status.head.pod_name
    # A pod never goes back to Pending, which tells a successor that has the same name.
    if (
        head is None
        or head.status.phase == "Pending"
        or had_the_job not in ("", *(each.name for each in attempt.pods.heads))
    ):
        return departure(attempt) or _absence(attempt, had_the_job)
    if health.is_dead(head):
        return _ending(head)
    ray = head.container_status(head.spec.containers[0].name) if head.spec.containers else None
    if ray and (stopped := health.stoppage(ray)):
        return f"Ray has ended in the head pod {head.name}: {stopped[1]}"
    return ""


def departure(attempt: Attempt) -> str:
    """What became of a head that is still there, but on its way out."""
    name, head = attempt.status.ray_cluster_status.head.pod_name, attempt.head
    leaving = (pod for pod in attempt.pods.leaving if is_head(pod) and (head is None or pod.name == name))
    return next(map(_ending, leaving), "")


def on_lost_node(attempt: Attempt) -> str:
    head = attempt.head
    lost = head and health.node_is_unreachable(head)
    return (
        f"The head pod {health.where(head)} is cut off: neither Ray nor that node answers"
        if head and lost
        else ""
    )


def unreadiness(attempt: Attempt) -> str:
    """Empty if the head is ready."""
    if attempt.head and attempt.head.ready:
        return ""
    if attempt.cluster and wants_suspension(attempt.cluster):
        return f"RayCluster {attempt.cluster.name} is suspended"
    stated = find_condition(attempt.cluster.status.conditions, HEAD_READY) if attempt.cluster else None
    cause = stated.message if stated and stated.status != "True" else ""
    return "The head pod is not ready" + (cause and f": {cause}")


def _ending(head: Pod) -> str:
    how = health.disruption(head) or f"has failed: {health.cause_of_death(head)}"
    return f"The head pod {health.where(head)} {how}"


def _absence(attempt: Attempt, name: str) -> str:
    streak = recorded_streaks(attempt.cluster).get(names.HEAD_GROUP) if attempt.cluster else None
    cause = f" (last failure: {streak.cause})" if streak else ": it was evicted, preempted or deleted"
    return f"The head pod{name and f' {name}'} is gone{cause}"
