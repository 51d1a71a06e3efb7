"""What is observed of a RayService."""

from dataclasses import dataclass
from functools import cached_property

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.members import Members, members
from rayreconcile.reconcile.observation import Answer, Answered, NotAsked, Observation
from rayreconcile.reconcile.service.queries import ServeQuery, ServeReport
from rayreconcile_api.kubernetes import Pod, Service
from rayreconcile_api.traffic import EndpointSlice, Gateway, HttpRoute
from rayreconcile_api.v1 import RayCluster


@dataclass(frozen=True)
class ClusterView:
    """A cluster with its pods, and what its head says."""

    cluster: RayCluster
    pods: tuple[Pod, ...] = ()
    query: ServeQuery | None = None
    """None until a ready head has a dashboard to ask."""
    serve: Answer[ServeReport] = NotAsked()  # noqa: RUF009 (it is frozen)
    proxy: Answer[bool] = NotAsked()  # noqa: RUF009
    head_service: Service | None = None

    @property
    def name(self) -> str:
        return self.cluster.name

    @cached_property
    def members(self) -> Members:
        return members(self.cluster, self.pods)

    @property
    def report(self) -> ServeReport | None:
        return self.serve.value if isinstance(self.serve, Answered) else None

    @property
    def takes_requests(self) -> bool:
        """Whether a serve Service that selects the cluster finds a ready pod."""
        return any(pod.ready and pod.labels.get(keys.SERVE) == "true" for pod in self.members.live)


@dataclass(frozen=True, kw_only=True)
class ServiceState(Observation):
    """Objects are here by label or by name, whoever owns them."""

    clusters: tuple[ClusterView, ...] = ()
    leftover_pods: tuple[Pod, ...] = ()
    """Pods that have outlasted a cluster of the service. Only a suspension looks for them."""
    services: tuple[Service, ...] = ()
    endpoint_slices: tuple[EndpointSlice, ...] = ()
    gateway: Gateway | None = None
    route: HttpRoute | None = None
    gateway_fault: str = ""
    """Why those two could not be read, as when Gateway API is not installed."""
    shared_gateway: Gateway | None = None
    """The one that `gatewayRef` names. It is never also `gateway`, which the service may write."""
    shared_gateway_refusal: str = ""

    def cluster(self, name: str) -> ClusterView | None:
        return next((each for each in self.clusters if each.name == name), None)

    def service(self, name: str) -> Service | None:
        return next((each for each in self.services if each.name == name), None)
