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
    """Lets Ray's autoscaler end a cluster to which no driver is connected."""

    timeout_seconds: int
    """For how long no driver may be connected."""
    policy: Annotated[Literal["Suspend", "Delete"], Mark.DEFAULTED] = "Suspend"
    """Whether the autoscaler then sets `idleSuspend`, or deletes the cluster."""


class AutoscalerOptions(Model):
    """Adjusts Ray's autoscaler, and the sidecar of the head pod that runs it."""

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
    """How clients prove themselves to Ray."""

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
    """Keeps the state of Ray's Global Control Service (GCS) outside the head, so that it survives the pod."""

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
    """What an edit of a cluster's spec does to its pods."""

    type: Literal["", "Recreate", "None"] = ""
    """`Recreate` replaces every pod. With `None`, or absent, only pods created later see the edit."""


class TlsOptions(Model):
    """Mutual TLS between Ray's processes."""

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
    """Isolates the cluster's pods with NetworkPolicies."""

    mode: Annotated[Literal["DenyAll", "DenyAllIngress", "DenyAllEgress"], Mark.DEFAULTED] = "DenyAll"
    """Which directions are closed: both, incoming or outgoing."""
    head: NetworkPolicyRules | None = None
    """Exceptions for the head pod."""
    worker: NetworkPolicyRules | None = None
    """Exceptions for the worker groups that `workerGroups` does not name."""
    worker_groups: Annotated[tuple[WorkerGroupNetworkPolicy, ...], keyed_by("groupName")] = ()
    """Exceptions for single worker groups, in place of `worker`."""
