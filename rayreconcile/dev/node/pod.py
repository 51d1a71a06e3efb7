"""The life of one pod: its containers in order, its status, and its deletion."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime

from rayreconcile.control_plane import kubelet_writes
from rayreconcile.control_plane.api import Api, ApiError, Object
from rayreconcile.control_plane.watch import UNREACHABLE
from rayreconcile.dev.node.container import Container
from rayreconcile.dev.node.network import NODE_ADDRESS
from rayreconcile.dev.node.sandbox import Sandbox
from rayreconcile.simulator import kubelet

_SHORTEST_GRACE = 2


class Pod:
    def __init__(self, api: Api, pod: Object, sandbox: Sandbox) -> None:
        self._api = api
        self._pod = pod
        self._sandbox = sandbox
        self._expired = False
        self._changed = asyncio.Event()
        self._writing = asyncio.Lock()
        self._written: Object = {}
        self._failure: Object = {}
        self.containers = {
            spec["name"]: Container(pod, spec, sandbox, self._changed.set)
            for spec in kubelet.all_containers(pod)
        }
        every = self.containers.values()
        self._sidecars = [each for each in every if kubelet.is_sidecar(pod, each.spec)]
        self._others = [each for each in every if each not in self._sidecars]

    async def run(self, deleted: asyncio.Future[float]) -> None:
        """Run until `deleted` gives a grace period. Logs stay readable until then."""
        async with asyncio.TaskGroup() as group:
            reporting = group.create_task(self._report_changes())
            running = group.create_task(self._run_or_fail())
            await self._stop(max(await deleted, _SHORTEST_GRACE))
            await running
            for container in self.containers.values():
                container.abandon()
            await self._report()
            reporting.cancel()
        await asyncio.to_thread(self._sandbox.close)
        await _insist(lambda: kubelet_writes.confirm_deletion(self._api, self._pod))

    async def _run_or_fail(self) -> None:
        """A pod that this node cannot cope with fails, and the node and its other pods go on."""
        try:
            await self._run_containers()
        except* Exception as errors:
            await self._stop(_SHORTEST_GRACE)
            for container in self.containers.values():
                container.abandon()
            self._failure = {
                "reason": "NodeError",
                "message": f"the local node failed on it: {errors.exceptions!r}",
            }
            self._changed.set()

    async def _run_containers(self) -> None:
        async with asyncio.TaskGroup() as group:
            if await self._initialize(group):
                await asyncio.wait([group.create_task(each.run()) for each in self._listed("containers")])
            await self._stop(self._pod["spec"]["terminationGracePeriodSeconds"])

    async def _initialize(self, group: asyncio.TaskGroup) -> bool:
        for container in self._listed("initContainers"):
            running = group.create_task(container.run())
            if container in self._sidecars:
                started = group.create_task(container.started.wait())
                await asyncio.wait([running, started], return_when=asyncio.FIRST_COMPLETED)
                started.cancel()
            else:
                await running
                if container.state.exit_code != 0:
                    return False
        return True

    async def end_at(self, deadline: datetime) -> None:
        """For `activeDeadlineSeconds`. The pod and its logs stay."""
        await asyncio.sleep((deadline - datetime.now(UTC)).total_seconds())
        if not self._expired:
            self._expired = True
            await self._stop(self._pod["spec"]["terminationGracePeriodSeconds"])

    def _listed(self, field: str) -> Iterable[Container]:
        return (self.containers[spec["name"]] for spec in self._pod["spec"].get(field, []))

    async def _stop(self, grace: float) -> None:
        clock = asyncio.get_running_loop().time
        deadline = clock() + grace
        for containers in (self._others, self._sidecars):
            remaining = max(deadline - clock(), _SHORTEST_GRACE)
            await asyncio.gather(*(each.stop(remaining) for each in containers))

    async def _report_changes(self) -> None:
        while True:
            self._changed.clear()
            await self._report()
            await self._changed.wait()

    async def _report(self) -> None:
        async with self._writing:
            states = {name: container.state for name, container in self.containers.items()}
            previous = self._pod | {"status": self._written}
            status = kubelet.pod_status(previous, states, self._sandbox.address, NODE_ADDRESS) | self._failure
            if status != self._written:
                await _insist(lambda: kubelet_writes.write_status(self._api, self._pod, status))
                self._written = status


async def _insist(request: Callable[[], object]) -> None:
    """Repeat a request until the server takes it. Those three codes mean that the pod has gone."""
    while True:
        with suppress(*UNREACHABLE):
            try:
                await asyncio.to_thread(request)
                return
            except ApiError as error:
                if error.code in (404, 409, 422):
                    return
        await asyncio.sleep(1)
