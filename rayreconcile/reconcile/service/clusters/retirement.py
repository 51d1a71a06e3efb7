"""Deletes the clusters that a service has no more use for."""

from collections.abc import Collection
from datetime import datetime, timedelta

from rayreconcile.actions import Action, Delete, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.ownership import remove_finalizer
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.service.notes import annotate, noted_time, rounded_up
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile_api.base import timestamp
from rayreconcile_api.v1 import RayCluster, RayService

FINALIZER = "ray.io/rayservice-finalizer"
DEFAULT_DELAY_SECONDS = 60


def own_clusters(service: RayService, observed: ServiceState) -> list[RayCluster]:
    return [view.cluster for view in observed.clusters if service.owns(view.cluster)]


def retire(
    service: RayService, observed: ServiceState, *, roles: Collection[str], reachable: Collection[str] = ()
) -> list[Action]:
    """The delay is for requests under way, so it begins only when no new one can reach the cluster."""
    spare = [each for each in own_clusters(service, observed) if each.name not in roles]
    if service.spec.ray_cluster_config.suspend:  # Their quota is about to go to others.
        return delete_clusters(spare, "the service's clusters are suspended")
    idle = (each for each in spare if each.name not in reachable and not each.terminating)
    return [action for cluster in idle for action in _expire(service, cluster, observed.now)]


def finalize(service: RayService, observed: ServiceState) -> list[Action]:
    clusters = own_clusters(service, observed)
    if clusters and "orphan" not in service.metadata.finalizers:
        return delete_clusters(clusters, "the service is being deleted")
    return remove_finalizer(service, FINALIZER)


def delete_clusters(clusters: list[RayCluster], reason: str) -> list[Action]:
    """Not in the foreground, which would take the Secret and the account that the Redis clean-up needs."""
    return [
        Delete(each.ref, subject="RayCluster", reason=reason, lane=Lane.of_object(each.name))
        for each in clusters
        if not each.terminating
    ]


def _expire(service: RayService, cluster: RayCluster, now: datetime) -> list[Action]:
    if deadline := noted_time(cluster, keys.DELETE_AFTER):
        return [WakeAt(deadline)] if now < deadline else delete_clusters([cluster], "it was retired")
    stated = service.spec.ray_cluster_deletion_delay_seconds
    delay = timedelta(seconds=DEFAULT_DELAY_SECONDS if stated is None else stated)
    return [annotate(cluster, {keys.DELETE_AFTER: timestamp(rounded_up(now + delay))})]
