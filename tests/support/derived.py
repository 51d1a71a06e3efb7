"""The pond's spec inside the other kinds, and a simulator that has settled on them."""

from rayreconcile import FeatureGates, Settings
from rayreconcile.testing import Simulator
from tests.support.clusters import pond_manifest

WITH_CRON = Settings(gates=FeatureGates(ray_cron_job=True))


def job_around(*groups, metadata=None, job=None, **cluster):
    spec = {"entrypoint": "true", "rayClusterSpec": pond_manifest(*groups, **cluster)["spec"], **(job or {})}
    metadata = {"name": "tally", **(metadata or {})}
    return {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": metadata, "spec": spec}


def cron_job_around(*groups, **fields):
    job = job_around(*groups, **fields)
    return job | {"kind": "RayCronJob", "spec": {"schedule": "* * * * *", "jobTemplate": job["spec"]}}


def settled(*manifests, settings=WITH_CRON):
    world = Simulator(settings)
    world.apply(*manifests)
    world.settle()
    return world


def reasons(world):
    return [each.reason for each in world.events]
