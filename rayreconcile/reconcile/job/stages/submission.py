"""What is submitted to Ray, and how the operator submits it in `HTTPMode`."""

from rayreconcile.actions import SubmitJob
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.spec import ray_container
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.head import unreadiness
from rayreconcile.reconcile.job.questions import job_question
from rayreconcile.reconcile.job.stages import outcomes
from rayreconcile.reconcile.job.state import Reason
from rayreconcile.reconcile.job.submitter.script import job_request
from rayreconcile.reconcile.ownership import patch_metadata


def submit(attempt: Attempt) -> Step:
    """Ray takes an id once, so repeating is safe while the head lasts. That head is recorded first."""
    refusal, query = attempt.observed.answer.failure, job_question(attempt)
    if refusal and refusal.permanent:
        return outcomes.fail(attempt, Reason.SUBMISSION_FAILED, f"Ray refused the job: {refusal.message}")
    if attempt.problem or not (query and attempt.head and attempt.head.ready):
        message = attempt.problem.message if attempt.problem else unreadiness(attempt)
        return attempt.stay(message=message, job_status_check_failure_start_time=None)
    step = attempt.stay(job_status_check_failure_start_time=None)
    if refusal:
        step = outcomes.endure_silence(attempt, f"Cannot submit the job: {refusal.message}")
    if step.status.job_deployment_status != attempt.stage:
        return step
    if attempt.job.annotations.get(keys.SUBMITTED_TO) != (head := _record(attempt)):
        step = step.also(record=[patch_metadata(attempt.job, {"annotations": {keys.SUBMITTED_TO: head}})])
    return step.also(create=[SubmitJob(query, job_request(attempt.spec, attempt.status.job_id))])


def was_submitted(attempt: Attempt) -> bool:
    """Whether the operator may have sent the job in this attempt."""
    return attempt.job.annotations.get(keys.SUBMITTED_TO, "").startswith(_attempt_key(attempt))


def submitted_to_another_head(attempt: Attempt) -> bool:
    return was_submitted(attempt) and attempt.job.annotations[keys.SUBMITTED_TO] != _record(attempt)


def _attempt_key(attempt: Attempt) -> str:
    """With the UID, since annotations are copied along with a manifest."""
    return f"{attempt.job.uid}/{attempt.status.ray_cluster_name}/"


def _record(attempt: Attempt) -> str:
    """Ray also forgets its jobs when its container restarts in place."""
    if attempt.head is None or attempt.cluster is None:
        return _attempt_key(attempt)
    ray = attempt.head.container_status(ray_container(attempt.cluster.spec.head_group_spec).name)
    return f"{_attempt_key(attempt)}{attempt.head.uid}/{ray.restart_count if ray else 0}"
