"""In this folder, `api` and `namespace` belong to a `rayreconcile dev` that really runs its pods."""

import subprocess
import sys

import pytest

from rayreconcile.testing.waiting import eventually
from tests.support.dev import PATIENCE, Dev
from tests.support.side_by_side import SharedDev, hosts_directory

ISOLATE = """
from rayreconcile.dev import linux, supervisor
try:
    supervisor._isolate()
    linux.fork_and_supervise()
    linux.unshare("mnt")
    linux.mount("proc", "/proc")
except OSError as error:
    print(error)
"""


@pytest.fixture(scope="session")
def linux_namespaces():
    if refusal := subprocess.check_output([sys.executable, "-c", ISOLATE], text=True):
        pytest.skip(f"this host does not allow the Linux namespaces that pods need: {refusal}")


@pytest.fixture(scope="session")
def dev(request, linux_namespaces, tmp_path_factory):
    hosts = hosts_directory(request.config)
    with SharedDev(hosts) if hosts else Dev(tmp_path_factory.mktemp("dev") / "dev.log") as running:
        running.expect("KUBECONFIG")
        yield running


@pytest.fixture(scope="session")
def api(dev):
    return dev.api


@pytest.fixture
def namespace(dev, api, show_on_failure):
    show_on_failure(dev.log)
    show_on_failure(dev.operator_log)
    created = api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"generateName": "test-"}})
    name = created["metadata"]["name"]
    eventually(lambda: api.get("ServiceAccount", "default", name))
    yield name
    # Ray would take up to 30 s of the next test's processors to shut down in good order.
    for kind in ("RayCronJob", "RayService", "RayJob", "RayCluster", "Job"):
        api.request("DELETE", api.path(kind, namespace=name), {"propagationPolicy": "Background"})
    api.request("DELETE", api.path("Pod", namespace=name), {"gracePeriodSeconds": 0})
    api.delete("Namespace", name)


@pytest.fixture
def wait_for_pod(api, namespace):
    """`wait_for_pod(name, "Succeeded")` returns the pod once it is in that phase, or "Ready"."""

    def wait(name, state):
        def reached():
            pod = api.get("Pod", name, namespace)
            true = [each["type"] for each in pod["status"].get("conditions", []) if each["status"] == "True"]
            assert state in (pod["status"]["phase"], *true), pod["status"]
            return pod

        return eventually(reached, timeout=PATIENCE, interval=0.1)

    return wait


@pytest.fixture
def toolbox(api, namespace, wait_for_pod):
    """An idle pod, for `dev.run` and `dev.python` inside the cluster's network."""
    container = {"name": "main", "image": "ignored", "command": ["sleep", "infinity"]}
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "toolbox"},
        "spec": {"containers": [container]},
    }
    api.create(pod, namespace)
    return wait_for_pod("toolbox", "Ready")


# One line for each request, which makes a new connection and is never repeated.
CLIENT = """
import time
from urllib.request import urlopen
while True:
    try:
        print(urlopen("http://greeter-serve-svc:8000/", timeout=60).read().decode(), flush=True)
    except Exception as error:
        print("FAILED", repr(error), flush=True)
    time.sleep(0.05)
"""


@pytest.fixture
def start_client(dev, api, namespace, wait_for_pod):
    """Starts continuous requests, and returns a function that lists the answers so far."""

    def start():
        container = {"name": "main", "image": "ignored", "command": ["python", "-c", CLIENT]}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "client"}}
        api.create(pod | {"spec": {"containers": [container]}}, namespace)
        pod = wait_for_pod("client", "Ready")
        return lambda: dev.logs(pod).splitlines()

    return start
