"""Brings a worker group to its size. It works on replicas: single pods, or the hosts that act as one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

from rayreconcile.actions import Action, Create
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.health import cause_of_death, is_dead, is_over
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason, retire
from rayreconcile.reconcile.cluster.spec import pod_count
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.names import fresh_names
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec

PODS_PER_PASS = 250
"""For each group. A huge scale-up takes several passes, and other clusters get their turn between them."""

_IDENTIFYING = (keys.CLUSTER, keys.NODE_TYPE, keys.GROUP, keys.REPLICA_NAME)

Replica = list[Pod]
Labels = dict[str, str]


@dataclass(frozen=True)
class Resize:
    deletes: list[Action]
    missing: list[Labels]
    """The index labels of each pod to create."""


def resize_group(
    cluster: RayCluster,
    group: WorkerGroupSpec,
    pods: Sequence[Pod],
    leaving: Sequence[Pod],
    target: int,
    observed: ClusterState,
    settings: Settings,
) -> Resize:
    """`leaving` are the group's terminating pods that may still run."""
    if group.suspend:
        return Resize(retire(pods, Reason.GROUP_SUSPENDED), [])
    hosts = _hosts_per_replica(group, pods, settings)
    wanted = pod_count(group, target) // hosts
    deletes: list[Action] = []
    kept: list[Replica] = []
    doomed = set(group.scale_strategy.workers_to_delete)
    broken = {pod.labels.get(keys.REPLICA_NAME) for pod in leaving}
    for replica in _replicas(pods, hosts):
        # After a refused create the gap is ours, and filling it beats tearing the replica down in a loop.
        fillable = bool(observed.failures) and replica[0].labels.get(keys.REPLICA_NAME) not in broken
        if defective := _retire_if_defective(replica, doomed, hosts, gaps_allowed=fillable):
            deletes += defective
        else:
            kept.append(replica)

    # With autoscaling only Ray knows which workers are idle.
    if settings.random_pod_delete or not cluster.spec.enable_in_tree_autoscaling:
        kept.sort(key=_expendability)
        surplus = [pod for replica in kept[wanted:] for pod in replica]
        deletes += retire(surplus, Reason.SCALED_DOWN)
        kept = kept[:wanted]

    missing = [labels for replica in kept for labels in _gaps(replica, hosts)]
    batch = min(max(wanted - len(kept), 0), max(PODS_PER_PASS // hosts, 1))
    # An index is free only once its pod cannot run any more. A new replica takes another, and need not wait.
    holders = (
        [*leaving, *(pod for pod in pods if not is_over(pod)), *(replica[0] for replica in kept)]
        if batch
        else []
    )
    for replica_labels in islice(_new_replicas(group, holders, hosts, observed.seed), batch):
        missing += replica_labels if _indexed(group, hosts, settings) else [{}]
    return Resize(deletes, missing)


def create_workers(
    group_name: str, shared: Json, missing: list[Labels], fresh: Iterator[str]
) -> list[Action]:
    metadata = shared["metadata"]
    own = ({"name": next(fresh), "labels": metadata["labels"] | labels} for labels in missing)
    return [
        Create(
            Pod.resource,
            shared | {"metadata": metadata | each},
            subject="WorkerPod",
            identifying_labels=_IDENTIFYING,
            lane=Lane.of_group(group_name),
        )
        for each in own
    ]


def _hosts_per_replica(group: WorkerGroupSpec, pods: Sequence[Pod], settings: Settings) -> int:
    """Pods from before indexing cannot be told into replicas, so their group is handled pod by pod."""
    indexed = settings.gates.ray_multi_host_indexing and all(keys.REPLICA_INDEX in pod.labels for pod in pods)
    return max(group.num_of_hosts, 1) if indexed else 1


def _indexed(group: WorkerGroupSpec, hosts: int, settings: Settings) -> bool:
    return hosts > 1 or (settings.gates.ray_multi_host_indexing and group.num_of_hosts == 1)


def _replicas(pods: Sequence[Pod], hosts: int) -> list[Replica]:
    replicas: dict[str, Replica] = {}
    for pod in pods:
        replicas.setdefault(
            pod.labels.get(keys.REPLICA_NAME, pod.name) if hosts > 1 else pod.name, []
        ).append(pod)
    return list(replicas.values())


def _retire_if_defective(
    replica: Replica, doomed: set[str], hosts: int, *, gaps_allowed: bool
) -> list[Action]:
    """The hosts of a replica go together."""
    for pod in replica:
        if is_dead(pod):
            return retire(replica, Reason.FAILED, cause_of_death(pod))
        if pod.name in doomed:
            return retire(replica, Reason.NAMED_FOR_DELETION)
    fillable = gaps_allowed and len(replica) < hosts and keys.REPLICA_NAME in replica[0].labels
    return [] if len(replica) == hosts or fillable else retire(replica, Reason.INCOMPLETE_REPLICA, hosts)


def _expendability(replica: Replica) -> tuple[int, int, int]:
    """Sorts last what is least likely to be working. Among equals the oldest stay, as the sort is stable."""
    unready = sum(not pod.ready for pod in replica)
    pending = sum(pod.status.phase != "Running" for pod in replica)
    return unready, pending, _index(replica) or 0


def _index(replica: Replica) -> int | None:
    written = replica[0].labels.get(keys.REPLICA_INDEX, "")
    return int(written) if written.isdecimal() else None


def _gaps(replica: Replica, hosts: int) -> list[Labels]:
    if len(replica) == hosts:
        return []
    shared = {key: replica[0].labels[key] for key in (keys.REPLICA_NAME, keys.REPLICA_INDEX)}
    present = {pod.labels.get(keys.HOST_INDEX) for pod in replica}
    absent = (str(host) for host in range(hosts) if str(host) not in present)
    return [shared | {keys.HOST_INDEX: host} for host in islice(absent, hosts - len(replica))]


def _new_replicas(
    group: WorkerGroupSpec, holders: list[Pod], hosts: int, seed: int
) -> Iterator[list[Labels]]:
    used = {_index([pod]) for pod in holders}
    taken = {pod.labels.get(keys.REPLICA_NAME, "") for pod in holders}
    replica_names = fresh_names(f"{group.group_name[:57]}-", seed, taken)
    for index in (str(index) for index in count() if index not in used):
        if hosts == 1:
            yield [{keys.REPLICA_INDEX: index}]
        else:
            shared = {keys.REPLICA_NAME: next(replica_names), keys.REPLICA_INDEX: index}
            yield [shared | {keys.HOST_INDEX: str(host)} for host in range(hosts)]
