"""What one pass does at each stage. An outcome is the stage and reason that it leaves, then its effects."""

import pytest

from rayreconcile.actions import Create, Failure, Patch, StopJob, SubmitJob, WriteStatus
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.stages.teardown import pause
from rayreconcile.reconcile.observation import Answered, NotAsked, Unknown, Unreachable
from rayreconcile.runtime.requests import merged
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.v1 import RayCluster
from tests.support import clusters
from tests.support.clusters import after, at, stored, wakes, warnings
from tests.support.jobs import SHARED, cluster_of, decide, effects, outcome, ray, submitter, tally

HTTP = {"submissionMode": "HTTPMode"}
INTERACTIVE = {"submissionMode": "InteractiveMode"}
SEEN = {"status": {"jobStatus": "RUNNING"}}
DOWN = Unreachable("no reply")
SESSION = Answered("session_1")
STARTING = cluster_of(tally("Initializing"), state="")
JUST_READY = {"type": "Ready", "status": "True", "lastTransitionTime": timestamp(at(-9))}
NEW_HEAD = clusters.head(STARTING, status={"phase": "Running", "conditions": [JUST_READY]})
LATE_SIDECAR = {"submissionMode": "SidecarMode", "preRunningDeadlineSeconds": 9}
GOING = {"metadata": {"deletionTimestamp": timestamp(at(-1))}}


def silent_for(seconds, **status):
    return {"status": {"jobStatusCheckFailureStartTime": timestamp(at(-seconds)), **status}}


def ended_ago(seconds, status="SUCCEEDED"):
    return {"status": {"jobStatus": status, "rayJobInfo": {"endTime": timestamp(at(-seconds))}}}


def refused(code):
    create = Create(RayCluster.resource, {})
    return {"cluster": None, "failures": (Failure(create, "no", code, permanent=code == 422),)}


def submission_refused(code):
    return Unknown(failure=Failure(SubmitJob(None, {}), "no", code, permanent=code == 400))


SIDECAR = {"submissionMode": "SidecarMode"}
NO_DASHBOARD = {"cluster_service": stored(Service, {"metadata": {"name": "a"}})}
UNREADY_HEAD = {"pods": (clusters.head(STARTING, status={"phase": "Running"}),)}
NO_TOKEN = Unreachable("no Secret", token_missing=True)
OWNERLESS = cluster_of(tally("Initializing"), metadata={"ownerReferences": []})
THEIRS = cluster_of(tally("Initializing"), metadata={"ownerReferences": [clusters.pond().as_owner()]})
SUBMITTED = {"containerStatuses": [{"name": "ray-job-submitter", "state": {"terminated": {"exitCode": 0}}}]}
SUSPEND = {"suspend": True}


def submitted_in(phase):
    return {"pods": (clusters.head(STARTING, status=SUBMITTED | {"phase": phase}),)}


