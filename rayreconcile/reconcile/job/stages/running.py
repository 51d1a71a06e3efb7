"""Follows a job by what Ray says of it. Every other signal counts only where Ray has nothing to say."""

from dataclasses import replace
from datetime import timedelta

from rayreconcile.actions import StopJob
from rayreconcile.reconcile.job import cluster, head
from rayreconcile.reconcile.job.attempt import NOTE, Attempt, Step
from rayreconcile.reconcile.job.queries import TERMINAL, JobReport
from rayreconcile.reconcile.job.questions import job_question
from rayreconcile.reconcile.job.stages import outcomes
from rayreconcile.reconcile.job.stages.submission import submit, submitted_to_another_head, was_submitted
from rayreconcile.reconcile.job.state import Mode, Reason, Stage
from rayreconcile.reconcile.job.submitter.ending import end_failed_pods
from rayreconcile.reconcile.job.submitter.progress import (
    lingers,
    sidecar_saw_success,
    submitter_obstacle,
    submitter_progress,
)
from rayreconcile.reconcile.observation import Answered, NotAsked, Unknown, Unreachable
from rayreconcile_api.v1.job import RayJobInfo

STOP_PATIENCE = timedelta(seconds=10)
SIDECAR_PATIENCE = timedelta(seconds=10)
NOT_SUBMITTED = "submit it under that id. A head that was replaced has forgotten its jobs"
READY_PATIENCE = timedelta(minutes=1)
"""How long a sidecar's job that has ended waits for its cluster to be ready, as clients expect it to be."""


def follow(attempt: Attempt) -> Step:
    step = _decide(attempt)
    if step.status.job_deployment_status != Stage.RUNNING:
        return step
    return step.also(
        *attempt.wake_at(*attempt.deadlines.values()),
        retire=end_failed_pods(attempt),
        prerequisites=cluster.ensure_service(attempt),
    )


def with_report(attempt: Attempt, report: JobReport) -> Attempt:
    end = report.end_time or (attempt.now if report.status in TERMINAL else None)
    status = attempt.stay(
        job_status=report.status,
        message=report.message.replace(NOTE, NOTE.lower()),  # Or it would be cut off there.
        ray_job_info=RayJobInfo(start_time=report.start_time, end_time=end),
        job_status_check_failure_start_time=None,
    ).status
    return replace(attempt, job=attempt.job.model_copy(update={"status": status}))


def _decide(attempt: Attempt) -> Step:
    if attempt.status.job_status in TERMINAL:
        return _conclude(attempt)
    if attempt.cluster is None or (attempt.mode == Mode.SIDECAR and attempt.head is None):
        return _interruption(attempt) or _lose(attempt, head.loss(attempt))
    if attempt.endpoint is None:
        return _interruption(attempt) or outcomes.endure_silence(attempt, cluster.NO_DASHBOARD_PORT)
    match attempt.observed.answer:
        case Answered(report):
            return _known(with_report(attempt, report))
        case Unknown():
            return _interruption(attempt) or _unknown(attempt)
        case Unreachable() as unreachable:
            return _vouched_for(attempt) or _interruption(attempt) or _unreachable(attempt, unreachable)
        case NotAsked():
            # The job may just have ended. A dashboard that is known to be down is not waited for.
            silent = attempt.status.job_status_check_failure_start_time and attempt.suspending
            return attempt.enter(Stage.SUSPENDING) if silent else attempt.stay()


def _interruption(attempt: Attempt) -> Step | None:
    if attempt.suspending:
        return attempt.enter(Stage.SUSPENDING)
    if missed := attempt.missed_deadline:
        return outcomes.miss_deadline(
            attempt, missed, "" if attempt.status.job_status else attempt.status.message
        )
    return None


def _known(attempt: Attempt) -> Step:
    state, overdue = attempt.status.job_status, attempt.missed_deadline
    if state == "STOPPED" and overdue:
        return outcomes.miss_deadline(attempt, overdue)
    if state in TERMINAL:
        return _conclude(attempt)
    if head.job_dies_with_head(attempt) and (gone := head.departure(attempt)):
        return _interruption(attempt) or _lose(attempt, gone)
    if overdue and not attempt.suspending and (query := job_question(attempt)):
        patience = attempt.wake_at(attempt.deadlines[overdue] + STOP_PATIENCE)
        step = attempt.stay(*patience) if patience else outcomes.miss_deadline(attempt, overdue)
        return step.also(retire=[StopJob(query)])
    alone = attempt.mode in (Mode.JOB, Mode.SIDECAR) and submitter_progress(attempt).ended
    note = "The submitter has ended while Ray runs the job on, so the rest of the output is in Ray only"
    return _interruption(attempt) or attempt.stay().noting(note if alone else "")


