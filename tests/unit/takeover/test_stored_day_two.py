"""We are started on what each release since 0.2 stored for `tests/support/takeover/day_two.py`.

As in `test_stored.py`, if a test fails here, change the code, and never the file.
"""

from datetime import timedelta

import pytest

from rayreconcile import RayCluster, RayJob, RayService
from rayreconcile.actions import WriteStatus
from rayreconcile_api.kubernetes import ConfigMap, Pod
from rayreconcile_api.kueue import KueueWorkload
from tests.support.clusters import env, template
from tests.support.takeover.day_two import NAMESPACE, OUTPUT, SMALL
from tests.support.takeover.facts import differences, true_conditions
from tests.support.takeover.restored import Restored
from tests.support.takeover.stored import STORED, read_stored

RELEASES = sorted({file.stem for file in STORED.glob("rayreconcile-*")} - {"rayreconcile-0.1"})
NEW_IN_0_2 = """
    drains expiry deactivated head-marks join-terms kept-auth-mode limit-range outcome revision-parts
    stopped-job storage
"""
MINUTE = timedelta(minutes=1)


@pytest.fixture(params=RELEASES)
def world(request):
    """Half an hour after the recording, so that a clock which started again would show."""
    objects, ray, now = read_stored(request.param, NAMESPACE)
    return Restored(objects, ray, now=now + 30 * MINUTE, hold_pending=True)


def pods(world, cluster, node_type):
    return world.all(Pod, {"ray.io/cluster": cluster, "ray.io/node-type": node_type})


def state(world, cluster):
    return world.get(RayCluster, cluster, NAMESPACE).status.state


def serving(world):
    return world.get(RayService, "greeter", NAMESPACE).status.active_service_status.ray_cluster_name


def next_head(world, cluster):
    world.hold_pods()
    (old,) = pods(world, cluster, "head")
    world.delete(old)
    world.advance(MINUTE)
    (new,) = pods(world, cluster, "head")
    assert new.uid != old.uid
    return world.manifest(new)


def test_the_samples_hold_the_new_notes():
    objects, _, _ = read_stored("rayreconcile-0.2", NAMESPACE)
    found = {key for each in objects for key in each["metadata"].get("annotations", {})}
    assert {f"rayreconcile/{name}" for name in NEW_IN_0_2.split()} <= found


def test_the_notes_are_understood_as_they_are(world):
    before = world.facts()
    world.advance(10 * MINUTE)
    assert differences(before, world.facts()) == {}
    assert [each for each in world.effects if not isinstance(each, WriteStatus)] == []


def test_rolls_go_on_and_replace_only_the_old_worker(world):
    def versions(cluster):
        return {pod.uid: env(world.manifest(pod))["VERSION"] for pod in pods(world, cluster, "worker")}

    before = {name: versions(name) for name in ("rolling", serving(world))}
    world.hold_pods()
    world.advance(10 * MINUTE)
    assert serving(world) in before
    for name, old in before.items():
        new = versions(name)
        assert list(new.values()) == ["2", "2", "2"]
        assert [old[uid] for uid in old.keys() - new.keys()] == ["1"]


def test_workers_are_still_known_to_drain(world):
    world.settle()
    assert "WorkersCanDrain" in true_conditions(world.manifest(world.get(RayCluster, "rolling", NAMESPACE)))


def test_budgets_and_marks_go_with_their_options(world):
    def protections():
        (head,) = pods(world, "guarded", "head")
        budgets = [name for name in world.facts() if name.startswith("PodDisruptionBudget/")]
        return len(budgets), "karpenter.sh/do-not-disrupt" in head.annotations

    assert protections() == (2, True)
    removed = dict.fromkeys(["policy.rayreconcile/disruption-budget", "policy.rayreconcile/protect-head"])
    world.patch(world.get(RayCluster, "guarded", NAMESPACE), {"metadata": {"annotations": removed}})
    world.settle()
    assert protections() == (0, False)


def test_clocks_run_on_from_where_they_were(world):
    world.advance(20 * MINUTE)
    assert [state(world, name) for name in ("idle", "ageing")] == ["ready", "ready"]
    assert [world.manifest(each)["data"]["log"] for each in world.all(ConfigMap)] == [OUTPUT]
    world.advance(11 * MINUTE)
    assert [state(world, name) for name in ("idle", "ageing")] == ["suspended", "suspended"]
    assert ([each.name for each in world.all(RayJob)], world.all(ConfigMap)) == (["paused"], [])


def test_a_sleeping_cluster_wakes_and_asks_for_its_quota(world):
    def awake():
        return state(world, "sleeper"), world.get(KueueWorkload, "sleeper", NAMESPACE).spec.active

    world.hold_pods()
    world.settle()
    assert awake() == ("suspended", False)
    woken = {"metadata": {"annotations": {"rayreconcile/expiry": None}}}
    world.patch(world.get(RayCluster, "sleeper", NAMESPACE), woken)
    world.advance(MINUTE)
    assert awake() == ("ready", True)


def test_a_resumed_job_does_not_take_its_stopped_run_for_its_end(world):
    world.patch(world.get(RayJob, "paused", NAMESPACE), {"spec": {"suspend": False}})
    world.advance(MINUTE)
    status = world.get(RayJob, "paused", NAMESPACE).status
    assert (status.job_deployment_status, status.job_status) == ("Running", "RUNNING")


def test_a_new_head_finds_its_state_although_the_stated_storage_is_free(world):
    world.delete(world.get(RayCluster, "first-in-redis", NAMESPACE))
    world.advance(15 * MINUTE)
    assert "first-in-redis" not in [each.name for each in world.all(RayCluster)]
    storage = env(next_head(world, "second-in-redis"))["RAY_external_storage_namespace"]
    assert storage == f"shop-{NAMESPACE}-second-in-redis"


def test_a_new_head_fits_the_limit_range_at_once(world):
    _, autoscaler = next_head(world, "limited")["spec"]["containers"]
    assert autoscaler["resources"]["limits"] == SMALL


def test_a_services_next_cluster_keeps_its_authentication(world):
    old, new_image = serving(world), {"headGroupSpec": {"template": template(image="ray:two")}}
    world.hold_pods()
    world.patch(world.get(RayService, "greeter", NAMESPACE), {"spec": {"rayClusterConfig": new_image}})
    world.advance(10 * MINUTE)
    assert serving(world) != old
    (head,) = pods(world, serving(world), "head")
    assert env(world.manifest(head))["RAY_AUTH_MODE"] == "disabled"
