"""The sidecar that ships a node's logs and events to the history server."""

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod.sizes import sidecar_size
from rayreconcile.reconcile.containers import append, confine, from_fields, literals, offer
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import CollectorOptions, RayCluster

CONTAINER = names.COLLECTOR_CONTAINER
EVENTS_PORT = 8084

_DEFAULT_SIZE = {"requests": {"cpu": "50m", "memory": "64Mi"}, "limits": {"cpu": "200m", "memory": "256Mi"}}
_EVENT_TYPES = (
    "TASK_DEFINITION_EVENT,TASK_LIFECYCLE_EVENT,ACTOR_TASK_DEFINITION_EVENT,TASK_PROFILE_EVENT,"
    "DRIVER_JOB_DEFINITION_EVENT,DRIVER_JOB_LIFECYCLE_EVENT,ACTOR_DEFINITION_EVENT,ACTOR_LIFECYCLE_EVENT,"
    "NODE_DEFINITION_EVENT,NODE_LIFECYCLE_EVENT"
)


def add_sidecar(
    pod_spec: Json, cluster: RayCluster, options: CollectorOptions, settings: Settings, *, is_head: bool
) -> Json:
    owner = {"OWNER_KIND": keys.ORIGIN_KIND, "OWNER_NAME": keys.ORIGIN_NAME}
    identity = literals(
        RAY_CLUSTER_NAME=cluster.name,
        RAY_CLUSTER_NAMESPACE=cluster.namespace,
        RAY_ROLE="Head" if is_head else "Worker",
        EVENTS_PORT=str(EVENTS_PORT),
        FQ_RAY_IP=spec.head_host(cluster, settings),
        **{variable: cluster.labels[label] for variable, label in owner.items() if cluster.labels.get(label)},
    )
    sidecar: Json = {
        "name": CONTAINER,
        "image": options.image or settings.collector_image,
        "imagePullPolicy": options.image_pull_policy or "IfNotPresent",
        "resources": options.resources.to_wire()
        if options.resources
        else sidecar_size(_DEFAULT_SIZE, cluster),
        "env": [*from_fields(POD_IP="status.podIP"), *identity],
    }
    if is_head and all(each.name != "RAY_DASHBOARD_ADDRESS" for each in options.env):
        port = spec.listening_port(cluster.spec.head_group_spec, "dashboard")
        append(sidecar, "env", literals(RAY_DASHBOARD_ADDRESS=f"http://localhost:{port}"))
    append(sidecar, "env", (each.to_wire() for each in options.env))
    if options.security_context:
        sidecar["securityContext"] = options.to_wire()["securityContext"]
    confine(sidecar, pod_spec["containers"][0].get("securityContext"))
    append(pod_spec, "containers", [sidecar])
    return sidecar


def among(pod_spec: Json) -> list[Json]:
    """The pod's collector if it has one, be it ours or one that the user put in the template."""
    return [container for container in pod_spec["containers"] if container["name"] == CONTAINER]


def export_events(ray: Json) -> None:
    """Points Ray at the collector."""
    variables = literals(
        RAY_enable_ray_event="true",
        RAY_enable_core_worker_ray_event_to_aggregator="true",
        RAY_DASHBOARD_AGGREGATOR_AGENT_EVENTS_EXPORT_ADDR=f"http://localhost:{EVENTS_PORT}/v1/events",
        RAY_DASHBOARD_AGGREGATOR_AGENT_EXPOSABLE_EVENT_TYPES=_EVENT_TYPES,
        RAY_DASHBOARD_AGGREGATOR_AGENT_PUBLISHER_HTTP_ENDPOINT_EXPOSABLE_EVENT_TYPES=_EVENT_TYPES,
    )
    offer(ray, "env", variables)
