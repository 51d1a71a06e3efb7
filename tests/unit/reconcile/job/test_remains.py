"""What a job leaves: its submitter's log stays, and none of its pods runs on."""

import pytest

from rayreconcile import Job, Pod, RayCluster
from tests.support.hostile import World, running_job
from tests.support.jobs import tally_manifest

ENDINGS = {
    "the head is evicted": lambda world: world.evict_pod(world.pod("head")),
    "the cluster is deleted": lambda world: world.delete(world.cluster),
    "the deadline passes": lambda world: world.patch(world.job, {"spec": {"activeDeadlineSeconds": 1}}),
}


@pytest.mark.parametrize("end", ENDINGS.values(), ids=list(ENDINGS))
@pytest.mark.parametrize("shutdown", [True, False])
def test_the_submitters_pod_ends_with_the_job_and_stays(end, shutdown):
    world = running_job(shutdownAfterJobFinishes=shutdown).wait(5)
    submitter, clusters = world.pod("submitter"), world.all(RayCluster)
    end(world)
    assert world.wait(10).stage == ("Failed", 1)
    [pod] = world.wait(600).pods("submitter")
    assert (pod.uid, pod.terminating, pod.status.phase in ("Failed", "Succeeded")) == (
        submitter.uid,
        False,
        True,
    )
    kept = not shutdown and end is not ENDINGS["the cluster is deleted"]
    assert [each.uid for each in world.all(RayCluster)] == [each.uid for each in clusters if kept]


def test_a_submitter_that_never_started_is_called_off():
    world = World()
    world.leave_unschedulable(
        lambda pod: None if "ray.io/cluster" in pod["metadata"]["labels"] else "no room"
    )
    world.start(tally_manifest(preRunningDeadlineSeconds=60)).wait(60)
    assert (world.stage, world.all(Pod), world.get(Job, "tally").spec.suspend) == (("Failed", 1), [], True)


@pytest.mark.parametrize(("mode", "role"), [("K8sJobMode", "submitter"), ("SidecarMode", "head")])
def test_a_job_that_outlives_its_submitter_says_so_until_it_ends(mode, role):
    world = running_job(mode)
    world.fail_pod(world.pod(role), container="ray-job-submitter", exit_code=0)
    assert world.wait(600).stage == ("Running", 0)
    assert world.job.status.message.startswith(
        "Note from the operator: The submitter has ended while Ray runs the job on"
    )

    world.finish_job(world.job, message="done")
    assert (world.wait(1).stage, world.job.status.message) == (("Complete", 0), "done")


def sidecar_ahead_of_its_workers():
    world = World()
    world.leave_unschedulable(lambda pod: world.hold_pods(starting=True) if world.all(Pod)[0].ready else None)
    world.start(tally_manifest(submissionMode="SidecarMode"))
    world.leave_unschedulable(None)
    world.finish_job(world.job)
    assert (world.wait(1).stage, world.cluster.status.state) == (("Running", 0), "")
    return world


def test_a_sidecars_job_ends_only_once_its_cluster_was_seen_ready():
    world = sidecar_ahead_of_its_workers()
    world.hold_pods()
    assert (world.wait(1).stage, world.job.status.ray_cluster_status.state) == (("Complete", 0), "ready")


def test_but_waits_for_that_a_minute_at_most():
    world = sidecar_ahead_of_its_workers()
    assert (world.wait(58).stage, world.wait(1).stage) == (("Running", 0), ("Complete", 0))


HOPELESS = {
    "a worker has no node": lambda world: world.leave_unschedulable(lambda _: "no room"),
    "workers are refused": lambda world: (
        world.admit_with(lambda how, _: "no" if how == "CREATE" else None),
        world.delete(world.pod("worker")),
    ),
    "the job is suspended": lambda world: world.patch(world.job, {"spec": {"suspend": True}}),
}


@pytest.mark.parametrize("change", HOPELESS.values(), ids=list(HOPELESS))
def test_and_not_at_all_where_it_cannot_be(change):
    world = sidecar_ahead_of_its_workers()
    change(world)
    assert world.wait(1).stage == ("Complete", 0)


@pytest.mark.parametrize("line", ["Note: using the CPU", "Note from the operator: quoted by the job"])
def test_no_line_of_a_jobs_log_cuts_its_message_short(line):
    world = running_job("HTTPMode")
    world.finish_job(world.job, "FAILED", f"last logs:\n{line}\nKeyError: 'x'")
    assert world.wait(20).job.status.message.lower() == f"last logs:\n{line}\nKeyError: 'x'".lower()
