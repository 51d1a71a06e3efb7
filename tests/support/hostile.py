"""The public simulator, with short ways to read a job, a cluster and a service in it."""

from datetime import timedelta

from rayreconcile import Create, Pod, RayCluster, RayJob, RayService
from rayreconcile.testing import Simulator
from tests.support.clusters import conditions
from tests.support.jobs import tally_manifest

MODES = ["K8sJobMode", "HTTPMode", "SidecarMode"]
REDIS = {"gcsFaultToleranceOptions": {"redisAddress": "redis:6379"}}


class World(Simulator):
    def wait(self, seconds):
        self.advance(timedelta(seconds=seconds))
        return self

    def start(self, manifest):
        self.apply(manifest)
        self.settle()
        return self

    @property
    def job(self):
        return self.get(RayJob, "tally")

    @property
    def stage(self):
        """With the failed attempts."""
        return self.job.status.job_deployment_status, self.job.status.failed

    @property
    def cluster(self):
        [cluster] = self.all(RayCluster)
        return cluster

    @property
    def service(self):
        return self.get(RayService, "greeter")

    def says(self, holder, condition):
        found = conditions(holder)[condition]
        return f"{found.status}/{found.reason}: {found.message}"

    def pods(self, role):
        return [pod for pod in self.all(Pod) if pod.labels.get("ray.io/node-type", "submitter") == role]

    def pod(self, role):
        return self.pods(role)[0]

    def warned(self, reason):
        return [each.message for each in self.events if (each.type, each.reason) == ("Warning", reason)]

    def created(self, kind):
        return [each for each in self.effects if isinstance(each, Create) and each.resource.kind == kind]


def running_job(mode="K8sJobMode", *, world=None, **fields):
    world = (world or World()).start(tally_manifest(submissionMode=mode, **fields))
    assert (world.stage, world.job.status.job_status) == (("Running", 0), "RUNNING")
    return world


def meshed():
    """A world in which a webhook puts a proxy first in every pod."""

    def inject(operation, manifest):
        if (operation, manifest["kind"]) == ("CREATE", "Pod"):
            manifest["spec"]["containers"].insert(0, {"name": "proxy", "image": "proxy"})
        return manifest

    world = World()
    world.admit_with(inject)
    return world
