"""What the operator needs to start over many objects at rest, and to start with a kubeconfig."""

import asyncio
import copy
import json
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache

import uvloop

from rayreconcile.reconcile.annotations import LAST_APPLIED
from rayreconcile.reconcile.cluster.pod.revision import revision
from rayreconcile.runtime.execute.executor import LONGEST_HOLD_SECONDS
from rayreconcile.runtime.requests import MERGE_PATCH
from rayreconcile.simulator import kubelet
from rayreconcile.testing.waiting import eventually
from rayreconcile_api.v1 import RayCluster
from tests.bench import replay, usage
from tests.bench.measure import dashboard
from tests.bench.sides import OURS, Operator
from tests.bench.stage import REQUESTS_IN_FLIGHT, staged
from tests.bench.targets import Target, ours, worst
from tests.bench.workloads import Workload, cluster_spec, has_succeeded, is_ready

ORIGINAL, NEWCOMER = "original", "newcomer"
_KINDS = {"RayJob": "rayjobs", "RayCluster": "rayclusters", "Pod": "pods", "Service": "services"}


def realistic_cluster_spec():
    """Head and workers each have 30 variables and 4 volumes. No two copies share a value."""
    spec = cluster_spec(3)
    for group in (spec["headGroupSpec"], *spec["workerGroupSpecs"]):
        pod, volumes = group["template"]["spec"], ("code", "data", "models", "settings")
        pod["volumes"] = [{"name": each, "configMap": {"name": f"{ORIGINAL}-{each}"}} for each in volumes]
        pod["containers"][0] |= {
            "env": [
                {"name": f"TRAINING_SETTING_{n}", "value": f"s3://experiments/{ORIGINAL}/settings/{n}"}
                for n in range(30)
            ],
            "volumeMounts": [{"name": each, "mountPath": f"/mnt/{each}"} for each in volumes],
        }
    return spec


def applied(manifest):
    """As `kubectl apply` sends it."""
    annotations = {LAST_APPLIED: json.dumps(manifest, separators=(",", ":"), sort_keys=True) + "\n"}
    return manifest | {"metadata": manifest["metadata"] | {"annotations": annotations}}


def _originals(plane, kind):
    return [each for each in plane.api.list(kind) if ORIGINAL in each["metadata"]["name"]]


async def _store(stage, path, manifest):
    """With its status. Returns its UID."""
    del manifest["metadata"]["resourceVersion"], manifest["metadata"]["managedFields"]
    stored = json.loads(await stage.user.send("POST", path, manifest))["metadata"]
    status = {"status": manifest["status"]}
    await stage.user.send("PATCH", f"{path}/{stored['name']}/status", status, MERGE_PATCH)
    return stored["uid"]


def _server_cpu():
    return usage.cpu_of_children()["kube-apiserver"]


@dataclass(frozen=True)
class Restart(Workload):
    """The operator brings one object to rest, and starts again over many copies of it and a new cluster."""

    count: int
    sides = (OURS,)
    patience = 240

    def measure(self, plane, side, command, env):
        return uvloop.run(self._measure(plane, command, env))

    async def settle(self, plane, stage):
        raise NotImplementedError

    def words(self, number):
        return [ORIGINAL if number is None else f"copy{number:04}"]

    @asynccontextmanager
    async def multiplied(self, plane, stage):
        """Yields the control plane as the operator is to see it."""
        lists, words = {}, cache(self.words)
        for kind, plural in _KINDS.items():
            path = self.path(plural).replace(f"/namespaces/{self.namespace}", "")
            lists[path] = replay.pages(replay.copies(_originals(plane, kind), words, self.count - 1))
        async with replay.replaying(plane, lists) as port:
            front = copy.copy(plane)
            front.port = port
            yield front

    async def _measure(self, plane, command, env):
        async with asyncio.timeout(self.patience), staged(plane, self.namespace) as stage:
            # Without a Lease, which the next process would have to wait out.
            with (
                dashboard() as proxy,
                Operator((*command, "--enable-leader-election=false"), plane, env | proxy),
            ):
                await self.settle(plane, stage)
                await asyncio.sleep(2)  # For the last status and events.
            async with self.multiplied(plane, stage) as front:
                return await self.restart(plane, stage, Operator(command, front, env))

    async def restart(self, plane, stage, operator):
        def reached(cluster):
            return cluster["metadata"]["name"] == NEWCOMER and is_ready(cluster)

        ready, earlier = stage.tally(self.path("rayclusters"), reached), len(plane.audit.writes())
        # It is there before the process, and so is found in the same list as all the others.
        await self.create(stage, self.cluster(NEWCOMER, 3))
        began, server_cpu = time.monotonic(), _server_cpu()
        try:
            await asyncio.to_thread(operator.start)
            figures = {"listed_seconds": time.monotonic() - began, "listing_cpu": _server_cpu() - server_cpu}
            await ready.reach(1)
            figures["seconds"] = time.monotonic() - began
            await asyncio.to_thread(
                eventually, lambda: operator.passes > self.count, timeout=self.patience, interval=2
            )
            figures["all_seconds"] = time.monotonic() - began
            await asyncio.sleep(LONGEST_HOLD_SECONDS)  # A needless status could be held back for so long.
            writes = [each for each in plane.audit.writes()[earlier:] if each.resource != "leases"]
            needless = sum(NEWCOMER not in each.name for each in writes)
            return figures | {"writes": needless, "cpu": operator.cpu, "mib": operator.peak_mib}
        finally:
            operator.__exit__()


