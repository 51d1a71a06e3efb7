"""How many pods of each group an eviction must leave, and whether Kubernetes has been told so."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.health import deletion_deadline, is_over
from rayreconcile.reconcile.cluster.lifecycle.rolling import is_available
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension
from rayreconcile.reconcile.cluster.members import group_of
from rayreconcile.reconcile.conditions import condition
from rayreconcile.reconcile.policy import policy_of
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.meta import Condition, find_condition
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec

EVICTIONS_LIMITED = "EvictionsLimited"
BUDGETS_REFUSED = "BudgetsRefused"
PROXY_PATIENCE = timedelta(minutes=1)
"""A service's new worker that is about to get a Serve replica looks like a spare one for up to so long."""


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
    name, allowance = group.group_name, policy_of(found.cluster, group).disruption_budget
    assert allowance
    # With autoscaling, lowering `replicas` removes no worker.
    size = max(found.counts[name], len(found.pods.workers.get(name, ())))
    replicas = size // max(group.num_of_hosts, 1)
    now, allowed = found.observed.now, allowance.of(replicas)
    if allowed >= replicas:
        return 0
    spare = sum(time <= now for time in _spare_times(found, name))
    draining = sum(time > now for time in _drain_deadlines(found, name))
    return max(size - spare - max(allowed - draining, 0), 0)


def next_change(found: Survey, group_name: str) -> datetime | None:
    """When a group's budget changes although no pod does."""
    times = (*_spare_times(found, group_name), *_drain_deadlines(found, group_name))
    return min((time for time in times if time > found.observed.now), default=None)


def _spare_times(found: Survey, group_name: str) -> Iterator[datetime]:
    """From when each available worker that is not Ready counts as merely without a Serve replica."""
    for pod in found.pods.workers.get(group_name, ()):
        if is_available(found.cluster, pod) and not pod.ready:
            changes = (each.last_transition_time for each in pod.status.conditions)
            if since := max(filter(None, (pod.metadata.creation_timestamp, *changes)), default=None):
                yield since + PROXY_PATIENCE


def _drain_deadlines(found: Survey, group_name: str) -> Iterator[datetime]:
    """A service's worker keeps its turn while it drains, as a successor is Ready before its replicas are."""
    leaving = found.pods.leaving if spec.origin(found.cluster) == "RayService" else ()
    draining = (pod for pod in leaving if group_of(pod) == group_name and not is_over(pod))
    return filter(None, map(deletion_deadline, draining))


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
