"""Incremental upgrades and their rollback."""

from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rayreconcile.actions import Patch
from rayreconcile.reconcile.service.upgrade.incremental import Split, next_split
from rayreconcile_api.v1 import ClusterUpgradeOptions
from tests.support.serve import Serve
from tests.support.service_world import World, sent, serving
from tests.support.services import CONFIG, DUPLICATES, NEW_CONFIG, greeter, image, in_steps, shares


def upgrading(*reached, **fields):
    world = serving(**in_steps(), **fields).edit(**image("two"), serveConfigV2=NEW_CONFIG)
    world.run(600, until=lambda: shares(world.status) == reached)
    assert shares(world.status) == reached
    return world


def history(world, seconds=600):
    """Each state that the status goes through, with the second in which it began."""
    seen, start = [(shares(world.status), 0)], world.now
    world.after_effect = lambda: seen.append((shares(world.status), (world.now - start).seconds))
    world.run(seconds)
    return [next(same) for state, same in groupby(seen, lambda each: each[0]) if None not in state]


def test_an_upgrade_alternates_capacity_and_requests_at_the_stated_pace():
    world = serving(**in_steps())
    old = world.serve(world.active)
    assert (shares(world.status), world.weights()) == ((100, None, None), {world.active: 100})
    assert history(world.edit(**image("two"), serveConfigV2=NEW_CONFIG)) == [
        *[((100, 0, 0), 0), ((100, 50, 0), 0), ((100, 50, 25), 10), ((100, 50, 50), 20)],
        *[((50, 50, 50), 20), ((50, 100, 50), 20), ((50, 100, 75), 30), ((50, 100, 100), 40)],
    ]
    assert sent(old) == [("hello:app", capacity) for capacity in (100, 50, 0)]
    assert sent(world.serve(world.active)) == [("hello:better", capacity) for capacity in (0, 50, 100)]
    assert (world.weights(), world.selected("greeter-head-svc")) == ({world.active: 100}, world.active)
    assert "replicas" not in world.clusters[world.active]["spec"]["workerGroupSpecs"][0]
    assert world.events.count("UpdatedServeTargetCapacity") == 4


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 100), st.integers(1, 100))
def test_any_pace_ends_and_never_overloads_a_cluster_or_exceeds_the_surge(one, other):
    step, surge = sorted((one, other))
    options = ClusterUpgradeOptions(
        gateway_class_name="any", interval_seconds=1, step_size_percent=step, max_surge_percent=surge
    )
    split = Split(0, 100, 0)
    for _ in range(300):
        split = split if split.complete else next_split(split, options)
        assert 100 - split.loser <= split.traffic <= split.gainer <= 100 + surge - split.loser
    assert split.complete


def test_a_revert_rolls_back_in_steps():
    world = upgrading(50, 100, 75)
    old, new = world.active, world.serve(world.pending)
    world.edit(**image("one"), serveConfigV2=CONFIG).step()
    assert world.says("RollbackInProgress") == "True/DesiredClusterSpecChanged"
    assert history(world) == [
        *[((50, 100, 75), 0), ((50, 100, 50), 10), ((50, 50, 50), 10), ((100, 50, 50), 10)],
        *[((100, 50, 25), 20), ((100, 50, 0), 30)],
    ]
    assert (world.active, list(world.clusters), world.says("RollbackInProgress")) == (old, [old], None)
    assert new.config["target_capacity"] == 0


def test_a_rollback_is_called_off_when_the_new_spec_returns():
    world = upgrading(50, 100, 75)
    new = world.pending
    world.edit(**image("one")).run(10).edit(**image("two")).step()
    assert world.says("RollbackInProgress") is None
    assert world.run(600).active == new


def test_a_third_spec_rolls_back_first_and_its_config_never_reaches_the_old_cluster():
    world = upgrading(100, 50, 25)
    first, second, old = world.active, world.pending, world.serve(world.active)
    world.edit(**image("three")).run(600, until=lambda: world.pending != second)
    assert (world.active, world.weights()) == (first, {first: 100})
    assert world.run(600).active not in (first, second)
    assert {code for code, _ in sent(old)} == {"hello:app"}


