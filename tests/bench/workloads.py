"""What is asked of each side. A workload's `run` returns its own figures, `seconds` among them."""

import asyncio
import json
import sys
import time
from dataclasses import dataclass

from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile_api.v1 import RayCluster
from tests.bench.job_script import job_script
from tests.bench.measure import measure, measure_floor
from tests.bench.sides import FLOOR, KUBERAY, OURS, TUNED
from tests.bench.targets import Target, ours, time_ratio


def cluster_spec(workers):
    def template(name):
        resources = {"limits": {"cpu": "1", "memory": "2Gi"}}
        return {
            "spec": {"containers": [{"name": name, "image": "rayproject/ray:2.52.0", "resources": resources}]}
        }

    group = {"groupName": "small", "replicas": workers, "minReplicas": 0, "maxReplicas": workers}
    return {
        "rayVersion": "2.52.0",
        "headGroupSpec": {"rayStartParams": {}, "template": template("ray-head")},
        "workerGroupSpecs": [group | {"rayStartParams": {}, "template": template("ray-worker")}],
    }


def is_ready(cluster):
    status, wanted = cluster.get("status", {}), cluster["spec"]["workerGroupSpecs"][0]["replicas"]
    return status.get("state") == "ready" and status.get("readyWorkerReplicas") == wanted


def has_succeeded(job):
    status = job.get("status", {})
    return (status.get("jobDeploymentStatus"), status.get("jobStatus")) == ("Complete", "SUCCEEDED")


async def timed(creations, tally, count):
    began = time.monotonic()
    await asyncio.gather(*creations)
    await tally.reach(count)
    return {"seconds": time.monotonic() - began}


@dataclass(frozen=True, kw_only=True)
class Workload:
    namespace: str = "default"
    idle_seconds: float = 0
    """How long to go on watching our operator afterwards. It is then restarted."""
    sides = (OURS, KUBERAY, TUNED)
    needs_plane = True

    def measure(self, plane, side, command, env):
        return measure(plane, self, side, command, env)

    def path(self, plural):
        root = "/apis/ray.io/v1" if plural.startswith("ray") else "/api/v1"
        return f"{root}/namespaces/{self.namespace}/{plural}"

    def manifest(self, kind, name, spec):
        metadata = {"name": name, "namespace": self.namespace}
        return {"apiVersion": "ray.io/v1", "kind": kind, "metadata": metadata, "spec": spec}

    def cluster(self, name, workers):
        return self.manifest("RayCluster", name, cluster_spec(workers))

    async def create(self, stage, manifest):
        return await stage.user.send("POST", self.path(f"{manifest['kind'].lower()}s"), manifest)


@dataclass(frozen=True)
class Clusters(Workload):
    count: int
    workers: int
    sides = (*Workload.sides, FLOOR)

    def measure(self, plane, side, command, env):
        return measure_floor(plane, self) if side == FLOOR else super().measure(plane, side, command, env)

    def manifests(self):
        return [self.cluster(f"c{n}-of-{self.count}", self.workers) for n in range(self.count)]

    async def run(self, stage):
        creations = [self.create(stage, each) for each in self.manifests()]
        return await timed(creations, stage.tally(self.path("rayclusters"), is_ready), self.count)

    async def floor(self, stage):
        """Creates the clusters, Services and pods, all built beforehand, and waits for the pods."""

        async def create_all(cluster, children):
            uid = json.loads(await self.create(stage, cluster))["metadata"]["uid"]
            for _, child in children:
                child["metadata"]["ownerReferences"][0]["uid"] = uid
            await asyncio.gather(*(stage.floor.send("POST", path, child) for path, child in children))

        creations = [create_all(each, self._children(each)) for each in self.manifests()]
        return await timed(creations, stage.ready_pods, self.count * (self.workers + 1))

    def _children(self, manifest):
        cluster = RayCluster.model_validate(manifest)
        pods = [head_pod(cluster), *[worker_pod(cluster, cluster.spec.worker_group_specs[0])] * self.workers]
        return [
            (self.path("services"), head_service(cluster, DEFAULTS)),
            *((self.path("pods"), each) for each in pods),
        ]


