"""Tells which pods predate an edit, and replaces them all under the `Recreate` strategy."""

from collections.abc import Mapping

from rayreconcile.actions import Action, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.admitted_templates import stripped_groups
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason, retire
from rayreconcile.reconcile.cluster.members import Members, group_of, is_head
from rayreconcile.reconcile.cluster.pod.auth import AuthMode
from rayreconcile.reconcile.cluster.pod.revision import head_stamp
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster

STAMPS_PER_PASS = 100


def outdated(pods: Members, revisions: Mapping[str, str]) -> list[Pod]:
    """Pods of a removed group, and pods that are not stamped yet, are not outdated."""
    if pods.inherited:
        return []
    current = ((pod, revisions.get(group_of(pod))) for pod in pods.live)
    return [pod for pod, latest in current if latest and pod.annotations.get(keys.REVISION, latest) != latest]


def stamp_inherited(
    pods: Members, revisions: Mapping[str, str], mode: AuthMode, kept_mode: AuthMode | None
) -> list[Action]:
    """Takes the pods that KubeRay ran to be current, so that only later edits count against them.

    The head also gets a copy of the cluster's `kept_mode`, which `kubectl replace` takes from the cluster.
    """
    patches: list[Action] = []
    # The head goes last, because its stamp says that the workers' can be believed.
    for pod in sorted(pods.live, key=is_head):
        kept = None if pods.inherited else pod.annotations.get(keys.REVISION)
        if latest := kept or revisions.get(group_of(pod)):
            stamp: dict[str, str | None] = {keys.REVISION: latest}
            if is_head(pod):
                stamp |= head_stamp(latest) | {keys.AUTH_MODE: pod.annotations.get(keys.AUTH_MODE, mode)}
                if pod.annotations.get(keys.KEPT_AUTH_MODE) != kept_mode:
                    stamp[keys.KEPT_AUTH_MODE] = kept_mode
            if not stamp.items() <= pod.annotations.items():
                patches.append(Patch(pod.ref, {"metadata": {"annotations": stamp}}, lane=Lane.STAMPS))
    return patches[:STAMPS_PER_PASS]


def to_tolerate(cluster: RayCluster, stale: list[Pod], revisions: Mapping[str, str]) -> str | None:
    """Notes the edits made without `Recreate`, so that switching it on does not restart for them."""
    pending = {revisions[group_of(pod)] for pod in stale}
    return ",".join(sorted(pending & _tolerated(cluster) if _recreates(cluster) else pending)) or None


def recreate(cluster: RayCluster, pods: Members, revisions: Mapping[str, str]) -> list[Action]:
    if not _recreates(cluster):
        return []
    tolerated, stripped = _tolerated(cluster), stripped_groups(cluster, pods)
    due = {
        name: latest for name, latest in revisions.items() if not (latest in tolerated or name in stripped)
    }
    causes = {pod.name for pod in outdated(pods, due)}
    if not causes:
        return []
    # The causes go last, so that whatever interrupts the deletions, the next pass still has its reason.
    return retire(sorted(pods.live, key=lambda pod: pod.name in causes), Reason.RECREATED)


def _recreates(cluster: RayCluster) -> bool:
    return cluster.spec.upgrade_strategy is not None and cluster.spec.upgrade_strategy.type == "Recreate"


def _tolerated(cluster: RayCluster) -> set[str]:
    return set(cluster.annotations.get(keys.TOLERATED_REVISIONS, "").split(","))
