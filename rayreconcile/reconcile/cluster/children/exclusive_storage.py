"""Keeps clusters that coexist from sharing a storage namespace in Redis, or a RocksDB claim.

The first cluster to name one gets it, and any other gets storage of its own. The choice is noted on the
cluster before its first head, and holds until the spec names something else.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from rayreconcile.actions import Action, RecordEvent, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.head import is_spent
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension, wants_suspension
from rayreconcile.reconcile.cluster.members import is_head, members
from rayreconcile.reconcile.cluster.pod import fault_tolerance
from rayreconcile.reconcile.cluster.pod.fault_tolerance import (
    CLEANUP_FINALIZER,
    backend,
    noted_storage,
    own_storage,
    stated_storage,
)
from rayreconcile.reconcile.cluster.spec import ray_container
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.ownership import OUR_MANAGER, patch_metadata
from rayreconcile.reconcile.phases import Prerequisite
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class _Choice:
    name: str = ""
    """Empty while there is nothing to choose, or the choice must wait."""
    needs: Prerequisite = Prerequisite()  # noqa: RUF009 (it is frozen)


def remember_storage(found: Survey) -> tuple[Survey, list[Action]]:
    """The first write of a pass, since any other would move the cluster back among those that compete."""
    cluster = found.cluster
    if not backend(cluster) or found.suspension is not Suspension.NONE:
        return found, []
    choice = _choose(cluster, found.observed)
    note = fault_tolerance.storage_note(cluster, choice.name)
    if note == cluster.annotations.get(keys.STORAGE):
        return found, []
    others = {key: value for key, value in cluster.annotations.items() if key != keys.STORAGE}
    metadata = cluster.metadata.model_copy(
        update={"annotations": others | ({keys.STORAGE: note} if note else {})}
    )
    annotated = replace(found, cluster=cluster.model_copy(update={"metadata": metadata}))
    return annotated, [patch_metadata(cluster, {"annotations": {keys.STORAGE: note}}), *choice.needs.actions]


def await_storage(found: Survey) -> Prerequisite:
    return _choose(found.cluster, found.observed).needs


def must_choose(cluster: RayCluster, pods: tuple[Pod, ...]) -> bool:
    """Only then, and for the clean-up, do other clusters matter."""
    stated = stated_storage(cluster)
    if not stated or _running_head(cluster, pods):
        return False
    return _last_used(cluster, pods) not in (stated, own_storage(cluster))


def may_write(pod: Pod) -> bool:
    """Only the phase of a head tells: the container that has ended may be a mesh's proxy."""
    return is_head(pod) and pod.status.phase not in ("Failed", "Succeeded")


def same_place(cluster: RayCluster, other: RayCluster) -> bool:
    """Whether a name may mean the same storage to both."""
    if other.uid == cluster.uid or backend(other) != backend(cluster):
        return False
    if other.spec.managed_by not in (None, OUR_MANAGER):  # It runs elsewhere.
        return False
    neighbours = cluster.namespace == other.namespace
    if backend(cluster) == "rocksdb":
        paths = {fault_tolerance.storage(each).sub_path for each in (cluster, other)}
        return neighbours and len(paths) == 1
    ours, theirs = _redis(cluster), _redis(other)
    if ours is None or theirs is None:
        return neighbours
    return ours == theirs and ours[0] not in _LOOPBACK


def other_user(cluster: RayCluster, observed: ClusterState) -> str:
    """Who else has state under the name that this cluster used. Empty if nobody has."""
    name = noted_storage(cluster) or stated_storage(cluster)
    users = (
        each
        for each in observed.storage_rivals
        if _claimed(each, observed) == name
        if _heads_of(each, observed) or (not each.terminating and _has_state(each))
    )
    return next((_called(each, cluster) for each in (*users, *_strays(cluster, name, observed))), "")


def _choose(cluster: RayCluster, observed: ClusterState) -> _Choice:
    if must_choose(cluster, observed.pods):
        return _compete(cluster, observed)
    if stated_storage(cluster) or _running_head(cluster, observed.pods):
        return _Choice(_last_used(cluster, observed.pods))
    return _Choice()


def _running_head(cluster: RayCluster, pods: tuple[Pod, ...]) -> Pod | None:
    head = members(cluster, pods).head
    return head if head and not is_spent(cluster, head) else None


def _last_used(cluster: RayCluster, pods: tuple[Pod, ...]) -> str:
    """A cluster that has pods and no note was started by KubeRay, or by an earlier release."""
    head, stated = _running_head(cluster, pods), stated_storage(cluster)
    if head and backend(cluster) == "redis" and not fault_tolerance.stated_variable(cluster):
        return _namespace_of(head)
    return noted_storage(cluster) or (stated if any(map(cluster.owns, pods)) else "")


