"""The operator's configuration file."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictBool, StrictFloat, StrictInt

from rayreconcile_api.base import Model
from rayreconcile_api.templates import Container, EnvVar

# A label written as `key:` is null, which Kubernetes reads as an empty string.
_Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class NodeEventForwarderConfiguration(Model):
    """Which events about nodes are repeated on the clusters that run there. An empty list means all."""

    enabled: StrictBool = False
    sources: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


class Configuration(Model):
    """What `rayreconcile operator --config` reads. `docs/reference.md` describes each key."""

    api_version: Literal["config.ray.io/v1alpha1"] = "config.ray.io/v1alpha1"
    kind: Literal["Configuration"] = "Configuration"

    watch_namespace: str = ""
    reconcile_concurrency: StrictInt = 0
    qps: StrictFloat | None = None
    burst: StrictInt | None = None
    use_kubernetes_proxy: StrictBool = False
    batch_scheduler: str = ""
    enable_batch_scheduler: StrictBool = False
    delete_ray_job_after_job_finishes: StrictBool = False
    """Has the same effect as `DELETE_RAYJOB_CR_AFTER_JOB_FINISHES=true`."""
    collector_image: str = ""
    allowed_node_labels: tuple[str, ...] = ()
    node_event_forwarder: NodeEventForwarderConfiguration = Field(
        default_factory=NodeEventForwarderConfiguration
    )

    enable_leader_election: StrictBool = True
    leader_election_namespace: str = ""
    metrics_addr: str = ""
    probe_addr: str = ""
    enable_metrics: StrictBool = False

    log_file: str = ""
    log_file_encoder: str = ""
    log_stdout_encoder: str = ""

    head_sidecar_containers: tuple[Container, ...] = ()
    """Containers that are added to each new head pod."""
    worker_sidecar_containers: tuple[Container, ...] = ()
    """Containers that are added to each new worker pod."""
    default_container_envs: tuple[EnvVar, ...] = ()
    """Variables for the Ray containers that do not set them."""
    default_pod_labels: dict[str, _Text] = Field(default_factory=dict)
    """Labels for the pods that lack them."""
    default_pod_annotations: dict[str, _Text] = Field(default_factory=dict)
    """Annotations for the pods that lack them."""
