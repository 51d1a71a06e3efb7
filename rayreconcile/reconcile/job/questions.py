"""What Ray must be asked about a job, so that the pollers ask nothing else."""

from datetime import datetime

from rayreconcile.reconcile.cluster.lifecycle.suspension import (
    Suspension,
    stored_suspension,
    wants_suspension,
)
from rayreconcile.reconcile.job import head
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.queries import TERMINAL, JobQuery, SessionQuery
from rayreconcile.reconcile.job.state import Mode, Reason, Stage
from rayreconcile.reconcile.job.submitter.progress import lingers, submitter_progress


def job_question(attempt: Attempt) -> JobQuery | None:
    job_id = attempt.spec.job_id if attempt.stage == Stage.WAITING else attempt.status.job_id
    if not (job_id and _should_ask(attempt) and attempt.endpoint):
        return None
    if attempt.status.job_status in TERMINAL and not (
        given_up_in_silence(attempt) and stopping_until(attempt)
    ):
        return None
    # Each of these may end the attempt, which no answer from before it can justify.
    freshness_key = (
        attempt.job.uid,
        attempt.job.terminating,
        attempt.suspending,
        attempt.missed_deadline,
        submitter_progress(attempt).ended,
        attempt.observed.submitter is None,
        lingers(attempt),
        attempt.stage == Stage.RUNNING and bool(head.loss(attempt)),
    )
    return JobQuery(attempt.endpoint, job_id, freshness_key=freshness_key)


def session_question(attempt: Attempt) -> SessionQuery | None:
    return SessionQuery(attempt.endpoint) if needs_submitter(attempt) and attempt.endpoint else None


def needs_submitter(attempt: Attempt) -> bool:
    starting = attempt.stage == Stage.INITIALIZING and attempt.mode == Mode.JOB
    return starting and cluster_ready(attempt) and attempt.observed.submitter is None


def cluster_ready(attempt: Attempt) -> bool:
    """A cluster stays `ready` until its suspension is complete, but a job sent to it then would be lost."""
    cluster = attempt.cluster
    if cluster is None or cluster.status.state != "ready":
        return False
    return not wants_suspension(cluster) and stored_suspension(cluster) is Suspension.NONE


def awaits_cluster(attempt: Attempt) -> bool:
    """Until the cluster says that it is ready, nothing that its pods do is urgent to the job."""
    starting = attempt.stage == Stage.INITIALIZING and attempt.mode != Mode.SIDECAR
    return starting and attempt.observed.submitter is None and not cluster_ready(attempt)


def id_may_be_taken(attempt: Attempt) -> bool:
    """A shared cluster remembers earlier jobs, so a chosen id is checked before anything is submitted."""
    chosen = attempt.selected_name and attempt.spec.job_id and attempt.mode != Mode.INTERACTIVE
    return bool(chosen) and attempt.observed.submitter is None


def given_up_in_silence(attempt: Attempt) -> bool:
    """Its `FAILED` is then our word and not Ray's, whose head may only have been cut off."""
    status = attempt.status
    return status.reason == Reason.APP_FAILED and status.job_status_check_failure_start_time is not None


def stopping_until(attempt: Attempt) -> datetime | None:
    """How long we go on trying to stop a job that we have failed. None if we do not."""
    status = attempt.status
    may_run = status.reason in (Reason.DEADLINE, Reason.PRE_RUNNING_DEADLINE) or given_up_in_silence(attempt)
    if not (attempt.stage == Stage.FAILED and may_run and status.dashboard_url and status.end_time):
        return None
    until = status.end_time + attempt.settings.job_status_check_timeout
    return until if attempt.now < until else None


def _should_ask(attempt: Attempt) -> bool:
    if attempt.job.terminating:
        return bool(attempt.status.dashboard_url or attempt.observed.submitter)
    match attempt.stage:
        case Stage.INITIALIZING if attempt.mode == Mode.SIDECAR:  # It does not wait for the workers.
            return attempt.head is not None and attempt.head.status.phase == "Running"
        case Stage.INITIALIZING:  # In HTTPMode, so that the first pass in `Running` can submit.
            return cluster_ready(attempt) and (attempt.mode == Mode.HTTP or id_may_be_taken(attempt))
        case Stage.WAITING | Stage.RUNNING:
            return True
        case Stage.SUSPENDING:
            return attempt.on_selected_cluster and bool(attempt.status.dashboard_url)
        case _:
            return stopping_until(attempt) is not None
