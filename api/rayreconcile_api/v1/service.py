"""RayService: Ray Serve applications, on clusters that are replaced without downtime."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from rayreconcile_api.base import Model, Resource, Time
from rayreconcile_api.v1.cluster import RayClusterSpec, RayClusterStatus
from rayreconcile_api.v1.common import (
    API_VERSION,
    Conditions,
    Int64,
    Keywords,
    ManagedBy,
    Mark,
    RayObject,
    ServiceTemplate,
    rules,
)

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_Subdomain = Annotated[str, Keywords(minLength=1, maxLength=253, pattern=rf"^{_LABEL}(\.{_LABEL})*$")]

# An empty class with no reference is the operator's to refuse, since objects were stored with one.
ONE_GATEWAY = (
    "has(self.gatewayRef) ? !has(self.gatewayClassName) || size(self.gatewayClassName) == 0"
    " : has(self.gatewayClassName)"
)


class GatewayReference(Model):
    """A Gateway that someone else manages, and which must accept routes from the service's namespace.

    The operator never writes this Gateway, but must be able to list and watch Gateways in its namespace. The
    route matches `/` on every host name, so give each service a listener of its own.

    If the Gateway is missing, cannot be read or refuses the route, the condition `SpecApplied` says so, and
    an upgrade waits. When you name another Gateway, the former one keeps the route until the new one accepts
    it.
    """

    name: _Subdomain
    """The Gateway's name."""
    namespace: Annotated[str, Keywords(maxLength=63, pattern=f"^{_LABEL}$")] = ""
    """The Gateway's namespace. Absent, that of the service."""
    section_name: _Subdomain = ""
    """The name of the listener to use. Absent, any."""
    port: Annotated[int | None, Keywords(minimum=1, maximum=65535)] = None
    """The port of the listener to use. Absent, any."""


class ClusterUpgradeOptions(Model):
    """The pace of an incremental upgrade.

    Capacity is Serve's `target_capacity`. The new cluster's groups start at `minReplicas`, and its autoscaler
    grows them. Requests move only while its applications are `RUNNING`, and capacity moves only once the
    gateway has accepted the present weights. The HTTPRoute `NAME-httproute` splits the requests between a
    `ClusterIP` Service for each cluster.

    During a rollback, restoring the new spec calls it off, and a third spec waits for it to end. Requests do
    not go back to an old cluster that cannot take them: delete that cluster, and the new one takes over. A
    cluster that cannot be reached is not shrunk, so the surge may then be exceeded. When the strategy
    changes, the former Service or Gateway is deleted once the new one works.
    """

    model_config = ConfigDict(
        json_schema_extra=rules({ONE_GATEWAY: "give exactly one of gatewayClassName and gatewayRef"})
    )

    gateway_class_name: str = ""
    """The class of the Gateway that is created to split traffic between the two clusters."""
    gateway_ref: GatewayReference | None = None
    """An existing Gateway to use, in place of `gatewayClassName`."""
    step_size_percent: int
    """The share of traffic that moves in one step."""
    interval_seconds: int
    """The pause between two steps."""
    max_surge_percent: Annotated[int, Mark.DEFAULTED] = 100
    """How much capacity the new cluster gains at a time, before the old one gives up as much."""


class RayServiceUpgradeStrategy(Model):
    """What an edit of a service's cluster does."""

    type: str = ""
    """`NewCluster` switches to a new cluster at once, `NewClusterWithIncrementalUpgrade` in steps, and `None`
    never. Absent, `NewCluster`, unless the operator has `ENABLE_ZERO_DOWNTIME=false`."""
    cluster_upgrade_options: ClusterUpgradeOptions | None = None
    """The steps of `NewClusterWithIncrementalUpgrade`."""


