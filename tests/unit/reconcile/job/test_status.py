"""What a job's status says, which writes can wait, and which are announced."""

from functools import partial

import pytest

from rayreconcile.actions import Create, Delete, Failure, RecordEvent, WriteStatus
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.queries import JobReport
from rayreconcile.reconcile.job.stages.starting import SUBMIT_AGAIN
from rayreconcile.reconcile.observation import Answered, Unknown
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.v1 import RayCluster, RayJob
from tests.support.clusters import NOW, after, at, conditions, head, stored
from tests.support.jobs import cluster_of, decide, outcome, ray, submitter, tally

HTTP, INTERACTIVE = {"submissionMode": "HTTPMode"}, {"submissionMode": "InteractiveMode"}
NO_DASHBOARD = stored(Service, {"metadata": {"name": "a"}})
NO_ROOM = {"conditions": [{"type": "PodScheduled", "status": "False", "message": "no room"}]}
STREAK = '{"%s": {"deaths": 1, "last": "2030-01-01T00:00:00Z", "cause": "it crashed", "template": ""}}'


def passed(job, **observed):
    return after(job, decide(job, **observed))


def starting(**changes):
    return cluster_of(tally("Initializing"), state="", **changes)


def failing(group_name):
    return starting(metadata={"annotations": {keys.POD_FAILURES: STREAK % group_name}})


def holding(kind):
    return {"conditions": [{"type": kind, "status": "True", "message": "no quota"}]}


OBSTACLES = {
    "an ordinary start": ({"cluster": starting(status=holding("Other"))}, ""),
    "a cluster that is yet to be made": ({"cluster": None}, ""),
    "a refused cluster": (
        {"cluster": None, "failures": (Failure(Create(RayCluster.resource, {}), "no quota", 403),)},
        "no quota",
    ),
    "any refused write": (
        {"cluster": None, "failures": (Failure(Delete(head().ref), "no"),)},
        "delete Pod: no",
    ),
    "the cluster's own reason": ({"cluster": starting(status={"reason": "no account"})}, "no account"),
    "refused pods": ({"cluster": starting(status=holding("ReplicaFailure"))}, "no quota"),
    "failing pods": ({"cluster": failing("small")}, "it crashed"),
    "a pod without a node": ({"cluster": starting(), "pods": (head(starting(), status=NO_ROOM),)}, "no room"),
    "unless it is going": (
        {"cluster": starting(), "pods": (head(starting(), status=NO_ROOM, ends_in=5),)},
        "",
    ),
    "a ready cluster's lost head": ({"pods": ()}, "not ready"),
    "or unready head": ({"pods": (head(starting(), status={"phase": "Running"}),)}, "not ready"),
    "no dashboard port": ({"cluster_service": NO_DASHBOARD}, "named dashboard"),
    "nothing, once all is ready": ({}, ""),
}


@pytest.mark.parametrize(("observed", "cause"), OBSTACLES.values(), ids=OBSTACLES)
def test_the_message_names_what_holds_the_start_up(observed, cause):
    status = passed(tally("Initializing"), **observed).status
    assert status.job_deployment_status == "Initializing"
    assert status.message.endswith(cause) if cause else status.message == ""


LATE = {"activeDeadlineSeconds": 9}
SIDECAR = {"submissionMode": "SidecarMode"}
MESSAGES = {
    "a missed deadline names its field": (tally("Running", **LATE), {}, "activeDeadlineSeconds (9)"),
    "so does the other": (tally("Running", preRunningDeadlineSeconds=8), {}, "preRunningDeadlineSeconds (8)"),
    "and what held the job up": (tally("Running", status={"message": "no image"}, **LATE), {}, "no image"),
    "but not Ray's last words": (
        tally("Running", status={"message": "a", "jobStatus": "RUNNING"}, **LATE),
        {},
        "(9)",
    ),
    "an id that Ray does not know": (tally("Waiting", **INTERACTIVE), {}, f"tally-1. {SUBMIT_AGAIN}"),
    "and why, at the deadline": (tally("Waiting", **INTERACTIVE, **LATE), {}, "again, with its files"),
    "no id in time": (tally("Waiting", jobId=None, **INTERACTIVE, **LATE), {}, "spec.jobId is not set"),
    "a bad edit": (tally("Initializing", backoffLimit=-1), {}, "backoffLimit cannot be negative"),
    "a bad edit before the submission": (tally("Running", backoffLimit=-1, **HTTP), {}, "cannot be negative"),
    "no head to submit to": (tally("Running", **HTTP), {"pods": ()}, "not ready"),
    "no dashboard": (tally("Running"), {"cluster_service": NO_DASHBOARD}, "named dashboard"),
}


@pytest.mark.parametrize(("job", "observed", "ending"), MESSAGES.values(), ids=MESSAGES)
def test_the_message_gives_the_cause(job, observed, ending):
    assert passed(job, answer=Unknown(), **observed).status.message.endswith(ending)


def test_waiting_for_an_id_is_no_fault():
    assert passed(tally("Waiting", jobId=None, **INTERACTIVE)).status.message == ""


