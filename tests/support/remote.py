"""Stand-ins for what a user's commands reach: Ray's log files and uploads, and the pod proxy."""

import asyncio
import base64
import json
import re
from io import BytesIO

from aiohttp import web

from rayreconcile.runtime.kube.access import Access, tls_context
from tests.support.dashboard import Head

NODE = "ab" * 28
_PROXIED = re.compile(r"/api/v1/namespaces/[^/]+/pods/(?P<pod>[^/:]+):(?P<port>\d+)/proxy(?P<rest>/.*)")


class ProxiedHead(Head):
    """A head with log files and a store of packages. `cuts` break the next reads after so many bytes."""

    def __init__(self, *arguments, **fields):
        super().__init__(*arguments, **fields)
        self.files, self.packages, self.cuts = {}, {}, []

    def print(self, job_id, output: bytes):
        self.files[job_id] = self.files.get(job_id, b"") + output
        self.jobs[job_id]["driver_node_id"] = NODE

    def exit(self, job_id, code):
        self.jobs[job_id]["driver_exit_code"] = code
        failure = ("FAILED", f"Job entrypoint command failed with exit code {code}, last available logs")
        self.finish(job_id, *(failure if code else ()))

    async def _respond(self, request):
        own = request.path.startswith(("/api/v0/logs/", "/api/packages/"))
        if not own or request.headers.get("x-ray-authorization", "") != (
            self.token and f"Bearer {self.token}"
        ):
            return await super()._respond(request)
        if self.override and (response := self.override(request)) is not None:
            return response
        if request.path.startswith("/api/v0/logs/"):
            return await self._log(request)
        name = request.path.rpartition("/")[2]
        if request.method == "PUT":
            self.packages[name] = await request.content.read()
        return web.Response(status=200 if name in self.packages else 404)

    async def _log(self, request):
        job_id, sent = request.query["submission_id"], 0
        if job_id not in self.files:
            return web.Response(status=500, text="A file is not found")
        if (lines := int(request.query["lines"])) > 0:
            sent = sum(map(len, BytesIO(self.files[job_id]).readlines()[:-lines]))
        cut, response = self.cuts.pop(0) if self.cuts else None, web.StreamResponse()
        await response.prepare(request)
        while True:
            piece = self.files[job_id][sent:cut]
            await response.write(piece)
            sent += len(piece)
            await asyncio.sleep(0.005)
            if sent == cut:
                request.transport.abort()
                return response
            if request.path.endswith("/file"):
                return response


def proxied(request):
    """The pod's name and the request as the pod gets it, if it is for the API server's pod proxy."""
    if match := _PROXIED.fullmatch(request.raw_path):
        headers = {name: value for name, value in request.headers.items() if name != "Authorization"}
        return match["pod"], request.clone(rel_url=match["rest"], headers=headers)
    return None


def status(code, reason, message):
    return web.json_response({"kind": "Status", "reason": reason, "message": message}, status=code)


class OneCluster:
    """An API server that holds the cluster `pond`, its head pod and the Secret `keys`."""

    def __init__(self, head, **container):
        template = {"spec": {"containers": [{"name": "ray"}]}}
        metadata = {"name": "pond", "uid": "1"}
        self.cluster = {"metadata": metadata, "spec": {"headGroupSpec": {"template": template}}}
        owner = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "controller": True} | metadata
        self.pod = {
            "metadata": {"name": "pond-head", "ownerReferences": [owner]},
            "spec": {"containers": [{"name": "mesh"}, {"name": "ray", **container}]},
            "status": {"phase": "Running"},
        }
        self.head, self.forbidden, self.port = head, "", 0

    async def load(self, *, rejected):
        return Access(f"http://127.0.0.1:{self.port}", tls_context(b""), "Bearer for-kubernetes")

    async def handle(self, request):
        if self.forbidden and self.forbidden in request.path:
            return status(403, "Forbidden", f"{self.forbidden} is forbidden")
        if found := proxied(request):
            here = self.pod and found[0] == self.pod["metadata"]["name"]
            return await self.head.handle(found[1]) if here else status(404, "NotFound", "no such pod")
        secret = {"data": {"mine": base64.b64encode(self.head.token.encode()).decode()}}
        pods = {"items": [self.pod] if self.pod else []}
        stored = {"pond": self.cluster, "pods": pods, "keys": secret, "pond-head": self.pod}
        body = stored.get(request.path.rpartition("/")[2])
        return web.Response(text=json.dumps(body)) if body else status(404, "NotFound", "not found")
