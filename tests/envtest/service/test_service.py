"""RayServices on the real API server, with stand-ins for the node and for Ray."""

import pytest
from aiohttp import web

from rayreconcile.control_plane.api import ApiError
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import group
from tests.support.live_cluster import quiet
from tests.support.serve import PATH, serve_of
from tests.support.services import CONFIG, DUPLICATES, NEW_CONFIG, image, in_steps

MULTIKUEUE = "kueue.x-k8s.io/multikueue"


@pytest.fixture
def running(operator, dashboards):
    return operator(env=dashboards.env)


def test_a_service_starts_takes_configs_in_place_and_is_deleted(api, namespace, greeter, running, writes):
    name = greeter.start(cluster={"rayVersion": "2.61.0"})
    eventually(lambda: greeter.status()["numServeEndpoints"] == 3)
    assert greeter.status()["activeServiceStatus"]["applicationStatuses"] == {"hello": {"status": "RUNNING"}}
    assert greeter.selected() == greeter.selected("greeter-head-svc") == name
    assert greeter.head(name).token, "the dashboard was reached with the cluster's token"

    greeter.edit(serveConfigV2="applications: [")
    greeter.expect("ServeConfigApplied", "False", "InvalidServeConfig", saying="line")
    greeter.edit(serveConfigV2=DUPLICATES)
    greeter.expect("ServeConfigApplied", "False", "ServeConfigRejected", saying="multiple configs")
    greeter.expect("Ready", "True")
    quiet(writes)
    greeter.edit(serveConfigV2=NEW_CONFIG)
    assert (greeter.settled(), greeter.clusters()) == (name, [name])

    before = quiet(writes)
    running.kill()
    running.start()
    asked = len(greeter.head(name).requests)
    eventually(lambda: len(greeter.head(name).requests) > asked + 6)
    assert quiet(writes) == before
    sent = [body["applications"][0]["import_path"] for body in greeter.serve(name).received]
    assert sent == ["hello:app", "a:b", "hello:better"]
    assert greeter.events() == {
        *("CreatedRayCluster", "CreatedService", "UpdatedHeadPodServeLabel"),
        *("UpdatedServeApplications", "FailedToUpdateServeApplications"),
    }

    api.delete("RayService", "greeter", namespace)
    eventually(lambda: greeter.get() is None)
    assert greeter.clusters() == []
    eventually(lambda: api.list("Service", namespace) == [])


def test_an_upgrade_says_what_it_waits_for_and_survives_a_restart(
    api, namespace, greeter, running, dashboards, node
):
    old = greeter.start(rayClusterDeletionDelaySeconds=2)
    address = api.get("Service", "greeter-serve-svc", namespace)["spec"]["clusterIP"]
    node.hold(namespace, unschedulable="no room")
    greeter.edit(**image("two"), serveConfigV2=NEW_CONFIG)
    greeter.expect("UpgradeInProgress", "True", saying="no room")
    new = greeter.role("pending")

    def failing(head):
        serve_of(head).status = "DEPLOYING"
        head.override = lambda _: web.Response(status=503, text="the GCS may be down")

    dashboards.on_new_head[namespace] = failing
    node.release(namespace)
    greeter.expect("UpgradeInProgress", "True", saying="the GCS may be down")
    greeter.head(new).override = None
    greeter.expect("UpgradeInProgress", "True", saying=f"application hello on {new} is DEPLOYING")

    running.kill()
    dashboards.on_new_head.pop(namespace)
    lost = greeter.head(old)
    api.delete("Pod", lost.pod["metadata"]["name"], namespace)
    running.start()
    eventually(lambda: greeter.head(old) is not lost and greeter.serve(old).config)
    assert greeter.serve(old).config["applications"][0]["import_path"] == "hello:app"
    assert greeter.selected() == old

    greeter.serve(new).status = "RUNNING"
    assert greeter.settled() == greeter.selected() == greeter.selected("greeter-head-svc") == new
    assert api.get("Service", "greeter-serve-svc", namespace)["spec"]["clusterIP"] == address
    eventually(lambda: greeter.clusters() == [new])