def _compete(cluster: RayCluster, observed: ClusterState) -> _Choice:
    stated, owner = stated_storage(cluster), cluster.controller
    siblings = (each for each in observed.storage_rivals if each.controller == owner)
    if owner and owner.kind == "RayService" and stated in map(stated_storage, siblings):
        # Even if the name is free again: a replacement must not start from what an older cluster left there.
        return _Choice(own_storage(cluster))
    rivals = [each for each in observed.storage_rivals if _claimed(each, observed) == stated]
    ahead = [each for each in rivals if _is_ahead(each, cluster, observed)]
    heads = [pod for each in ahead for pod in _heads_of(each, observed)]
    strays = list(_strays(cluster, stated, observed))
    deadlines = [end for pod in (*heads, *strays) if (end := pod.metadata.deletion_timestamp)]
    holders: list[Object] = [*ahead, *strays]
    if not holders:
        return _Choice(stated)
    holder = next((each for each in holders if not _is_going(each)), holders[0])
    what = "storage namespace" if backend(cluster) == "redis" else "claim"
    if _is_going(holder) and all(observed.now < end for end in deadlines):
        reason = f"Waiting for {_called(holder, cluster)}, which is being deleted, to give up the {what}"
        return _Choice(needs=Prerequisite([WakeAt(end) for end in deadlines], f"{reason} {stated}"))
    message = (
        f"The {what} {stated} is in use by {_called(holder, cluster)}, and two heads cannot share one."
        f" This cluster starts afresh in {own_storage(cluster)}"
    )
    return _Choice(own_storage(cluster), Prerequisite([RecordEvent("Warning", "StorageInUse", message)]))


def _is_going(holder: Object) -> bool:
    """The garbage collector has yet to reach a head that still names its deleted cluster as its owner."""
    return holder.terminating or (isinstance(holder, Pod) and holder.controller is not None)


def _claimed(rival: RayCluster, observed: ClusterState) -> str:
    return _last_used(rival, _heads_of(rival, observed)) or stated_storage(rival)


def _is_ahead(rival: RayCluster, cluster: RayCluster, observed: ClusterState) -> bool:
    if _heads_of(rival, observed):
        return True
    if rival.terminating:
        return CLEANUP_FINALIZER in rival.metadata.finalizers
    if noted_storage(rival):
        return True
    invalid = any((each.type, each.status) == ("SpecValid", "False") for each in rival.status.conditions)
    if not _has_state(rival) and (wants_suspension(rival) or invalid):
        return False
    return _turn(rival) < _turn(cluster)


def _turn(cluster: RayCluster) -> tuple[bool, int, str]:
    """Of two passes that run at once, that of the later version has seen the other cluster, and yields."""
    version = cluster.metadata.resource_version
    return not _has_state(cluster), len(version), version


def _has_state(cluster: RayCluster) -> bool:
    return bool(noted_storage(cluster)) or "ready" in cluster.status.state_transition_times


def _heads_of(rival: RayCluster, observed: ClusterState) -> tuple[Pod, ...]:
    return tuple(pod for pod in observed.other_heads if rival.owns(pod) and may_write(pod))


def _strays(cluster: RayCluster, name: str, observed: ClusterState) -> Iterator[Pod]:
    """Heads that have outlasted their cluster, and may still write."""
    for pod in observed.ownerless_heads:
        if may_write(pod) and _namespace_of(pod) == name:
            yield pod


def _namespace_of(head: Pod) -> str:
    named = head.annotations.get(keys.STORAGE_NAMESPACE)
    return "" if named is None else named or fault_tolerance.BLANK


def _called(other: Object, cluster: RayCluster) -> str:
    """Names in another namespace are not for this one's users to see."""
    kind = other.resource.kind
    return (
        f"{kind} {other.name}" if other.namespace == cluster.namespace else f"a {kind} of another namespace"
    )


def _redis(cluster: RayCluster) -> tuple[str, int] | None:
    """Host and port, with the spellings of a Service made alike. None if only the pod can tell."""
    options = cluster.spec.gcs_fault_tolerance_options
    variable = ray_container(cluster.spec.head_group_spec).variable("RAY_REDIS_ADDRESS")
    address = (options.redis_address if options else variable.value if variable else "").split(",")[0]
    try:
        url = urlsplit(address if "://" in address else f"redis://{address}")
        host, port = url.hostname, url.port or 6379
    except ValueError:
        return None
    if not host or "$" in host:
        return None
    if host in _LOOPBACK:
        return host, port
    host = f"{host.rstrip('.')}.".partition(".svc.")[0].rstrip(".")
    return host if "." in host or ":" in host else f"{host}.{cluster.namespace}", port
