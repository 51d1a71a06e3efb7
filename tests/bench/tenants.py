"""One namespace does its worst within the limits, while small clusters are timed in another.

The input is there before the operator starts, and the operator has a third of a core from its start.
"""

import asyncio
import json
import signal
import threading
import time
from contextlib import contextmanager, nullcontext
from datetime import datetime
from itertools import pairwise
from statistics import median

import uvloop
from aiohttp import web

from rayreconcile.runtime.leader.election import Timing
from rayreconcile.testing.waiting import eventually
from tests.bench.scale import FinishedJobs
from tests.bench.sides import OURS, Operator
from tests.bench.stage import staged
from tests.bench.targets import Target, worst
from tests.bench.workloads import Workload, cluster_spec, is_ready, timed
from tests.support.admission import Webhook
from tests.support.dashboard import Server, through_proxy

NOISY = Workload(namespace="noisy")
QUIET = Workload()
PERIOD_SECONDS = 0.1
SHARE_OF_A_CORE = 1 / 3
SMALL_CLUSTERS = 6
SPACING_SECONDS = 3
"""Together they outlast a Lease."""
PATIENCE_SECONDS = 40
_LEASES = "/apis/coordination.k8s.io/v1/namespaces/default/leases"


@contextmanager
def throttled(operator):
    """Stops the process for two thirds of every 100 ms, which needs no privilege, unlike a cgroup.

    It is harsher than a CPU limit, which stops only a process that has used up its share of the period.
    """
    done = threading.Event()

    def cycle():
        while not done.wait(PERIOD_SECONDS * SHARE_OF_A_CORE):
            if process := getattr(operator, "process", None):
                process.send_signal(signal.SIGSTOP)
                time.sleep(PERIOD_SECONDS * (1 - SHARE_OF_A_CORE))
                process.send_signal(signal.SIGCONT)

    thread = threading.Thread(target=cycle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


class Alone:
    """Nothing happens in the other namespace. Each of the rest is this with an input."""

    sides = (OURS,)
    needs_plane = True

    def manifests(self):
        return []

    def surroundings(self, api):
        return nullcontext()

    async def answer_as_ray(self, request):
        return web.Response(status=404, text="404: Not Found")

    def took_effect(self, api):
        """Whether the operator has met the input, without which the run proves nothing."""
        return True

    def measure(self, plane, side, command, env):
        _create_noisy_namespace(plane)
        with self.surroundings(plane.api), Server() as ray:
            for manifest in self.manifests():
                plane.api.create(manifest)
            operator = Operator(command, plane, env | through_proxy(ray.listen(self.answer_as_ray)))
            with throttled(operator), operator:
                figures = uvloop.run(_time_small_clusters(plane))
                eventually(lambda: self.took_effect(plane.api), timeout=PATIENCE_SECONDS, interval=1)
                if operator.process.poll() is not None:
                    raise RuntimeError(f"the operator exited with {operator.process.returncode}")
                return figures | {"cpu": operator.cpu, "mib": operator.peak_mib}


def _create_noisy_namespace(plane):
    plane.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NOISY.namespace}})


async def _time_small_clusters(plane):
    """`seconds` is the slowest one's. One that takes longer than our patience counts as that."""
    times, renewals = [], []

    def note_renewal(_, lease):
        renewals.append(datetime.fromisoformat(lease["spec"]["renewTime"]).timestamp())

    async with staged(plane, QUIET.namespace) as stage, staged(plane, NOISY.namespace):
        ready = stage.tally(QUIET.path("rayclusters"), is_ready)
        watching = asyncio.create_task(stage.user.watch(_LEASES, note_renewal))
        for count in range(1, SMALL_CLUSTERS + 1):
            creation = QUIET.create(stage, QUIET.cluster(f"small-{count}", 3))
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    times.append((await timed([creation], ready, count))["seconds"])
            except TimeoutError:
                times.append(PATIENCE_SECONDS)
                break
            await asyncio.sleep(SPACING_SECONDS - times[-1])
        watching.cancel()
    gap = max(later - earlier for earlier, later in pairwise([*renewals, time.time()]))
    return {"seconds": max(times), "median_seconds": median(times), "renewal_gap": gap}


def _all_say(api, kind, words):
    return all(words in json.dumps(each.get("status")) for each in api.list(kind, NOISY.namespace))


class _HangingWebhook(Webhook):
    hung = 0

    async def _review(self, request):
        if (await request.json())["request"]["kind"]["kind"] == "Pod":
            self.hung += 1
            await asyncio.Event().wait()
        return await super()._review(request)


class HungWebhook(Alone):
    """40 clusters, whose pods meet a webhook that hangs for its 10 s."""

    def manifests(self):
        return [NOISY.cluster(f"c{n}", 3) for n in range(40)]

    @contextmanager
    def surroundings(self, api):
        with _HangingWebhook(api, NOISY.namespace) as self._webhook:
            configuration = api.get("MutatingWebhookConfiguration", NOISY.namespace)
            configuration["webhooks"][0]["timeoutSeconds"] = 10
            api.replace(configuration)
            yield

    def took_effect(self, api):
        return self._webhook.hung >= 16


