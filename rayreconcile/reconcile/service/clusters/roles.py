"""Decides which cluster is active and which is pending."""

from dataclasses import dataclass, replace

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.clusters.in_place import can_serve, groups_to_roll
from rayreconcile.reconcile.service.clusters.revisions import Relation, relation
from rayreconcile.reconcile.service.state import ClusterView, ServiceState
from rayreconcile.reconcile.service.status import ROLLING_BACK
from rayreconcile.reconcile.service.traffic.services import selected_by
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.meta import is_true
from rayreconcile_api.v1 import RayCluster, RayService


@dataclass(frozen=True)
class Roles:
    active: ClusterView | None = None
    pending: ClusterView | None = None
    awaited: str = ""
    """The name of a pending cluster that does not exist yet."""
    rolling_back: bool = False

    @property
    def active_name(self) -> str:
        return self.active.name if self.active else ""

    @property
    def pending_name(self) -> str:
        return self.pending.name if self.pending else self.awaited

    @property
    def clusters(self) -> list[ClusterView]:
        return [view for view in (self.active, self.pending) if view]

    @property
    def goal(self) -> ClusterView | None:
        """The cluster that is to serve in the end."""
        return self.pending if self.pending_name and not self.rolling_back else self.active


def stored_roles(service: RayService, observed: ServiceState) -> Roles:
    """A cluster that is going, gone or somebody else's has lost its role."""
    active = service.status.active_service_status.ray_cluster_name
    pending = service.status.pending_service_status.ray_cluster_name
    usable = {view.name: view for view in observed.clusters if _usable(service, view.cluster)}
    if not (active or pending):
        return _recovered(service, observed, list(usable.values()))
    awaited = "" if observed.cluster(pending) else pending
    rolling_back = is_true(service.status.conditions, ROLLING_BACK)
    return Roles(usable.get(active), usable.get(pending), awaited, rolling_back)


def next_roles(service: RayService, roles: Roles, observed: ServiceState, settings: Settings) -> Roles:
    """How the spec changes the roles. Promotion comes before this."""
    config, active, pending = service.spec.ray_cluster_config, roles.active, roles.pending
    incremental, may_replace = spec.is_incremental(service, settings), spec.may_replace(service, settings)
    fresh = next(
        names.fresh_names(f"{service.name}-", observed.seed, {each.name for each in observed.clusters})
    )
    if config.suspend and (active or pending):
        return roles  # Kueue edits the templates as it suspends, and again when it admits.
    # A suspended cluster serves nothing, so no strategy has anything to protect in it.
    if active and active.cluster.spec.suspend and not can_serve(service, active.cluster):
        active = None
    if active and pending and incremental and not pending.cluster.spec.suspend:
        return replace(roles, rolling_back=_rolls_back(service, active, pending, roles.rolling_back))
    if pending and _is_still_wanted(service, active, pending):
        return Roles(active, pending)
    if active and can_serve(service, active.cluster):
        return Roles(active)
    if active and not may_replace:
        return Roles(active, pending, roles.awaited)
    return Roles(active, awaited=roles.awaited or fresh)


def _rolls_back(service: RayService, active: ClusterView, pending: ClusterView, already: bool) -> bool:
    config = service.spec.ray_cluster_config
    if relation(config, active.cluster) is Relation.SAME:
        return already or relation(config, pending.cluster) is not Relation.SAME
    return not _is_still_wanted(service, active, pending)


def _is_still_wanted(service: RayService, active: ClusterView | None, pending: ClusterView) -> bool:
    """If a roll would do for either cluster, it is for the one that serves."""
    if active and groups_to_roll(service, pending.cluster):
        return not can_serve(service, active.cluster)
    return can_serve(service, pending.cluster)


def _usable(service: RayService, cluster: RayCluster) -> bool:
    labelled = spec.origin_labels(service.name).items() <= cluster.labels.items()
    orphan = cluster.controller is None and labelled and keys.CLUSTER_HASH in cluster.annotations
    return (service.owns(cluster) or orphan) and not cluster.terminating


def _recovered(service: RayService, observed: ServiceState, views: list[ClusterView]) -> Roles:
    """After a restore without status, the Services still show which cluster serves."""
    views = sorted((each for each in views if keys.DELETE_AFTER not in each.cluster.annotations), key=_age)
    fronts = (spec.serve_service_name(service), spec.head_service_name(service))
    served = (selected_by(observed.service(name)) for name in fronts)
    active = next((view for name in served for view in views if view.name == name), None)
    younger = (view for view in reversed(views) if not active or _age(view) >= _age(active))
    return Roles(active, next((view for view in younger if view is not active), None))


def _age(view: ClusterView) -> float:
    created = view.cluster.metadata.creation_timestamp
    return created.timestamp() if created else 0
