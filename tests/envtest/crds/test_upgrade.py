"""Our definitions replace KubeRay's while objects are stored. This needs a control plane of its own."""

from pathlib import Path

import pytest

from rayreconcile.control_plane.api import ApiError
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.testing.waiting import eventually
from rayreconcile_api.v1 import RayCluster
from tests.support.clusters import group
from tests.support.live_cluster import LivePond
from tests.support.operator import OperatorProcess
from tests.support.ray_objects import KINDS, around_cluster, recorded_inputs, worker_group
from tests.support.shared import shared

pytestmark = pytest.mark.alone

CONFIG = Path(__file__).parents[3] / "config/crd"
DUPLICATES = [worker_group("small"), worker_group("small", replicas=3)]


def everything(api):
    return {
        (kind, each["metadata"]["name"]): each
        for kind in KINDS
        for each in api.list(f"{kind}.ray.io/v1", "default")
    }


def refuses_duplicates(api, kind):
    path = api.path(kind, namespace="default") + "?dryRun=All"
    try:
        api.request("POST", path, around_cluster(kind, workerGroupSpecs=DUPLICATES))
    except ApiError as error:
        return error.code == 422
    return False


def scale_to(replicas):
    return {"op": "replace", "path": "/spec/workerGroupSpecs/0/replicas", "value": replicas}


def store_running_twins(api):
    """KubeRay runs two groups of one name and size as one."""
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "twins"}})
    cluster = RayCluster.model_validate(LivePond(api, "twins").create(group(replicas=1), group(replicas=1)))
    for manifest in (head_pod(cluster), worker_pod(cluster, cluster.spec.worker_group_specs[0])):
        api.create(manifest)


def store_objects(api):
    for name, manifest in recorded_inputs().items():
        api.create(manifest | {"metadata": manifest["metadata"] | {"name": name, "namespace": "default"}})
    api.create(around_cluster("RayCluster", "duplicates", workerGroupSpecs=DUPLICATES))
    api.apply(around_cluster("RayCluster", "applied", workerGroupSpecs=[worker_group("a", replicas=2)]))
    store_running_twins(api)
    api.apply(around_cluster("RayCluster", "scaled", workerGroupSpecs=[worker_group("a")]))
    api.patch("RayCluster", "scaled", "default", [scale_to(5)])
    status = {"state": "ready", "desiredCPU": "2", "head": {"podName": "head"}}
    api.patch("RayCluster", "applied", "default", {"status": status}, subresource="status")


@pytest.fixture(scope="module")
def upgrade():
    """The API after the upgrade, with the objects as they were before it and right after."""
    theirs = shared("crds/kuberay")
    with ControlPlane() as plane:
        api = plane.api
        api.kubectl("create", "-f", theirs)
        api.kubectl("wait", "--for=condition=Established", "--timeout=120s", "crd", "--all")
        store_objects(api)
        before = everything(api)
        with pytest.raises(AssertionError, match=r"conflict.*\.spec\.versions"):
            api.kubectl("apply", "--server-side", "-k", CONFIG)
        api.kubectl("apply", "--server-side", "--force-conflicts", "-k", CONFIG)
        eventually(lambda: all(refuses_duplicates(api, kind) for kind in KINDS))
        yield api, before, everything(api)


def test_stored_objects_read_as_before(upgrade):
    _, before, after = upgrade
    assert len(before) > len(recorded_inputs())
    assert after == {key: each | {"status": with_defaults(each)} for key, each in before.items()}


def with_defaults(stored):
    """An object that no operator has seen now says so."""
    counts = {"succeeded": 0, "failed": 0} if stored["kind"] == "RayJob" else {}
    return stored.get("status", {"observedGeneration": 0, **counts})


def test_rewriting_an_object_changes_no_spec(upgrade):
    api, before, _ = upgrade
    for (kind, name), old in before.items():
        path = api.path(kind, name, "default") + "?dryRun=All"
        label = {"metadata": {"labels": {"touched": "yes"}}}
        new = api.request("PATCH", path, label, content_type="application/merge-patch+json")
        assert new["spec"] == old["spec"], name
        assert new["metadata"]["generation"] == old["metadata"]["generation"], name


def test_a_stored_cluster_with_duplicate_groups_can_be_reported_on_and_repaired(upgrade):
    api, _, _ = upgrade
    reported = api.patch(
        "RayCluster", "duplicates", "default", {"status": {"reason": "Bad"}}, subresource="status"
    )
    assert reported["status"] == {"observedGeneration": 0, "reason": "Bad"}
    rename = {"op": "replace", "path": "/spec/workerGroupSpecs/1/groupName", "value": "large"}
    repaired = api.patch("RayCluster", "duplicates", "default", [rename])
    assert [each["groupName"] for each in repaired["spec"]["workerGroupSpecs"]] == ["small", "large"]


def test_the_pods_of_duplicate_groups_stay_while_the_operator_waits_for_a_repair(upgrade, tmp_path):
    api, _, _ = upgrade
    twins = LivePond(api, "twins")
    before = twins.uids()
    with OperatorProcess(api.kubeconfig, tmp_path / "log", "--watch-namespace=twins").start():
        assert "small" in twins.expect_condition("SpecValid", "False")["message"]
        assert twins.uids() == before
        twins.patch([{"op": "replace", "path": "/spec/workerGroupSpecs/1/groupName", "value": "large"}])
        twins.expect_condition("SpecValid", "True")
        eventually(lambda: len(twins.pods("worker")) == 2)
    assert before < twins.uids()


def test_a_cluster_applied_before_can_be_applied_again(upgrade):
    api, _, _ = upgrade
    manifest = around_cluster("RayCluster", "applied", workerGroupSpecs=[worker_group("a", replicas=4)])
    assert [each["replicas"] for each in api.apply(manifest)["spec"]["workerGroupSpecs"]] == [4]


def test_a_group_scaled_before_keeps_its_size_when_applied_without_replicas(upgrade):
    api, _, _ = upgrade
    manifest = around_cluster("RayCluster", "scaled", workerGroupSpecs=[worker_group("a", maxReplicas=9)])
    (applied,) = api.apply(manifest)["spec"]["workerGroupSpecs"]
    assert (applied["replicas"], applied["maxReplicas"]) == (5, 9)
