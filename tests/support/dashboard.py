"""A stand-in for Ray's dashboard, one for each head pod. A new head starts empty.

Operators reach it as an HTTP proxy on loopback: start them with `env=dashboards.env`. `dashboard_cases.py`
holds it and real Ray to the same answers. More of Ray's API is added with `@route`.
"""

import asyncio
import base64
import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from aiohttp import web

from rayreconcile.control_plane.watch import Watch

TERMINAL = ("SUCCEEDED", "FAILED", "STOPPED")
_OPEN_PATHS = ("/api/gcs_healthz", "/-/healthz")
_ROUTES = []


def route(method, pattern):
    """Registers `async def handle(head, request, *groups) -> web.Response`."""

    def register(handle):
        _ROUTES.append((method, re.compile(pattern), handle))
        return handle

    return register


@dataclass
class Seen:
    method: str
    path: str
    body: object = None
    headers: dict = field(default_factory=dict)
    time: float = field(default_factory=time.time)


@dataclass
class Head:
    pod: dict
    token: str = ""
    job_seconds: float | None = None
    """Jobs succeed after this long. By default they run until `finish`."""
    session: str = field(default_factory=lambda: f"session_{time.time_ns()}")
    jobs: dict = field(default_factory=dict)
    state: dict = field(default_factory=dict)
    """For other routes to keep their data in."""
    requests: list = field(default_factory=list)
    hung: bool = False
    """Accept requests, and answer none until this is false again."""
    override: object = None
    """`override(request)` may return a response in place of the usual one."""
    open_requests: int = 0
    most_open_requests: int = 0

    def received(self, method, path):
        return [each for each in self.requests if (each.method, each.path) == (method, path)]

    @property
    def submissions(self):
        return [each.body for each in self.received("POST", "/api/jobs/")]

    def start(self, job_id, status="RUNNING", **fields):
        """As if someone had submitted the job."""
        self.jobs[job_id] = {
            "type": "SUBMISSION",
            "submission_id": job_id,
            "entrypoint": "",
            "status": status,
            "message": "Job is currently running.",
            "start_time": _milliseconds(),
            "end_time": None,
            **fields,
        }

    def finish(self, job_id, status="SUCCEEDED", message="Job finished successfully."):
        if self.jobs[job_id]["status"] not in TERMINAL:
            self.jobs[job_id] |= {"status": status, "message": message, "end_time": _milliseconds()}

    def run_any_job(self):
        """As if a submitter had been quick: any job that is asked for is running."""

        def start_if_new(request):
            job_id = request.path.removeprefix("/api/jobs/")
            if request.method == "GET" and "/" not in job_id and job_id not in self.jobs:
                self.start(job_id)

        self.override = start_if_new

    async def handle(self, request):
        body = (
            await request.json()
            if request.content_type == "application/json" and request.body_exists
            else None
        )
        self.requests.append(Seen(request.method, request.path, body, dict(request.headers)))
        self.open_requests += 1
        self.most_open_requests = max(self.most_open_requests, self.open_requests)
        try:
            while self.hung:  # noqa: ASYNC110 - Another thread clears it.
                await asyncio.sleep(0.05)
            return await self._respond(request)
        finally:
            self.open_requests -= 1

    async def _respond(self, request):
        if self.override and (response := self.override(request)) is not None:
            return response
        given = request.headers.get("Authorization") or request.headers.get("x-ray-authorization", "")
        if given != (self.token and f"Bearer {self.token}") and request.path not in _OPEN_PATHS:
            return web.Response(status=403 if given and self.token else 401, text="Unauthorized")
        for method, pattern, handle in _ROUTES:
            if method == request.method and (match := pattern.fullmatch(request.rel_url.raw_path)):
                return await handle(self, request, *map(unquote, match.groups()))
        return web.Response(status=404, text="404: Not Found")


class Server:
    """Serves handlers on loopback from a thread of its own."""

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._runners = []
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        for runner in self._runners:
            asyncio.run_coroutine_threadsafe(runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def listen(self, handle, tls=None) -> int:
        """Returns the port. `listen(head.handle)` gives a head its own, for clients without a proxy."""

        async def start():
            runner = web.ServerRunner(web.Server(handle, handler_cancellation=True), shutdown_timeout=0.1)
            self._runners.append(runner)
            await runner.setup()
            await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024, ssl_context=tls).start()
            return runner.addresses[0][1]

        return asyncio.run_coroutine_threadsafe(start(), self._loop).result()


