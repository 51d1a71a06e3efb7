"""What `Suspended` waits for, with the clusters' own controller at work."""

from datetime import timedelta

import pytest

from rayreconcile.testing import Simulator
from rayreconcile_api.kubernetes import Job, Pod, Secret
from rayreconcile_api.meta import is_true
from rayreconcile_api.v1 import RayCluster, RayService
from tests.support.services import greeter_manifest, image


def started(*manifests):
    simulator = Simulator()
    simulator.apply(*manifests)
    simulator.settle()
    return simulator


def edit(simulator, **spec):
    simulator.patch(simulator.get(RayService, "greeter"), {"spec": spec})
    simulator.settle()


def suspended(simulator):
    return is_true(simulator.get(RayService, "greeter").status.conditions, "Suspended")


@pytest.mark.parametrize("kind", ["head", "worker"])
@pytest.mark.parametrize("retired", [False, True], ids=["active", "retired"])
def test_it_waits_for_the_last_pod_of_any_cluster(retired, kind):
    simulator = started(greeter_manifest())
    last = simulator.all(Pod, {"ray.io/node-type": kind})[0]
    simulator.patch(last, {"metadata": {"finalizers": ["example.invalid/slow"]}})
    if retired:
        edit(simulator, **image("two"))
        simulator.advance(timedelta(seconds=61))
    edit(simulator, suspend=True)
    assert ([each.name for each in simulator.all(Pod)], suspended(simulator)) == ([last.name], False)
    simulator.patch(last, {"metadata": {"finalizers": None}})
    simulator.settle()
    assert suspended(simulator)


@pytest.mark.parametrize("name", ["greeter-two", "greeter-raycluster"])
def test_it_does_not_wait_for_the_pods_of_a_neighbour(name):
    simulator = started(greeter_manifest(), greeter_manifest(metadata={"name": name}))
    edit(simulator, suspend=True)
    assert (suspended(simulator), len(simulator.all(Pod))) == (True, 3)


def test_the_redis_clean_up_still_has_the_clusters_secret():
    cluster = {"authOptions": {"mode": "token"}, "gcsFaultToleranceOptions": {"redisAddress": "redis:6379"}}
    simulator = started(greeter_manifest(cluster=cluster))
    edit(simulator, suspend=True)
    [going] = simulator.all(RayCluster)
    assert (len(simulator.all(Job)), suspended(simulator)) == (1, False)
    assert going.owns(simulator.get(Secret, going.name))
