"""The Services through which clients reach a service's clusters."""

from datetime import timedelta

from rayreconcile.actions import Action, Create, Delete, Patch, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.children import exposure
from rayreconcile.reconcile.cluster.children import services as cluster_services
from rayreconcile.reconcile.cluster.spec import serve_ports
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, left_by_predecessor
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.notes import adopt, as_note, noted
from rayreconcile.reconcile.service.state import ClusterView, ServiceState
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.templates import ServiceTemplate
from rayreconcile_api.v1 import RayCluster, RayService

# A Service without a Ray owner is not watched, so only looking again shows a change in it.
LOOK_AGAIN = timedelta(seconds=5)

_INHERITED = "inheritedAt"
_IMMUTABLE = ("clusterIP", "clusterIPs")


def head_service(service: RayService, view: ClusterView, observed: ServiceState, settings: Settings) -> Json:
    like = cluster_services.stated_head_service(view.cluster, settings, view.members.head)
    name = spec.head_service_name(service)
    # A cluster from KubeRay or an earlier release has the fixed addresses on its own Service.
    held = exposure.addresses(like) & _addresses(*(each.head_service for each in observed.clusters))
    if held - _addresses(observed.service(name)):
        like = exposure.without_addresses(like)
    labels = {keys.NODE_TYPE: "head", keys.IDENTIFIER: names.identifier(service.name, "head")}
    labels |= spec.origin_labels(service.name)
    metadata = child_metadata(service, name, labels, like["metadata"].get("annotations"))
    return child_manifest(Service, metadata, spec=like["spec"])


def serve_service(service: RayService, cluster: RayCluster) -> Json:
    base = service.spec.serve_service or ServiceTemplate()
    stated = base.to_wire().get("spec", {})
    annotations, fields = ({}, {}) if stated.get("type") else exposure.inherited_exposure(cluster.spec)
    fields |= {key: value for key, value in stated.items() if key != "type" or value}
    labels = base.metadata.labels | _serve_labels(service.name)
    name = spec.serve_service_name(service)
    metadata = child_metadata(service, name, labels, annotations | base.metadata.annotations)
    return child_manifest(Service, metadata, spec=_serve_spec(cluster, fields))


def cluster_service(cluster: RayCluster) -> Json:
    """A backend of the route. Only the gateway needs to reach it."""
    metadata = child_metadata(cluster, spec.cluster_service_name(cluster.name), _serve_labels(cluster.name))
    return child_manifest(Service, metadata, spec=_serve_spec(cluster, {"type": "ClusterIP"}))


def obstacle(service: RayService, wanted: Json, observed: ServiceState) -> str:
    """Why this Service cannot be made or repointed."""
    name = wanted["metadata"]["name"]
    if not wanted["spec"]["ports"]:
        return f"Service {name} needs a port named serve on the head's Ray container"
    existing = observed.service(name)
    owner = existing and existing.controller
    if existing and owner and owner.uid != wanted["metadata"]["ownerReferences"][0]["uid"]:
        going = " and is about to go" if left_by_predecessor(service, existing) else ""
        return f"Service {name} belongs to {owner.kind} {owner.name}{going}"
    return ""


def ensure_service(service: RayService, wanted: Json, observed: ServiceState) -> list[Action]:
    name, note = wanted["metadata"]["name"], {keys.LAST_WRITTEN: as_note(_editable(wanted))}
    existing, look_again = observed.service(name), WakeAt(observed.now + LOOK_AGAIN)
    if obstacle(service, wanted, observed):
        return [look_again] if existing else []
    if existing is None:
        metadata = wanted["metadata"] | {"annotations": wanted["metadata"].get("annotations", {}) | note}
        return [
            Create(
                Service.resource,
                wanted | {"metadata": metadata},
                subject="Service",
                lane=Lane.of_object(name),
            )
        ]
    if existing.terminating:
        return []
    if existing.spec.cluster_ip == "None" and _needs_address(wanted["spec"]):
        return [
            Delete(
                existing.ref,
                subject="Service",
                reason="a headless one cannot change type",
                lane=Lane.of_object(name),
            )
        ]
    if service.owns(existing) and (deletion := exposure.replace_for_class(existing, wanted)):
        return deletion
    actions = _update(existing, wanted, note) or exposure.add_restrictions(existing, wanted)
    if existing.controller is None:
        return [*_claim(existing, wanted), *actions, look_again]
    return actions


def selected_by(existing: Service | None) -> str:
    return existing.spec.selector.get(keys.CLUSTER, "") if existing else ""


def stable_services(service: RayService, observed: ServiceState) -> list[Service]:
    """Those that outlive a cluster, and any that earlier specs left behind."""
    labels = spec.origin_labels(service.name).items()
    return [each for each in observed.services if service.owns(each) and labels <= each.labels.items()]


