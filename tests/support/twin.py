"""Plays each step of a scenario in the simulator and on the real API server, and holds them to one result."""

import re
from collections import Counter

from rayreconcile import RayJob
from rayreconcile.testing import Simulator
from rayreconcile.testing.waiting import eventually
from rayreconcile_api.base import Resource
from rayreconcile_api.meta import Object
from tests.support import serve  # noqa: F401 - It adds Serve's routes to the dashboards.
from tests.support.dashboard import TERMINAL

KINDS = {
    "ray.io/v1": ("RayCluster", "RayJob", "RayService"),
    "v1": ("Pod", "Service", "Secret", "ServiceAccount"),
    "batch/v1": ("Job",),
    "rbac.authorization.k8s.io/v1": ("Role", "RoleBinding"),
}
STATUS = (
    *("phase", "state", "readyWorkerReplicas", "desiredWorkerReplicas", "serviceStatus", "numServeEndpoints"),
    *("jobDeploymentStatus", "jobStatus", "reason"),
)
_RANDOM = re.compile(r"-[bcdfghjklmnpqrstvwxz2456789]{5}\b")


class Twin:
    """What is read comes from the simulator. After `settle` and `advance` the real server shows the same."""

    def __init__(self, api, node, dashboards, namespace):
        self._api, self._node, self._dashboards, self._namespace = api, node, dashboards, namespace
        self._simulator = Simulator()
        self.get, self.all = self._simulator.get, self._simulator.all
        self._real_uids = {}

    def apply(self, resource):
        self._simulator.apply(resource)
        manifest, kind = resource.manifest(), resource.resource.kind
        if self._api.get(kind, resource.name, self._namespace):
            self._patch(resource, [{"op": "add", "path": "/spec", "value": manifest["spec"]}])
        else:
            self._api.create(manifest, self._namespace)

    def patch(self, target, changes):
        self._simulator.patch(target, changes)
        self._patch(target, changes)

    def delete(self, target):
        self._simulator.delete(target)
        self._api.delete(target.resource.kind, target.name, self._namespace)

    def hold_pods(self, *, starting=False, stopping=False):
        self._simulator.hold_pods(starting=starting, stopping=stopping)
        (self._node.hold if starting else self._node.release)(self._namespace)
        (self._node.hold_deletions if stopping else self._node.release_deletions)(self._namespace)

    def fail_pod(self, pod):
        self._simulator.fail_pod(pod)
        real_uid = self._real_uids[pod.uid]
        self._node.fail(next(each for each in self._real("Pod") if each["metadata"]["uid"] == real_uid))

    def finish_job(self, job, *outcome):
        self._simulator.finish_job(job, *outcome)
        status = RayJob.model_validate(self._api.get("RayJob", job.name, self._namespace)).status
        self._dashboards.head(self._namespace, status.ray_cluster_name).finish(status.job_id, *outcome)

    def settle(self):
        self._simulator.settle()
        eventually(self._agree, interval=0.2)

    def advance(self, duration):
        self._simulator.advance(duration)
        eventually(self._agree, interval=0.2)

    def _patch(self, target, changes):
        self._api.patch(target.resource.kind, target.name, self._namespace, changes)

    def _real(self, kind):
        return self._api.list(kind, self._namespace)

    def _agree(self):
        self._act_as_submitters()
        pairs = {}
        for version, kinds in KINDS.items():
            for kind in kinds:
                model = type(kind, (Object,), {"resource": Resource(version, kind, "")})
                simulated = [self._simulator.manifest(each) for each in self._simulator.all(model)]
                pairs |= self._pair(simulated, self._real(kind))
        self._real_uids |= pairs
        return True

    def _pair(self, simulated, real):
        """An object that lives on in one world must live on in the other, and not merely have a successor."""
        known = set(self._real_uids.values())
        ours = {_uid(each): (self._real_uids.get(_uid(each), ""), _look(each)) for each in simulated}
        theirs = {_uid(each): (_uid(each) if _uid(each) in known else "", _look(each)) for each in real}
        assert Counter(ours.values()) == Counter(theirs.values())
        return dict(zip(sorted(ours, key=ours.get), sorted(theirs, key=theirs.get), strict=True))

    def _act_as_submitters(self):
        """The node runs no process, so this does what the submitter's command would."""
        for job in map(RayJob.model_validate, self._real("RayJob")):
            head = self._dashboards.head(self._namespace, job.status.ray_cluster_name)
            for pod in self._api.list("Pod", self._namespace, f"batch.kubernetes.io/job-name={job.name}"):
                if head and pod["status"]["phase"] == "Running":
                    if job.status.job_id not in head.jobs:
                        head.start(job.status.job_id)
                    elif head.jobs[job.status.job_id]["status"] in TERMINAL:
                        self._node.finish(pod)


def _uid(manifest):
    return manifest["metadata"]["uid"]


def _look(manifest):
    metadata, status = manifest["metadata"], manifest.get("status", {})
    look = {
        "name": f"{manifest['kind']} {metadata['name']}",
        "terminating": "deletionTimestamp" in metadata,
        "finalizers": [each for each in metadata.get("finalizers", ()) if each.startswith("ray.io/")],
        "labels": sorted(
            each for each in metadata.get("labels", {}).items() if each[0].startswith("ray.io/")
        ),
        "status": {field: status[field] for field in STATUS if field in status},
    }
    if manifest["apiVersion"] == "ray.io/v1":
        look["conditions"] = sorted((each["type"], each["status"]) for each in status.get("conditions", ()))
        look["counts"] = status.get("succeeded", 0), status.get("failed", 0)
    return _RANDOM.sub("-?????", repr(look))
