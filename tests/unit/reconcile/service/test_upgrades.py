"""Which edits make a new cluster, and how it takes over."""

import pytest

from rayreconcile.actions import Patch, WriteStatus
from rayreconcile.reconcile.service.clusters.revisions import revision
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile_api.v1 import RayClusterSpec
from tests.support.clusters import group, pond_manifest, template
from tests.support.serve import Serve
from tests.support.service_world import World, sent, serving, writes_to
from tests.support.services import NEW_CONFIG, image, in_steps

TOLERATING = template({"tolerations": [{"operator": "Exists"}]}, resources={"requests": {"cpu": "1"}})
NEVER = {"upgradeStrategy": {"type": "None"}}


def with_groups(*groups):
    return {"rayClusterConfig": {"workerGroupSpecs": list(groups)}}


def upgrading(**fields):
    """The new cluster's applications are still deploying."""
    world = serving(**fields)
    world.new_serve = lambda: Serve("DEPLOYING")
    world.edit(**image("two"), serveConfigV2=NEW_CONFIG).run()
    world.new_serve = Serve
    assert world.says("UpgradeInProgress") == "True/BothActivePendingClustersExist"
    return world


EDITS = {
    "the Serve config": ({"serveConfigV2": NEW_CONFIG}, False),
    "bounds": (with_groups(group(minReplicas=1, maxReplicas=9), group("b")), False),
    "replicas": (with_groups(group(replicas=3), group("b")), False),
    "tolerations": (with_groups(group(template=TOLERATING), group("b")), False),
    "a default written out": (with_groups(group(numOfHosts=1), group("b")), False),
    "a quantity respelt": (
        with_groups(group(template=template(resources={"requests": {"cpu": "1000m"}})), group("b")),
        False,
    ),
    "a group at the end": (with_groups(group(), group("b"), group("c")), False),
    "a group in front": (with_groups(group("c"), group(), group("b")), True),
    "groups reordered": (with_groups(group("b"), group()), True),
    "a group removed": (with_groups(group()), True),
    "an image": (image("two"), True),
    "empty options that switch something on": ({"rayClusterConfig": {"authOptions": {}}}, True),
}


@pytest.mark.parametrize(("edit", "replaces"), EDITS.values(), ids=EDITS)
def test_which_edits_replace_the_cluster(edit, replaces):
    world = serving(group(), group("b"))
    first = world.active
    world.edit(**edit).run(60)
    assert (world.active != first, list(world.clusters)) == (replaces, [world.active])
    assert world.says("SpecApplied") == "True/Applied"


def test_stored_revisions_keep_their_value():
    assert revision(RayClusterSpec.model_validate(pond_manifest()["spec"])) == "ed0cc2128c02a65c5733"


STRATEGIES = {
    "unset": ({}, Settings(), True),
    "unset, and switched off in the operator": ({}, Settings(zero_downtime=False), False),
    "stated, whatever the operator says": (
        {"upgradeStrategy": {"type": "NewCluster"}},
        Settings(zero_downtime=False),
        True,
    ),
    "None": (NEVER, Settings(), False),
    "incremental without its gate": (
        in_steps(),
        Settings(gates=FeatureGates(ray_service_incremental_upgrade=False)),
        False,
    ),
}


@pytest.mark.parametrize(("fields", "settings", "replaces"), STRATEGIES.values(), ids=STRATEGIES)
def test_which_strategies_allow_it(fields, settings, replaces):
    world = serving(settings=settings, **fields)
    first = world.active
    world.edit(**image("two"), serveConfigV2=NEW_CONFIG).run()
    assert (world.active != first) == replaces
    assert world.says("SpecApplied") == ("True/Applied" if replaces else "False/UpgradesDisabled")
    assert sent(world.serve(world.active))[-1] == ("hello:better", None)


def test_a_first_cluster_that_never_served_is_replaced_under_any_strategy():
    world = World(**NEVER)
    world.starts_heads = False
    broken = world.run().pending
    assert world.edit(**image("two")).run().pending not in (broken, None)


def test_a_pending_cluster_still_takes_over_when_upgrades_are_switched_off():
    world = upgrading()
    pending = world.pending
    world.edit(**NEVER, **image("three")).run().serve(pending).status = "RUNNING"
    assert world.run().active == pending


def test_in_place_edits_keep_what_others_wrote():
    world = serving(cluster={"enableInTreeAutoscaling": True})
    scaled = group(replicas=3, scaleStrategy={"workersToDelete": ["x"]})
    theirs = {
        "labels": {"their": "label"},
        "annotations": {"their": "note", "rayreconcile/auth-mode": "token"},
    }
    world.change("RayCluster", world.active, {"metadata": theirs, "spec": {"workerGroupSpecs": [scaled]}})
    edits = {"minReplicas": 1, "maxReplicas": 9, "template": TOLERATING}
    world.change("RayService", "greeter", {"metadata": {"labels": {"team": "a"}}})
    world.edit(**with_groups(group(replicas=1, **edits), group("more"))).run()

    cluster = world.clusters[world.active]
    assert cluster["spec"]["workerGroupSpecs"] == [scaled | edits, group("more")]
    assert (theirs["labels"] | {"team": "a"}).items() < cluster["metadata"]["labels"].items()
    assert (theirs["annotations"] | {"ray.io/num-worker-groups": "2"}).items() < cluster["metadata"][
        "annotations"
    ].items()
    assert len(world.serve(world.active).received) == 1


