"""The RayCronJob reconciler."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from rayreconcile.actions import Action, Create, RecordEvent, WakeAt, WriteStatus
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cronjob.schedule import Interval, Schedule, parse_schedule, time_zone
from rayreconcile.reconcile.cronjob.validation import validate_cronjob
from rayreconcile.reconcile.observation import Observation
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, inheritable
from rayreconcile.reconcile.phases import Lane as Lane
from rayreconcile.reconcile.phases import Phases as Phases
from rayreconcile.reconcile.phases import Prerequisite as Prerequisite
from rayreconcile.reconcile.phases import combined as combined
from rayreconcile.reconcile.policy import options_among
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.v1 import RayCronJob, RayJob


@dataclass(frozen=True, kw_only=True)
class CronJobState(Observation):
    local_zone: tzinfo = UTC
    """The operator's own."""
    job: RayJob | None = None
    """The one for the tick that is due."""


def reconcile_cronjob(
    desired: RayCronJob, observed: CronJobState, settings: Settings = DEFAULTS
) -> list[Action]:
    """Starts one job for the latest tick that has passed, however many were missed."""
    if desired.terminating:
        return []
    if problem := validate_cronjob(desired, settings):
        return [problem.event]
    if desired.spec.suspend:
        return [RecordEvent("Normal", "SuspendedRayCronJob", "No jobs are started", "Suspend")]
    tick = due_tick(desired, observed)
    upcoming = _schedule(desired, observed).first_after(tick or _followed_until(desired, observed))
    wake: list[Action] = [WakeAt(upcoming)] if upcoming else []
    if tick is None:
        return wake
    if observed.job is None:  # If it is refused, the back-off must not outlast the next tick.
        return [Create(RayJob.resource, job_manifest(desired, tick), subject="RayJob"), *wake]
    status = {"lastScheduleTime": timestamp(tick)}
    return [WriteStatus(desired.ref, status, resource_version=desired.metadata.resource_version)]


def due_tick(cronjob: RayCronJob, observed: CronJobState) -> datetime | None:
    """Raises `ValueError` if the schedule or its zone is invalid."""
    return _schedule(cronjob, observed).last_between(_followed_until(cronjob, observed), observed.now)


def job_name(cronjob: RayCronJob, tick: datetime) -> str:
    """By the Unix minute, or by the second where a minute holds several ticks."""
    schedule = parse_schedule(cronjob.spec.schedule, UTC)
    rapid = isinstance(schedule, Interval) and schedule.length < timedelta(minutes=1)
    return f"{cronjob.name}-{int(tick.timestamp()) // (1 if rapid else 60)}"


def job_manifest(cronjob: RayCronJob, tick: datetime) -> Json:
    labels = inheritable(cronjob.labels) | {keys.CRONJOB_NAME: cronjob.name}
    annotations = options_among(cronjob.annotations) | {keys.SCHEDULED_AT: timestamp(tick)}
    metadata = child_metadata(cronjob, job_name(cronjob, tick), labels, annotations)
    return child_manifest(RayJob, metadata, spec=cronjob.spec.job_template.to_wire())


def _schedule(cronjob: RayCronJob, observed: CronJobState) -> Schedule:
    return parse_schedule(cronjob.spec.schedule, time_zone(cronjob.spec.time_zone, observed.local_zone))


def _followed_until(cronjob: RayCronJob, observed: CronJobState) -> datetime:
    return cronjob.status.last_schedule_time or cronjob.metadata.creation_timestamp or observed.now
