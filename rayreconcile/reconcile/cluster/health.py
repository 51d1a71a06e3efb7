"""What a pod's status proves: that it is past saving, never ran, or is cut off, and why it is not ready.

We may not read Nodes, so everything here is judged from pods. They come from `members`, which puts Ray's
container first.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from rayreconcile.actions import Action, RecordEvent, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile_api.kubernetes import ContainerStatus, Pod, Terminated

WAY_OUT = (
    "If the node is down, give it the taint node.kubernetes.io/out-of-service:NoExecute, or delete the Node"
)
_ORDINARY_START = ("", "ContainerCreating", "PodInitializing")
_KUBELET_REFUSALS = ("OutOf", "NodeAffinity", "UnexpectedAdmissionError", "TopologyAffinityError")
_PODS_NAMED = 5
_LONGEST_GRACE = 10**9
"""Kubernetes takes more seconds than a date can hold."""


def has_ended(pod: Pod, container: str) -> bool:
    """Whether a container has stopped and will not be started again."""
    status, policy = pod.container_status(container), pod.spec.restart_policy
    end = status.state.terminated if status else None
    return end is not None and (policy == "Never" or (policy == "OnFailure" and not end.exit_code))


def is_over(pod: Pod) -> bool:
    return pod.status.phase in ("Failed", "Succeeded")


def is_dead(pod: Pod) -> bool:
    """Pending, unready and crash-looping pods are not dead: the kubelet is still trying."""
    if is_over(pod) or _missed_node_labels(pod):
        return True
    return pod.status.phase == "Running" and any(has_ended(pod, ray.name) for ray in pod.spec.containers[:1])


def _missed_node_labels(pod: Pod) -> bool:
    """They come only with the binding, so no restart of the container would help."""
    if keys.NEEDS_NODE_LABELS not in pod.annotations or pod.annotations.get(keys.NODE_LABELS):
        return False
    statuses = filter(None, (pod.container_status(ray.name) for ray in pod.spec.containers[:1]))
    return any(each.state.terminated or each.last_state.terminated for each in statuses)


def failed_in_init(pod: Pod) -> bool:
    """It proves that no container of the pod's own has started."""
    ends = (each.state.terminated for each in pod.status.init_container_statuses)
    blocked = pod.status.phase == "Failed" and any(end and end.exit_code for end in ends)
    return blocked and all(
        each.state.waiting and not each.last_state.terminated for each in pod.status.container_statuses
    )


def found_no_node(pod: Pod) -> bool:
    """The kubelet has refused it, or it was deleted unscheduled. A pod on a lost node shows neither."""
    status = pod.status
    if pod.terminating and (scheduled := status.condition("PodScheduled")) and scheduled.status == "False":
        return True
    refused = status.reason.startswith(_KUBELET_REFUSALS) or status.message.startswith("Pod was rejected")
    return (
        status.phase == "Failed" and refused and not status.pod_ip and not any(map(_has_run, _statuses(pod)))
    )


def node_is_unreachable(pod: Pod) -> bool:
    """Kubernetes then takes `Ready` away, and nobody is left to update `ContainersReady`."""
    ready = pod.status.condition("Ready")
    unready = ready is not None and ready.status != "True" and ready.reason != "ReadinessGatesNotReady"
    return unready and pod.status.is_true("ContainersReady")


def where(pod: Pod) -> str:
    return f"{pod.name} on the node {pod.spec.node_name}" if pod.spec.node_name else pod.name


def cause_of_death(pod: Pod) -> str:
    if pod.status.reason:
        return f"{pod.status.reason}: {pod.status.message}".removesuffix(": ")
    if _missed_node_labels(pod):
        return f"the labels of the node {pod.spec.node_name} were not delivered for labelRefs"
    ended = [(each.name, end) for each in _statuses(pod) if (end := each.state.terminated)]
    own = {container.name for container in pod.spec.containers}
    # An init container that exits with 0 has merely done its work.
    culprits = [each for each in ended if each[1].exit_code] or [each for each in ended if each[0] in own]
    if not culprits:
        return f"the pod's phase is {pod.status.phase}"
    name, end = culprits[0]
    return f"container {name} ended with {_exit(end)}"


