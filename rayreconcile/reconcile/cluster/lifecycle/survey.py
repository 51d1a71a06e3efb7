"""What one pass concludes from the spec and the pods, before it decides anything."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rayreconcile.actions import REWRITTEN, Action, Create, Failure
from rayreconcile.limits import LARGEST_FAILURE_NOTE
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.health import is_dead
from rayreconcile.reconcile.cluster.lifecycle import crash_loop, head_claim, revisions
from rayreconcile.reconcile.cluster.lifecycle.crash_loop import Streak
from rayreconcile.reconcile.cluster.lifecycle.head import is_spent
from rayreconcile.reconcile.cluster.lifecycle.replicas import replica_targets
from rayreconcile.reconcile.cluster.lifecycle.rolling import Roll, is_available, rolls
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension, next_suspension
from rayreconcile.reconcile.cluster.members import Members, members
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.pod.revision import revision
from rayreconcile.reconcile.cluster.pod.sizes import bounds_to_note
from rayreconcile.reconcile.cluster.spec import pod_count
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.cluster.validation import cluster_problem, size
from rayreconcile.reconcile.ownership import annotation_room, patch_metadata
from rayreconcile.reconcile.problems import Problem, problem
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster


@dataclass(frozen=True)
class Survey:
    cluster: RayCluster
    observed: ClusterState
    settings: Settings
    pods: Members
    suspension: Suspension
    problem: Problem | None
    targets: dict[str, int]
    """Replicas, by worker group."""
    counts: dict[str, int]
    """Pods wanted, by worker group."""
    revisions: dict[str, str]
    outdated: list[Pod]
    streaks: dict[str, Streak]
    rolls: dict[str, Roll]
    """By worker group. Empty for a cluster that is invalid or suspended."""


def survey(cluster: RayCluster, observed: ClusterState, settings: Settings) -> Survey:
    pods = members(cluster, observed.pods)
    targets = replica_targets(cluster, pods)
    groups = cluster.spec.worker_group_specs
    counts = {group.group_name: pod_count(group, targets[group.group_name]) for group in groups}
    running = bool(pods.live or pods.leaving or pods.orphans) or cluster.status.state == "ready"
    refusal = cluster_problem(cluster, settings, running=running)
    if not refusal and any(
        group.replicas is None for group in groups
    ):  # The spec alone understates its size.
        refusal = problem(cluster, metadata=(), spec=size.population_faults(cluster.spec, counts))
    surveyed = [] if refusal and size.excess(cluster.spec) else spec.groups(cluster.spec)
    latest = {name: revision(cluster, group) for name, group in surveyed}
    suspension = next_suspension(cluster, pods, observed.now)
    return Survey(
        cluster=cluster,
        observed=observed,
        settings=settings,
        pods=pods,
        suspension=suspension,
        problem=refusal,
        targets=targets,
        counts=counts,
        revisions=latest,
        outdated=revisions.outdated(pods, latest),
        streaks=_streaks(cluster, observed, pods, counts, latest)
        if latest and suspension is Suspension.NONE
        else {},
        rolls=rolls(cluster, pods, observed, targets, latest)
        if not refusal and suspension is Suspension.NONE
        else {},
    )


def remember(found: Survey) -> tuple[Survey, list[Action]]:
    """Writes down what a restart must not forget. The survey that it returns has that written."""
    cluster, settings = found.cluster, found.settings
    mode = auth.choose_mode(cluster, found.pods, settings)
    # The pods also bear their mode, so only the claim of a head must be written whatever it takes.
    optional = {
        keys.AUTH_MODE: auth.mode_to_record(cluster, mode, settings),
        keys.KEPT_AUTH_MODE: auth.mode_to_keep(cluster, found.pods, settings),
        keys.LIMIT_RANGE: bounds_to_note(cluster, found.observed.failures),
        keys.TOLERATED_REVISIONS: revisions.to_tolerate(cluster, found.outdated, found.revisions),
    }
    claim = head_claim.claim_notes(cluster, found.pods, found.observed.failures)
    notes = _fitting(cluster, optional, found.streaks) | claim
    changes = {key: value for key, value in notes.items() if cluster.annotations.get(key) != value}
    if changes or not optional.items() <= notes.items():
        annotations = {
            key: value
            for key, value in (cluster.annotations | changes | optional).items()
            if value is not None
        }
        metadata = cluster.metadata.model_copy(update={"annotations": annotations})
        found = replace(found, cluster=cluster.model_copy(update={"metadata": metadata}))
    return found, [patch_metadata(cluster, {"annotations": changes})] if changes else []


def _fitting(
    cluster: RayCluster, wanted: Mapping[str, str | None], streaks: dict[str, Streak]
) -> dict[str, str | None]:
    """Leaves out the notes that the cluster has no room for, since a refused note would stop the pass."""
    room = annotation_room(cluster, replacing=[*wanted, keys.POD_FAILURES])
    room -= head_claim.room_needed(cluster)
    notes: dict[str, str | None] = {}
    for key, value in wanted.items():
        size = len(key) + len(value) if value else 0
        notes[key] = value if size <= room else None
        room -= size if notes[key] else 0
    room = min(room - len(keys.POD_FAILURES), LARGEST_FAILURE_NOTE)
    return notes | {keys.POD_FAILURES: crash_loop.as_annotation(streaks, room)}


def _streaks(
    cluster: RayCluster, observed: ClusterState, pods: Members, counts: dict[str, int], latest: dict[str, str]
) -> dict[str, Streak]:
    recorded, streaks = crash_loop.recorded_streaks(cluster), {}
    for name, wanted in {names.HEAD_GROUP: 1, **counts}.items():
        if name == names.HEAD_GROUP:
            present = pods.heads[:1]
            dead = [pod for pod in present if is_spent(cluster, pod)]
        else:
            present = pods.workers.get(name, [])
            dead = list(filter(is_dead, present))
        recovered = sum(is_available(cluster, pod) for pod in present) >= wanted
        if streak := crash_loop.next_streak(
            recorded.get(name), dead, recovered=recovered, template=latest[name], now=observed.now
        ):
            streaks[name] = streak
    for failure in observed.failures:
        if (group := _group_to_pause(cluster, pods, failure)) in latest:
            streaks[group] = crash_loop.refused(
                streaks.get(group), failure, template=latest[group], now=observed.now
            )
    return streaks


def _group_to_pause(cluster: RayCluster, pods: Members, failure: Failure) -> str:
    if failure.code == REWRITTEN and isinstance(failure.action, Create):
        return str(failure.action.manifest["metadata"]["labels"].get(keys.GROUP))
    return names.HEAD_GROUP if pods.head is None and head_claim.refuses_claimed_head(cluster, failure) else ""
