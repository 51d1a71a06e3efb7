"""What one pass knows, once the roles are settled."""

from dataclasses import dataclass, field

from rayreconcile.actions import Action
from rayreconcile.reconcile.problems import Problem
from rayreconcile.reconcile.service import applied, serve, spec
from rayreconcile.reconcile.service.applied import Applied
from rayreconcile.reconcile.service.revisions import fits
from rayreconcile.reconcile.service.roles import Roles
from rayreconcile.reconcile.service.serve import Progress
from rayreconcile.reconcile.service.state import ServiceState, Site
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

    def stored(self, site: Site) -> ServiceClusterStatus:
        """The cluster's block in the stored status, whichever role it had there."""
        blocks = (self.service.status.active_service_status, self.service.status.pending_service_status)
        return next((each for each in blocks if each.ray_cluster_name == site.name), ServiceClusterStatus())

    def known(self, site: Site) -> Applied | None:
        return applied.recall(site, self.stored(site).target_capacity)

    def follows_spec(self, site: Site) -> bool:
        """A Serve config may need the image that came with it, so a cluster on its way out gets no edits."""
        if self.problem or site is not self.roles.goal:
            return False
        matches = fits(self.service.spec.ray_cluster_config, site.cluster)
        return matches or not spec.may_replace(self.service, self.settings)

    def tend(self, site: Site, capacity: int | None) -> Progress:
        known, text = self.known(site), self.service.spec.serve_config_v2
        # A rollback cannot do without the old cluster, even if nobody knows its config any more.
        last_resort = self.roles.rolling_back and site is self.roles.active and not (known and known.text)
        offered = (self.follows_spec(site) or last_resort) and not serve.config_fault(text)
        return serve.tend(site, known, text if offered else "", capacity, self.observed.now)

    def keep(self, site: Site) -> Progress:
        known = self.known(site)
        return self.tend(site, known.capacity if known else None)


@dataclass(frozen=True)
class Plan:
    """What a strategy makes of a pass."""

    progress: dict[str, Progress]
    """By cluster."""
    actions: list[Action] = field(default_factory=list)
    waiting: str = ""
    """What keeps the goal from taking over."""
    obstacle: str = ""
    """Why requests cannot be led as the spec says."""
