"""RayServices of real Ray Serve."""

import json
import urllib.request

import pytest

from rayreconcile.manifests import load_yaml, read_documents
from rayreconcile.reconcile.observation import Answered
from rayreconcile.reconcile.service.queries import ServeReport
from rayreconcile.reconcile.service.serve.applied import recall
from rayreconcile.reconcile.service.state import ClusterView
from rayreconcile.testing.waiting import eventually
from tests.support.clusters import pond
from tests.support.dev import PATIENCE, SAMPLES
from tests.support.live_service import LiveGreeter
from tests.support.serve import PATH, Serve
from tests.support.services import DUPLICATES

ASK_DASHBOARD = f"""
import os
from urllib.request import HTTPError, Request, urlopen
url = "http://localhost:8265{PATH}"
try:
    raise SystemExit(f"HTTP {{urlopen(url).status}} without a token")
except HTTPError as refusal:
    assert refusal.code == 401, refusal
token = {{"Authorization": "Bearer " + os.environ["RAY_AUTH_TOKEN"]}}
print(urlopen(Request(url, headers=token)).read().decode())
"""


@pytest.fixture
def greeter(api, namespace):
    return LiveGreeter(api, namespace, timeout=PATIENCE)


def wait(check):
    return eventually(check, timeout=PATIENCE, interval=0.5)


def essentials(report):
    return report.model_dump(include={"applications", "target_capacity", "applied_config_id"})


def report_of(dev, cluster, config):
    """What real Ray says under this config, which is also what our stand-in says."""
    real = ServeReport.model_validate_json(dev.python(cluster.pods("head")[0], ASK_DASHBOARD))
    stand_in = Serve()
    stand_in.put(load_yaml(config) | {"config_id": real.applied_config_id})
    assert essentials(ServeReport.model_validate(stand_in.get())) == essentials(real)
    return real


def from_the_host(dev, namespace):
    address = dev.expect(rf"Ray Serve behind {namespace}/greeter-serve-svc\D+(127\.0\.0\.1:\d+)")[1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address}/", timeout=PATIENCE) as reply:
        return reply.read().decode()


def test_the_sample_answers_every_request_through_edits_and_an_upgrade(
    dev, api, namespace, greeter, start_client
):
    def hears(start):
        before = len(answers())
        wait(lambda: sum(line.startswith(start) for line in answers()[before:]) > 20)

    code, service = read_documents(SAMPLES / "rayservice.yaml")
    api.create(code, namespace)
    api.create(service, namespace)
    first = greeter.settled()
    answers = start_client()
    hears(f"Hello from {first}-head")
    assert from_the_host(dev, namespace).startswith("Hello")
    report = report_of(dev, greeter.cluster(first), service["spec"]["serveConfigV2"])

    greeter.edit(serveConfigV2=DUPLICATES)
    greeter.expect("ServeConfigApplied", "False", "ServeConfigRejected", saying="twin")

    # Ray must take back its own account of a config, which is all we have of one that KubeRay sent.
    told = json.loads(recall(ClusterView(pond(), serve=Answered(report)), None).text)
    config = json.dumps(told | {"target_capacity": 50}).replace("Hello", "Hi")
    greeter.edit(serveConfigV2=config)
    hears(f"Hi from {first}-head")
    assert (greeter.settled(), greeter.clusters()) == (first, [first])
    wait(lambda: report_of(dev, greeter.cluster(first), config))

    head = service["spec"]["rayClusterConfig"]["headGroupSpec"] | {"labels": {"release": "two"}}
    greeter.edit(rayClusterConfig={"headGroupSpec": head}, rayClusterDeletionDelaySeconds=5)
    greeter.expect("UpgradeInProgress", "True")
    second = greeter.role("pending")
    greeter.expect("ServeConfigApplied", "True", saying=second)
    dev.kill_operator()
    assert greeter.role("active") == first

    assert greeter.settled() == second
    wait(lambda: greeter.clusters() == [second] and not greeter.cluster(first).pods(live=False))
    hears(f"Hi from {second}-head")

    greeter.edit(serveConfigV2=config.replace("greeter:app", "absent:app"))
    greeter.expect("ServeConfigApplied", "False", "DeployFailed", saying="No module named 'absent'")
    hears(f"Hi from {second}-head")
    assert [line for line in answers() if not line.startswith(("Hello from", "Hi from"))] == []
    print(len(answers()), "requests")
