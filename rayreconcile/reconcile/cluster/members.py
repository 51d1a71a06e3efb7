"""Sorts the pods that bear a cluster's label by owner and role, and reads their health from their status."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rayreconcile.actions import Action
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.ownership import left_by_predecessor, patch_metadata
from rayreconcile_api.kubernetes import ContainerStatus, Pod
from rayreconcile_api.v1 import RayCluster


@dataclass(frozen=True)
class Members:
    heads: list[Pod] = field(default_factory=list)
    """Those not being deleted, the best first. More than one is an accident."""
    workers: dict[str, list[Pod]] = field(default_factory=dict)
    """Those not being deleted, by group, the oldest first."""
    leaving: list[Pod] = field(default_factory=list)
    """Those being deleted, and those of a deleted cluster of the same name."""
    orphans: list[Pod] = field(default_factory=list)
    """Ownerless pods that this cluster's name made before the object existed, as after a restore."""

    @property
    def head(self) -> Pod | None:
        return self.heads[0] if self.heads else None

    @property
    def inherited(self) -> bool:
        """KubeRay made the head or has stamped it since, so what we noted before may be out of date."""
        return bool(self.head and self.head.annotations.get(keys.OPERATOR_VERSION) != keys.OUR_VERSION)

    @property
    def live(self) -> list[Pod]:
        return [*self.heads, *(pod for pods in self.workers.values() for pod in pods)]


def members(cluster: RayCluster, pods: Iterable[Pod]) -> Members:
    found = Members()
    for pod in sorted(pods, key=_age):
        if pod.labels.get(keys.NODE_TYPE) not in ("head", "worker"):
            continue
        if left_by_predecessor(cluster, pod) or (pod.terminating and cluster.owns(pod)):
            found.leaving.append(pod)
        elif _orphaned(cluster, pod):
            found.orphans.append(pod)
        elif cluster.owns(pod) and is_head(pod):
            found.heads.append(pod)
        elif cluster.owns(pod):
            found.workers.setdefault(group_of(pod), []).append(pod)
    found.heads.sort(key=lambda head: not head.ready)
    return found


def adopt(cluster: RayCluster, orphans: Iterable[Pod]) -> list[Action]:
    return [patch_metadata(pod, {"ownerReferences": [cluster.as_owner()]}) for pod in orphans]


def is_head(pod: Pod) -> bool:
    return pod.labels.get(keys.NODE_TYPE) == "head"


def group_of(pod: Pod) -> str:
    return names.HEAD_GROUP if is_head(pod) else pod.labels.get(keys.GROUP, "")


def _age(pod: Pod) -> tuple[float, str]:
    created = pod.metadata.creation_timestamp
    return created.timestamp() if created else 0, pod.name


def _orphaned(cluster: RayCluster, pod: Pod) -> bool:
    if pod.metadata.owner_references or pod.terminating or pod.labels.get(keys.IS_RAY_NODE) != "yes":
        return False
    pod_created, cluster_created = pod.metadata.creation_timestamp, cluster.metadata.creation_timestamp
    return bool(pod_created and cluster_created and pod_created < cluster_created)


def has_ended(pod: Pod, container: str) -> bool:
    """Whether a container has stopped and will not be started again."""
    status = pod.container_status(container)
    return bool(status and status.state.terminated) and pod.spec.restart_policy == "Never"


def is_dead(pod: Pod) -> bool:
    """Pending, unready and crash-looping pods are not dead: the kubelet is still trying."""
    if pod.status.phase in ("Failed", "Succeeded"):
        return True
    return pod.status.phase == "Running" and any(has_ended(pod, ray.name) for ray in pod.spec.containers[:1])


def never_started(pod: Pod) -> bool:
    """Only a failed init container proves it. A pod on a lost node fails with whatever status it last had."""
    ends = (each.state.terminated for each in pod.status.init_container_statuses)
    blocked = pod.status.phase == "Failed" and any(end and end.exit_code for end in ends)
    return blocked and all(
        each.state.waiting and not each.last_state.terminated for each in pod.status.container_statuses
    )


def cause_of_death(pod: Pod) -> str:
    if pod.status.reason:
        return f"{pod.status.reason}: {pod.status.message}".removesuffix(": ")
    ended = [(each.name, end) for each in _statuses(pod) if (end := each.state.terminated)]
    own = {container.name for container in pod.spec.containers}
    # An init container that exits with 0 has merely done its work.
    culprits = [each for each in ended if each[1].exit_code] or [each for each in ended if each[0] in own]
    if not culprits:
        return f"the pod's phase is {pod.status.phase}"
    name, end = culprits[0]
    return f"container {name} ended with exit code {end.exit_code}" + (end.reason and f" ({end.reason})")


def obstacle(pod: Pod) -> tuple[str, str] | None:
    """The reason and message of whatever holds the pod up, if that is more than an ordinary start."""
    if is_dead(pod):
        return "PodFailed", cause_of_death(pod)
    scheduled = pod.status.condition("PodScheduled")
    if scheduled and scheduled.status == "False":
        return scheduled.reason or "Unschedulable", scheduled.message
    for status in _statuses(pod):
        waiting = status.state.waiting
        if waiting and waiting.reason not in ("", "ContainerCreating", "PodInitializing"):
            return waiting.reason, f"{status.name}: {waiting.message}"
    return None


def _statuses(pod: Pod) -> tuple[ContainerStatus, ...]:
    return *pod.status.init_container_statuses, *pod.status.container_statuses
