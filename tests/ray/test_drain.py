"""Real work outlasts the removal of its worker."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

from rayreconcile.manifests import read_documents
from rayreconcile.reconcile.cluster.serve_replicas import ServeReplicas
from rayreconcile.testing.waiting import eventually
from tests.ray.test_service import ASK_DASHBOARD
from tests.support.dev import PATIENCE, SAMPLES, hurried, sample
from tests.support.live_cluster import LivePond
from tests.support.live_service import LiveGreeter
from tests.support.options import options

GRACE = 10 * PATIENCE
"""No wait of a test is that long, so each pod that goes has ended by itself."""

# Each group has one of the ways in which a pod learns that it is to drain.
CONTAINERS = {
    "rolled": {},
    "shrunk": {"lifecycle": {"preStop": {"exec": {"command": ["true"]}}}},
    "evicted": {"command": ["bash", "-c", "trap '' TERM; eval $KUBERAY_GEN_RAY_START_CMD; exit # ray start"]},
}
DRIVER = """
    import json, os, pathlib, socket, time, ray
    ray.init(logging_level="error", log_to_driver=False, namespace="test")

    @ray.remote(max_retries=0, num_cpus=0)
    def work(seconds):
        pathlib.Path("/tmp/working").touch()
        time.sleep(seconds)
        return socket.gethostname()

    @ray.remote(num_cpus=0)
    class Tenant:
        def host(self):
            return socket.gethostname()

    tasks = {name: work.options(resources={name: 1}).remote(60) for name in ("rolled", "shrunk", "evicted")}
    while not os.path.exists("/tmp/replaced"):
        time.sleep(0.2)
    replaced = ("rolled", "evicted")
    tenants = {name: Tenant.options(resources={name: 1}, lifetime="detached").remote() for name in replaced}
    later = {name: ray.get(each.host.remote()) for name, each in tenants.items()}
    print(json.dumps([{name: ray.get(each) for name, each in tasks.items()}, later]))
"""


def wait(check):
    return eventually(check, timeout=PATIENCE, interval=0.5)


def name_of(pod):
    return pod["metadata"]["name"]


def test_a_minutes_task_survives_a_roll_a_scale_down_and_an_eviction(dev, api, namespace):
    def workers(live=True):
        return {pod["metadata"]["labels"]["ray.io/group"]: pod for pod in pond.pods("worker", live=live)}

    def holds(kind):
        conditions = pond.get().get("status", {}).get("conditions", ())
        return any((each["type"], each["status"]) == (kind, "True") for each in conditions)

    cluster = sample("raycluster.yaml")
    cluster["metadata"] |= options(rolling_update="1")
    cluster["spec"] = spec = hurried(cluster["spec"])
    usual = spec["workerGroupSpecs"].pop()
    for name, container in CONTAINERS.items():
        group = deepcopy(usual) | {
            "groupName": name,
            "replicas": 1,
            "minReplicas": 0,
            "resources": {name: "9"},
        }
        group["template"]["spec"]["terminationGracePeriodSeconds"] = GRACE
        group["template"]["spec"]["containers"][0] |= container
        spec["workerGroupSpecs"].append(group)
    api.create(cluster, namespace)
    pond = LivePond(api, namespace, name_of(cluster))
    wait(lambda: holds("Ready") and holds("WorkersCanDrain"))
    [head], first = pond.pods("head"), workers()

    with ThreadPoolExecutor() as threads:
        driver = threads.submit(dev.python, head, DRIVER)
        try:
            for pod in first.values():
                dev.run(
                    pod, "timeout", str(PATIENCE), "sh", "-c", "until [ -e /tmp/working ]; do sleep 0.2; done"
                )
            pond.patch(
                [
                    {"op": "add", "path": "/spec/workerGroupSpecs/0/labels", "value": {"release": "two"}},
                    {"op": "add", "path": "/spec/workerGroupSpecs/1/replicas", "value": 0},
                ]
            )
            evicted = name_of(first["evicted"])
            eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": evicted}}
            api.request("POST", f"{api.path('Pod', namespace=namespace)}/{evicted}/eviction", eviction)
            wait(lambda: workers(live=False).keys() == CONTAINERS.keys() and len(workers()) == 2)
            dev.kill_operator()
            wait(lambda: holds("WorkersReady") and pond.get()["status"]["readyWorkerReplicas"] == 2)
        finally:
            dev.run(head, "touch", "/tmp/replaced")
        finished, later = json.loads(driver.result())

    assert finished == {name: name_of(pod) for name, pod in first.items()}
    assert later == {name: name_of(pod) for name, pod in workers().items()}
    api.kubectl(
        "wait", "-n", namespace, "raycluster", pond.name, "--for=condition=PodsUpToDate", "--timeout=5m"
    )
    wait(lambda: not workers(live=False))
    assert name_of(pond.pods("head")[0]) == name_of(head)

    # The tenants would keep both workers for their whole grace period.
    began = time.monotonic()
    pond.patch({"spec": {"suspend": True}})
    eventually(lambda: holds("RayClusterSuspended"), timeout=50)  # A raylet gives its head up after 60 s.
    print(f"suspended in {time.monotonic() - began:.1f} s")


def test_a_services_workers_roll_in_place_and_no_request_fails(dev, api, namespace, start_client):
    """One of the two workers has no replica, and so is never Ready."""
    code, service = read_documents(SAMPLES / "rayservice.yaml")
    config = service["spec"]["rayClusterConfig"]
    head = config["headGroupSpec"]
    head["template"]["spec"]["containers"][0]["env"].append(
        {"name": "RAY_SERVE_PROXY_MIN_DRAINING_PERIOD_S", "value": "5"}  # Otherwise 30.
    )
    group = {"groupName": "workers", "replicas": 2, "template": deepcopy(head["template"])}
    group["template"]["spec"]["terminationGracePeriodSeconds"] = GRACE
    head["rayStartParams"], config["workerGroupSpecs"] = {"num-cpus": "0"}, [group]
    service["metadata"] |= options(rolling_update="1")
    api.create(code, namespace)
    api.create(service, namespace)
    greeter = LiveGreeter(api, namespace, timeout=PATIENCE)
    cluster = greeter.cluster(greeter.settled())
    wait(lambda: cluster.get()["status"].get("readyWorkerReplicas") == 1)
    before, leader = cluster.uids("worker"), cluster.uids("head")
    replicas = ServeReplicas.model_validate_json(dev.python(cluster.pods("head")[0], ASK_DASHBOARD))
    assert sum(replicas.runs_on(pod["status"]["podIP"]) for pod in cluster.pods("worker")) == 1
    assert replicas.shortfall(staying=()) == "Serve runs 0 of the 1 replicas of hello/Greeter"
    answers = start_client()
    wait(lambda: len(answers()) > 20)

    greeter.edit(rayClusterConfig={"workerGroupSpecs": [group | {"labels": {"release": "two"}}]})
    api.kubectl(
        "wait", "-n", namespace, "rayservice", "greeter", "--for=condition=PodsUpToDate", "--timeout=5m"
    )
    wait(lambda: not cluster.pods(live=False))
    assert (greeter.clusters(), cluster.uids("head")) == ([cluster.name], leader)
    assert (len(cluster.uids("worker")), cluster.uids("worker") & before) == (2, set())
    new = {f"Hello from {name_of(pod)}" for pod in cluster.pods("worker")}
    wait(lambda: new.issuperset(answers()[-20:]))
    assert [line for line in answers() if not line.startswith("Hello from")] == []
    print(len(answers()), "requests")
