"""Turns a template's first container into a Ray node: command, environment, port, memory and probes."""

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import drain
from rayreconcile.reconcile.cluster.pod.autoscaler import CLUSTER_IDENTITY
from rayreconcile.reconcile.cluster.pod.probes import default_probes
from rayreconcile.reconcile.cluster.pod.start_command import start_command
from rayreconcile.reconcile.containers import append, from_fields, literals, mount, offer, shell
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import HeadGroupSpec, RayCluster
from rayreconcile_api.v1.cluster import GroupSpec

# Serve must notice a lost head or replica in seconds.
_SERVE_TIMEOUTS = {
    "RAY_timeout_ms_task_wait_for_death_info": "0",
    "RAY_gcs_server_request_timeout_seconds": "5",
    "RAY_SERVE_KV_TIMEOUT_S": "5",
}


def run_ray(pod: Json, cluster: RayCluster, group: GroupSpec, settings: Settings) -> None:
    ray = pod["spec"]["containers"][0]
    start = start_command(cluster, group, settings)
    drains = drain.drains(cluster, group, settings)
    if not spec.starts_ray_itself(cluster, group, settings):
        _set_command(ray, start, settings, drains=drains)
    _set_environment(ray, cluster, group, start, settings)
    if drains:
        drain.prepare_to_drain(pod, cluster, group, settings)
    offer(ray, "ports", ({"name": name, "containerPort": n} for name, n in spec.added_ports(group).items()))
    if "plasma-directory" not in group.ray_start_params:
        mount(pod["spec"], ray, _shared_memory(group), "/dev/shm")
    if settings.probes_injection:
        ray |= {kind: probe for kind, probe in default_probes(cluster, group).items() if kind not in ray}


def head_location(cluster: RayCluster, settings: Settings) -> list[Json]:
    return literals(FQ_RAY_IP=spec.head_host(cluster, settings), RAY_IP=spec.head_service_name(cluster))


def _set_command(ray: Json, start: str, settings: Settings, *, drains: bool) -> None:
    # The user's words are joined unquoted, because manifests write `command: ["echo 1"]` and mean shell.
    preamble = "".join(f" {word} " for word in (*ray.get("command", ()), *ray.get("args", ())))
    script = (
        f"ulimit -n ${{RAY_START_ULIMIT_OPEN_FILES:-65536}}; {drain.supervised(start) if drains else start}"
    )
    script = f"{preamble} && {script}" if preamble else script
    ray |= {"command": shell(settings), "args": [drain.END_ON_SIGTERM + script if drains else script]}


def _set_environment(
    ray: Json, cluster: RayCluster, group: GroupSpec, start: str, settings: Settings
) -> None:
    is_head, origin, port = (
        isinstance(group, HeadGroupSpec),
        spec.origin(cluster),
        spec.gcs_port(cluster.spec),
    )
    offer(ray, "env", (each.to_wire() for each in settings.default_container_envs))
    if not is_head:
        append(ray, "env", head_location(cluster, settings))
    # Ray picks its v2 autoscaler by the presence of these two and of RAY_USAGE_STATS_KUBERAY_IN_USE.
    node = {
        "RAY_CLOUD_INSTANCE_ID": "metadata.name",
        "RAY_NODE_TYPE_NAME": f"metadata.labels['{keys.GROUP}']",
    }
    append(ray, "env", [*from_fields(**CLUSTER_IDENTITY, **node), *literals(KUBERAY_GEN_RAY_START_CMD=start)])
    defaults = {
        "RAY_PORT": port,
        **(_SERVE_TIMEOUTS if origin == "RayService" else {}),
        "RAY_ADDRESS": f"{'127.0.0.1' if is_head else spec.head_host(cluster, settings)}:{port}",
        "RAY_USAGE_STATS_KUBERAY_IN_USE": "1",
        "RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE": "1",
    }
    offer(ray, "env", literals(**defaults))
    if is_head:
        tags = f"kuberay_version={keys.OUR_VERSION};kuberay_crd={origin}"
        append(ray, "env", literals(RAY_USAGE_STATS_EXTRA_TAGS=tags))


def _shared_memory(group: GroupSpec) -> Json:
    size = spec.ray_container(group).resources
    limit = size.limit("memory") or size.request("memory")
    return {
        "name": "shared-mem",
        "emptyDir": {"medium": "Memory"} | ({"sizeLimit": str(limit)} if limit else {}),
    }
