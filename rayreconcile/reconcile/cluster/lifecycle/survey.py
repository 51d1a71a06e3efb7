"""What one pass concludes from the spec and the pods, before it decides anything."""

from dataclasses import dataclass, replace

from rayreconcile.actions import Action
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.lifecycle import crash_loop, head_claim, revisions
from rayreconcile.reconcile.cluster.lifecycle.crash_loop import Streak
from rayreconcile.reconcile.cluster.lifecycle.head import is_spent
from rayreconcile.reconcile.cluster.lifecycle.replicas import replica_targets
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension, next_suspension
from rayreconcile.reconcile.cluster.members import Members, is_dead, members
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.pod.revision import revision
from rayreconcile.reconcile.cluster.spec import pod_count
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.cluster.validation import cluster_problem, size
from rayreconcile.reconcile.ownership import patch_metadata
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
    suspension = next_suspension(cluster, pods)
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
    )


def remember(found: Survey) -> tuple[Survey, list[Action]]:
    """Writes down what a restart must not forget. The survey that it returns has that written."""
    cluster, settings = found.cluster, found.settings
    mode = auth.choose_mode(cluster, found.pods, settings)
    notes = {
        keys.AUTH_MODE: auth.mode_to_record(cluster, mode, settings),
        keys.POD_FAILURES: crash_loop.as_annotation(found.streaks),
        keys.TOLERATED_REVISIONS: revisions.to_tolerate(cluster, found.outdated, found.revisions),
        **head_claim.claim_notes(cluster, found.pods, found.observed.failures),
    }
    changes = {key: value for key, value in notes.items() if cluster.annotations.get(key) != value}
    if not changes:
        return found, []
    annotations = {key: value for key, value in (cluster.annotations | changes).items() if value is not None}
    metadata = cluster.metadata.model_copy(update={"annotations": annotations})
    annotated = cluster.model_copy(update={"metadata": metadata})
    return replace(found, cluster=annotated), [patch_metadata(cluster, {"annotations": changes})]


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
        recovered = sum(pod.ready for pod in present) >= wanted
        if streak := crash_loop.next_streak(
            recorded.get(name), dead, recovered=recovered, template=latest[name], now=observed.now
        ):
            streaks[name] = streak
    for failure in observed.failures:
        if pods.head is None and head_claim.refuses_claimed_head(cluster, failure):
            cause, template = f"cannot create the pod: {failure.message}", latest[names.HEAD_GROUP]
            streaks[names.HEAD_GROUP] = crash_loop.refused(cause, template=template, now=observed.now)
    return streaks
