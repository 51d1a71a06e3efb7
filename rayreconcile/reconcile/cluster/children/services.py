"""A cluster's Services: the head's, the workers' headless one, and the optional one for Serve."""

from collections.abc import Mapping

from rayreconcile.actions import Action, Create, Patch
from rayreconcile.endpoints import Endpoint
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.children.auth import token_source
from rayreconcile.reconcile.cluster.pod.manifests import pod_labels
from rayreconcile.reconcile.cluster.spec import (
    head_host,
    head_ports,
    head_service_name,
    serve_ports,
)
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod, Service
from rayreconcile_api.templates import ServiceTemplate
from rayreconcile_api.v1 import RayCluster

_SELECTING_LABELS = (keys.CLUSTER, keys.NODE_TYPE, keys.IDENTIFIER, *keys.APP_LABELS)
_HEADLESS = {"clusterIP": "None", "publishNotReadyAddresses": True}


def head_service(cluster: RayCluster, settings: Settings, head: Pod | None = None) -> Json:
    """It selects by the labels that the head really has, even where the user overrode ours."""
    group = cluster.spec.head_group_spec
    labels = head.labels if head else pod_labels(cluster, group, names.HEAD_GROUP, settings)
    selector = {key: labels[key] for key in _SELECTING_LABELS if key in labels}
    custom = group.head_service or ServiceTemplate()
    service_spec = custom.to_wire().get("spec", {})
    service_spec |= {
        "type": service_spec.get("type") or group.service_type or "ClusterIP",
        "selector": selector,
        "ports": _with_head_ports(service_spec.get("ports", []), head_ports(cluster.spec)),
    }
    if (
        not group.head_service
        and service_spec["type"] == "ClusterIP"
        and not settings.head_cluster_ip_service
    ):
        service_spec |= _HEADLESS
    annotations = custom.metadata.annotations | cluster.spec.head_service_annotations
    name = spec.head_service_name(cluster)
    metadata = child_metadata(cluster, name, custom.metadata.labels | selector, annotations)
    return child_manifest(Service, custom.metadata.to_wire() | metadata, spec=service_spec)


def service_names(cluster: RayCluster) -> list[str]:
    return [spec.head_service_name(cluster), *(each["metadata"]["name"] for each in _optional(cluster))]


def ensure_services(
    cluster: RayCluster, observed: ClusterState, head: Pod | None, settings: Settings
) -> list[Action]:
    actions: list[Action] = []
    for wanted in (head_service(cluster, settings, head), *_optional(cluster)):
        name = wanted["metadata"]["name"]
        existing = observed.service(name)
        if existing is None:
            # Pods are of no use without the head's Service, but can do without the others for a while.
            lane = "" if name == spec.head_service_name(cluster) else Lane.of_object(name)
            actions.append(Create(Service.resource, wanted, subject="Service", lane=lane))
        elif cluster.owns(existing) and (
            repairs := _repairs(existing, wanted["spec"], head_running=bool(head))
        ):
            version = existing.metadata.resource_version
            actions.append(
                Patch(
                    existing.ref,
                    repairs,
                    resource_version=version,
                    subject="Service",
                    lane=Lane.of_object(name),
                )
            )
    return actions


def _with_head_ports(own: list[Json], derived: Mapping[str, int]) -> list[Json]:
    """The API server refuses a Service that repeats a port's name or number."""
    ports, taken = list(own), {port.get("name") for port in own}
    numbers = {port.get("port") for port in own if port.get("protocol", "TCP") == "TCP"}
    for name, number in derived.items():
        if name not in taken and number not in numbers:
            numbers.add(number)
            ports.append({"name": name, "port": number, "appProtocol": "tcp"})
    return ports


def _optional(cluster: RayCluster) -> list[Json]:
    services = []
    name, own_pods = cluster.name, {keys.CLUSTER: cluster.name}
    if any(group.num_of_hosts > 1 for group in cluster.spec.worker_group_specs):
        metadata = child_metadata(cluster, f"{name}-headless", {keys.HEADLESS_SERVICE: name})
        workers = {"type": "ClusterIP", "selector": own_pods | {keys.NODE_TYPE: "worker"}, **_HEADLESS}
        services.append(child_manifest(Service, metadata, spec=workers))
    if cluster.annotations.get(keys.ENABLE_SERVE_SERVICE) == "true" and (ports := serve_ports(cluster.spec)):
        labels = {keys.ORIGIN_NAME: name, keys.ORIGIN_KIND: "RayCluster", keys.SERVE: f"{name}-serve"}
        service_type = cluster.spec.head_group_spec.service_type or "ClusterIP"
        serve = {"type": service_type, "selector": own_pods, "ports": ports}
        services.append(
            child_manifest(Service, child_metadata(cluster, f"{name}-serve-svc", labels), spec=serve)
        )
    return services


def _repairs(existing: Service, wanted: Json, *, head_running: bool) -> list[Json]:
    """Restores the selector and the ports. Whatever else others have changed or added stays."""
    repairs: list[Json] = []
    if existing.spec.selector != wanted["selector"]:
        repairs.append({"op": "add", "path": "/spec/selector", "value": wanted["selector"]})
    if not existing.spec.ports and wanted.get("ports"):
        return [*repairs, {"op": "add", "path": "/spec/ports", "value": wanted["ports"]}]
    positions = {port.name: position for position, port in enumerate(existing.spec.ports)}
    numbers = {port.port for port in existing.spec.ports}
    for port in wanted.get("ports", ()):
        if port.get("port") in numbers:
            continue
        if (position := positions.get(port.get("name", ""))) is None:
            repairs.append({"op": "add", "path": "/spec/ports/-", "value": port})
        elif not head_running:  # A running head still listens on the old number.
            repairs.append({"op": "replace", "path": f"/spec/ports/{position}", "value": port})
    return repairs


def dashboard_endpoint(
    cluster: RayCluster, service: Service | None, head: Pod | None, settings: Settings
) -> Endpoint | None:
    """None if the head's Service has no port named `dashboard`. Without that Service, the spec decides."""
    ports = {each.name: each.port for each in service.spec.ports} if service else head_ports(cluster.spec)
    if "dashboard" not in ports:
        return None
    return Endpoint(
        f"{head_host(cluster, settings)}:{ports['dashboard']}",
        f"{Service.resource.path(cluster.namespace)}/{head_service_name(cluster)}:dashboard/proxy",
        token_source(cluster, head, settings),
        instance=head.uid if head else cluster.uid,
    )