INITIALIZING = {
    "the cluster is made": ({}, {"cluster": None}, ["Initializing", "Create RayCluster"]),
    "a quota's refusal is retried": ({}, refused(403), ["Initializing", "Create RayCluster"]),
    "an invalid cluster is not": ({"backoffLimit": 3}, refused(422), ["Failed/SubmissionFailed"]),
    "an unready cluster is waited for": ({}, {"cluster": STARTING}, ["Initializing"]),
    "Ray is asked for its session": ({}, {}, ["Initializing"]),
    "then the submitter is made": ({}, {"session": SESSION}, ["Initializing", "Create Job"]),
    "a silent Ray does not hold it up for ever": ({}, {"session": DOWN}, ["Initializing", "Create Job"]),
    "a head that is being replaced does": ({}, {"session": DOWN, "pods": ()}, ["Initializing"]),
    "and so does one that has just come": ({}, {"session": DOWN, "pods": (NEW_HEAD,)}, ["Initializing"]),
    "a sidecar's job may be running at the deadline": (LATE_SIDECAR, {}, ["Initializing"]),
    "then it goes on": (LATE_SIDECAR, {"answer": ray("RUNNING")}, ["Running"]),
    "or else it is too late": (LATE_SIDECAR, {"answer": DOWN}, ["Failed/PreRunningDeadlineExceeded"]),
    "with a submitter the job runs": ({}, {"submitter": submitter()}, ["Running"]),
    "HTTPMode needs none": (HTTP, {}, ["Running"]),
    "InteractiveMode waits": (INTERACTIVE, {}, ["Waiting"]),
    "another's cluster is not used": ({}, {"cluster": clusters.pond()}, ["Retrying"]),
    "a selected cluster is never made": (SHARED, {"cluster": None}, ["Initializing"]),
    "a chosen id is checked there": (SHARED | HTTP, {}, ["Initializing"]),
    "a free id is used": (SHARED | HTTP, {"answer": Unknown()}, ["Running"]),
    "a taken id is refused": (SHARED, {"answer": ray("SUCCEEDED")}, ["Failed/SubmissionFailed"]),
    "the active deadline": ({"activeDeadlineSeconds": 100}, {}, ["Failed/DeadlineExceeded"]),
    "the pre-running deadline": (
        {"preRunningDeadlineSeconds": 100},
        {},
        ["Failed/PreRunningDeadlineExceeded"],
    ),
    "which is retried": (
        {"preRunningDeadlineSeconds": 100, "backoffLimit": 1},
        {},
        ["Retrying/PreRunningDeadlineExceeded"],
    ),
    "a bad edit before anything exists": (
        {"backoffLimit": -1},
        {"cluster": None},
        ["ValidationFailed/ValidationFailed"],
    ),
    "a bad edit starts no submitter": ({"backoffLimit": -1}, {"session": SESSION}, ["Initializing"]),
    "only a create that is invalid ends the job": (
        {},
        {"failures": (Failure(Patch(STARTING.ref, {}), "no", 422, permanent=True),)},
        ["Initializing"],
    ),
    "an edited selector starts afresh": (SHARED | {"status": {"rayClusterName": "lake"}}, {}, ["Retrying"]),
    "so does a name that is another's": ({}, {"cluster": THEIRS}, ["Retrying"]),
    "a cluster that has lost its owner is adopted": (
        {},
        {"cluster": OWNERLESS},
        ["Initializing", "Patch RayCluster"],
    ),
    "HTTPMode waits for a ready cluster": (
        HTTP,
        {"cluster": cluster_of(tally("Running", **HTTP), state="")},
        ["Initializing"],
    ),
    "and for its dashboard": (HTTP, NO_DASHBOARD, ["Initializing"]),
    "a drawn id is not checked": (SHARED | HTTP | {"jobId": None}, {}, ["Running"]),
    "the check is given up after a while": (
        SHARED | silent_for(300),
        {"answer": DOWN},
        ["Failed/JobStatusCheckTimeoutExceeded"],
    ),
    "unless Ray could not be asked": (SHARED | silent_for(300), {"answer": NO_TOKEN}, ["Initializing"]),
    "no deadline waits for the check": (
        SHARED | {"activeDeadlineSeconds": 9},
        {},
        ["Failed/DeadlineExceeded"],
    ),
    "a silent head that is not ready gets no submitter": (
        {},
        UNREADY_HEAD | {"session": DOWN},
        ["Initializing"],
    ),
    "only its readiness starts the wait": (
        {},
        {
            "session": DOWN,
            "pods": (
                clusters.head(
                    STARTING,
                    status={
                        "phase": "Running",
                        "conditions": [JUST_READY | {"type": "Other"}, *clusters.READY["conditions"]],
                    },
                ),
            ),
        },
        ["Initializing", "Create Job"],
    ),
    "a sidecar is heard before a suspension": (SIDECAR | SUSPEND, {}, ["Initializing"]),
    "one that has ended in a dead pod is not followed": (
        SIDECAR,
        submitted_in("Failed") | {"cluster": cluster_of(tally("Running", **SIDECAR), state="")},
        ["Initializing"],
    ),
    "a ready cluster does not wait for the answer": (SIDECAR, {}, ["Running"]),
    "an edited mode waits for the next attempt": (
        HTTP,
        {"cluster": cluster_of(tally("Running")), "session": SESSION},
        ["Initializing", "Create Job"],
    ),
    "an empty mode is the default": (
        {"submissionMode": ""},
        {"session": SESSION},
        ["Initializing", "Create Job"],
    ),
    "a sidecar's head is yet to be made": (
        SIDECAR,
        {"pods": (), "cluster": cluster_of(tally("Running", **SIDECAR), state="")},
        ["Initializing"],
    ),
    "a submitter at work is followed without its cluster": (
        {},
        {"cluster": None, "submitter": submitter()},
        ["Running"],
    ),
}

