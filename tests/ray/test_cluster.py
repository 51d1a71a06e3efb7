"""RayClusters of real Ray."""

import shlex
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from rayreconcile.reconcile.cluster.pod import gcs_wait
from rayreconcile.testing.waiting import eventually
from tests.support.dev import PATIENCE, hurried, sample

WHERE_TASKS_RUN = """
    import ray, socket
    ray.init(logging_level="error", log_to_driver=False)
    print(ray.get(ray.remote(lambda: socket.gethostname()).remote()))
"""
TWO_BUSY_WORKERS = """
    import ray, socket
    ray.init(logging_level="error", log_to_driver=False)

    @ray.remote(num_cpus=1)
    class Tenant:
        def host(self):
            return socket.gethostname()

    tenants = [Tenant.remote(), Tenant.remote()]
    print(*ray.get([each.host.remote() for each in tenants]))
"""


@pytest.fixture
def pods(api, namespace):
    return lambda node_type: api.list("Pod", namespace, f"ray.io/node-type={node_type}")


@pytest.fixture
def start(api, namespace, pods):
    """Applies a cluster, waits until it is ready, and returns its head."""

    def start(cluster):
        api.apply(cluster, namespace)

        def ready():
            status = api.get("RayCluster", cluster["metadata"]["name"], namespace).get("status", {})
            assert status.get("state") == "ready", [pod["status"] for pod in api.list("Pod", namespace)]
            return True

        eventually(ready, timeout=PATIENCE, interval=0.5)
        return pods("head")[0]

    return start


def list_jobs(dashboard, token=None):
    """The HTTP status of a request that needs authentication, if anything does."""
    request = Request(f"{dashboard}/api/jobs/", headers={"Authorization": f"Bearer {token}"} if token else {})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return reply.status
    except HTTPError as error:
        return error.code


def finds_gcs_without_ray(dev, worker, *variables):
    script = 'python -c "$0" "$RAY_ADDRESS"; echo $?'
    return dev.run(worker, "env", *variables, "sh", "-c", script, gcs_wait.PROGRAM).strip() == "0"


def names(objects):
    return sorted(each["metadata"]["name"] for each in objects)


def test_a_cluster_that_says_nothing_of_auth_runs_a_task_and_needs_its_token(
    dev, api, namespace, start, pods
):
    head = start(sample("raycluster.yaml"))
    assert dev.python(head, WHERE_TASKS_RUN).split() == names(pods("worker"))
    assert "Ray runtime started" in dev.logs(head)
    [worker] = pods("worker")
    assert finds_gcs_without_ray(dev, worker)
    assert not finds_gcs_without_ray(dev, worker, "RAY_AUTH_TOKEN=another")

    dashboard, command = dev.expect(
        rf"Dashboard of {namespace}/demo: (\S+)\n  Its token: kubectl (.+)\n"
    ).groups()
    token = api.kubectl(*shlex.split(command))
    assert (list_jobs(dashboard), list_jobs(dashboard, token)) == (401, 200)
    assert token not in dev.output()


def test_a_cluster_with_auth_disabled_needs_no_token(dev, api, namespace, start, pods):
    cluster = sample("raycluster.yaml")
    cluster["spec"] = hurried(cluster["spec"]) | {"authOptions": {"mode": "disabled"}}
    head = start(cluster)
    assert dev.python(head, WHERE_TASKS_RUN).split() == names(pods("worker"))
    assert list_jobs(dev.expect(rf"Dashboard of {namespace}/demo: (\S+)\n  It asks for no token")[1]) == 200
    assert api.list("Secret", namespace) == []
    assert finds_gcs_without_ray(dev, *pods("worker"))


def test_the_autoscaler_takes_a_group_without_replicas_to_two_and_back(dev, api, namespace, start, pods):
    def replicas():
        return api.get("RayCluster", "autoscaling", namespace)["spec"]["workerGroupSpecs"][0].get("replicas")

    cluster = sample("raycluster-autoscaling.yaml")
    assert "replicas" not in cluster["spec"]["workerGroupSpecs"][0]
    head = start(cluster | {"spec": hurried(cluster["spec"])})
    assert (replicas(), pods("worker")) == (0, [])

    hosts = dev.python(head, TWO_BUSY_WORKERS).split()
    assert (replicas(), names(pods("worker"))) == (2, sorted(hosts))

    eventually(lambda: (replicas(), pods("worker")) == (0, []), timeout=PATIENCE, interval=0.5)
