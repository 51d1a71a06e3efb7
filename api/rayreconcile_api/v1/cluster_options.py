"""The optional features of a RayCluster, one group of options each."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from rayreconcile_api.base import Json, KubernetesType, Model
from rayreconcile_api.quantity import QuantityText
from rayreconcile_api.v1.common import (
    EnvVar,
    Keywords,
    Mark,
    ResourceRequirements,
    VolumeMount,
    core,
    keyed_by,
    rules,
)


def _networking(name: str) -> KubernetesType:
    return KubernetesType(f"io.k8s.api.networking.v1.{name}")


class IdleTerminationOptions(Model):
    """Lets Ray's autoscaler end a cluster to which no driver is connected.

    It needs `enableInTreeAutoscaling` and `autoscalerOptions.version: v2`. With `Suspend`, set `idleSuspend`
    to false to wake the cluster. The operator does that itself whenever an unfinished RayJob selects the
    cluster. With `Delete`, the autoscaler's Role may delete this one cluster, and the operator records the
    event `DeletedIdleRayCluster`.
    """

    timeout_seconds: int
    """For how long no driver may be connected."""
    policy: Annotated[Literal["Suspend", "Delete"], Mark.DEFAULTED] = "Suspend"
    """Whether the autoscaler then sets `idleSuspend`, or deletes the cluster."""


class AutoscalerOptions(Model):
    """Adjusts Ray's autoscaler, and the sidecar of the head pod that runs it.

    The head also gets `no-monitor=true`, and a ServiceAccount whose Role may read and patch the namespace's
    pods and RayClusters. With `idleTerminationOptions`, a new Role reaches only its own RayCluster. An
    existing Role keeps its rights. When the v2 autoscaler ends, the head is replaced only if it is fault
    tolerant, since running work would otherwise be lost. Other clusters get the Warning `AutoscalerEnded`.
    """

    version: Literal["", "v1", "v2"] = ""
    """Which of Ray's two autoscalers runs. Absent, Ray chooses. Before Ray 2.56, `v2` sets
    `restartPolicy: Never` on pods."""
    idle_timeout_seconds: int | None = None
    """How long a worker may sit idle before it is removed. Absent, Ray waits 60 seconds."""
    upscaling_mode: Literal["", "Default", "Aggressive", "Conservative"] = ""
    """`Conservative` limits how many workers start at once. The other two set no limit."""
    image: str = ""
    """The sidecar's image. Absent, that of the head's Ray container."""
    image_pull_policy: str = ""
    """When the sidecar's image is pulled. Absent, `IfNotPresent`."""
    command: tuple[str, ...] = ()
    """Replaces the sidecar's command."""
    args: tuple[str, ...] = ()
    """Replaces the sidecar's arguments."""
    env: tuple[EnvVar, ...] = ()
    """Variables added to the sidecar's environment."""
    env_from: tuple[Annotated[Json, core("EnvFromSource")], ...] = ()
    """ConfigMaps and Secrets whose keys are added to the sidecar's environment."""
    resources: ResourceRequirements | None = None
    """Replaces the sidecar's requests and limits, which are both 500m of CPU and 512Mi of memory."""
    security_context: Annotated[Json, core("SecurityContext")] | None = None
    """The sidecar's security context."""
    volume_mounts: tuple[VolumeMount, ...] = ()
    """Volumes of the head pod that the sidecar mounts too."""


class AuthOptions(Model):
    """How clients prove themselves to Ray.

    The mode in force is in the annotation `rayreconcile/auth-mode`, unless it is plain from the manifest:

    - `token` follows from `mode: token`, from `authOptions` without a mode on Ray 2.52 or later, and from no
      `authOptions` on Ray 2.61 or later.
    - `disabled` follows from `mode: disabled`, or from `RAY_AUTH_MODE=disabled` on the head. With
      `--default-auth-mode=disabled`, it is also the mode of every manifest that states no mode or variable.
    - `manual` follows from any other `RAY_AUTH_*` variable in `env`. Nothing is added to the pods, but with
      `authOptions: {}` the Secret is still made, for your variables to name.
    - `none` leaves an older or unknown `rayVersion` to Ray's own default.
    """

    mode: Literal["", "disabled", "token"] = ""
    """`token` makes Ray demand a token, and needs Ray 2.52 or later. `disabled` lets anyone in."""
    secret_name: str = ""
    """An existing Secret with the token under the key `auth_token`. Absent, one is generated."""
    enable_k8s_token_auth: bool = Field(False, alias="enableK8sTokenAuth")
    """Use service account tokens in place of a shared one. Needs mode `token` and Ray 2.55 or later."""


