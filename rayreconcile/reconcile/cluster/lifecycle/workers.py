"""Brings a worker group to its size. It works on replicas: single pods, or the hosts that act as one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice

from rayreconcile.actions import Action, Create
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.health import cause_of_death, is_dead, is_over
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason, retire
from rayreconcile.reconcile.cluster.lifecycle.rolling import Replica, Roll, is_queued
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.spec import pod_count
from rayreconcile.reconcile.names import fresh_names
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import WorkerGroupSpec

PODS_PER_PASS = 250
"""For each group. A huge scale-up takes several passes, and other clusters get their turn between them."""

_IDENTIFYING = (keys.CLUSTER, keys.NODE_TYPE, keys.GROUP, keys.REPLICA_NAME)
_INTEGER = re.compile(r"-?[0-9]{1,10}")

Labels = dict[str, str]


@dataclass(frozen=True)
class Resize:
    deletes: list[Action]
    missing: Iterator[Labels]
    """The index labels of each pod to create, worked out only when they are asked for."""


def resize_group(found: Survey, group: WorkerGroupSpec, leaving: Sequence[Pod]) -> Resize:
    """`leaving` are the group's terminating pods that may still run."""
    name, observed, settings = group.group_name, found.observed, found.settings
    pods, roll = found.pods.workers.get(name, []), found.rolls.get(name)
    if group.suspend:
        return Resize(retire(pods, Reason.GROUP_SUSPENDED), iter(()))
    hosts = _hosts_per_replica(group, pods, settings)
    wanted = pod_count(group, found.targets[name]) // hosts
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
    kept.sort(key=partial(_expendability, roll))
    if settings.random_pod_delete or not found.cluster.spec.enable_in_tree_autoscaling:
        surplus = [pod for replica in kept[wanted:] for pod in replica]
        deletes += retire(surplus, Reason.SCALED_DOWN)
        kept = kept[:wanted]

    occupied = 0
    if roll:
        rolled = [pod for replica in roll.due(kept, wanted, hosts) for pod in replica]
        deletes += retire(rolled, Reason.ROLLED)
        gone = {pod.name for pod in rolled}
        kept = [replica for replica in kept if replica[0].name not in gone]
        occupied = len(_replicas([*rolled, *roll.leaving], hosts)) if is_queued(found.cluster) else 0

    gaps = (labels for replica in kept for labels in _gaps(replica, hosts))
    batch = min(max(wanted - len(kept) - occupied, 0), max(PODS_PER_PASS // hosts, 1))
    # An index is free only once its pod cannot run any more. A new replica takes another, and need not wait.
    holders = (
        [*leaving, *(pod for pod in pods if not is_over(pod)), *(replica[0] for replica in kept)]
        if batch
        else []
    )
    new = chain.from_iterable(islice(_new_replicas(group, holders, hosts, observed.seed), batch))
    return Resize(deletes, chain(gaps, new if _indexed(group, hosts, settings) else ({} for _ in new)))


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


def _expendability(roll: Roll | None, replica: Replica) -> tuple[int, ...]:
    """Sorts last what is least likely to be working. Among equals the oldest stay, as the sort is stable."""
    unready = sum(not pod.ready for pod in replica)
    pending = sum(pod.status.phase != "Running" for pod in replica)
    cost = 0 if unready else sum(map(_deletion_cost, replica))
    return unready, pending, -cost, bool(roll and roll.is_outdated(replica)), _index(replica) or 0


def _deletion_cost(pod: Pod) -> int:
    """What is not a number counts as 0, as it does in a ReplicaSet."""
    written = pod.annotations.get(keys.DELETION_COST, "")
    return int(written) if _INTEGER.fullmatch(written) else 0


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
) -> Iterator[Iterable[Labels]]:
    used = {_index([pod]) for pod in holders}
    taken = {pod.labels.get(keys.REPLICA_NAME, "") for pod in holders}
    replica_names = fresh_names(f"{group.group_name[:57]}-", seed, taken)
    for index in (str(index) for index in count() if index not in used):
        if hosts == 1:
            yield [{keys.REPLICA_INDEX: index}]
        else:
            shared = {keys.REPLICA_NAME: next(replica_names), keys.REPLICA_INDEX: index}
            yield (shared | {keys.HOST_INDEX: str(host)} for host in range(hosts))
