"""What Kubernetes' controllers do: they run Jobs, keep EndpointSlices, and collect garbage."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import count

from rayreconcile.controllers.snapshot import controller_uid
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.names import fresh_names
from rayreconcile.runtime.errors import ApiError
from rayreconcile.simulator.nodes import ENDED, Nodes
from rayreconcile.simulator.server import FOREGROUND, Server
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.kubernetes import Job, Pod, Service
from rayreconcile_api.traffic import EndpointSlice

_JOB_BACKOFF_LIMIT = 6


class Kubernetes:
    def __init__(self, server: Server, clock: Callable[[], datetime]) -> None:
        self.nodes = Nodes(server, clock)
        self._server = server
        self._objects = server.objects
        self._clock = clock
        self._numbers = count(2)

    def step(self) -> None:
        self._collect_garbage()
        for job in self._objects.manifests(Job.resource):
            self._run_job(job)
        self.nodes.step()
        for service in self._objects.manifests(Service.resource):
            self._list_endpoints(service)

    def _timestamp(self) -> str:
        return timestamp(self._clock())

    def _collect_garbage(self) -> None:
        everything = self._objects.manifests()
        waiting = [each for each in everything if FOREGROUND in each["metadata"].get("finalizers", ())]
        alive = {each["metadata"]["uid"] for each in everything if each not in waiting}
        needed = set(map(controller_uid, everything))
        for each in everything:
            metadata = each["metadata"]
            owners = metadata.get("ownerReferences")
            if each in waiting and metadata["uid"] not in needed:
                others = [name for name in metadata["finalizers"] if name != FOREGROUND]
                self._server.patch(each, {"metadata": {"finalizers": others}})
            elif owners and alive.isdisjoint(owner["uid"] for owner in owners):
                self._server.delete(each)

    def _run_job(self, job: Json) -> None:
        metadata, spec = job["metadata"], job["spec"]
        if job.get("status", {}).get("conditions") or "deletionTimestamp" in metadata:
            return
        listed = self._objects.manifests(Pod.resource, metadata["namespace"])
        pods = [pod for pod in listed if controller_uid(pod) == metadata["uid"]]
        phases = [
            "Failed" if "deletionTimestamp" in pod["metadata"] else pod["status"]["phase"] for pod in pods
        ]
        if spec.get("suspend"):
            for pod in (pod for pod in pods if pod["status"]["phase"] not in ENDED):
                self._server.delete(pod)
        elif "Succeeded" in phases:
            self._end_job(job, "Complete", "CompletionsReached")
        elif phases.count("Failed") > spec.get("backoffLimit", _JOB_BACKOFF_LIMIT):
            self._end_job(job, "Failed", "BackoffLimitExceeded")
        elif all(phase in ENDED for phase in phases):
            template = spec["template"].get("metadata", {})
            own = {
                "name": next(fresh_names(f"{metadata['name']}-", next(self._numbers))),
                "namespace": metadata["namespace"],
                "labels": template.get("labels", {}) | {keys.JOB_NAME: metadata["name"]},
                "ownerReferences": [self._objects.decoded(Job, job).as_owner()],
            }
            pod = {
                "apiVersion": "v1",
                "kind": "Pod",
                "metadata": template | own,
                "spec": spec["template"]["spec"],
            }
            with suppress(ApiError):  # It tries again in the next step.
                self._server.create(self._server.admitted("CREATE", pod))

    def _end_job(self, job: Json, ending: str, reason: str) -> None:
        condition = {
            "type": ending,
            "status": "True",
            "reason": reason,
            "lastTransitionTime": self._timestamp(),
        }
        self._server.patch(job, {"status": {"conditions": [condition]}}, status=True)

    def _list_endpoints(self, service: Json) -> None:
        metadata, selector = service["metadata"], service["spec"].get("selector")
        if not selector:
            return
        always = service["spec"].get("publishNotReadyAddresses", False)
        pods = (
            self._objects.decoded(Pod, each)
            for each in self._objects.manifests(Pod.resource, metadata["namespace"])
        )
        endpoints = [
            {
                "conditions": {"ready": always or (pod.ready and not pod.terminating)},
                "targetRef": {"uid": pod.uid},
            }
            for pod in pods
            if selector.items() <= pod.labels.items() and pod.status.pod_ip and pod.status.phase not in ENDED
        ]
        resource, name = EndpointSlice.resource, f"{metadata['name']}-{metadata['uid'][3:8]}"
        if old := self._objects.manifest(resource, metadata["namespace"], name):
            if old["endpoints"] != endpoints:
                self._server.patch(old, {"endpoints": endpoints})
            return
        own = {
            "name": name,
            "namespace": metadata["namespace"],
            "labels": metadata.get("labels", {}) | {keys.SERVICE_NAME: metadata["name"]},
            "ownerReferences": [self._objects.decoded(Service, service).as_owner()],
        }
        self._server.create(
            {
                "apiVersion": resource.api_version,
                "kind": resource.kind,
                "metadata": own,
                "endpoints": endpoints,
            }
        )
