"""Stops the Ray job of a RayJob that is being deleted."""

from datetime import timedelta

from rayreconcile.actions import Action, Log, StopJob
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.queries import TERMINAL, JobQuery
from rayreconcile.reconcile.job.questions import job_question
from rayreconcile.reconcile.job.stages.teardown import delete_submitter
from rayreconcile.reconcile.observation import Answered, NotAsked, Unknown, Unreachable
from rayreconcile.reconcile.ownership import remove_finalizer

FINALIZER = "ray.io/rayjob-finalizer"
PATIENCE = timedelta(seconds=30)


def finalize(attempt: Attempt) -> list[Action]:
    job, query = attempt.job, job_question(attempt)
    release = remove_finalizer(job, FINALIZER)
    if not (release and query):
        return release
    if attempt.own_cluster and "orphan" not in job.metadata.finalizers:
        return [StopJob(query), *release]  # The job ends with its cluster, whatever Ray answers.
    return _stop_on_lasting_cluster(attempt, query, release)


def _stop_on_lasting_cluster(attempt: Attempt, query: JobQuery, release: list[Action]) -> list[Action]:
    wait = attempt.wake_at((attempt.job.metadata.deletion_timestamp or attempt.now) + PATIENCE)
    match attempt.observed.answer:
        case NotAsked():
            return []
        case Answered(report) if report.status not in TERMINAL:
            return [StopJob(query), *(wait or release)]
        case Unknown() if attempt.observed.submitter and wait:  # It could still submit the job.
            return [*delete_submitter(attempt), *wait]
        case Unreachable(message, token_missing) if token_missing or not wait:
            return [Log(f"The job {query.job_id} may still be running: {message}", "warning"), *release]
        case Unreachable():
            return wait
        case _:
            return release