@pytest.mark.parametrize("trouble", ["headless", "silent"])
def test_a_rollback_ends_although_the_new_cluster_is_down(trouble):
    world = upgrading(50, 100, 50)
    old = world.active
    getattr(world, trouble).add(world.pending)
    world.edit(**image("one")).run(600)
    assert (shares(world.status), world.weights()) == ((100, None, None), {old: 100})


@pytest.mark.parametrize("trouble", ["headless", "silent"])
def test_a_second_try_at_repairing_a_broken_cluster_is_not_held_up_by_it(trouble):
    world = serving(**in_steps())
    getattr(world, trouble).add(world.active)
    world.new_serve = lambda: Serve("DEPLOY_FAILED")
    assert shares(world.edit(**image("two")).run(600).status) == (100, 50, 0)
    broken, world.new_serve = (world.active, world.pending), Serve
    assert world.edit(**image("three")).run(600).active not in broken
    assert world.weights() == {world.active: 100}


def test_an_upgrade_ends_although_the_old_cluster_is_down():
    world = upgrading(100, 50, 25)
    new = world.pending
    world.headless.add(world.active)
    assert (world.run(600).active, world.weights()) == (new, {new: 100})


@pytest.mark.parametrize("reverted", [False, True])
def test_when_the_old_cluster_is_deleted_the_new_one_takes_everything(reverted):
    world = upgrading(100, 50, 25)
    new = world.pending
    world.starts_heads = False
    world.edit(**image("one" if reverted else "two")).step()
    world.delete("RayCluster", world.active)
    world.run()
    assert (world.active, world.weights()[new], world.serve(new).config["target_capacity"]) == (new, 100, 100)
    assert ("RollbackImpossible" in world.events) == reverted


def test_when_the_new_cluster_is_deleted_the_old_one_takes_everything_again():
    world = upgrading(50, 100, 75)
    old = world.active
    world.starts_heads = False
    world.delete("RayCluster", world.pending)
    world.run()
    assert (shares(world.status), world.serve(old).config["target_capacity"]) == ((100, 0, 0), 100)


def test_a_lost_new_cluster_is_made_again_only_once_the_route_has_dropped_it():
    world = upgrading(50, 100, 75)
    new = world.pending
    world.delete("RayCluster", new)
    world.refuses = lambda effect: isinstance(effect, Patch) and effect.target.resource.kind == "HTTPRoute"
    assert new not in world.run().clusters
    world.refuses = lambda _: False
    assert world.run().weights() == {world.active: 100, new: 0}


def test_requests_do_not_move_to_unhealthy_applications_and_the_wait_costs_no_write():
    world = upgrading(100, 50, 25)
    world.serve(world.pending).status = "UNHEALTHY"
    world.run().applied.clear()
    assert (world.run(3600).applied, shares(world.status)) == ([], (100, 50, 25))
    assert "is UNHEALTHY" in world.condition("UpgradeInProgress")["message"]


def test_capacity_waits_for_the_gateway():
    world = World(**in_steps())
    world.accepts_routes = False
    world.run().edit(**image("two")).run(3600)
    assert shares(world.status) == (100, 0, 0)
    assert "Gateway greeter-gateway is not Accepted" in world.condition("UpgradeInProgress")["message"]


def test_the_old_cluster_does_not_shrink_before_the_gateway_has_taken_the_weights():
    world = upgrading(100, 50, 25)
    world.run().accepts_routes = False
    assert shares(world.run(3600).status) == (100, 50, 50)
    assert "has not yet taken the weights" in world.condition("UpgradeInProgress")["message"]


def test_a_rejected_edit_does_not_stop_the_steps():
    world = upgrading(100, 50, 25)
    new = world.pending
    world.edit(serveConfigV2=DUPLICATES).run(600)
    assert (world.active, world.says("ServeConfigApplied")) == (new, "False/ServeConfigRejected")
    assert world.serve(new).config["applications"][0]["import_path"] == "hello:better"


def test_missing_gateway_crds_are_named_and_looked_for_again():
    world = World(**in_steps())
    world.has_gateway_api = False
    assert "CRDs are not installed" in world.run().condition("SpecApplied")["message"]
    world.has_gateway_api = True
    assert world.run().weights() == {world.active: 100}


