"""Observes what a cluster's expiry and sleep depend on. A cluster that asks for neither costs nothing."""

from dataclasses import replace

from rayreconcile.dashboard import Dashboards
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.activity import Activity, activity
from rayreconcile.reconcile.cluster.children.services import dashboard_endpoint
from rayreconcile.reconcile.cluster.lifecycle.expiry import idle_end_reached, poll_seconds
from rayreconcile.reconcile.cluster.lifecycle.quota import needs_workloads
from rayreconcile.reconcile.cluster.lifecycle.sleep import is_asleep, open_jobs
from rayreconcile.reconcile.cluster.members import members
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.observation import Answer, NotAsked, Unreachable
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.policy import policy_of
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import Reader
from rayreconcile.runtime.errors import ApiError
from rayreconcile_api.kueue import KueueWorkload
from rayreconcile_api.v1 import RayCluster, RayJob


async def with_expiry(
    state: ClusterState, cluster: RayCluster, reader: Reader, dashboards: Dashboards, settings: Settings
) -> ClusterState:
    if spec.origin(cluster) != "RayCluster":
        return state
    if is_asleep(cluster) or policy_of(cluster).idle_timeout:
        jobs = await reader.having(RayJob, "selected_cluster", cluster.name)
        ours = tuple(job for job in jobs if not skip_if_managed_elsewhere(job.spec.managed_by))
        state = replace(state, selecting_jobs=ours)
        state = replace(state, activity=_activity(state, cluster, reader, dashboards, settings))
    if not needs_workloads(cluster):
        return state
    try:
        return replace(state, workloads=await reader.owned(KueueWorkload))
    except ApiError as error:  # The cluster sleeps and wakes regardless. A 404 means that there is no Kueue.
        return state if error.code == 404 else replace(state, workloads_refusal=str(error))


def _activity(
    state: ClusterState, cluster: RayCluster, reader: Reader, dashboards: Dashboards, settings: Settings
) -> Answer[Activity]:
    timeout, head = policy_of(cluster).idle_timeout, members(cluster, state.pods).head
    if not (timeout and head and head.ready) or is_asleep(cluster) or open_jobs(state.selecting_jobs):
        return NotAsked()
    endpoint = dashboard_endpoint(cluster, state.service(spec.head_service_name(cluster)), head, settings)
    if endpoint is None:
        return Unreachable("the head's Service has no port named dashboard")
    end = idle_end_reached(cluster, timeout, state.now)
    return activity(
        endpoint,
        poll_seconds(timeout, ending=end is not None),
        lambda query: dashboards.answer(replace(query, freshness_key=end), reader),
    )