NO_ID = INTERACTIVE | {"jobId": None}
LATER_ID = {"cluster": cluster_of(tally("Waiting", **NO_ID))}
WAITING = {
    "for an id": (NO_ID, {}, ["Waiting"]),
    "an id set since is followed": (INTERACTIVE, LATER_ID, ["Running"]),
    "an id from before the cluster is not": (INTERACTIVE, {"answer": Unknown()}, ["Waiting"]),
    "Ray is asked before a deadline counts": (
        INTERACTIVE | {"preRunningDeadlineSeconds": 9},
        {},
        ["Waiting"],
    ),
    "until Ray knows it": (INTERACTIVE, {"answer": ray("RUNNING")}, ["Running"]),
    "the active deadline": (NO_ID | {"activeDeadlineSeconds": 9}, {}, ["Failed/DeadlineExceeded"]),
    "the pre-running deadline": (
        NO_ID | {"preRunningDeadlineSeconds": 9},
        {},
        ["Failed/PreRunningDeadlineExceeded"],
    ),
    "a deleted cluster is made anew": (NO_ID, {"cluster": None}, ["Retrying"]),
    "a new id does not outlast a suspension unless Ray knows it": (
        INTERACTIVE | SUSPEND,
        LATER_ID | {"answer": Unknown()},
        ["Suspending"],
    ),
    "an id on a selected cluster is followed": (INTERACTIVE | SHARED, {}, ["Running"]),
    "another mode starts afresh there": (SHARED | {"jobId": None}, {}, ["Retrying"]),
}

