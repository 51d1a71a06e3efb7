import pytest

from rayreconcile.testing.waiting import consistently, eventually


def pod(name="p", **spec):
    spec = {"containers": [{"name": "main", "image": "none"}], **spec}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": {"app": "a"}},
        "spec": spec,
    }


@pytest.fixture
def status(api, namespace):
    return lambda name="p": api.get("Pod", name, namespace)["status"]


def conditions(status):
    return {each["type"]: each for each in status.get("conditions", [])}


def test_a_pod_becomes_a_ready_endpoint_and_goes_when_deleted(api, namespace, status):
    spec = {"selector": {"app": "a"}, "ports": [{"port": 80}]}
    api.create({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "s"}, "spec": spec}, namespace)
    api.create(pod(initContainers=[{"name": "init", "image": "none"}]), namespace)

    def ready_addresses():
        endpoints = [each for s in api.list("EndpointSlice", namespace) for each in s["endpoints"] or []]
        return [each["addresses"][0] for each in endpoints if each["conditions"]["ready"]]

    assert eventually(ready_addresses) == [status()["podIP"]]
    assert status()["initContainerStatuses"][0]["state"]["terminated"]["exitCode"] == 0
    api.delete("Pod", "p", namespace)
    eventually(lambda: api.get("Pod", "p", namespace) is None)


def test_held_pods_wait_until_released(api, node, namespace, status):
    node.hold(namespace, unschedulable="no GPU")
    api.create(pod(), namespace)
    assert eventually(lambda: conditions(status()).get("PodScheduled"))["message"] == "no GPU"
    assert status()["phase"] == "Pending"
    node.release(namespace)
    eventually(lambda: status()["phase"] == "Running")


def test_a_gated_pod_waits_for_its_gate(api, namespace, status):
    api.create(pod(schedulingGates=[{"name": "quota"}]), namespace)
    consistently(lambda: status()["phase"] == "Pending", seconds=0.3)
    api.patch("Pod", "p", namespace, [{"op": "remove", "path": "/spec/schedulingGates"}])
    eventually(lambda: status()["phase"] == "Running")


def test_held_deletions_stay_terminating(api, node, namespace, status):
    node.hold_deletions(namespace)
    api.create(pod(), namespace)
    eventually(lambda: status()["phase"] == "Running")
    api.delete("Pod", "p", namespace)
    consistently(lambda: api.get("Pod", "p", namespace), seconds=0.3)
    node.release_deletions(namespace)
    eventually(lambda: api.get("Pod", "p", namespace) is None)


@pytest.mark.parametrize(
    ("policy", "container", "code", "phase"),
    [
        ("Never", "main", 0, "Succeeded"),
        ("Never", "main", 3, "Failed"),
        ("Never", "init", 3, "Failed"),
        ("Always", "main", 0, "Running"),
        ("Always", "init", 3, "Pending"),
    ],
)
def test_an_exit_follows_the_restart_policy(api, node, namespace, status, policy, container, code, phase):
    node.hold(namespace)
    created = api.create(
        pod(restartPolicy=policy, initContainers=[{"name": "init", "image": "none"}]), namespace
    )
    node.exit_container(created, container, code)
    assert status()["phase"] == phase
    assert conditions(status())["Ready"]["status"] == "False"


def test_a_crashed_container_can_run_again(api, node, namespace, status):
    created = api.create(pod(), namespace)
    node.exit_container(created, "main", 137, reason="OOMKilled")
    node.run(created)
    [main] = status()["containerStatuses"]
    assert (main["ready"], main["restartCount"], list(main["state"])) == (True, 1, ["running"])
    assert main["lastState"]["terminated"]["reason"] == "OOMKilled"


def test_a_hook_completes_a_job_whose_pod_is_then_collected(api, node, namespace):
    node.on_new_pod(namespace, node.finish)
    spec = {"template": {"spec": pod(restartPolicy="Never")["spec"]}}
    api.create({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "j"}, "spec": spec}, namespace)
    eventually(lambda: api.get("Job", "j", namespace)["status"].get("succeeded"))
    api.delete("Job", "j", namespace)
    eventually(lambda: not api.list("Pod", namespace))
