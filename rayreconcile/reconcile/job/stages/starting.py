"""The stages before a job runs."""

from datetime import timedelta

from rayreconcile.actions import Action, Create, RecordEvent
from rayreconcile.reconcile.job import cluster, head
from rayreconcile.reconcile.job.attempt import Attempt, Step, stopped_job_id
from rayreconcile.reconcile.job.queries import TERMINAL
from rayreconcile.reconcile.job.questions import cluster_ready, id_may_be_taken, job_question, needs_submitter
from rayreconcile.reconcile.job.stages import outcomes
from rayreconcile.reconcile.job.state import Mode, Reason, Stage
from rayreconcile.reconcile.job.submitter.progress import submitter_progress
from rayreconcile.reconcile.job.submitter.template import create_submitter
from rayreconcile.reconcile.names import fresh_names
from rayreconcile.reconcile.observation import Answered, NotAsked, Unknown, Unreachable
from rayreconcile.reconcile.ownership import left_by_predecessor, patch_metadata

SESSION_PATIENCE = timedelta(seconds=10)
SUBMIT_AGAIN = "A job that lost its cluster to a suspension must be submitted again, with its files"


def begin(attempt: Attempt) -> Step:
    """Names the attempt's cluster and job. Nothing is created until the names are stored."""
    if attempt.problem:
        reason, message = Reason.VALIDATION_FAILED, attempt.problem.message
        return outcomes.afresh(attempt, Stage.VALIDATION_FAILED, reason=reason, message=message)
    if attempt.suspending:
        return outcomes.afresh(attempt, Stage.SUSPENDED)
    drawn = fresh_names(f"{attempt.job.name}-", attempt.observed.seed, [attempt.status.ray_cluster_name])
    interactive = attempt.spec.submission_mode == Mode.INTERACTIVE
    return outcomes.afresh(
        attempt,
        Stage.INITIALIZING,
        ray_cluster_name=attempt.selected_name or next(drawn),
        job_id="" if interactive else _chosen_id(attempt) or next(drawn),
        start_time=attempt.now,
    )


def _chosen_id(attempt: Attempt) -> str:
    """Ray takes an id once, so a job that resumes on the same cluster gets a suffix."""
    chosen, stopped = attempt.spec.job_id, stopped_job_id(attempt.job)
    if chosen and attempt.selected_name and chosen in (stopped, stopped.rpartition("-")[0]):
        return next(fresh_names(f"{chosen}-", attempt.observed.seed, [stopped]))
    return chosen


def revalidate(attempt: Attempt) -> Step:
    """KubeRay also stores `ValidationFailed` over a job that runs or has ended. Such a job carries on."""
    status = attempt.status
    if status.end_time:
        ended_well = status.job_status in TERMINAL and status.job_status != "FAILED"
        return attempt.enter(Stage.COMPLETE if ended_well else Stage.FAILED, reason="", message="")
    if status.ray_cluster_name:
        stage = Stage.RUNNING if status.dashboard_url and status.job_id else Stage.INITIALIZING
        return attempt.enter(stage, reason="", message="")
    return begin(attempt)


def initialize(attempt: Attempt) -> Step:
    if _under_way(attempt):
        return _proceed(attempt, Stage.RUNNING)
    obstacle = cluster.obstacle(attempt)
    if interrupted := _interruption(attempt, obstacle):
        return interrupted
    step = _prepare(attempt, obstacle)
    return step.also(*attempt.wake_at(*attempt.deadlines.values()), *cluster.watch_the_start(attempt))


def await_user(attempt: Attempt) -> Step:
    """In `InteractiveMode`, until `spec.jobId` says what the user has submitted."""
    job_id, known = attempt.spec.job_id, isinstance(attempt.observed.answer, Answered)
    cause = f"Ray does not know the job {job_id}. {SUBMIT_AGAIN}" if job_id else "spec.jobId is not set"
    if job_id and attempt.selected_name and job_id == stopped_job_id(attempt.job):
        cause = f"The job {job_id} was stopped by a suspension. Submit it under a new id, and set spec.jobId"
    elif job_id and (known or not (cluster.predates_cluster(attempt, job_id) or attempt.suspending)):
        return attempt.enter(Stage.RUNNING, job_id=job_id, message="")
    if interrupted := _interruption(attempt, cause):
        return interrupted
    if attempt.cluster is None or attempt.mode != Mode.INTERACTIVE:
        return attempt.enter(
            Stage.RETRYING, message="The cluster is gone, or the submission mode has changed"
        )
    message = head.unreadiness(attempt) or (cause if job_id else "")
    return attempt.stay(*attempt.wake_at(*attempt.deadlines.values()), message=message)


