"""The default liveness and readiness probes of a Ray container."""

from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.versions import at_least
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import HeadGroupSpec, RayCluster
from rayreconcile_api.v1.cluster import GroupSpec

UNIFIED_HEALTH_ENDPOINT = (2, 53)


def default_probes(cluster: RayCluster, group: GroupSpec) -> Json:
    is_head = isinstance(group, HeadGroupSpec)
    agent_port = spec.port_parameter(group, "dashboard-agent-listen-port", spec.DEFAULT_AGENT_PORT)
    checks = [_check(agent_port, "api/local_raylet_healthz", seconds=2)]
    if is_head:
        dashboard_port = spec.port_parameter(group, "dashboard-port", spec.DEFAULT_DASHBOARD_PORT)
        checks.append(_check(dashboard_port, "api/gcs_healthz", seconds=10))

    action = _run(checks)
    if at_least(cluster.spec.ray_version, UNIFIED_HEALTH_ENDPOINT):
        action = {"httpGet": {"path": "/api/healthz", "port": agent_port}}
    timing = {"timeoutSeconds": 5 if is_head else 2, "periodSeconds": 5, "successThreshold": 1}
    readiness = action | {"failureThreshold": 10}
    if not is_head and spec.origin(cluster) == "RayService":
        # Readiness is what takes a worker without a Serve proxy out of the Service, so it must be quick.
        serve_port = spec.ray_container(group).port("serve") or spec.DEFAULT_SERVE_PORT
        readiness = _run([*checks, _check(serve_port, "-/healthz", seconds=10)]) | {"failureThreshold": 1}
    return {
        "livenessProbe": action | timing | {"initialDelaySeconds": 30, "failureThreshold": 120},
        "readinessProbe": readiness | timing | {"initialDelaySeconds": 10},
    }


def _check(port: int, path: str, *, seconds: int) -> str:
    return f"wget --tries 1 -T {seconds} -q -O- http://localhost:{port}/{path} | grep success"


def _run(checks: list[str]) -> Json:
    return {"exec": {"command": ["bash", "-c", " && ".join(checks)]}}