def drop_serve_services(service: RayService, observed: ServiceState, *, keep: str = "") -> list[Action]:
    former = (each for each in stable_services(service, observed) if keys.SERVE in each.labels)
    reason = "the spec no longer calls for it"
    return [
        Delete(each.ref, subject="Service", reason=reason, lane=Lane.of_object(each.name))
        for each in former
        if each.name != keep and not each.terminating
    ]


def count_endpoints(observed: ServiceState, service_names: list[str]) -> int:
    """A pod is in one slice for each address family."""
    slices = (
        each for each in observed.endpoint_slices if each.labels.get(keys.SERVICE_NAME) in service_names
    )
    endpoints = (endpoint for each in slices for endpoint in each.endpoints or ())
    return len({each.target_ref.uid for each in endpoints if each.conditions.ready} - {""})


def _addresses(*services: Service | None) -> set[str]:
    return {address for each in services if each for address in exposure.addresses(each.to_wire())}


def _needs_address(wanted: Json) -> bool:
    """False for a spec that contradicts itself: no successor could be made from it."""
    return wanted["type"] in ("NodePort", "LoadBalancer") and wanted.get("clusterIP") != "None"


def _serve_labels(name: str) -> dict[str, str]:
    return spec.origin_labels(name) | {keys.SERVE: f"{name}-serve"}


def _serve_spec(cluster: RayCluster, base: Json) -> Json:
    own = {port.get("name"): port for port in base.get("ports", ())}
    detected = [own.get(port["name"], port) for port in serve_ports(cluster.spec)]
    return base | {
        "selector": {keys.CLUSTER: cluster.name, keys.SERVE: "true"},
        "ports": detected or base.get("ports", []),
    }


def _update(existing: Service, wanted: Json, note: dict[str, str]) -> list[Action]:
    """The switch is a write of its own, so that no refused edit holds it up."""
    name, before, editable = existing.name, noted(existing, keys.LAST_WRITTEN), _editable(wanted)
    target = wanted["spec"]["selector"][keys.CLUSTER]
    actions: list[Action] = []
    if switching := selected_by(existing) != target:
        selector = dict.fromkeys(existing.spec.selector) | wanted["spec"]["selector"]
        switch = {"spec": {"selector": selector, "ports": wanted["spec"]["ports"]}}
        actions.append(Patch(existing.ref, switch, subject="Service", lane=Lane.of_object(name)))
    # KubeRay holds edits back until the next switch, so those are owed once another cluster is selected.
    inherited = {keys.LAST_WRITTEN: as_note(editable | {_INHERITED: target})}
    if before is None and not switching:
        # Its EndpointSlices inherit the label, and are watched by it.
        label = {key: value for key, value in wanted["metadata"]["labels"].items() if key == keys.SERVE}
        return [
            Patch(
                existing.ref,
                {"metadata": {"labels": label, "annotations": inherited}},
                lane=Lane.of_object(name),
            )
        ]
    if before and (inherited_at := before.pop(_INHERITED, None)):
        if inherited_at == target:
            note = inherited
        elif isinstance(before.get("spec"), dict):
            before["spec"] = dict.fromkeys(before["spec"])
    if changes := _difference(before or {}, editable):
        metadata = changes.get("metadata", {})
        changes["metadata"] = metadata | {"annotations": metadata.get("annotations", {}) | note}
        actions.append(Patch(existing.ref, changes, subject="Service", lane=Lane.of_object(name)))
    return actions


def _claim(existing: Service, wanted: Json) -> list[Action]:
    """Adopts a restored Service. One that the user made stays theirs."""
    if existing.labels.get(keys.ORIGIN_NAME) != wanted["metadata"]["labels"][keys.ORIGIN_NAME]:
        return []
    return adopt(existing, wanted["metadata"]["ownerReferences"][0], lane=Lane.of_object(existing.name))


def _editable(wanted: Json) -> Json:
    """What edits of the RayService can change in a Service."""
    metadata, ours = wanted["metadata"], (keys.ORIGIN_NAME, keys.ORIGIN_KIND)
    labels = {key: value for key, value in metadata["labels"].items() if key not in ours}
    fields = {key: value for key, value in wanted["spec"].items() if key not in ("selector", *_IMMUTABLE)}
    return {"metadata": {"labels": labels, "annotations": metadata.get("annotations", {})}, "spec": fields}


def _difference(old: Json, new: Json) -> Json:
    """The merge patch from one to the other."""
    changes: Json = dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        if value != (before := old.get(key)):
            nested = isinstance(value, dict) and isinstance(before, dict)
            changes[key] = _difference(old[key], value) if nested else value
    return changes
