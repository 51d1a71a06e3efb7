"""The Gateway and the HTTPRoute that split requests between two clusters."""

from collections.abc import Iterable, Mapping
from typing import Any

from rayreconcile.actions import Action, Create, Delete, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.exposure import confine
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.notes import adopt
from rayreconcile.reconcile.service.queries import serve_port
from rayreconcile.reconcile.service.state import ClusterView, ServiceState
from rayreconcile.reconcile.service.traffic.services import cluster_service
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.meta import Condition, find_condition
from rayreconcile_api.traffic import Gateway, HttpRoute
from rayreconcile_api.v1 import RayService

_LISTENER = {"name": "http", "protocol": "HTTP", "port": 80}


def ensure_backends(views: Iterable[ClusterView], observed: ServiceState) -> list[Action]:
    actions: list[Action] = []
    for view in views:
        wanted = cluster_service(view.cluster)
        existing = observed.service(wanted["metadata"]["name"])
        if existing is None and wanted["spec"]["ports"]:
            actions.append(Create(Service.resource, wanted, lane=Lane.ROUTE))
        elif (
            existing and view.cluster.owns(existing) and existing.labels.get(keys.ORIGIN_KIND) == "RayService"
        ):
            actions += confine(existing, wanted)
    return actions


def ensure_gateway(service: RayService, class_name: str, observed: ServiceState) -> list[Action]:
    wanted = {"gatewayClassName": class_name, "listeners": [_LISTENER]}
    return _ensure(service, Gateway, spec.gateway_name(service), wanted, observed.gateway, lane=Lane.GATEWAY)


def ensure_route(
    service: RayService, views: Iterable[ClusterView], weights: Mapping[str, int], observed: ServiceState
) -> list[Action]:
    if not (parents := _parents(service, observed)):
        return []
    backends = [
        {
            "name": spec.cluster_service_name(view.name),
            "namespace": service.namespace,
            "port": serve_port(view.cluster),
            "weight": weights[view.name],
        }
        for view in views
    ]
    rule = {"matches": [{"path": {"type": "PathPrefix", "value": "/"}}], "backendRefs": backends}
    wanted = {
        "hostnames": None,
        "parentRefs": parents,
        "rules": [rule | {"filters": None}],
    }
    return _ensure(service, HttpRoute, spec.route_name(service), wanted, observed.route, lane=Lane.ROUTE)


def routed(observed: ServiceState, cluster_name: str) -> int | None:
    """The cluster's weight in the route. None without a route."""
    if observed.route is None:
        return None
    backends = (each for rule in observed.route.spec.get("rules", ()) for each in rule.get("backendRefs", ()))
    name = spec.cluster_service_name(cluster_name)
    return min(100, sum(each.get("weight", 1) for each in backends if each["name"] == name))


def not_routing(service: RayService, observed: ServiceState) -> str:
    """Why the route's weights may not be in force. Empty if they are."""
    route, parent = observed.route, _parent(service)
    name = parent["name"]
    if fault := observed.gateway_fault or missing_gateway(service, observed):
        return fault
    if unmet := _unprogrammed(service, observed):
        return f"Gateway {name} is not {unmet}"
    conditions = _conditions_from(parent, route) if route else ()
    if unmet := _unmet(conditions, ("Accepted", "ResolvedRefs")):
        return f"HTTPRoute {spec.route_name(service)} is not {unmet}"
    # Shrinking a cluster that still gets its old share of requests would drop some.
    if route and any(0 < (each.observed_generation or 0) < route.metadata.generation for each in conditions):
        return f"Gateway {name} has not yet taken the weights of HTTPRoute {route.name}"
    return ""


def refusal(service: RayService, observed: ServiceState) -> str:
    """Why the Gateway has turned down the route as it now is. Empty if it has not, or has yet to answer."""
    route, parent = observed.route, _parent(service)
    if route is None or not any(_holds(each, parent) for each in route.spec.get("parentRefs", ())):
        return ""
    answer = find_condition(_conditions_from(parent, route), "Accepted")
    if answer is None or answer.status != "False" or answer.reason == "Pending":
        return ""
    if 0 < (answer.observed_generation or 0) < route.metadata.generation:
        return ""
    return f"Gateway {parent['name']} refuses HTTPRoute {route.name}: {answer.message or answer.reason}"


def missing_gateway(service: RayService, observed: ServiceState) -> str:
    """Why the Gateway that `gatewayRef` names cannot be used. Empty if it can, or if none is named."""
    named = spec.shared_gateway(service)
    if named is None or observed.shared_gateway:
        return ""
    cause = observed.shared_gateway_refusal or "it does not exist"
    return f"Cannot get the Gateway {named.namespace}/{named.name} of gatewayRef: {cause}"


