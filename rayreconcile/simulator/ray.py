"""Ray's dashboards in memory, one for each head pod, and the submitters that talk to them."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from io import BytesIO
from urllib.parse import parse_qsl, unquote

from rayreconcile.actions import Command, Failure
from rayreconcile.endpoints import Call, Endpoint, Query, Reply, Value
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.observation import Answer, NotAsked, Unreachable, answer_from
from rayreconcile.runtime.controller import Reader
from rayreconcile.simulator import kubelet
from rayreconcile.simulator.kubernetes import Kubernetes
from rayreconcile.simulator.server import Server
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod, Service

_ENDED = ("SUCCEEDED", "FAILED", "STOPPED")
_JOB_TYPES = {"job": "SUBMISSION", "client": "DRIVER"}
_SESSION = re.compile(r'"session": "([^"]+)"')


@dataclass
class Head:
    """Jobs run until they are ended, and Serve applications are running as soon as they are sent."""

    clock: Callable[[], datetime]
    session: str = ""
    jobs: dict[str, Json] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    """What each job has printed."""
    serve_config: Json | None = None
    changes: int = 0
    serve_status: str = "RUNNING"
    user: str | None = None
    """What uses the cluster, apart from RayJobs and RayServices: `job`, `client`, `actor` or `serve`."""
    departures: list[Json] = field(default_factory=list)
    """Ray's records of those that have left."""

    def occupy(self, user: str | None) -> None:
        self.changes += 1
        if self.user in _JOB_TYPES:
            ending = {"status": "SUCCEEDED", "end_time": self._milliseconds()}
            self.departures.append({"type": _JOB_TYPES[self.user], **ending})
        self.user = user

    def submit(self, job_id: str) -> None:
        self.changes += 1
        self.jobs[job_id] = {"submission_id": job_id, "status": "RUNNING", "start_time": self._milliseconds()}

    def end(self, job_id: str, status: str, message: str = "") -> bool:
        running = self.jobs[job_id]["status"] not in _ENDED
        if running:
            self.changes += 1
            self.jobs[job_id] |= {"status": status, "message": message, "end_time": self._milliseconds()}
        return running

    def reply(self, call: Call) -> Reply:
        body = call.body or {}
        match call.method, [unquote(part) for part in call.path.partition("?")[0].strip("/").split("/")]:
            case "POST", ["api", "jobs"] if body["submission_id"] in self.jobs:
                return Reply(500, b"ValueError: Please use a different submission_id.")
            case "POST", ["api", "jobs"]:
                self.submit(body["submission_id"])
                return _json({"submission_id": body["submission_id"]})
            case "GET", ["api", "jobs"]:
                own = (
                    [{"type": _JOB_TYPES[self.user], "status": "RUNNING"}] if self.user in _JOB_TYPES else []
                )
                return Reply(200, json.dumps([*self.jobs.values(), *self.departures, *own]).encode())
            case "GET", ["api", "v0", "actors"]:
                return _json({"data": {"result": self._actors()}})
            case _, ["api", "jobs", job_id, *_] if job_id not in self.jobs:
                return Reply(404, f"Job {job_id} does not exist".encode())
            case "GET", ["api", "jobs", job_id]:
                return _json(self.jobs[job_id])
            case "POST", ["api", "jobs", job_id, "stop"]:
                return _json({"stopped": self.end(job_id, "STOPPED", "Job was intentionally stopped.")})
            case "PUT", ["api", "serve", "applications"] if "applications" not in body:
                return Reply(400, b"1 validation error for ServeDeploySchema\napplications\n  Field required")
            case "PUT", ["api", "serve", "applications"]:
                self.changes += 1
                self.serve_config = body
                return Reply(200)
            case "GET", ["api", "serve", "applications"]:
                return _json(self._serve_report())
            case "GET", ["api", "v0", "logs", "file"]:
                return self._last_lines(dict(parse_qsl(call.path.partition("?")[2])))
            case "GET", ["api", "version"]:
                return _json({"session_name": self.session})
            case "GET", ["-", "healthz"]:
                return (
                    Reply(200, b"success")
                    if self.serve_config
                    else Reply(503, b"Route table is not populated yet.")
                )
        return Reply(404, b"404: Not Found")

    def _last_lines(self, options: dict[str, str]) -> Reply:
        if options["submission_id"] not in self.jobs:
            return Reply(500, b"Could not find a log file.")
        return _tail(self.outputs.get(options["submission_id"], ""), options["lines"])

    def _actors(self) -> Json:
        actors = [{"name": "kept", "ray_namespace": "default"}] if self.user == "actor" else []
        if self.serve_config or self.user == "serve":
            actors.append({"name": "SERVE_CONTROLLER_ACTOR", "ray_namespace": "serve"})
        return {"result": actors} | dict.fromkeys(
            ("total", "num_after_truncation", "num_filtered"), len(actors)
        )

    def _serve_report(self) -> Json:
        if (config := self.serve_config) is None:
            return {"applications": {"default": {"status": "RUNNING"}} if self.user == "serve" else {}}
        applications = {
            each.get("name", "default"): {"status": self.serve_status, "deployed_app_config": each}
            for each in config["applications"]
        }
        echo = {
            "target_capacity": config.get("target_capacity"),
            "applied_config_id": config.get("config_id"),
        }
        return {"applications": applications, **echo}

    def _milliseconds(self) -> int:
        return int(self.clock().timestamp() * 1000)


