"""Reads from a pod's status whether it is past saving, and why it is not ready."""

from rayreconcile_api.kubernetes import ContainerStatus, Pod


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
