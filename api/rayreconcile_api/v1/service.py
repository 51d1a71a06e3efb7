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
    """A Gateway that someone else manages, and which must accept routes from the service's namespace."""

    name: _Subdomain
    """The Gateway's name."""
    namespace: Annotated[str, Keywords(maxLength=63, pattern=f"^{_LABEL}$")] = ""
    """The Gateway's namespace. Absent, that of the service."""
    section_name: _Subdomain = ""
    """The name of the listener to use. Absent, any."""
    port: Annotated[int | None, Keywords(minimum=1, maximum=65535)] = None
    """The port of the listener to use. Absent, any."""


class ClusterUpgradeOptions(Model):
    """The pace of an incremental upgrade."""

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
    """The applications to serve, and the cluster to serve them on."""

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
    """What the operator last saw of a service."""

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
