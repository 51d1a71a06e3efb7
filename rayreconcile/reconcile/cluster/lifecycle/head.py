"""Keeps exactly one head."""

from rayreconcile.actions import Action, Create
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.health import cause_of_death, has_ended, is_dead
from rayreconcile.reconcile.cluster.lifecycle.head_claim import claim_head, no_further_head
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason, retire
from rayreconcile.reconcile.cluster.members import Members, is_head
from rayreconcile.reconcile.cluster.pod import autoscaler
from rayreconcile.reconcile.cluster.pod.fault_tolerance import backend
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.names import fresh_names
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster

_IDENTIFYING = (keys.CLUSTER, keys.NODE_TYPE)


def lost_autoscaler(cluster: RayCluster, head: Pod) -> bool:
    return cluster.spec.enable_in_tree_autoscaling and has_ended(head, autoscaler.CONTAINER)


def is_spent(cluster: RayCluster, head: Pod) -> bool:
    """A head is replaced for its autoscaler's sake only where the cluster's work survives that."""
    return is_dead(head) or (lost_autoscaler(cluster, head) and backend(cluster) is not None)


def retire_heads(cluster: RayCluster, pods: Members) -> list[Action]:
    actions = retire(pods.heads[1:], Reason.SECOND_HEAD)
    if pods.head and is_spent(cluster, pods.head):
        actions += retire([pods.head], Reason.FAILED, cause_of_death(pods.head))
    return actions


def may_replace_head(cluster: RayCluster) -> bool:
    return not (no_further_head(cluster) or keys.HEAD_CLAIM in cluster.annotations)


def former_heads(cluster: RayCluster, pods: Members, successor: str) -> tuple[list[Pod], list[Pod]]:
    """Those that a new head waits for until they are gone, and those that it waits for until their deadline.

    A head that lingers, as on a lost node, is given up on, unless it could write to the storage of its
    successor, or has the name that is fixed for it.
    """
    heads = [pod for pod in pods.leaving if is_head(pod)]
    blocking = [pod for pod in heads if pod.name == successor or (backend(cluster) and not is_dead(pod))]
    return blocking, [pod for pod in heads if not is_dead(pod) and pod not in blocking]


def create_head(cluster: RayCluster, manifest: Json, observed: ClusterState) -> list[Action]:
    """Outside any lane: workers must not use up a quota that the head did not fit into."""
    metadata, taken = manifest["metadata"], {pod.name for pod in observed.pods}
    name = metadata.get("name") or next(fresh_names(metadata["generateName"], observed.seed, taken))
    if name in taken:
        return []
    named = manifest | {"metadata": metadata | {"name": name}}
    return [
        *claim_head(cluster, name),
        Create(Pod.resource, named, subject="HeadPod", identifying_labels=_IDENTIFYING),
    ]