class RedisCredential(Model):
    """A user name or password, written out or referred to."""

    value: str = ""
    """The credential itself, visible to whoever can read this object."""
    value_from: Annotated[Json, core("EnvVarSource")] | None = None
    """Where the credential is kept, usually a key of a Secret."""


class GcsStorage(Model):
    """The volume that holds the GCS's RocksDB database."""

    claim_name: str = ""
    """An existing PersistentVolumeClaim, which is never changed. Absent, a claim is created."""
    size: QuantityText | None = None
    """The size of a created claim. Absent, 1Gi."""
    storage_class_name: str | None = None
    """The storage class of a created claim. Absent, Kubernetes' default class."""
    access_modes: tuple[str, ...] = ()
    """The access modes of a created claim. Absent, `ReadWriteOnce`."""
    sub_path: str = ""
    """The directory of the volume to use. Absent, its root."""
    deletion_policy: Literal["", "DeleteWithCluster", "Retain"] = ""
    """Whether a created claim outlives the cluster. Absent, it does not."""


class ActivePassiveHeadOptions(Model):
    """The election between an active head and a standby. As in KubeRay v1.8.0, no standby is made yet."""

    model_config = ConfigDict(
        json_schema_extra=rules(
            {
                "self.leaseDurationSeconds > self.renewDeadlineSeconds": (
                    "leaseDurationSeconds must be greater than renewDeadlineSeconds"
                ),
                "self.renewDeadlineSeconds > self.retryPeriodSeconds": (
                    "renewDeadlineSeconds must be greater than retryPeriodSeconds"
                ),
            }
        )
    )

    enabled: bool = False
    """Needs the gate `GCSFaultToleranceActivePassiveHead` and the Redis backend."""
    lease_duration_seconds: Annotated[int, Mark.DEFAULTED, Keywords(minimum=1)] = 15
    """How long a standby would wait before it takes the lead."""
    renew_deadline_seconds: Annotated[int, Mark.DEFAULTED, Keywords(minimum=1)] = 10
    """How long the active head would try to renew its lease."""
    retry_period_seconds: Annotated[int, Mark.DEFAULTED, Keywords(minimum=1)] = 2
    """The pause between two such tries."""


class GcsFaultToleranceOptions(Model):
    """Keeps the state of Ray's Global Control Service (GCS) outside the head, so that it survives the pod.

    When a cluster with Redis is deleted, a finalizer holds it until its head is gone and a Job has erased its
    keys. Each wait ends after 300 seconds, or the number in `ray.io/gcs-ft-deletion-timeout`. If the clean-up
    fails or times out, the cluster goes anyway, with a Warning. Keys that another cluster uses are left for
    the last one to erase, with the event `RedisCleanupSkipped`.

    Two heads would corrupt each other's state, so only the first cluster that names a storage namespace or a
    RocksDB claim gets it. Another gets the namespace `STATED-NAMESPACE-CLUSTER`, or a claim of 1Gi, even
    while the first is suspended. If the first is being deleted, the other waits for the stated name, unless
    the old head outlasts its grace period. A cluster that was running before the operator came keeps what it
    has. The choice lasts until the spec names something else and the head is replaced.

    Clusters count as using one Redis if their first addresses have the same host and port, in any watched
    namespace. A Service and its IP address count as two. An address from `valueFrom` matches any other in its
    Kubernetes namespace, and a storage namespace from `valueFrom` matches only the same `valueFrom`.
    """

    backend: Annotated[
        Literal["", "redis", "rocksdb"], Keywords(**rules({"self == oldSelf": "backend is immutable"}))
    ] = ""
    """Where the state goes. Absent, Redis. `rocksdb` needs the gate `GCSFaultToleranceEmbeddedStorage`."""
    redis_address: str = ""
    """Redis' host and port, after `rediss://` for TLS."""
    redis_username: RedisCredential | None = None
    """The user that Ray logs in to Redis as."""
    redis_password: RedisCredential | None = None
    """The password that Ray logs in to Redis with."""
    external_storage_namespace: str = ""
    """Tells this cluster's keys from others in the same Redis. Absent, the cluster's UID."""
    storage: GcsStorage | None = None
    """The volume of the `rocksdb` backend."""
    active_passive_head_options: ActivePassiveHeadOptions | None = None
    """Checked and stored, and so far without effect."""


class CollectorOptions(Model):
    """The sidecar that uploads a pod's logs and events."""

    image: str = ""
    """The collector's image. Absent, that of the operator's `--collector-image`."""
    image_pull_policy: str = ""
    """When the image is pulled. Absent, `IfNotPresent`."""
    env: tuple[EnvVar, ...] = ()
    """The collector's settings. `STORAGE_BACKEND` must be one of them."""
    resources: ResourceRequirements | None = None
    """Replaces the collector's requests (50m of CPU, 64Mi of memory) and limits (200m, 256Mi)."""
    security_context: Annotated[Json, core("SecurityContext")] | None = None
    """The collector's security context."""


