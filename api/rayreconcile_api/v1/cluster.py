"""RayCluster: a head pod and groups of worker pods."""

from typing import Annotated, Literal

from pydantic import Field

from rayreconcile_api.base import Model, Resource, Time
from rayreconcile_api.quantity import QuantityText
from rayreconcile_api.v1.cluster_options import (
    AuthOptions,
    AutoscalerOptions,
    GcsFaultToleranceOptions,
    HistoryServerOptions,
    IdleTerminationOptions,
    IngressOptions,
    NetworkPolicyOptions,
    TlsOptions,
    UpgradeStrategy,
)
from rayreconcile_api.v1.common import (
    API_VERSION,
    Conditions,
    Int64,
    Keywords,
    ManagedBy,
    Mark,
    PodTemplate,
    RayObject,
    ServiceTemplate,
    keyed_by,
)


class GroupSpec(Model):
    """What the head and a worker group have in common."""

    template: Annotated[PodTemplate, Mark.REQUIRED] = Field(default_factory=PodTemplate)
    """The group's pods. Ray runs in the first container."""
    ray_start_params: dict[str, str] = Field(default_factory=dict)
    """Options of `ray start`, named without their leading dashes."""
    resources: dict[str, str] = Field(default_factory=dict)
    """The Ray resources that each pod offers, such as `CPU`, `GPU`, `memory` or a name of your own."""
    labels: dict[str, str] = Field(default_factory=dict)
    """Labels of each Ray node, which its pod carries too."""


class HeadGroupSpec(GroupSpec):
    """The head pod, and the ways to reach it."""

    service_type: str = ""
    """The type of the head's Service. Absent or `ClusterIP`, the Service is headless."""
    head_service: ServiceTemplate | None = None
    """The base of the head's Service. The operator sets its selector and adds Ray's ports."""
    enable_ingress: bool = False
    """Expose the dashboard through an Ingress, or a Route on OpenShift."""
    ingress_options: IngressOptions | None = None
    """The host, path and certificates of that Ingress."""


class ScaleGate(Model):
    """One controller's notice that a group cannot grow at present."""

    type: str
    """Names the gate and its owner, such as `example.com/quota`."""


class ScaleStrategy(Model):
    """Chooses which workers go when a group shrinks."""

    workers_to_delete: tuple[str, ...] = ()
    """Names of pods to delete. Ray's autoscaler writes this list and clears it."""
    scale_gate: Annotated[tuple[ScaleGate, ...], keyed_by("type")] = ()
    """Notices for an autoscaler. The operator keeps them and does not act on them."""


class NodeFieldRef(Model):
    """A field of the node that a pod runs on."""

    field_path: Annotated[str, Keywords(minLength=1)]
    """`metadata.labels['KEY']`, where KEY is among the operator's allowed node labels."""


class LabelRefSource(Model):
    """Where the value of a Ray label comes from."""

    node_ref: NodeFieldRef
    """The node's label."""


class LabelRef(Model):
    """A Ray label whose value is that of a label of the pod's node."""

    name: Annotated[str, Keywords(maxLength=317)] = ""
    """The Ray label's key. Absent, that of the node's label."""
    value_from: LabelRefSource
    """The source of the value."""


class WorkerGroupSpec(GroupSpec):
    """Workers that are alike and scale together."""

    group_name: str
    """The group's name, unique in its cluster."""
    replicas: int | None = None
    """How many replicas to run. Absent, the group keeps its size, within its minimum and maximum."""
    min_replicas: Annotated[int, Mark.REQUIRED, Mark.DEFAULTED] = 0
    """The fewest replicas to run, whatever `replicas` says."""
    max_replicas: Annotated[int, Mark.REQUIRED, Mark.DEFAULTED] = 2**31 - 1
    """The most replicas to run, whatever `replicas` says."""
    num_of_hosts: Annotated[int, Mark.DEFAULTED] = 1
    """The pods in one replica, which are created and deleted together."""
    idle_timeout_seconds: int | None = None
    """Overrides the autoscaler's idle timeout for this group. Needs autoscaler v2."""
    priority: Annotated[int, Mark.DEFAULTED] = 0
    """Ranks the group among those the autoscaler could grow. Needs autoscaler v2 and Ray 2.56 or later."""
    scale_strategy: ScaleStrategy = Field(default_factory=ScaleStrategy)
    """The workers to remove."""
    suspend: bool = False
    """Delete the group's pods and create no more. Not allowed with autoscaling."""
    label_refs: tuple[LabelRef, ...] = ()
    """Labels of each pod's node that become Ray labels. Needs the gate `NodeLabelDelivery` and webhooks."""


