from datetime import timedelta
from unittest.mock import patch

import pytest

from rayreconcile import Delete, Pod, RayCluster
from rayreconcile.reconcile.cluster.lifecycle import retire
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason
from rayreconcile.testing import Simulator, ray_cluster, worker_group
from tests.support import clusters
from tests.support.options import options

GROUP = "/spec/workerGroupSpecs/0"
REDIS = {"gcs_fault_tolerance_options": {"redisAddress": "redis:6379"}}


def edit(path, value):
    return lambda world, cluster, _: world.patch(cluster, [{"op": "add", "path": path, "value": value}])


def roll(world, cluster, worker):
    world.patch(cluster, {"metadata": options(rolling_update="1"), "spec": {"upgradeStrategy": None}})
    edit(f"{GROUP}/labels", {"release": "two"})(world, cluster, worker)


def name_for_deletion(world, cluster, worker):
    edit(f"{GROUP}/scaleStrategy", {"workersToDelete": [worker.name]})(world, cluster, worker)


CASES = {
    Reason.FAILED: (
        lambda world, _, worker: world.fail_pod(worker),
        "container ray ended with exit code 1 (Error)",
    ),
    Reason.NAMED_FOR_DELETION: (name_for_deletion, "named in workersToDelete"),
    Reason.INCOMPLETE_REPLICA: (lambda world, _, worker: world.delete(worker), "a replica must have 2 hosts"),
    Reason.SCALED_DOWN: (edit(f"{GROUP}/replicas", 0), "the group has more workers than it should"),
    Reason.ROLLED: (roll, "a rolling update replaces it"),
    Reason.GROUP_SUSPENDED: (edit(f"{GROUP}/suspend", True), "the group is suspended"),
    Reason.GROUP_REMOVED: (edit("/spec/workerGroupSpecs", []), "the group tpu is no longer in the spec"),
    Reason.RECREATED: (edit("/spec/rayVersion", "2.62.0"), "the spec changed under Recreate"),
    Reason.CLUSTER_SUSPENDED: (edit("/spec/suspend", True), "the cluster is suspended"),
    Reason.CLUSTER_DELETED: (lambda world, cluster, _: world.delete(cluster), ""),
}


@pytest.mark.parametrize("reason", CASES, ids=lambda reason: reason.name)
def test_every_worker_leaves_through_retire_with_its_reason(reason):
    change, message = CASES[reason]
    world = Simulator()
    group = worker_group("tpu", num_of_hosts=2)
    world.apply(ray_cluster("pond", group, upgrade_strategy={"type": "Recreate"}, **REDIS))
    world.settle()

    with patch.object(retire, "_delete", wraps=retire._delete) as step:
        change(world, world.get(RayCluster, "pond"), world.all(Pod, {"ray.io/group": "tpu"})[0])
        world.advance(timedelta(seconds=1))

    deletes = [each for each in world.effects if isinstance(each, Delete)]
    assert {each.reason for each in deletes} == {message}
    assert {(call.args[0].ref, call.args[1]) for call in step.call_args_list} == {
        (each.target, reason) for each in deletes
    }


def test_only_a_workers_delete_has_a_lane_and_a_suspension_has_one_subject():
    deletes = [
        *retire.retire([clusters.head(), clusters.worker("a")], Reason.FAILED),
        *retire.retire([clusters.head()], Reason.CLUSTER_SUSPENDED),
    ]
    assert [(each.subject, bool(each.lane)) for each in deletes] == [
        ("HeadPod", False),
        ("WorkerPod", True),
        ("Pod", False),
    ]
