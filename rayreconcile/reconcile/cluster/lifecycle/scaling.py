"""Decides which pods of a running cluster go, and which come."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain, groupby, islice

from rayreconcile.actions import Action, RecordEvent, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.health import (
    WAY_OUT,
    is_dead,
    is_over,
    is_overdue,
    still_awaited,
    warn_of_overdue,
    where,
)
from rayreconcile.reconcile.cluster.lifecycle import head, revisions, workers
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason, retire
from rayreconcile.reconcile.cluster.lifecycle.rolling import await_leavers
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension
from rayreconcile.reconcile.cluster.members import group_of, is_head
from rayreconcile.reconcile.cluster.pod.fault_tolerance import backend
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_builder
from rayreconcile.reconcile.cluster.validation.advice import advise_on_new_head
from rayreconcile.reconcile.phases import Lane, Phases
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import WorkerGroupSpec

PODS_OF_ALL_GROUPS = 1000
"""Once a pass has so many to create, further groups wait for the next."""

Lacking = list[tuple[WorkerGroupSpec, Iterator[workers.Labels]]]
"""The groups that are short of pods, with the index labels of each pod to create."""


def scale(found: Survey) -> Phases:
    """Fills the phases `retire` and `create`."""
    cluster, pods = found.cluster, found.pods
    if everything := revisions.recreate(cluster, pods, found.revisions):
        return Phases(retire=everything)

    deletes: list[Action] = []
    for name in sorted(pods.workers.keys() - found.targets.keys()):
        deletes += retire(pods.workers[name], Reason.GROUP_REMOVED, name)
    leaving: dict[str, list[Pod]] = {}
    for pod in pods.leaving:
        if not is_over(pod):
            leaving.setdefault(group_of(pod), []).append(pod)
    lacking: Lacking = []
    for group in cluster.spec.worker_group_specs:
        resize = workers.resize_group(found, group, leaving.get(group.group_name, []))
        deletes += resize.deletes
        if (first := next(resize.missing, None)) is not None:
            lacking.append((group, chain([first], resize.missing)))
    deletes += [*head.retire_heads(cluster, pods), *await_leavers(found.rolls.values())]
    return Phases(retire=deletes, create=_new_pods(found, lacking))


def _new_pods(found: Survey, lacking: Lacking) -> list[Action]:
    """No worker starts without a head, or one that is created first."""
    cluster, pods = found.cluster, found.pods
    new_workers = list(_new_workers(found, lacking)) if lacking else []
    if pods.head and not head.is_spent(cluster, pods.head):
        return new_workers
    if not head.may_replace_head(cluster) or not all(map(is_dead, pods.heads)):
        return []
    now, (blocking, lingering) = found.observed.now, _former_heads(found)
    # New workers would join a former head that still runs, so they wait as well.
    if (waiting := still_awaited([*blocking, *lingering], now)) is not None or blocking:
        return waiting or []
    if until := _paused_until(found, names.HEAD_GROUP):
        return [WakeAt(until)]
    return [*warn_of_overdue(lingering, now), *_new_head(found), *new_workers]


def stuck_head(found: Survey) -> str:
    """Why a running cluster gets no new head although the old one's time is up, if it does not."""
    if found.pods.head or found.problem or found.suspension is not Suspension.NONE:
        return ""
    for pod in _former_heads(found)[0]:
        if is_overdue(pod, found.observed.now):
            why = "two heads must not write to one store" if backend(found.cluster) else "both have one name"
            held = ", ".join(pod.metadata.finalizers)
            way_out = f"{WAY_OUT}. It also has the finalizers {held}" if held else WAY_OUT
            return f"The head pod {where(pod)} is stuck terminating. The next waits, since {why}. {way_out}"
    return ""


def _former_heads(found: Survey) -> tuple[list[Pod], list[Pod]]:
    if not any(map(is_head, found.pods.leaving)):
        return [], []
    successor = head_pod(found.cluster, found.settings)["metadata"].get("name", "")
    return head.former_heads(found.cluster, found.pods, successor)


def _new_head(found: Survey) -> list[Action]:
    manifest = _as_replacement(head_pod(found.cluster, found.settings), found, names.HEAD_GROUP)
    advice = advise_on_new_head(found.cluster, found.settings)
    if namesake := found.observed.head_namesake:
        manifest["metadata"] |= {"name": "", "generateName": f"{names.head_stem(found.cluster.name)}-"}
        message = f"The head gets a generated name, since another cluster has the pod {namesake.name}"
        advice.append(RecordEvent("Warning", "HeadPodNameInUse", message, "Create"))
    return [*advice, *head.create_head(found.cluster, manifest, found.observed)]


def _first_replica(missing: Iterator[workers.Labels]) -> Iterator[workers.Labels]:
    """All its hosts, since the next pass would remove a part of them."""
    name, hosts = next(groupby(missing, lambda labels: labels.get(keys.REPLICA_NAME)))
    return hosts if name else islice(hosts, 1)


def _new_workers(found: Survey, lacking: Lacking) -> Iterator[Action]:
    worker_pod = worker_builder(found.cluster, found.settings)
    taken = {pod.name for pod in found.observed.pods}
    failed = {each.action.lane for each in found.observed.failures}
    # Groups that keep being refused would use up every pass, so the others then get a replica each.
    refused = any(Lane.of_group(group.group_name) in failed for group, _ in lacking)
    room = PODS_OF_ALL_GROUPS
    for group, wanted in lacking:
        if until := _paused_until(found, group.group_name):
            yield WakeAt(until)
        elif room > (-PODS_OF_ALL_GROUPS if refused else 0):
            missing = list(wanted if room > 0 else _first_replica(wanted))
            room -= len(missing)
            shared = _as_replacement(worker_pod(group), found, group.group_name)
            fresh = names.fresh_names(shared["metadata"]["generateName"], found.observed.seed, taken)
            yield from workers.create_workers(group.group_name, shared, missing, fresh)


def _paused_until(found: Survey, group_name: str) -> datetime | None:
    streak = found.streaks.get(group_name)
    return streak.retry_at if streak and streak.retry_at and found.observed.now < streak.retry_at else None


def _as_replacement(manifest: Json, found: Survey, group_name: str) -> Json:
    if streak := found.streaks.get(group_name):
        manifest["metadata"]["annotations"][keys.EARLIER_FAILURES] = str(streak.deaths)
    return manifest
