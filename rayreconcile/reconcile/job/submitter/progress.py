"""Reads what has become of whoever submits the job. Ray's own answer outranks all of it."""

from dataclasses import dataclass

from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.health import has_ended, is_over, obstacle
from rayreconcile.reconcile.cluster.members import is_head
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.state import Mode
from rayreconcile_api.kubernetes import Job, Pod

CONTAINER = names.SUBMITTER_CONTAINER
USUAL_RETRIES = 2


@dataclass(frozen=True)
class SubmitterProgress:
    ended: bool = False
    failure: str = ""


def submitter_progress(attempt: Attempt) -> SubmitterProgress:
    match attempt.mode:
        case Mode.JOB:
            return _of_job(attempt)
        case Mode.SIDECAR:
            return _of_sidecar(attempt.head, retries(attempt))
        case _:
            return SubmitterProgress()


def retries(attempt: Attempt) -> int:
    config = attempt.spec.submitter_config
    return USUAL_RETRIES if config is None or config.backoff_limit is None else config.backoff_limit


def job_has_ended(job: Job) -> bool:
    return job.status.is_true("Complete") or job.status.is_true("Failed")


def submitting_container(attempt: Attempt) -> str:
    """Its name. A mesh may have added others."""
    template = attempt.spec.submitter_pod_template
    return template.spec.containers[0].name if template and template.spec.containers else CONTAINER


def exit_code(attempt: Attempt, pod: Pod) -> int | None:
    """That of the submitting container, once it has ended for good."""
    name = submitting_container(attempt)
    status = pod.container_status(name)
    return (
        status.state.terminated.exit_code
        if status and status.state.terminated and has_ended(pod, name)
        else None
    )


def lingers(attempt: Attempt) -> bool:
    """Whether the submitter has ended in a pod that another container keeps running."""
    return any(
        not is_over(pod) and exit_code(attempt, pod) is not None for pod in attempt.observed.submitter_pods
    )


def sidecar_saw_success(attempt: Attempt) -> bool:
    """One that is never restarted exits as the job does. That still shows in a head on its way out."""
    if attempt.mode != Mode.SIDECAR or attempt.settings.gates.sidecar_submitter_restart:
        return False
    heads = [attempt.head] if attempt.head else filter(is_head, attempt.pods.leaving)
    return any(_of_sidecar(head, retries(attempt)) == SubmitterProgress(ended=True) for head in heads)


def submitter_obstacle(attempt: Attempt) -> str:
    """What keeps the submitter Job from submitting, if that is more than an ordinary start."""
    job = attempt.observed.submitter
    active = [pod for pod in attempt.observed.submitter_pods if not (is_over(pod) or pod.terminating)]
    if job and not active:
        return f"the submitter has no pod. If that lasts, kubectl describe job {job.name} says why"
    held_up = ((pod, found) for pod in active if (found := obstacle(pod)))
    return next(
        (f"the submitter {pod.name} is held up ({found[0]}): {found[1]}" for pod, found in held_up), ""
    )


def _of_job(attempt: Attempt) -> SubmitterProgress:
    if (job := attempt.observed.submitter) is None:
        return SubmitterProgress(True, "The submitter Job was deleted")
    failed = job.status.condition("Failed")
    if failed and failed.status == "True":
        return SubmitterProgress(True, f"The submitter Job failed ({failed.reason}): {failed.message}")
    codes = [exit_code(attempt, pod) for pod in attempt.observed.submitter_pods]
    if job.status.is_true("Complete") or 0 in codes:
        return SubmitterProgress(True)
    if len(failures := list(filter(None, codes))) > retries(attempt):
        return SubmitterProgress(True, f"The submitter container ended with exit code {failures[-1]}")
    return SubmitterProgress()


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
