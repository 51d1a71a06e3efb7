"""The status that any stand-in for a kubelet gives a pod, from the states of its containers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from rayreconcile_api.base import Json


def timestamp() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class ContainerState:
    state: Json = field(default_factory=lambda: {"waiting": {"reason": "PodInitializing"}})
    last_state: Json = field(default_factory=dict)
    ready: bool = False
    restarts: int = 0
    starting_up: bool = False
    """Its startup probe has yet to pass."""
    clock: Callable[[], str] = field(default=timestamp, compare=False)

    @property
    def running(self) -> bool:
        return "running" in self.state

    @property
    def exit_code(self) -> int | None:
        code: int | None = self.state.get("terminated", {}).get("exitCode")
        return code

    def start(self, *, ready: bool) -> None:
        if self.last_state:
            self.restarts += 1
        self.state, self.ready = {"running": {"startedAt": self.clock()}}, ready

    def exit(self, code: int, reason: str = "") -> None:
        ended = {
            "exitCode": code,
            "reason": reason or ("Error" if code else "Completed"),
            "startedAt": self.state.get("running", {}).get("startedAt", self.clock()),
            "finishedAt": self.clock(),
        }
        self.state, self.ready = {"terminated": ended}, False

    def wait(self, reason: str, message: str = "") -> None:
        if self.exit_code is not None:
            self.last_state = self.state
        self.state, self.ready = {"waiting": {"reason": reason, "message": message}}, False


States = dict[str, ContainerState]


def all_containers(pod: Json) -> list[Json]:
    return [*pod["spec"].get("initContainers", []), *pod["spec"]["containers"]]


def is_sidecar(pod: Json, container: Json) -> bool:
    """An init container that keeps running beside the others."""
    return container.get("restartPolicy") == "Always" and container in pod["spec"].get("initContainers", [])


def active_until(pod: Json) -> datetime | None:
    """When a pod that runs is ended for its `activeDeadlineSeconds`."""
    seconds, status = pod["spec"].get("activeDeadlineSeconds"), pod.get("status", {})
    if not (seconds and "startTime" in status) or status["phase"] in ("Succeeded", "Failed"):
        return None
    return datetime.fromisoformat(status["startTime"]) + timedelta(seconds=seconds)


def restarts_after(pod: Json, container: Json, exit_code: int) -> bool:
    policy = container.get("restartPolicy") or pod["spec"]["restartPolicy"]
    if policy == "Always" and (container in pod["spec"]["containers"] or is_sidecar(pod, container)):
        return True
    return policy != "Never" and exit_code != 0


def start(pod: Json, states: States, *, ready: bool | None = None, until: str | None = None) -> None:
    """Start the pod, as far as the init container `until`. `ready=None` alters no started container."""
    inits = pod["spec"].get("initContainers", [])
    for container in all_containers(pod):
        state = states[container["name"]]
        fresh = state == ContainerState()
        if fresh or (ready is not None and "waiting" in state.state):
            state.start(ready=True)
        if container in inits and container["name"] == until:
            return
        if state.running and container in inits and not is_sidecar(pod, container):
            state.exit(0)
        if state.running and ready is not None:
            state.ready = ready


def exit_container(pod: Json, states: States, name: str, exit_code: int, reason: str = "") -> None:
    container = {each["name"]: each for each in all_containers(pod)}[name]
    start(pod, states, until=name)
    states[name].exit(exit_code, reason)
    if restarts_after(pod, container, exit_code):
        states[name].wait("CrashLoopBackOff")


def finish(pod: Json, states: States, exit_code: int, reason: str = "") -> None:
    start(pod, states)
    for state in states.values():
        if state.exit_code is None:
            state.exit(exit_code, reason)


def pod_status(pod: Json, states: Mapping[str, ContainerState], address: str, host_address: str) -> Json:
    """The status of `pod` when its containers, by name, are in `states`."""
    spec, previous = pod["spec"], pod.get("status", {})
    inits = spec.get("initContainers", [])
    lasting = [each for each in all_containers(pod) if each not in inits or is_sidecar(pod, each)]
    initialized = all(states[each["name"]].exit_code == 0 for each in inits if each not in lasting)
    phase, now = _phase(pod, states), states[spec["containers"][0]["name"]].clock()
    unready = [each["name"] for each in lasting if not states[each["name"]].ready]
    if phase in ("Succeeded", "Failed"):
        readiness = {"reason": "PodFailed" if phase == "Failed" else "PodCompleted"}
    elif unready:
        message = f"containers with unready status: [{' '.join(unready)}]"
        readiness = {"reason": "ContainersNotReady", "message": message}
    else:
        readiness = {}
    return {
        "phase": phase,
        "hostIP": host_address,
        "podIP": address,
        "podIPs": [{"ip": address}],
        "startTime": previous.get("startTime") or now,
        "conditions": [
            _condition(previous, now, "PodScheduled", {}),
            _condition(
                previous, now, "Initialized", {} if initialized else {"reason": "ContainersNotInitialized"}
            ),
            _condition(previous, now, "ContainersReady", readiness),
            _condition(previous, now, "Ready", readiness),
        ],
        "initContainerStatuses": [_container_status(each, states[each["name"]]) for each in inits],
        "containerStatuses": [_container_status(each, states[each["name"]]) for each in spec["containers"]],
    }


def _phase(pod: Json, states: Mapping[str, ContainerState]) -> str:
    """A container that will be restarted is waiting, so one that is terminated has ended for good."""
    inits = [
        states[each["name"]] for each in pod["spec"].get("initContainers", []) if not is_sidecar(pod, each)
    ]
    mains = [states[each["name"]] for each in pod["spec"]["containers"]]
    if any(state.exit_code for state in inits):
        return "Failed"
    if all(state.exit_code is not None for state in mains):
        return "Failed" if any(state.exit_code for state in mains) else "Succeeded"
    return (
        "Pending" if any("waiting" in state.state and not state.last_state for state in mains) else "Running"
    )


def _condition(previous: Json, now: str, kind: str, obstacle: Mapping[str, str]) -> Json:
    condition = {"type": kind, "status": "False" if obstacle else "True"}
    unchanged = [old for old in previous.get("conditions", []) if condition.items() <= old.items()]
    since = unchanged[0].get("lastTransitionTime") if unchanged else now
    return {**condition, **obstacle, "lastTransitionTime": since}


def _container_status(container: Json, state: ContainerState) -> Json:
    return {
        "name": container["name"],
        "image": container.get("image", ""),
        "imageID": "",
        "ready": state.ready,
        "started": state.running and not state.starting_up,
        "restartCount": state.restarts,
        "state": state.state,
        "lastState": state.last_state,
    }
