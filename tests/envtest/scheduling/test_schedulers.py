"""Gangs on a real API server, with the schedulers' real CRDs. No scheduler runs."""

import pytest

from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import pond_manifest
from tests.support.gangs import GANG
from tests.support.live_cluster import quiet

pytestmark = pytest.mark.usefixtures("neighbour_crds")

VOLCANO, COSCHEDULING = "PodGroup.scheduling.volcano.sh", "PodGroup.scheduling.x-k8s.io"


@pytest.fixture
def gang(api, namespace):
    """`gang()` is the members and CPUs of pond's Volcano PodGroup."""

    def size(name="pond"):
        spec = (api.get(VOLCANO, f"ray-{name}-pg", namespace) or {}).get("spec", {})
        return spec.get("minMember"), spec.get("minResources", {}).get("cpu")

    return size


def test_suspension_frees_the_gang_and_resuming_restores_it(
    api, namespace, node, operator, pond, gang, writes
):
    operator("--enable-batch-scheduler")
    pond.start()
    assert gang() == (3, "2")
    node.hold_deletions(namespace)
    pond.patch({"spec": {"suspend": True}})
    eventually(lambda: len(pond.pods(live=False)) == 3)
    consistently(lambda: gang() == (3, "2") and pond.get()["status"]["state"] != "suspended")
    node.release_deletions(namespace)
    pond.expect(state="suspended")
    eventually(lambda: gang() == (0, None))
    assert not api.get(VOLCANO, "ray-pond-pg", namespace)["spec"].get("minResources")

    before = len(quiet(writes))
    pond.patch({"spec": {"suspend": None}})
    pond.expect(state="ready")
    pond.expect_condition("RayClusterSuspended", "False")
    order = [each.resource for each in writes()[before:] if each.resource in ("podgroups", "pods")]
    assert (order, gang()) == (["podgroups", "pods", "pods", "pods"], (3, "2"))


def test_the_pod_group_follows_the_cluster_and_keeps_what_volcano_wrote(api, namespace, operator, pond, gang):
    def pod_group():
        return api.get(VOLCANO, "ray-pond-pg", namespace)

    operator("--batch-scheduler=volcano")
    pond.start(metadata={"labels": {"volcano.sh/queue-name": "day"}})
    api.patch(VOLCANO, "ray-pond-pg", namespace, {"status": {"phase": "Running"}, "spec": {"minMember": 9}})
    eventually(lambda: gang() == (3, "2"))
    pond.set_group(replicas=4)
    eventually(lambda: gang() == (5, "4"))
    for label, queue in (("night", "night"), (None, "default")):
        pond.patch({"metadata": {"labels": {"volcano.sh/queue-name": label}}})
        eventually(lambda: pod_group()["spec"]["queue"] == queue)  # noqa: B023
    assert pod_group()["status"] == {"phase": "Running"}
    api.delete(VOLCANO, "ray-pond-pg", namespace)
    eventually(lambda: gang() == (5, "4"))
    api.delete("RayCluster", "pond", namespace)
    eventually(lambda: pod_group() is None)


def test_a_refused_pod_group_stops_the_pods_and_is_reported(operator, pond):
    operator("--batch-scheduler=volcano")
    pond.create(metadata={"labels": {"volcano.sh/network-topology-mode": "firm"}})
    eventually(lambda: "firm" in pond.get().get("status", {}).get("reason", ""))
    assert not pond.pods()


def test_a_coscheduling_group_that_is_too_large_is_renewed_on_request(api, namespace, operator, pond):
    def members():
        return [each["spec"]["minMember"] for each in api.list(COSCHEDULING, namespace)]

    operator("--batch-scheduler=scheduler-plugins")
    pond.start(metadata={"labels": GANG})
    pond.set_group(replicas=1)
    eventually(lambda: pond.events("PodGroupTooLarge"))
    assert members() == [3]
    api.delete(COSCHEDULING, "pond", namespace)
    eventually(lambda: members() == [2])


@pytest.fixture
def tally(api, namespace):
    """`tally(**spec)` applies the job, and `tally.status()` reads it."""

    def apply(**spec):
        spec = {"entrypoint": "count", "jobId": "tally-1", "rayClusterSpec": pond_manifest()["spec"], **spec}
        api.apply(
            {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": "tally"}, "spec": spec},
            namespace,
        )

    apply.status = lambda: api.get("RayJob", "tally", namespace).get("status", {})
    return apply


def test_a_jobs_gang_is_held_only_while_it_runs(api, namespace, operator, dashboards, tally, gang):
    operator("--batch-scheduler=volcano", env=dashboards.env)
    for suspend, stage, size in (
        (False, "Running", (3, "2")),
        (True, "Suspended", (0, None)),
        (False, "Running", (3, "2")),
    ):
        tally(submissionMode="HTTPMode", shutdownAfterJobFinishes=True, suspend=suspend)
        eventually(lambda: (tally.status().get("jobDeploymentStatus"), gang("tally")) == (stage, size))  # noqa: B023
    assert len(api.list(VOLCANO, namespace)) == 1
    eventually(lambda: tally.status().get("jobStatus") == "RUNNING")
    dashboards.head(namespace, tally.status()["rayClusterName"]).finish("tally-1")
    eventually(lambda: gang("tally") == (0, None))
    assert tally.status()["jobDeploymentStatus"] == "Complete"


def test_a_job_that_the_scheduler_cannot_run_says_why_until_it_is_edited(operator, dashboards, tally, pond):
    operator("--batch-scheduler=kai-scheduler", env=dashboards.env)
    tally()
    eventually(
        lambda: "submissionMode" in tally.status().get("message", "") and pond.events("InvalidRayJobSpec")
    )
    tally(submissionMode="HTTPMode")
    eventually(lambda: tally.status()["jobDeploymentStatus"] == "Running")
