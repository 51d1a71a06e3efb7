"""Describes a cluster to the batch scheduler, and hands its new pods to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from rayreconcile.actions import Action, Create
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.pod.manifests import head_template, worker_builder
from rayreconcile.reconcile.cluster.spec import pod_count, replica_target
from rayreconcile.reconcile.scheduling import Gang, PodSet, Scheduler
from rayreconcile.reconcile.scheduling.protocol import placed
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster


def cluster_gang(cluster: RayCluster, settings: Settings, targets: Mapping[str, int] | None = None) -> Gang:
    """`targets` are replicas by group. Without them the spec alone decides."""
    head = PodSet(name=names.HEAD_GROUP, spec=head_template(cluster, settings)["spec"])
    worker_pod = worker_builder(cluster, settings)
    workers = (
        PodSet(
            name=group.group_name,
            spec=worker_pod(group)["spec"],
            count=pod_count(group, targets[group.group_name] if targets else replica_target(group)),
            min_count=pod_count(group, group.min_replicas),
        )
        for group in cluster.spec.worker_group_specs
        if not group.suspend
    )
    return Gang(owner=cluster, pod_sets=(head, *workers), autoscaling=cluster.spec.enable_in_tree_autoscaling)


def place_pods(actions: Sequence[Action], gang: Gang, scheduler: Scheduler) -> list[Action]:
    placement = cache(partial(scheduler.place, gang))

    def place(action: Action) -> Action:
        if not (isinstance(action, Create) and action.resource == Pod.resource):
            return action
        pod_set = action.manifest["metadata"]["labels"][keys.GROUP]
        return replace(action, manifest=placed(action.manifest, placement(pod_set)))

    return list(map(place, actions))
