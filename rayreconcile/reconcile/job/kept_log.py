"""Keeps the last lines of an attempt's output in a ConfigMap, so that they outlast its cluster."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from rayreconcile.actions import Action, Create, Delete, Log, Patch
from rayreconcile.endpoints import Endpoint
from rayreconcile.limits import LARGEST_KEPT_LOG
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job import head
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.queries import LogQuery, PodLogQuery
from rayreconcile.reconcile.job.stages.finished import policies
from rayreconcile.reconcile.job.state import ENDED, Stage
from rayreconcile.reconcile.job.submitter.progress import submitting_container
from rayreconcile.reconcile.job.submitter.template import origin_labels
from rayreconcile.reconcile.observation import Answered, NotAsked, Unreachable
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import policy_of
from rayreconcile_api.kubernetes import ConfigMap, Pod
from rayreconcile_api.v1 import RayJob

USUAL_LINES = 200
"""For a failed attempt. Of any other, nothing is kept unless the job asks for it."""
READ_PATIENCE = timedelta(seconds=5)
WRITE_PATIENCE = timedelta(seconds=2)
DATA_KEY = "log"


def kept_log_name(cluster_name: str) -> str:
    """Each attempt has a cluster of its own."""
    return f"{cluster_name}-log"


def kept_log_labels(job: RayJob) -> dict[str, str]:
    return origin_labels(job) | {keys.COMPONENT: "job-log"}


def lines_to_keep(attempt: Attempt) -> int:
    """They are due as soon as the attempt is over: a head may not last until its deletion is due."""
    status = attempt.status
    if not (attempt.own_cluster and status.job_id and status.dashboard_url and _loses_its_pods(attempt)):
        return 0
    chosen = policy_of(attempt.job).keep_log_lines
    if chosen is not None:
        return min(chosen, LARGEST_KEPT_LOG)  # No more could fit, and a huge log would not arrive in time.
    return USUAL_LINES if attempt.stage in (Stage.RETRYING, Stage.FAILED) else 0


def log_question(attempt: Attempt, lines: int) -> LogQuery | None:
    if not (attempt.endpoint and attempt.head) or head.loss(attempt):
        return None
    return LogQuery(attempt.endpoint, attempt.status.job_id, attempt.head.status.pod_ip, lines)


def submitter_questions(attempt: Attempt, pods: Iterable[Pod], lines: int) -> list[PodLogQuery]:
    """A submitter copies the output as it comes, so it has what is lost with a head or a worker."""
    name, token = submitting_container(attempt), attempt.endpoint.token if attempt.endpoint else None
    return [
        PodLogQuery(Endpoint("", f"{Pod.resource.path(pod.namespace)}/{pod.name}", token), name, lines)
        for pod in pods
        if pod.container_status(name) and pod.status.phase != "Pending"
    ]


def keep_log(attempt: Attempt, step: Step) -> Step:
    """Stores the lines before the step deletes what holds them, which waits a few seconds at most."""
    from_ray, copies = attempt.observed.log, attempt.observed.submitter_logs
    if isinstance(from_ray, Answered) and from_ray.value:
        return step.also(record=[_store(attempt, from_ray.value)])
    unanswered = [each for each in (from_ray, *copies) if isinstance(each, NotAsked | Unreachable)]
    others = [each for each in step.phases.retire if not _takes_output(attempt, each)]
    deadlines = (each.asking_since + READ_PATIENCE for each in unanswered if each.asking_since)
    if wait := attempt.wake_at(*deadlines):
        return Step(step.status, replace(step.phases, retire=others)).also(*wait)
    # Each try of a submitter copies from the start, so the longest log has most.
    if text := max((each.value for each in copies if isinstance(each, Answered)), key=len, default=""):
        return step.also(record=[_store(attempt, text)])
    if unanswered and len(others) < len(step.phases.retire):
        cause = unanswered[0].message if isinstance(unanswered[0], Unreachable) else "no answer came in time"
        return step.also(Log(f"The output of {attempt.status.job_id} is not kept: {cause}", "warning"))
    return step


def _loses_its_pods(attempt: Attempt) -> bool:
    """The workers count too, since the driver may have run on one."""
    if attempt.stage in ENDED:
        return any(policy in ("DeleteCluster", "DeleteWorkers") for policy, _ in policies(attempt))
    return attempt.stage in (Stage.RETRYING, Stage.SUSPENDING)


def _takes_output(attempt: Attempt, action: Action) -> bool:
    holders = attempt.own_cluster, attempt.observed.submitter if attempt.observed.submitter_logs else None
    return isinstance(action, Delete | Patch) and action.target in [each.ref for each in holders if each]


def _store(attempt: Attempt, text: str) -> Create:
    job, status = attempt.job, attempt.status
    name = kept_log_name(status.ray_cluster_name)
    outcome = {Stage.RETRYING: Stage.FAILED, Stage.SUSPENDING: Stage.SUSPENDED}.get(
        Stage(attempt.stage), attempt.stage
    )
    metadata = child_metadata(job, name, kept_log_labels(job), {keys.OUTCOME: str(outcome)})
    manifest = child_manifest(ConfigMap, metadata, data={DATA_KEY: text}, immutable=True)
    return Create(
        ConfigMap.resource, manifest, subject="JobLog", lane=Lane.of_object(name), patience=WRITE_PATIENCE
    )
