"""The probes of a Ray container that has none of its own."""

from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.policy import policy_of
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import HeadGroupSpec, RayCluster, WorkerGroupSpec
from rayreconcile_api.v1.cluster import GroupSpec

UNIFIED_HEALTH_ENDPOINT = (2, 53)
_LONGEST_START_SECONDS = 630
"""What the liveness probe allows where there is no startup probe."""

# Bash alone, which starts Ray too: an image may lack wget, and starting Python every few seconds is dear.
# It reads the whole reply, so that the server sees no broken connection. Kubernetes would expand `$(`.
CHECK = (
    "check() { local reply; exec 3<>/dev/tcp/localhost/$1"
    " && printf 'GET /%s HTTP/1.1\\r\\nHost: localhost:%s\\r\\nConnection: close\\r\\n\\r\\n' $2 $1 >&3"
    " && { read -r -d '' -t $3 reply <&3; [[ $reply == HTTP/1.?' 200'* ]]; }"
    ' || { echo "localhost:$1/$2: ${reply:-no reply}"; return 1; }; }'
)


def default_probes(cluster: RayCluster, group: GroupSpec) -> Json:
    is_head = isinstance(group, HeadGroupSpec)
    agent_port = spec.port_parameter(group, "dashboard-agent-listen-port", spec.DEFAULT_AGENT_PORT)
    checks = [_check(agent_port, "api/local_raylet_healthz", seconds=2)]
    if is_head:
        dashboard_port = spec.port_parameter(group, "dashboard-port", spec.DEFAULT_DASHBOARD_PORT)
        checks.append(_check(dashboard_port, "api/gcs_healthz", seconds=10))

    action = _run(checks)
    if spec.at_least(cluster.spec.ray_version, UNIFIED_HEALTH_ENDPOINT):
        action = {"httpGet": {"path": "/api/healthz", "port": agent_port}}
    timing = {"timeoutSeconds": 5 if is_head else 2, "periodSeconds": 5, "successThreshold": 1}
    readiness = action | {"failureThreshold": 10}
    # It would hold back the user's own probes, and might kill a start that they allow.
    own = (spec.ray_container(group).model_extra or {}).keys()
    starts_up = own.isdisjoint({"startupProbe", "livenessProbe", "readinessProbe"})
    if isinstance(group, WorkerGroupSpec) and spec.origin(cluster) == "RayService":
        policy = policy_of(cluster, group)
        # It tells them that Ray is up without a proxy.
        starts_up = starts_up or bool(policy.rolling_update or policy.disruption_budget)
        # Readiness is what takes a worker without a Serve proxy out of the Service, so it must be quick.
        serve_port = spec.ray_container(group).port("serve") or spec.DEFAULT_SERVE_PORT
        readiness = _run([*checks, _check(serve_port, "-/healthz", seconds=10)]) | {"failureThreshold": 1}
    liveness = action | timing | {"initialDelaySeconds": 30, "failureThreshold": 120}
    if not starts_up:
        return {"livenessProbe": liveness, "readinessProbe": readiness | timing | {"initialDelaySeconds": 10}}
    # Only a starting pod is probed often. The kubelet asks for readiness as soon as this has passed.
    startup = action | timing | {"periodSeconds": 1, "failureThreshold": _LONGEST_START_SECONDS}
    return {"startupProbe": startup, "livenessProbe": liveness, "readinessProbe": readiness | timing}


def _check(port: int, path: str, *, seconds: int) -> str:
    return f"check {port} {path} {seconds}"


def _run(checks: list[str]) -> Json:
    return {"exec": {"command": ["bash", "-c", f"{CHECK}; {' && '.join(checks)}"]}}
