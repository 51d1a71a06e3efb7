"""One resource for each thing that only we store, and only since release 0.2, on a real API server."""

from aiohttp import web

from rayreconcile.reconcile import annotations as keys
from rayreconcile.testing.waiting import eventually
from tests.support import expiry  # noqa: F401 - It adds the routes that say whether Ray is idle.
from tests.support.clusters import env, group, template
from tests.support.jobs import SHARED
from tests.support.kueue_edits import GROUP
from tests.support.live_job import LiveJob
from tests.support.live_service import LiveGreeter
from tests.support.options import options
from tests.support.takeover.fleet import HEAD_ONLY, NEW_RAY

NAMESPACE = "day-two"
OUTPUT = "Traceback: 日本\n"
REDIS = {"redisAddress": "redis", "externalStorageNamespace": "shop"}
SMALL = {"cpu": "100m", "memory": "150Mi"}


def workers(version):
    variables = [{"name": "VERSION", "value": version}]
    return group(replicas=3, template=template({"terminationGracePeriodSeconds": 600}, env=variables))


class DayTwo:
    def __init__(self, fleet):
        self.fleet, self.api, self.node = fleet, fleet.api, fleet.node
        self.greeter = LiveGreeter(fleet.api, NAMESPACE, fleet.dashboards)

    def launch_without_tokens(self):
        """Needs an operator with `--default-auth-mode=disabled`. A later one keeps that for the service."""
        self.greeter.start(workers("1"), cluster=NEW_RAY, metadata=options(rolling_update="1"))

    def launch(self):
        """Needs an operator with the usual flags."""
        eventually(lambda: keys.KEPT_AUTH_MODE in self.greeter.get()["metadata"]["annotations"])
        self.fleet.cluster("guarded").start(metadata=options(disruption_budget="50%", protect_head="true"))
        for name in ("first-in-redis", "second-in-redis"):
            self.fleet.cluster(name).start(**HEAD_ONLY, gcsFaultToleranceOptions=REDIS)
        self._start_clocks()
        self._fall_asleep_in_a_queue()
        self._fail_a_job()
        self._suspend_a_guest()
        self._meet_a_limit_range()
        self._begin_rolls()

    def _start_clocks(self):
        for name, limit, reason in (("idle", "idle_timeout", "Idle"), ("ageing", "max_age", "MaxAge")):
            cluster = self.fleet.cluster(name)
            cluster.start(**HEAD_ONLY, metadata=options(**{limit: "1h"}))
            cluster.expect_condition("Expiring", "True", reason=reason)

    def _fall_asleep_in_a_queue(self):
        sleeper = self.fleet.cluster("sleeper")
        uid = sleeper.start(metadata={"labels": {keys.KUEUE_QUEUE: "team"}})["metadata"]["uid"]
        owner = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "name": "sleeper", "uid": uid}
        metadata = {"name": "sleeper", "ownerReferences": [owner | {"controller": True}]}
        workload = {"apiVersion": f"{GROUP}/v1beta2", "kind": "Workload", "spec": {"active": True}}
        self.api.create(workload | {"metadata": metadata}, NAMESPACE)
        sleeper.patch({"metadata": options(idle_timeout="5s")})
        sleeper.expect(state="suspended")
        # So that it stays awake for a while once it is woken.
        sleeper.patch({"metadata": options(idle_timeout="1h")})

    def _fail_a_job(self):
        def print_output(request):
            return web.Response(text=OUTPUT) if request.path == "/api/v0/logs/file" else None

        job, kept = self._job("failed"), options(keep_log_lines="50", keep_finished_for="1h")
        head = job.start(submissionMode="HTTPMode", cluster=HEAD_ONLY, metadata=kept)
        head.override = print_output
        head.finish("tally-1", "FAILED")
        eventually(lambda: job.expect("Failed") and not job.clusters())

    def _suspend_a_guest(self):
        job, host = self._job("paused"), {"clusterSelector": {keys.CLUSTER: "guarded"}}
        job.start(submissionMode="HTTPMode", **SHARED | host, shutdownAfterJobFinishes=None)
        job.patch(suspend=True)
        job.expect("Suspended")

    def _meet_a_limit_range(self):
        """It refuses the autoscaler's usual size, and goes before it can touch any other pod."""
        limits = {"metadata": {"name": "small"}, "spec": {"limits": [{"type": "Container", "max": SMALL}]}}
        self.api.create({"apiVersion": "v1", "kind": "LimitRange", **limits}, NAMESPACE)
        self.fleet.cluster("limited").start(**HEAD_ONLY, enableInTreeAutoscaling=True)
        self.api.delete("LimitRange", "small", NAMESPACE)

    def _begin_rolls(self):
        """Each stops with one worker new, one replacement Pending, and one worker old."""
        rolling, serving = self.fleet.cluster("rolling"), self.greeter.cluster(self.greeter.role("active"))
        rolling.start(workers("1"), metadata=options(rolling_update="1"))
        started = set()

        def start_only_the_first(pod):
            if (cluster := pod["metadata"]["labels"][keys.CLUSTER]) not in started:
                started.add(cluster)
                self.node.run(pod)

        def phases(cluster):
            pods = cluster.pods("worker")
            return sorted((env(each)["VERSION"], each["status"]["phase"]) for each in pods)

        self.node.on_new_pod(NAMESPACE, start_only_the_first)
        edit = {"workerGroupSpecs": [workers("2")]}
        rolling.patch({"spec": edit})
        self.greeter.edit(rayClusterConfig=edit)
        midway = [("1", "Running"), ("2", "Pending"), ("2", "Running")]
        eventually(lambda: phases(rolling) == phases(serving) == midway)

    def _job(self, name):
        return LiveJob(self.api, NAMESPACE, self.fleet.dashboards, name)
