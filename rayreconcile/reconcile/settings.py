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
    ray_job_deletion_policy: bool = True
    ray_multi_host_indexing: bool = True
    ray_service_incremental_upgrade: bool = True
    ray_cron_job: bool = False
    sidecar_submitter_restart: bool = False
    ray_cluster_mtls: bool = False
    ray_cluster_network_policy: bool = False
    gcs_fault_tolerance_embedded_storage: bool = False
    ray_cluster_history_server: bool = False
    kubernetes_was: bool = False
    node_label_delivery: bool = False
    ray_node_event_forwarder: bool = False
    gcs_fault_tolerance_active_passive_head: bool = False


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Read once at start. `docs/operator.md` gives the flag or variable behind each field."""

    gates: FeatureGates = FeatureGates()
    cluster_domain: str = "cluster.local"
    scheduler: Scheduler | None = None
    """The batch scheduler of every cluster and job."""

    init_container_injection: bool = True
    probes_injection: bool = True
    redis_cleanup: bool = True
    random_pod_delete: bool = False
    head_cluster_ip_service: bool = False
    deterministic_head_pod_name: bool = False
    login_shell: bool = False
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
    submitter_shell: bool = False
    """Let the submitter's shell read a job's entrypoint and options, as KubeRay does."""
    delete_job_after_finish: bool = False
    job_transition_grace: timedelta = timedelta(seconds=300)
    job_status_check_timeout: timedelta = timedelta(seconds=300)


DEFAULTS = Settings()
