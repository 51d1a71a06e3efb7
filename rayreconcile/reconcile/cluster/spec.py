"""Facts about a cluster that follow from its manifest alone."""

import re
from collections.abc import Sequence

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.templates import Container
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, WorkerGroupSpec
from rayreconcile_api.v1.cluster import GroupSpec

DEFAULT_GCS_PORT = "6379"
DEFAULT_DASHBOARD_PORT = 8265
DEFAULT_SERVE_PORT = 8000
DEFAULT_AGENT_PORT = 52365
METRICS_PORT = 8080
ALL_OF_IPV4 = "0.0.0.0"

_VERSION = re.compile(r"v?(\d{1,9})\.(\d{1,9})", re.ASCII)
PORT_PARAMETERS = {
    "client": ("ray-client-server-port", 10001),
    "dashboard": ("dashboard-port", DEFAULT_DASHBOARD_PORT),
    "gcs-server": ("port", int(DEFAULT_GCS_PORT)),
    "metrics": ("metrics-export-port", METRICS_PORT),
}
"""By the name of a port: the start parameter that moves it, and its usual number."""


def groups(spec: RayClusterSpec) -> list[tuple[str, GroupSpec]]:
    """The head's group and then the workers', each with its name."""
    workers = ((group.group_name, group) for group in spec.worker_group_specs)
    return [(names.HEAD_GROUP, spec.head_group_spec), *workers]


def ray_container(group: GroupSpec) -> Container:
    """The first container. A template without one gives an empty one, which validation then refuses."""
    return next(iter(group.template.spec.containers), None) or Container(name="")


def starts_ray_itself(cluster: RayCluster, group: GroupSpec, settings: Settings) -> bool:
    """Whether the Ray container's command is left as the user wrote it."""
    of_pod = {**settings.default_pod_annotations, **group.template.metadata.annotations}
    switches = (each.get(keys.OVERWRITE_COMMAND, "").lower() for each in (cluster.annotations, of_pod))
    ray = ray_container(group)
    return "true" in switches or any("ray start" in word for word in (*ray.command, *ray.args))


def origin(cluster: RayCluster) -> str:
    """The kind that the cluster was made for."""
    kind = cluster.labels.get(keys.ORIGIN_KIND, "")
    return kind if kind in ("RayJob", "RayService") else "RayCluster"


def head_service_name(cluster: RayCluster) -> str:
    custom = cluster.spec.head_group_spec.head_service
    return (custom and custom.metadata.name) or f"{cluster.name}-head-svc"


def fixed_head_name(cluster: RayCluster, settings: Settings) -> str:
    stated = cluster.spec.head_group_spec.template.metadata.name
    return names.head_stem(cluster.name) if settings.deterministic_head_pod_name else stated


def head_host(cluster: RayCluster, settings: Settings) -> str:
    return f"{head_service_name(cluster)}.{cluster.namespace}.svc.{settings.cluster_domain}"


def gcs_port(spec: RayClusterSpec) -> str:
    return spec.head_group_spec.ray_start_params.get("port", DEFAULT_GCS_PORT)


def dashboard_host(spec: RayClusterSpec) -> str:
    return spec.head_group_spec.ray_start_params.get("dashboard-host", ALL_OF_IPV4)


def port_parameter(group: GroupSpec, name: str, default: int) -> int:
    written = group.ray_start_params.get(name, "")
    return int(written) if written.isdecimal() and len(written) <= 5 and 0 < int(written) < 65536 else default


def listening_port(group: GroupSpec, name: str) -> int:
    return port_parameter(group, *PORT_PARAMETERS[name])


def added_ports(group: GroupSpec) -> dict[str, int]:
    """The port for metrics, unless the container declares a moved one under a name of its own."""
    number = listening_port(group, "metrics")
    declared = any(port.container_port == number for port in ray_container(group).ports)
    return {} if declared and number != METRICS_PORT else {"metrics": number}


def common_labels(cluster: RayCluster) -> dict[str, str]:
    return {keys.CLUSTER: cluster.name, **keys.APP_LABELS}


def release(version: str) -> tuple[int, int] | None:
    """Major and minor number, or None for a missing version or one such as `nightly`."""
    match = _VERSION.match(version.strip())
    return (int(match[1]), int(match[2])) if match else None


def at_least(version: str, oldest: tuple[int, int]) -> bool:
    return (release(version) or (0, 0)) >= oldest


def replica_target(group: WorkerGroupSpec, pods: Sequence[Pod] = (), last_target: int = 0) -> int:
    """`replicas` within its bounds or, where it is absent, the group's current size within them.

    `last_target` is what the group was last told to be, which a scale-up under way has not reached.
    """
    wanted = group.replicas
    if wanted is None:
        doomed = set(group.scale_strategy.workers_to_delete)
        staying = sum(not pod.terminating and pod.name not in doomed for pod in pods)
        wanted = max(last_target, -(-staying // max(group.num_of_hosts, 1)))
    return max(group.min_replicas, min(wanted, group.max_replicas), 0)


def pod_count(group: WorkerGroupSpec, replicas: int) -> int:
    return 0 if group.suspend else replicas * max(group.num_of_hosts, 0)


def head_ports(cluster_spec: RayClusterSpec) -> dict[str, int]:
    """By name: the ports that the head's Ray container declares, or else those that Ray listens on."""
    ports = ray_container(cluster_spec.head_group_spec).ports
    declared = {port.name or f"{port.container_port}-port": port.container_port for port in ports}
    listening = {name: listening_port(cluster_spec.head_group_spec, name) for name in PORT_PARAMETERS}
    usual = listening | {"serve": DEFAULT_SERVE_PORT}
    return dict(sorted((added_ports(cluster_spec.head_group_spec) | (declared or usual)).items()))


def serve_ports(cluster_spec: RayClusterSpec) -> list[Json]:
    ports = head_ports(cluster_spec).items()
    return [{"name": name, "port": port} for name, port in ports if name.partition("-")[0] == "serve"]
