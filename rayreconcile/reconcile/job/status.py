"""Completes a job's status, and asks for a write only if it differs from the stored one."""

from collections.abc import Iterator

from rayreconcile.actions import Action, RecordEvent, WriteStatus
from rayreconcile.reconcile.conditions import condition, merge_conditions
from rayreconcile.reconcile.job.attempt import Attempt, without_notes
from rayreconcile.reconcile.job.head import job_dies_with_head
from rayreconcile.reconcile.job.queries import TERMINAL
from rayreconcile.reconcile.job.state import ENDED, Mode, Stage
from rayreconcile.reconcile.kstatus import Health, Verdict, stalled_by, suspended, with_health
from rayreconcile.reconcile.observation import Answered
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Condition
from rayreconcile_api.v1 import RayClusterStatus, RayJobStatus

_ACTIVE = (Stage.INITIALIZING, Stage.WAITING, Stage.RUNNING)
# KubeRay's CRD drops these, and the cluster is the place to read them.
_NOT_MIRRORED = ("groupReplicas", "totalResources")
_EVENT_CHARACTERS = 900


def report(attempt: Attempt, new: RayJobStatus) -> list[Action]:
    job, old = attempt.job, attempt.status
    if attempt.cluster and attempt.stage in _ACTIVE and new.ray_cluster_name == attempt.cluster.name:
        new = new.model_copy(update={"ray_cluster_status": _mirror(attempt, attempt.cluster.status)})
    conditions = merge_conditions(old.conditions, _conditions(attempt, new), attempt.now)
    conditions = with_health(conditions, _health(attempt, new), attempt.now)
    new = new.model_copy(update={"conditions": conditions, "observed_generation": job.metadata.generation})
    if new == old:  # As in most passes, which are then spared the conversions below.
        return []
    status = _wire(new)
    # KubeRay's CRD drops conditions too, so their absence alone is no reason to write.
    if _wire(old) == {key: value for key, value in status.items() if old.conditions or key != "conditions"}:
        return []
    version, routine = job.metadata.resource_version, not _urgent(attempt, new)
    return [WriteStatus(job.ref, status, resource_version=version, routine=routine), *_events(old, new)]


def _mirror(attempt: Attempt, status: RayClusterStatus) -> RayClusterStatus:
    """It also records which head has the job, so it must not lag behind the pods as the cluster's may."""
    name = attempt.head.name if attempt.head else attempt.status.ray_cluster_status.head.pod_name
    unconfirmed = attempt.stage == Stage.RUNNING and not isinstance(attempt.observed.answer, Answered)
    if unconfirmed and attempt.status.job_status and job_dies_with_head(attempt):
        name = attempt.status.ray_cluster_status.head.pod_name or name
    if status.head.pod_name == name or not name:
        return status
    return status.model_copy(update={"head": status.head.model_copy(update={"pod_name": name})})


def _wire(status: RayJobStatus) -> Json:
    fields = status.to_wire()
    for key in _NOT_MIRRORED:
        fields.get("rayClusterStatus", {}).pop(key, None)
    counts = {"succeeded": status.succeeded, "failed": status.failed}
    return {key: value for key, value in fields.items() if value} | counts


def _urgent(attempt: Attempt, new: RayJobStatus) -> bool:
    """What others wait for, and what a restart must not forget."""

    def essence(status: RayJobStatus) -> tuple[object, ...]:
        # In HTTPMode an annotation already records that the job was submitted.
        seen = bool(status.job_status) and attempt.mode != Mode.HTTP
        ended = status.job_status in TERMINAL
        return (
            status.job_deployment_status,
            status.ray_cluster_status.state,
            status.observed_generation,
            seen,
            ended,
        )

    return essence(attempt.status) != essence(new)


def _conditions(attempt: Attempt, status: RayJobStatus) -> Iterator[Condition]:
    stage, problem = status.job_deployment_status, attempt.problem
    yield condition("SpecValid", not problem, *((problem.reason, problem.message) if problem else ("Valid",)))
    for name in (Stage.SUSPENDED, *ENDED):
        if stage == name:
            yield condition(name, True, status.reason or stage, status.message)
        else:
            yield condition(name, False, stage)
    if stage == Stage.RETRYING and status.reason:  # It outlasts the reset for the next attempt.
        yield condition("Retried", True, status.reason, without_notes(status.message))


def _health(attempt: Attempt, status: RayJobStatus) -> Health:
    """A job is in progress until it ends, so that what waits for it does not go on before it has failed."""
    stage = status.job_deployment_status
    if attempt.problem:
        return Health(Verdict.STALLED, attempt.problem.reason, attempt.problem.message)
    if stage in (Stage.FAILED, Stage.VALIDATION_FAILED):
        return Health(Verdict.STALLED, status.reason or stage, status.message)
    if stage == Stage.COMPLETE and status.job_status == "STOPPED":
        return Health(Verdict.STALLED, "Stopped", "The job was stopped before its end")
    if stage == Stage.COMPLETE:
        return Health(Verdict.READY, stage)
    if stage == Stage.SUSPENDED:
        return suspended(attempt.job, stage)
    stall = stalled_by(status.ray_cluster_status) if stage == Stage.INITIALIZING else None
    return stall or Health(Verdict.RECONCILING, stage, status.message)


def _events(old: RayJobStatus, new: RayJobStatus) -> list[Action]:
    """The stages before these are marked by the events of what they create."""
    stage = new.job_deployment_status
    if stage == old.job_deployment_status or stage not in (Stage.SUSPENDED, Stage.RETRYING, *ENDED):
        return []
    if stage in (Stage.RETRYING, Stage.FAILED):
        message = f"Attempt {new.failed} failed ({new.reason}): {new.message}" if new.reason else new.message
        return [RecordEvent("Warning", str(stage), message[:_EVENT_CHARACTERS])]
    return [
        RecordEvent("Normal", str(stage), f"The job is {stage}" + (new.job_status and f": {new.job_status}"))
    ]