def _conclude(attempt: Attempt) -> Step:
    """The submitter gets time to copy the last of the logs, unless something else presses."""
    status, reason = attempt.status, None
    copying = attempt.mode in (Mode.JOB, Mode.SIDECAR) and not (
        submitter_progress(attempt).ended or lingers(attempt)
    )
    ended, gone = status.ray_job_info.end_time or status.start_time or attempt.now, head.loss(attempt)
    pressed = gone or attempt.suspending or attempt.missed_deadline
    if (
        not pressed
        and cluster.may_yet_be_ready(attempt)
        and (wait := attempt.wake_at(ended + READY_PATIENCE))
    ):
        return attempt.stay(*wait)
    if copying and not pressed:
        if grace := attempt.wake_at(ended + attempt.settings.job_transition_grace):
            return attempt.stay(*grace)
        reason = Reason.GRACE_PERIOD
    if status.job_status == "FAILED":
        return outcomes.fail(
            attempt,
            reason or Reason.APP_FAILED,
            f"{gone}. {status.message}" if gone and attempt.cluster else status.message,
        )
    return outcomes.complete(attempt, reason or "")


def _unknown(attempt: Attempt) -> Step:
    job_id, submitter = attempt.status.job_id, submitter_progress(attempt)
    if attempt.status.job_status or submitted_to_another_head(attempt):
        forgotten = f"Ray no longer knows the job {job_id}"
        gone = head.loss(attempt)
        return _lose(
            attempt, f"{gone}. {forgotten}" if gone else f"{forgotten}, as after the loss of its head"
        )
    if attempt.mode == Mode.HTTP:
        return submit(attempt)
    if submitter.failure:
        return outcomes.fail(attempt, Reason.SUBMISSION_FAILED, submitter.failure)
    if submitter.ended:
        return outcomes.fail(attempt, Reason.APP_FAILED, f"The submitter ended without submitting {job_id}")
    cause = NOT_SUBMITTED if attempt.mode == Mode.INTERACTIVE else submitter_obstacle(attempt)
    return attempt.stay(
        message=f"Ray does not know the job {job_id} yet" + (cause and f": {cause}"),
        job_status_check_failure_start_time=None,
    )


def _unreachable(attempt: Attempt, answer: Unreachable) -> Step:
    unready = head.unreadiness(attempt)
    if attempt.mode == Mode.HTTP and unready and not (attempt.status.job_status or was_submitted(attempt)):
        return attempt.stay(message=unready, job_status_check_failure_start_time=None)
    at_risk = head.job_dies_with_head(attempt)
    if at_risk and (gone := head.loss(attempt)):
        return _lose(attempt, gone)
    message = f"Cannot ask Ray about the job: {answer.message}" + (unready and f". {unready}")
    if answer.token_missing:
        return attempt.stay(message=message)

    since = attempt.status.job_status_check_failure_start_time or attempt.now
    times = [since + SIDECAR_PATIENCE] if attempt.mode == Mode.SIDECAR else []
    if at_risk and (cause := head.on_lost_node(attempt) or _failed_sidecar(attempt)):
        patience = min(head.SILENCE_PATIENCE, attempt.settings.job_status_check_timeout)
        times.append(outcomes.end_of_patience(attempt, patience))
        if attempt.now >= times[-1]:
            return _lose(attempt, cause)
    return outcomes.endure_silence(attempt, message).also(*attempt.wake_at(*times))


def _vouched_for(attempt: Attempt) -> Step | None:
    """An ended sidecar makes its pod unready, which most Services then hide. That leaves its exit code."""
    since = attempt.status.job_status_check_failure_start_time
    waited = (
        attempt.suspending or attempt.missed_deadline or (since and attempt.now >= since + SIDECAR_PATIENCE)
    )
    return _seen_to_succeed(attempt) if waited else None


def _failed_sidecar(attempt: Attempt) -> str:
    failure = submitter_progress(attempt).failure if attempt.mode == Mode.SIDECAR else ""
    return failure and f"{failure}, and Ray does not answer"


def _lose(attempt: Attempt, what_happened: str) -> Step:
    return _seen_to_succeed(attempt) or outcomes.lose(attempt, what_happened)


def _seen_to_succeed(attempt: Attempt) -> Step | None:
    if not sidecar_saw_success(attempt):
        return None
    report = JobReport(
        "SUCCEEDED", "The submitter saw the job succeed", attempt.status.ray_job_info.start_time
    )
    return _conclude(with_report(attempt, report))