@pytest.mark.parametrize(("stated", "expected"), [(4, 4), (None, 2)])
def test_without_an_autoscaler_a_stated_size_is_passed_on(stated, expected):
    world = serving().edit(**with_groups(group(replicas=stated))).run()
    assert world.clusters[world.active]["spec"]["workerGroupSpecs"][0]["replicas"] == expected


def test_the_first_group_can_be_appended():
    world = serving(cluster={"workerGroupSpecs": None}).edit(**with_groups(group())).run()
    assert [each["spec"]["workerGroupSpecs"] for each in world.clusters.values()] == [[group()]]


def test_during_an_upgrade_edits_reach_only_the_new_cluster():
    world = upgrading().edit(**with_groups(group(maxReplicas=9), group("more"))).run()
    assert world.clusters[world.active]["spec"]["workerGroupSpecs"] == [group()]
    assert world.clusters[world.pending]["spec"]["workerGroupSpecs"] == [group(maxReplicas=9), group("more")]


def test_the_old_cluster_gets_its_own_config_back_after_losing_its_head():
    world = upgrading()
    world.restart()
    world.lose_head(world.active)
    assert sent(world.run().serve(world.active)) == [("hello:app", None)]
    assert world.status["activeServiceStatus"]["applicationStatuses"]["hello"]["status"] == "RUNNING"


def test_a_restart_during_the_wait_costs_no_write():
    world = upgrading()
    world.applied.clear()
    world.restart()
    assert world.run(3600).applied == []


def test_a_revert_keeps_the_old_cluster_and_builds_no_third():
    world = upgrading()
    old = world.active
    world.edit(**image("one")).run(60)
    assert (world.active, world.pending, list(world.clusters)) == (old, None, [old])


@pytest.mark.parametrize("trouble", ["headless", "silent"])
def test_a_correction_replaces_a_broken_pending_cluster(trouble):
    world = upgrading()
    old, broken = world.active, world.pending
    getattr(world, trouble).add(broken)
    assert broken in world.run().condition("UpgradeInProgress")["message"]
    assert world.edit(**image("three")).run().active not in (old, broken)


def test_the_switch_waits_for_a_pod_that_takes_requests():
    world = upgrading()
    old, new = world.active, world.pending
    world.change("Pod", f"{new}-head", {"metadata": {"labels": {"ray.io/serve": "false"}}})
    world.silent_proxies.add(new)
    world.serve(new).status = "RUNNING"
    assert world.run(3600).selected() == old
    assert f"no pod of {new} is ready for requests" in world.condition("UpgradeInProgress")["message"]
    world.silent_proxies.clear()
    assert world.run().selected() == new


def test_the_switch_does_not_rest_on_the_health_of_an_earlier_config():
    world = upgrading()
    old = world.active
    world.serve(world.pending).status = "RUNNING"
    world.edit(serveConfigV2=NEW_CONFIG.replace("better", "worse")).step()
    world.serve(world.pending).status = "DEPLOY_FAILED"
    assert world.run().selected() == old


def test_a_switch_that_status_missed_is_not_undone_by_an_edit():
    world = upgrading(rayClusterDeletionDelaySeconds=0)
    new = world.pending
    world.serve(new).status = "RUNNING"
    world.refuses = lambda effect: isinstance(effect, WriteStatus)
    world.run(until=lambda: world.selected() == new)
    world.refuses, world.starts_heads = lambda _: False, False
    assert world.edit(**image("three")).run(3600).selected() == world.active == new


def test_a_cluster_that_a_service_still_selects_is_not_deleted():
    world = upgrading(rayClusterDeletionDelaySeconds=0)
    old = world.active
    world.serve(world.pending).status = "RUNNING"
    world.refuses = lambda effect: isinstance(effect, Patch) and effect.target.name == "greeter-head-svc"
    assert old != world.run(3600).active
    assert (old in world.clusters, world.says("SpecApplied")) == (True, "False/WriteFailed")
    world.refuses = lambda _: False
    assert old not in world.run().clusters


def test_a_deletion_deadline_outlasts_restarts_and_edits_of_the_delay():
    world = serving().edit(**image("two")).run(30)
    world.restart()
    assert len(world.edit(rayClusterDeletionDelaySeconds=5).run(29).clusters) == 2
    assert list(world.run(1).clusters) == [world.active]


def test_a_strangers_cluster_with_our_labels_is_left_alone():
    world = World()
    labels = {"ray.io/originated-from-cr-name": "greeter", "ray.io/originated-from-crd": "RayService"}
    world.add(pond_manifest(metadata={"labels": labels}))
    world.run(3600).edit(suspend=True).run()
    assert "pond" not in {each.target.name for each in writes_to(world, "RayCluster")}
