"""Decides which pods of a running cluster go, and which come."""

from collections.abc import Iterator
from datetime import datetime

from rayreconcile.actions import Action, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.lifecycle import head, revisions, workers
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.members import is_dead
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_builder
from rayreconcile.reconcile.cluster.validation.advice import advise_on_new_head
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import WorkerGroupSpec


def scale(found: Survey) -> tuple[list[Action], list[Action]]:
    """The deletes, which wait for nothing, and the creates, which need the cluster's other objects."""
    cluster, pods = found.cluster, found.pods
    if everything := revisions.recreate(cluster, pods, found.revisions):
        return everything, []

    deletes: list[Action] = []
    for name in sorted(pods.workers.keys() - found.targets.keys()):
        deletes += workers.delete_workers(
            name, pods.workers[name], f"the group {name} is no longer in the spec"
        )
    lacking: list[tuple[WorkerGroupSpec, list[workers.Labels]]] = []
    for group in cluster.spec.worker_group_specs:
        present, target = pods.workers.get(group.group_name, []), found.targets[group.group_name]
        resize = workers.resize_group(cluster, group, present, target, found.observed, found.settings)
        deletes += resize.deletes
        if resize.missing:
            lacking.append((group, resize.missing))
    new_workers = list(_new_workers(found, lacking)) if lacking else []
    deletes += head.retire_heads(cluster, pods)

    if pods.head and not head.is_spent(cluster, pods.head):
        return deletes, new_workers
    if not head.may_replace_head(cluster) or not all(map(is_dead, pods.heads)):
        return deletes, []
    if (waiting := head.await_former_head(cluster, pods, found.observed.now)) is not None:
        return deletes, waiting
    return deletes, [*_new_head(found), *new_workers]


def _new_head(found: Survey) -> list[Action]:
    if until := _paused_until(found, names.HEAD_GROUP):
        return [WakeAt(until)]
    manifest = _as_replacement(head_pod(found.cluster, found.settings), found, names.HEAD_GROUP)
    return [*advise_on_new_head(found.cluster), *head.create_head(found.cluster, manifest, found.observed)]


def _new_workers(
    found: Survey, lacking: list[tuple[WorkerGroupSpec, list[workers.Labels]]]
) -> Iterator[Action]:
    worker_pod = worker_builder(found.cluster, found.settings)
    taken = {pod.name for pod in found.observed.pods}
    for group, missing in lacking:
        if until := _paused_until(found, group.group_name):
            yield WakeAt(until)
        else:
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