DONE, BROKEN = {"submitter": submitter("Complete")}, {"submitter": submitter("Failed")}
GRACE = "JobDeploymentStatusTransitionGracePeriodExceeded"
RUNNING = {
    "Ray is heard first": ({}, BROKEN, ["Running"]),
    "the job's Service is made": ({}, {"service": None}, ["Running", "Create Service"]),
    "but not for a selected cluster": (SHARED, {"service": None}, ["Running"]),
    "a running job outlives its submitter": ({}, DONE | {"answer": ray("RUNNING")}, ["Running"]),
    "even a failed one": ({}, BROKEN | {"answer": ray("RUNNING")}, ["Running"]),
    "or a deleted one": ({}, {"submitter": None, "answer": ray("RUNNING")}, ["Running"]),
    "success": ({}, DONE | {"answer": ray("SUCCEEDED")}, ["Complete"]),
    "success outranks a failed submitter": ({}, BROKEN | {"answer": ray("SUCCEEDED")}, ["Complete"]),
    "a stopped job is complete": ({}, DONE | {"answer": ray("STOPPED")}, ["Complete"]),
    "failure": ({}, BROKEN | {"answer": ray("FAILED")}, ["Failed/AppFailed"]),
    "failure with a retry left": (
        HTTP | {"backoffLimit": 1},
        {"answer": ray("FAILED")},
        ["Retrying/AppFailed"],
    ),
    "failure with none left": (
        HTTP | {"backoffLimit": 1, "status": {"failed": 1}},
        {"answer": ray("FAILED")},
        ["Failed/AppFailed"],
    ),
    "the submitter may copy the last logs": (ended_ago(299), {}, ["Running"]),
    "but not for ever": (ended_ago(300), {}, [f"Complete/{GRACE}"]),
    "nor after a failure": (ended_ago(300, "FAILED"), {}, [f"Failed/{GRACE}"]),
    "a slow submitter is waited for": ({}, {"answer": Unknown()}, ["Running"]),
    "up to the pre-running deadline": (
        {"preRunningDeadlineSeconds": 100},
        {"answer": Unknown()},
        ["Failed/PreRunningDeadlineExceeded"],
    ),
    "which a known job has met": ({"preRunningDeadlineSeconds": 1}, {"answer": ray("PENDING")}, ["Running"]),
    "a failed submitter": ({}, BROKEN | {"answer": Unknown()}, ["Failed/SubmissionFailed"]),
    "a deleted submitter": ({}, {"submitter": None, "answer": Unknown()}, ["Failed/SubmissionFailed"]),
    "a submitter that submitted nothing": ({}, DONE | {"answer": Unknown()}, ["Failed/AppFailed"]),
    "HTTPMode notes the head, then submits": (
        HTTP,
        {"answer": Unknown()},
        ["Running", "Patch RayJob", "SubmitJob"],
    ),
    "never on a guess": (HTTP, {"answer": DOWN}, ["Running"]),
    "nor from an invalid spec": (HTTP | {"runtimeEnvYAML": "[1]"}, {"answer": Unknown()}, ["Running"]),
    "again after an error": (
        HTTP,
        {"answer": submission_refused(500)},
        ["Running", "Patch RayJob", "SubmitJob"],
    ),
    "for a while": (
        HTTP | silent_for(300),
        {"answer": submission_refused(500)},
        ["Failed/JobStatusCheckTimeoutExceeded"],
    ),
    "not after a refusal": (HTTP, {"answer": submission_refused(400)}, ["Failed/SubmissionFailed"]),
    "a forgotten job is not submitted again": (HTTP | SEEN, {"answer": Unknown()}, ["Failed/AppFailed"]),
    "a deleted cluster is not made again": (SEEN, {"cluster": None}, ["Failed/AppFailed"]),
    "silence is borne": (silent_for(299), {"answer": DOWN}, ["Running"]),
    "not for ever, and never retried": (
        silent_for(300) | {"backoffLimit": 1},
        {"answer": DOWN},
        ["Failed/JobStatusCheckTimeoutExceeded"],
    ),
    "an answer outranks an old clock": (silent_for(9000), DONE | {"answer": ray("SUCCEEDED")}, ["Complete"]),
    "a restart asks before it looks at the clock": (silent_for(9000), {}, ["Running"]),
    "a bad edit leaves it running": (
        {"ttlSecondsAfterFinished": -1},
        {"answer": ray("RUNNING")},
        ["Running"],
    ),
    "and lets it end": ({"ttlSecondsAfterFinished": -1}, DONE | {"answer": ray("SUCCEEDED")}, ["Complete"]),
    "a deadline stops the job": (
        {"activeDeadlineSeconds": 100},
        {"answer": ray("RUNNING")},
        ["Running", "StopJob"],
    ),
    "then fails it, with no retry": (
        {"activeDeadlineSeconds": 99, "backoffLimit": 1},
        {"answer": ray("STOPPED")},
        ["Failed/DeadlineExceeded"],
    ),
    "even if it does not stop": (
        {"activeDeadlineSeconds": 90},
        {"answer": ray("RUNNING")},
        ["Failed/DeadlineExceeded", "StopJob"],
    ),
    "or Ray is silent": ({"activeDeadlineSeconds": 100}, {"answer": DOWN}, ["Failed/DeadlineExceeded"]),
    "success outranks a deadline": ({"activeDeadlineSeconds": 5}, {"answer": ray("SUCCEEDED")}, ["Complete"]),
    "a lost cluster does not outrank a suspension": (SUSPEND, {"cluster": None}, ["Suspending"]),
    "a lost head ends a sidecar's job": (SIDECAR, {"pods": ()}, ["Failed/AppFailed"]),
    "also one that is being deleted": (
        SIDECAR,
        {"pods": (clusters.head(STARTING, ends_in=9),)},
        ["Failed/AppFailed"],
    ),
    "a worker is no head": (
        SIDECAR,
        {"pods": (clusters.worker("a", cluster=STARTING),)},
        ["Failed/AppFailed"],
    ),
    "nor is another's head ours": (SIDECAR, {"pods": (clusters.head(),)}, ["Failed/AppFailed"]),
    "any other job waits for the next head": ({}, {"pods": ()}, ["Running"]),
    "a missing dashboard counts as silence": (
        silent_for(300),
        NO_DASHBOARD,
        ["Failed/JobStatusCheckTimeoutExceeded"],
    ),
    "and holds no suspension up": (SUSPEND, NO_DASHBOARD, ["Suspending"]),
    "a missing token is no silence": (silent_for(300), {"answer": NO_TOKEN}, ["Running"]),
    "an ended job gets no Service": ({}, DONE | {"service": None, "answer": ray("SUCCEEDED")}, ["Complete"]),
    "a suspension needs no stop": (
        SUSPEND | {"activeDeadlineSeconds": 9},
        {"answer": ray("RUNNING")},
        ["Suspending"],
    ),
    "nor does it wait for the last logs": (SUSPEND | ended_ago(1), {}, ["Complete"]),
    "nor does a lost cluster": (ended_ago(1), {"cluster": None}, ["Complete"]),
    "without Ray's end, logs are awaited from the start": (
        {"status": {"jobStatus": "SUCCEEDED", "startTime": at(-300)}},
        {},
        [f"Complete/{GRACE}"],
    ),
    "a submitter that may yet fail has not": (
        {},
        {
            "answer": Unknown(),
            "submitter": submitter(status={"conditions": [{"type": "Failed", "status": "False"}]}),
        },
        ["Running"],
    ),
    "HTTPMode waits for a ready head": (HTTP, UNREADY_HEAD | {"answer": Unknown()}, ["Running"]),
    "and notes it once": (
        HTTP | {"metadata": {"annotations": {keys.SUBMITTED_TO: "uid-tally/tally-abcde/uid-head/0"}}},
        {"answer": Unknown()},
        ["Running", "SubmitJob"],
    ),
    "a Ray that restarted in its pod is another head": (
        HTTP | {"metadata": {"annotations": {keys.SUBMITTED_TO: "uid-tally/tally-abcde/uid-head/0"}}},
        {
            "answer": Unknown(),
            "pods": (
                clusters.head(
                    STARTING,
                    status=clusters.READY | {"containerStatuses": [{"name": "ray", "restartCount": 1}]},
                ),
            ),
        },
        ["Failed/AppFailed"],
    ),
    "a selected cluster is never retried on": (
        SHARED | HTTP | {"backoffLimit": 1},
        {"answer": ray("FAILED")},
        ["Failed/AppFailed"],
    ),
    "a negative deadline is none": ({"activeDeadlineSeconds": -1}, {"answer": ray("RUNNING")}, ["Running"]),
    "a hidden sidecar's exit code is not believed at once": (
        SIDECAR | silent_for(9),
        submitted_in("Running") | {"answer": DOWN},
        ["Running"],
    ),
    "unless a suspension presses": (
        SIDECAR | SUSPEND,
        submitted_in("Running") | {"answer": DOWN},
        ["Complete"],
    ),
    "or a deadline": (
        SIDECAR | {"activeDeadlineSeconds": 9},
        submitted_in("Running") | {"answer": DOWN},
        ["Complete"],
    ),
    "a submitter Job's success proves nothing": (silent_for(60), DONE | {"answer": DOWN}, ["Running"]),
    "nor is one of 0": ({"activeDeadlineSeconds": 0}, {"answer": ray("RUNNING")}, ["Running"]),
    "a hidden sidecar that still runs proves nothing": (
        SIDECAR | silent_for(60),
        {"answer": DOWN},
        ["Running"],
    ),
    "a head that is gone has not had the job twice": (
        HTTP | {"metadata": {"annotations": {keys.SUBMITTED_TO: "uid-tally/tally-abcde/uid-head/0"}}},
        {"answer": Unknown(), "pods": ()},
        ["Failed/AppFailed"],
    ),
}

