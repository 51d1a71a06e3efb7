"""Ends a submitter's pods and keeps their logs, which deleting them or suspending their Job would not."""

from collections.abc import Iterable
from datetime import timedelta

from rayreconcile.actions import Action, Patch
from rayreconcile.reconcile.cluster.health import is_over
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.submitter.progress import exit_code, job_has_ended
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.kubernetes import SubmitterPod

LAST_LINES = timedelta(seconds=10)
"""How long a submitter may go on copying the logs of a job that Ray has stopped."""


def end_failed_pods(attempt: Attempt) -> list[Action]:
    """A mesh's proxy keeps a pod running whose submitter has failed, and so keeps its Job from retrying."""
    return _end(pod for pod in _running(attempt) if exit_code(attempt, pod))


def end_submitter(attempt: Attempt) -> list[Action]:
    """Once the job has ended, nothing of its submitter runs on, or starts again."""
    job, pods = attempt.observed.submitter, attempt.observed.submitter_pods
    if job is None or job.spec.suspend or job.terminating or job_has_ended(job):
        return []
    if running := _running(attempt):
        # Unless Ray saw the job end, a submitter could yet start it.
        seen_to_end = attempt.status.ray_job_info.end_time and attempt.status.end_time
        wait = attempt.wake_at(seen_to_end + LAST_LINES) if seen_to_end else []
        return [*wait, *_end(pod for pod in running if not wait or exit_code(attempt, pod) is not None)]
    if any(pod.status.phase == "Succeeded" for pod in pods):
        return []
    # That deletes the pods which have not started, and leaves those which have ended.
    return [Patch(job.ref, {"spec": {"suspend": True}}, lane=Lane.SUBMITTER)]


def _running(attempt: Attempt) -> list[SubmitterPod]:
    pods = attempt.observed.submitter_pods
    return [pod for pod in pods if not (is_over(pod) or pod.terminating or pod.status.phase == "Pending")]


def _end(pods: Iterable[SubmitterPod]) -> list[Action]:
    """The kubelet stops every container of a pod that is past its deadline, and the pod stays."""
    due = (pod for pod in pods if pod.spec.active_deadline_seconds != 1)
    return [Patch(pod.ref, {"spec": {"activeDeadlineSeconds": 1}}, lane=Lane.SUBMITTER) for pod in due]
