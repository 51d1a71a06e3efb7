"""Sleep: a suspension that Kueue and a re-applied manifest do not undo, since it is not in `spec.suspend`.

A cluster sleeps while its expiry note says so, or while `spec.idleSuspend` is true, which Ray's autoscaler
sets. Removing the note wakes the cluster and restarts its clocks.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import ValidationError

from rayreconcile.actions import Action, Patch, RecordEvent
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.ownership import remove_finalizer
from rayreconcile_api.base import Json, Projection, Time
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayJob

Cause = Literal["Idle", "MaxAge"]

IDLE_FINALIZER = "ray.io/idle-termination-cleanup-finalizer"
"""Ray's autoscaler adds it before it deletes its cluster, so that the operator can say why."""

_CLOSED_STAGES = ("Complete", "Failed", "ValidationFailed", "Suspended")


class Clock(Projection):
    since: Time
    warned: Time | None = None
    """When the warning of this clock's end was given."""


class Expired(Projection):
    cause: Cause
    time: Time


class ExpiryNote(Projection):
    age: Clock | None = None
    idle: Clock | None = None
    """None while the cluster is in use, or not known to be idle."""
    last_job_end: int | None = None
    """As Ray gave it when the idle clock started."""
    asleep: Expired | None = None

    def as_annotation(self) -> str | None:
        return None if self == _EMPTY else self.model_dump_json(by_alias=True, exclude_none=True)


_EMPTY = ExpiryNote()


def expiry_note(cluster: Object) -> ExpiryNote:
    if keys.EXPIRY not in cluster.annotations:
        return _EMPTY
    try:
        return ExpiryNote.model_validate_json(cluster.annotations[keys.EXPIRY])
    except ValidationError:  # Overwriting it is as good as removing it.
        return _EMPTY


def is_asleep(cluster: RayCluster) -> bool:
    return cluster.spec.idle_suspend or expiry_note(cluster).asleep is not None


def wake_command(cluster: RayCluster) -> str:
    target = f"raycluster {cluster.name} -n {cluster.namespace}"
    if not cluster.spec.idle_suspend:
        return f"kubectl annotate {target} {keys.EXPIRY}-"
    note = (
        f', "metadata": {{"annotations": {{"{keys.EXPIRY}": null}}}}' if expiry_note(cluster).asleep else ""
    )
    return f"""kubectl patch {target} --type=merge -p '{{"spec": {{"idleSuspend": false}}{note}}}'"""


def open_jobs(jobs: Iterable[RayJob]) -> list[RayJob]:
    """Those of the RayJobs that select a cluster which run on it, or are yet to."""
    return [job for job in jobs if job.status.job_deployment_status not in _CLOSED_STAGES]


def wake_for_jobs(cluster: RayCluster, jobs: Iterable[RayJob]) -> list[Action]:
    """The age limit has ended the jobs that it found. Only a later one may undo it."""
    expired = expiry_note(cluster).asleep
    earliest = expired.time if expired and expired.cause == "MaxAge" else None
    waiting = any(_may_wake(job, earliest) for job in open_jobs(jobs))
    if not (waiting and is_asleep(cluster)):
        return []
    changes: Json = {"metadata": {"annotations": {keys.EXPIRY: None}}} if expired else {}
    changes |= {"spec": {"idleSuspend": False}} if cluster.spec.idle_suspend else {}
    version = cluster.metadata.resource_version
    return [
        RecordEvent("Normal", "Waking", "A RayJob has selected the cluster"),
        Patch(cluster.ref, changes, resource_version=version),
    ]


def _may_wake(job: RayJob, earliest: datetime | None) -> bool:
    """One without a status may yet turn out to be invalid or suspended."""
    is_new = earliest is None or (job.metadata.creation_timestamp or earliest) >= earliest
    return is_new and bool(job.status.job_deployment_status) and not job.terminating


def acknowledge_idle_deletion(cluster: RayCluster) -> list[Action]:
    removal = remove_finalizer(cluster, IDLE_FINALIZER)
    message = "Ray's autoscaler has deleted the cluster, as idleTerminationOptions asks"
    return removal and [RecordEvent("Normal", "DeletedIdleRayCluster", message), *removal]
