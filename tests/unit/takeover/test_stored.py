"""We are started on what KubeRay, and each of our own releases, stored for one fleet of resources.

`tests/support/takeover/record.py` wrote the files. If a change fails a test here, it would disturb running
work on an upgrade of the operator: change the code, and never the file.
"""

from datetime import timedelta

import pytest

from rayreconcile import FeatureGates, RayCluster, RayJob, RayService, Settings
from rayreconcile.actions import WriteStatus
from rayreconcile_api.kubernetes import Pod
from tests.support.clusters import template
from tests.support.takeover.facts import differences
from tests.support.takeover.fleet import manifests
from tests.support.takeover.restored import Restored
from tests.support.takeover.stored import STORED, read_stored

EVERYONE = sorted(file.stem for file in STORED.iterdir())
OUR_RELEASES = [name for name in EVERYONE if name.startswith("rayreconcile")]
A_WHILE = timedelta(minutes=10)


def started_on(name):
    objects, ray, now = read_stored(name)
    settings = Settings(gates=FeatureGates(ray_cron_job=True))
    return Restored(objects, ray, settings, now=now)


@pytest.mark.parametrize("name", EVERYONE)
def test_nothing_is_disturbed(name):
    world = started_on(name)
    before = world.facts()
    world.advance(A_WHILE)
    assert differences(before, world.facts()) == {}
    assert world.disturbances() == []


@pytest.mark.parametrize("name", OUR_RELEASES)
def test_our_own_notes_are_understood_as_they_are(name):
    world = started_on(name)
    world.advance(A_WHILE)
    assert [each for each in world.effects if not isinstance(each, WriteStatus)] == []


@pytest.mark.parametrize("name", EVERYONE)
def test_the_manifests_can_be_applied_again_without_the_defaults_that_were_stored(name):
    world = started_on(name)
    world.settle()
    before = world.facts()
    for each in manifests(upgrading=True):
        world.apply(each | {"metadata": each["metadata"] | {"namespace": "fleet"}})
    world.advance(A_WHILE)
    assert differences(before, world.facts()) == {}


@pytest.mark.parametrize("name", EVERYONE)
def test_real_edits_and_news_from_ray_still_take_effect(name):
    world = started_on(name)
    world.settle()
    old_pods = {each.uid for each in world.all(Pod, {"ray.io/cluster": "hosts"})}
    old_cluster = world.get(RayService, "settled", "fleet").status.active_service_status.ray_cluster_name

    new_image = {"headGroupSpec": {"template": template(image="ray:three")}}
    world.patch(world.get(RayCluster, "hosts", "fleet"), {"spec": new_image})
    world.patch(world.get(RayService, "settled", "fleet"), {"spec": {"rayClusterConfig": new_image}})
    world.finish_job(world.get(RayJob, "by-http", "fleet"))
    world.advance(A_WHILE)

    new_pods = {each.uid for each in world.all(Pod, {"ray.io/cluster": "hosts"})}
    assert (len(new_pods), new_pods & old_pods) == (len(old_pods), set())
    assert old_cluster not in [each.name for each in world.all(RayCluster)]
    assert world.get(RayJob, "by-http", "fleet").status.job_deployment_status == "Complete"


@pytest.mark.parametrize("name", EVERYONE)
def test_upgrades_go_on_from_where_they_were(name):
    world = started_on(name)
    before = world.facts()
    world.finish_deploying()
    world.settle()
    stepping = world.get(RayService, "stepping", "fleet")
    pause_over = {"pendingServiceStatus": {"lastTrafficMigratedTime": "2020-01-01T00:00:00Z"}}
    world.patch(stepping, {"status": pause_over}, status=True)
    world.settle()
    after = world.facts()
    assert after["RayService/switching"]["clusters"] == [before["RayService/switching"]["clusters"][1], None]
    assert [each["RayService/stepping"]["shares"][2] for each in (before, after)] == [25, 50]
