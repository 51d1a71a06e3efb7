"""A cluster's life on the real API server."""

import json
from base64 import b64decode
from datetime import datetime

import pytest

from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import group, pond_manifest, template
from tests.support.live_cluster import limit_pods, quiet


def name_of(obj):
    return obj["metadata"]["name"]


def test_a_settled_cluster_causes_no_write_even_across_a_restart(operator, pond, writes):
    process = operator()
    pond.start(
        group(replicas=40, maxReplicas=40),
        rayVersion="2.61.0",
        enableInTreeAutoscaling=True,
        head={"enableIngress": True},
    )
    made = quiet(writes)
    assert [each for each in made if each.code >= 400] == []
    # Each of the 41 pods changes the counts, yet a status is written at most about once a second.
    assert sum(each.resource == "rayclusters/status" for each in made) < 15
    assert process.stop() == 0
    process.start()
    assert quiet(writes) == made


def test_another_managers_cluster_gets_one_log_line_and_no_write(operator, pond, writes):
    process = operator()
    pond.create(group(replicas=None), managedBy="kueue.x-k8s.io/multikueue", gcsFaultToleranceOptions={})
    pond.patch({"spec": {"suspend": True}})
    message = "Skipping an object that kueue.x-k8s.io/multikueue manages"
    eventually(lambda: process.logs(message))
    assert quiet(writes) == []
    assert [line["RayCluster"]["name"] for line in process.logs(message)] == ["pond"]


def test_a_worker_stuck_terminating_holds_up_nothing(api, namespace, node, operator, pond):
    process = operator()
    pond.start()
    node.hold_deletions(namespace)
    api.delete("Pod", name_of(pond.pods("worker")[0]), namespace)
    eventually(lambda: len(pond.pods("worker")) == 2)
    pond.set_group(replicas=1)
    pond.expect_workers(1)
    survivor = pond.uids("worker")
    process.kill()
    process.start()
    consistently(lambda: pond.uids("worker") == survivor)
    pond.set_group(replicas=4)
    pond.expect_workers(4)
    assert len(pond.pods("worker", live=False)) == 2


@pytest.mark.parametrize("while_stopped", [False, True])
def test_removing_a_group_removes_its_pods_and_no_others(api, namespace, operator, pond, while_stopped):
    process = operator()
    pond.start(group(), group("spare"))
    guest = {"name": "guest", "labels": {"ray.io/group": "spare"}}
    api.create({"apiVersion": "v1", "kind": "Pod", "metadata": guest, **template()}, namespace)
    staying = {
        pod["metadata"]["uid"] for pod in pond.pods() if pod["metadata"]["labels"]["ray.io/group"] != "spare"
    }
    if while_stopped:
        process.stop()
    pond.patch([{"op": "remove", "path": "/spec/workerGroupSpecs/1"}])
    if while_stopped:
        process.start()
    pond.expect(desiredWorkerReplicas=2, readyWorkerReplicas=2, availableWorkerReplicas=2)
    eventually(lambda: pond.uids() == staying)
    assert "deletionTimestamp" not in api.get("Pod", "guest", namespace)["metadata"]


def test_an_invalid_cluster_says_so_until_it_is_repaired(operator, pond, writes):
    operator()
    pond.create(group(minReplicas=5))
    message = pond.expect_condition("SpecValid", "False", reason="InvalidRayClusterSpec")["message"]
    assert "[small].minReplicas" in message
    assert sorted(each.resource for each in quiet(writes)) == ["events", "rayclusters/status"]
    pond.set_group(minReplicas=0)
    assert pond.expect(state="ready", reason=None)["status"]["observedGeneration"] == 2


