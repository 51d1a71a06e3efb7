"""Limits evictions with a PodDisruptionBudget for each group, and keeps node autoscalers off the head."""

from collections.abc import Iterator
from datetime import timedelta

from rayreconcile.actions import Action, Create, Delete, Patch, RecordEvent, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.lifecycle import evictions
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import policy_of
from rayreconcile_api.base import Json
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster

SUBJECT = "PodDisruptionBudget"
LOOK_AGAIN = timedelta(minutes=1)
"""Nothing reports that a right has been granted."""

_HEAD_MARKS = {keys.SAFE_TO_EVICT: "false", keys.DO_NOT_DISRUPT: "true"}


def limit_evictions(found: Survey) -> list[Action]:
    """A cluster that runs with an invalid spec keeps what it has, so that a typo lifts no protection."""
    if found.suspension is not Suspension.NONE:
        return list(_keep_budgets(found))
    if found.problem:
        return []
    protected = policy_of(found.cluster).protect_head
    marks = (each for head in found.pods.heads for each in mark_head(head, protected=protected))
    return [*marks, *_keep_budgets(found)]


def _keep_budgets(found: Survey) -> Iterator[Action]:
    cluster, observed, wanted = found.cluster, found.observed, evictions.must_stay(found)
    if observed.budgets_refusal:
        if wanted:
            message = evictions.refusal_message(observed.budgets_refusal)
            yield RecordEvent("Warning", evictions.BUDGETS_REFUSED, message)
            yield WakeAt(observed.now + LOOK_AGAIN)
        return
    if not evictions.may_have_budgets(cluster, found.settings):
        return
    stored = {each.name: each for each in observed.budgets}
    for group, minimum in wanted.items():
        name = evictions.budget_name(cluster, group)
        yield from _ensure(cluster, name, group, minimum, stored.pop(name, None))
        if later := evictions.next_change(found, group):
            yield WakeAt(later)
    for unwanted in (each for each in stored.values() if not each.terminating):
        yield Delete(unwanted.ref, subject=SUBJECT, lane=Lane.of_object(unwanted.name))


def _ensure(
    cluster: RayCluster, name: str, group: str, minimum: int, stored: PodDisruptionBudget | None
) -> list[Action]:
    """For pods whose owner has no scale subresource, Kubernetes honours only a whole `minAvailable`."""
    is_head, lane = group == names.HEAD_GROUP, Lane.of_object(name)
    role = {keys.NODE_TYPE: "head"} if is_head else {keys.NODE_TYPE: "worker", keys.GROUP: group}
    wanted: Json = {"minAvailable": minimum, "selector": {"matchLabels": {keys.CLUSTER: cluster.name} | role}}
    # A broken worker must not hold up a drain. A head that fails its probe for a while still holds the work.
    whole = wanted | ({} if is_head else {"unhealthyPodEvictionPolicy": "AlwaysAllow"})
    labels = spec.common_labels(cluster) | {keys.GROUP: group}
    if stored is None:
        manifest = child_manifest(PodDisruptionBudget, child_metadata(cluster, name, labels), spec=whole)
        return [Create(PodDisruptionBudget.resource, manifest, subject=SUBJECT, lane=lane)]
    if (
        cluster.owns(stored)
        and wanted.items() <= stored.spec.items()
        and labels.items() <= stored.labels.items()
    ):
        return []
    # One that another cluster of this name has left, as after a restore, becomes this one's.
    changes: list[Json] = [
        {"op": "add", "path": "/metadata/labels", "value": stored.labels | labels},
        {"op": "add", "path": "/metadata/ownerReferences", "value": [cluster.as_owner()]},
        {"op": "add", "path": "/spec", "value": whole},
    ]
    return [Patch(stored.ref, changes, lane=lane)]


def mark_head(head: Pod, *, protected: bool) -> list[Patch]:
    """What the template or somebody else has put there is neither changed nor removed."""
    added = _HEAD_MARKS.keys() & head.annotations.get(keys.HEAD_MARKS, "").split(",")
    absent = {key: value for key, value in _HEAD_MARKS.items() if key not in head.annotations}
    changes: Json = {}
    if protected and absent:
        changes = absent | {keys.HEAD_MARKS: ",".join(sorted(added | absent.keys()))}
    elif added and not protected:
        changes = dict.fromkeys((*sorted(added), keys.HEAD_MARKS))
    lane = Lane.of_object(head.name)
    return [Patch(head.ref, {"metadata": {"annotations": changes}}, lane=lane)] if changes else []
