"""What keeps a cluster of real Ray awake, and Ray's own idle termination."""

import pytest

from rayreconcile.testing.waiting import consistently, eventually
from tests.support.dev import PATIENCE, hurried, sample
from tests.support.expiry import wake_as_advised
from tests.support.live_cluster import LivePond
from tests.support.options import options

TIMEOUT = 3
"""Seconds."""

# It leaves a detached actor and an application without a replica, and stays connected until told otherwise.
CLIENT = """
import os, time, ray
from ray import serve
ray.init("ray://localhost:10001", namespace="mine")
ray.remote(type("Keeper", (), {})).options(name="keeper", lifetime="detached").remote()
scaled_to_zero = {"min_replicas": 0, "initial_replicas": 0, "max_replicas": 1}
serve.start(proxy_location="Disabled")
serve.run(serve.deployment(lambda request: "hello", name="hello", autoscaling_config=scaled_to_zero).bind())
open("/tmp/connected", "w")
while not os.path.exists("/tmp/disconnect"):
    time.sleep(0.1)
ray.shutdown()
"""
START_THE_CLIENT = """
cat >/tmp/client.py
python /tmp/client.py >/tmp/client.log 2>&1 &
until [ -e /tmp/connected ]; do
    kill -0 $! || { tail -n 30 /tmp/client.log /tmp/ray/session_latest/logs/ray_client* >&2; exit 1; }
    sleep 0.1
done
"""
END_THE_ACTOR = """
    import ray
    ray.init(namespace="mine")
    ray.kill(ray.get_actor("keeper"))
"""
# Serve's controller stays.
SWAP_THE_APPLICATION_FOR_A_JOB = """
    import json, os
    from urllib.request import Request, urlopen

    def ask(method, path, body=None):
        headers = {"Authorization": "Bearer " + os.environ["RAY_AUTH_TOKEN"]}
        data = body and json.dumps(body).encode()
        return urlopen(Request("http://localhost:8265" + path, data, headers, method=method)).read()

    ask("POST", "/api/jobs/", {"entrypoint": "until [ -e /tmp/done ]; do sleep 0.1; done"})
    from ray import serve
    serve.delete("default")
    assert not json.loads(ask("GET", "/api/serve/applications/"))["applications"]
"""


def head_alone(name, **fields):
    cluster = sample(name)
    cluster["spec"]["workerGroupSpecs"][0]["replicas"] = 0
    return cluster | {"metadata": {"name": "pond"}, "spec": hurried(cluster["spec"]) | fields}


@pytest.fixture
def pond(api, namespace):
    return LivePond(api, namespace, patience=PATIENCE)


def test_each_kind_of_use_keeps_a_cluster_awake_and_it_sleeps_after_the_last(dev, api, namespace, pond):
    def expect_use(message):
        pond.expect_condition("Expiring", "False", reason="InUse", message=message)

    cluster = head_alone("raycluster.yaml")
    # With gRPC's fork handlers, Ray's server for a client sometimes crashes as it starts.
    no_fork_handlers = {"name": "GRPC_ENABLE_FORK_SUPPORT", "value": "0"}
    cluster["spec"]["headGroupSpec"]["template"]["spec"]["containers"][0]["env"] = [no_fork_handlers]
    api.create(cluster, namespace)
    pond.expect(state="ready")
    [head] = pond.pods()
    dev.run(head, "sh", "-c", START_THE_CLIENT, stdin=CLIENT)
    pond.patch({"metadata": options(idle_timeout=f"{TIMEOUT}s")})
    expect_use("A client is connected")
    dev.run(head, "touch", "/tmp/disconnect")
    expect_use("A detached actor is alive")
    dev.python(head, END_THE_ACTOR)
    expect_use("A Serve application is deployed")

    dev.python(head, SWAP_THE_APPLICATION_FOR_A_JOB)
    expect_use("A job is running")
    consistently(lambda: pond.uids() == {head["metadata"]["uid"]}, seconds=2 * TIMEOUT)
    assert pond.events("ExpiresSoon") == []
    dev.run(head, "touch", "/tmp/done")
    pond.expect_condition("RayClusterSuspended", "True", reason="RayClusterIdleSuspended")
    assert (pond.pods(), len(pond.events("ExpiresSoon"))) == ([], 1)


def test_rays_autoscaler_suspends_its_cluster_or_deletes_it(api, namespace, pond):
    fields = {"autoscalerOptions": {"version": "v2"}, "idleTerminationOptions": {"timeoutSeconds": 0}}
    api.create(head_alone("raycluster-autoscaling.yaml", **fields), namespace)
    pond.expect_condition("RayClusterSuspended", "True", reason="RayClusterIdleSuspended")
    assert (pond.get()["spec"]["idleSuspend"], pond.pods()) == (True, [])

    pond.patch({"spec": {"idleTerminationOptions": {"policy": "Delete"}}})
    wake_as_advised(pond)
    eventually(lambda: pond.get() is None, timeout=PATIENCE, interval=0.5)
    eventually(lambda: pond.events("DeletedIdleRayCluster"))
