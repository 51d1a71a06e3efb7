"""Whole lives of a job in the simulator, where minutes cost nothing."""

import pytest

from rayreconcile.actions import Delete, StopJob, SubmitJob, WriteStatus
from rayreconcile_api.kubernetes import Job, Pod
from rayreconcile_api.v1 import RayCluster
from tests.support.clusters import created, pond_manifest, template
from tests.support.job_world import HEAD, JobWorld
from tests.support.jobs import SHARED


@pytest.fixture
def world():
    return JobWorld()


@pytest.mark.parametrize("ending", ["Complete", "Failed"])
def test_the_submitters_exit_does_not_decide_the_job(world, ending):
    world.start(backoffLimit=1)
    condition = {"type": ending, "status": "True", "reason": "BackoffLimitExceeded"}
    world.patch(world.get(Job, "tally"), {"status": {"conditions": [condition]}}, status=True)
    world.wait(3600)
    assert world.summary == ("Running", "RUNNING", "", 0)

    world.finish_job(world.job)
    world.settle()
    assert (world.summary, world.job.status.succeeded) == (("Complete", "SUCCEEDED", "", 0), 1)
    assert len(created(world.effects, "RayCluster")) == 1
    [deletion] = world.sent(Delete)
    before = world.effects[: world.effects.index(deletion)]
    assert "Complete" in [
        each.status.get("jobDeploymentStatus") for each in before if isinstance(each, WriteStatus)
    ]


@pytest.mark.parametrize("lost", [Pod, RayCluster])
@pytest.mark.parametrize("retries", [0, 1])
def test_a_new_head_runs_the_job_only_as_a_counted_retry(world, lost, retries):
    world.start(submissionMode="HTTPMode", backoffLimit=retries)
    world.delete(world.all(lost, HEAD if lost is Pod else {})[0])
    world.wait(600)
    assert world.summary == (
        ("Running", "RUNNING", "", 1) if retries else ("Failed", "FAILED", "AppFailed", 1)
    )
    addresses = [each.query.endpoint.address for each in world.sent(SubmitJob)]
    assert len(addresses) == len(set(addresses)) == 1 + retries
    assert len(world.all(RayCluster)) == retries


def test_a_job_that_was_submitted_but_never_seen_is_not_submitted_to_a_new_head(world):
    world.start(submissionMode="HTTPMode")
    world.patch(world.job, {"status": {"jobStatus": None}}, status=True)
    world.delete(world.all(Pod, HEAD)[0])
    world.wait(600)
    assert (world.summary, len(world.sent(SubmitJob))) == (("Failed", "FAILED", "AppFailed", 1), 1)


def test_a_deadline_stops_the_job_and_spares_the_shared_cluster(world):
    world.apply(pond_manifest())
    world.start(submissionMode="HTTPMode", activeDeadlineSeconds=15, **SHARED)
    pods = world.all(Pod)
    world.wait(14)
    assert world.sent(StopJob) == []
    world.wait(1)
    assert len(world.sent(StopJob)) == 1
    assert world.summary == ("Failed", "STOPPED", "DeadlineExceeded", 1)
    assert world.all(Pod) == pods


@pytest.mark.parametrize("retries", [0, 1])
@pytest.mark.parametrize("how", ["delete", "fail_pod"])
def test_a_sidecars_head_that_was_never_seen_to_run_is_not_replaced(world, how, retries):
    world.hold_pods(starting=True)
    world.start(submissionMode="SidecarMode", backoffLimit=retries)
    getattr(world, how)(*world.all(Pod, HEAD))
    world.hold_pods()
    world.wait(600)
    assert world.summary == (
        ("Running", "RUNNING", "", 1) if retries else ("Failed", "FAILED", "AppFailed", 1)
    )
    heads = [each["metadata"]["labels"] for each in created(world.effects, "Pod")]
    clusters = [each["ray.io/cluster"] for each in heads if HEAD.items() <= each.items()]
    assert len(clusters) == len(set(clusters)) == 1 + retries
    [warning] = [each.message for each in world.events if each.type == "Warning"]
    assert ("exit code 1" in warning) == (how == "fail_pod")


@pytest.mark.parametrize("mode", ["K8sJobMode", "SidecarMode"])
def test_a_head_that_always_fails_is_retried_with_pauses_and_named_as_the_cause(world, mode):
    pod = {"restartPolicy": "Never", "initContainers": [{"name": "fetch", "image": "fetch:one"}]}
    cluster = {"headGroupSpec": {"template": template(pod)}, "workerGroupSpecs": []}
    world.hold_pods(starting=True)
    world.start(cluster=cluster, preRunningDeadlineSeconds=120, submissionMode=mode)
    for _ in range(120):
        heads = world.all(Pod, HEAD)
        world.wait(1)
        for head in heads if world.all(RayCluster) else ():
            world.fail_pod(head, container="fetch", exit_code=7)
        world.settle()
        assert "fetch" in world.job.status.message
        assert "exit code 7" in world.job.status.message
    assert world.summary == ("Failed", "", "PreRunningDeadlineExceeded", 1)
    assert (len(created(world.effects, "Pod")), created(world.effects, "Job")) == (5, [])


@pytest.mark.parametrize("mode", ["K8sJobMode", "HTTPMode", "SidecarMode", "InteractiveMode"])
def test_suspension_waits_for_the_last_pod_and_resuming_reads_the_spec_anew(world, mode):
    world.start(submissionMode=mode, activeDeadlineSeconds=100)
    active, first = world.summary, world.job.status.ray_cluster_name
    world.hold_pods(stopping=True)
    world.patch(world.job, {"spec": {"suspend": True}})
    world.wait(29)
    assert world.summary[0] == "Suspending"
    world.hold_pods()
    world.wait(1000)
    assert (world.summary, world.all(Pod)) == (("Suspended", "", "", 0), [])

    world.patch(world.job, {"spec": {"suspend": False, "rayClusterSpec": {"workerGroupSpecs": []}}})
    world.wait(99)
    [cluster] = world.all(RayCluster)
    assert (world.summary, cluster.spec.worker_group_specs) == (active, ())
    assert cluster.name != first


@pytest.mark.parametrize("mode", ["K8sJobMode", "HTTPMode", "SidecarMode"])
def test_failures_are_retried_to_the_limit_and_never_shown_as_failed_before(world, mode):
    world.start(submissionMode=mode, backoffLimit=2)
    for _ in range(3):
        world.finish_job(world.job, "FAILED", "out of luck")
        world.wait(60)
    assert world.summary == ("Failed", "FAILED", "AppFailed", 3)
    assert len(created(world.effects, "RayCluster")) == 3
    stored = [each.status for each in world.sent(WriteStatus)]
    assert {each["failed"] for each in stored if each.get("jobDeploymentStatus") == "Failed"} == {3}
    assert [each.reason for each in world.events if each.type == "Warning"] == [
        "Retrying",
        "Retrying",
        "Failed",
    ]