OLD_PODS = {"cluster": None, "pods": (clusters.head(STARTING, ends_in=30),)}
RETRYING = {
    "both children go": ({}, {"submitter": submitter()}, ["Retrying", "Delete RayCluster", "Delete Job"]),
    "each once": (
        {},
        {"cluster": cluster_of(tally("Retrying"), **GOING), "submitter": submitter(**GOING)},
        ["Retrying"],
    ),
    "the pods are waited for": ({}, OLD_PODS, ["Retrying"]),
    "then it starts again": ({"status": {"failed": 1}}, {"cluster": None}, ["Initializing"]),
    "after a pause, if it keeps failing": ({"status": {"failed": 6}}, {"cluster": None}, ["Retrying"]),
    "no pause delays a suspension": (SUSPEND | {"status": {"failed": 6}}, {"cluster": None}, ["Suspended"]),
    "another's cluster is neither deleted nor waited for": ({}, {"cluster": THEIRS}, ["Initializing"]),
    "nor are the pods of a selected one": (
        SHARED,
        {"cluster": None, "pods": (clusters.head(),)},
        ["Initializing"],
    ),
    "nor a pod without an owner": (
        {},
        {"cluster": None, "pods": (clusters.head(ownerReferences=None),)},
        ["Initializing"],
    ),
    "a cluster without pods is still deleted": ({}, {"pods": ()}, ["Retrying", "Delete RayCluster"]),
    "without a start there is no pause": (
        {"status": {"failed": 6, "startTime": None}},
        {"cluster": None},
        ["Initializing"],
    ),
}

