"""The RayCronJob reconciler."""

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from rayreconcile.actions import Action, Create, Delete, RecordEvent, WakeAt
from rayreconcile.reconcile.cluster.kept_auth import keep_mode, mode_after_run
from rayreconcile.reconcile.cluster.members import members
from rayreconcile.reconcile.cluster.pod.auth import AuthMode, kept_mode
from rayreconcile.reconcile.cronjob.jobs import History, history, job_manifest, latest_job, trim_history
from rayreconcile.reconcile.cronjob.jobs import job_name as job_name
from rayreconcile.reconcile.cronjob.schedule import Schedule, parse_schedule, time_zone
from rayreconcile.reconcile.cronjob.status import report
from rayreconcile.reconcile.cronjob.validation import validate_cronjob
from rayreconcile.reconcile.kstatus import Health, Verdict, refused
from rayreconcile.reconcile.observation import Observation
from rayreconcile.reconcile.phases import Lane as Lane
from rayreconcile.reconcile.phases import Phases as Phases
from rayreconcile.reconcile.phases import Prerequisite as Prerequisite
from rayreconcile.reconcile.phases import combined as combined
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob


@dataclass(frozen=True, kw_only=True)
class CronJobState(Observation):
    local_zone: tzinfo = UTC
    """The operator's own."""
    job: RayJob | None = None
    """The one for the tick that is due."""
    jobs: tuple[RayJob, ...] = ()
    """All that the cron job owns."""
    cluster: RayCluster | None = None
    """That of the latest job. It is read only when a tick is due."""
    pods: tuple[Pod, ...] = ()
    """Those of that cluster."""


def reconcile_cronjob(
    desired: RayCronJob, observed: CronJobState, settings: Settings = DEFAULTS
) -> list[Action]:
    """Starts one job for the latest tick that has passed, however many were missed."""
    if desired.terminating:
        return []
    jobs = history(observed.jobs)
    if problem := validate_cronjob(desired, settings):
        invalid = Health(Verdict.STALLED, problem.reason, problem.message)
        return Phases(status=[problem.event, *report(desired, jobs, invalid, observed.now)]).in_order()
    tick = due_tick(desired, observed)
    started = tick if observed.job else None
    write = report(desired, jobs, _health(desired, observed), observed.now, started=started)
    # A job goes only once its tick and its success are stored, or the tick would be run again.
    upkeep = Phases(status=write, retire=() if write else trim_history(desired, jobs))
    mode = _mode_to_pass_on(desired, observed, settings)
    note = Phases(record=keep_mode(desired, desired.spec.job_template.ray_cluster_spec, mode, settings))
    return (note + upkeep + _follow_schedule(desired, observed, jobs, tick, mode)).in_order()


def _mode_to_pass_on(cronjob: RayCronJob, observed: CronJobState, settings: Settings) -> AuthMode | None:
    """A tick may be due at a takeover, before the latest job has noted the mode of its head."""
    cluster, job = observed.cluster, latest_job(observed.jobs)
    if job is None:
        return kept_mode(cronjob)
    running = mode_after_run(job, cluster, members(cluster, observed.pods), settings) if cluster else None
    return running or kept_mode(job) or kept_mode(cronjob)


def due_tick(cronjob: RayCronJob, observed: CronJobState) -> datetime | None:
    """Raises `ValueError` if the schedule or its zone is invalid."""
    return _schedule(cronjob, observed).last_between(_followed_until(cronjob, observed), observed.now)


def _follow_schedule(
    cronjob: RayCronJob, observed: CronJobState, jobs: History, tick: datetime | None, mode: AuthMode | None
) -> Phases:
    if cronjob.spec.suspend:
        return Phases(
            remarks=[RecordEvent("Normal", "SuspendedRayCronJob", "No jobs are started", "Suspend")]
        )
    upcoming = _schedule(cronjob, observed).first_after(tick or _followed_until(cronjob, observed))
    # If the job is refused, the back-off must not outlast the next tick.
    wake = Phases(remarks=[WakeAt(upcoming)] if upcoming else [])
    return _start(cronjob, jobs, tick, observed.now, mode) + wake if tick and observed.job is None else wake


def _start(
    cronjob: RayCronJob, jobs: History, tick: datetime, now: datetime, mode: AuthMode | None
) -> Phases:
    """A tick that is held back stays due, as in a CronJob, until its deadline or the next tick."""
    deadline, policy = cronjob.spec.starting_deadline_seconds, cronjob.spec.concurrency_policy
    if deadline is not None and int((now - tick).total_seconds()) > deadline:
        message = f"No job was started for {timestamp(tick)} within startingDeadlineSeconds ({deadline})"
        return Phases(remarks=[RecordEvent("Warning", "MissSchedule", message)])
    if policy == "Forbid" and jobs.unfinished:
        message = f"The job for {timestamp(tick)} waits, because {jobs.unfinished[0].name} has not ended"
        return Phases(remarks=[RecordEvent("Normal", "JobAlreadyActive", message)])
    replaced = jobs.active if policy == "Replace" else []
    return Phases(
        retire=[Delete(job.ref, subject="RayJob", reason="concurrencyPolicy is Replace") for job in replaced],
        create=[Create(RayJob.resource, job_manifest(cronjob, tick, mode), subject="RayJob")],
    )


def _health(cronjob: RayCronJob, observed: CronJobState) -> Health:
    """It is that of the schedule. Each job has its own."""
    if cronjob.spec.suspend:
        return Health(Verdict.SUSPENDED, "Suspended")
    if refusal := observed.refused_write():
        return refused(observed, "WriteFailed", refusal)
    return Health(Verdict.READY, "Scheduled")


def _schedule(cronjob: RayCronJob, observed: CronJobState) -> Schedule:
    return parse_schedule(cronjob.spec.schedule, time_zone(cronjob.spec.time_zone, observed.local_zone))


def _followed_until(cronjob: RayCronJob, observed: CronJobState) -> datetime:
    return cronjob.status.last_schedule_time or cronjob.metadata.creation_timestamp or observed.now