class RayClusterSpec(Model):
    """The cluster that is wanted."""

    head_group_spec: Annotated[HeadGroupSpec, Mark.REQUIRED] = Field(default_factory=HeadGroupSpec)
    """The head pod."""
    worker_group_specs: Annotated[tuple[WorkerGroupSpec, ...], keyed_by("groupName")] = ()
    """The groups of worker pods."""
    ray_version: str = ""
    """The version of Ray in the images, which decides the features and defaults that apply."""
    suspend: bool = False
    """Delete every pod, and create none until this is false again."""
    idle_suspend: bool = False
    """Suspends the cluster in a way that Kueue does not undo. Ray's autoscaler sets it."""
    idle_termination_options: IdleTerminationOptions | None = None
    """Ends an idle cluster. Needs autoscaler v2 and Ray 2.60 or later. Not allowed in a job or a service."""
    managed_by: ManagedBy | None = None
    """The controller in charge. The operator acts only if this is absent or `ray.io/kuberay-operator`."""
    enable_in_tree_autoscaling: bool = False
    """Run Ray's autoscaler beside the head, and let it set each group's `replicas`."""
    autoscaler_options: AutoscalerOptions | None = None
    """Settings of that autoscaler."""
    head_service_annotations: dict[str, str] = Field(default_factory=dict)
    """Annotations of the head's Service."""
    auth_options: AuthOptions | None = None
    """Authentication. Absent, a new cluster gets a token if its `rayVersion` demands one by default."""
    gcs_fault_tolerance_options: GcsFaultToleranceOptions | None = None
    """Lets the cluster survive the loss of its head. Even an empty object turns this on."""
    upgrade_strategy: UpgradeStrategy | None = None
    """Whether an edit of this spec replaces running pods."""
    history_server_options: HistoryServerOptions | None = None
    """Collection of logs and events. Needs the gate `RayClusterHistoryServer`."""
    tls_options: TlsOptions | None = None
    """Encryption between pods. Needs the gate `RayClusterMTLS`."""
    network_policy: NetworkPolicyOptions | None = None
    """Network isolation. Needs the gate `RayClusterNetworkPolicy`."""


class HeadInfo(Model):
    """Where the head is."""

    pod_name: str = ""
    """The name of the head pod."""
    pod_ip: str = Field("", alias="podIP")
    """The address of the head pod."""
    service_name: str = ""
    """The name of the head's Service."""
    service_ip: str = Field("", alias="serviceIP")
    """The address of the head's Service, or of the pod if the Service is headless."""


class RayClusterStatus(Model):
    """What the operator last saw of a cluster."""

    state: str = ""
    """`ready` or `suspended`, or absent before either. The conditions say more."""
    reason: str = ""
    """Why the cluster is in that state."""
    conditions: Conditions = ()
    """Such as `HeadPodReady`, `RayClusterProvisioned`, `RayClusterSuspended` and `ReplicaFailure`."""
    head: HeadInfo = Field(default_factory=HeadInfo)
    """The head's pod and Service."""
    endpoints: dict[str, str] = Field(default_factory=dict)
    """The port numbers of the head's Service, by name."""
    desired_worker_replicas: int = 0
    """The worker pods that should exist."""
    min_worker_replicas: int = 0
    """The fewest worker pods that the groups allow."""
    max_worker_replicas: int = 0
    """The most worker pods that the groups allow."""
    available_worker_replicas: int = 0
    """The worker pods that are running."""
    ready_worker_replicas: int = 0
    """The worker pods that are running and ready."""
    desired_cpu: QuantityText = Field("0", alias="desiredCPU")
    """The CPU that the templates of the head and the wanted workers ask for in all."""
    desired_memory: QuantityText = "0"
    """The memory that they ask for in all."""
    desired_gpu: QuantityText = Field("0", alias="desiredGPU")
    """The GPUs that they ask for in all."""
    desired_tpu: QuantityText = Field("0", alias="desiredTPU")
    """The TPUs that they ask for in all."""
    total_resources: dict[str, QuantityText] = Field(default_factory=dict)
    """All that they ask for, with the sidecars that the operator adds. KubeRay's CRD lacks this field."""
    group_replicas: dict[str, int] = Field(default_factory=dict)
    """The size that each group is to have, which it keeps if `replicas` is then left out of a manifest.
    KubeRay's CRD lacks this field."""
    state_transition_times: dict[str, Time] = Field(default_factory=dict)
    """When the cluster last entered each state."""
    last_update_time: Annotated[Time | None, Keywords(nullable=True)] = None
    """When this status was written."""
    observed_generation: Int64 = 0
    """The `metadata.generation` that this status describes."""


class RayCluster(RayObject):
    """A Ray cluster: one head pod and any number of worker groups."""

    resource = Resource(API_VERSION, "RayCluster", "rayclusters")
    kind: Literal["RayCluster"] = "RayCluster"
    spec: RayClusterSpec = Field(default_factory=RayClusterSpec)
    """The cluster that is wanted."""
    status: RayClusterStatus = Field(default_factory=RayClusterStatus)
    """The cluster as last seen."""