class RayServiceSpec(Model):
    """The applications to serve, and the cluster to serve them on.

    Requests go to the head container's ports named `serve` or `serve-*`, or to 8000 if it declares no port.
    The head takes requests while its proxy answers, and ten seconds of silence take it out.

    `NAME-head-svc` has the spec and annotations of the head's Service. A serve Service that states no type
    inherits `serviceType`, and as a `LoadBalancer` also the annotations, `loadBalancerSourceRanges`,
    `loadBalancerClass` and `allocateLoadBalancerNodePorts`. Existing Services are corrected, and made anew
    for another `loadBalancerClass`, which may give them a new address.
    """

    ray_cluster_config: Annotated[RayClusterSpec, Mark.REQUIRED] = Field(default_factory=RayClusterSpec)
    """The spec of every cluster that the service creates."""
    serve_config_v2: str = ""
    """Ray Serve's config of one or more applications, as YAML text."""
    upgrade_strategy: RayServiceUpgradeStrategy | None = None
    """How an edit of `rayClusterConfig` is rolled out."""
    serve_service: ServiceTemplate | None = None
    """The base of the Service that carries requests to the applications."""
    exclude_head_pod_from_serve_svc: bool = False
    """Send no requests to the head pod."""
    ray_cluster_deletion_delay_seconds: Annotated[int | None, Keywords(minimum=0)] = None
    """How long a replaced cluster is kept. Absent, 60 seconds."""
    suspend: bool = False
    """Delete the service's clusters, and create none until this is false again."""
    managed_by: ManagedBy | None = None
    """The controller in charge. The operator acts only if this is absent or `ray.io/kuberay-operator`."""
    service_unhealthy_second_threshold: int | None = None
    """Deprecated, and without effect."""
    deployment_unhealthy_second_threshold: int | None = None
    """Deprecated, and without effect."""


class ServeDeploymentStatus(Model):
    """What Ray Serve reports of one deployment."""

    status: str = ""
    """Such as `UPDATING`, `HEALTHY` or `UNHEALTHY`."""
    message: str = ""
    """Serve's explanation."""


class ApplicationStatus(Model):
    """What Ray Serve reports of one application."""

    status: str = ""
    """Such as `DEPLOYING`, `RUNNING` or `DEPLOY_FAILED`."""
    message: str = ""
    """Serve's explanation."""
    serve_deployment_statuses: dict[str, ServeDeploymentStatus] = Field(default_factory=dict)
    """The application's deployments, by name."""


class ServiceClusterStatus(Model):
    """One of a service's clusters, and the applications on it."""

    ray_cluster_name: str = ""
    """The cluster's name."""
    ray_cluster_status: RayClusterStatus = Field(default_factory=RayClusterStatus)
    """A copy of the cluster's status."""
    application_statuses: dict[str, ApplicationStatus] = Field(default_factory=dict)
    """The applications, by name."""
    target_capacity: int | None = None
    """With incremental upgrades, the percentage of Serve's replicas that this cluster runs."""
    traffic_routed_percent: int | None = None
    """With incremental upgrades, the percentage of requests that this cluster gets."""
    last_traffic_migrated_time: Time | None = None
    """When that percentage last changed."""


class RayServiceStatus(Model):
    """What the operator last saw of a service.

    - `Ready` is true while a pod takes requests and the spec is valid, also during an upgrade. It is absent
      while the service is suspended on purpose. `Reconciling` and `Stalled` say whether the spec is met.
    - `SpecApplied` is true when the active cluster is the one that the spec describes. Otherwise its reason
      is `AwaitingCluster`, `UpgradesDisabled`, `ClusterDiffers`, `CannotRoute`, `WriteFailed`,
      `UpdatingCluster`, `RollingUpdate` or `RollingUpdateHalted`.
    - `ServeConfigApplied` is true when Ray has `serveConfigV2` and has not failed to deploy it. Otherwise its
      reason is `InvalidServeConfig`, `ServeConfigRejected`, `DeployFailed`, `SendFailed`, `HeadNotReady` or
      `DashboardUnreachable`.
    - `UpgradeInProgress` and `RollbackInProgress` say what an upgrade or a rollback waits for.
    - `PodsUpToDate` appears with `rolling-update`, and says how far each group has rolled.
    - `Suspending` is true while objects are going, and `Suspended` once the last is gone.
    """

    conditions: Conditions = ()
    """Such as `Ready`, `UpgradeInProgress` and `RollbackInProgress`."""
    service_status: str = ""
    """`Running` while the `Ready` condition is true, and otherwise absent."""
    num_serve_endpoints: int = 0
    """The pods that are ready for requests."""
    active_service_status: ServiceClusterStatus = Field(default_factory=ServiceClusterStatus)
    """The cluster that serves."""
    pending_service_status: ServiceClusterStatus = Field(default_factory=ServiceClusterStatus)
    """The cluster that is being prepared to take over."""
    last_update_time: Time | None = None
    """When this status was written."""
    observed_generation: Int64 = 0
    """The `metadata.generation` that this status describes."""


class RayService(RayObject):
    """Ray Serve applications behind one Service, kept available while their cluster is replaced."""

    resource = Resource(API_VERSION, "RayService", "rayservices")
    kind: Literal["RayService"] = "RayService"
    spec: RayServiceSpec = Field(default_factory=RayServiceSpec)
    """The service that is wanted."""
    status: RayServiceStatus = Field(default_factory=RayServiceStatus)
    """The service as last seen."""
