"""The one step through which a pod leaves its cluster, always with a reason."""

from collections.abc import Iterable
from enum import Enum

from rayreconcile.actions import Action, Delete
from rayreconcile.reconcile.cluster.members import group_of, is_head
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.kubernetes import Pod


class Reason(Enum):
    """Each value is what the event says, with `{}` for the detail."""

    FAILED = "{}"
    NAMED_FOR_DELETION = "named in workersToDelete"
    INCOMPLETE_REPLICA = "a replica must have {} hosts"
    SCALED_DOWN = "the group has more workers than it should"
    ROLLED = "a rolling update replaces it"
    GROUP_SUSPENDED = "the group is suspended"
    GROUP_REMOVED = "the group {} is no longer in the spec"
    SECOND_HEAD = "the cluster has another head"
    RECREATED = "the spec changed under Recreate"
    CLUSTER_SUSPENDED = "the cluster is suspended"
    CLUSTER_DELETED = ""


def retire(pods: Iterable[Pod], reason: Reason, detail: object = "") -> list[Action]:
    """The deletes, in the order of `pods`."""
    cause = reason.value.format(detail)
    return [_delete(pod, reason, cause) for pod in pods]


def _delete(pod: Pod, reason: Reason, cause: str) -> Delete:
    if reason is Reason.CLUSTER_DELETED:  # Nobody would read an event.
        return Delete(pod.ref)
    if reason in (Reason.RECREATED, Reason.CLUSTER_SUSPENDED):  # All pods go, under one event.
        return Delete(pod.ref, subject="Pod", reason=cause)
    if is_head(pod):  # Outside any lane, so that no new pod starts beside a head that could not be deleted.
        return Delete(pod.ref, subject="HeadPod", reason=cause)
    return Delete(pod.ref, subject="WorkerPod", reason=cause, lane=Lane.of_group(group_of(pod)))