class SettledClusters(Restart):
    def words(self, number):
        """The revisions on a cluster's pods depend on its name."""
        [name] = super().words(number)
        cluster = RayCluster.model_validate(self.cluster(name, 3))
        groups = (cluster.spec.head_group_spec, *cluster.spec.worker_group_specs)
        return [name, *(revision(cluster, each) for each in groups)]

    async def settle(self, plane, stage):
        await self.create(stage, applied(self.cluster(ORIGINAL, 3)))
        await stage.tally(self.path("rayclusters"), is_ready).reach(1)
        for pod in plane.api.list("Pod"):  # A kubelet reports far more than the benchmark's node does.
            states = defaultdict(kubelet.ContainerState)
            kubelet.start(pod, states, ready=True)
            status = kubelet.pod_status(pod, states, pod["status"]["podIP"], "198.19.0.1")
            path = f"{self.path('pods')}/{pod['metadata']['name']}/status"
            await stage.user.send("PATCH", path, {"status": status}, MERGE_PATCH)


class FinishedJobs(Restart):
    async def settle(self, plane, stage):
        spec = {"entrypoint": "sleep 1", "submissionMode": "HTTPMode", "shutdownAfterJobFinishes": True}
        spec["rayClusterSpec"] = realistic_cluster_spec()
        await self.create(stage, applied(self.manifest("RayJob", ORIGINAL, spec)))
        await stage.tally(self.path("rayjobs"), has_succeeded).reach(1)
        await asyncio.to_thread(eventually, lambda: not plane.api.list("RayCluster"))
        # The garbage collector may take half a minute to learn of Ray's kinds.
        for kind in ("Pod", "Service"):
            for each in plane.api.list(kind):
                if ORIGINAL in (name := each["metadata"]["name"]):
                    plane.api.delete(kind, name, self.namespace)


class StoredJobs(FinishedJobs):
    """The copies are in the real API server."""

    @asynccontextmanager
    async def multiplied(self, plane, stage):
        jobs = replay.copies(plane.api.list("RayJob"), self.words, self.count - 1)
        await asyncio.gather(*(_store(stage, self.path("rayjobs"), json.loads(each)) for each in jobs))
        yield plane


class StoredClusters(SettledClusters):
    """The copies are in the real API server.

    They fill many namespaces, because the controller manager compares each pod with every Service beside it.
    """

    patience = 1800
    per_namespace = 50

    @asynccontextmanager
    async def multiplied(self, plane, stage):
        found = [(_KINDS[kind], each) for kind in _KINDS for each in _originals(plane, kind)]
        plurals, originals = zip(*found, strict=True)
        copies = map(json.loads, replay.copies(originals, self.words, self.count - 1))
        families = enumerate(zip(*[copies] * len(originals), strict=True))
        for number in range(0, self.count, self.per_namespace):
            namespace = {"metadata": {"name": f"tenant-{number // self.per_namespace}"}}
            await stage.user.send("POST", "/api/v1/namespaces", namespace)

        async def store_families():
            for number, family in families:
                tenant, owner = Workload(namespace=f"tenant-{number // self.per_namespace}"), None
                for plural, each in zip(plurals, family, strict=True):
                    each["metadata"]["namespace"] = tenant.namespace
                    for reference in each["metadata"].get("ownerReferences", ()):
                        reference["uid"] = owner
                    uid = await _store(stage, tenant.path(plural), each)
                    owner = owner or uid

        await asyncio.gather(*(store_families() for _ in range(REQUESTS_IN_FLIGHT)))
        yield plane


class Kubeconfig(Workload):
    """Starts the operator as in a pod, and then with a kubeconfig. The figures are those of the latter."""

    sides = (OURS,)

    def measure(self, plane, side, command, env):
        command = (*command, "--enable-leader-election=false")
        with Operator(command, plane, env) as operator:
            pod_mib = operator.peak_mib
        began = time.monotonic()
        with Operator((*command, f"--kubeconfig={plane.operator_kubeconfig}"), plane, env) as operator:
            figures = {"seconds": time.monotonic() - began, "cpu": operator.cpu, "mib": operator.peak_mib}
        return figures | {"extra_mib": figures["mib"] - pod_mib}


_RESTARTS = {
    "replayed-clusters-10000": SettledClusters(10_000),
    "replayed-jobs-10000": FinishedJobs(10_000),
    "stored-clusters-10000": StoredClusters(10_000),
    "stored-jobs-2000": StoredJobs(2000),
}
WORKLOADS = _RESTARTS | {"kubeconfig": Kubeconfig()}
TITLE = "Starting over many objects"
COLUMNS = {
    "Listed after, s": ("listed_seconds", ".1f"),
    "API server's CPU until then, s": ("listing_cpu", ".1f"),
    "All reconciled after, s": ("all_seconds", ".0f"),
    "CPU, s": ("cpu", ".1f"),
    "Peak RSS, MiB": ("mib", ".0f"),
    "Needless writes": ("writes", ",.0f"),
}
TARGETS = (
    *(
        Target(f"`{each}`: seconds until a new cluster is ready", ours(each, "seconds"), "at most", 15)
        for each in _RESTARTS
    ),
    Target("The worst of those starts: peak RSS, MiB", worst(_RESTARTS, "mib"), "at most", 512),
    Target("The same: needless writes", worst(_RESTARTS, "writes"), "at most", 0),
    Target("`kubeconfig`: MiB more than in a pod", ours("kubeconfig", "extra_mib"), "at most", 15),
)