class HugeReply(Alone):
    """A service whose head answers each poll of Serve with 7.8 MiB of empty applications."""

    def manifests(self):
        self._reply = json.dumps({"applications": {str(n): {} for n in range(592_000)}}).encode()
        self._polls = 0
        config = "applications: [{name: app, import_path: 'app:app'}]"
        spec = {"serveConfigV2": config, "rayClusterConfig": cluster_spec(1)}
        return [NOISY.manifest("RayService", "shop", spec)]

    async def answer_as_ray(self, request):
        if (request.method, request.path) != ("GET", "/api/serve/applications/"):
            return web.Response()
        self._polls += 1
        return web.Response(body=self._reply)

    def took_effect(self, api):
        return self._polls > 1


class LargeConfigs(HugeReply):
    """Five services whose heads each report 7 MiB of deployed config, which is not refused."""

    def manifests(self):
        [service] = super().manifests()
        config = {f"k{n}": f"v{n}" for n in range(350_000)}
        self._reply = json.dumps({"applications": {"app": {"deployed_app_config": config}}}).encode()
        return [NOISY.manifest("RayService", f"shop{n}", service["spec"]) for n in range(5)]

    def took_effect(self, api):
        return _all_say(api, "RayService", "application app")


class ManyGroups(Alone):
    """Six clusters of 1,000 groups of 50 workers, under a quota of no pods."""

    def manifests(self):
        spec = cluster_spec(50)
        groups = [spec["workerGroupSpecs"][0] | {"groupName": f"g{n}"} for n in range(1000)]
        return [NOISY.manifest("RayCluster", f"c{n}", spec | {"workerGroupSpecs": groups}) for n in range(6)]

    @contextmanager
    def surroundings(self, api):
        none = {"pods": "0"}
        kind = {"apiVersion": "v1", "kind": "ResourceQuota"}
        api.create(kind | {"metadata": {"name": "none"}, "spec": {"hard": none}}, NOISY.namespace)
        status = {"status": {"hard": none, "used": none}}
        api.patch("ResourceQuota", "none", NOISY.namespace, status, subresource="status")
        yield

    def took_effect(self, api):
        return _all_say(api, "RayCluster", "exceeded quota")


class YamlAliases(Alone):
    """32 suspended jobs, each with 3 kB of `runtimeEnvYAML` whose aliases expand to 245,000 values."""

    def manifests(self):
        aliases = f"row: &r [{','.join('1' * 489)}]\nrows: [{', '.join(['*r'] * 500)}]\n"
        spec = {"entrypoint": "true", "suspend": True, "shutdownAfterJobFinishes": True}
        spec["rayClusterSpec"] = cluster_spec(1)
        return [
            NOISY.manifest("RayJob", f"j{n}", spec | {"runtimeEnvYAML": f"{aliases}job: {n}"})
            for n in range(32)
        ]

    def took_effect(self, api):
        return _all_say(api, "RayJob", '"jobDeploymentStatus": "Suspended"')


class ManyFinishedJobs(FinishedJobs):
    """They come from a replayed list. The small clusters are timed while each gets its first pass."""

    def measure(self, plane, side, command, env):
        _create_noisy_namespace(plane)
        return super().measure(plane, side, command, env)

    async def restart(self, plane, stage, operator):
        try:
            with throttled(operator):
                await asyncio.to_thread(operator.start)
                figures = await _time_small_clusters(plane)
                assert await asyncio.to_thread(lambda: operator.passes) > 10 * SMALL_CLUSTERS
            return figures | {"cpu": operator.cpu, "mib": operator.peak_mib}
        finally:
            operator.__exit__()


ALONE = "tenant-alone"
INPUTS = {
    "tenant-hung-webhook": HungWebhook(),
    "tenant-huge-reply": HugeReply(),
    "tenant-large-configs": LargeConfigs(),
    "tenant-finished-jobs": ManyFinishedJobs(5000, namespace=NOISY.namespace),
    "tenant-many-groups": ManyGroups(),
    "tenant-yaml-aliases": YamlAliases(),
}
WORKLOADS = {ALONE: Alone()} | INPUTS
TITLE = "The slowest of six small clusters beside a noisy namespace, on a third of a core"
COLUMNS = {
    "Their median, s": ("median_seconds", ".2f"),
    "Longest gap between renewals, s": ("renewal_gap", ".1f"),
    "CPU, s": ("cpu", ".1f"),
    "Peak RSS, MiB": ("mib", ".0f"),
}


def _longest_delay(of):
    return worst(INPUTS, "seconds")(of) - of(ALONE, OURS, "seconds")


TARGETS = (
    Target("The worst noisy namespace: seconds more than alone", _longest_delay, "at most", 3),
    Target(
        "The same: seconds between renewals", worst(INPUTS, "renewal_gap"), "under", Timing().renew_deadline
    ),
    Target("The same: peak RSS, MiB", worst(INPUTS, "mib"), "under", 512),
)
