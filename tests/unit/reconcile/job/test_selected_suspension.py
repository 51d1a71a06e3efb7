"""`suspend` on a job with `clusterSelector`."""

import pytest

from rayreconcile.actions import Create, Delete, Failure, Patch, StopJob, SubmitJob
from rayreconcile.endpoints import Endpoint
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.queries import JobQuery
from rayreconcile.reconcile.observation import NotAsked, Unknown, Unreachable
from rayreconcile_api.kubernetes import Job, Pod
from rayreconcile_api.v1 import RayCluster
from tests.support import clusters
from tests.support.clusters import after, pond_manifest
from tests.support.job_world import HEAD, JobWorld
from tests.support.jobs import SHARED, decide, outcome, ray, submitter, tally

ASKED = {"dashboardURL": "pond-head-svc:8265"}
SEEN = ASKED | {"jobStatus": "RUNNING"}
STOPPED = ASKED | {"jobStatus": "STOPPED"}
REMEMBERED = {"annotations": {keys.STOPPED_JOB: "uid-tally/tally-1"}}
SILENCE = Unreachable("no reply")
TOLERANT = {"gcsFaultToleranceOptions": {"redisAddress": "redis:6379"}}

CASES = {
    "a running job is stopped": (SEEN, {"answer": ray("RUNNING")}, ["Suspending", "StopJob"]),
    "so is one that is pending": (ASKED, {"answer": ray("PENDING")}, ["Suspending", "StopJob"]),
    "its submitter goes": (
        SEEN,
        {"answer": ray("RUNNING"), "submitter": submitter()},
        ["Suspending", "Delete Job", "StopJob"],
    ),
    "Ray's answer is awaited": (SEEN, {}, ["Suspending"]),
    "silence proves no stop": (SEEN, {"answer": SILENCE}, ["Suspending"]),
    "the used id is recorded first": (SEEN, {"answer": ray("STOPPED")}, ["Suspending", "Patch RayJob"]),
    "a submitter could still submit": (
        ASKED,
        {"answer": Unknown(), "submitter": submitter()},
        ["Suspending", "Delete Job"],
    ),
    "nothing was submitted": (ASKED, {"answer": Unknown()}, ["Suspended"]),
    "an id that was only being checked may be another's": ({}, {"answer": ray("RUNNING")}, ["Suspended"]),
    "a submitter that shows late is recorded before it goes": (
        {},
        {"submitter": submitter()},
        ["Suspending"],
    ),
    "the cluster is gone": (ASKED, {"cluster": None}, ["Suspended"]),
    "the job died with its head": (ASKED, {"answer": SILENCE, "pods": ()}, ["Suspended"]),
    "with fault tolerance it may not have": (
        ASKED,
        {"answer": SILENCE, "pods": (), "cluster": clusters.pond(**TOLERANT)},
        ["Suspending"],
    ),
    "unless the whole cluster is suspended": (
        ASKED,
        {"answer": SILENCE, "pods": (), "cluster": clusters.pond(suspend=True, **TOLERANT)},
        ["Suspended"],
    ),
    "or asleep": (
        ASKED,
        {"answer": SILENCE, "pods": (), "cluster": clusters.pond(idleSuspend=True, **TOLERANT)},
        ["Suspended"],
    ),
}


@pytest.mark.parametrize(("status", "observed", "expected"), CASES.values(), ids=CASES.keys())
def test_a_job_is_suspended_once_it_neither_runs_nor_can_start(status, observed, expected):
    assert outcome(tally("Suspending", suspend=True, status=status, **SHARED), **observed) == expected


def test_a_stop_that_was_seen_needs_no_further_answer():
    job = tally("Suspending", suspend=True, status=STOPPED, metadata=REMEMBERED, **SHARED)
    assert outcome(job, answer=SILENCE) == ["Suspended"]


def test_the_status_names_what_keeps_the_job_from_being_stopped():
    job = tally("Suspending", suspend=True, status=SEEN, **SHARED)
    silent = after(job, decide(job, answer=SILENCE))
    assert silent.status.message.endswith("Waiting for Ray to stop the job tally-1: no reply")
    assert after(silent, decide(silent)).status.message == silent.status.message


STOP = StopJob(JobQuery(Endpoint("pond-head-svc:8265", "/proxy"), "tally-1"))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (NotAsked(accepted=STOP), "a pending job only"),
        (NotAsked(failure=Failure(STOP, "HTTP 502")), "HTTP 502"),
    ],
)
def test_it_does_so_between_two_answers_too(answer, cause):
    """Each stop outdates the answer, before the write of the pass that sent it is due."""
    job = tally("Suspending", suspend=True, status=ASKED | {"jobStatus": "PENDING"}, **SHARED)
    assert cause in after(job, decide(job, answer=answer)).status.message


