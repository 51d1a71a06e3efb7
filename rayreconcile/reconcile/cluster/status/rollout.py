"""Reports on outdated pods: how far a roll is, what halts it, and what cannot roll."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from rayreconcile.actions import Action, Failure, RecordEvent, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.admitted_templates import stripped_groups
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.health import deletion_deadline, grace_period, is_over, obstacle
from rayreconcile.reconcile.cluster.lifecycle.rolling import Roll, is_queued, why_not_joinable
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.members import group_of
from rayreconcile.reconcile.cluster.pod import drain
from rayreconcile.reconcile.conditions import condition
from rayreconcile.reconcile.observation import NotAsked
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import policy_of
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Condition, find_condition
from rayreconcile_api.v1 import WorkerGroupSpec

REPLICA_FAILURE = "ReplicaFailure"
UP_TO_DATE = "PodsUpToDate"
ROLLING = "RollingUpdate"
ROLL_HALTED = "RollingUpdateHalted"
CANNOT_ROLL = "CannotRoll"
PATIENCE = timedelta(minutes=10)
"""How long a new pod may take to find a node, and then to start, with its Serve replicas."""


@dataclass(frozen=True)
class _Progress:
    message: str
    halted: bool


def up_to_date(found: Survey) -> Condition:
    """It stays false until the last outdated pod has gone, and the last new one is available."""
    stored = find_condition(found.cluster.status.conditions, UP_TO_DATE)
    was_rolling = stored if stored and stored.reason in (ROLLING, ROLL_HALTED) else None
    if was_rolling and _awaits_first_answer(found):  # As after each restart, which is no news.
        return was_rolling
    groups = list(_progress(found, was_rolling.message if was_rolling else ""))
    left_out = not_rolled(found)
    message = "; ".join([*(each.message for each in groups), *left_out.values()])
    if groups:
        return condition(
            UP_TO_DATE, False, ROLL_HALTED if any(each.halted for each in groups) else ROLLING, message
        )
    if left_out:
        return condition(UP_TO_DATE, False, next(iter(left_out)), message)
    return condition(UP_TO_DATE, True, "UpToDate")


def roll_remarks(found: Survey) -> Iterator[Action]:
    """The warnings about a roll, and the timer after which a slow pod counts as halting it."""
    if not found.rolls or (now := up_to_date(found)).reason not in (ROLLING, ROLL_HALTED):
        return
    if now.reason == ROLL_HALTED:
        yield RecordEvent("Warning", ROLL_HALTED, now.message)
    for name, roll in found.rolls.items():
        starting = _starting(found, name, roll)
        deadlines = [*map(_patience_ends, starting), _serve_settles(found) if roll.hold else None]
        if first := min((each for each in deadlines if each and each > found.observed.now), default=None):
            yield WakeAt(first)
        no_room = is_queued(found.cluster) or any(map(_is_unschedulable, starting))
        if roll.draining and no_room and spec.origin(found.cluster) == "RayService":
            message = (
                f"A worker of {name} drains, and its replacement cannot start yet. Unless another pod has "
                "room for its Serve replicas, Serve stops them at the deadline, with no successor"
            )
            yield RecordEvent("Warning", "NoRoomForSuccessor", message)


def _awaits_first_answer(found: Survey) -> bool:
    unedited = found.cluster.status.observed_generation == found.cluster.metadata.generation
    asks = spec.origin(found.cluster) == "RayService" and any(each.outdated for each in found.rolls.values())
    head = found.pods.head
    return bool(
        unedited and asks and head and head.ready and isinstance(found.observed.serve_replicas, NotAsked)
    )


def _progress(found: Survey, last_message: str) -> Iterator[_Progress]:
    """Once a group's last outdated pod has gone, only the stored message tells that it was rolling."""
    for group in found.cluster.spec.worker_group_specs:
        name, label = group.group_name, f"group {group.group_name}:"
        if (roll := found.rolls.get(name)) is None:
            continue
        wanted = found.targets[name]
        done = min(len(roll.available - roll.outdated) // max(group.num_of_hosts, 1), wanted)
        if roll.outdated or roll.draining or (label in last_message and done < wanted):
            halt = _why_halted(found, group, roll)
            detail = halt or _waits_for(roll, _starting(found, name, roll))
            count = f"{label} {done} of {wanted} replicas are up to date and available"
            yield _Progress(f"{count}, and {detail}" if detail else count, bool(halt))


def _why_halted(found: Survey, group: WorkerGroupSpec, roll: Roll) -> str:
    name = group.group_name
    for failure in found.observed.failures:
        refused = failure.code in (400, 403, 422) and failure.action.lane == Lane.of_group(name)
        if refused and not _awaits_quota(found, group, failure):
            return "the API server refuses its pods, as ReplicaFailure says"
    if (streak := found.streaks.get(name)) and streak.retry_at:
        return f"new pods fail: {streak.cause}"
    stuck = {
        pod.labels.get(keys.REPLICA_NAME, pod.name): trouble
        for pod in _starting(found, name, roll)
        if (trouble := _trouble(pod, found.observed.now))
    }
    if stuck and (len(stuck) >= roll.allowed or not roll.outdated):
        return next(iter(stuck.values()))
    if roll.hold and roll.hold.is_fault and _serve_settles(found) <= found.observed.now:
        return roll.hold.cause
    return ""


def _awaits_quota(found: Survey, group: WorkerGroupSpec, failure: Failure) -> bool:
    """A full quota has room again a little after the predecessor has gone. That is like finding no node."""
    stored, now = find_condition(found.cluster.status.conditions, REPLICA_FAILURE), found.observed.now
    waited = now - ((stored and stored.last_transition_time) or now)
    return "exceeded quota" in failure.message and (waited - PATIENCE).total_seconds() < drain.grace_period(
        group
    )


def _serve_settles(found: Survey) -> datetime:
    """Until then replicas may be moving from a worker of any group, or loading on a new one."""
    moving = (deletion_deadline(pod) for pod in found.pods.leaving if not is_over(pod))
    loading = map(_patience_ends, found.pods.live)
    return max(filter(None, (*moving, *loading)), default=found.observed.now)


def _waits_for(roll: Roll, starting: list[Pod]) -> str:
    if roll.draining:
        return f"{min(pod.name for pod in roll.draining)} is draining"
    return next(filter(None, map(_held_up, starting)), roll.hold.cause if roll.hold else "")


def _starting(found: Survey, name: str, roll: Roll) -> list[Pod]:
    """The pods of the present spec that are not available."""
    known = roll.available | roll.outdated
    return [pod for pod in found.pods.workers.get(name, ()) if pod.name not in known]


def _trouble(pod: Pod, now: datetime) -> str:
    """Waiting for a node is no trouble at first: the scheduler, Kueue and node autoscalers all take time."""
    if (_patience_ends(pod) or now + PATIENCE) <= now:
        return _held_up(pod) or f"the new pod {pod.name} is not ready after {PATIENCE.seconds // 60} minutes"
    return "" if _is_unschedulable(pod) else _held_up(pod)


def _held_up(pod: Pod) -> str:
    found = obstacle(pod)
    return f"the new pod {pod.name} is held up ({found[0]}): {found[1]}" if found else ""


def _patience_ends(pod: Pod) -> datetime | None:
    """It starts again once the pod has a node. Before that, the pod may need the room of one that drains."""
    scheduled = pod.status.condition("PodScheduled")
    since = (scheduled and scheduled.last_transition_time) or pod.metadata.creation_timestamp
    return since and since + PATIENCE + (grace_period(pod) if _is_unschedulable(pod) else timedelta())


def _is_unschedulable(pod: Pod) -> bool:
    scheduled = pod.status.condition("PodScheduled")
    return scheduled is not None and scheduled.status == "False"


def not_rolled(found: Survey) -> dict[str, str]:
    """By reason, what is said of the outdated pods that no roll replaces."""
    cluster, pods, refusals = found.cluster, found.pods, []
    groups = {group_of(pod) for pod in found.outdated} - found.rolls.keys()
    specs = cluster.spec.worker_group_specs if groups else ()
    rolling = {each.group_name for each in specs if policy_of(cluster, each).rolling_update}
    if rolling and names.HEAD_GROUP in groups:
        message = "The head predates the spec and cannot roll: suspend and resume the cluster to replace it"
        if refusal := why_not_joinable(cluster, pods):
            message += f". Workers are not rolled, because {refusal}"
            groups -= rolling
        groups.remove(names.HEAD_GROUP)
        refusals.append(message)
    if stripped := sorted(groups & stripped_groups(cluster, pods)):
        groups.difference_update(stripped)
        message = (
            f"The template of {', '.join(stripped)} has lost what Kueue added to it, so its workers are not "
            "replaced. Put back the labels and the nodeSelector that its pods have, with kubectl edit"
        )
        refusals.append(message)
    said = {CANNOT_ROLL: "; ".join(refusals)} if refusals else {}
    if groups:
        message = f"Pods of {', '.join(sorted(groups))} predate the spec, which applies only to new pods"
        said["SpecChanged"] = message
    return said
