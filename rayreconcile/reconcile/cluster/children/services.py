"""A cluster's Services: the head's, the workers' headless one, and the optional one for Serve."""

from collections.abc import Mapping

from rayreconcile.actions import Action, Create, Patch, RecordEvent
from rayreconcile.endpoints import Endpoint
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.children import exposure
from rayreconcile.reconcile.cluster.children.auth import token_source
from rayreconcile.reconcile.cluster.pod.manifests import pod_labels
from rayreconcile.reconcile.cluster.pod.revision import revision
from rayreconcile.reconcile.cluster.spec import (
    head_host,
    head_ports,
    head_service_name,
    serve_ports,
)
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.phases import Lane, Prerequisite
from rayreconcile.reconcile.problems import ignored
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod, Service, ServicePort
from rayreconcile_api.templates import ServiceTemplate
from rayreconcile_api.v1 import RayCluster

_SELECTING_LABELS = (keys.CLUSTER, keys.NODE_TYPE, keys.IDENTIFIER, *keys.APP_LABELS)
_HEADLESS = {"clusterIP": "None", "publishNotReadyAddresses": True}


def head_service(cluster: RayCluster, settings: Settings, head: Pod | None = None) -> Json:
    """A service's clusters come and go, so fixed addresses are left to the Service that outlives them."""
    stated = stated_head_service(cluster, settings, head)
    return exposure.without_addresses(stated) if spec.origin(cluster) == "RayService" else stated


def stated_head_service(cluster: RayCluster, settings: Settings, head: Pod | None) -> Json:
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
    annotations = exposure.head_annotations(cluster.spec)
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
        existing, for_head = observed.service(name), name == spec.head_service_name(cluster)
        if existing is None:
            # Pods are of no use without the head's Service, but can do without the others for a while.
            lane = "" if for_head else Lane.of_object(name)
            actions.append(Create(Service.resource, wanted, subject="Service", lane=lane))
        elif not cluster.owns(existing):
            continue
        elif repairs := _repairs(existing, wanted["spec"], cluster, head):
            version, lane = existing.metadata.resource_version, Lane.of_object(name)
            actions.append(
                Patch(existing.ref, repairs, resource_version=version, subject="Service", lane=lane)
            )
        elif for_head:
            actions += exposure.add_restrictions(existing, wanted) or _unapplied(cluster, existing, wanted)
        else:
            actions += exposure.confine(existing, wanted)
    return actions


def await_head_service(cluster: RayCluster, observed: ClusterState) -> Prerequisite:
    """Workers would join the head that the name leads to, and jobs would be sent there."""
    existing = observed.service(spec.head_service_name(cluster))
    owner = existing and existing.controller
    if not (existing and owner) or cluster.owns(existing):
        return Prerequisite()
    if existing.spec.selector.get(keys.CLUSTER, cluster.name) == cluster.name:
        return Prerequisite()
    reason = (
        f"Waiting for {owner.kind} {owner.name} to give up the Service {existing.name}."
        " Delete it, or choose another headGroupSpec.headService.metadata.name"
    )
    return Prerequisite([RecordEvent("Warning", "HeadServiceNameInUse", reason, "Create")], reason)


def _unapplied(cluster: RayCluster, existing: Service, wanted: Json) -> list[Action]:
    """Others may have edited the Service on purpose, so what differs is not overwritten."""
    if spec.origin(cluster) == "RayService":  # Its spec is never edited.
        return []
    annotations, stated = wanted["metadata"].get("annotations", {}), wanted["spec"]
    differing = [key for key, value in annotations.items() if existing.annotations.get(key) != value]
    live, group = existing.spec.model_dump(mode="json", by_alias=True), cluster.spec.head_group_spec
    fields = ["loadBalancerClass", "loadBalancerIP", "loadBalancerSourceRanges"]
    fields += ["type"] if group.service_type or group.head_service else []
    differing += [each for each in fields if stated.get(each) and stated[each] != live[each]]
    if not differing:
        return []
    message = (
        f"The Service {existing.name} is kept as it is, although the spec differs in: {', '.join(differing)}."
        " Delete the Service to have it made anew"
    )
    return ignored([message])


def _never_listened(port: ServicePort, cluster: RayCluster, head: Pod) -> bool:
    """Whether the port has Ray's usual number, which this very head was told to leave.

    A head from before an edit still listens on the old number.
    """
    group = cluster.spec.head_group_spec
    _, usual = spec.PORT_PARAMETERS.get(port.name, ("", 0))
    untouched = port.port == usual and port.target_port in (0, usual)
    return untouched and head.annotations.get(keys.REVISION) == revision(cluster, group)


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
        annotations, fields = exposure.inherited_exposure(cluster.spec)
        metadata = child_metadata(cluster, f"{name}-serve-svc", labels, annotations)
        services.append(
            child_manifest(Service, metadata, spec=fields | {"selector": own_pods, "ports": ports})
        )
    return services


def _repairs(existing: Service, wanted: Json, cluster: RayCluster, head: Pod | None) -> list[Json]:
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
        elif head is None or _never_listened(existing.spec.ports[position], cluster, head):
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
