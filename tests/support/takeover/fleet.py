"""One resource for each situation that a change of operator must survive, on a real API server."""

import json
from contextlib import suppress

from rayreconcile.control_plane.api import ApiError
from rayreconcile.runtime.requests import merged
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import group, pond_manifest, template
from tests.support.jobs import SHARED, tally_manifest
from tests.support.live_cluster import LivePond
from tests.support.live_job import LiveJob
from tests.support.serve import serve_of
from tests.support.services import NEW_CONFIG, accepted, greeter_manifest, image, in_steps, shares
from tests.support.takeover.facts import KINDS, facts, held_by_ray, true_conditions

GATES = "--feature-gates=RayCronJob=true"
SERVER_SIDE = ("--server-side", "--force-conflicts")
_NO_SCHEMA = ("--validate=false", "--openapi-patch=false")  # Fetching it takes longer than all else.
RECREATE = {"upgradeStrategy": {"type": "Recreate"}}
NEW_RAY = {"rayVersion": "2.61.0"}
UPGRADE = {**image("two"), "serveConfigV2": NEW_CONFIG}
# Spelt as people do, and as KubeRay does not when it writes an object back.
ONE = group(replicas=1, template=template(resources={"requests": {"cpu": 1, "memory": "1024Mi"}}))
ELASTIC = group(replicas=None, minReplicas=1)
SCALED_TO = 3
HEAD_ONLY = {"workerGroupSpecs": None}


def _cluster(name, *groups, **spec):
    return pond_manifest(*groups, metadata={"name": name}, **RECREATE, **spec)


def _job(name, mode, cluster=HEAD_ONLY, **spec):
    spec |= {"submissionMode": mode} | ({} if mode == "InteractiveMode" else {"jobId": None})
    return tally_manifest(metadata={"name": name}, cluster=cluster, **spec)


def _service(name, *groups, **spec):
    return greeter_manifest(*groups or [ONE], metadata={"name": name}, **spec)


def _cron_job(name):
    spec = {"schedule": "0 0 29 2 *", "jobTemplate": _job(name, "HTTPMode")["spec"]}
    return {"apiVersion": "ray.io/v1", "kind": "RayCronJob", "metadata": {"name": name}, "spec": spec}


def manifests(*, upgrading=False) -> list[dict]:
    upgrade = UPGRADE if upgrading else {}
    steps = in_steps(interval=10**6)
    steps["rayClusterConfig"] |= upgrade.get("rayClusterConfig", {})
    return [
        _cluster("pond", ONE, head={"enableIngress": True}, authOptions={"mode": "token"}),
        _cluster("elastic", ELASTIC, enableInTreeAutoscaling=True),
        _cluster("hosts", group(replicas=1, numOfHosts=2)),
        _cluster("recent", ONE, **NEW_RAY),
        _cluster("asleep", ONE, suspend=True),
        _job("by-job", "K8sJobMode", {"workerGroupSpecs": [ONE]}),
        _job("by-http", "HTTPMode", HEAD_ONLY | NEW_RAY),
        _job("by-sidecar", "SidecarMode"),
        _job("by-hand", "InteractiveMode", entrypoint=None),
        _job("guest", "HTTPMode", **SHARED, shutdownAfterJobFinishes=None),
        _job("finished", "K8sJobMode", ttlSecondsAfterFinished=10**8),
        _cron_job("leap"),
        _service("settled", ELASTIC, cluster=NEW_RAY | {"enableInTreeAutoscaling": True}),
        _service("switching", **upgrade),
        _service("stepping", **upgrade | steps),
    ]