def through_proxy(port):
    """The variables that send a program's plain HTTP to this loopback port."""
    proxy = f"http://127.0.0.1:{port}"
    return {"HTTP_PROXY": proxy, "http_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}


class Dashboards(Server):
    """Finds the head behind a Service's name or a pod's address. It forwards nothing anywhere."""

    head_type = Head

    def __init__(self, api, namespace=None):
        self.on_new_head = {}
        """By namespace, a function that prepares each new `Head`."""
        self._api = api
        self._heads = {}
        self._lock = threading.Lock()
        self._live = {"Pod": defaultdict(dict), "Service": defaultdict(dict)}
        self._watches = [Watch(api, kind, self._indexer(kind), namespace) for kind in self._live]

    def __enter__(self):
        super().__enter__()
        for watch in self._watches:
            watch.start()
        self.env = through_proxy(self.listen(self._dispatch))
        return self

    def __exit__(self, *_):
        for watch in self._watches:
            watch.stop()
        super().__exit__()

    def head(self, namespace, cluster):
        """That of the cluster's live head pod, or None."""
        return self._selected(namespace, {"ray.io/cluster": cluster})

    def heads(self, namespace):
        """All that were ever asked for, oldest first."""
        return [head for head in list(self._heads.values()) if head.pod["metadata"]["namespace"] == namespace]

    def _indexer(self, kind):
        def index(obj, gone):
            named = self._live[kind][obj["metadata"]["namespace"]]
            if gone or "deletionTimestamp" in obj["metadata"]:
                named.pop(obj["metadata"]["name"], None)
            elif kind == "Service" or obj["metadata"].get("labels", {}).get("ray.io/node-type") == "head":
                named[obj["metadata"]["name"]] = obj

        return index

    def _selected(self, namespace, selector):
        pods = list(self._live["Pod"][namespace].values())
        return self._of(pod for pod in pods if selector.items() <= pod["metadata"]["labels"].items())

    def _of(self, pods):
        pod = next((each for each in pods if each["status"]["phase"] == "Running"), None)
        if pod is None:
            return None
        with self._lock:
            if pod["metadata"]["uid"] not in self._heads:
                head = self.head_type(pod, self._token(pod))
                self.on_new_head.get(pod["metadata"]["namespace"], lambda _: None)(head)
                self._heads[pod["metadata"]["uid"]] = head
            return self._heads[pod["metadata"]["uid"]]

    def _token(self, pod):
        variables = {each["name"]: each for each in pod["spec"]["containers"][0].get("env", [])}
        token = variables.get("RAY_AUTH_TOKEN", {})
        if reference := token.get("valueFrom", {}).get("secretKeyRef"):
            secret = self._api.get("Secret", reference["name"], pod["metadata"]["namespace"])
            return base64.b64decode(secret["data"][reference["key"]]).decode().strip() if secret else "absent"
        return token.get("value", "")

    def _behind(self, host):
        name, namespace, *_ = f"{host}.".split(".")
        if service := self._live["Service"][namespace].get(name):
            return self._selected(namespace, service["spec"].get("selector", {}))
        pods = [pod for named in list(self._live["Pod"].values()) for pod in list(named.values())]
        return self._of(pod for pod in pods if pod["status"].get("podIP") == host)

    async def _dispatch(self, request):
        # An operator may hear of a pod a moment before our own watch does.
        for _ in range(20):
            if head := self._behind(urlsplit(f"//{request.host}").hostname):
                return await head.handle(request)
            await asyncio.sleep(0.025)
        return web.Response(status=502, text=f"nothing answers at {request.host}")


@route("GET", "/api/gcs_healthz")
async def _health(head, request):
    return web.Response(text="success")


@route("GET", "/api/version")
async def _version(head, request):
    return web.json_response(
        {"version": "4", "ray_version": "2.61.0", "ray_commit": "", "session_name": head.session}
    )


@route("POST", "/api/jobs/")
async def _submit(head, request):
    body = await request.json()
    if not isinstance(body.get("entrypoint"), str):
        return web.Response(status=400, text="TypeError: entrypoint must be a string")
    job_id = body["submission_id"]
    if job_id in head.jobs:
        message = f"Job with submission_id {job_id} already exists. Please use a different submission_id."
        return web.Response(status=500, text=f"ValueError: {message}")
    head.start(job_id, **{key: body.get(key) for key in ("entrypoint", "runtime_env", "metadata")})
    if head.job_seconds is not None:
        asyncio.get_running_loop().call_later(head.job_seconds, head.finish, job_id)
    return web.json_response({"job_id": job_id, "submission_id": job_id})


@route("GET", "/api/jobs/([^/]+)")
async def _look_up(head, request, job_id):
    return web.json_response(head.jobs[job_id]) if job_id in head.jobs else _no_such_job(job_id)


@route("POST", "/api/jobs/([^/]+)/stop")
async def _stop(head, request, job_id):
    if job_id not in head.jobs:
        return _no_such_job(job_id)
    running = head.jobs[job_id]["status"] not in TERMINAL
    head.finish(job_id, "STOPPED", "Job was intentionally stopped.")
    return web.json_response({"stopped": running})


@route("GET", "/api/jobs/([^/]+)/logs/tail")
async def _follow(head, request, job_id):
    if job_id not in head.jobs:
        return _no_such_job(job_id)
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    await socket.send_str(f"Running entrypoint for job {job_id}\n")
    while head.jobs[job_id]["status"] not in TERMINAL:  # noqa: ASYNC110 - Another thread ends it.
        await asyncio.sleep(0.05)
    await socket.close()
    return socket


def _no_such_job(job_id):
    return web.Response(status=404, text=f"Job {job_id} does not exist")


def _milliseconds():
    return int(time.time() * 1000)