INVALID = {"backoffLimit": -1}
RAN = {"rayClusterName": "tally-abcde", "jobId": "tally-1", "dashboardURL": "head:8265"}
ENDED = {"endTime": timestamp(at(-5))}
VALIDATION_FAILED = {
    "it lasts while the fault does": (INVALID, {}, ["ValidationFailed/ValidationFailed"]),
    "a repair starts the job": ({}, {}, ["Initializing"]),
    "a running job that KubeRay marked carries on": (INVALID | {"status": RAN}, {}, ["Running"]),
    "a finished one is not run again": (
        {"status": RAN | ENDED | {"jobStatus": "SUCCEEDED"}},
        {},
        ["Complete"],
    ),
    "nor a failed one": ({"status": RAN | ENDED}, {}, ["Failed"]),
    "nor one that failed in Ray": ({"status": RAN | ENDED | {"jobStatus": "FAILED"}}, {}, ["Failed"]),
    "one that was starting goes on starting": (
        {"status": RAN | {"dashboardURL": None}},
        {},
        ["Initializing"],
    ),
    "as does one without an id": ({"status": RAN | {"jobId": None}}, {}, ["Initializing"]),
}

STAGES = {
    "Initializing": INITIALIZING,
    "Waiting": WAITING,
    "Running": RUNNING,
    "Retrying": RETRYING,
    "ValidationFailed": VALIDATION_FAILED,
}
CASES = {f"{stage}: {name}": (stage, *case) for stage, rows in STAGES.items() for name, case in rows.items()}