def test_status_follows_the_pods(api, namespace, node, operator, pond):
    operator()
    pond.start()
    node.hold(namespace, unschedulable="no room")
    for pod in pond.pods("worker"):
        api.delete("Pod", name_of(pod), namespace)
    pond.expect_condition("WorkersReady", "False", reason="Unschedulable", message="group small: no room")
    pond.expect(state="ready", readyWorkerReplicas=None)
    node.release(namespace)
    pond.expect_condition("WorkersReady", "True")
    before = pond.uids()
    pond.set_group(template=template(image="ray:two"))
    assert "small" in pond.expect_condition("PodsUpToDate", "False")["message"]
    assert pond.uids() == before


def test_a_head_that_keeps_failing_is_paused_across_a_restart(namespace, node, operator, pond, writes):
    node.on_new_pod(namespace, lambda pod: node.exit_container(pod, "fetch", 7))
    process = operator()
    failing = template({"restartPolicy": "Never", "initContainers": [{"name": "fetch", "image": "fetch"}]})
    pond.create(group(replicas=0), head={"template": failing})

    def streak():
        return json.loads(
            pond.get()["metadata"].get("annotations", {}).get("rayreconcile/pod-failures", "{}")
        )

    eventually(lambda: streak().get("headgroup", {}).get("deaths") == 2)
    second_death = streak()["headgroup"]["last"]
    process.kill()
    node.release(namespace)
    process.start()
    [third] = eventually(lambda: [pod for pod in pond.pods("head") if pod["status"]["phase"] == "Running"])
    assert (
        datetime.fromisoformat(third["metadata"]["creationTimestamp"]) - datetime.fromisoformat(second_death)
    ).total_seconds() >= 10
    assert sum((each.verb, each.resource) == ("create", "pods") for each in writes()) == 3
    eventually(lambda: not streak())


def test_the_autoscalers_patch_removes_the_pod_that_it_names(operator, pond):
    operator()
    pond.start(enableInTreeAutoscaling=True)
    first, second = pond.pods("worker")
    pond.set_group(replicas=1, scaleStrategy={"workersToDelete": [name_of(first), "long-gone"]})
    pond.expect_workers(1)
    assert pond.uids("worker") == {second["metadata"]["uid"]}


@pytest.mark.parametrize("way", [["apply"], ["apply", "--server-side"], ["replace"]], ids=" ".join)
def test_a_manifest_without_replicas_never_resets_a_group(api, namespace, operator, pond, way):
    def send(verb, maximum):
        manifest = pond_manifest(group(replicas=None, minReplicas=1, maxReplicas=maximum))
        api.kubectl(*verb, "-n", namespace, "-f", "-", stdin=json.dumps(manifest))

    def replicas():
        return pond.get()["spec"]["workerGroupSpecs"][0].get("replicas")

    operator()
    send(["create"] if way == ["replace"] else way, 9)
    eventually(lambda: replicas() == 1)
    # The quota keeps the scale-up under way.
    pond.expect_workers(1)
    limit_pods(api, namespace, 4)
    pond.set_group(replicas=6)
    pond.expect_condition("ReplicaFailure", "True", reason="FailedCreateWorkerPod")
    before = pond.uids()
    send(way, 8)
    eventually(lambda: replicas() == 6)
    api.delete("ResourceQuota", "few", namespace)
    pond.expect_workers(6)
    assert before < pond.uids()


def test_suspending_and_resuming(namespace, node, operator, pond):
    operator()
    pond.start()
    node.hold_deletions(namespace)
    pond.patch({"spec": {"suspend": True}})
    eventually(lambda: not pond.pods())
    consistently(lambda: pond.get()["status"]["state"] == "ready")
    node.release_deletions(namespace)
    pond.expect(state="suspended")
    pond.patch({"spec": {"suspend": None}})
    pond.expect(state="ready", readyWorkerReplicas=2)


def test_recreate_replaces_every_pod_once(operator, pond, writes):
    operator()
    pond.start(upgradeStrategy={"type": "Recreate"})
    before = pond.uids()
    pond.set_group(template=template(image="ray:two"))
    eventually(lambda: len(pond.uids() - before) == 3)
    assert sum((each.verb, each.resource) == ("create", "pods") for each in quiet(writes)) == 6
    assert not pond.uids() & before


