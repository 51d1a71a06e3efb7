"""The RayJobs of a RayCronJob: what a new one looks like, and how the earlier ones stand."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from rayreconcile.actions import Action, Delete
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.kept_auth import mode_note
from rayreconcile.reconcile.cluster.pod.auth import AuthMode
from rayreconcile.reconcile.cronjob.schedule import Interval, parse_schedule
from rayreconcile.reconcile.job.state import Stage
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, inheritable
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import options_among
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.v1 import RayCronJob, RayJob


def job_name(cronjob: RayCronJob, tick: datetime) -> str:
    """By the Unix minute, or by the second where a minute holds several ticks."""
    schedule = parse_schedule(cronjob.spec.schedule, UTC)
    rapid = isinstance(schedule, Interval) and schedule.length < timedelta(minutes=1)
    return f"{cronjob.name}-{int(tick.timestamp()) // (1 if rapid else 60)}"


def job_manifest(cronjob: RayCronJob, tick: datetime, mode: AuthMode | None = None) -> Json:
    """The template's labels and annotations win over the cron job's own, and ours over both."""
    stated = (cronjob.spec.template_wrapper or {}).get("metadata", {})
    labels = inheritable(cronjob.labels | (stated.get("labels") or {}))
    noted = stated.get("annotations") or {}
    annotations = options_among(cronjob.annotations | noted) | inheritable(noted)
    metadata = child_metadata(
        cronjob,
        job_name(cronjob, tick),
        labels | {keys.CRONJOB_NAME: cronjob.name},
        annotations | mode_note(mode) | {keys.SCHEDULED_AT: timestamp(tick)},
    )
    return child_manifest(RayJob, metadata, spec=cronjob.spec.job_template.to_wire())


@dataclass(frozen=True)
class History:
    """Each list has the oldest first, and includes those that are being deleted."""

    unfinished: list[RayJob]
    succeeded: list[RayJob]
    failed: list[RayJob]

    @property
    def active(self) -> list[RayJob]:
        return _staying(self.unfinished)


def history(jobs: Iterable[RayJob]) -> History:
    found = History([], [], [])
    for job in sorted(jobs, key=lambda job: (job.metadata.creation_timestamp, job.name)):
        stage = job.status.job_deployment_status
        # Unless it counted as failed, a job that can never start would hold up all later ones.
        cannot_start = stage == Stage.VALIDATION_FAILED and not job.status.ray_cluster_name
        if stage == Stage.COMPLETE and job.status.job_status != "STOPPED":
            found.succeeded.append(job)
        elif stage in (Stage.COMPLETE, Stage.FAILED) or cannot_start:
            found.failed.append(job)
        else:
            found.unfinished.append(job)
    return found


def latest_job(jobs: Iterable[RayJob]) -> RayJob | None:
    return max(jobs, key=lambda job: (job.metadata.creation_timestamp, job.name), default=None)


def trim_history(cronjob: RayCronJob, jobs: History) -> list[Action]:
    limits = (
        ("successfulJobsHistoryLimit", cronjob.spec.successful_jobs_history_limit, jobs.succeeded),
        ("failedJobsHistoryLimit", cronjob.spec.failed_jobs_history_limit, jobs.failed),
    )
    return [
        Delete(job.ref, subject="RayJob", reason=f"{field} is {limit}", lane=Lane.of_object(job.name))
        for field, limit, ended in limits
        if limit is not None
        for job in _staying(ended)[: -limit or None]
    ]


def _staying(jobs: list[RayJob]) -> list[RayJob]:
    return [job for job in jobs if not job.terminating]
