"""Shows a job to the batch scheduler: its gang precedes its cluster, and shrinks as that does."""

from collections.abc import Sequence
from dataclasses import replace

from rayreconcile.actions import Action, Create, Effect, RecordEvent
from rayreconcile.reconcile.cluster.children.gang import cluster_gang
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension, stored_suspension
from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.stages.teardown import dismantle
from rayreconcile.reconcile.job.state import ENDED, Mode, Stage
from rayreconcile.reconcile.job.submitter.template import base_template
from rayreconcile.reconcile.phases import Lane, in_lane
from rayreconcile.reconcile.scheduling import Gang, PodSet, Scheduler
from rayreconcile.reconcile.scheduling.gang import SUBMITTER_GROUP
from rayreconcile.reconcile.scheduling.protocol import marked, placed
from rayreconcile_api.kubernetes import Job
from rayreconcile_api.v1 import RayCluster

_TEARING_DOWN = (Stage.SUSPENDING, Stage.RETRYING)
_SHRINKING = (*_TEARING_DOWN, Stage.SUSPENDED, *ENDED)


def schedule(attempt: Attempt, step: Step) -> Step:
    if (scheduler := attempt.settings.scheduler) is None:
        return step
    for action in step.phases.create:
        if isinstance(action, Create) and action.resource == RayCluster.resource:
            return _before_cluster(attempt, _creating(step, ()), action, scheduler)

    step = _creating(step, [_place_submitter(attempt, each, scheduler) for each in step.phases.create])
    if (gang := _present_gang(attempt)) is None:
        return step
    upkeep = scheduler.reserve(gang, attempt.observed.gang_objects).actions
    step = step.also(prerequisites=in_lane(Lane.GANG, upkeep))
    changing = any(isinstance(each, Effect) for each in upkeep)
    return step.also(_clean_up_event(attempt)) if changing and attempt.stage in _SHRINKING else step


def _creating(step: Step, creates: Sequence[Action]) -> Step:
    return replace(step, phases=replace(step.phases, create=creates))


def _before_cluster(attempt: Attempt, step: Step, create: Create, scheduler: Scheduler) -> Step:
    gang = _gang(attempt, RayCluster.model_validate(create.manifest))
    needs = scheduler.reserve(gang, attempt.observed.gang_objects)
    step = step.also(prerequisites=needs.actions)
    if needs.waiting_for:
        return step.having(message=needs.waiting_for)
    if gang.submitter:  # The cluster's pods are then placed knowing of the submitter.
        create = replace(create, manifest=marked(create.manifest, scheduler.place(gang, "")))
    return step.also(create=[create])


def _place_submitter(attempt: Attempt, action: Action, scheduler: Scheduler) -> Action:
    if not (isinstance(action, Create) and action.resource == Job.resource):
        return action
    spec = action.manifest["spec"]
    alone = Gang(owner=attempt.job, submitter=PodSet(name=SUBMITTER_GROUP, spec=spec["template"]["spec"]))
    placement = scheduler.place(_present_gang(attempt) or alone, SUBMITTER_GROUP)
    spec = spec | {"template": placed(spec["template"], placement)}
    return replace(action, manifest=action.manifest | {"spec": spec})


def _present_gang(attempt: Attempt) -> Gang | None:
    """None where the scheduler's objects are to stay as they are."""
    cluster = attempt.own_cluster
    if attempt.spec.cluster_selector or (attempt.stage in _TEARING_DOWN and dismantle(attempt) is not None):
        return None
    if cluster is None:
        return Gang(owner=attempt.job) if attempt.stage in _SHRINKING else None
    if cluster.spec.suspend and stored_suspension(cluster) is Suspension.COMPLETE:
        return Gang(owner=attempt.job)
    return None if validate_cluster(cluster, attempt.settings) else _gang(attempt, cluster)


def _gang(attempt: Attempt, cluster: RayCluster) -> Gang:
    submitter = None
    if attempt.mode == Mode.JOB and attempt.stage not in ENDED:
        submitter = PodSet(name=SUBMITTER_GROUP, spec=base_template(attempt, cluster).get("spec", {}))
    return replace(cluster_gang(cluster, attempt.settings), owner=attempt.job, submitter=submitter)


def _clean_up_event(attempt: Attempt) -> RecordEvent:
    for failure in attempt.observed.failures:
        if failure.action.lane == Lane.GANG:
            return RecordEvent("Warning", "FailedToCleanupBatchScheduler", failure.message, "Cleanup")
    return RecordEvent(
        "Normal", "BatchSchedulerCleanedUp", "Releasing what the job no longer needs", "Cleanup"
    )
