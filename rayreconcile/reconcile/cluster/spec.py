"""Facts about a cluster that follow from its manifest alone."""

from rayreconcile.reconcile import names
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.templates import Container
from rayreconcile_api.v1 import RayCluster, RayClusterSpec
from rayreconcile_api.v1.cluster import GroupSpec

DEFAULT_GCS_PORT = "6379"
DEFAULT_DASHBOARD_PORT = 8265
DEFAULT_SERVE_PORT = 8000
DEFAULT_AGENT_PORT = 52365
METRICS_PORT = 8080


def groups(spec: RayClusterSpec) -> list[tuple[str, GroupSpec]]:
    """The head's group and then the workers', each with its name."""
    workers = ((group.group_name, group) for group in spec.worker_group_specs)
    return [(names.HEAD_GROUP, spec.head_group_spec), *workers]


def ray_container(group: GroupSpec) -> Container:
    """The first container. A template without one gives an empty one, which validation then refuses."""
    return next(iter(group.template.spec.containers), None) or Container(name="")


def origin(cluster: RayCluster) -> str:
    """The kind that the cluster was made for."""
    kind = cluster.labels.get(names.ORIGIN_KIND, "")
    return kind if kind in ("RayJob", "RayService") else "RayCluster"


def head_service_name(cluster: RayCluster) -> str:
    custom = cluster.spec.head_group_spec.head_service
    return (custom and custom.metadata.name) or f"{cluster.name}-head-svc"


def head_host(cluster: RayCluster, settings: Settings) -> str:
    return f"{head_service_name(cluster)}.{cluster.namespace}.svc.{settings.cluster_domain}"


def gcs_port(spec: RayClusterSpec) -> str:
    return spec.head_group_spec.ray_start_params.get("port", DEFAULT_GCS_PORT)


def port_parameter(group: GroupSpec, name: str, default: int) -> int:
    written = group.ray_start_params.get(name, "")
    return int(written) if written.isdecimal() and len(written) <= 5 else default


def common_labels(cluster: RayCluster) -> dict[str, str]:
    return {names.CLUSTER: cluster.name, **names.APP_LABELS}
