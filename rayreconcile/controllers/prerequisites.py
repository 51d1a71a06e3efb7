"""Reads the objects behind certificates, policies, budgets, gangs and storage, if those are in use."""

from dataclasses import replace

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.authority import chain_of_trust
from rayreconcile.reconcile.cluster.children.exclusive_storage import must_choose, same_place
from rayreconcile.reconcile.cluster.children.network_policy import policy_names
from rayreconcile.reconcile.cluster.lifecycle.evictions import budget_name, limited_groups, may_have_budgets
from rayreconcile.reconcile.cluster.pod import tls
from rayreconcile.reconcile.cluster.pod.fault_tolerance import backend, noted_storage, stated_storage
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import Child, Reader, find
from rayreconcile.runtime.errors import ApiError
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.gangs import PriorityClass
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object
from rayreconcile_api.security import Certificate, NetworkPolicy, TlsSecret
from rayreconcile_api.v1 import RayCluster, RayJob


async def observe_tls(cluster: RayCluster, reader: Reader, settings: Settings) -> tuple[Object, ...]:
    if not (settings.gates.ray_cluster_mtls and settings.cert_manager):
        return ()
    if not tls.enabled(cluster):
        return await reader.owned(Certificate)
    found: list[Object | None] = []
    for link in chain_of_trust(cluster, settings):
        found.append(stored := await find(reader, link.model, link.name))
        if stored and link.secret_name:
            found.append(await reader.fetch(TlsSecret, link.secret_name))
    return tuple(filter(None, found))


async def observe_policies(
    cluster: RayCluster, reader: Reader, settings: Settings
) -> tuple[NetworkPolicy, ...]:
    if not settings.gates.ray_cluster_network_policy:
        return ()
    named = [await find(reader, NetworkPolicy, name) for name in policy_names(cluster).values()]
    policies = filter(None, (*await reader.owned(NetworkPolicy), *named))
    return tuple({each.name: each for each in policies}.values())


async def with_budgets(
    state: ClusterState, cluster: RayCluster, reader: Reader, settings: Settings
) -> ClusterState:
    """A refusal fails no pass, since KubeRay's role has no right to them."""
    groups, may_exist = limited_groups(cluster), may_have_budgets(cluster, settings)
    if not (groups or may_exist):
        return state
    try:
        labelled = await reader.all(PodDisruptionBudget, {keys.CLUSTER: cluster.name})
        ours = [
            each for each in labelled if each.name == budget_name(cluster, each.labels.get(keys.GROUP, ""))
        ]
        missing = {budget_name(cluster, group) for group in groups if may_exist} - {
            each.name for each in ours
        }
        relabelled = [await reader.fetch(PodDisruptionBudget, name) for name in sorted(missing)]
    except ApiError as error:
        return replace(state, budgets_refusal=str(error))
    return replace(state, budgets=(*ours, *filter(None, relabelled)))


async def observe_gang(owner: RayCluster | RayJob, reader: Reader, settings: Settings) -> tuple[Object, ...]:
    found: list[Object | None] = []
    for model, name in settings.scheduler.reads(owner) if settings.scheduler else ():
        try:
            found.append(await reader.get(model, name))
        except ApiError as error:
            if model is PriorityClass and error.code in (403, 404):
                continue  # No Role can grant it. Kubernetes refuses the PodGroup if the policy mattered.
            if error.code != 404:
                raise
            # The kind is not served, or was not when last listed. A refused create says so in the status.
            found.append(await reader.fetch(model, name))
    return tuple(filter(None, found))


async def with_storage_rivals(state: ClusterState, cluster: RayCluster, reader: Reader) -> ClusterState:
    """Only while they matter, since a change in any cluster then wakes this one."""
    named = noted_storage(cluster) or stated_storage(cluster)
    if not (named if cluster.terminating else must_choose(cluster, state.pods)):
        return state
    backends = await reader.summaries(RayCluster, backend)
    alike = await _get_each(
        reader, RayCluster, [key for key in backends if backends[key] == backend(cluster)]
    )
    rivals = tuple(each for each in alike if same_place(cluster, each))
    owners = {each.uid for each in rivals}
    heads = await reader.summaries(Pod, _ties, label=(keys.NODE_TYPE, "head"))
    theirs = [key for key, (owner, _) in heads.items() if owner in owners]
    ownerless = [
        key
        for key, (_, name) in heads.items()
        if key[0] == cluster.namespace and (key[0], name) not in backends
    ]
    return replace(
        state,
        storage_rivals=rivals,
        other_heads=await _get_each(reader, Pod, theirs),
        ownerless_heads=await _get_each(reader, Pod, ownerless),
    )


def _ties(pod: Pod) -> tuple[str | None, str | None]:
    """The UID of its owner, and the name of its cluster."""
    return pod.controller.uid if pod.controller else None, pod.labels.get(keys.CLUSTER)


async def _get_each(reader: Reader, model: type[Child], names: list[tuple[str, str]]) -> tuple[Child, ...]:
    return tuple(filter(None, [await reader.get(model, name, namespace=home) for home, name in names]))
