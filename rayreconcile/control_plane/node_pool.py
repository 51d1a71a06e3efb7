"""Nodes that can be drained or lost, under Kubernetes' own scheduler and node controllers."""

import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import Popen
from typing import Self

from rayreconcile.control_plane import kubelet_writes
from rayreconcile.control_plane.api import Api, ApiError, Object
from rayreconcile.control_plane.node import HOST_ADDRESS, SimulatedNode
from rayreconcile.control_plane.processes import check_running, kill, spawn
from rayreconcile.control_plane.programs import program
from rayreconcile.control_plane.servers import POLICY_CONTROLLERS
from rayreconcile.control_plane.view import narrow_view
from rayreconcile.control_plane.waiting import eventually
from rayreconcile.control_plane.watch import UNREACHABLE, Watch
from rayreconcile.reconcile import annotations as keys

_NODE_CONTROLLERS = ("nodelifecycle", "taint-eviction-controller", "podgc")
_HEARTBEAT_SECONDS = 1
# Kubernetes' default is 50. With much less than this, a busy machine would lose nodes by itself.
_MONITOR_GRACE_SECONDS = 5
_DEFAULT_TOLERATION_SECONDS = 300


class NodePool:
    """A context manager. The pods of one namespace then run only on the nodes that `add` makes.

    It starts a scheduler and a controller manager that see no other namespace and no other Node, so pools and
    ordinary tests can share an API server. `kubelet` is the kubelet of every node.
    """

    def __init__(self, api: Api, kubelet: SimulatedNode, namespace: str) -> None:
        self.names: list[str] = []
        self._api = api
        self._kubelet = kubelet
        self._namespace = namespace
        self._lost: dict[str, int] = {}  # For how many seconds the pods of each tolerate it.
        self._pods = Watch(api, "Pod", self._shorten_toleration, namespace)
        self._processes: dict[str, Popen[bytes]] = {}
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="node-pool-")))
            stack.enter_context(self._kubelet.leaving_to_scheduler(self._namespace))
            stack.callback(self._remove_nodes)
            selector = f"{keys.NODE_POOL}={self._namespace}"
            stack.enter_context(
                narrow_view(self._api, self._namespace, selector, self._directory / "kubeconfig")
            )
            self._start(stack, "kube-scheduler")
            self._start(
                stack,
                "kube-controller-manager",
                f"--controllers={','.join(_NODE_CONTROLLERS + POLICY_CONTROLLERS)}",
                "--node-monitor-period=500ms",
                f"--node-monitor-grace-period={_MONITOR_GRACE_SECONDS}s",
                "--node-eviction-rate=100",
                "--unhealthy-zone-threshold=1",  # By default, evictions stop once 55% of the nodes are lost.
                "--kube-api-qps=1000",
                "--kube-api-burst=2000",
            )
            self._pods.start()
            stack.callback(self._pods.stop)
            heartbeats = threading.Thread(target=self._send_heartbeats, daemon=True)
            heartbeats.start()
            stack.callback(heartbeats.join)
            stack.callback(self._stopped.set)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def add(self, capacity: dict[str, str] | None = None, *, labels: dict[str, str] | None = None) -> str:
        """Add a node, and return its name once it takes pods. `capacity` amends 8 CPUs and 32 GiB."""
        name = f"{self._namespace}-node-{len(self.names) + 1}"
        kubelet_writes.register_node(
            self._api,
            name,
            HOST_ADDRESS,
            labels={keys.NODE_POOL: self._namespace, keys.HOSTNAME: name} | (labels or {}),
            capacity={"cpu": "8", "memory": "32Gi", "pods": "110"} | (capacity or {}),
        )
        self.names.append(name)
        self._wait_until(lambda: not self._taints(name))
        return name

    def drain(self, name: str, *flags: str) -> str:
        """Run `kubectl drain`, and return its output."""
        return self._api.kubectl("drain", name, "--delete-emptydir-data", *flags)

    def lose(self, name: str, *, toleration_seconds: int = 1) -> None:
        """Silence its kubelet, and wait until Kubernetes has tainted the node as unreachable.

        Pods with the default toleration are evicted `toleration_seconds` later, and stay Terminating.
        """
        if set(self.names) <= {name, *self._lost}:
            raise ValueError("Kubernetes evicts nothing while every node is lost: add another first")
        self._kubelet.disconnect(name)
        self._lost[name] = toleration_seconds
        for pod in self._pods.objects.copy().values():
            self._shorten_toleration(pod, gone=False)
        self._wait_until(lambda: {"key": keys.UNREACHABLE, "effect": "NoExecute"} in self._taints(name))

    def restore(self, name: str) -> None:
        """Bring a lost node back, with its containers still running, and wait until it is reachable."""
        del self._lost[name]
        self._kubelet.reconnect(name)
        self._wait_until(lambda: all(taint["key"] != keys.UNREACHABLE for taint in self._taints(name)))

    def mark_out_of_service(self, name: str) -> None:
        """Taint a lost node so that Kubernetes removes its pods. It looks for them every 20 s."""
        self._api.kubectl("taint", "node", name, f"{keys.OUT_OF_SERVICE}=nodeshutdown:NoExecute")

    def _start(self, stack: ExitStack, name: str, *flags: str) -> None:
        usual = ("--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0")
        self._processes[name] = spawn(
            [program(name), *usual, *flags], self._directory / f"{name}.log", cwd=self._directory
        )
        stack.callback(kill, self._processes[name])

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        def holds() -> bool:
            check_running(self._processes, self._directory)
            return condition()

        eventually(holds, interval=0.1)

    def _taints(self, name: str) -> list[Object]:
        taints = self._api.request("GET", self._api.path("Node", name))["spec"].get("taints", [])
        return [{"key": each["key"], "effect": each["effect"]} for each in taints]

    def _send_heartbeats(self) -> None:
        while not self._stopped.wait(_HEARTBEAT_SECONDS):
            for name in set(self.names).difference(self._lost):
                with suppress(ApiError, *UNREACHABLE):  # The Node was deleted, or the server is restarting.
                    kubelet_writes.send_heartbeat(self._api, name)

    def _shorten_toleration(self, pod: Object, gone: bool) -> None:
        # The API server's flag for this would change the pods of every other test. It must happen before the
        # taint, because Kubernetes does not bring forward an eviction that it has planned.
        seconds = self._lost.get(pod["spec"].get("nodeName"), _DEFAULT_TOLERATION_SECONDS)
        patch = [
            {"op": "replace", "path": f"/spec/tolerations/{index}/tolerationSeconds", "value": seconds}
            for index, each in enumerate(pod["spec"].get("tolerations", []))
            if each.get("key") == keys.UNREACHABLE
            and each.get("tolerationSeconds") == _DEFAULT_TOLERATION_SECONDS != seconds
        ]
        if patch and not gone:
            with suppress(ApiError):  # It has just gone.
                self._api.patch("Pod", pod["metadata"]["name"], self._namespace, patch)

    def _remove_nodes(self) -> None:
        for name in self.names:
            self._kubelet.reconnect(name)
            self._api.delete("Node", name)