class Ray:
    """The `Dashboards` of a simulation. Every answer is there at once."""

    def __init__(self, server: Server, kubernetes: Kubernetes, clock: Callable[[], datetime]) -> None:
        self.heads: dict[str, Head] = {}
        self.commands = 0
        self.stand_in: Callable[[Endpoint, Call], Reply | None] | None = None
        """Answers in Ray's place, unless it returns None. It raises `OSError` for no reply."""
        self._objects = server.objects
        self._kubernetes = kubernetes
        self._clock = clock
        self._history: dict[Query[object], NotAsked] = {}
        self._copied: dict[str, str] = {}
        """The log of each submitter, by the UID of its pod."""

    @property
    def version(self) -> int:
        return self.commands + sum(head.changes for head in self.heads.values())

    def answer(self, query: Query[Value], reader: Reader) -> Answer[Value]:
        try:
            answer = answer_from(query, self.reply(query.endpoint, query.call))
        except OSError as error:
            answer = Unreachable(str(error))
        last = self._history.get(query, NotAsked())  # type: ignore[arg-type]
        return replace(answer, failure=last.failure, accepted=last.accepted)

    def send(self, command: Command) -> None:
        try:
            failure = command.failure(self.reply(command.query.endpoint, command.call))
        except OSError as error:
            failure = Failure(command, str(error))
        last = self._history.get(command.query, NotAsked())
        self._history[command.query] = last.after(command, failure)
        self.commands += self._history[command.query] != last

    def reply(self, endpoint: Endpoint, call: Call) -> Reply:
        if not endpoint.address:
            return self._submitter_log(endpoint, call)
        if self.stand_in and (reply := self.stand_in(endpoint, call)):
            return reply
        if (head := self.head_at(endpoint)) is None:
            raise ConnectionError("no head is running")
        return head.reply(call)

    def _submitter_log(self, endpoint: Endpoint, call: Call) -> Reply:
        *_, namespace, _, name = endpoint.proxy_path.split("/")
        if (pod := self._objects.manifest(Pod.resource, namespace, name)) is None:
            return Reply(404)
        if pod["spec"].get("nodeName") in self._kubernetes.nodes.lost:
            return Reply(500, b"the node does not answer")
        lines = dict(parse_qsl(call.path.partition("?")[2]))["tailLines"]
        return _tail(self._copied.get(pod["metadata"]["uid"], ""), lines)

    def head_of(self, namespace: str, selector: dict[str, str]) -> Head | None:
        return self._first(
            pod for pod in self._running_heads(namespace) if selector.items() <= pod.labels.items()
        )

    def step(self) -> None:
        """A submitter submits its job, unless Ray's session has changed, and exits when the job has ended."""
        for pod, container, variables in list(self._submitters()):
            namespace, job_id = pod["metadata"]["namespace"], variables["RAY_JOB_SUBMISSION_ID"]
            if cluster := pod["metadata"]["labels"].get(keys.CLUSTER):
                head = self.head_of(namespace, {keys.CLUSTER: cluster})
            else:
                head = self._head_behind(variables["RAY_DASHBOARD_ADDRESS"])
            if head and job_id in head.outputs:
                self._copied[pod["metadata"]["uid"]] = head.outputs[job_id]
            session = _SESSION.search(" ".join(container.get("args", ())))
            if head and job_id not in head.jobs and session and session[1] != head.session:
                with self._kubernetes.nodes.containers(pod) as states:
                    kubelet.exit_container(pod, states, container["name"], 1)
            elif head and job_id not in head.jobs:
                head.submit(job_id)
            elif head and head.jobs[job_id]["status"] in _ENDED:
                with self._kubernetes.nodes.containers(pod) as states:
                    kubelet.exit_container(pod, states, container["name"], 0)

    def _submitters(self) -> Iterator[tuple[Json, Json, dict[str, str]]]:
        for pod in self._objects.manifests(Pod.resource):
            running = {
                each["name"] for each in pod["status"].get("containerStatuses", ()) if each.get("started")
            }
            for container in pod["spec"]["containers"] if self._is_up(pod) else ():
                variables = {each["name"]: each.get("value", "") for each in container.get("env", ())}
                if container["name"] in running and "RAY_JOB_SUBMISSION_ID" in variables:
                    yield pod, container, variables

    def head_at(self, endpoint: Endpoint) -> Head | None:
        host = endpoint.address.rpartition(":")[0]
        by_address = self._first(pod for pod in self._running_heads(None) if pod.status.pod_ip == host)
        return by_address or self._head_behind(endpoint.address)

    def _head_behind(self, address: str) -> Head | None:
        name, namespace, *_ = f"{address}.".split(".")
        service = self._objects.manifest(Service.resource, namespace, name)
        return self.head_of(namespace, service["spec"]["selector"]) if service else None

    def _running_heads(self, namespace: str | None) -> Iterator[Pod]:
        for manifest in self._objects.manifests(Pod.resource, namespace):
            pod = self._objects.decoded(Pod, manifest)
            running = pod.labels.get(keys.NODE_TYPE) == "head" and pod.status.phase == "Running"
            if running and self._is_up(manifest) and not _ray_has_stopped(manifest, pod):
                yield pod

    def _is_up(self, pod: Json) -> bool:
        cut_off = pod["spec"].get("nodeName") in self._kubernetes.nodes.lost
        return not cut_off and "deletionTimestamp" not in pod["metadata"]

    def _first(self, pods: Iterator[Pod]) -> Head | None:
        """Ray forgets everything also when it restarts in its pod."""
        if (pod := next(pods, None)) is None:
            return None
        restarts = sum(each.restart_count for each in pod.status.container_statuses)
        life = f"{pod.uid}/{restarts}" if restarts else pod.uid
        return self.heads.setdefault(life, Head(self._clock, f"session_{life}"))


def _ray_has_stopped(manifest: Json, pod: Pod) -> bool:
    for container in manifest["spec"]["containers"]:
        is_ray = any(each["name"] == "KUBERAY_GEN_RAY_START_CMD" for each in container.get("env", ()))
        if is_ray and (status := pod.container_status(container["name"])):
            return bool(status.state.waiting or status.state.terminated)
    return False


def _tail(text: str, lines: str) -> Reply:
    return Reply(200, b"".join(BytesIO(text.encode()).readlines()[-int(lines) :]))


def _json(body: Json) -> Reply:
    return Reply(200, json.dumps(body).encode())
