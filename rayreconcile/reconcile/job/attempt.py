"""One attempt at a job as a pass sees it, and the steps that can follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from rayreconcile.actions import Action, WakeAt
from rayreconcile.endpoints import Endpoint
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.services import dashboard_endpoint
from rayreconcile.reconcile.cluster.members import Members, members
from rayreconcile.reconcile.job.state import JobState, Mode, Reason, Stage
from rayreconcile.reconcile.phases import Phases
from rayreconcile.reconcile.problems import Problem
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayJob, RayJobSpec, RayJobStatus

NOTE = "Note from the operator: "


def without_notes(message: str) -> str:
    return f"\n{message}".partition(f"\n{NOTE}")[0][1:]


def stopped_job_id(job: RayJob) -> str:
    """That which the job's last suspension stopped on a selected cluster, if any."""
    uid, _, job_id = job.annotations.get(keys.STOPPED_JOB, "").partition("/")
    return job_id if uid == job.uid else ""  # Annotations are copied along with a manifest.


@dataclass(frozen=True)
class Step:
    """The status that a pass leaves, and its other actions."""

    status: RayJobStatus
    phases: Phases = Phases()  # noqa: RUF009 (it is frozen)

    def also(self, *remarks: Action, **phases: Sequence[Action]) -> "Step":
        """The keywords are the names of phases."""
        return Step(self.status, self.phases + Phases(remarks=remarks, **phases))

    def having(self, **fields: object) -> "Step":
        return Step(self.status.model_copy(update=fields), self.phases)

    def noting(self, note: str) -> "Step":
        """Adds what the operator has to say to the message, which may be Ray's or the cause of a failure."""
        message = self.status.message
        return (
            self.having(message=f"{message}\n{NOTE}{note}".lstrip()) if note and note not in message else self
        )


@dataclass(frozen=True)
class Attempt:
    job: RayJob
    observed: JobState
    settings: Settings
    problem: Problem | None = None
    """An invalid spec starts nothing new, but what already runs is still followed and cleaned up."""

    @property
    def spec(self) -> RayJobSpec:
        return self.job.spec

    @property
    def status(self) -> RayJobStatus:
        return self.job.status

    @property
    def stage(self) -> str:
        return self.status.job_deployment_status

    @property
    def now(self) -> datetime:
        return self.observed.now

    @property
    def selected_name(self) -> str:
        return self.spec.cluster_selector.get(keys.CLUSTER, "")

    @cached_property
    def cluster(self) -> RayCluster | None:
        """None once it is being deleted."""
        cluster = self.observed.cluster
        return cluster if cluster and not cluster.terminating else None

    @cached_property
    def own_cluster(self) -> RayCluster | None:
        return self.cluster if self.cluster and self.job.owns(self.cluster) else None

    @property
    def on_selected_cluster(self) -> bool:
        """The attempt's cluster decides, since the selector may have been edited."""
        cluster = self.observed.cluster
        return not self.job.owns(cluster) if cluster else bool(self.selected_name)

    @property
    def mode(self) -> str:
        """That which the attempt began with, where its cluster recorded it."""
        recorded = self.own_cluster.labels.get(keys.SUBMISSION_MODE) if self.own_cluster else None
        return recorded or self.spec.submission_mode or Mode.JOB

    @cached_property
    def pods(self) -> Members:
        return members(self.cluster, self.observed.pods) if self.cluster else Members()

    @property
    def head(self) -> Pod | None:
        return self.pods.head

    @cached_property
    def endpoint(self) -> Endpoint | None:
        if self.cluster is None:
            return None
        return dashboard_endpoint(self.cluster, self.observed.cluster_service, self.head, self.settings)

    @property
    def suspending(self) -> bool:
        """Where validation refuses the flag itself, it destroys nothing."""
        return self.spec.suspend and (self.spec.shutdown_after_job_finishes or self.on_selected_cluster)

    @property
    def deadlines(self) -> dict[Reason, datetime]:
        """A job counts as not yet running until Ray knows it."""
        limits = {
            Reason.DEADLINE: self.spec.active_deadline_seconds,
            Reason.PRE_RUNNING_DEADLINE: not self.status.job_status
            and self.spec.pre_running_deadline_seconds,
        }
        start = self.status.start_time or self.now
        return {reason: start + timedelta(seconds=n) for reason, n in limits.items() if n and n > 0}

    @property
    def missed_deadline(self) -> Reason | None:
        return next((reason for reason, time in self.deadlines.items() if time <= self.now), None)

    def wake_at(self, *times: datetime) -> list[Action]:
        return [WakeAt(time) for time in times if time > self.now]

    def stay(self, *remarks: Action, **fields: object) -> Step:
        step, message = Step(self.status, Phases(remarks=remarks)), self.status.message
        # A note lasts for one pass, which must repeat it.
        return step.having(**{"message": without_notes(message)} | fields if NOTE in message else fields)

    def enter(self, stage: Stage, **fields: object) -> Step:
        return self.stay(job_deployment_status=stage, **fields)