def test_a_plain_service_never_looks_for_gateways():
    world = World()
    world.has_gateway_api = False
    assert world.run().says("SpecApplied") == "True/Applied"


def test_a_deleted_route_comes_back_with_its_weights():
    world = upgrading(100, 50, 25).run()
    before = world.weights()
    world.delete("HTTPRoute", "greeter-httproute")
    assert world.run().weights() == before


@pytest.mark.parametrize(
    ("kind", "name", "damage"),
    [
        ("Gateway", "greeter-gateway", {"gatewayClassName": "other"}),
        ("Gateway", "greeter-gateway", {"listeners": [{"name": "http", "protocol": "HTTP", "port": 81}]}),
        ("HTTPRoute", "greeter-httproute", {"hostnames": ["example.invalid"]}),
        ("HTTPRoute", "greeter-httproute", {"parentRefs": [{"name": "other"}]}),
    ],
)
def test_the_gateway_and_the_route_are_repaired(kind, name, damage):
    world = serving(**in_steps())
    before = world.objects[kind][name]["spec"]
    world.change(kind, name, {"spec": damage})
    assert world.run().objects[kind][name]["spec"] == before


def test_changing_the_strategy_closes_the_old_way_in_once_the_new_one_is_open():
    world = serving(cluster={"enableInTreeAutoscaling": True})
    name, world.accepts_routes = world.active, False
    assert world.edit(**in_steps()).run().selected() == name
    world.accepts_routes = True
    assert (world.run().selected(), world.weights()) == (None, {name: 100})

    world.edit(upgradeStrategy=None).run()
    assert sorted(world.objects["Service"]) == ["greeter-head-svc", "greeter-serve-svc"]
    assert (world.objects["Gateway"], world.objects["HTTPRoute"]) == ({}, {})
    assert (world.active, shares(world.status)) == (name, (None, None, None))


def test_leaving_the_strategy_part_way_gives_the_new_cluster_its_full_capacity():
    world = upgrading(50, 50, 50)
    new = world.pending
    assert world.edit(upgradeStrategy=None).run().selected() == new
    assert "target_capacity" not in world.serve(new).config


SPLITS = {
    "requests follow capacity": (Split(50, 100, 0), Split(50, 100, 25)),
    "the new cluster grows within the surge": (Split(50, 50, 50), Split(100, 50, 50)),
    "or the old one shrinks": (Split(50, 100, 50), Split(50, 50, 50)),
}


@pytest.mark.parametrize(("before", "expected"), SPLITS.values(), ids=SPLITS)
def test_one_number_changes_at_a_time(before, expected):
    assert next_split(before, greeter(**in_steps()).spec.upgrade_strategy.cluster_upgrade_options) == expected


def test_an_invalid_spec_leaves_both_clusters_at_their_capacity():
    world = upgrading(50, 100, 75).run()
    world.edit(rayClusterDeletionDelaySeconds=-1).run(600)
    capacities = [world.serve(each).config.get("target_capacity") for each in (world.active, world.pending)]
    assert (world.says("Ready"), capacities) == ("False/ValidationFailed", [50, 100])


def test_a_status_without_the_time_of_the_last_step_does_not_stall_the_upgrade():
    world = upgrading(100, 50, 25).run()
    new, untimed = world.pending, {"pendingServiceStatus": {"lastTrafficMigratedTime": None}}
    world.change("RayService", "greeter", {"status": untimed})
    assert world.run(600).weights() == {new: 100}


def test_a_rollback_shrinks_the_new_cluster_only_once_a_restarted_old_head_has_its_config():
    world = upgrading(50, 100, 75).edit(**image("one"), serveConfigV2=CONFIG)
    old, new = world.active, world.serve(world.pending)
    world.run(600, until=lambda: world.weights()[old] == 50)
    world.lose_head(old)
    world.step()
    assert (sent(world.serve(old)), new.config["target_capacity"]) == ([], 100)
    world.run(600, until=lambda: new.config["target_capacity"] < 100)
    assert (sent(world.serve(old)), new.config["target_capacity"]) == ([("hello:app", 50)], 50)
