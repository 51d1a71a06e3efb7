"""Gathers the observed state of a RayService."""

from dataclasses import replace
from functools import partial

from rayreconcile.controllers import watches
from rayreconcile.dashboard import Dashboards
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.dashboard import dashboard_endpoint
from rayreconcile.reconcile.cluster.spec import head_service_name
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.service import gateway, reconcile_service, spec
from rayreconcile.reconcile.service.conditions import SUSPENDING
from rayreconcile.reconcile.service.head_label import worth_probing
from rayreconcile.reconcile.service.queries import ServeQuery, proxy_query
from rayreconcile.reconcile.service.roles import stored_roles
from rayreconcile.reconcile.service.services import SERVICE_NAME
from rayreconcile.reconcile.service.state import ServiceState, Site
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import Controller, Reader, find
from rayreconcile.runtime.errors import ApiError
from rayreconcile_api.kubernetes import Pod, Service
from rayreconcile_api.meta import is_true
from rayreconcile_api.traffic import EndpointSlice, Gateway, HttpRoute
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
    sites = [Site(each, await reader.labelled(Pod, names.CLUSTER, each.name)) for each in clusters]
    state = replace(state, sites=tuple(sites))
    if service.terminating:
        return state

    if is_true(service.status.conditions, SUSPENDING):
        state = replace(state, stragglers=await _stragglers(service, reader))
    state = await _with_services(state, service, reader, settings)
    if spec.is_incremental(service, settings) or gateway.backend_services(service, state):
        state = await _with_gateway(state, service, reader)
    in_use = {site.name for site in stored_roles(service, state).sites}
    asked = [
        await _ask(site, service, reader, dashboards, settings) if site.name in in_use else site
        for site in sites
    ]
    return replace(state, sites=tuple(asked))


async def _clusters(service: RayService, reader: Reader) -> list[RayCluster]:
    labelled = await reader.labelled(RayCluster, names.ORIGIN_NAME, service.name)
    found = {each.name: each for each in (*await reader.owned(RayCluster), *labelled)}
    for block in (service.status.active_service_status, service.status.pending_service_status):
        name = block.ray_cluster_name
        # A cluster that seems gone loses its role for good, so the server has the last word.
        if name and name not in found and (cluster := await find(reader, RayCluster, name)):
            found[name] = cluster
    return [found[name] for name in sorted(found)]


async def _stragglers(service: RayService, reader: Reader) -> tuple[Pod, ...]:
    """Once a cluster is gone, only its name ties its pods to the service."""
    pods = [pod for value in ("true", "false") for pod in await reader.labelled(Pod, names.SERVE, value)]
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
    backends = [spec.cluster_service_name(site.name) for site in state.sites]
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
        for each in await reader.labelled(EndpointSlice, SERVICE_NAME, name)
    ]
    by_name = {each.name: each for each in services if each}
    return replace(state, services=tuple(by_name.values()), endpoint_slices=tuple(slices))


async def _with_gateway(state: ServiceState, service: RayService, reader: Reader) -> ServiceState:
    try:
        found = await find(reader, Gateway, spec.gateway_name(service))
        return replace(state, gateway=found, route=await find(reader, HttpRoute, spec.route_name(service)))
    except ApiError as error:
        if error.transient:  # Deciding without the route's weights could move requests.
            raise
        cause = "its CRDs are not installed" if error.code == 404 else error
        return replace(state, gateway_fault=f"Gateway API cannot be used: {cause}")


async def _ask(
    site: Site, service: RayService, reader: Reader, dashboards: Dashboards, settings: Settings
) -> Site:
    if (head := site.members.head) is None:
        return site
    head_service = await reader.get(Service, head_service_name(site.cluster))
    if head.ready and (endpoint := dashboard_endpoint(site.cluster, head_service, head, settings)):
        query = ServeQuery(endpoint)
        site = replace(site, query=query, serve=dashboards.answer(query, reader))
    if worth_probing(service, site):
        site = replace(site, proxy=dashboards.answer(proxy_query(site.cluster, head), reader))
    return site
