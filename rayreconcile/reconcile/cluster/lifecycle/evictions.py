"""How many pods of each group an eviction must leave, and whether Kubernetes has been told so."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.health import obstacle
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension
from rayreconcile.reconcile.conditions import condition
from rayreconcile.reconcile.policy import policy_of
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Condition, find_condition
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec

EVICTIONS_LIMITED = "EvictionsLimited"
BUDGETS_REFUSED = "BudgetsRefused"
PROXY_PATIENCE = timedelta(minutes=1)
"""How long a service's new worker may take to start Ray and, if it gets a Serve replica, its proxy."""


def limited_groups(cluster: RayCluster) -> list[str]:
    """Those whose options ask for a budget."""
    head = [names.HEAD_GROUP] if policy_of(cluster).protect_head else []
    groups = cluster.spec.worker_group_specs
    return head + [each.group_name for each in groups if policy_of(cluster, each).disruption_budget]


def may_have_budgets(cluster: RayCluster, settings: Settings) -> bool:
    """The condition is stored before the first budget, and outlasts the last. So others need no watch."""
    noted = find_condition(cluster.status.conditions, EVICTIONS_LIMITED) is not None
    return noted or not settings.gates.ray_cluster_status_conditions


def budget_name(cluster: RayCluster, group_name: str) -> str:
    """The suffix keeps it apart from users' own budgets, and from those of a similar cluster and group."""
    stem = names.worker_prefix(cluster.name, group_name).removesuffix("worker-")
    return stem + next(names.fresh_names(f"{cluster.name}/{group_name}/", seed=0)).rpartition("/")[2]


def must_stay(found: Survey) -> dict[str, int]:
    """By group, the ready pods that an eviction must leave. Groups without a budget are left out."""
    if found.suspension is not Suspension.NONE:
        return {}
    workers = {each.group_name: each for each in found.cluster.spec.worker_group_specs}
    return {
        name: 1 if name == names.HEAD_GROUP else _workers_to_keep(found, workers[name])
        for name in limited_groups(found.cluster)
    }


def _workers_to_keep(found: Survey, group: WorkerGroupSpec) -> int:
    """Any one pod takes its whole replica with it, so as many pods may be evicted as replicas may go."""
    allowance, replicas = policy_of(found.cluster, group).disruption_budget, found.targets[group.group_name]
    assert allowance
    if allowance.of(replicas) >= replicas:
        return 0
    spare = sum(time <= found.observed.now for time in spare_times(found, group.group_name))
    return max(found.counts[group.group_name] - spare - allowance.of(replicas), 0)


def spare_times(found: Survey, group_name: str) -> Iterator[datetime]:
    return filter(None, (spare_from(found.cluster, pod) for pod in found.pods.workers.get(group_name, ())))


def spare_from(cluster: RayCluster, pod: Pod) -> datetime | None:
    """From when a service's worker counts as sound, and unready only because it has no Serve replica."""
    if spec.origin(cluster) != "RayService" or pod.ready or pod.status.phase != "Running" or obstacle(pod):
        return None
    times = (pod.metadata.creation_timestamp, *(each.last_transition_time for each in pod.status.conditions))
    since = max(filter(None, times), default=None)
    return since + PROXY_PATIENCE if since else None


def evictions_limited(found: Survey) -> list[Condition]:
    """Nothing for a cluster that neither wants a budget nor has one."""
    stored, observed = find_condition(found.cluster.status.conditions, EVICTIONS_LIMITED), found.observed
    if found.problem and found.suspension is Suspension.NONE:
        return [stored] if stored else []
    wanted, present = must_stay(found).keys(), {each.labels.get(keys.GROUP) for each in observed.budgets}
    had_access = stored is not None and stored.reason != BUDGETS_REFUSED  # So some may be left to delete.
    if observed.budgets_refusal and (wanted or had_access):
        reason = "BudgetsUnreadable" if had_access else BUDGETS_REFUSED
        return [condition(EVICTIONS_LIMITED, False, reason, refusal_message(observed.budgets_refusal))]
    if wanted != present:
        return [condition(EVICTIONS_LIMITED, False, "UpdatingBudgets")]
    return [condition(EVICTIONS_LIMITED, True, "BudgetsInPlace")] if wanted else []


def refusal_message(refusal: str) -> str:
    return (
        "The PodDisruptionBudgets cannot be kept. That takes get, list, watch, create, patch and delete on "
        f"poddisruptionbudgets.policy, which KubeRay's role lacks: {refusal}"
    )
