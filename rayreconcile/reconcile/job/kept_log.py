"""Keeps the last lines of an attempt's output in a ConfigMap, so that they outlast its cluster."""

from dataclasses import replace
from datetime import timedelta

from rayreconcile.actions import Action, Create, Delete, Log, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job import head
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.queries import LogQuery
from rayreconcile.reconcile.job.stages.finished import policies
from rayreconcile.reconcile.job.state import ENDED, Stage
from rayreconcile.reconcile.job.submitter.template import origin_labels
from rayreconcile.reconcile.observation import Answered, NotAsked, Unreachable
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import policy_of
from rayreconcile_api.kubernetes import ConfigMap
from rayreconcile_api.v1 import RayJob

USUAL_LINES = 200
"""For a failed attempt. Of any other, nothing is kept unless the job asks for it."""
RAY_PATIENCE = timedelta(seconds=5)
WRITE_PATIENCE = timedelta(seconds=2)
DATA_KEY = "log"


def kept_log_name(cluster_name: str) -> str:
    """Each attempt has a cluster of its own."""
    return f"{cluster_name}-log"


def kept_log_labels(job: RayJob) -> dict[str, str]:
    return origin_labels(job) | {keys.COMPONENT: "job-log"}


def log_question(attempt: Attempt) -> LogQuery | None:
    """Ray is asked as soon as the attempt is over: a head may not last until its deletion is due."""
    if not (attempt.own_cluster and attempt.status.job_id and _loses_its_pods(attempt)):
        return None
    lines = _lines(attempt)
    if not (lines and attempt.status.dashboard_url and attempt.endpoint and attempt.head):
        return None
    query = LogQuery(attempt.endpoint, attempt.status.job_id, attempt.head.status.pod_ip, lines)
    return None if head.loss(attempt) else query


def keep_log(attempt: Attempt, step: Step) -> Step:
    """Stores the lines before the step takes the cluster's pods, which waits a few seconds at most."""
    match answer := attempt.observed.log:
        case Answered(text) if text:
            return step.also(record=[_store(attempt, text)])
        case NotAsked() | Unreachable() if answer.asking_since and (
            wait := attempt.wake_at(answer.asking_since + RAY_PATIENCE)
        ):
            rest = [each for each in step.phases.retire if not _takes_pods(attempt, each)]
            return Step(step.status, replace(step.phases, retire=rest)).also(*wait)
        case NotAsked() | Unreachable() if any(_takes_pods(attempt, each) for each in step.phases.retire):
            cause = answer.message if isinstance(answer, Unreachable) else "Ray has not answered"
            return step.also(Log(f"The output of {attempt.status.job_id} is not kept: {cause}", "warning"))
        case _:
            return step


def _loses_its_pods(attempt: Attempt) -> bool:
    """The workers count too, since the driver may have run on one."""
    if attempt.stage in ENDED:
        return any(policy in ("DeleteCluster", "DeleteWorkers") for policy, _ in policies(attempt))
    return attempt.stage in (Stage.RETRYING, Stage.SUSPENDING)


def _lines(attempt: Attempt) -> int:
    chosen = policy_of(attempt.job).keep_log_lines
    if chosen is not None:
        return chosen
    return USUAL_LINES if attempt.stage in (Stage.RETRYING, Stage.FAILED) else 0


def _takes_pods(attempt: Attempt, action: Action) -> bool:
    cluster = attempt.own_cluster
    return cluster is not None and isinstance(action, Delete | Patch) and action.target == cluster.ref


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
