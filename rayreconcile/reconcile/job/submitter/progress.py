"""Reads what has become of whoever submits the job. Ray's own answer outranks all of it."""

from dataclasses import dataclass

from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.state import Mode
from rayreconcile_api.kubernetes import Job, Pod

CONTAINER = "ray-job-submitter"
USUAL_RETRIES = 2


@dataclass(frozen=True)
class SubmitterProgress:
    ended: bool = False
    failure: str = ""


def submitter_progress(attempt: Attempt) -> SubmitterProgress:
    match attempt.mode:
        case Mode.JOB:
            return _of_job(attempt.observed.submitter)
        case Mode.SIDECAR:
            return _of_sidecar(attempt.head, retries(attempt))
        case _:
            return SubmitterProgress()


def retries(attempt: Attempt) -> int:
    config = attempt.spec.submitter_config
    return USUAL_RETRIES if config is None or config.backoff_limit is None else config.backoff_limit


def _of_job(job: Job | None) -> SubmitterProgress:
    if job is None:
        return SubmitterProgress(True, "The submitter Job was deleted")
    failed = job.status.condition("Failed")
    if failed and failed.status == "True":
        return SubmitterProgress(True, f"The submitter Job failed ({failed.reason}): {failed.message}")
    return SubmitterProgress(job.status.is_true("Complete"))


def _of_sidecar(head: Pod | None, allowed_restarts: int) -> SubmitterProgress:
    if head is None:
        return SubmitterProgress(True, "The head pod is gone")
    status = head.container_status(CONTAINER)
    if status is None:
        return SubmitterProgress()
    current, earlier = status.state.terminated, status.last_state.terminated
    if current and not current.exit_code:
        return SubmitterProgress(True)
    restarts = any(each.name == CONTAINER and each.restart_policy for each in head.spec.containers)
    end = (earlier if status.restart_count >= allowed_restarts else None) or (None if restarts else current)
    if end is None:
        return SubmitterProgress()
    return SubmitterProgress(
        True, f"The submitter container ended with exit code {end.exit_code} ({end.reason})"
    )