@pytest.mark.parametrize(("ending", "stage"), [("SUCCEEDED", "Complete"), ("FAILED", "Failed/AppFailed")])
def test_a_job_that_ends_before_the_stop_keeps_its_outcome(ending, stage):
    job = tally("Suspending", suspend=True, status=SEEN, **SHARED)
    assert outcome(after(job, decide(job, answer=ray(ending))), submitter=None) == [stage]


def test_a_job_that_ray_gives_up_before_its_start_is_suspended_and_not_failed():
    job = tally("Suspending", suspend=True, status=ASKED, **SHARED)
    job = after(job, decide(job, answer=ray("PENDING")))
    assert "a pending job only when it starts" in job.status.message
    given_up = ray("FAILED", "Job supervisor actor failed to start within 900.0 seconds. This timeout")
    assert outcome(job, answer=given_up) == ["Suspending", "Patch RayJob"]
    job = tally("Suspending", suspend=True, status=ASKED, metadata=REMEMBERED, **SHARED)
    assert outcome(job, answer=given_up) == ["Suspended"]


@pytest.fixture
def world():
    world = JobWorld()
    world.apply(pond_manifest())
    world.settle()
    return world


@pytest.mark.parametrize("job_id", [None, "mine"])
@pytest.mark.parametrize("mode", ["HTTPMode", "K8sJobMode"])
def test_each_resumption_is_a_new_submission_and_the_cluster_is_left_alone(world, mode, job_id):
    before, cluster, pods = len(world.effects), world.get(RayCluster, "pond"), world.all(Pod)
    world.start(submissionMode=mode, jobId=job_id, shutdownAfterJobFinishes=None, **SHARED)
    ids = [world.job.status.job_id]
    for _ in range(2):
        world.edit(suspend=True)
        assert (world.summary, world.all(Job)) == (("Suspended", "", "", 0), [])
        world.edit(suspend=False)
        assert world.summary == ("Running", "RUNNING", "", 0)
        ids.append(world.job.status.job_id)

    assert [each.query.job_id for each in world.sent(StopJob)] == ids[:2]
    assert len(set(ids)) == 3
    assert not job_id or [each.rpartition("-")[0] or each for each in ids] == [job_id] * 3
    written = {
        each.target.resource.kind
        for each in world.effects[before:]
        if isinstance(each, Create | Patch | Delete)
    }
    assert written <= {"RayJob", "Job"}
    assert (world.get(RayCluster, "pond"), world.all(Pod)[: len(pods)]) == (cluster, pods)


def test_a_job_that_begins_suspended_keeps_its_chosen_id(world):
    world.start(submissionMode="HTTPMode", suspend=True, **SHARED)
    assert (world.summary[0], world.sent(SubmitJob)) == ("Suspended", [])
    world.edit(suspend=False)
    assert (world.summary[:2], world.job.status.job_id) == (("Running", "RUNNING"), "tally-1")


def test_a_copy_of_the_manifest_does_not_inherit_the_used_id(world):
    world.start(metadata={"annotations": {keys.STOPPED_JOB: "another-uid/tally-1"}}, **SHARED)
    assert world.job.status.job_id == "tally-1"


def test_a_job_resumes_on_a_head_that_was_replaced_meanwhile(world):
    world.start(submissionMode="HTTPMode", **SHARED)
    world.edit(suspend=True)
    world.delete(world.all(Pod, HEAD)[0])
    world.wait(60)
    world.edit(suspend=False)
    assert world.summary == ("Running", "RUNNING", "", 0)


def test_the_loss_of_the_heads_node_ends_the_wait(world):
    world.start(submissionMode="HTTPMode", **SHARED)
    world.lose_node(world.all(Pod, HEAD)[0])
    world.edit(suspend=True)
    world.wait(10)
    assert world.summary[0] == "Suspending"
    world.wait(600)
    assert world.summary == ("Suspended", "", "", 0)


def test_a_resumed_interactive_job_waits_for_a_new_id(world):
    world.start(submissionMode="InteractiveMode", **SHARED)
    world.print_in_job(world.job, "submitted by hand\n")
    world.settle()
    world.edit(suspend=True)
    world.edit(suspend=False)
    assert world.summary[0] == "Waiting"
    assert "tally-1 was stopped by a suspension" in world.job.status.message

    world.edit(jobId="tally-2")
    world.finish_job(world.job)
    world.settle()
    assert world.summary[:2] == ("Complete", "SUCCEEDED")