class HistoryServerOptions(Model):
    """Saves logs and events for Ray's history server."""

    collector_options: CollectorOptions | None = None
    """The collector that is added to every pod."""


class IngressOptions(Model):
    """Shapes the Ingress in front of the dashboard."""

    host: str = ""
    """The host name that is routed. Absent, every name."""
    path: str = ""
    """The path that is routed. Absent, `/`."""
    path_type: Literal["", "Exact", "Prefix", "ImplementationSpecific"] = ""
    """How requests are matched against the path. Absent, `Prefix`."""
    tls: tuple[Annotated[Json, _networking("IngressTLS")], ...] = ()
    """Copied to the Ingress's `spec.tls`."""


class UpgradeStrategy(Model):
    """What an edit of a cluster's spec does to its pods.

    Under `Recreate`, only an edit that changes a running pod counts. Sizes, bounds, new groups, tolerations,
    scheduling gates, idle timeouts, Ingress and Service options and the spelling of quantities do not. Nor do
    edits from before `Recreate` was set, or changes of the operator's own configuration.
    """

    type: Literal["", "Recreate", "None"] = ""
    """`Recreate` replaces every pod. With `None`, or absent, only pods created later see the edit."""


class TlsOptions(Model):
    """Mutual TLS between Ray's processes.

    Each cluster gets an authority of its own, which lasts ten years, and all of it is deleted with the
    cluster. The Issuer `ray-selfsigned-issuer-CLUSTER` signs the Certificate `ray-ca-certificate-CLUSTER`.
    With that, the Issuer `ray-ca-issuer-CLUSTER` signs `ray-head-cert-CLUSTER` and `ray-worker-cert-CLUSTER`,
    whose Secrets are `ray-head-secret-CLUSTER` and `ray-worker-secret-CLUSTER`.

    Containers that talk to Ray mount their Secret at `/etc/ray/tls`, and get `RAY_USE_TLS`,
    `RAY_TLS_SERVER_CERT`, `RAY_TLS_SERVER_KEY` and `RAY_TLS_CA_CERT`. A spec that sets one of these is
    invalid.

    The events `MTLSCertsNotReady` and `MTLSPKIReady` say whether pods are held back, and
    `MTLSCertificatesUpdated` that an address was added. The Warning `MTLSFailedToReconcile` reports a refused
    write or a name that is taken, and `MTLSCertificateExpiringSoon` a Certificate with under 24 hours left or
    a pod that is 75 days old. After TLS is turned off, `MTLSCertificatesUnused` gives the command that
    removes the leftovers, which the operator's role cannot delete.
    """

    enabled: bool = False
    """Have cert-manager issue certificates, and make Ray use them."""


class NetworkPolicyRules(Model):
    """Traffic that is allowed besides that between the cluster's own pods."""

    ingress_rules: tuple[Annotated[Json, _networking("NetworkPolicyIngressRule")], ...] = ()
    """Allowed incoming traffic."""
    egress_rules: tuple[Annotated[Json, _networking("NetworkPolicyEgressRule")], ...] = ()
    """Allowed outgoing traffic. DNS is blocked unless a rule allows it."""


class WorkerGroupNetworkPolicy(NetworkPolicyRules):
    """The traffic allowed to one worker group."""

    group_name: str
    """The worker group that these rules are for."""


class NetworkPolicyOptions(Model):
    """Isolates the cluster's pods with NetworkPolicies.

    The operator keeps the policies `CLUSTER-head` and `CLUSTER-workers-GROUP`, and undoes edits to them. A
    removed group's policy is deleted after its last pod, and removing `networkPolicy` deletes them all at
    once. If another owner has a policy of such a name, no pod is created, and the cluster gets the Warning
    `NetworkPolicyNameCollision`.
    """

    mode: Annotated[Literal["DenyAll", "DenyAllIngress", "DenyAllEgress"], Mark.DEFAULTED] = "DenyAll"
    """Which directions are closed: both, incoming or outgoing."""
    head: NetworkPolicyRules | None = None
    """Exceptions for the head pod."""
    worker: NetworkPolicyRules | None = None
    """Exceptions for the worker groups that `workerGroups` does not name."""
    worker_groups: Annotated[tuple[WorkerGroupNetworkPolicy, ...], keyed_by("groupName")] = ()
    """Exceptions for single worker groups, in place of `worker`."""