def drop_own_gateway(service: RayService, observed: ServiceState) -> list[Action]:
    """The one that the service had before it named another."""
    own = observed.gateway
    if not (spec.shared_gateway(service) and own and service.owns(own)) or own.terminating:
        return []
    return [Delete(own.ref, subject="Gateway", reason="gatewayRef names another", lane=Lane.GATEWAY)]


def dismantle(service: RayService, observed: ServiceState, reason: str) -> list[Action]:
    """The backends go last: while one is left, the other two are still looked for."""
    own = [each for each in (observed.route, observed.gateway) if each and service.owns(each)]
    live = (each for each in own if not each.terminating)
    actions: list[Action] = [
        Delete(each.ref, subject=each.resource.kind, reason=reason, lane=Lane.ROUTE) for each in live
    ]
    backends = () if observed.gateway_fault else backend_services(service, observed)
    return actions + [Delete(each.ref, lane=Lane.ROUTE) for each in backends if not each.terminating]


def backend_services(service: RayService, observed: ServiceState) -> list[Service]:
    found = (
        (view.cluster, observed.service(spec.cluster_service_name(view.name))) for view in observed.clusters
    )
    return [
        backend
        for cluster, backend in found
        if backend and service.owns(cluster) and cluster.owns(backend)
        if spec.origin_labels(cluster.name).items() <= backend.labels.items()
    ]


def _parent(service: RayService) -> Json:
    own = {"name": spec.gateway_name(service), "namespace": service.namespace}
    named = spec.shared_gateway(service)
    return {"sectionName": None, "port": None} | (named.to_wire() if named else own)


def _parents(service: RayService, observed: ServiceState) -> list[Json]:
    """A Gateway that carries the requests stays until the wanted one does, so a wrong name loses none."""
    wanted, route = _parent(service), observed.route
    missing = missing_gateway(service, observed)
    if route is None:
        return [] if missing else [wanted]
    stored: list[Json] = route.spec.get("parentRefs", [])
    if missing:
        return stored
    if not _unmet(_conditions_from(wanted, route), ("Accepted",)) and not _unprogrammed(service, observed):
        return [wanted]
    others = (each for each in stored if _identity(each, route) != _identity(wanted, route))
    return [wanted, *(each for each in others if not _unmet(_conditions_from(each, route), ("Accepted",)))]


def _unprogrammed(service: RayService, observed: ServiceState) -> str:
    gateway = observed.shared_gateway if spec.shared_gateway(service) else observed.gateway
    return _unmet(gateway.status.conditions if gateway else (), ("Accepted", "Programmed"))


def _conditions_from(parent: Json, route: HttpRoute) -> tuple[Condition, ...]:
    """What the controller of one Gateway says of the route."""
    said = {
        _identity(each.parent_ref.to_wire(), route): each.conditions for each in route.status.parents[::-1]
    }
    return said.get(_identity(parent, route), ())


def _identity(parent: Json, route: HttpRoute) -> tuple[str, str]:
    return parent.get("namespace") or route.namespace, parent["name"]


def _ensure(
    service: RayService,
    model: type[Gateway | HttpRoute],
    name: str,
    wanted: Json,
    existing: Gateway | HttpRoute | None,
    *,
    lane: Lane,
) -> list[Action]:
    """A null in `wanted` stands for a field that must be absent."""
    subject = model.resource.kind
    if existing and existing.controller is None:
        return adopt(existing, service.as_owner(), lane=lane)
    if existing is None or not service.owns(existing):  # The refusal then names the clash.
        manifest = child_manifest(model, child_metadata(service, name, {}), spec=wanted)
        return [Create(model.resource, manifest, subject=subject, lane=lane)]
    if _holds(existing.spec, wanted):
        return []
    version = existing.metadata.resource_version
    return [Patch(existing.ref, {"spec": wanted}, resource_version=version, subject=subject, lane=lane)]


def _holds(stored: Any, wanted: Any) -> bool:
    """Equality, apart from the fields that the server or others have added."""
    if isinstance(wanted, dict):
        return isinstance(stored, dict) and all(_holds(stored.get(key), each) for key, each in wanted.items())
    if isinstance(wanted, list):
        return isinstance(stored, list) and len(stored) == len(wanted) and all(map(_holds, stored, wanted))
    return not stored if wanted is None else bool(stored == wanted)


def _unmet(conditions: Iterable[Condition], types: Iterable[str]) -> str:
    for each in types:
        found = find_condition(conditions, each)
        if found is None or found.status != "True":
            return f"{each}: {found.message}" if found and found.message else each
    return ""
