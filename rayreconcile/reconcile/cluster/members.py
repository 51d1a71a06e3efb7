"""Sorts the pods that bear a cluster's label into its own, by role, and other people's."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rayreconcile.actions import Action
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.spec import groups, ray_container
from rayreconcile.reconcile.ownership import left_by_predecessor, patch_metadata
from rayreconcile_api.kubernetes import Pod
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
    rays = {name: ray_container(group).name for name, group in groups(cluster.spec)}
    for stored in sorted(pods, key=_age):
        if stored.labels.get(keys.NODE_TYPE) not in ("head", "worker"):
            continue
        group = group_of(stored)
        pod = _with_ray_first(stored, rays.get(group))
        if not cluster.owns(pod):
            if left_by_predecessor(cluster, pod):
                found.leaving.append(pod)
            elif _orphaned(cluster, pod):
                found.orphans.append(pod)
        elif pod.terminating:
            found.leaving.append(pod)
        elif is_head(pod):
            found.heads.append(pod)
        else:
            found.workers.setdefault(group, []).append(pod)
    found.heads.sort(key=lambda head: not head.ready)
    return found


def adopt(cluster: RayCluster, orphans: Iterable[Pod]) -> list[Action]:
    return [patch_metadata(pod, {"ownerReferences": [cluster.as_owner()]}) for pod in orphans]


def is_head(pod: Pod) -> bool:
    return pod.labels.get(keys.NODE_TYPE) == "head"


def group_of(pod: Pod) -> str:
    return names.HEAD_GROUP if is_head(pod) else pod.labels.get(keys.GROUP, "")


def _with_ray_first(pod: Pod, ray: str | None) -> Pod:
    """As we wrote it. A mesh may have put its proxy first."""
    containers = pod.spec.containers
    if len(containers) < 2 or containers[0].name == ray:
        return pod
    ordered = tuple(sorted(containers, key=lambda each: each.name != ray))
    return pod.model_copy(update={"spec": pod.spec.model_copy(update={"containers": ordered})})


def _age(pod: Pod) -> tuple[float, str]:
    created = pod.metadata.creation_timestamp
    return created.timestamp() if created else 0, pod.name


def _orphaned(cluster: RayCluster, pod: Pod) -> bool:
    if pod.metadata.owner_references or pod.terminating or pod.labels.get(keys.IS_RAY_NODE) != "yes":
        return False
    pod_created, cluster_created = pod.metadata.creation_timestamp, cluster.metadata.creation_timestamp
    return bool(pod_created and cluster_created and pod_created < cluster_created)