@pytest.mark.parametrize(("stage", "fields", "observed", "expected"), CASES.values(), ids=CASES.keys())
def test_a_pass(stage, fields, observed, expected):
    assert outcome(tally(stage, **fields), **observed) == expected


def passed(job, **observed):
    return after(job, decide(job, **observed))


def test_a_new_job_stores_its_finalizer_and_names_before_it_makes_anything():
    job = tally(metadata={"finalizers": []}, jobId=None)
    assert effects(decide(job)) == ["Patch RayJob"]
    job = passed(job)
    assert job.metadata.finalizers == ("ray.io/rayjob-finalizer",)
    assert job.status.start_time == at(0)
    names = {job.status.job_id, job.status.ray_cluster_name}
    assert [(name[:6], len(name)) for name in names] == [("tally-", 11)] * 2


def test_a_retry_keeps_only_the_counts_and_the_cause():
    job = tally("Running", backoffLimit=1, jobId=None, **HTTP)
    job = passed(passed(job, answer=ray("FAILED", "out of luck")), cluster=None)
    status = job.status.to_wire()
    assert status.pop("rayClusterName") != "tally-abcde"
    assert status.pop("jobId") != "tally-1"
    retried = next(each for each in status.pop("conditions") if each["type"] == "Retried")
    assert (retried["reason"], retried["message"]) == ("AppFailed", "out of luck")
    assert status == {
        "jobDeploymentStatus": "Initializing",
        "startTime": timestamp(at(0)),
        "succeeded": 0,
        "failed": 1,
        "observedGeneration": 1,
    }


def test_retries_pause_longer_and_longer():
    assert [pause(n).total_seconds() for n in (1, 2, 3, 4, 7, 10**6)] == [0, 10, 20, 40, 300, 300]


@pytest.mark.parametrize(
    ("answer", "stage", "counts"),
    [("SUCCEEDED", "Complete", (1, 0)), ("STOPPED", "Complete", (0, 0)), ("FAILED", "Failed", (0, 1))],
)
def test_the_end_is_recorded(answer, stage, counts):
    job = passed(tally("Running", metadata={"generation": 4}, **HTTP), answer=ray(answer, "last words"))
    status = job.status
    assert (status.succeeded, status.failed) == counts
    assert (status.job_status, status.message, status.observed_generation) == (answer, "last words", 4)
    assert (status.ray_job_info.start_time, status.ray_job_info.end_time) == (at(-50), at(-1))
    assert status.end_time == at(0)
    true = {each.type for each in status.conditions if each.status == "True"}
    assert true == {"SpecValid", stage, "Ready" if answer == "SUCCEEDED" else "Stalled"}


@pytest.mark.parametrize(
    ("answer", "before", "expected"),
    [
        (DOWN, {}, at(0)),
        (DOWN, silent_for(5), at(-5)),
        (NotAsked(), silent_for(5), at(-5)),
        (Unknown(), silent_for(5), None),
        (ray("RUNNING"), silent_for(5), None),
        (Unreachable("no Secret", token_missing=True), {}, None),
    ],
)
def test_the_failure_clock_runs_only_while_ray_is_silent(answer, before, expected):
    status = passed(tally("Running", **before), answer=answer).status
    assert status.job_status_check_failure_start_time == expected


@pytest.mark.parametrize(
    ("job", "observed", "expected"),
    [
        (tally("Running"), {"answer": ray("RUNNING")}, []),
        (tally("Running", activeDeadlineSeconds=160), {"answer": ray("RUNNING")}, [60]),
        (tally("Running", **silent_for(20)), {"answer": DOWN}, [280]),
        (tally("Running", **ended_ago(20)), {}, [280]),
        (tally("Initializing", preRunningDeadlineSeconds=130), {"cluster": STARTING}, [30]),
        (tally("Waiting", activeDeadlineSeconds=130, **NO_ID), {}, [30]),
        (tally("Retrying", status={"failed": 6}), {"cluster": None}, [60]),
        (tally("Suspended", suspend=True), {}, []),
        (tally("Complete"), {"cluster": None}, []),
    ],
)
def test_a_settled_job_writes_nothing_and_wakes_only_for_a_deadline(job, observed, expected):
    actions = decide(passed(job, **observed), **observed)
    assert not [each for each in actions if isinstance(each, WriteStatus)]
    assert (effects(actions), wakes(actions)) == ([], expected)


