"""The RayJob `tally` in the simulator."""

from datetime import timedelta

from rayreconcile.testing import Simulator
from rayreconcile_api.v1 import RayJob
from tests.support.jobs import tally_manifest

HEAD = {"ray.io/node-type": "head"}


class JobWorld(Simulator):
    def start(self, **fields):
        self.apply(tally_manifest(**fields))
        self.settle()

    def edit(self, **spec):
        self.patch(self.job, {"spec": spec})
        self.settle()

    def wait(self, seconds):
        self.advance(timedelta(seconds=seconds))

    @property
    def job(self):
        return self.get(RayJob, "tally")

    @property
    def summary(self):
        status = self.job.status
        return status.job_deployment_status, status.job_status, status.reason, status.failed

    def sent(self, command):
        return [each for each in self.effects if isinstance(each, command)]
