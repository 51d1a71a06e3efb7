"""Suspends a job: its own cluster is deleted, and on a selected one only its Ray job is stopped."""

from rayreconcile.actions import StopJob
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.suspension import wants_suspension
from rayreconcile.reconcile.job import head
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.cluster import NO_DASHBOARD_PORT
from rayreconcile.reconcile.job.queries import TERMINAL
from rayreconcile.reconcile.job.questions import job_question
from rayreconcile.reconcile.job.stages import outcomes
from rayreconcile.reconcile.job.stages.running import with_report
from rayreconcile.reconcile.job.stages.starting import begin
from rayreconcile.reconcile.job.stages.teardown import dismantle, left_behind
from rayreconcile.reconcile.job.state import Stage
from rayreconcile.reconcile.observation import Answered, Unknown, Unreachable
from rayreconcile.reconcile.ownership import patch_metadata

_NEVER_STARTED = "Job supervisor actor failed to start within"
"""Ray cannot stop a job that waits for its entrypoint's resources. It fails it with these words at last."""


def suspend(attempt: Attempt) -> Step:
    """It is carried through even if the flag is cleared meanwhile."""
    unfinished = _leave_selected_cluster(attempt) if attempt.on_selected_cluster else dismantle(attempt)
    return unfinished or outcomes.afresh(attempt, Stage.SUSPENDED).also(*left_behind(attempt))


def resume(attempt: Attempt) -> Step:
    return attempt.stay() if attempt.spec.suspend else begin(attempt)


def _leave_selected_cluster(attempt: Attempt) -> Step | None:
    """None once the job neither runs nor can start. A resumption before that could run it twice at once."""
    if attempt.observed.submitter and attempt.endpoint and not attempt.status.dashboard_url:
        # It was first seen during the suspension. Once it is gone, only this says that Ray must be asked.
        return attempt.stay(dashboard_url=attempt.endpoint.address)
    query, answer = job_question(attempt), attempt.observed.answer
    if query and isinstance(answer, Answered):
        report, attempt = answer.value, with_report(attempt, answer.value)
        if report.status not in TERMINAL:
            step = (dismantle(attempt) or attempt.stay()).also(retire=[StopJob(query)])
            return step.noting(_waiting(attempt))
        if report.status != "STOPPED" and not report.message.startswith(_NEVER_STARTED):
            return attempt.enter(Stage.RUNNING)  # It ended before the stop, and keeps its outcome.
    return dismantle(attempt) or (_await_ray(attempt) if _may_run(attempt) else _remember_the_id(attempt))


def _may_run(attempt: Attempt) -> bool:
    status, cluster = attempt.status, attempt.cluster
    if not (cluster and status.job_id and status.dashboard_url) or status.job_status in TERMINAL:
        return False
    if isinstance(attempt.observed.answer, Unknown):
        return False
    return not (head.loss(attempt) and (head.job_dies_with_head(attempt) or wants_suspension(cluster)))


def _await_ray(attempt: Attempt) -> Step:
    answer = attempt.observed.answer
    if attempt.endpoint and not (isinstance(answer, Unreachable) or answer.accepted or answer.failure):
        return Step(attempt.status)  # A first answer is on its way, and the last note holds until then.
    return attempt.stay().noting(_waiting(attempt))


def _waiting(attempt: Attempt) -> str:
    answer, cause = attempt.observed.answer, ""
    if attempt.endpoint is None:
        cause = NO_DASHBOARD_PORT
    elif trouble := answer if isinstance(answer, Unreachable) else answer.failure:
        cause = trouble.message
    elif attempt.status.job_status == "PENDING":
        cause = "Ray ends a pending job only when it starts, or after 15 minutes by default"
    return f"Waiting for Ray to stop the job {attempt.status.job_id}" + (cause and f": {cause}")


def _remember_the_id(attempt: Attempt) -> Step | None:
    """The next attempt has the same cluster, where this id is used up and nothing of it is submitted yet."""
    job, status = attempt.job, attempt.status
    wanted: dict[str, str | None] = {keys.SUBMITTED_TO: None}
    if status.job_status:
        wanted[keys.STOPPED_JOB] = f"{job.uid}/{status.job_id}"
    changes = {key: value for key, value in wanted.items() if job.annotations.get(key) != value}
    return attempt.stay().also(record=[patch_metadata(job, {"annotations": changes})]) if changes else None
