"""A node that reports pods as running without running them."""

import ipaddress
import itertools
import queue
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self

from rayreconcile.control_plane import kubelet_writes
from rayreconcile.control_plane.api import Api, ApiError, Object
from rayreconcile.control_plane.watch import UNREACHABLE, Watch
from rayreconcile.simulator import kubelet
from rayreconcile.simulator.kubelet import ContainerState, States

NODE_NAME = "simulated"
# Reserved for benchmarks and never routed. An EndpointSlice would refuse loopback addresses.
_ADDRESSES = ipaddress.ip_network("198.18.0.0/15")
HOST_ADDRESS = str(_ADDRESSES[1])
_WORKERS = 4
_KILLED = 137

Hook = Callable[[Object], object]


@dataclass
class _Record:
    address: str
    states: States
    lock: threading.RLock = field(default_factory=threading.RLock)
    offered_to: Hook | None = None
    bound: bool = False
    started: bool = False
    ready: bool = False


class SimulatedNode:
    """A context manager. Unless told otherwise, it makes each pod Running and Ready, and confirms deletions.

    Methods that take a pod take it as a dict, and return once the API server has the new status.
    Given a namespace, it leaves the pods of all others alone.
    """

    def __init__(self, api: Api, namespace: str | None = None) -> None:
        self._api = api
        self._hooks: dict[str, Hook] = {}
        self._keeping: set[str] = set()
        self._records: dict[str, _Record] = {}
        self._numbers = itertools.count()
        self._queue: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._watch = Watch(api, "Pod", lambda pod, _: self._queue.put(pod["metadata"]["uid"]), namespace)
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(_WORKERS)]
        self._stopped = threading.Event()
        self._failures: list[Exception] = []
        self._scheduled: set[str] = set()
        self._disconnected: set[str] = set()

    def __enter__(self) -> Self:
        kubelet_writes.register_node(self._api, NODE_NAME, HOST_ADDRESS)
        self._watch.start()
        for worker in self._workers:
            worker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._watch.stop()
        for _worker in self._workers:
            self._queue.put(None)
        for worker in self._workers:
            worker.join()
        if self._failures:
            raise ExceptionGroup("the simulated node failed on some pods", self._failures)

    def on_new_pod(self, namespace: str, hook: Hook) -> None:
        """Call `hook(pod)` instead of `run`, once for each pod that has not started, on the node's thread."""
        self._hooks[namespace] = hook
        self._revisit(namespace)

    def hold(self, namespace: str, *, unschedulable: str | None = None) -> None:
        """Leave new pods Pending. `unschedulable` is the message of a scheduler's refusal."""
        self.on_new_pod(
            namespace, lambda pod: self.mark_unschedulable(pod, unschedulable) if unschedulable else None
        )

    def release(self, namespace: str) -> None:
        """Undo `hold` or `on_new_pod`: run the pods that wait, and later ones."""
        self._hooks.pop(namespace, None)
        self._revisit(namespace)

    def hold_deletions(self, namespace: str) -> None:
        """Leave deleted pods Terminating."""
        self._keeping.add(namespace)

    def release_deletions(self, namespace: str) -> None:
        self._keeping.discard(namespace)
        self._revisit(namespace)

    @contextmanager
    def leaving_to_scheduler(self, namespace: str) -> Iterator[None]:
        """Bind none of the namespace's pods, and be the kubelet of whichever node they are given."""
        self._scheduled.add(namespace)
        try:
            yield
        finally:
            self._scheduled.discard(namespace)

    def disconnect(self, node: str) -> None:
        """Neither start that node's pods, nor report on them, nor confirm their deletion."""
        self._disconnected.add(node)

    def reconnect(self, node: str) -> None:
        self._disconnected.discard(node)
        for namespace in self._scheduled.copy():
            self._revisit(namespace)

    def mark_unschedulable(self, pod: Object, message: str) -> None:
        condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message}
        kubelet_writes.write_status(
            self._api, pod, {"conditions": [condition | {"lastTransitionTime": kubelet.timestamp()}]}
        )

    def run(self, pod: Object, *, ready: bool = True) -> None:
        """Make the pod Running. For one that is, set its readiness and restart its waiting containers."""
        with self._changing(pod) as states:
            kubelet.start(pod, states, ready=ready)

    def wait_container(self, pod: Object, container: str, reason: str, message: str = "") -> None:
        """Keep a container waiting, for a reason such as ImagePullBackOff."""
        with self._changing(pod) as states:
            kubelet.start(pod, states, until=container)
            states[container].wait(reason, message)

    def exit_container(self, pod: Object, container: str, exit_code: int, *, reason: str = "") -> None:
        """End a container or init container. If its restart policy says so, it waits in CrashLoopBackOff."""
        with self._changing(pod) as states:
            kubelet.exit_container(pod, states, container, exit_code, reason)

    def finish(self, pod: Object, exit_code: int = 0, *, reason: str = "") -> None:
        """End the whole pod, whatever its restart policy: Succeeded for 0, and otherwise Failed."""
        with self._changing(pod) as states:
            kubelet.finish(pod, states, exit_code, reason)

    def fail(self, pod: Object, exit_code: int = 1, *, reason: str = "") -> None:
        self.finish(pod, exit_code, reason=reason)

    @contextmanager
    def _changing(self, pod: Object) -> Iterator[States]:
        record = self._record(pod)
        with record.lock:
            if not record.bound and "nodeName" not in pod["spec"]:
                kubelet_writes.bind(self._api, pod, NODE_NAME)
                record.bound = True
            yield record.states
            latest = self._watch.objects.get(pod["metadata"]["uid"], pod)
            status = kubelet.pod_status(latest, record.states, record.address, HOST_ADDRESS)
            kubelet_writes.write_status(self._api, pod, status)
            record.started, record.ready = True, _is_ready(status)

    def _record(self, pod: Object) -> _Record:
        uid = pod["metadata"]["uid"]
        if known := self._records.get(uid):
            return known
        address = _ADDRESSES[2 + next(self._numbers) % (_ADDRESSES.num_addresses - 3)]
        record = _Record(str(address), defaultdict(ContainerState))
        return self._records.setdefault(uid, record)

    def _revisit(self, namespace: str) -> None:
        for uid, pod in self._watch.objects.copy().items():
            if pod["metadata"]["namespace"] == namespace:
                self._queue.put(uid)

    def _work(self) -> None:
        while (uid := self._queue.get()) and not self._stopped.is_set():
            try:
                self._tend(uid)
            except (ApiError, *UNREACHABLE):
                # Either the pod has just gone, or the server is restarting.
                self._stopped.wait(0.05)
                self._queue.put(uid)
            except Exception as error:
                self._failures.append(error)

    def _tend(self, uid: str) -> None:
        pod = self._watch.objects.get(uid)
        if pod is None:
            self._records.pop(uid, None)
            return
        namespace, record = pod["metadata"]["namespace"], self._record(pod)
        node, scheduled = pod["spec"].get("nodeName"), namespace in self._scheduled
        if node in self._disconnected or (scheduled and not node):
            return
        with record.lock:
            if "deletionTimestamp" in pod["metadata"]:
                if namespace not in self._keeping:
                    self._remove(pod)
            elif scheduled and record.ready and not _is_ready(pod["status"]):
                # Kubernetes marks the pods of a silent node as not ready, and leaves the undoing to us.
                with self._changing(pod):
                    pass
            elif end := kubelet.active_until(pod):
                self._end_at(end, pod)
            elif not record.started and not pod["spec"].get("schedulingGates"):
                hook = self._hooks.get(namespace, self.run)
                if hook != record.offered_to:
                    hook(pod)
                    record.offered_to = hook

    def _end_at(self, deadline: datetime, pod: Object) -> None:
        if (left := (deadline - datetime.now(UTC)).total_seconds()) <= 0:
            self.finish(pod, _KILLED)
            return
        timer = threading.Timer(left, self._queue.put, [pod["metadata"]["uid"]])
        timer.daemon = True
        timer.start()

    def _remove(self, pod: Object) -> None:
        # A finalizer outlasts our confirmation, and the Job controller keeps its own until the pod has ended.
        active = "nodeName" in pod["spec"] and pod["status"]["phase"] not in ("Succeeded", "Failed")
        if active and pod["metadata"].get("finalizers"):
            self.finish(pod, _KILLED)
        if pod["metadata"].get("deletionGracePeriodSeconds"):
            kubelet_writes.confirm_deletion(self._api, pod)


def _is_ready(status: Object) -> bool:
    return any((each["type"], each["status"]) == ("Ready", "True") for each in status.get("conditions", []))
