"""The operator behind a real admission webhook that refuses or rewrites what it creates."""

import json
import uuid

import pytest

from rayreconcile.control_plane.watch import Watch
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.admission import Webhook, denial, rewrite
from tests.support.clusters import group
from tests.support.live_cluster import quiet
from tests.support.live_job import LiveJob


@pytest.fixture
def webhook(api, namespace):
    with Webhook(api, namespace) as running:
        yield running


@pytest.fixture
def stages(api, namespace):
    """Every stage that a RayJob has been in."""
    seen = set()
    watch = Watch(
        api, "RayJob", lambda job, _: seen.add(job.get("status", {}).get("jobDeploymentStatus")), namespace
    )
    watch.start()
    yield seen
    watch.stop()


def count(writes, verb, resource):
    return sum((each.verb, each.resource) == (verb, resource) for each in writes)


def test_a_job_outlasts_a_denial_of_each_thing_that_it_needs(
    api, namespace, operator, dashboards, webhook, writes, stages
):
    closed = {"RayCluster": "rayclusters", "Pod": "pods", "Job": "jobs"}
    webhook.decide = lambda obj: denial(f"no {obj['kind']} today") if obj["kind"] in closed else None
    operator(env=dashboards.env)
    job = LiveJob(api, namespace, dashboards).create()

    for kind, resource in list(closed.items()):
        eventually(lambda: f"no {kind} today" in job.status().get("message", ""))  # noqa: B023
        eventually(lambda: count(writes(), "create", resource) >= 3)  # noqa: B023
        assert {each.code for each in writes() if each.resource == resource and each.verb == "create"} == {
            400
        }
        del closed[kind]

    job.run()
    assert "today" not in job.status().get("message", "")
    assert stages - {None} == {"Initializing", "Running"}


REWRITES = {
    "ray.io/cluster": {"op": "remove", "path": "/metadata/labels/ray.io~1cluster"},
    "ray.io/group": {"op": "replace", "path": "/metadata/labels/ray.io~1group", "value": "gpu"},
}


@pytest.mark.parametrize("label", REWRITES)
def test_creating_stops_when_a_webhook_changes_a_label(
    api, namespace, operator, pond, webhook, writes, label
):
    def change_workers(obj):
        is_worker = obj["metadata"].get("labels", {}).get("ray.io/node-type") == "worker"
        return rewrite(REWRITES[label]) if is_worker else None

    webhook.decide = change_workers
    operator()
    pond.create(group("GPU", replicas=3))

    eventually(lambda: f"label {label} " in json.dumps(pond.get().get("status")))
    made = count(quiet(writes), "create", "pods")
    assert made <= 1 + 3
    consistently(lambda: count(writes(), "create", "pods") == made, seconds=4)
    assert [pod["metadata"]["labels"]["ray.io/node-type"] for pod in api.list("Pod", namespace)] == ["head"]
    assert f"label {label} " in json.dumps(pond.get()["status"])


def test_a_new_request_id_in_each_refusal_is_no_news(operator, pond, webhook, writes):
    webhook.decide = lambda obj: denial(f"refused, request {uuid.uuid4()}") if obj["kind"] == "Pod" else None
    operator()
    pond.create(group(replicas=0))
    eventually(lambda: "refused, request" in json.dumps(pond.get().get("status")))
    first = pond.get()["status"]

    # Only tries that are ever further apart leave such a gap.
    settled = quiet(writes, seconds=4)
    assert count(settled, "create", "pods") >= 3
    assert pond.get()["status"] == first
    assert sum(each.resource == "rayclusters/status" for each in settled) <= 2

    webhook.decide = lambda obj: None
    pond.expect(state="ready")