def _interruption(attempt: Attempt, cause: str) -> Step | None:
    """A sidecar or a user submits unbidden, so Ray is heard first: the job may be running, or have ended."""
    unheard = job_question(attempt) and isinstance(attempt.observed.answer, NotAsked)
    if unheard and attempt.mode in (Mode.SIDECAR, Mode.INTERACTIVE):
        return attempt.stay() if attempt.suspending or attempt.missed_deadline else None
    if attempt.suspending:
        return attempt.enter(Stage.SUSPENDING)
    if missed := attempt.missed_deadline:
        return outcomes.miss_deadline(attempt, missed, cause)
    return None


def _under_way(attempt: Attempt) -> bool:
    """Whether a submitter is at work, so that only Ray can tell what becomes of the job."""
    if attempt.mode != Mode.SIDECAR:
        return attempt.observed.submitter is not None
    if attempt.head is None:
        return cluster.head_is_pinned(attempt)
    replied = isinstance(attempt.observed.answer, Answered)
    return replied or (submitter_progress(attempt).ended and attempt.head.status.phase == "Running")


def _prepare(attempt: Attempt, obstacle: str) -> Step:
    for failure in attempt.observed.failures:
        if failure.permanent and isinstance(failure.action, Create):
            return outcomes.fail(attempt, Reason.SUBMISSION_FAILED, obstacle, final=True)
    if attempt.problem:
        return attempt.stay(message=attempt.problem.message) if attempt.observed.cluster else begin(attempt)
    if attempt.cluster and cluster.lost_its_owner(attempt):  # Another name would fare no better.
        adopt = patch_metadata(attempt.cluster, {"ownerReferences": [attempt.job.as_owner()]})
        message = (
            f"RayCluster {attempt.cluster.name} has lost its owner reference. No webhook may remove that"
        )
        return attempt.stay(message=message).also(prerequisites=[adopt])
    if _misnamed(attempt):
        return attempt.enter(Stage.RETRYING, message="The job is to run on another cluster")
    if attempt.observed.cluster is None and attempt.selected_name:
        return attempt.stay(RecordEvent("Warning", "RayClusterNotFound", obstacle), message=obstacle)
    if attempt.observed.cluster is None:
        return attempt.stay(message=obstacle).also(create=cluster.create_cluster(attempt))
    if not cluster_ready(attempt) or attempt.endpoint is None:
        return attempt.stay(message=obstacle)
    if id_may_be_taken(attempt) and (held := _check_id(attempt)):
        return held
    if needs_submitter(attempt):
        return _start_submitter(attempt).having(message=obstacle)
    return _proceed(attempt, Stage.WAITING if attempt.mode == Mode.INTERACTIVE else Stage.RUNNING)


def _misnamed(attempt: Attempt) -> bool:
    """The selector was edited, or the name that we drew belongs to another's cluster."""
    if attempt.selected_name:
        return attempt.selected_name != attempt.status.ray_cluster_name
    return attempt.observed.cluster is not None and not attempt.job.owns(attempt.observed.cluster)


def _check_id(attempt: Attempt) -> Step | None:
    match attempt.observed.answer:
        case Unknown():
            return None
        case Answered():
            message = (
                f"The cluster already has a job with the id {attempt.status.job_id}. Choose another jobId"
            )
            return outcomes.fail(attempt, Reason.SUBMISSION_FAILED, message).having(job_id="")
        case Unreachable() if unready := head.unreadiness(attempt):  # Nothing is at stake yet.
            return attempt.stay(message=unready, job_status_check_failure_start_time=None)
        case Unreachable(message, token_missing=False):
            return outcomes.endure_silence(attempt, message)
        case Unreachable(message):
            return attempt.stay(message=message)
        case _:
            return attempt.stay()


def _start_submitter(attempt: Attempt) -> Step:
    """A submitter that knows Ray's session cannot run the job on a later head, so that is worth a wait."""
    namesake, session = attempt.observed.namesake, attempt.observed.session
    # One that is being deleted already may be held by a pod on a lost node.
    going = namesake and left_by_predecessor(attempt.job, namesake) and not namesake.terminating
    if isinstance(session, NotAsked) or going:
        return attempt.stay()
    if isinstance(session, Unreachable) and (wait := _await_session(attempt)) is not None:
        return attempt.stay(*wait)
    return attempt.stay().also(
        create=create_submitter(attempt, session.value if isinstance(session, Answered) else "")
    )


def _await_session(attempt: Attempt) -> list[Action] | None:
    """None once a ready head has had its time. A cluster stays `ready` while its head is being replaced."""
    assert attempt.cluster
    head = attempt.head
    if head is None or not head.ready:
        return []
    times = [attempt.cluster.status.state_transition_times.get("ready"), attempt.status.start_time]
    times += [each.last_transition_time for each in head.status.conditions if each.type == "Ready"]
    since = max(filter(None, times), default=None)
    return (attempt.wake_at(since + SESSION_PATIENCE) or None) if since else None


def _proceed(attempt: Attempt, stage: Stage) -> Step:
    address = attempt.endpoint.address if attempt.endpoint else ""
    return attempt.enter(stage, dashboard_url=address, message="", job_status_check_failure_start_time=None)
