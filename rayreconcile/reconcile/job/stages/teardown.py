"""Removes all that an attempt made, for a suspension or before the next attempt."""

from datetime import timedelta

from rayreconcile.actions import Action, Delete
from rayreconcile.reconcile.cluster.health import still_awaited, warn_of_overdue
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.stages.starting import begin
from rayreconcile.reconcile.ownership import held_by_finalizers, remove_finalizer
from rayreconcile.reconcile.phases import Lane, in_lane
from rayreconcile_api.kubernetes import Pod

FIRST_PAUSE = timedelta(seconds=10)
LONGEST_PAUSE = timedelta(minutes=5)
USUAL_GRACE = timedelta(seconds=30)
FOREGROUND = "foregroundDeletion"


def retry(attempt: Attempt) -> Step:
    if step := dismantle(attempt):
        return step
    started = attempt.status.start_time
    if (
        started
        and not attempt.suspending
        and (wait := attempt.wake_at(started + pause(attempt.status.failed)))
    ):
        return attempt.stay(*wait)
    return begin(attempt).also(*left_behind(attempt))


def pause(failed: int) -> timedelta:
    """The least time from one attempt's start to the next. The first retry is immediate."""
    doubled: timedelta = FIRST_PAUSE * 2 ** min(max(failed - 2, 0), 16)
    return min(doubled, LONGEST_PAUSE) if failed > 1 else timedelta(0)


def dismantle(attempt: Attempt) -> Step | None:
    """None once the last pod is gone or overdue, which is when a queue may hand the quota on."""
    cluster, submitter = attempt.observed.cluster, attempt.observed.submitter
    own = cluster if cluster and attempt.job.owns(cluster) else None
    awaited = still_awaited(_pods(attempt), attempt.now)
    if not (own or submitter or awaited is not None):
        return None
    held = (
        own if own and own.terminating else submitter if submitter and not own and awaited is None else None
    )
    waiting = held_by_finalizers(held) if held else "the attempt's pods to end, or their deletion deadline"
    waiting += f". {own.status.reason}" if own and own.terminating and own.status.reason else ""
    deletes = [*delete_cluster(attempt), *delete_submitter(attempt), *_release_submitter(attempt)]
    return attempt.stay(*awaited or ()).also(retire=deletes).noting(f"Waiting for {waiting}")


def _pods(attempt: Attempt) -> list[Pod]:
    """Those of the attempt's own cluster, which outlast it."""
    if attempt.on_selected_cluster:
        return []
    owner = "RayCluster", attempt.status.ray_cluster_name
    return [pod for pod in attempt.observed.pods if (by := pod.controller) and (by.kind, by.name) == owner]


def left_behind(attempt: Attempt) -> list[Action]:
    return warn_of_overdue(_pods(attempt), attempt.now)


def _release_submitter(attempt: Attempt) -> list[Action]:
    """Lets the Job go without the pods that are overdue, so that the next attempt can have its name."""
    job, pods = attempt.observed.submitter, attempt.observed.submitter_pods
    if job is None or job.metadata.deletion_timestamp is None or FOREGROUND not in job.metadata.finalizers:
        return []
    # Early releases of KubeRay left the pods without our labels. Those get the usual grace period.
    unseen = attempt.wake_at(job.metadata.deletion_timestamp + USUAL_GRACE) or None
    if (wait := still_awaited(pods, attempt.now) if pods else unseen) is not None:
        return wait
    return [*warn_of_overdue(pods, attempt.now), *in_lane(Lane.SUBMITTER, remove_finalizer(job, FOREGROUND))]


def delete_cluster(attempt: Attempt) -> list[Action]:
    cluster = attempt.own_cluster
    return [Delete(cluster.ref, subject="RayCluster", lane=Lane.of_object(cluster.name))] if cluster else []


def delete_submitter(attempt: Attempt) -> list[Action]:
    """In the foreground, so that the Job lasts as long as its pods do."""
    submitter = attempt.observed.submitter
    if submitter is None or submitter.terminating:
        return []
    return [Delete(submitter.ref, subject="RayJobSubmitter", lane=Lane.SUBMITTER, foreground=True)]
