"""What one pass knows, once the roles are settled."""

from dataclasses import dataclass, field

from rayreconcile.actions import Action
from rayreconcile.reconcile.problems import Problem
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.clusters.in_place import can_serve
from rayreconcile.reconcile.service.clusters.roles import Roles
from rayreconcile.reconcile.service.serve import applied, config
from rayreconcile.reconcile.service.serve.applied import AppliedConfig
from rayreconcile.reconcile.service.serve.config import Progress
from rayreconcile.reconcile.service.state import ClusterView, ServiceState
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.v1 import RayService, ServiceClusterStatus


@dataclass(frozen=True)
class Survey:
    service: RayService
    observed: ServiceState
    settings: Settings
    roles: Roles
    problem: Problem | None = None

    @property
    def incremental(self) -> bool:
        return spec.is_incremental(self.service, self.settings)

    def stored(self, view: ClusterView) -> ServiceClusterStatus:
        """The cluster's block in the stored status, whichever role it had there."""
        blocks = (self.service.status.active_service_status, self.service.status.pending_service_status)
        return next((each for each in blocks if each.ray_cluster_name == view.name), ServiceClusterStatus())

    def known(self, view: ClusterView) -> AppliedConfig | None:
        return applied.recall(view, self.stored(view).target_capacity, self.noted(view))

    def noted(self, view: ClusterView) -> AppliedConfig | None:
        return applied.recorded(self.service, view.cluster)

    def follows_spec(self, view: ClusterView) -> bool:
        """A Serve config may need the image that came with it, so a cluster on its way out gets no edits."""
        if self.problem or view is not self.roles.goal:
            return False
        return can_serve(self.service, view.cluster) or not spec.may_replace(self.service, self.settings)

    def apply_config(self, view: ClusterView, capacity: int | None) -> Progress:
        known, text = self.known(view), self.service.spec.serve_config_v2
        # A rollback cannot do without the old cluster, even if nobody knows its config any more.
        last_resort = self.roles.rolling_back and view is self.roles.active and not (known and known.text)
        offered = (self.follows_spec(view) or last_resort) and not config.config_fault(text)
        return config.apply_config(view, known, text if offered else "", capacity, self.observed.now)

    def keep(self, view: ClusterView) -> Progress:
        known = self.known(view)
        return self.apply_config(view, known.capacity if known else None)


@dataclass(frozen=True)
class Rollout:
    """What a strategy makes of a pass."""

    progress: dict[str, Progress]
    """By cluster."""
    actions: list[Action] = field(default_factory=list)
    waiting: str = ""
    """What keeps the goal from taking over."""
    obstacle: str = ""
    """Why requests cannot be led as the spec says."""
