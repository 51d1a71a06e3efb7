"""When Ray is asked about a job, and how its replies are read."""

import pytest

from rayreconcile.endpoints import Reply
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.queries import JobQuery, JobReport, SessionQuery
from rayreconcile.reconcile.job.questions import awaits_cluster, job_question, session_question
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile_api.kubernetes import Service
from tests.support.clusters import NOW, at, head, stored
from tests.support.jobs import SHARED, cluster_of, observe, submitter, tally

SIDECAR, INTERACTIVE = {"submissionMode": "SidecarMode"}, {"submissionMode": "InteractiveMode"}
HTTP = {"submissionMode": "HTTPMode"}
DELETED = {"metadata": {"deletionTimestamp": at(0)}}
STARTING = cluster_of(tally("Initializing"), state="")
UNREADY_SHARED = {"cluster": cluster_of(tally(**SHARED), state="")}


def overdue(**status):
    return {"status": {"reason": "DeadlineExceeded", **status}}


def attempt(stage, fields, observed):
    job = tally(stage, **fields)
    return Attempt(job, observe(job, **observed), DEFAULTS)


JOBS = {
    "a running job": ("Running", {}, {}, True),
    "not once its end is known": ("Running", {"status": {"jobStatus": "FAILED"}}, {}, False),
    "nor without a cluster": ("Running", {}, {"cluster": None}, False),
    "nor before an id is set": ("Waiting", INTERACTIVE | {"jobId": None}, {}, False),
    "nor before it is submitted": ("Initializing", {}, {}, False),
    "unless the operator is about to submit it": ("Initializing", HTTP, {}, True),
    "which takes a ready cluster": ("Initializing", HTTP, {"cluster": STARTING}, False),
    "a chosen id on a shared cluster": ("Initializing", SHARED, {}, True),
    "once that is ready": ("Initializing", SHARED, UNREADY_SHARED, False),
    "but not a drawn id": ("Initializing", SHARED | {"jobId": None}, {}, False),
    "nor the user's own submission": ("Initializing", SHARED | INTERACTIVE, {}, False),
    "nor our submitter's": ("Initializing", SHARED, {"submitter": submitter()}, False),
    "a sidecar's job": ("Initializing", SIDECAR, {}, True),
    "once there is a head": ("Initializing", SIDECAR, {"pods": ()}, False),
    "that runs": ("Initializing", SIDECAR, {"pods": (head(STARTING, status={"phase": "Pending"}),)}, False),
    "a deleted job that got to Ray": ("Running", DELETED, {"submitter": None}, True),
    "or that has a submitter": ("Initializing", DELETED, {"submitter": submitter()}, True),
    "but no other": ("Initializing", DELETED, {}, False),
    "one that missed its deadline": ("Failed", overdue(), {}, True),
    "for five minutes": ("Failed", overdue(endTime=at(-300)), {}, False),
    "if it got to Ray": ("Failed", overdue(dashboardURL=None), {}, False),
    "and has an end": ("Failed", overdue(endTime=None), {}, False),
    "but no other failure": ("Failed", overdue(reason="SubmissionFailed"), {}, False),
    "nor one that is being retried": ("Retrying", overdue(dashboardURL="a", endTime=at(0)), {}, False),
}


@pytest.mark.parametrize(("stage", "fields", "observed", "asked"), JOBS.values(), ids=JOBS)
def test_which_jobs_are_polled(stage, fields, observed, asked):
    assert (job_question(attempt(stage, fields, observed)) is not None) is asked


def test_a_waiting_job_is_asked_for_by_the_id_in_its_spec_and_any_other_by_that_in_its_status():
    edited = INTERACTIVE | {"jobId": "edited"}
    assert [job_question(attempt(each, edited, {})).job_id for each in ("Waiting", "Running")] == [
        "edited",
        "tally-1",
    ]


def test_an_answer_from_before_the_loss_of_the_submitter_is_not_used():
    questions = (
        job_question(attempt("Running", {}, {"submitter": each})) for each in (submitter("Complete"), None)
    )
    assert len({each.freshness_key for each in questions}) == 2


def test_the_answer_from_just_before_running_still_counts_then():
    before, after = (job_question(attempt(each, HTTP, {})) for each in ("Initializing", "Running"))
    assert (before, before.freshness_key) == (after, after.freshness_key)


WAITS = {
    "for a cluster that starts": ("Initializing", {}, {"cluster": STARTING}, True),
    "or is yet to be made": ("Initializing", HTTP, {"cluster": None}, True),
    "but not for the head of a ready one": ("Initializing", {}, {"pods": ()}, False),
    "nor with a sidecar": ("Initializing", SIDECAR, {"cluster": None}, False),
    "nor with a submitter": ("Initializing", {}, {"cluster": STARTING, "submitter": submitter()}, False),
    "nor once it runs": ("Running", HTTP, {"cluster": STARTING}, False),
}


@pytest.mark.parametrize(("stage", "fields", "observed", "waits"), WAITS.values(), ids=WAITS)
def test_when_pods_are_mere_progress_to_a_job(stage, fields, observed, waits):
    assert awaits_cluster(attempt(stage, fields, observed)) is waits


NO_DASHBOARD = {"cluster_service": stored(Service, {"metadata": {"name": "a"}})}
SESSIONS = {
    "before a submitter is made": ("Initializing", {}, {}, True),
    "not after": ("Initializing", {}, {"submitter": submitter()}, False),
    "nor after it was deleted": ("Running", {}, {"submitter": None}, False),
    "nor in another mode": ("Initializing", {"submissionMode": "HTTPMode"}, {}, False),
    "nor of an unready cluster": ("Initializing", {}, {"cluster": STARTING}, False),
    "nor without a dashboard": ("Initializing", {}, NO_DASHBOARD, False),
}


@pytest.mark.parametrize(("stage", "fields", "observed", "asked"), SESSIONS.values(), ids=SESSIONS)
def test_when_the_session_is_asked_for(stage, fields, observed, asked):
    assert (session_question(attempt(stage, fields, observed)) is not None) is asked


@pytest.mark.parametrize("reply", [Reply(404), Reply(404, b"no route"), Reply(503, b"404: Not Found")])
def test_a_proxys_error_does_not_pass_for_a_ray_without_sessions(reply):
    with pytest.raises(ValueError, match="HTTP"):
        SessionQuery(None).read(reply)


def test_an_error_names_no_session():
    with pytest.raises(ValueError, match="503"):
        SessionQuery(None).read(Reply(503, b"{}"))


def test_a_report_has_rays_words_and_times():
    reply = Reply(
        200, b'{"status": "RUNNING", "message": "busy", "start_time": 1893456000500, "end_time": 0}'
    )
    assert JobQuery(None, "a").read(reply) == JobReport("RUNNING", "busy", NOW, None)


@pytest.mark.parametrize("reply", [Reply(404, b'{"kind": "Status"}'), Reply(500, b'{"status": "RUNNING"}')])
def test_an_error_says_nothing_of_the_job(reply):
    with pytest.raises(ValueError, match=str(reply.code)):
        JobQuery(None, "a").read(reply)