def test_a_lost_head_is_explained_by_its_last_failure():
    job = tally("Running", **SIDECAR)
    cluster = cluster_of(job, metadata={"annotations": {keys.POD_FAILURES: STREAK % "headgroup"}})
    status = passed(job, cluster=cluster, pods=()).status
    assert "it crashed" in status.message


def settled(status, **fields):
    return passed(tally("Running", **fields), answer=ray(status) if status else Unknown())


WRITES = {
    "progress can wait": (settled("PENDING"), "RUNNING", True),
    "the first sight of the job cannot": (settled(None), "RUNNING", False),
    "unless an annotation records it": (settled(None, **HTTP), "RUNNING", True),
    "nor can its end": (settled("RUNNING"), "SUCCEEDED", False),
}


@pytest.mark.parametrize(("job", "seen", "routine"), WRITES.values(), ids=WRITES)
def test_which_writes_are_routine(job, seen, routine):
    assert [each.routine for each in decide(job, answer=ray(seen)) if isinstance(each, WriteStatus)] == [
        routine
    ]


DONE = {"submitter": submitter("Complete")}
EVENTS = {
    "a start has none of its own": (tally(), {}, []),
    "success": (tally("Running"), DONE | {"answer": ray("SUCCEEDED")}, [("Normal", "Complete", "SUCCEEDED")]),
    "failure": (
        tally("Running"),
        DONE | {"answer": ray("FAILED", "a")},
        [("Warning", "Failed", "(AppFailed): a")],
    ),
    "suspension": (tally(suspend=True), {}, [("Normal", "Suspended", "Suspended")]),
    "an end is announced once": (tally("Complete"), {}, []),
}


@pytest.mark.parametrize(("job", "observed", "expected"), EVENTS.values(), ids=EVENTS)
def test_outcomes_are_announced(job, observed, expected):
    events = [each for each in decide(job, **observed) if isinstance(each, RecordEvent)]
    assert [(each.type, each.reason) for each in events] == [each[:2] for each in expected]
    assert all(event.message.endswith(each[2]) for event, each in zip(events, expected, strict=True))


def test_a_new_cluster_without_a_failure_is_no_retry():
    job = tally("Waiting", jobId=None, **INTERACTIVE)
    actions = decide(job, cluster=None)
    assert "Retried" not in conditions(after(job, actions))
    assert [each.message for each in actions if isinstance(each, RecordEvent)] == [
        after(job, actions).status.message
    ]


def verdicts(job):
    return {
        name: (each.status, each.reason) for name, each in conditions(job).items() if each.status == "True"
    }


def test_conditions_follow_the_stage():
    valid, edited = {"SpecValid": ("True", "Valid")}, partial(tally, metadata={"generation": 2})
    assert verdicts(passed(edited("Running"))) == valid | {"Reconciling": ("True", "Running")}
    assert verdicts(passed(edited("Complete"))) == valid | dict.fromkeys(
        ("Complete", "Ready"), ("True", "Complete")
    )
    failed = passed(edited("Failed", backoffLimit=-1, status={"reason": "AppFailed"}))
    assert verdicts(failed) == {"Failed": ("True", "AppFailed"), "Stalled": ("True", "InvalidRayJobSpec")}
    assert conditions(failed)["SpecValid"].reason == "InvalidRayJobSpec"


def test_a_stale_condition_is_corrected_although_nothing_else_changed():
    job = settled("RUNNING")
    stale = merged(job.to_wire(), {"status": holding("Failed")})
    assert conditions(passed(RayJob.model_validate(stale), answer=ray("RUNNING")))["Failed"].status == "False"


@pytest.mark.parametrize(("stage", "state"), [("Running", "ready"), ("Complete", "")])
def test_the_clusters_status_is_copied_while_the_job_is_active(stage, state):
    assert passed(tally(stage)).status.ray_cluster_status.state == state


def test_an_attempt_that_is_given_up_keeps_nothing_of_its_cluster():
    going = cluster_of(tally("Initializing"), metadata={"deletionTimestamp": at(0)})
    assert passed(tally("Initializing"), cluster=going).status.ray_cluster_status.state == ""


ENDS = {
    "Ray's time": (JobReport("FAILED", end_time=at(-5)), at(-5)),
    "or else ours": (JobReport("FAILED"), NOW),
    "none while it runs": (JobReport("RUNNING"), None),
}


@pytest.mark.parametrize(("report", "end"), ENDS.values(), ids=ENDS)
def test_the_end_of_the_ray_job(report, end):
    assert passed(tally("Running"), answer=Answered(report)).status.ray_job_info.end_time == end


def test_on_kuberays_crd_a_settled_job_writes_nothing():
    pruned = RayJob.model_validate(merged(settled("RUNNING").to_wire(), {"status": {"conditions": None}}))
    assert decide(pruned, answer=ray("RUNNING")) == []


def test_an_edit_of_a_finished_job_does_not_announce_its_end_again():
    actions = decide(tally("Complete", metadata={"generation": 2}, shutdownAfterJobFinishes=False))
    assert [type(each) for each in actions] == [WriteStatus]


def test_a_suspended_job_stays_so_through_a_bad_edit():
    assert outcome(tally("Suspended", suspend=True, backoffLimit=-1)) == ["Suspended"]
