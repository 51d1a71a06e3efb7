"""What the operator's flags, feature gates and environment tell the reconcilers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from rayreconcile.reconcile.scheduling import Scheduler
from rayreconcile_api.templates import Container, EnvVar


@dataclass(frozen=True, kw_only=True)
class FeatureGates:
    """KubeRay's gates. Those that are on by default are beta, the others alpha."""

    ray_cluster_status_conditions: bool = True
    """A RayCluster's status has conditions."""
    ray_job_deletion_policy: bool = True
    """Allows a RayJob's `deletionStrategy`, and a worker group's `suspend`."""
    ray_multi_host_indexing: bool = True
    """The hosts of a replica come and go together, and have index labels."""
    ray_service_incremental_upgrade: bool = True
    """Allows upgrades in steps, through the Gateway API."""
    ray_cron_job: bool = False
    """Runs the RayCronJob controller."""
    sidecar_submitter_restart: bool = False
    """A sidecar submitter may restart. The operator exits on a Kubernetes older than 1.35."""
    ray_cluster_mtls: bool = False
    """Allows `tlsOptions`, which needs cert-manager."""
    ray_cluster_network_policy: bool = False
    """Allows `networkPolicy`."""
    gcs_fault_tolerance_embedded_storage: bool = False
    """Allows the `rocksdb` backend."""
    ray_cluster_history_server: bool = False
    """Allows `historyServerOptions`."""
    kubernetes_was: bool = False
    """Uses Kubernetes' own gang scheduling. It cannot be combined with a batch scheduler."""
    node_label_delivery: bool = False
    """Allows `labelRefs`."""
    ray_node_event_forwarder: bool = False
    """Allows `--enable-node-event-forwarder`."""
    gcs_fault_tolerance_active_passive_head: bool = False
    """Allows `activePassiveHeadOptions`, which is checked but makes no standby head."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Read once at start. `docs/reference.md` gives the flag or variable behind each field."""

    gates: FeatureGates = FeatureGates()
    cluster_domain: str = "cluster.local"
    """The DNS suffix of Services."""
    scheduler: Scheduler | None = None
    """The batch scheduler of every cluster and job."""

    init_container_injection: bool = True
    """Workers wait for the head in an init container."""
    probes_injection: bool = True
    """Ray containers get default probes."""
    redis_cleanup: bool = True
    """Deleting a fault-tolerant cluster erases its keys from Redis."""
    random_pod_delete: bool = False
    """The operator picks workers to remove even when autoscaling is on."""
    head_cluster_ip_service: bool = False
    """The head's Service has a cluster IP. Otherwise it is headless."""
    deterministic_head_pod_name: bool = False
    """The head pod's name has no random suffix."""
    login_shell: bool = False
    """Generated commands run in a login shell."""
    use_routes: bool = False
    """Expose dashboards through OpenShift Routes in place of Ingresses."""
    cert_manager: bool = False
    """Whether the API server serves cert-manager's kinds."""
    default_auth_mode: Literal["token", "disabled"] = "token"
    """For a manifest that states no mode and has no head to read, on a Ray that wants tokens by default."""
    collector_image: str = "quay.io/kuberay/collector:v1.8.0"
    """For a `collectorOptions` that names none."""
    allowed_node_labels: tuple[str, ...] = ()
    """The keys of the node labels that `labelRefs` may name."""
    webhooks_served: bool = True
    """False only in a running operator that has them off. A preview cannot know."""

    head_sidecar_containers: tuple[Container, ...] = ()
    worker_sidecar_containers: tuple[Container, ...] = ()
    default_container_envs: tuple[EnvVar, ...] = ()
    default_pod_labels: Mapping[str, str] = field(default_factory=dict)
    default_pod_annotations: Mapping[str, str] = field(default_factory=dict)

    zero_downtime: bool = True
    """A RayService that states no upgrade strategy upgrades onto a new cluster."""
    submitter_shell: bool = False
    """Let the submitter's shell read a job's entrypoint and options, as KubeRay does."""
    delete_job_after_finish: bool = False
    """`shutdownAfterJobFinishes` deletes the RayJob too."""
    job_transition_grace: timedelta = timedelta(seconds=300)
    """How long a submitter may still run after its job has ended."""
    job_status_check_timeout: timedelta = timedelta(seconds=300)
    """How long Ray may be silent about a job before the RayJob fails."""


DEFAULTS = Settings()