def test_a_new_message_alone_is_written():
    job = passed(tally("Running"), answer=ray("PENDING", "one"))
    assert passed(job, answer=ray("PENDING", "two")).status.message == "two"


def test_a_job_that_ended_overdue_is_stopped_and_its_submitter_halted():
    job = tally("Failed", status={"reason": "DeadlineExceeded", "jobStatus": "RUNNING"}, **SHARED)
    actions = decide(job, answer=ray("RUNNING"), submitter=submitter())
    assert effects(actions) == ["StopJob", "Patch Job"]
    assert next(each for each in actions if isinstance(each, StopJob)).call.path == "/api/jobs/tally-1/stop"
    assert passed(job, answer=ray("STOPPED")).status.job_status == "STOPPED"


def test_a_missing_selected_cluster_is_named():
    job = tally("Initializing", **SHARED)
    assert warnings(decide(job, cluster=None)) == ["RayClusterNotFound"]
    assert passed(job, cluster=None).status.message == "RayCluster pond does not exist"


def test_an_interactive_job_is_given_no_id():
    assert passed(tally(**INTERACTIVE)).status.job_id == ""


def test_the_id_is_the_specs_or_else_drawn():
    assert passed(tally()).status.job_id == "tally-1"
    assert passed(tally(jobId=None)).status.job_id.startswith("tally-")


def test_the_dashboards_address_is_recorded_with_the_start():
    assert passed(tally("Initializing", **HTTP)).status.dashboard_url.startswith("tally-abcde-head-svc.")


@pytest.mark.parametrize(("fields", "times"), [({}, [300]), (SIDECAR, [10, 300])])
def test_silence_wakes_a_sidecars_job_early_to_read_its_exit_code(fields, times):
    assert sorted(wakes(decide(tally("Running", **fields), answer=DOWN))) == times


def test_a_job_that_will_not_start_gets_no_finalizer():
    assert effects(decide(tally(metadata={"finalizers": None}, **INVALID))) == []


HALTS = {
    "a failed job's submitter is halted": ("Failed", {}, submitter(), ["Patch Job"]),
    "once": ("Failed", {}, submitter(spec={"suspend": True}), []),
    "unless it has ended": ("Failed", {}, submitter("Failed"), []),
    "or is going": ("Failed", {}, submitter(**GOING), []),
    "a complete job's starts no other pod either": ("Complete", {}, submitter(), ["Patch Job"]),
}


@pytest.mark.parametrize(("stage", "fields", "job", "expected"), HALTS.values(), ids=HALTS)
def test_no_submitter_starts_a_job_that_has_failed(stage, fields, job, expected):
    assert effects(decide(tally(stage, shutdownAfterJobFinishes=False, **fields), submitter=job)) == expected


OVERDUE = {"shutdownAfterJobFinishes": False, "status": {"reason": "DeadlineExceeded"}}
STOPS = {
    "a silent Ray is asked until the time is up": (OVERDUE, DOWN, ([], [290])),
    "a job that has stopped needs no stop": (OVERDUE, ray("STOPPED"), ([], [])),
    "nor one that is known to have": (merged(OVERDUE, {"status": {"jobStatus": "STOPPED"}}), DOWN, ([], [])),
}


@pytest.mark.parametrize(("fields", "answer", "expected"), STOPS.values(), ids=STOPS)
def test_stopping_an_overdue_job(fields, answer, expected):
    actions = decide(tally("Failed", **fields), answer=answer)
    assert (effects(actions), wakes(actions)) == expected
