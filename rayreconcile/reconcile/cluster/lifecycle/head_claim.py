"""Gives a cluster whose head submits a job at most one head that starts.

Such a head may start, submit and vanish while nobody watches. So its name is claimed on the cluster before
it is created, and only proof that it never started releases the claim.
"""

from collections.abc import Iterable

from rayreconcile.actions import Action, Create, Failure, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.health import failed_in_init, found_no_node
from rayreconcile.reconcile.cluster.members import Members
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import is_true
from rayreconcile_api.v1 import RayCluster

_ROOM = 400


def no_further_head(cluster: RayCluster) -> bool:
    provisioned = is_true(cluster.status.conditions, "RayClusterProvisioned")
    in_use = provisioned or keys.HEAD_PINNED in cluster.annotations
    return in_use and cluster.annotations.get(keys.NO_HEAD_RESTART) == "true"


def claim_head(cluster: RayCluster, name: str) -> list[Action]:
    """Without a version, so that it can be repeated after a lost reply and the create still follows."""
    changes = {"metadata": {"annotations": {keys.HEAD_CLAIM: name}}}
    return [Patch(cluster.ref, changes)] if _head_submits(cluster) else []


def claim_notes(cluster: RayCluster, pods: Members, failures: Iterable[Failure]) -> dict[str, str | None]:
    """What the fate of the claimed head changes in the cluster's annotations."""
    if not _head_submits(cluster) or no_further_head(cluster):
        return {}
    claim = cluster.annotations.get(keys.HEAD_CLAIM)
    if claim is None:  # KubeRay claims no head.
        return (
            {keys.HEAD_CLAIM: pods.head.name} if pods.head and not _never_started(cluster, pods.head) else {}
        )
    claimed = next((pod for pod in (*pods.heads, *pods.leaving) if pod.name == claim), None)
    if (
        _never_started(cluster, claimed)
        if claimed
        else any(_never_created(cluster, each) for each in failures)
    ):
        return {keys.HEAD_CLAIM: None}
    return {} if pods.head else {keys.HEAD_PINNED: "true"}


def refuses_claimed_head(cluster: RayCluster, failure: Failure) -> bool:
    """Without any answer, the pod may have been stored, and have come and gone since."""
    action = failure.action
    if not (isinstance(action, Create) and action.resource == Pod.resource):
        return False
    return failure.code is not None and action.target.name == cluster.annotations.get(keys.HEAD_CLAIM)


def room_needed(cluster: RayCluster) -> int:
    """The bytes that the cluster's other annotations must leave free."""
    return _ROOM if _head_submits(cluster) else 0


def _never_started(cluster: RayCluster, head: Pod) -> bool:
    """A kubelet that has restarted also refuses pods that it ran before. Such a head has had an address."""
    known = cluster.status.head
    return failed_in_init(head) or (
        found_no_node(head) and not (known.pod_name == head.name and known.pod_ip)
    )


def _never_created(cluster: RayCluster, failure: Failure) -> bool:
    """No create follows a claim that fails, and a release that fails is still due."""
    action = failure.action
    if isinstance(action, Patch) and isinstance(action.changes, dict):
        return keys.HEAD_CLAIM in action.changes.get("metadata", {}).get("annotations", {})
    return refuses_claimed_head(cluster, failure)


def _head_submits(cluster: RayCluster) -> bool:
    by_sidecar = cluster.labels.get(keys.SUBMISSION_MODE) == "SidecarMode"
    return by_sidecar and cluster.annotations.get(keys.NO_HEAD_RESTART) == "true"