def test_a_lost_host_replaces_its_replica(api, namespace, operator, pond):
    operator()
    pond.start(group(numOfHosts=2))
    before = pond.uids("worker")
    api.delete("Pod", name_of(pond.pods("worker")[0]), namespace)
    eventually(lambda: len(pond.uids("worker") - before) == 2)
    pond.expect_workers(4)


def test_the_token_is_random_and_never_logged(api, namespace, operator, pond):
    process = operator("--zap-log-level=debug")
    pond.start(rayVersion="2.61.0")
    token = b64decode(api.get("Secret", "pond", namespace)["data"]["auth_token"]).decode()
    assert len(set(b64decode(token))) > 16
    assert token not in process.output() + json.dumps(api.list("Event", namespace))


def test_advice_is_one_event(operator, pond, writes):
    operator()
    pond.start(group(replicas=None), head={"rayStartParams": {"autoscaling-config": "/config"}})
    quiet(writes)
    [event] = pond.events("AutoscalingConfigShouldBeReadOnly")
    assert (event["type"], "series" in event, "read-only" in event["message"]) == ("Warning", False, True)


def test_support_objects_are_repaired(api, namespace, operator, pond):
    operator()
    pond.start(enableInTreeAutoscaling=True, head={"enableIngress": True})
    damage = [
        ("Service", "pond-head-svc", "spec", {"selector": {"ray.io/cluster": "other"}}),
        ("Role", "pond", "rules", []),
        ("Ingress", "pond-head-ingress", "spec", {"rules": [{"host": "other.example"}]}),
    ]
    for kind, name, field, value in damage:
        whole = api.get(kind, name, namespace)[field]
        assert api.patch(kind, name, namespace, {field: value}).get(field) != whole
        eventually(lambda: api.get(kind, name, namespace).get(field) == whole)  # noqa: B023
        api.delete(kind, name, namespace)
        eventually(lambda: api.get(kind, name, namespace))  # noqa: B023


@pytest.mark.parametrize("policy", ["Background", "Foreground"])
def test_redis_is_cleaned_up_before_the_cluster_goes(api, namespace, node, operator, pond, policy):
    operator()
    pond.start(gcsFaultToleranceOptions={"redisAddress": "redis:6379"})
    api.delete("RayCluster", "pond", namespace, propagationPolicy=policy)
    [cleaner] = eventually(lambda: pond.pods("redis-cleanup"))
    assert pond.get()
    assert pond.pods("head") == pond.pods("head", live=False) == []
    node.finish(cleaner)
    eventually(lambda: pond.get() is None)


def test_a_successor_of_the_same_name_gets_its_own_objects(api, namespace, operator, pond):
    operator()
    pond.start(rayVersion="2.61.0", enableInTreeAutoscaling=True)
    api.delete("RayCluster", "pond", namespace)
    uid = pond.start(rayVersion="2.61.0", enableInTreeAutoscaling=True)["metadata"]["uid"]

    def owners():
        kinds = ("Pod", "Service", "Secret", "ServiceAccount", "Role", "RoleBinding")
        return [
            each["metadata"]["ownerReferences"][0]["uid"]
            for kind in kinds
            for each in api.list(kind, namespace)
        ]

    eventually(lambda: owners() == [uid] * 8)


def test_an_unreadable_cluster_affects_only_itself(api, namespace, operator, pond):
    odd = pond_manifest(
        group(template=template(resources={"limits": {"cpu": "1e1.5"}})), metadata={"name": "odd"}
    )
    api.create(odd, namespace)
    operator()
    pond.start()
    [event] = eventually(lambda: pond.events("InvalidRayClusterSpec"))
    assert "limits.cpu" in event["message"]
