"""The RayJob reconciler."""

from collections.abc import Callable

from rayreconcile.actions import Action, Delete, Patch
from rayreconcile.reconcile.cluster.validation.advice import queue_warnings
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.cluster import keep_authentication, update_options
from rayreconcile.reconcile.job.gang import schedule
from rayreconcile.reconcile.job.kept_log import keep_log
from rayreconcile.reconcile.job.stages import finished, running, starting, suspension, teardown
from rayreconcile.reconcile.job.stages.deletion import FINALIZER, finalize
from rayreconcile.reconcile.job.stages.external import watch_external
from rayreconcile.reconcile.job.state import ENDED, JobState, Stage
from rayreconcile.reconcile.job.status import report
from rayreconcile.reconcile.job.validation import job_settings_ignored, validate_job
from rayreconcile.reconcile.ownership import add_finalizer, shed_bookkeeping
from rayreconcile.reconcile.phases import Lane as Lane
from rayreconcile.reconcile.phases import Phases
from rayreconcile.reconcile.phases import Prerequisite as Prerequisite
from rayreconcile.reconcile.phases import combined as combined
from rayreconcile.reconcile.problems import ignored
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.v1 import RayJob

STAGES: dict[str, Callable[[Attempt], Step]] = {
    Stage.NEW: starting.begin,
    Stage.VALIDATION_FAILED: starting.revalidate,
    Stage.INITIALIZING: starting.initialize,
    Stage.WAITING: starting.await_user,
    Stage.RUNNING: running.follow,
    Stage.RETRYING: teardown.retry,
    Stage.SUSPENDING: suspension.suspend,
    Stage.SUSPENDED: suspension.resume,
    Stage.COMPLETE: finished.clean_up,
    Stage.FAILED: finished.clean_up,
}


def reconcile_job(desired: RayJob, observed: JobState, settings: Settings = DEFAULTS) -> list[Action]:
    """The actions that take a RayJob one step on. A settled job yields none that writes."""
    if skipped := watch_external(desired):
        return skipped
    attempt = Attempt(desired, observed, settings)
    if desired.terminating:
        return finalize(attempt)

    attempt = Attempt(desired, observed, settings, validate_job(desired, settings))
    step = schedule(attempt, STAGES.get(attempt.stage, starting.revalidate)(attempt))
    step = keep_log(attempt, step).noting(observed.refused_write())
    if not any(isinstance(each, Delete | Patch) for each in step.phases.retire):  # It may be the cluster's.
        step = step.also(prerequisites=update_options(attempt))
    own: list[Action] = [attempt.problem.event] if attempt.problem else []
    if step.status.job_deployment_status not in (*ENDED, Stage.VALIDATION_FAILED):
        own += add_finalizer(desired, FINALIZER)
        own += [] if attempt.selected_name else queue_warnings(desired, desired.spec.ray_cluster_spec)
        own += ignored(job_settings_ignored(desired)) if attempt.stage == Stage.NEW else []
    own += keep_authentication(attempt)
    own += [action for each in (desired, *observed.gang_objects) for action in shed_bookkeeping(each)]
    # A job's status is its record: it names the attempt's cluster and job before those exist.
    return (Phases(record=[*own, *report(attempt, step.status)]) + step.phases).in_order()
