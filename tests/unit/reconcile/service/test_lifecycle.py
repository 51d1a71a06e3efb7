"""A service's start, suspension, timeout and end."""

import pytest

from rayreconcile.actions import Create, Delete, Log, WriteStatus
from rayreconcile.reconcile.service.clusters.retirement import FINALIZER
from tests.support.clusters import group, template
from tests.support.serve import Serve
from tests.support.service_world import World, serving, writes_to
from tests.support.services import image, in_steps

MULTIKUEUE = "kueue.x-k8s.io/multikueue"
TIMEOUT = {"annotations": {"ray.io/initializing-timeout": "90"}}
INVALID = {"upgradeStrategy": {"type": "Sideways"}}
DELETED = {"metadata": {"deletionTimestamp": "2030-01-01T00:00:00Z"}}


def never_ready(**fields):
    world = World(metadata=TIMEOUT, **fields)
    world.starts_heads = False
    return world


def test_the_finalizer_comes_first_then_the_name_then_the_cluster():
    world = World(metadata={"labels": {"team": "a"}, "annotations": {"note": "b"}})
    world.step()
    assert (world.service["metadata"]["finalizers"], world.status) == ([FINALIZER], {})
    world.step()
    assert (world.says("Ready"), world.says("UpgradeInProgress")) == ("False/Initializing",) * 2
    assert world.pending.startswith("greeter-")
    assert not world.clusters
    world.step()
    cluster = world.clusters[world.pending]
    assert cluster["spec"] == world.service["spec"]["rayClusterConfig"]
    assert cluster["metadata"]["labels"] == {
        "team": "a",
        "ray.io/originated-from-cr-name": "greeter",
        "ray.io/originated-from-crd": "RayService",
    }
    notes = {"note": "b", "ray.io/num-worker-groups": "1", "ray.io/kuberay-version": "rayreconcile"}
    assert notes.items() < cluster["metadata"]["annotations"].items()


def test_no_cluster_is_made_under_a_name_that_could_not_be_stored():
    world = World()
    world.refuses = lambda effect: isinstance(effect, WriteStatus)
    for _ in range(5):
        world.step()
    assert not world.clusters


def test_services_appear_only_once_serve_is_ready():
    world = World()
    world.new_serve = lambda: Serve("DEPLOYING")
    world.run()
    assert not world.objects["Service"]
    assert "application hello" in world.condition("Ready")["message"]
    world.serve(world.pending).status = "RUNNING"
    world.run()
    assert world.selected() == world.selected("greeter-head-svc") == world.active
    assert (world.status["serviceStatus"], world.status["numServeEndpoints"]) == ("Running", 1)
    assert (world.pending, world.says("UpgradeInProgress")) == (None, "False/NoPendingCluster")


@pytest.mark.parametrize("fields", [{}, in_steps()], ids=["plain", "incremental"])
def test_a_settled_service_needs_no_action_at_all_even_after_a_restart(fields):
    world = serving(**fields)
    assert world.step() == []
    world.restart()
    assert world.run(3600).applied == []


def test_fields_that_kuberays_crd_drops_are_not_copied():
    world = serving()
    status = {"state": "ready", "groupReplicas": {"small": 2}, "totalResources": {"cpu": "2"}}
    world.change("RayCluster", world.active, {"status": status})
    [write] = world.run().applied
    assert (write.status["activeServiceStatus"]["rayClusterStatus"], write.routine) == (
        {"state": "ready"},
        True,
    )


def test_a_missing_head_shows_in_status_and_replaces_nothing():
    world = serving()
    name = world.active
    world.headless.add(name)
    world.run(3600)
    assert world.says("Ready") == "False/ZeroServeEndpoints"
    assert f"the head of {name} is not ready" in world.condition("Ready")["message"]
    assert not {"serviceStatus", "numServeEndpoints"} & world.status.keys()
    assert list(world.clusters) == [name]


def test_a_refused_cluster_is_named_in_status():
    world = World()
    world.refuses = lambda effect: isinstance(effect, Create)
    world.run()
    assert world.says("SpecApplied") == "False/WriteFailed"
    assert "denied by a webhook" in world.condition("Ready")["message"]


def test_a_deleted_active_cluster_is_replaced():
    world = serving(upgradeStrategy={"type": "None"})
    lost = world.active
    world.delete("RayCluster", lost)
    world.step()
    assert world.says("UpgradeInProgress") == "Unknown/NoActiveCluster"
    assert world.run().selected() == world.active != lost


@pytest.mark.parametrize("patch", [{}, {"spec": {"suspend": True}}, {"spec": INVALID}, DELETED])
def test_another_controllers_service_gets_a_log_line_and_nothing_else(patch):
    world = World(managedBy=MULTIKUEUE, **in_steps())
    world.change("RayService", "greeter", patch)
    assert [type(each) for each in world.step()] == [Log]


def test_our_own_name_and_a_managed_by_for_the_cluster_change_nothing():
    world = serving(managedBy="ray.io/kuberay-operator", cluster={"managedBy": MULTIKUEUE})
    assert world.clusters[world.active]["spec"]["managedBy"] == MULTIKUEUE


def test_deletion_takes_every_cluster_at_once_and_then_the_finalizer():
    world = serving().edit(**image("two")).run()
    assert len(world.clusters) == 2
    world.delete("RayService", "greeter")
    assert [(type(each), each.foreground) for each in world.step()] == [(Delete, False)] * 2
    world.step()
    assert world.objects["RayService"] == {}


def test_deletion_that_asks_for_orphans_leaves_the_cluster():
    world = serving()
    world.delete("RayService", "greeter")
    world.change("RayService", "greeter", {"metadata": {"finalizers": [FINALIZER, "orphan"]}})
    assert (world.run().service["metadata"]["finalizers"], len(world.clusters)) == (["orphan"], 1)


