"""Services that KubeRay, or a restore, left behind."""

import pytest

from rayreconcile.actions import Command, Create, Delete
from rayreconcile.reconcile import annotations as keys
from tests.support.clusters import group, template
from tests.support.serve import Serve
from tests.support.service_world import sent, serving, writes_to
from tests.support.services import NEW_CONFIG, image, in_steps, shares

KUBERAYS = {keys.CLUSTER_HASH: "0123456789ABCDEFGHIJKLMNOPQRSTUV", "ray.io/kuberay-version": "v1.7.0"}
NEVER = {"upgradeStrategy": {"type": "None"}}
MUTATED = {"spec": {"headGroupSpec": {"template": template({"nodeSelector": {"added": "by a webhook"}})}}}


def as_kuberay_leaves_it(world):
    for kind in ("RayService", "RayCluster", "Service"):
        for name, each in list(world.objects[kind].items()):
            ours = (key for key in each["metadata"].get("annotations", ()) if key.startswith("rayreconcile/"))
            theirs = dict.fromkeys(ours) | (KUBERAYS if kind == "RayCluster" else {})
            world.change(kind, name, {"metadata": {"annotations": theirs}})
    for serve in world.serves.values():
        serve.config.pop("config_id")
        serve.received.clear()
    world.restart()
    world.applied.clear()
    return world


def specs(world):
    kinds = ("RayCluster", "Service", "Gateway", "HTTPRoute")
    return {(kind, name): each["spec"] for kind in kinds for name, each in world.objects[kind].items()}


def undisturbed(world, seconds=3600):
    before, roles = specs(world), (world.active, world.pending, world.says("RollbackInProgress"))
    world.run(seconds)
    assert not {Create, Delete} & set(map(type, world.applied))
    return (specs(world), (world.active, world.pending, world.says("RollbackInProgress"))) == (before, roles)


def unnoticed(world):
    """KubeRay writes `observedGeneration` only along with something else."""
    world.change("RayService", "greeter", {"status": {"observedGeneration": 0}})
    return world


def mid_upgrade():
    world = serving()
    world.new_serve = lambda: Serve("DEPLOYING")
    return as_kuberay_leaves_it(world.edit(**image("two"), serveConfigV2=NEW_CONFIG).run())


def mid_steps():
    world = serving(**in_steps()).edit(**image("two"), serveConfigV2=NEW_CONFIG)
    return world.run(600, until=lambda: shares(world.status) == (100, 50, 25)).run()


@pytest.mark.parametrize("fields", [{}, NEVER, in_steps()], ids=["plain", "None", "incremental"])
@pytest.mark.parametrize("prepare", [lambda world: world, unnoticed], ids=["judged", "not judged"])
def test_a_settled_service_is_taken_as_it_is_with_kuberays_annotations(fields, prepare):
    world = prepare(as_kuberay_leaves_it(serving(**fields)))
    world.change("RayCluster", world.active, {"spec": {"workerGroupSpecs": [group(replicas=4)]}})
    assert undisturbed(world)
    assert KUBERAYS.items() < world.clusters[world.active]["metadata"]["annotations"].items()


def test_a_cluster_that_a_webhook_changed_is_taken_on_kuberays_word():
    world = as_kuberay_leaves_it(serving())
    world.change("RayCluster", world.active, MUTATED)
    assert undisturbed(world)


def test_what_kuberays_types_and_crd_add_is_no_edit_nor_is_its_removal():
    written = group(
        replicas=None, template=template(ports=[{"containerPort": 1}], resources={"limits": {"cpu": "0.5"}})
    )
    container = {"ports": [{"containerPort": 1, "protocol": "TCP"}], "resources": {"limits": {"cpu": "500m"}}}
    added = {"replicas": 0, "numOfHosts": 1, "priority": 0, "scaleStrategy": {}, "rayStartParams": {}}
    stored = written | added | {"template": template(**container) | {"metadata": {}}}
    world = unnoticed(as_kuberay_leaves_it(serving(stored)))
    world.change("RayCluster", world.active, {"spec": {"workerGroupSpecs": [stored | {"replicas": 3}]}})
    assert undisturbed(world)
    assert undisturbed(world.edit(rayClusterConfig={"workerGroupSpecs": [written]}))


def test_edits_that_kuberay_ignored_are_reported_and_later_ones_apply():
    world = as_kuberay_leaves_it(serving())
    ignored = {"suspend": True, "workerGroupSpecs": [group(replicas=1, maxReplicas=1)]}
    assert undisturbed(world.edit(rayClusterConfig=ignored, serveService={"spec": {"type": "NodePort"}}))
    assert "suspend, bounds/small, replicas/small" in world.condition("SpecApplied")["message"]
    world.edit(rayClusterConfig={"workerGroupSpecs": [group(replicas=1, maxReplicas=7)]}).run()
    assert world.clusters[world.active]["spec"]["workerGroupSpecs"] == [group(maxReplicas=7)]


@pytest.mark.parametrize("meanwhile", [{}, {"metadata": {"labels": {"a": "b"}}}], ids=["alone", "edited"])
def test_an_edit_of_the_serve_service_that_kuberay_held_back_comes_with_the_next_switch(meanwhile):
    world = as_kuberay_leaves_it(serving()).edit(serveService={"spec": {"type": "NodePort"}}).run()
    assert undisturbed(world.edit(serveService=meanwhile))
    world.edit(**image("two")).run(60)
    assert specs(world)["Service", "greeter-serve-svc"]["type"] == "NodePort"
    assert world.step() == []


