import pytest

from rayreconcile.actions import Patch
from rayreconcile.reconcile.cluster.spec import replica_target
from rayreconcile_api.v1 import WorkerGroupSpec
from tests.support.clusters import after, decide, group, head, patches, pod_changes, pond, warnings, worker

TARGETS = {
    "a new group starts at its minimum": ({}, 0, 0, 1),
    "a running group keeps its size": ({}, 5, 0, 5),
    "within the maximum": ({}, 12, 0, 10),
    "a scale-up under way is kept": ({}, 2, 7, 7),
    "hosts are counted by the replica": ({"numOfHosts": 4}, 8, 0, 2),
    "a replica that lost a host still counts": ({"numOfHosts": 4}, 7, 0, 2),
    "workers about to go do not": ({"scaleStrategy": {"workersToDelete": ["w0", "w1"]}}, 5, 3, 3),
    "a stated size wins": ({"replicas": 2}, 5, 7, 2),
    "zero is a stated size": ({"replicas": 0, "minReplicas": 0}, 5, 7, 0),
}


@pytest.mark.parametrize(("fields", "pods", "last", "expected"), TARGETS.values(), ids=TARGETS)
def test_replica_target(fields, pods, last, expected):
    spec = WorkerGroupSpec.model_validate(
        group(**{"replicas": None, "minReplicas": 1, "maxReplicas": 10} | fields)
    )
    assert replica_target(spec, [worker(f"w{index}") for index in range(pods)], last) == expected


def test_an_absent_size_is_written_into_that_group_alone():
    cluster = pond(group("first", replicas=0), group(replicas=None))
    actions = decide(cluster, head(), worker("a"), worker("b", 1), worker("leaving", 2, ends_in=30))
    [patch] = [each for each in actions if isinstance(each, Patch)]
    assert patch.changes == [{"op": "add", "path": "/spec/workerGroupSpecs/1/replicas", "value": 2}]
    assert patch.resource_version == "7"
    assert pod_changes(actions) == []


@pytest.mark.parametrize("spec", [{}, {"suspend": True}])
def test_the_size_outlives_a_manifest_without_it(spec):
    scaled = pond(group(replicas=4), **spec)
    status = after(scaled, decide(scaled)).status.to_wire()
    [[operation]] = patches(decide(pond(group(replicas=None), status=status, **spec)), "RayCluster")
    assert operation["value"] == 4


def test_a_kept_size_counts_against_the_limit_of_workers():
    cluster = pond(group(replicas=None, maxReplicas=10**6), status={"groupReplicas": {"small": 50_001}})
    actions = decide(cluster)
    assert (warnings(actions), pod_changes(actions)) == (["InvalidRayClusterSpec"], [])


def test_an_absent_size_hides_no_other_fault():
    assert warnings(decide(pond(group(replicas=None, minReplicas=5)))) == ["InvalidRayClusterSpec"]


def test_a_worker_that_is_being_deleted_is_not_part_of_the_size():
    [small] = pond(group(replicas=None)).spec.worker_group_specs
    assert replica_target(small, [worker("a"), worker("b", ends_in=5)]) == 1