@pytest.mark.parametrize("fields", [{}, in_steps()], ids=["plain", "incremental"])
def test_a_recorded_suspension_runs_to_its_end(fields):
    world = serving(**fields)
    first = world.active
    assert [type(each) for each in world.edit(suspend=True).step()] == [WriteStatus]
    assert (world.says("Suspending"), world.says("Ready")) == (
        "True/SuspendRequested",
        "False/SuspendInProgress",
    )
    assert world.status.keys() == {"conditions", "observedGeneration", "lastUpdateTime"}

    world.edit(suspend=False).run(until=lambda: world.says("Suspended") == "True/SuspendComplete")
    halted = {world.says(each) for each in ("Suspending", "UpgradeInProgress", "RollbackInProgress")}
    assert (halted, world.says("Ready")) == ({"False/SuspendComplete"}, None)
    assert not any(world.objects[kind] for kind in ("RayCluster", "Service", "Gateway", "HTTPRoute"))
    assert [each.foreground for each in writes_to(world, "RayCluster")] == [False]
    world.step()
    assert (world.says("Suspended"), world.says("Ready")) == ("False/RayServiceResumed", "False/Initializing")
    assert world.run().active not in (first, None)


def test_a_service_created_suspended_makes_nothing_and_its_timeout_starts_when_it_resumes():
    world = never_ready(suspend=True).run(3600)
    assert (world.step(), world.clusters) == ([], {})
    assert world.edit(suspend=False).run(89).says("Ready") == "False/Initializing"
    assert world.run(1).says("Ready") == "False/InitializingTimeout"


def test_a_timeout_names_its_cause_and_only_suspension_clears_it():
    world = never_ready().run(90)
    assert "is not ready" in world.condition("Ready")["message"]
    assert (world.pending, world.events) == (None, ["CreatedRayCluster", "RayServiceInitializingTimeout"])
    as_kuberay_says = "RayService failed to become ready within the configured timeout of 90"
    assert world.condition("Ready")["message"].startswith(as_kuberay_says)
    assert len(world.run(59).clusters) == 1
    world.starts_heads = True
    world.edit(**image("two")).run(3600)
    assert (world.says("Ready"), world.clusters, world.step()) == ("False/InitializingTimeout", {}, [])
    assert world.edit(suspend=True).run().edit(suspend=False).run().status["serviceStatus"] == "Running"


def test_the_timeout_spares_a_service_that_has_served():
    world = serving(metadata=TIMEOUT)
    world.headless.add(world.active)
    assert world.run(3600).says("Ready") == "False/ZeroServeEndpoints"


def test_a_service_that_was_born_invalid_gets_its_whole_timeout_after_the_repair():
    world = never_ready(**INVALID).run(3600)
    assert (world.says("Ready"), world.clusters) == ("False/ValidationFailed", {})
    assert set(world.events) == {"InvalidRayServiceSpec"}
    assert world.edit(upgradeStrategy=None).run(89).says("Ready") == "False/Initializing"
    assert world.run(1).says("Ready") == "False/InitializingTimeout"


def test_an_invalid_edit_changes_nothing_that_serves_and_blocks_no_suspension():
    world = serving().edit(**INVALID, **image("two")).run()
    assert (world.says("Ready"), world.status.get("serviceStatus")) == ("False/ValidationFailed", None)
    assert {type(each) for each in world.applied} == {WriteStatus}
    world.lose_head(world.active)
    assert world.run().status["numServeEndpoints"] == 1
    assert world.edit(rayClusterConfig={"suspend": True}).run().clusters[world.active]["spec"]["suspend"]
    assert world.edit(suspend=True).run().says("Suspended") == "True/SuspendComplete"


def as_kueue_has_it(*, admitted):
    marks = {"metadata": {"labels": {"kueue.x-k8s.io/podset": "head"} if admitted else None}}
    return {"suspend": not admitted, "headGroupSpec": {"template": template() | marks}}


@pytest.mark.parametrize("fields", [{}, {"upgradeStrategy": {"type": "None"}}, in_steps()])
def test_kueue_can_admit_evict_and_admit_again(fields):
    world = World(metadata=TIMEOUT, **fields).edit(rayClusterConfig=as_kueue_has_it(admitted=False))
    assert world.run(3600).says("Ready") == "False/RayClusterSuspended"
    assert not world.objects["Pod"]
    for _ in range(2):
        world.edit(rayClusterConfig=as_kueue_has_it(admitted=True)).run()
        assert world.says("Ready") == "True/NonZeroServeEndpoints"
        assert world.clusters[world.active]["spec"]["headGroupSpec"]["template"]["metadata"]["labels"]
        world.applied.clear()
        world.edit(rayClusterConfig=as_kueue_has_it(admitted=False)).run()
        assert (world.says("Ready"), world.objects["Pod"]) == ("False/RayClusterSuspended", {})
        assert Create not in map(type, writes_to(world, "RayCluster"))


def test_eviction_stops_the_pending_and_the_retired_cluster_too():
    world = serving().edit(**image("two")).run()
    world.new_serve = lambda: Serve("DEPLOYING")
    assert len(world.edit(**image("three")).run().objects["Pod"]) == 3
    assert world.edit(rayClusterConfig={"suspend": True}).run().objects["Pod"] == {}


def test_a_cluster_that_kueue_suspended_is_not_resumed_by_other_edits():
    world = serving()
    world.change("RayCluster", world.active, {"spec": {"suspend": True}})
    world.edit(rayClusterConfig={"workerGroupSpecs": [group(), group("more")]}).run()
    assert world.clusters[world.active]["spec"]["suspend"]
    assert "suspend" in world.condition("SpecApplied")["message"]
