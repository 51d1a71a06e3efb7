"""Several Services derive from what a spec says of the head's. None may be more exposed than that says."""

from rayreconcile.actions import Action, Delete, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.templates import ServiceTemplate
from rayreconcile_api.v1 import RayClusterSpec

_BY_EXPOSURE = {"ClusterIP": 0, "NodePort": 1, "LoadBalancer": 2}
_RESTRICTIONS = ("loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts")
_ADDRESS_FIELDS = ("clusterIP", "clusterIPs", "externalIPs", "healthCheckNodePort", "loadBalancerIP")
_ADDRESS_ANNOTATIONS = keys.LOAD_BALANCER_ADDRESSES | keys.SERVICE_HOST_NAMES


def head_annotations(cluster_spec: RayClusterSpec) -> dict[str, str]:
    custom = cluster_spec.head_group_spec.head_service or ServiceTemplate()
    return custom.metadata.annotations | cluster_spec.head_service_annotations


def inherited_exposure(cluster_spec: RayClusterSpec) -> tuple[dict[str, str], Json]:
    """The annotations and the fields of a serve Service that takes its type from `serviceType`.

    Each cloud has its own annotations for an internal load balancer, so all are passed on.
    """
    head = cluster_spec.head_group_spec
    if head.service_type != "LoadBalancer":
        return {}, {"type": head.service_type or "ClusterIP"}
    custom = (head.head_service or ServiceTemplate()).spec
    fields = {field: custom[field] for field in _RESTRICTIONS if field in custom}
    return _unaddressed(head_annotations(cluster_spec)), fields | {"type": head.service_type}


def addresses(service: Json) -> set[str]:
    """What only one Service can have."""
    spec, annotations = service.get("spec", {}), service["metadata"].get("annotations", {})
    values = [port.get("nodePort") for port in spec.get("ports", ())]
    values += [annotations.get(key) for key in _ADDRESS_ANNOTATIONS]
    for field in _ADDRESS_FIELDS:
        values += spec[field] if isinstance(spec.get(field), list) else [spec.get(field)]
    return {str(each) for each in values if each and each != "None"}


def without_addresses(service: Json) -> Json:
    """The twin of a Service that has them.

    A load balancer's fixed address may be all that keeps it private, so its twin is no load balancer.
    """
    spec, metadata = service["spec"], dict(service["metadata"])
    annotations = metadata.pop("annotations", {})
    headless = {"clusterIP": "None"} if spec.get("clusterIP") == "None" else {}
    ports = [{key: value for key, value in port.items() if key != "nodePort"} for port in spec["ports"]]
    twin = _without(spec, *_ADDRESS_FIELDS) | headless | {"ports": ports}
    pinned = spec.get("loadBalancerIP") or not keys.LOAD_BALANCER_ADDRESSES.isdisjoint(annotations)
    if pinned and spec["type"] == "LoadBalancer":
        twin = _without(twin, *_RESTRICTIONS) | {"type": "ClusterIP"}
    if twin["type"] == "ClusterIP":
        twin = _without(twin, "externalTrafficPolicy")
    if others := _unaddressed(annotations):
        metadata["annotations"] = others
    return service | {"metadata": metadata, "spec": twin}


def add_restrictions(existing: Service, wanted: Json) -> list[Action]:
    """Gives a load balancer the annotations and the source ranges that it lacks. Its own values stay."""
    if not existing.spec.type == wanted["spec"]["type"] == "LoadBalancer" or existing.terminating:
        return []
    stated = _unaddressed(wanted["metadata"].get("annotations", {}))
    changes: Json = {}
    if missing := {key: value for key, value in stated.items() if key not in existing.annotations}:
        changes["metadata"] = {"annotations": missing}
    ranges = wanted["spec"].get("loadBalancerSourceRanges")
    if ranges and not existing.spec.load_balancer_source_ranges:
        changes["spec"] = {"loadBalancerSourceRanges": ranges}
    return [_patch(existing, changes)] if changes else []


def replace_for_class(existing: Service, wanted: Json) -> list[Action]:
    stated = wanted["spec"].get("loadBalancerClass")
    if not existing.spec.type == wanted["spec"]["type"] == "LoadBalancer" or existing.terminating:
        return []
    if stated in (None, existing.spec.load_balancer_class):
        return []
    reason, lane = "a load balancer cannot change its class", Lane.of_object(existing.name)
    return [Delete(existing.ref, subject="Service", reason=reason, lane=lane)]


def confine(existing: Service, wanted: Json) -> list[Action]:
    """For a Service that the spec does not describe, and that only inherits its exposure."""
    stated = wanted["spec"]["type"]
    if _BY_EXPOSURE.get(existing.spec.type, 0) > _BY_EXPOSURE.get(stated, 0):
        # The API server clears the other fields of the wider type.
        return [_patch(existing, {"spec": {"type": stated, "loadBalancerSourceRanges": None}})]
    return replace_for_class(existing, wanted) or add_restrictions(existing, wanted)


def _patch(existing: Service, changes: Json) -> Patch:
    return Patch(existing.ref, changes, subject="Service", lane=Lane.of_object(existing.name))


def _unaddressed(annotations: dict[str, str]) -> dict[str, str]:
    return _without(annotations, *_ADDRESS_ANNOTATIONS)


def _without(fields: Json, *left_out: str) -> Json:
    return {key: value for key, value in fields.items() if key not in left_out}