@dataclass(frozen=True)
class Neighbour(Workload):
    """Times a cluster of 3 workers that arrives when a tenth of a large one's workers run."""

    workers: int
    sides = (OURS,)

    async def run(self, stage):
        def reached(cluster):
            return cluster["metadata"]["name"] == "small" and is_ready(cluster)

        small = stage.tally(self.path("rayclusters"), reached)
        await self.create(stage, self.cluster("large", self.workers))
        await stage.ready_pods.reach(self.workers // 10)
        figures = await timed([self.create(stage, self.cluster("small", 3))], small, 1)
        return figures | {"pods_by_then": len(stage.ready_pods.names)}


@dataclass(frozen=True)
class Jobs(Workload):
    """Each runs for a second, on a cluster of its own with 3 workers."""

    count: int
    sides = (*Workload.sides, FLOOR)

    def job(self, name):
        spec = {"entrypoint": "sleep 1", "submissionMode": "HTTPMode", "rayClusterSpec": cluster_spec(3)}
        return self.manifest("RayJob", name, spec)

    def measure(self, plane, side, command, env):
        if side == FLOOR:
            script = plane.directory / "job-script.json"
            script.write_text(json.dumps(job_script(self.job("any"))))
            command = (sys.executable, "-m", "tests.bench.bare_operator", script)
        return super().measure(plane, side, command, env)

    async def run(self, stage):
        creations = [self.create(stage, self.job(f"j{n}")) for n in range(self.count)]
        return await timed(creations, stage.tally(self.path("rayjobs"), has_succeeded), self.count)


TIMED = {
    "clusters-100": Clusters(100, workers=3),
    "clusters-1000": Clusters(1000, workers=3, idle_seconds=45),
    "workers-1000": Clusters(1, workers=1000),
    "jobs-100": Jobs(100),
    "job-1": Jobs(1),
}
WORKLOADS = TIMED | {"neighbour": Neighbour(1000)}
TITLE = "With simulated pods"
COLUMNS = {
    "CPU, s": ("cpu", ".1f"),
    "Peak RSS, MiB": ("mib", ".0f"),
    "Writes": ("writes", ",.0f"),
    "Of them events": ("events", ",.0f"),
    "Of them late": ("late_writes", ",.0f"),
    "Passes": ("passes", ",.0f"),
}
LARGE, SMALL = "clusters-1000", "clusters-100"


def _over_tuned(key):
    return lambda of: of(LARGE, OURS, key) / of(LARGE, TUNED, key)


def _jobs_cpu(of):
    faster = min(KUBERAY, TUNED, key=lambda side: of("jobs-100", side, "seconds"))
    return of("jobs-100", OURS, "cpu") / of("jobs-100", faster, "cpu")


def _growth(of):
    """Start-up is left out, as it would flatter the larger run."""
    large, small = (of(each, OURS, "working_cpu") / WORKLOADS[each].count for each in (LARGE, SMALL))
    return large / small


TARGETS = (
    *(
        Target(f"`{each}`: time over the faster KubeRay's", time_ratio(each), "at most", 0.7)
        for each in TIMED
    ),
    Target("`jobs-100`: CPU over the faster KubeRay's", _jobs_cpu, "at most", 1),
    Target(f"`{LARGE}`: CPU over tuned KubeRay's", _over_tuned("cpu"), "at most", 0.5),
    Target(f"`{LARGE}`: peak RSS over tuned KubeRay's", _over_tuned("mib"), "at most", 0.7),
    Target(f"`{LARGE}`: writes over tuned KubeRay's", _over_tuned("writes"), "at most", 1),
    Target(f"`{LARGE}`: the same without events", _over_tuned("other_writes"), "at most", 1),
    Target("CPU for each cluster, at 1,000 over at 100", _growth, "under", 1.3),
    Target("1,000 settled clusters: writes", ours(LARGE, "idle_writes"), "at most", 0),
    Target("1,000 settled clusters: percent of a core", ours(LARGE, "idle_percent"), "under", 1),
    Target("1,000 settled clusters: writes after a restart", ours(LARGE, "restart_writes"), "at most", 0),
    Target(
        "`neighbour`: seconds until the small cluster is ready", ours("neighbour", "seconds"), "at most", 2
    ),
)
