"""The scheduler and the nodes. Each pod gets a node of its own, unless its spec names one."""

import ipaddress
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import count

from rayreconcile.simulator import kubelet
from rayreconcile.simulator.server import Server
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.kubernetes import Pod

ENDED = ("Succeeded", "Failed")
NOTICED_AFTER = timedelta(seconds=50)
EVICTED_AFTER = NOTICED_AFTER + timedelta(seconds=300)
"""From the loss of a node. These are Kubernetes' defaults."""

_ADDRESSES = ipaddress.ip_network("198.18.0.0/15")
_KILLED = 137
_DISRUPTIONS = {
    "EvictionByEvictionAPI": "Eviction API: evicting",
    "PreemptionByScheduler": "default-scheduler: preempting to accommodate a higher priority pod",
    "DeletionByTaintManager": "Taint manager: deleting due to NoExecute taint",
}


class Nodes:
    def __init__(self, server: Server, clock: Callable[[], datetime]) -> None:
        self.starts_pods = True
        self.stops_pods = True
        self.unschedulable: Callable[[Json], str | None] | None = None
        """Gives the scheduler's message for a pod that it cannot place."""
        self.lost: dict[str, datetime] = {}
        """Since when, by name."""
        self._server = server
        self._clock = clock
        self._containers: dict[str, kubelet.States] = {}
        self._numbers = count(2)

    @property
    def deadlines(self) -> list[datetime]:
        ends = filter(None, map(kubelet.active_until, self._server.objects.manifests(Pod.resource)))
        return [
            *ends,
            *(since + delay for since in self.lost.values() for delay in (NOTICED_AFTER, EVICTED_AFTER)),
        ]

    def step(self) -> None:
        for pod in self._server.objects.manifests(Pod.resource):
            if since := self.lost.get(pod["spec"].get("nodeName", "")):
                self._give_up(pod, self._clock() - since)
            else:
                self._run(pod)

    @contextmanager
    def containers(self, pod: Json) -> Iterator[kubelet.States]:
        """The states of a pod's containers. What they are changed to becomes the pod's status."""
        blank = defaultdict[str, kubelet.ContainerState](
            lambda: kubelet.ContainerState(clock=self._timestamp)
        )
        states = self._containers.setdefault(pod["metadata"]["uid"], blank)
        yield states
        pod = self.bind(pod)
        address = pod["status"].get("podIP") or str(_ADDRESSES[next(self._numbers)])
        status = kubelet.pod_status(pod, states, address, str(_ADDRESSES[1]))
        status["conditions"] += _conditions(pod, only="DisruptionTarget")
        self._server.patch(pod, [{"op": "add", "path": "/status", "value": status}], status=True)

    def bind(self, pod: Json) -> Json:
        node = pod["spec"].get("nodeName") or f"node-{pod['metadata']['uid'].partition('-')[0].lstrip('0')}"
        return self._server.patch(pod, {"spec": {"nodeName": node}})

    def refuse(self, pod: Json, reason: str) -> None:
        """As a kubelet does with a pod that does not fit after all."""
        status = {"phase": "Failed", "reason": reason, "message": f"Pod was rejected: {reason}"}
        self._server.patch(self.bind(pod), [{"op": "add", "path": "/status", "value": status}], status=True)

    def evict(self, pod: Json, reason: str) -> None:
        if "deletionTimestamp" not in pod["metadata"]:
            self._server.delete(
                self._with_condition(
                    pod, "DisruptionTarget", "True", reason=reason, message=_DISRUPTIONS[reason]
                )
            )

    def restore(self, node: str) -> None:
        del self.lost[node]
        for pod in self._server.objects.manifests(Pod.resource):
            if pod["spec"].get("nodeName") == node and pod["metadata"]["uid"] in self._containers:
                with self.containers(pod):
                    pass  # The kubelet reports what it has.

    def _run(self, pod: Json) -> None:
        if "deletionTimestamp" in pod["metadata"]:
            if self.stops_pods:
                self._server.delete(pod, at_once=True)
        elif pod["status"]["phase"] in ENDED or pod["spec"].get("schedulingGates"):
            return
        elif "podIP" in pod["status"]:
            if (end := kubelet.active_until(pod)) and end <= self._clock() and self.stops_pods:
                with self.containers(pod) as states:
                    kubelet.finish(pod, states, _KILLED)
        elif "nodeName" not in pod["spec"] and self.unschedulable and (message := self.unschedulable(pod)):
            self._with_condition(pod, "PodScheduled", "False", reason="Unschedulable", message=message)
        elif self.starts_pods:
            with self.containers(pod) as states:
                kubelet.start(pod, states, ready=True)

    def _give_up(self, pod: Json, silence: timedelta) -> None:
        """What the node controller does. Nobody else updates the pod, or confirms its deletion."""
        if silence >= NOTICED_AFTER and any(
            each["status"] == "True" for each in _conditions(pod, only="Ready")
        ):
            pod = self._with_condition(pod, "Ready", "False")
        if silence >= EVICTED_AFTER:
            self.evict(pod, "DeletionByTaintManager")

    def _with_condition(self, pod: Json, kind: str, status: str, **details: str) -> Json:
        new = {"type": kind, "status": status, **details}
        if any(new.items() <= each.items() for each in _conditions(pod, only=kind)):
            return pod
        others = [each for each in pod["status"].get("conditions", ()) if each["type"] != kind]
        conditions = [*others, new | {"lastTransitionTime": self._timestamp()}]
        return self._server.patch(pod, {"status": {"conditions": conditions}}, status=True)

    def _timestamp(self) -> str:
        return timestamp(self._clock())


def _conditions(pod: Json, *, only: str) -> list[Json]:
    return [each for each in pod["status"].get("conditions", ()) if each["type"] == only]
