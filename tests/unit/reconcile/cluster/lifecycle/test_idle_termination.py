"""`idleTerminationOptions`, whose timing is the autoscaler's, and `idleSuspend`."""

import pytest

from rayreconcile.reconcile.cluster.lifecycle.sleep import IDLE_FINALIZER
from rayreconcile.reconcile.cluster.pod.fault_tolerance import CLEANUP_FINALIZER
from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.testing import Simulator
from rayreconcile_api.kubernetes import Pod, Role
from rayreconcile_api.v1 import RayCluster, RayJob, RayService
from tests.support.clusters import NOW, conditions, decide, patches, pond, pond_manifest
from tests.support.jobs import SHARED, tally_manifest
from tests.support.services import greeter_manifest

USUAL = {
    "rayVersion": "2.60.0",
    "enableInTreeAutoscaling": True,
    "autoscalerOptions": {"version": "v2"},
    "idleTerminationOptions": {"timeoutSeconds": 0},
}
BY_VARIABLE = {
    "template": {
        "spec": {"containers": [{"name": "ray", "env": [{"name": "RAY_enable_autoscaler_v2", "value": "1"}]}]}
    }
}
FAULTS = {
    "all is as it must be": ({}, None),
    "v2 by its variable": ({"autoscalerOptions": None, "head": BY_VARIABLE}, None),
    "a negative timeout": ({"idleTerminationOptions": {"timeoutSeconds": -1}}, "cannot be negative"),
    "no autoscaler": ({"enableInTreeAutoscaling": False}, "needs enableInTreeAutoscaling"),
    "its first version": ({"autoscalerOptions": {"version": "v1"}}, "version v2"),
    "an older Ray": ({"rayVersion": "2.59.1"}, "2.60.0 or later"),
    "no rayVersion": ({"rayVersion": None}, "2.60.0 or later"),
}


@pytest.mark.parametrize(("changes", "fault"), FAULTS.values(), ids=FAULTS)
def test_validation(changes, fault):
    problem = validate_cluster(pond(**USUAL | changes))
    assert fault in problem.message if fault else problem is None


def test_jobs_and_services_refuse_it():
    world = Simulator()
    world.apply(tally_manifest(cluster=USUAL), greeter_manifest(cluster=USUAL))
    world.settle()
    assert world.all(RayCluster) == []
    for model, name in ((RayJob, "tally"), (RayService, "greeter")):
        refusal = f"idleTerminationOptions is not allowed in the cluster of a {model.__name__}"
        assert refusal in world.get(model, name).status.model_dump_json()


@pytest.fixture
def world():
    simulator = Simulator()
    simulator.apply(pond_manifest(**USUAL))
    simulator.settle()
    return simulator


def edit(world, **spec):
    world.patch(world.get(RayCluster, "pond"), {"spec": spec})
    world.settle()
    return world.get(RayCluster, "pond")


def test_the_autoscaler_may_delete_its_own_cluster_once_the_policy_says_so(world):
    def deletable():
        rules = world.get(Role, "pond").rules
        return [rule["resourceNames"] for rule in rules if "delete" in rule["verbs"]]

    pods = world.all(Pod)
    assert deletable() == []
    cluster = edit(world, idleTerminationOptions={"policy": "Delete"})
    assert (deletable(), world.all(Pod)) == ([["pond"]], pods)
    assert conditions(cluster)["PodsUpToDate"].status == "True"


def test_idle_suspend_suspends_until_it_is_cleared(world):
    cluster = edit(world, idleSuspend=True)
    assert (cluster.status.state, world.all(Pod)) == ("suspended", [])
    assert conditions(cluster)["RayClusterSuspended"].reason == "RayClusterIdleSuspended"
    assert conditions(cluster)["Expiring"].message.endswith("""'{"spec": {"idleSuspend": false}}'""")
    cluster = edit(world, idleSuspend=False)
    assert (cluster.status.state, "Expiring" in conditions(cluster)) == ("ready", False)


def test_a_rayjob_wakes_it_and_then_keeps_its_pods(world):
    edit(world, idleSuspend=True)
    world.apply(tally_manifest(**SHARED))
    world.settle()
    assert world.get(RayJob, "tally").status.job_status == "RUNNING"
    pods = world.all(Pod)
    assert (edit(world, idleSuspend=True).spec.idle_suspend, world.all(Pod)) == (False, pods)


def test_the_autoscalers_deletion_is_announced_and_completed(world):
    cluster = world.get(RayCluster, "pond")
    world.patch(cluster, {"metadata": {"finalizers": [IDLE_FINALIZER]}})
    world.settle()
    assert world.get(RayCluster, "pond").metadata.finalizers == (IDLE_FINALIZER,)
    world.delete(cluster)
    world.settle()
    assert (world.all(RayCluster), world.all(Pod)) == ([], [])
    assert [each.reason for each in world.events].count("DeletedIdleRayCluster") == 1


def test_other_finalizers_stay():
    cluster = pond(metadata={"deletionTimestamp": NOW, "finalizers": [CLEANUP_FINALIZER, IDLE_FINALIZER]})
    assert patches(decide(cluster), "RayCluster") == [{"metadata": {"finalizers": [CLEANUP_FINALIZER]}}]


def test_a_service_that_states_the_default_keeps_its_cluster():
    world = Simulator()
    world.apply(greeter_manifest())
    world.settle()
    before = [each.name for each in world.all(RayCluster)]
    world.apply(greeter_manifest(cluster={"idleSuspend": False}))
    world.settle()
    assert [each.name for each in world.all(RayCluster)] == before