def disruption(pod: Pod) -> str:
    """How Kubernetes took the pod away, as in `was preempted`. Empty if it has not."""
    target = pod.status.condition("DisruptionTarget")
    # The condition alone proves nothing: an eviction or a preemption may yet be called off.
    if not (target and target.status == "True" and (pod.terminating or is_over(pod))):
        return "was deleted" if pod.terminating and not is_over(pod) else ""
    verb = "preempted" if target.reason.startswith("Preemption") else "evicted"
    return f"was {verb} ({f'{target.reason}: {target.message}'.removesuffix(': ')})"


def obstacle(pod: Pod) -> tuple[str, str] | None:
    """The reason and message of whatever holds the pod up, if that is more than an ordinary start."""
    if is_dead(pod):
        return "PodFailed", cause_of_death(pod)
    if node_is_unreachable(pod):
        return "NodeUnreachable", (
            f"the pod {where(pod)} is cut off, because that node does not answer. It is replaced once "
            "Kubernetes evicts it, by default after 5 minutes, or you delete it"
        )
    scheduled = pod.status.condition("PodScheduled")
    if scheduled and scheduled.status == "False":
        return scheduled.reason or "Unschedulable", scheduled.message
    for status in _statuses(pod):
        if found := stoppage(status, ends_count=status in pod.status.container_statuses):
            lasting = ". It is not restarted, so delete the pod if it cannot work without that container"
            return found[0], found[1] + (lasting if has_ended(pod, status.name) else "")
    return None


def stoppage(status: ContainerStatus, *, ends_count: bool = True) -> tuple[str, str] | None:
    """The reason and message of a container that cannot start, or has ended."""
    waiting, end, earlier = status.state.waiting, status.state.terminated, status.last_state.terminated
    if waiting and waiting.reason not in _ORDINARY_START:
        causes = (waiting.message, f"it last ended with {_exit(earlier)}" if earlier else "")
        return waiting.reason, f"{status.name}: {'; '.join(filter(None, causes))}"
    if end and end.exit_code and ends_count:
        return end.reason or "Error", f"{status.name}: {'; '.join(filter(None, (end.message, _exit(end))))}"
    return None


def grace_period(pod: Pod) -> timedelta:
    return timedelta(seconds=min(pod.spec.termination_grace_period_seconds, _LONGEST_GRACE))


def deletion_deadline(pod: Pod) -> datetime | None:
    """A forced deletion moves the timestamp back, but does not stop the containers any sooner."""
    stated = pod.metadata.deletion_timestamp
    if stated and pod.metadata.deletion_grace_period_seconds == 0:
        return stated + grace_period(pod)
    return stated


def is_overdue(pod: Pod, now: datetime) -> bool:
    """Whether it is still there after its deletion deadline, as on a lost node. It may yet be running."""
    deadline = deletion_deadline(pod)
    return deadline is not None and deadline <= now


def still_awaited(pods: Iterable[Pod], now: datetime) -> list[Action] | None:
    """Waits for pods to go, each until its deletion deadline and no longer. None once that wait is over."""
    awaited = [pod for pod in pods if not is_overdue(pod, now)]
    if not awaited:
        return None
    deadlines = list(filter(None, map(deletion_deadline, awaited)))
    return [WakeAt(max(deadlines))] if deadlines else []


def warn_of_overdue(pods: Iterable[Pod], now: datetime) -> list[Action]:
    """For the pass that goes on without them."""
    overdue = sorted(where(pod) for pod in pods if is_overdue(pod, now) and not is_over(pod))
    if not overdue:
        return []
    more = f" and {len(overdue) - _PODS_NAMED} more" if len(overdue) > _PODS_NAMED else ""
    message = (
        f"No longer waiting for the pod {', '.join(overdue[:_PODS_NAMED])}{more}, "
        f"which is past its deletion deadline and may still be running. {WAY_OUT}"
    )
    return [RecordEvent("Warning", "PodStuckTerminating", message)]


def _exit(end: Terminated) -> str:
    return f"exit code {end.exit_code}" + (end.reason and f" ({end.reason})")


def _has_run(status: ContainerStatus) -> bool:
    """The kubelet gives the containers of a pod that it refuses no state, or an unknown one."""
    end = status.state.terminated
    untried = status.state.waiting or (end and end.reason == "ContainerStatusUnknown")
    return bool(not untried or status.restart_count or status.last_state.terminated)


def _statuses(pod: Pod) -> tuple[ContainerStatus, ...]:
    return *pod.status.init_container_statuses, *pod.status.container_statuses
