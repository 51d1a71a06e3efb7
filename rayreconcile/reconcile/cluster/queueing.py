"""Where the workers that will run differ from those for which Kueue reserves quota."""

from rayreconcile.actions import Action, RecordEvent
from rayreconcile.reconcile.cluster.replicas import pod_count, replica_target
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayClusterSpec, WorkerGroupSpec

QUEUE_NAME = "kueue.x-k8s.io/queue-name"


def queue_warnings(queued: Object, spec: RayClusterSpec | None) -> list[Action]:
    """Kueue takes `replicas` as written, or 1, and looks at neither the bounds nor a group's `suspend`."""
    if QUEUE_NAME not in queued.labels or spec is None:
        return []
    # With an autoscaler, Kueue goes on to count the number that we write into the RayCluster.
    groups = (
        each
        for each in spec.worker_group_specs
        if each.replicas is not None or not spec.enable_in_tree_autoscaling
    )
    messages = filter(None, map(_mismatch, groups))
    return [RecordEvent("Warning", "QueueCountMismatch", message, "Validate") for message in messages]


def _mismatch(group: WorkerGroupSpec) -> str:
    counted = (1 if group.replicas is None else group.replicas) * max(group.num_of_hosts, 1)
    running = pod_count(group, replica_target(group))
    if counted == running:
        return ""
    remedy = "replicas to 0 while it is suspended" if group.suspend else "replicas, within its bounds"
    return (
        f"Kueue reserves quota for {counted} pods of {group.group_name}, and {running} will run. Set {remedy}"
    )
