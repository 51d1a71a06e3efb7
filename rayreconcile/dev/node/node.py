"""Binds every pod to the one node, runs it, and serves the cluster's names and addresses."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rayreconcile.control_plane import kubelet_writes
from rayreconcile.control_plane.api import ApiError, Object
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.control_plane.watch import UNREACHABLE, Watch
from rayreconcile.dev.node import kubelet_api
from rayreconcile.dev.node.names import serve_names
from rayreconcile.dev.node.network import NODE_ADDRESS
from rayreconcile.dev.node.pod import Pod
from rayreconcile.dev.node.relay import serve_cluster_ips
from rayreconcile.dev.node.sandbox import Sandbox
from rayreconcile.dev.node.services import Services
from rayreconcile.simulator.kubelet import active_until

NODE_NAME = "local"


class LocalNode:
    def __init__(self, plane: ControlPlane, directory: Path) -> None:
        self._plane = plane
        self._api = plane.api
        self._directory = directory
        self._numbers = itertools.count()
        self._deletions: dict[str, asyncio.Future[float]] = {}
        self._pods: dict[tuple[str, str], Pod] = {}

    async def run(self) -> None:
        await kubelet_api.serve(self._pods, self._plane.authority)
        await asyncio.to_thread(
            kubelet_writes.register_node, self._api, NODE_NAME, NODE_ADDRESS, kubelet_api.PORT
        )
        changed = asyncio.Event()
        services = Services(
            self._watch("Service", lambda *_: changed.set()), self._watch("EndpointSlice", lambda *_: None)
        )
        async with asyncio.TaskGroup() as self._tasks:
            self._tasks.create_task(serve_names(services))
            self._tasks.create_task(serve_cluster_ips(services, changed, ("127.0.0.1", self._plane.port)))
            self._watch("Pod", self._on_pod)

    def _watch(self, kind: str, on_change: Callable[[Object, bool], None]) -> dict[str, Object]:
        loop = asyncio.get_running_loop()
        watch = Watch(self._api, kind, lambda obj, gone: loop.call_soon_threadsafe(on_change, obj, gone))
        watch.start()
        return watch.objects

    def _on_pod(self, pod: Object, gone: bool) -> None:
        metadata = pod["metadata"]
        deleted = self._deletions.get(metadata["uid"])
        if deleted is None and not gone and not pod["spec"].get("schedulingGates"):
            deleted = self._deletions[metadata["uid"]] = asyncio.Future()
            self._tasks.create_task(self._run_pod(pod, deleted))
        if deleted and not deleted.done() and (gone or "deletionTimestamp" in metadata):
            deleted.set_result(metadata.get("deletionGracePeriodSeconds", 0))
        running, end = self._pods.get((metadata["namespace"], metadata["name"])), active_until(pod)
        if running and end and not gone:
            self._tasks.create_task(running.end_at(end))
        if gone:
            self._deletions.pop(metadata["uid"], None)

    async def _run_pod(self, pod: Object, deleted: asyncio.Future[float]) -> None:
        if "nodeName" not in pod["spec"] and not await self._bind(pod, deleted):
            return
        pod = pod | {"spec": pod["spec"] | {"nodeName": NODE_NAME}}
        sandbox = await asyncio.to_thread(Sandbox, self._api, pod, next(self._numbers), self._directory)
        key = pod["metadata"]["namespace"], pod["metadata"]["name"]
        running = self._pods[key] = Pod(self._api, pod, sandbox)
        await running.run(deleted)
        if self._pods.get(key) is running:
            del self._pods[key]

    async def _bind(self, pod: Object, deleted: asyncio.Future[float]) -> bool:
        """Try until the pod is deleted. A policy may refuse, and a terminating namespace does."""
        while not deleted.done():
            with suppress(ApiError, *UNREACHABLE):
                await asyncio.to_thread(kubelet_writes.bind, self._api, pod, NODE_NAME)
                return True
            await asyncio.wait([deleted], timeout=1)
        return False
