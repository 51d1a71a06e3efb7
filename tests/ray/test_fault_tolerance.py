"""GCS fault tolerance, with real Ray and a real Valkey."""

import pytest

from rayreconcile.control_plane.programs import program
from rayreconcile.manifests import read_documents
from rayreconcile.testing.waiting import eventually
from tests.support.dev import PATIENCE, SAMPLES
from tests.support.live_service import LiveGreeter

PASSWORD = "open-sesame"
COUNT = """
    import ray
    ray.init(namespace="test", logging_level="error", log_to_driver=False)

    @ray.remote(num_cpus=0, resources={"worker": 1})
    class Counter:
        count = 0

        def next(self):
            self.count += 1
            return self.count

    counter = Counter.options(name="counter", lifetime="detached", get_if_exists=True).remote()
    print(ray.get(counter.next.remote()))
"""


@pytest.fixture
def valkey(dev, api, namespace, wait_for_pod):
    """Starts the Service `valkey`, and returns a function that runs one command on it."""
    container = {
        "name": "main",
        "image": "ignored",
        "command": ["/valkey/bin/valkey-server", "--save", "", "--requirepass", PASSWORD],
        "volumeMounts": [{"name": "valkey", "mountPath": "/valkey", "readOnly": True}],
    }
    volume = {"name": "valkey", "hostPath": {"path": str(program("valkey-server").parents[1])}}
    common = {"apiVersion": "v1", "metadata": {"name": "valkey", "labels": {"app": "valkey"}}}
    api.create(common | {"kind": "Pod", "spec": {"containers": [container], "volumes": [volume]}}, namespace)
    service = {"selector": {"app": "valkey"}, "ports": [{"port": 6379}]}
    api.create(common | {"kind": "Service", "spec": service}, namespace)
    pod = wait_for_pod("valkey", "Ready")
    return lambda *command: dev.run(pod, "/valkey/bin/valkey-cli", "-a", PASSWORD, *command).split()


def wait(check):
    return eventually(check, timeout=PATIENCE, interval=0.5)


@pytest.mark.lengthy
def test_a_service_with_a_fixed_storage_namespace_upgrades_and_then_outlives_its_head(
    dev, api, namespace, valkey, start_client
):
    def hears(start):
        before = len(answers())
        wait(lambda: sum(line.startswith(start) for line in answers()[before:]) > 10)

    def storage_namespaces():
        return {key.removeprefix("RAY").partition("@")[0] for key in valkey("keys", "*")}

    greeter = LiveGreeter(api, namespace, timeout=PATIENCE)
    code, service = read_documents(SAMPLES / "rayservice.yaml")
    config = service["spec"]["rayClusterConfig"]
    config["gcsFaultToleranceOptions"] = {
        "redisAddress": "valkey:6379",
        "redisPassword": {"value": PASSWORD},
        "externalStorageNamespace": "shop",
    }
    config["headGroupSpec"]["template"]["spec"]["terminationGracePeriodSeconds"] = 1
    api.create(code, namespace)
    api.create(service, namespace)
    first = greeter.settled()
    answers = start_client()
    hears(f"Hello from {first}-head")
    valkey("hset", "RAYshopping@KV", "whose", "another's")
    assert storage_namespaces() == {"shop", "shopping"}

    # The new cluster serves from a worker, which can outlive the head.
    head = config["headGroupSpec"] | {"resources": {"CPU": "0"}}
    worker = {"groupName": "small", "replicas": 1, "template": head["template"], "resources": {"worker": "1"}}
    greeter.edit(
        rayClusterConfig={"headGroupSpec": head, "workerGroupSpecs": [worker]},
        rayClusterDeletionDelaySeconds=2,
    )
    greeter.expect("UpgradeInProgress", "True")
    second = greeter.cluster(greeter.role("pending"))
    assert greeter.settled() == second.name
    hears(f"Hello from {second.name}-small")
    [worker], [old_head] = second.pods("worker"), second.pods("head")
    assert dev.python(old_head, COUNT).split() == ["1"]
    wait(lambda: greeter.clusters() == [second.name])
    assert storage_namespaces() == {f"shop-{namespace}-{second.name}", "shopping"}
    assert [line for line in answers() if not line.startswith("Hello from")] == []

    api.delete("Pod", old_head["metadata"]["name"], namespace)
    wait(lambda: second.uids("head") - {old_head["metadata"]["uid"]})
    hears(f"Hello from {second.name}-small")
    wait(lambda: second.expect_condition("HeadPodReady", "True"))
    assert dev.python(second.pods("head")[0], COUNT).split() == ["2"]
    assert greeter.settled() == second.name
    hears(f"Hello from {second.name}-small")
    [survivor] = second.pods("worker")
    assert survivor["metadata"]["uid"] == worker["metadata"]["uid"]
    assert survivor["status"]["containerStatuses"][0]["restartCount"] == 0
    assert [line for line in answers() if not line.startswith("Hello from")] == []