def test_an_eviction_that_hung_under_kuberay_goes_through():
    world = as_kuberay_leaves_it(serving(metadata={"labels": {"kueue.x-k8s.io/queue-name": "main"}}))
    assert world.edit(rayClusterConfig={"suspend": True}).run().says("Ready") == "False/RayClusterSuspended"


def test_an_edit_made_between_the_operators_is_not_swallowed():
    world = as_kuberay_leaves_it(serving())
    old = world.active
    assert world.edit(**image("two")).run().active != old


def test_a_failed_takeover_leaves_the_evidence_for_the_next_try():
    world = as_kuberay_leaves_it(serving()).edit(**image("two"))
    old, world.refuses = world.active, lambda effect: effect.target.resource.kind == "RayCluster"
    world.run().refuses = lambda _: False
    assert world.run().active != old


def test_a_group_appended_between_the_operators_withdraws_kuberays_hash():
    world = as_kuberay_leaves_it(serving())
    world.edit(rayClusterConfig={"workerGroupSpecs": [group(), group("more")]}).run()
    [cluster] = world.clusters.values()
    assert len(cluster["spec"]["workerGroupSpecs"]) == 2
    assert cluster["metadata"]["annotations"]["ray.io/kuberay-version"] == "rayreconcile"


def test_an_upgrade_goes_on_and_the_old_cluster_keeps_its_config():
    world = mid_upgrade()
    old, new = world.active, world.pending
    world.change("RayCluster", new, MUTATED)
    assert undisturbed(world)
    assert world.serve(old).received == []
    world.new_serve = Serve
    world.lose_head(old)
    assert sent(world.run().serve(old)) == [("hello:app", None)]
    world.serve(new).status = "RUNNING"
    assert world.run().selected() == new


def test_a_revert_of_kuberays_upgrade_is_recognised():
    world = mid_upgrade().run()
    old = world.active
    assert list(world.edit(**image("one")).run(60).clusters) == [old]


def test_a_cluster_that_kuberay_only_named_is_made_under_that_name():
    world = mid_upgrade()
    named, world.new_serve = world.pending, Serve
    world.delete("RayCluster", named)
    assert world.run().active == named


def test_a_switch_that_kuberay_began_is_finished_without_going_back():
    world = mid_upgrade()
    new = world.pending
    world.change("Service", "greeter-head-svc", {"spec": {"selector": {"ray.io/cluster": new}}})
    world.after_effect = lambda: world.selected("greeter-head-svc") == new or pytest.fail("it moved back")
    assert world.run().selected() == new


def test_steps_go_on_from_where_they_were_and_each_cluster_keeps_its_config():
    world = as_kuberay_leaves_it(mid_steps())
    old, new = world.serve(world.active), world.pending
    assert undisturbed(world, 9)
    assert shares(world.status) == (100, 50, 25)
    assert world.run(600).active == new
    assert sent(old) == [("hello:app", 50), ("hello:app", 0)]
    assert sent(world.serve(new)) == [("hello:better", 50), ("hello:better", 100)]


@pytest.mark.parametrize(
    "told", [None, {"name": "hello", "runtime_env": {"env_vars": {"KEY": "<redacted>"}}}]
)
def test_an_old_cluster_whose_config_ray_does_not_tell_is_sent_none(told):
    world = as_kuberay_leaves_it(mid_steps())
    old, new = world.serve(world.active), world.pending
    old.get = lambda: {"applications": {"hello": {"status": "RUNNING", "deployed_app_config": told}}}
    assert (world.run(600).active, old.received) == (new, [])


def test_a_rollback_goes_on():
    world = mid_steps()
    old = world.active
    world.edit(**image("one")).run()
    assert undisturbed(as_kuberay_leaves_it(world), 9)
    assert list(world.run(600).clusters) == [old]


def test_a_note_that_kuberay_has_since_overtaken_is_not_believed():
    world = serving()
    old = world.serve(world.active)
    old.put({"applications": [{"name": "hello", "import_path": "hello:meanwhile"}]})
    world.restart()
    world.edit(**image("two")).run()
    assert sent(old)[-1] == ("hello:meanwhile", None)


@pytest.mark.parametrize("owners", [True, False], ids=["with owners", "without owners"])
@pytest.mark.parametrize("make", [serving, mid_upgrade, mid_steps])
def test_a_restore_without_status_finds_the_roles_again(make, owners):
    world = make().run()
    before = (world.active, world.pending, shares(world.status), specs(world))
    world.change("RayService", "greeter", {"status": None})
    for kind, name in () if owners else specs(world):
        if world.objects[kind][name]["metadata"]["ownerReferences"][0]["kind"] == "RayService":
            world.change(kind, name, {"metadata": {"ownerReferences": None}})
    world.restart()
    world.applied.clear()
    world.run(9)
    assert (world.active, world.pending, shares(world.status), specs(world)) == before
    assert all(world.objects[kind][name]["metadata"]["ownerReferences"] for kind, name in specs(world))
    assert not any(isinstance(each, Command) for each in world.applied)


def test_a_restore_does_not_revive_a_retired_cluster():
    world = serving().edit(**image("two")).run()
    new = world.active
    world.change("RayService", "greeter", {"status": None})
    world.applied.clear()
    assert (world.run(60).active, list(map(type, writes_to(world, "RayCluster")))) == (new, [Delete])
