"""Gathers the observed state of a RayCluster."""

from dataclasses import replace
from functools import partial

from rayreconcile.controllers import watches
from rayreconcile.controllers.expiry import with_expiry
from rayreconcile.controllers.prerequisites import (
    observe_gang,
    observe_policies,
    observe_tls,
    with_budgets,
    with_storage_rivals,
)
from rayreconcile.dashboard import Dashboards
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import reconcile_cluster
from rayreconcile.reconcile.cluster.children import redis_cleanup
from rayreconcile.reconcile.cluster.children.auth import needs_own_secret
from rayreconcile.reconcile.cluster.children.exclusive_storage import may_write
from rayreconcile.reconcile.cluster.children.ingress import ingress_name, route_name
from rayreconcile.reconcile.cluster.children.services import dashboard_endpoint, service_names
from rayreconcile.reconcile.cluster.lifecycle.rolling import needs_serve
from rayreconcile.reconcile.cluster.members import members
from rayreconcile.reconcile.cluster.pod import auth, autoscaler, fault_tolerance, sizes
from rayreconcile.reconcile.cluster.serve_replicas import ServeReplicasQuery
from rayreconcile.reconcile.cluster.spec import fixed_head_name, head_service_name
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import Controller, Reader, find
from rayreconcile_api.kubernetes import (
    Ingress,
    Job,
    PersistentVolumeClaim,
    Pod,
    Role,
    RoleBinding,
    Route,
    Secret,
    Service,
    ServiceAccount,
)
from rayreconcile_api.v1 import RayCluster


def cluster_controller(settings: Settings, dashboards: Dashboards) -> Controller[RayCluster, ClusterState]:
    return Controller(
        "raycluster-controller",
        RayCluster,
        observe=partial(observe_cluster, dashboards=dashboards, settings=settings),
        reconcile=partial(reconcile_cluster, settings=settings),
        watches=(watches.PODS, watches.SERVICES, watches.JOBS, *watches.CLUSTER_EXTRAS),
    )


async def observe_cluster(
    cluster: RayCluster, reader: Reader, dashboards: Dashboards, settings: Settings
) -> ClusterState:
    state = ClusterState(now=reader.now, seed=reader.seed, failures=reader.failures)
    if skip_if_managed_elsewhere(cluster.spec.managed_by):
        return state
    state = replace(state, pods=await reader.all(Pod, {keys.CLUSTER: cluster.name}))
    state = await with_storage_rivals(state, cluster, reader)
    if cluster.terminating:
        if await _cleanup_is_due(cluster, reader, state):
            state = replace(
                state, trial_refusal=await reader.refusal(sizes.trial_pod(redis_cleanup.SIZE, cluster))
            )
        return replace(state, cleanup_job=await reader.get(Job, redis_cleanup.job_name(cluster)))

    services = [await find(reader, Service, name) for name in service_names(cluster)]
    state = replace(state, services=tuple(filter(None, services)))
    state = _with_serve_replicas(state, cluster, reader, dashboards, settings)
    state = await with_expiry(state, cluster, reader, dashboards, settings)
    if cluster.spec.enable_in_tree_autoscaling:
        state = replace(
            state,
            service_account=await reader.fetch(ServiceAccount, autoscaler.account_name(cluster)),
            role=await find(reader, Role, names.short_name(cluster.name)),
            role_binding=await find(reader, RoleBinding, names.short_name(cluster.name)),
        )
    if needs_own_secret(cluster, auth.choose_mode(cluster, members(cluster, state.pods), settings)):
        state = replace(state, auth_secret=await reader.fetch(Secret, auth.secret_name(cluster)))
    if fault_tolerance.backend(cluster) == "rocksdb":
        claim = await find(reader, PersistentVolumeClaim, fault_tolerance.claim_name(cluster))
        state = replace(state, gcs_claim=claim)
    if cluster.spec.head_group_spec.enable_ingress and settings.use_routes:
        state = replace(state, route=await find(reader, Route, route_name(cluster)))
    elif cluster.spec.head_group_spec.enable_ingress:
        state = replace(state, ingress=await find(reader, Ingress, ingress_name(cluster)))
        if state.ingress is None:
            state = replace(state, other_ingresses=await reader.all(Ingress))
    if fixed := fixed_head_name(cluster, settings):
        namesake = await reader.get(Pod, fixed)
        state = replace(state, head_namesake=None if namesake in state.pods else namesake)
    return replace(
        await with_budgets(state, cluster, reader, settings),
        policies=await observe_policies(cluster, reader, settings),
        tls_objects=await observe_tls(cluster, reader, settings),
        gang_objects=await observe_gang(cluster, reader, settings),
    )


def _with_serve_replicas(
    state: ClusterState, cluster: RayCluster, reader: Reader, dashboards: Dashboards, settings: Settings
) -> ClusterState:
    head = members(cluster, state.pods).head if needs_serve(cluster, state.pods) else None
    service = state.service(head_service_name(cluster))
    if head and head.ready and (endpoint := dashboard_endpoint(cluster, service, head, settings)):
        return replace(state, serve_replicas=dashboards.answer(ServeReplicasQuery(endpoint), reader))
    return state


async def _cleanup_is_due(cluster: RayCluster, reader: Reader, state: ClusterState) -> bool:
    wanted = fault_tolerance.CLEANUP_FINALIZER in cluster.metadata.finalizers and not any(
        map(may_write, state.pods)
    )
    return wanted and await reader.get(Job, redis_cleanup.job_name(cluster)) is None
