"""An object past a limit is told so, stays within its own bounds, and can be repaired or deleted."""

import json
from unittest.mock import patch

import pytest

from rayreconcile.actions import Create, Patch
from rayreconcile.reconcile.cluster import validation
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster
from tests.model.invariants import holds
from tests.model.world import EVERY_FEATURE, new_world
from tests.support.clusters import after, decide, group, pond
from tests.support.oversized import BILLIONS, CLUSTER_SPECS, cases, complaints, holding

CASES = {f"{manifest['kind']} {manifest['metadata']['name']}": (manifest, why) for manifest, why in cases()}
CPU = "workerGroupSpecs/0/template/spec/containers/0/resources/requests/cpu"
CPU_IN = {"RayCluster": f"/spec/{CPU}", "RayJob": f"/spec/rayClusterSpec/{CPU}"}
CPU_IN["RayService"] = f"/spec/rayClusterConfig/{CPU}"


@pytest.fixture
def world():
    with new_world(EVERY_FEATURE) as running:
        yield running


def edit(world, manifest, path, value, operation="add"):
    world.server.patch(world.server.objects.find(manifest), [{"op": operation, "path": path, "value": value}])
    world.run(2)
    return world.server.objects.find(manifest)


def pod_names(world):
    return [pod["metadata"]["name"] for pod in world.server.objects.manifests(Pod.resource)]


@pytest.mark.parametrize("case", CASES)
def test_it_is_told_why_and_can_be_deleted(world, case):
    manifest, why = CASES[case]
    world.server.create(manifest)
    world.run(2.5)
    stored = world.server.objects.find(manifest)
    assert why in complaints(stored, world.events)
    assert len(json.dumps(stored.get("status"))) < 50_000
    # A service's cluster starts without a usable Serve config.
    assert len(pod_names(world)) == (3 if "serveConfigV2" in complaints(stored, ()) else 0)
    world.server.delete(stored)
    world.run(1)
    assert world.server.objects.manifests() == []


@pytest.mark.parametrize("kind", CPU_IN)
@pytest.mark.parametrize("then", ["repaired", "suspended", "deleted"])
def test_what_runs_is_kept_when_an_edit_cannot_be_decoded(world, kind, then):
    manifest = holding(kind, "pond", **({"shutdownAfterJobFinishes": True} if kind == "RayJob" else {}))
    world.server.create(manifest)
    world.run(2)
    before = pod_names(world)
    stored = edit(world, manifest, CPU_IN[kind], "1e1.5")
    assert "requests.cpu" in complaints(stored, ())
    assert pod_names(world) == before != []

    if then == "repaired":
        assert "requests.cpu" not in complaints(edit(world, manifest, CPU_IN[kind], "1"), ())
        assert pod_names(world) == before
    elif then == "suspended":
        assert holds(edit(world, manifest, "/spec/suspend", True), "Suspended", "RayClusterSuspended")
    else:
        world.server.delete(stored)
        world.run(2)
        assert world.server.objects.manifests() == []


def test_a_refused_size_is_not_kept_when_replicas_is_removed(world):
    manifest = holding("RayCluster", "pond")
    world.server.create(manifest)
    world.run(2)
    before = pod_names(world)
    path, unbounded = "/spec/workerGroupSpecs/0", group(replicas=None, maxReplicas=BILLIONS)
    assert "the limit is" in complaints(
        edit(world, manifest, path, unbounded | {"replicas": BILLIONS}, "replace"), ()
    )
    assert "the limit is" not in complaints(edit(world, manifest, path, unbounded, "replace"), ())
    assert pod_names(world) == before


def test_the_limit_holds_for_a_size_that_the_spec_leaves_out():
    cluster = pond(
        group(replicas=None, maxReplicas=100, numOfHosts=10_000), status={"groupReplicas": {"small": 6}}
    )
    actions = decide(cluster)
    assert "add up to 60000 pods" in after(cluster, actions).status.reason
    assert not any(isinstance(each, Create | Patch) for each in actions)


@pytest.mark.parametrize("search", [(auth, "_containers"), (validation, "_v2_by_variable")])
def test_what_all_groups_share_is_worked_out_no_more_often_for_more_groups(search):
    def readings(groups):
        cluster = pond(*(group(f"g{n}") for n in range(groups)), enableInTreeAutoscaling=True)
        with patch.object(*search, wraps=getattr(*search)) as read:
            decide(cluster)
        return read.call_count

    assert readings(20) == readings(1) > 0


def test_an_undecodable_object_of_another_manager_is_left_alone(world):
    spec = CLUSTER_SPECS["undecodable"][0]
    world.server.create(holding("RayCluster", "pond", spec, managedBy="kueue.x-k8s.io/multikueue"))
    world.run(2)
    assert world.writes == []


def test_an_undecodable_status_is_no_fault_of_the_spec():
    cluster = RayCluster.salvage(pond().to_wire() | {"status": {"state": "ready", "desiredCPU": "1e9999"}})
    assert (cluster.status.state, validate_cluster(cluster)) == ("ready", None)


def test_thousands_of_groups_get_one_short_complaint():
    problem = validate_cluster(pond(*(group(f"g{n}") | {"template": {}} for n in range(5000))))
    assert problem.faults == ("workerGroupSpecs has 5000 groups, and the limit is 1000",)


def test_a_cluster_at_the_limits_is_valid():
    groups = [group(f"g{n}", replicas=40, maxReplicas=2**31 - 1) for n in range(999)]
    assert validate_cluster(pond(*groups, group(replicas=1, numOfHosts=10_000))) is None