class Fleet:
    def __init__(self, api, node, dashboards, namespace, *apply_flags):
        self.api, self.node, self.dashboards, self.namespace = api, node, dashboards, namespace
        self.apply_flags = apply_flags
        self.upgrading = False
        api.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})

    def apply(self, *names):
        """The manifests of these names, or all."""
        items = [
            each
            for each in manifests(upgrading=self.upgrading)
            if not names or each["metadata"]["name"] in names
        ]
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
        self.api.kubectl("apply", *_NO_SCHEMA, *self.apply_flags, "-n", self.namespace, "-f", "-", stdin=text)

    def launch(self):
        """Needs an operator. Ends with every job but one running, and the elastic groups scaled up."""
        self.apply()
        self.patch_status("RayCronJob", "leap", {"lastScheduleTime": "2020-03-01T00:00:00Z"})
        eventually(lambda: len(self.list("RayJob")) == 7)
        jobs = [self._job(each["metadata"]["name"]) for each in self.list("RayJob")]
        interactive = self._job("by-hand")
        eventually(lambda: interactive.status().get("dashboardURL"), timeout=120)
        interactive.head().start(interactive.get()["spec"]["jobId"])
        for job in jobs:
            job_id = job.expect("Running")["jobId"]
            if job.get()["spec"]["submissionMode"] in ("K8sJobMode", "SidecarMode"):
                job.head().start(job_id)
        self.finish_job("finished")
        for job in (each for each in jobs if each.name != "finished"):
            job.expect("Running", jobStatus="RUNNING")
        for name in ("settled", "switching", "stepping"):
            self.expect_service(name, {"Ready"})
        for name in ("elastic", self.role("settled", "active")):
            self.scale_up(name)
        self.expect_clusters()

    def begin_upgrades(self):
        """One waits for its applications, and the other for the time of its next step."""
        self.dashboards.on_new_head[self.namespace] = _deploy_slowly
        self.upgrading = True
        self.apply("switching", "stepping")

        def under_way():
            self.accept_routes()
            stepping = self.service("stepping")
            if shares(stepping["status"]) == (100, 50, 0):
                self._end_pause(stepping)
            assert shares(stepping["status"]) == (100, 50, 25), stepping["status"]
            return True

        eventually(under_way, timeout=120, interval=0.5)
        eventually(lambda: self.serve(self.role("switching", "pending")).config)
        for name in ("switching", "stepping"):
            self.expect_service(name, {"Ready", "UpgradeInProgress"})
        self.expect_clusters()

    def finish_job(self, name):
        job = self._job(name)
        job.head().finish(job.status()["jobId"])
        self.node.finish(job.submitter_pod())
        job.expect("Complete")

    def scale_up(self, cluster):
        """As Ray's autoscaler would."""
        self.cluster(cluster).set_group(replicas=SCALED_TO)
        wanted = {"desiredWorkerReplicas": SCALED_TO, "readyWorkerReplicas": SCALED_TO}
        eventually(lambda: wanted.items() <= self.cluster(cluster).get()["status"].items())

    def expect_service(self, name, conditions):
        stages = {"Ready", "UpgradeInProgress", "RollbackInProgress"}
        eventually(lambda: true_conditions(self.service(name)) & stages == conditions, timeout=120)

    def expect_clusters(self):
        def states():
            return {each.get("status", {}).get("state") for each in self.list("RayCluster")}

        eventually(lambda: states() == {"ready", "suspended"}, interval=0.3)

    def list(self, kind):
        return self.api.list(kind, self.namespace)

    def objects(self):
        return [each for kind in KINDS for each in self.list(kind)]

    def facts(self):
        return facts(self.objects()) | {
            f"Ray/{head.pod['metadata']['name']}": held_by_ray(head.jobs, serve_of(head).config)
            | {"submissions": len(head.submissions)}
            for head in self.dashboards.heads(self.namespace)
            if head.jobs or serve_of(head).config
        }

    def settled_facts(self, seconds=4):
        """Once they have held for longer than either operator takes to look at a job or service again."""

        def hold():
            first = self.facts()
            consistently(lambda: self.facts() == first, seconds=seconds, interval=seconds / 2)
            return first

        return eventually(hold, timeout=120)

    def service(self, name):
        return self.api.get("RayService", name, self.namespace)

    def role(self, service, role):
        return self.service(service)["status"].get(f"{role}ServiceStatus", {}).get("rayClusterName")

    def cluster(self, name):
        return LivePond(self.api, self.namespace, name)

    def serve(self, cluster):
        return serve_of(eventually(lambda: self.dashboards.head(self.namespace, cluster)))

    def _end_pause(self, service):
        long_ago = {"pendingServiceStatus": {"lastTrafficMigratedTime": "2020-01-01T00:00:00Z"}}
        with suppress(ApiError):  # The operator was quicker.
            self.api.replace(merged(service, {"status": long_ago}), subresource="status")

    def _job(self, name):
        return LiveJob(self.api, self.namespace, self.dashboards, name, patience=120)

    def accept_routes(self):
        for each in (*self.list("Gateway"), *self.list("HTTPRoute")):
            self.patch_status(each["kind"], each["metadata"]["name"], accepted(each))

    def patch_status(self, kind, name, status):
        self.api.patch(kind, name, self.namespace, {"status": status}, subresource="status")


def _deploy_slowly(head):
    if head.pod["metadata"]["name"].startswith("switching"):
        serve_of(head).status = "DEPLOYING"
