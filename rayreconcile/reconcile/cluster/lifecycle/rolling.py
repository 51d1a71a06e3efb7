"""Rolling updates: which outdated replicas of a worker group may be replaced now.

A roll remembers nothing. Each pass counts what is unavailable, so it goes on after a restart, halts while new
pods do not come up, and follows any further edit.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from rayreconcile.actions import Action, Patch, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.admitted_templates import stripped_groups
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.health import deletion_deadline, is_over, is_overdue, obstacle
from rayreconcile.reconcile.cluster.lifecycle.revisions import outdated
from rayreconcile.reconcile.cluster.members import Members, group_of, is_head, members
from rayreconcile.reconcile.cluster.pod.revision import join_terms, revision
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.observation import Answered, Unreachable
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import policy_of
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster

Replica = list[Pod]


@dataclass(frozen=True)
class Hold:
    """Keeps outdated workers that are available from being replaced."""

    cause: str
    exempt: frozenset[str] = frozenset()
    """The names of those that may go all the same."""
    is_fault: bool = False
    """It has no reason to pass by itself once the workers have settled."""


@dataclass(frozen=True)
class Roll:
    """The state of one group that has `rolling-update`, whether or not it has anything to replace."""

    allowed: int
    """How many replicas may be unavailable."""
    outdated: frozenset[str]
    """The names of the pods to replace."""
    available: frozenset[str]
    leaving: tuple[Pod, ...]
    """The pods that are terminating, and have time left."""
    draining: tuple[Pod, ...]
    """Those of them that are outdated."""
    hold: Hold | None

    def is_outdated(self, replica: Replica) -> bool:
        return any(pod.name in self.outdated for pod in replica)

    def due(self, replicas: Sequence[Replica], wanted: int, hosts: int) -> list[Replica]:
        """Of the replicas that would otherwise stay, sorted with the most expendable last."""
        working = [each for each in replicas if self._works(each, hosts)]
        stale = [each for each in reversed(working) if self.is_outdated(each)]
        if self.hold:
            stale = [each for each in stale if all(pod.name in self.hold.exempt for pod in each)]
        # A replica that drains keeps its turn, or a group would soon have twice its pods.
        draining = {pod.labels.get(keys.REPLICA_NAME, pod.name) for pod in self.draining}
        in_use = max(max(wanted, len(replicas)) - len(working), len(draining))
        # What is unavailable anyway costs nothing, which is how undoing a bad edit ends a halt.
        free = [each for each in replicas if self.is_outdated(each) and not self._works(each, hosts)]
        return [*free, *stale[: max(self.allowed - in_use, 0)]]

    def _works(self, replica: Replica, hosts: int) -> bool:
        return sum(pod.name in self.available for pod in replica) == hosts


def rolls(
    cluster: RayCluster,
    pods: Members,
    observed: ClusterState,
    targets: Mapping[str, int],
    revisions: Mapping[str, str],
) -> dict[str, Roll]:
    """By group. There is none if new workers could not join the head."""
    stripped = stripped_groups(cluster, pods)
    allowances = {
        group.group_name: allowance
        for group in cluster.spec.worker_group_specs
        if (allowance := policy_of(cluster, group).rolling_update)
        if not (group.suspend or group.group_name in stripped)
    }
    if not allowances or why_not_joinable(cluster, pods):
        return {}
    stale = {pod.name for pod in outdated(pods, revisions)}
    leaving = [pod for pod in pods.leaving if cluster.owns(pod) and _has_time_left(pod, observed.now)]
    found = {}
    for name, allowance in allowances.items():
        present = pods.workers.get(name, [])
        going, latest = [pod for pod in leaving if group_of(pod) == name], revisions[name]
        found[name] = Roll(
            allowed=allowance.of(targets[name]),
            outdated=frozenset(pod.name for pod in present if pod.name in stale),
            available=frozenset(pod.name for pod in present if is_available(cluster, pod)),
            leaving=tuple(going),
            draining=tuple(pod for pod in going if pod.annotations.get(keys.REVISION, latest) != latest),
            hold=_hold(cluster, pods, observed, present, stale),
        )
    return found


def is_queued(cluster: RayCluster) -> bool:
    """Then a replacement waits until its predecessor has gone, since Kueue's quota would not count both."""
    return keys.KUEUE_QUEUE in cluster.labels


def is_available(cluster: RayCluster, pod: Pod) -> bool:
    """A service's worker is Ready only while it has a Serve replica, so its startup probe speaks for it."""
    if pod.ready or is_head(pod) or spec.origin(cluster) != "RayService":
        return pod.ready
    ray = next((pod.container_status(each.name) for each in pod.spec.containers), None)
    return bool(ray and ray.started and obstacle(pod) is None)


def why_not_joinable(cluster: RayCluster, pods: Members) -> str:
    """Why workers of the present spec might be refused by the running head, if they might."""
    head = pods.head
    if head is None or not outdated(
        pods, {names.HEAD_GROUP: revision(cluster, cluster.spec.head_group_spec)}
    ):
        return ""
    if keys.JOIN_TERMS not in head.annotations:
        return "the head has changed, and is too old to have noted which workers can join it"
    if head.annotations[keys.JOIN_TERMS] != join_terms(cluster):
        return "the head runs with another rayVersion, port, authOptions or tlsOptions"
    return ""


def note_join_terms(cluster: RayCluster, pods: Members, stale: Sequence[Pod]) -> list[Action]:
    """For a head that was made without them. While it is up to date, its terms are those of the spec."""
    head, terms = pods.head, {keys.JOIN_TERMS: join_terms(cluster)}
    if head is None or head in stale or terms.items() <= head.annotations.items():
        return []
    return [Patch(head.ref, {"metadata": {"annotations": terms}}, lane=Lane.STAMPS)]


def await_leavers(rolling: Iterable[Roll]) -> list[Action]:
    """A pod on a lost node holds its place only until its deletion deadline."""
    deadlines = [deletion_deadline(pod) for roll in rolling for pod in roll.leaving]
    return [WakeAt(each) for each in sorted(filter(None, deadlines))[:1]]


def needs_serve(cluster: RayCluster, pods: Iterable[Pod]) -> bool:
    """Serve is asked only while a service's cluster has workers to replace."""
    if spec.origin(cluster) != "RayService":
        return False
    groups = (each for each in cluster.spec.worker_group_specs if policy_of(cluster, each).rolling_update)
    latest = {each.group_name: revision(cluster, each) for each in groups}
    return bool(latest and outdated(members(cluster, pods), latest))


def _has_time_left(pod: Pod, now: datetime) -> bool:
    return not (is_over(pod) or is_overdue(pod, now))


def _hold(
    cluster: RayCluster, pods: Members, observed: ClusterState, present: Sequence[Pod], stale: set[str]
) -> Hold | None:
    if not (pods.head and pods.head.ready):
        return Hold("the head is not ready")
    if spec.origin(cluster) != "RayService" or stale.isdisjoint(pod.name for pod in present):
        return None
    if not isinstance(answer := observed.serve_replicas, Answered):
        why = f": {answer.message}" if isinstance(answer, Unreachable) else ""
        return Hold(f"Serve has not said where its replicas run{why}")
    if not (shortfall := answer.value.shortfall({pod.status.pod_ip for pod in pods.live})):
        return None
    # The edit may be the cure. So Serve gets a new worker in the place of an empty one, unless it has one.
    empty = frozenset(pod.name for pod in present if not answer.value.runs_on(pod.status.pod_ip))
    if empty and empty <= stale:
        return Hold(shortfall, exempt=empty)
    return Hold(shortfall, is_fault=not answer.value.is_changing)
