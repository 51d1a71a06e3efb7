"""Gathers the observed state of a RayService."""

from dataclasses import replace
from functools import partial

from rayreconcile.controllers import watches
from rayreconcile.dashboard import Dashboards
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.services import dashboard_endpoint
from rayreconcile.reconcile.cluster.spec import head_service_name
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.service import reconcile_service, spec
from rayreconcile.reconcile.service.clusters.roles import stored_roles
from rayreconcile.reconcile.service.queries import ServeQuery, proxy_query
from rayreconcile.reconcile.service.state import ClusterView, ServiceState
from rayreconcile.reconcile.service.status import SUSPENDING
from rayreconcile.reconcile.service.traffic import gateway
from rayreconcile.reconcile.service.traffic.head_label import worth_probing
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import Controller, Reader, find
from rayreconcile.runtime.errors import ApiError
from rayreconcile_api.kubernetes import Pod, Service
from rayreconcile_api.meta import is_true
from rayreconcile_api.traffic import EndpointSlice, Gateway, HttpRoute, SharedGateway
from rayreconcile_api.v1 import RayCluster, RayService


def service_controller(settings: Settings, dashboards: Dashboards) -> Controller[RayService, ServiceState]:
    return Controller(
        "rayservice-controller",
        RayService,
        observe=partial(observe_service, dashboards=dashboards, settings=settings),
        reconcile=partial(reconcile_service, settings=settings),
        watches=(watches.PODS, watches.SERVICES, *watches.SERVICE_EXTRAS),
    )


async def observe_service(
    service: RayService, reader: Reader, dashboards: Dashboards, settings: Settings
) -> ServiceState:
    state = ServiceState(now=reader.now, seed=reader.seed, failures=reader.failures)
    if skip_if_managed_elsewhere(service.spec.managed_by):
        return state
    clusters = await _clusters(service, reader)
    views = [await _view(each, reader) for each in clusters]
    state = replace(state, clusters=tuple(views))
    if service.terminating:
        return state

    if is_true(service.status.conditions, SUSPENDING):
        state = replace(state, leftover_pods=await _leftover_pods(service, reader))
    state = await _with_services(state, service, reader, settings)
    if spec.is_incremental(service, settings) or gateway.backend_services(service, state):
        state = await _with_gateway(state, service, reader)
    if spec.is_incremental(service, settings) and not state.gateway_fault:
        state = await _with_shared_gateway(state, service, reader)
    in_use = {view.name for view in stored_roles(service, state).clusters}
    asked = [
        await _ask(view, service, reader, dashboards, settings) if view.name in in_use else view
        for view in views
    ]
    return replace(state, clusters=tuple(asked))


async def _view(cluster: RayCluster, reader: Reader) -> ClusterView:
    pods = await reader.all(Pod, {keys.CLUSTER: cluster.name})
    return ClusterView(cluster, pods, head_service=await reader.get(Service, head_service_name(cluster)))


async def _clusters(service: RayService, reader: Reader) -> list[RayCluster]:
    labelled = await reader.all(RayCluster, {keys.ORIGIN_NAME: service.name})
    found = {each.name: each for each in (*await reader.owned(RayCluster), *labelled)}
    for block in (service.status.active_service_status, service.status.pending_service_status):
        name = block.ray_cluster_name
        # A cluster that seems gone loses its role for good, so the server has the last word.
        if name and name not in found and (cluster := await find(reader, RayCluster, name)):
            found[name] = cluster
    return [found[name] for name in sorted(found)]


async def _leftover_pods(service: RayService, reader: Reader) -> tuple[Pod, ...]:
    """Once a cluster is gone, only its name ties its pods to the service."""
    pods = [pod for value in ("true", "false") for pod in await reader.all(Pod, {keys.SERVE: value})]
    found = [
        pod
        for pod in pods
        if (owner := pod.controller) and spec.names_cluster(service, owner.name)
        if owner.kind == RayCluster.resource.kind and not await reader.get(RayCluster, owner.name)
    ]
    return tuple(found)


async def _with_services(
    state: ServiceState, service: RayService, reader: Reader, settings: Settings
) -> ServiceState:
    backends = [spec.cluster_service_name(view.name) for view in state.clusters]
    wanted = [spec.head_service_name(service)]
    wanted += [] if spec.is_incremental(service, settings) else [spec.serve_service_name(service)]
    services = [
        *await reader.owned(Service),
        *[await reader.get(Service, name) for name in backends],
        *[await find(reader, Service, name) for name in wanted],
    ]
    slices = [
        each
        for name in (spec.serve_service_name(service), *backends)
        for each in await reader.all(EndpointSlice, {keys.SERVICE_NAME: name})
    ]
    by_name = {each.name: each for each in services if each}
    return replace(state, services=tuple(by_name.values()), endpoint_slices=tuple(slices))


async def _with_gateway(state: ServiceState, service: RayService, reader: Reader) -> ServiceState:
    name, named = spec.gateway_name(service), spec.shared_gateway(service)
    handed_over = named and (named.namespace, named.name) == (service.namespace, name)
    try:
        found = None if handed_over else await find(reader, Gateway, name)
        return replace(state, gateway=found, route=await find(reader, HttpRoute, spec.route_name(service)))
    except ApiError as error:
        if error.transient:  # Deciding without the route's weights could move requests.
            raise
        cause = "its CRDs are not installed" if error.code == 404 else error
        return replace(state, gateway_fault=f"Gateway API cannot be used: {cause}")


async def _with_shared_gateway(state: ServiceState, service: RayService, reader: Reader) -> ServiceState:
    if (named := spec.shared_gateway(service)) is None:
        return state
    try:
        found = await reader.get(SharedGateway, named.name, namespace=named.namespace)
    except ApiError as error:
        if error.transient:
            raise
        return replace(state, shared_gateway_refusal=str(error))
    return replace(state, shared_gateway=found)


async def _ask(
    view: ClusterView, service: RayService, reader: Reader, dashboards: Dashboards, settings: Settings
) -> ClusterView:
    if (head := view.members.head) is None:
        return view
    if head.ready and (endpoint := dashboard_endpoint(view.cluster, view.head_service, head, settings)):
        query = ServeQuery(endpoint)
        view = replace(view, query=query, serve=dashboards.answer(query, reader))
    if worth_probing(service, view):
        view = replace(view, proxy=dashboards.answer(proxy_query(view.cluster, head), reader))
    return view
