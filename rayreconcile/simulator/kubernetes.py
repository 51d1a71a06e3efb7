"""What Kubernetes does by itself: it runs pods and Jobs, keeps EndpointSlices, and collects garbage."""

import ipaddress
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count

from rayreconcile.controllers.snapshot import controller_uid
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.names import fresh_names
from rayreconcile.simulator import kubelet
from rayreconcile.simulator.server import FOREGROUND, Server
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.kubernetes import Job, Pod, Service
from rayreconcile_api.traffic import EndpointSlice

_ADDRESSES = ipaddress.ip_network("198.18.0.0/15")
_ENDED = ("Succeeded", "Failed")
_JOB_BACKOFF_LIMIT = 6


class Kubernetes:
    def __init__(self, server: Server, clock: Callable[[], datetime]) -> None:
        self.starts_pods = True
        self.stops_pods = True
        self._server = server
        self._objects = server.objects
        self._clock = clock
        self._containers: dict[str, kubelet.States] = {}
        self._numbers = count(2)

    def step(self) -> None:
        self._collect_garbage()
        for job in self._objects.manifests(Job.resource):
            self._run_job(job)
        for pod in self._objects.manifests(Pod.resource):
            self._run_pod(pod)
        for service in self._objects.manifests(Service.resource):
            self._list_endpoints(service)

    @contextmanager
    def containers(self, pod: Json) -> Iterator[kubelet.States]:
        """The states of a pod's containers. What they are changed to becomes the pod's status."""
        blank = defaultdict[str, kubelet.ContainerState](
            lambda: kubelet.ContainerState(clock=self._timestamp)
        )
        states = self._containers.setdefault(pod["metadata"]["uid"], blank)
        yield states
        pod = self._server.patch(pod, {"spec": {"nodeName": "simulated"}})
        address = pod["status"].get("podIP") or str(_ADDRESSES[next(self._numbers)])
        status = kubelet.pod_status(pod, states, address, str(_ADDRESSES[1]))
        self._server.patch(pod, [{"op": "add", "path": "/status", "value": status}], status=True)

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

    def _run_pod(self, pod: Json) -> None:
        if "deletionTimestamp" in pod["metadata"]:
            if self.stops_pods:
                self._server.delete(pod, at_once=True)
        elif self.starts_pods and "podIP" not in pod["status"] and not pod["spec"].get("schedulingGates"):
            with self.containers(pod) as states:
                kubelet.start(pod, states, ready=True)

    def _run_job(self, job: Json) -> None:
        metadata, spec = job["metadata"], job["spec"]
        if job.get("status", {}).get("conditions") or "deletionTimestamp" in metadata or spec.get("suspend"):
            return
        pods = self._objects.manifests(Pod.resource, metadata["namespace"])
        phases = [pod["status"]["phase"] for pod in pods if controller_uid(pod) == metadata["uid"]]
        if "Succeeded" in phases:
            self._end_job(job, "Complete", "CompletionsReached")
        elif phases.count("Failed") > spec.get("backoffLimit", _JOB_BACKOFF_LIMIT):
            self._end_job(job, "Failed", "BackoffLimitExceeded")
        elif all(phase in _ENDED for phase in phases):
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
            self._server.create(pod)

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
            if selector.items() <= pod.labels.items() and pod.status.pod_ip and pod.status.phase not in _ENDED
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
