"""Removes all that an attempt made, for a suspension or before the next attempt."""

from datetime import timedelta

from rayreconcile.actions import Action, Delete
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.stages import outcomes
from rayreconcile.reconcile.job.stages.starting import begin
from rayreconcile.reconcile.job.state import Stage
from rayreconcile.reconcile.phases import Lane

FIRST_PAUSE = timedelta(seconds=10)
LONGEST_PAUSE = timedelta(minutes=5)


def suspend(attempt: Attempt) -> Step:
    """It is carried through even if the flag is cleared meanwhile."""
    if (deletes := dismantle(attempt)) is not None:
        return attempt.stay().also(retire=deletes)
    return outcomes.afresh(attempt, Stage.SUSPENDED)


def resume(attempt: Attempt) -> Step:
    return attempt.stay() if attempt.spec.suspend else begin(attempt)


def retry(attempt: Attempt) -> Step:
    if (deletes := dismantle(attempt)) is not None:
        return attempt.stay().also(retire=deletes)
    started = attempt.status.start_time
    if (
        started
        and not attempt.suspending
        and (wait := attempt.wake_at(started + pause(attempt.status.failed)))
    ):
        return attempt.stay(*wait)
    return begin(attempt)


def pause(failed: int) -> timedelta:
    """The least time from one attempt's start to the next. The first retry is immediate."""
    doubled: timedelta = FIRST_PAUSE * 2 ** min(max(failed - 2, 0), 16)
    return min(doubled, LONGEST_PAUSE) if failed > 1 else timedelta(0)


def dismantle(attempt: Attempt) -> list[Action] | None:
    """None once the last pod is gone, which is when a queue may hand the quota on."""
    cluster, observed = attempt.observed.cluster, attempt.observed
    ours = attempt.job.owns(cluster) if cluster else not attempt.selected_name
    owners = {(owner.kind, owner.name) for pod in observed.pods if (owner := pod.controller)}
    pods_left = ("RayCluster", attempt.status.ray_cluster_name) in owners
    if not (observed.submitter or (ours and (cluster or pods_left))):
        return None
    return [*delete_cluster(attempt), *delete_submitter(attempt)]


def delete_cluster(attempt: Attempt) -> list[Action]:
    cluster = attempt.own_cluster
    return [Delete(cluster.ref, subject="RayCluster", lane=Lane.of_object(cluster.name))] if cluster else []


def delete_submitter(attempt: Attempt) -> list[Action]:
    """In the foreground, because its pods are not watched: the Job then lasts as long as they do."""
    submitter = attempt.observed.submitter
    if submitter is None or submitter.terminating:
        return []
    return [Delete(submitter.ref, subject="RayJobSubmitter", lane=Lane.SUBMITTER, foreground=True)]
