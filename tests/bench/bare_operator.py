"""The floor for jobs: a program on the operator's libraries that decides nothing.

It decodes what it watches, and for each new RayJob sends the requests that `job_script.py` has prepared.
It imports nothing of the operator, whose start would count in its CPU.
"""

import asyncio
import gc
import json
import os
import ssl
import sys
from collections import defaultdict
from pathlib import Path

import aiohttp
import uvloop

from rayreconcile_api.kubernetes import Pod, Service
from rayreconcile_api.v1 import RayCluster, RayJob

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
REQUESTS_IN_FLIGHT = 16
POLL_SECONDS = 0.25


class BareOperator:
    def __init__(self, script, api, ray, tasks):
        self._script, self._api, self._ray, self._tasks = script, api, ray, tasks
        self._room = asyncio.Semaphore(REQUESTS_IN_FLIGHT)
        self._event_turn = asyncio.Lock()
        self._ready = defaultdict(asyncio.Event)

    async def watch(self, model):
        """The server drops a watcher that falls behind, so this resumes."""
        version, path = "0", model.resource.path(self._script["namespace"])
        while True:
            async with self._api.get(path, params={"watch": "true", "resourceVersion": version}) as reply:
                async for line in reply.content:
                    change, _, body = line.partition(b',"object":')
                    seen = model.model_validate_json(body.rstrip()[:-1])
                    version = seen.metadata.resource_version
                    if model is RayJob and b"ADDED" in change:
                        self._tasks.create_task(self._run(seen))
                    elif model is Pod and seen.ready:
                        self._ready[seen.name].set()

    async def _run(self, job):
        real = {self._script["name"]: job.name, self._script["uid"]: job.uid}
        for step in self._script["steps"]:
            text = step["request"]
            for recorded, value in real.items():
                text = text.replace(recorded, value)
            line, _, body = text.partition("\n")
            method, url, content_type = line.split()
            request = {"method": method, "url": url, "data": body, "headers": {"Content-Type": content_type}}
            match step["sort"]:
                case "write":
                    reply = await self._send(request)
                    if step["uid"]:
                        real[step["uid"]] = json.loads(reply)["metadata"]["uid"]
                case "event":
                    self._tasks.create_task(self._send_event(request))
                case "ready pod":
                    await self._ready[url.rpartition("/")[2]].wait()
                case "submission":
                    await self._ask_ray(request)
                case "success":
                    while b"SUCCEEDED" not in await self._ask_ray(request):  # noqa: ASYNC110 - Ray has no watch.
                        await asyncio.sleep(POLL_SECONDS)

    async def _send(self, request):
        async with self._room, self._api.request(**request) as reply:
            return await reply.read()

    async def _send_event(self, request):
        """One at a time, behind the real work, as the operator does."""
        async with self._event_turn:
            await self._send(request)

    async def _ask_ray(self, request):
        async with self._ray.request(**request) as reply:
            return await reply.read()


async def main(script):
    api = aiohttp.ClientSession(
        f"https://{os.environ['KUBERNETES_SERVICE_HOST']}:{os.environ['KUBERNETES_SERVICE_PORT']}",
        connector=aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=ACCOUNT / "ca.crt")),
        headers={"Authorization": f"Bearer {(ACCOUNT / 'token').read_text()}"},
        timeout=aiohttp.ClientTimeout(),
        raise_for_status=True,
    )
    ray = aiohttp.ClientSession(proxy=os.environ["HTTP_PROXY"], raise_for_status=True)
    async with api, ray, asyncio.TaskGroup() as tasks:
        operator = BareOperator(script, api, ray, tasks)
        for model in (RayJob, RayCluster, Pod, Service):
            tasks.create_task(operator.watch(model))
        print("controllers started", flush=True)


if __name__ == "__main__":
    gc.set_threshold(20_000)  # As the operator does.
    gc.freeze()
    uvloop.run(main(json.loads(Path(sys.argv[1]).read_text())))
