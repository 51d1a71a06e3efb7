"""A job that another controller manages, such as MultiKueue on its manager cluster."""

from datetime import timedelta

from rayreconcile.actions import Action, Log
from rayreconcile.reconcile.job.stages.deletion import FINALIZER
from rayreconcile.reconcile.job.state import ENDED, Stage
from rayreconcile.reconcile.ownership import remove_finalizer, skip_if_managed_elsewhere
from rayreconcile_api.v1 import RayJob

# Every healthy eviction passes through this state. The worker hears of it within seconds, and its pods
# may then take their time.
PATIENCE = timedelta(seconds=30)
TEARDOWN_PATIENCE = timedelta(minutes=5)


def stuck_suspending(job: RayJob) -> bool:
    """Whether an external job is suspended in its spec and active in its status, so that it holds quota."""
    active = job.status.job_deployment_status not in (
        Stage.NEW,
        Stage.SUSPENDED,
        Stage.VALIDATION_FAILED,
        *ENDED,
    )
    return bool(skip_if_managed_elsewhere(job.spec.managed_by)) and job.spec.suspend and active


def watch_external(job: RayJob) -> list[Action]:
    """All that is done for such a job. Empty if the job is ours."""
    actions = skip_if_managed_elsewhere(job.spec.managed_by)
    if stuck_suspending(job):
        message = (
            f"spec.suspend is true, but {job.spec.managed_by} has not yet reported the job as Suspended."
            " So its quota is stuck: check the worker cluster, and that Kueue is v0.16 or later"
        )
        begun = job.status.job_deployment_status == Stage.SUSPENDING
        actions.append(Log(message, "warning", after=TEARDOWN_PATIENCE if begun else PATIENCE))
    if actions and job.terminating:
        # Only a job that was ours before `managedBy` was added has our finalizer, and nobody else removes it.
        actions += remove_finalizer(job, FINALIZER)
    return actions
