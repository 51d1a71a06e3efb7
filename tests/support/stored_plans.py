"""Live plans of what a simulation holds."""

import json
from dataclasses import replace
from datetime import timedelta

from rayreconcile.plan.inputs import Entry, Inputs
from rayreconcile.plan.live import Live
from rayreconcile.plan.offline import Files
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates
from rayreconcile.testing import Simulator
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.kubernetes import Job, Pod, Service
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, RayService

SETTINGS = replace(DEFAULTS, gates=FeatureGates(ray_cron_job=True))


class Stored:
    """What a simulation holds, as a source for `Live`."""

    def __init__(self, *manifests, hold=False):
        self.simulator = Simulator(SETTINGS)
        self.simulator.hold_pods(starting=hold)
        self.simulator.apply(*manifests)
        self.simulator.settle()
        self.save()

    def save(self):
        models = (RayCluster, RayJob, RayService, RayCronJob, Pod, Service, Job, PodDisruptionBudget)
        found = [self.simulator.manifest(each) for model in models for each in self.simulator.all(model)]
        # A rehearsal draws the same UIDs as a simulator, which no real server does.
        self.objects = json.loads(json.dumps(found).replace("-0000-0000-", "-0000-4000-"))

    def list(self, resource, namespace, selector=""):
        found = (each for each in self.objects if each["kind"] == resource.kind)
        return [each for each in found if not selector or selector.split()[0] in each["metadata"]["labels"]]

    def get(self, resource, namespace, name):
        return next(
            (each for each in self.list(resource, namespace) if each["metadata"]["name"] == name), None
        )

    def plans(self, *edits, later=0):
        files = Files(Inputs([Entry("edit", 1, each) for each in edits]), SETTINGS, "default")
        live = Live(self, files, self.simulator.now + timedelta(seconds=later))
        return live.after_edits() if edits else live.as_it_is(["default"])

    def changes(self, *edits, later=0):
        (plan,) = self.plans(*edits, later=later)
        assert plan.errors == []
        return plan.changes
