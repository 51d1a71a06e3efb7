"""The ways in which an attempt ends."""

from datetime import datetime, timedelta

from rayreconcile.reconcile.job import head
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.state import Reason, Stage
from rayreconcile.reconcile.observation import Unreachable
from rayreconcile_api.v1 import RayJobStatus

# After a check timeout the job may still be running, so another attempt could run it twice at once.
_NEVER_RETRIED = (Reason.DEADLINE, Reason.CHECK_TIMEOUT)


def complete(attempt: Attempt, reason: str = "") -> Step:
    succeeded = attempt.status.succeeded + (attempt.status.job_status == "SUCCEEDED")
    return attempt.enter(Stage.COMPLETE, reason=reason, succeeded=succeeded, end_time=attempt.now)


def fail(attempt: Attempt, reason: Reason, message: str, *, final: bool = False) -> Step:
    """`Failed` is never stored for an attempt that will be retried: a queue would give the job up."""
    failed = attempt.status.failed + 1
    again = failed <= attempt.spec.backoff_limit and reason not in _NEVER_RETRIED and not final
    if again and not attempt.spec.cluster_selector:
        return attempt.enter(Stage.RETRYING, reason=reason, message=message, failed=failed)
    return attempt.enter(Stage.FAILED, reason=reason, message=message, failed=failed, end_time=attempt.now)


def lose(attempt: Attempt, what_happened: str) -> Step:
    """Fails a job that may have run, and of which Ray can no longer tell."""
    message = f"{what_happened}. The job may have run, so it is not submitted again in this attempt"
    return fail(attempt, Reason.APP_FAILED, message).having(job_status="FAILED")


def miss_deadline(attempt: Attempt, reason: Reason, cause: str = "") -> Step:
    if reason is Reason.DEADLINE:
        message = f"The job did not end within activeDeadlineSeconds ({attempt.spec.active_deadline_seconds})"
    else:
        seconds = attempt.spec.pre_running_deadline_seconds
        message = f"The job did not start within preRunningDeadlineSeconds ({seconds})"
    return fail(attempt, reason, f"{message}: {cause}" if cause else message)


def endure_silence(attempt: Attempt, message: str) -> Step:
    """Starts the failure clock, or fails the job once that has run out."""
    since = attempt.status.job_status_check_failure_start_time or attempt.now
    patience = attempt.settings.job_status_check_timeout
    if attempt.now >= (end := end_of_patience(attempt, patience)):
        return fail(attempt, Reason.CHECK_TIMEOUT, f"For {patience.total_seconds():g} s: {message}")
    return attempt.stay(*attempt.wake_at(end), job_status_check_failure_start_time=since, message=message)


def end_of_patience(attempt: Attempt, patience: timedelta) -> datetime:
    """Ray may have been well while the operator was down, so this process must hear some silence itself."""
    since, answer = attempt.status.job_status_check_failure_start_time or attempt.now, attempt.observed.answer
    asking_since = (isinstance(answer, Unreachable) and answer.asking_since) or since
    return max(since + patience, asking_since + min(patience, head.SILENCE_PATIENCE))


def afresh(attempt: Attempt, stage: Stage, **fields: object) -> Step:
    """Forgets all that belongs to one attempt."""
    old = attempt.status
    kept = RayJobStatus(start_time=old.start_time, succeeded=old.succeeded, failed=old.failed)
    return Step(kept).having(job_deployment_status=stage, **fields)
