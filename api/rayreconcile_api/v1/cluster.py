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
    """The head pod, and the ways to reach it.

    Ports that the container does not declare follow the start parameters `port`, `dashboard-port`,
    `ray-client-server-port` and `metrics-export-port`. An existing head Service only gains missing
    annotations and source ranges. Any other edit of it gets a Warning, and applies once you delete the
    Service.

    Only one cluster at a time can have a fixed name or address:

    - With a `headService.metadata.name` that is taken, a cluster makes no pods until it is free, and gets the
      Warning `HeadServiceNameInUse`. A RayService cannot state this name.
    - With a head pod name that is taken, the head gets a generated one, and the Warning `HeadPodNameInUse`.
    - With an Ingress host and path that are taken, the Ingress waits, with the Warning `IngressHostInUse`.
    - A node port, `clusterIP`, `externalIPs`, `loadBalancerIP` or well-known address annotation goes to a
      RayService's `NAME-head-svc`, and to the own Service of a RayJob's cluster. The other copy is a
      `ClusterIP` if it cannot have the load balancer's address, because that may be all that keeps it
      private.
    """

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
    """A Ray label whose value is that of a label of the pod's node.

    A group with `labelRefs` is invalid if:

    - the gate or the webhooks are off, or `rayVersion` is absent or below 2.45;
    - a Ray key is invalid, repeated, or also among the group's `labels`;
    - it has `labels-file` in `rayStartParams`, or the variable `RAY_NODE_LABELS_JSON`;
    - it starts Ray itself, by `ray.io/overwrite-container-cmd` or a command with `ray start`.

    The labels are those that the node had when the pod was bound, so a template that states `nodeName` gets
    none. They reach Ray through the pod's annotation `ray.io/node-labels` and a file in `/tmp`, which must be
    writable. If a label is taken off the allowed list, a running cluster is kept up, and only that group's
    new workers fail.
    """

    name: Annotated[str, Keywords(maxLength=317)] = ""
    """The Ray label's key. Absent, that of the node's label."""
    value_from: LabelRefSource
    """The source of the value."""


class WorkerGroupSpec(GroupSpec):
    """Workers that are alike and scale together.

    A limit on `google.com/tpu`, `aws.amazon.com/neuroncore`, or `huawei.com/npu` and `huawei.com/Ascend…`
    becomes Ray's resource `TPU`, `neuron_cores` or `NPU`, and so does such a key in `resources`. Names that
    end in `-memory` or `-core` are not NPUs. A lower-case `cpu` or `gpu` in `resources`, and `numOfHosts: 0`,
    get a Warning.

    A terminating worker is replaced at once. Its successor gets another replica index while the old pod may
    still run, so the indices can have gaps. An edit of `numOfHosts` replaces all of the group's replicas at
    once.
    """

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
    """The cluster that is wanted.

    A name that Kubernetes would refuse in a derived object makes the spec invalid. That covers `groupName`,
    the names and labels of Services, the head pod's name, the labels of templates, the names of Ray's ports,
    `secretName` and `claimName`. A group that wants no pods, a bad Ingress host and a cluster that already
    runs only get the Warning `InvalidName`. A setting that has no effect gets the Warning `SettingIgnored`.
    """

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
    """What the operator last saw of a cluster.

    `state` stays `ready` when pods are lost, because Kueue reads it as holding quota. The conditions tell the
    present. Counts may be written up to five seconds late.

    - `Ready`, `Reconciling` and `Stalled` give the overall health.
    - `SpecValid` is false while the spec breaks a rule. The pods are then left alone, except to suspend.
    - `HeadPodReady` and `WorkersReady` give the cause when they are false, such as `Unschedulable`.
    - `RayClusterProvisioned` is true once all pods have been ready since the last start.
    - `RayClusterSuspending` is true while pods are going, and `RayClusterSuspended` once the last is gone or
      past its deletion deadline. For a sleeping cluster its reason is `RayClusterIdleSuspended` or
      `RayClusterMaxAgeSuspended`.
    - `ReplicaFailure` appears when the API server refuses to create or delete a pod.
    - `PodsUpToDate` is false while a pod predates an edit of its group. Its reason is `RollingUpdate`,
      `RollingUpdateHalted`, `CannotRoll`, or `SpecChanged` for a group that has no `rolling-update`.
    - `WorkersCanDrain` appears if a template states a grace period. It is false with `PodsPredateDrain` for
      pods that were made before that, or by KubeRay or release 0.1. It is false with `TemplatePreventsDrain`
      if the `preStop` hook runs `ray stop`, the template has both its own command and its own hook, the drain
      variable is not a positive number, or `rayVersion` is below 2.10.
    - `EvictionsLimited` is true once the wanted disruption budgets exist. The reasons `BudgetsRefused` and
      `BudgetsUnreadable` name rights that the operator lacks.
    - `Expiring` is true with `Idle` or `MaxAge`, and its message says when the cluster will end. It is false
      with `InUse`, `ActivityUnknown`, `Suspended`, `Invalid` or `Asleep`.
    - `QuotaHeld` tells whether a sleeping cluster still holds quota in Kueue. It is true with `Releasing`,
      with `CannotDeactivateWorkload` if the operator lacks the right, and with `MultiKueue` if the Workload
      must be deactivated on the manager. It is false with `Released`, `Requeuing` or `CannotRequeue`.
    """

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