def test_edits_that_need_no_new_cluster_reach_the_live_one(api, namespace, greeter, running):
    name = greeter.start(cluster={"enableInTreeAutoscaling": True})
    cluster = greeter.cluster(name)
    cluster.set_group(replicas=3)
    cluster.expect_workers(3)
    pods = cluster.uids()

    bounded = group(minReplicas=1, maxReplicas=9)
    greeter.edit(rayClusterConfig={"workerGroupSpecs": [bounded]})
    cluster.expect(minWorkerReplicas=1, maxWorkerReplicas=9, desiredWorkerReplicas=3)
    assert (greeter.settled(), greeter.clusters(), cluster.uids()) == (name, [name], pods)

    greeter.edit(rayClusterConfig={"workerGroupSpecs": [bounded, group("more", replicas=1)]})
    cluster.expect_workers(4)
    assert (greeter.settled(), greeter.clusters()) == (name, [name])
    assert pods < cluster.uids()
    assert len(greeter.serve(name).received) == 1

    custom = {"metadata": {"name": "front", "annotations": {"a": "b"}}, "spec": {"type": "NodePort"}}
    greeter.edit(serveService=custom)
    eventually(lambda: (greeter.selected("front"), greeter.selected()) == (name, None))
    greeter.edit(serveService={"metadata": {"annotations": None}, "spec": None})
    eventually(lambda: api.get("Service", "front", namespace)["spec"]["type"] == "ClusterIP")
    assert "a" not in api.get("Service", "front", namespace)["metadata"]["annotations"]


def test_both_kinds_of_suspension(api, namespace, greeter, running):
    first = greeter.start()
    greeter.edit(rayClusterConfig={"suspend": True})
    greeter.expect("Reconciling", "False", "RayClusterSuspended")
    assert "serviceStatus" not in greeter.status()
    greeter.cluster(first).expect(state="suspended")
    greeter.edit(rayClusterConfig={"suspend": False})
    assert greeter.settled() == first

    greeter.edit(suspend=True)
    greeter.expect("Suspended", "True", "SuspendComplete")
    assert greeter.clusters() == []
    eventually(lambda: api.list("Service", namespace) == [])
    greeter.edit(suspend=False)
    assert greeter.settled() != first


def test_a_dashboard_that_never_answers_does_not_stop_the_timeout(namespace, greeter, running, dashboards):
    dashboards.on_new_head[namespace] = lambda head: setattr(head, "hung", True)
    timeout = {"annotations": {"ray.io/initializing-timeout": "3s"}}
    greeter.create(metadata=timeout, rayClusterDeletionDelaySeconds=0)
    greeter.expect("Ready", "False", "InitializingTimeout")
    eventually(lambda: greeter.clusters() == [] and "RayServiceInitializingTimeout" in greeter.events())


def test_a_service_that_loses_its_status_keeps_its_cluster(api, namespace, greeter, running):
    name = greeter.start(rayClusterDeletionDelaySeconds=0)
    api.patch("RayService", "greeter", namespace, [{"op": "remove", "path": "/status"}], subresource="status")
    assert (greeter.settled(), greeter.clusters()) == (name, [name])
    assert len(greeter.head(name).received("PUT", PATH)) == 1


def test_another_controllers_service_gets_no_write(api, namespace, greeter, running, writes):
    greeter.create(managedBy=MULTIKUEUE, **in_steps())
    eventually(lambda: running.logs(f"Skipping an object that {MULTIKUEUE} manages"))
    greeter.edit(suspend=True, serveConfigV2=CONFIG * 2)
    consistently(lambda: writes() == [])
    with pytest.raises(ApiError, match="managedBy is immutable"):
        greeter.edit(managedBy="ray.io/kuberay-operator")
    api.delete("RayService", "greeter", namespace)
    assert greeter.get() is None
    with pytest.raises(ApiError, match="managedBy must be"):
        greeter.create(managedBy="example.invalid/other")
