"""What surrounds the operator in a run: a user who creates objects, and a node that makes pods ready.

Both share the machine with the operator, so they watch, and do as little as they can.
"""

import asyncio
import ipaddress
import json
import ssl
from contextlib import asynccontextmanager

import aiohttp
from pydantic_core import from_json

from rayreconcile.simulator.kubelet import timestamp

REQUESTS_IN_FLIGHT = 16
"""For each of the user, the node and the floor."""
_METADATA_ONLY = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
# Reserved for benchmarks and never routed. An EndpointSlice would refuse loopback addresses.
_ADDRESSES = ipaddress.ip_network("198.18.0.0/15")


def token_of(kubeconfig):
    return json.loads(kubeconfig.read_text())["users"][0]["user"]["token"]


class Session:
    def __init__(self, plane, kubeconfig):
        tls = ssl.create_default_context(cafile=plane.directory / "ca.crt")
        self._http = aiohttp.ClientSession(
            plane.url,
            connector=aiohttp.TCPConnector(ssl=tls, limit=0),
            headers={"Authorization": f"Bearer {token_of(kubeconfig)}"},
            timeout=aiohttp.ClientTimeout(),
            raise_for_status=True,
        )
        self._room = asyncio.Semaphore(REQUESTS_IN_FLIGHT)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self._http.close()

    async def send(self, method, path, body, content_type="application/json"):
        headers = {"Content-Type": content_type, "Accept": _METADATA_ONLY}
        async with self._room, self._http.request(method, path, json=body, headers=headers) as reply:
            return await reply.read()

    async def watch(self, path, on_change, *, accept="application/json"):
        """The server drops a watcher that falls behind, so this resumes until it is cancelled."""
        version = "0"
        while True:
            query = {"watch": "true", "resourceVersion": version}
            async with self._http.get(path, params=query, headers={"Accept": accept}) as reply:
                async for line in reply.content:
                    event = from_json(line)
                    assert event["type"] != "ERROR", event
                    version = event["object"]["metadata"]["resourceVersion"]
                    on_change(event["type"], event["object"])


class Tally:
    """Names that have reached a state."""

    def __init__(self):
        self.names = set()
        self._grown = asyncio.Event()

    def add(self, name):
        self.names.add(name)
        self._grown.set()

    async def reach(self, count):
        while len(self.names) < count:
            self._grown.clear()
            await self._grown.wait()


class Stage:
    def __init__(self, namespace, user, node, floor, tasks):
        self.user = user
        self.floor = floor
        self.ready_pods = Tally()
        self._node = node
        self._tasks = tasks
        self._watches = []
        self._addresses = map(str, _ADDRESSES.hosts())
        self._start(node.watch(f"/api/v1/namespaces/{namespace}/pods", self._on_pod, accept=_METADATA_ONLY))

    def tally(self, path, reached):
        """Counts the objects of which `reached` has been true."""
        tally = Tally()
        self._start(self.user.watch(path, lambda _, obj: reached(obj) and tally.add(obj["metadata"]["name"])))
        return tally

    def close(self):
        for watch in self._watches:
            watch.cancel()

    def _start(self, watch):
        self._watches.append(self._tasks.create_task(watch))

    def _on_pod(self, change, pod):
        if change == "ADDED":
            self._tasks.create_task(self._run(pod["metadata"]))

    async def _run(self, metadata):
        status = {
            "phase": "Running",
            "podIP": next(self._addresses),
            "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": timestamp()}],
        }
        path = f"/api/v1/namespaces/{metadata['namespace']}/pods/{metadata['name']}/status"
        await self._node.send("PATCH", path, {"status": status}, "application/merge-patch+json")
        self.ready_pods.add(metadata["name"])


@asynccontextmanager
async def staged(plane, namespace):
    async with (
        Session(plane, plane.kubeconfig) as user,
        Session(plane, plane.kubeconfig) as node,
        Session(plane, plane.operator_kubeconfig) as floor,
        asyncio.TaskGroup() as tasks,
    ):
        stage = Stage(namespace, user, node, floor, tasks)
        yield stage
        stage.close()
