"""Computes a cron job's status, and asks for a write only if it differs from the stored one."""

from datetime import datetime

from rayreconcile.actions import Action, WriteStatus
from rayreconcile.limits import MOST_ACTIVE_JOBS_LISTED
from rayreconcile.reconcile.cronjob.jobs import History
from rayreconcile.reconcile.kstatus import Health, with_health
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCronJob, RayCronJobStatus, RayJob


def report(
    cronjob: RayCronJob, jobs: History, health: Health, now: datetime, *, started: datetime | None = None
) -> list[Action]:
    """`started` is the tick whose job has been found to exist."""
    stored = cronjob.status
    successes = [stored.last_successful_time, *(job.status.end_time for job in jobs.succeeded)]
    fields = {
        "lastScheduleTime": started or stored.last_schedule_time,
        "lastSuccessfulTime": max(filter(None, successes), default=None),
        "active": [_reference(job) for job in jobs.active[-MOST_ACTIVE_JOBS_LISTED:]],
        "conditions": with_health(stored.conditions, health, now),
        "observedGeneration": cronjob.metadata.generation,
    }
    status = RayCronJobStatus.model_validate({key: value for key, value in fields.items() if value}).to_wire()
    if status == stored.to_wire() or (started is None and _crd_drops_our_fields(cronjob)):
        return []
    return [WriteStatus(cronjob.ref, status, resource_version=cronjob.metadata.resource_version)]


def _crd_drops_our_fields(cronjob: RayCronJob) -> bool:
    """KubeRay's does. Ours gives every status an `observedGeneration`, also one from an earlier operator."""
    return (
        "status" in cronjob.model_fields_set and "observed_generation" not in cronjob.status.model_fields_set
    )


def _reference(job: RayJob) -> Json:
    where = {"namespace": job.namespace, "name": job.name, "uid": job.uid}
    return {"apiVersion": job.resource.api_version, "kind": job.resource.kind, **where}
