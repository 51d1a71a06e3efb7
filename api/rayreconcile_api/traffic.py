"""Narrow projections of the kinds that carry requests to a service's pods."""

from pydantic import Field

from rayreconcile_api.base import Json, Projection, Resource
from rayreconcile_api.meta import Condition, Object

_GATEWAY_API = "gateway.networking.k8s.io/v1"


class EndpointConditions(Projection):
    ready: bool = True
    """Kubernetes leaves it out where it does not know, and then sends requests."""


class EndpointTarget(Projection):
    uid: str = ""


class SliceEndpoint(Projection):
    conditions: EndpointConditions = EndpointConditions()
    target_ref: EndpointTarget = EndpointTarget()


class EndpointSlice(Object):
    resource = Resource("discovery.k8s.io/v1", "EndpointSlice", "endpointslices", patchable=False)
    endpoints: tuple[SliceEndpoint, ...] | None = None


class GatewayStatus(Projection):
    conditions: tuple[Condition, ...] = ()


class Gateway(Object):
    resource = Resource(_GATEWAY_API, "Gateway", "gateways", patchable=False)
    spec: Json = Field(default_factory=dict)
    status: GatewayStatus = GatewayStatus()


class SharedGateway(Gateway):
    """One that `gatewayRef` names. As a model of its own, it has a watch that needs no Ray owner."""


class ParentReference(Projection):
    name: str
    namespace: str = ""


class RouteParentStatus(Projection):
    parent_ref: ParentReference
    conditions: tuple[Condition, ...] = ()


class RouteStatus(Projection):
    parents: tuple[RouteParentStatus, ...] = ()


class HttpRoute(Object):
    resource = Resource(_GATEWAY_API, "HTTPRoute", "httproutes", patchable=False)
    spec: Json = Field(default_factory=dict)
    status: RouteStatus = RouteStatus()
