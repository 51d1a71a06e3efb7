"""What a job makes of its head's and its submitter's pods."""

import pytest

from rayreconcile import FeatureGates, Settings
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.cluster import lost_its_owner
from rayreconcile.reconcile.job.head import loss, unreadiness
from rayreconcile.reconcile.observation import NotAsked, Unknown, Unreachable
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile_api.kubernetes import SubmitterPod
from tests.support.clusters import READY, after, at, ended, head, patches, stored, wakes, worker
from tests.support.hostile import REDIS
from tests.support.jobs import cluster_of, decide, observe, outcome, ray, submitter, tally

SUBMITTER = "ray-job-submitter"
HTTP, SIDECAR = {"submissionMode": "HTTPMode"}, {"submissionMode": "SidecarMode"}
SUCCEEDED = ended(SUBMITTER, 0, phase="Running")
NO_ROOM = {"conditions": [{"type": "PodScheduled", "status": "False", "message": "no room"}]}
STREAK = '{"small": {"deaths": 1, "last": "2030-01-01T00:00:00Z", "cause": "it crashed", "template": ""}}'


def given_to(name, seen="RUNNING", **fields):
    status = {"jobStatus": seen, "rayClusterStatus": {"head": {"podName": name}}}
    return tally("Running", status=status, **fields)


def attempt(job, **observed):
    return Attempt(job, observe(job, **observed), DEFAULTS)


RECORDS = {
    "a head that Ray vouches for": (given_to("first"), ray("RUNNING"), "head"),
    "not one that has yet to answer": (given_to("first"), NotAsked(), "first"),
    "unless none was recorded": (given_to(""), NotAsked(), "head"),
    "or Ray never had the job": (given_to("first", seen=""), NotAsked(), "head"),
    "or the job outlives its head": (given_to("first", cluster=REDIS), NotAsked(), "head"),
}


@pytest.mark.parametrize(("job", "answer", "name"), RECORDS.values(), ids=RECORDS)
def test_which_head_is_recorded_as_having_the_job(job, answer, name):
    assert after(job, decide(job, answer=answer)).status.ray_cluster_status.head.pod_name == name


GONE = "The head pod first is gone: it was evicted, preempted or deleted"
LOSSES = {
    "it still runs": ("first", [{"name": "first"}], ""),
    "no name was recorded": ("", [{"name": "first"}], ""),
    "it runs beside a second head": ("first", [{"name": "another"}, {"name": "first"}], ""),
    "another head is on its way out": (
        "first",
        [{"name": "another", "ends_in": 5}, {"name": "second"}],
        GONE,
    ),
    "a successor has its name": ("first", [{"name": "first", "status": {"phase": "Pending"}}], GONE),
    "it is leaving beside its successor": (
        "first",
        [{"name": "first", "ends_in": 5}, {"name": "second"}],
        "The head pod first was deleted",
    ),
    "it is leaving, and no name was recorded": (
        "",
        [{"name": "first", "ends_in": 5}],
        "The head pod first was deleted",
    ),
    "it is gone, and no name was recorded": ("", [], GONE.replace(" first", "")),
}


@pytest.mark.parametrize(("name", "heads", "words"), LOSSES.values(), ids=LOSSES)
def test_only_the_head_that_had_the_job_counts_as_lost(name, heads, words):
    job = given_to(name)
    cluster = cluster_of(job)
    pods = (*(head(cluster, **each) for each in heads), worker("leaving", cluster=cluster, ends_in=5))
    assert loss(attempt(job, pods=pods)) == words


@pytest.mark.parametrize(("stated", "cause"), [("False", ": as said"), ("True", "")])
def test_a_condition_that_lags_behind_the_head_is_not_given_as_the_cause(stated, cause):
    job, said = tally("Running"), {"type": "HeadPodReady", "status": stated, "message": "as said"}
    cluster = cluster_of(job, status={"conditions": [said]})
    assert unreadiness(attempt(job, cluster=cluster, pods=())) == f"The head pod is not ready{cause}"


STARTS = {
    "nothing is in its way": ({}, READY, "Running"),
    "it is ready": ({"state": "ready"}, READY, "Complete"),
    "it gives a reason": ({"status": {"reason": "no account"}}, READY, "Complete"),
    "its pods are refused": (
        {"status": {"conditions": [{"type": "ReplicaFailure", "status": "True"}]}},
        READY,
        "Complete",
    ),
    "its workers keep failing": (
        {"metadata": {"annotations": {keys.POD_FAILURES: STREAK}}},
        READY,
        "Complete",
    ),
    "a worker has no node": ({}, NO_ROOM, "Complete"),
}


@pytest.mark.parametrize(("changes", "of_worker", "stage"), STARTS.values(), ids=STARTS)
def test_a_sidecars_job_waits_to_end_only_for_a_cluster_that_may_yet_be_ready(changes, of_worker, stage):
    job = tally("Running", **SIDECAR)
    cluster = cluster_of(job, **{"state": ""} | changes)
    pods = (head(cluster, status=SUCCEEDED), worker("a", cluster=cluster, status=of_worker))
    assert outcome(job, cluster=cluster, pods=pods, answer=ray("SUCCEEDED"))[0] == stage


def test_a_job_without_a_sidecar_does_not_wait_for_its_cluster_to_end():
    job = tally("Running", **HTTP)
    assert outcome(job, cluster=cluster_of(job, state=""), answer=ray("SUCCEEDED"))[0] == "Complete"


RESTARTING = Settings(gates=FeatureGates(sidecar_submitter_restart=True))
WITNESSES = {
    "the job's own sidecar": (SIDECAR, DEFAULTS, "Complete"),
    "not one that may have been restarted": (SIDECAR, RESTARTING, "Failed"),
    "nor a container of that name in another mode": (HTTP, DEFAULTS, "Failed"),
}


@pytest.mark.parametrize(("mode", "settings", "stage"), WITNESSES.values(), ids=WITNESSES)
def test_whose_clean_exit_proves_success_once_the_head_is_lost(mode, settings, stage):
    job = given_to("head", **mode)
    pods = (head(cluster_of(job, settings), status=SUCCEEDED, ends_in=5),)
    assert outcome(job, settings, pods=pods, answer=Unreachable("no reply"))[0].split("/")[0] == stage


def submitting(status=READY, *, spec=None, **metadata):
    spec = {"restartPolicy": "Never"} | (spec or {})
    return stored(SubmitterPod, {"metadata": {"name": "tally-x", **metadata}, "spec": spec, "status": status})


def finished(ago, *, ray_saw_it=True):
    info = {"endTime": at(-60)} if ray_saw_it else {}
    return tally("Failed", status={"endTime": at(-ago), "rayJobInfo": info}, shutdownAfterJobFinishes=False)


END, SUSPEND = {"spec": {"activeDeadlineSeconds": 1}}, {"spec": {"suspend": True}}
ENDINGS = {
    "it may copy the last lines": (finished(9), submitting(), []),
    "for ten seconds": (finished(10), submitting(), [END]),
    "but not if it could yet start the job": (finished(0, ray_saw_it=False), submitting(), [END]),
    "nor if only a proxy still runs": (finished(0), submitting(SUCCEEDED), [END]),
    "it is told once": (finished(10), submitting(spec=END["spec"]), []),
    "one that has succeeded completes its Job": (finished(10), submitting({"phase": "Succeeded"}), []),
    "one that has failed gets no successor": (finished(10), submitting({"phase": "Failed"}), [SUSPEND]),
    "nor does one that is being deleted": (finished(10), submitting(deletionTimestamp=at(5)), [SUSPEND]),
    "one that has not started never does": (finished(10), submitting({"phase": "Pending"}), [SUSPEND]),
}


@pytest.mark.parametrize(("job", "pod", "expected"), ENDINGS.values(), ids=ENDINGS)
def test_how_the_submitter_of_a_finished_job_is_ended(job, pod, expected):
    actions = decide(job, submitter=submitter(), submitter_pods=(pod,))
    assert patches(actions, "Pod") + patches(actions, "Job") == expected


def test_the_job_wakes_when_the_time_for_the_last_lines_is_up():
    assert wakes(decide(finished(3), submitter=submitter(), submitter_pods=(submitting(),))) == [7]


AT_REST = {
    "suspended": submitter(spec={"suspend": True}),
    "being deleted": submitter(metadata={"deletionTimestamp": at(0)}),
    "complete": submitter("Complete"),
    "failed": submitter("Failed"),
}


@pytest.mark.parametrize("job", AT_REST.values(), ids=AT_REST)
def test_a_submitter_job_that_starts_no_more_pods_is_not_written_to(job):
    assert patches(decide(finished(10), submitter=job), "Job") == []


NO_POD = ": the submitter has no pod. If that lasts, kubectl describe job tally says why"
HOLDUPS = {
    "a pod that runs": (submitting(), ""),
    "one that has failed": (submitting({"phase": "Failed"}), NO_POD),
    "one that is being deleted": (submitting(NO_ROOM, deletionTimestamp=at(5)), NO_POD),
}


@pytest.mark.parametrize(("pod", "cause"), HOLDUPS.values(), ids=HOLDUPS)
def test_only_a_live_pod_counts_as_the_submitter(pod, cause):
    job = tally("Running")
    message = after(job, decide(job, answer=Unknown(), submitter_pods=(pod,))).status.message
    assert message == f"Ray does not know the job tally-1 yet{cause}"


OWN_TEMPLATE = {"submitterPodTemplate": {"spec": {"containers": [{"name": "mine", "image": "ray:one"}]}}}
EXITS = {
    "the user's own container has failed": (OWN_TEMPLATE, "mine", "Never", [END]),
    "only its neighbour has": (OWN_TEMPLATE, SUBMITTER, "Never", []),
    "the kubelet will restart it": ({}, SUBMITTER, "OnFailure", []),
}


@pytest.mark.parametrize(("fields", "container", "policy", "expected"), EXITS.values(), ids=EXITS)
def test_a_running_pod_is_ended_once_its_submitter_has_failed_for_good(fields, container, policy, expected):
    pod = submitting(ended(container, phase="Running"), spec={"restartPolicy": policy})
    actions = decide(tally("Running", **fields), answer=Unknown(), submitter_pods=(pod,))
    assert patches(actions, "Pod") == expected


OWNERS = {
    "its owner reference is gone": ({"ownerReferences": []}, True),
    "it still has it": ({}, False),
    "it was never made for this job": (
        {"ownerReferences": [], "labels": {"ray.io/originated-from-cr-name": "other"}},
        False,
    ),
}


@pytest.mark.parametrize(("metadata", "disowned"), OWNERS.values(), ids=OWNERS)
def test_only_a_cluster_made_for_the_job_is_said_to_have_lost_its_owner(metadata, disowned):
    job = tally("Initializing")
    assert lost_its_owner(attempt(job, cluster=cluster_of(job, metadata=metadata))) is disowned


def held_up_by(*ages, status):
    job = tally("Initializing")
    cluster = cluster_of(job, state="")
    pods = tuple(worker(f"aged-{age}", cluster=cluster, status=status, age=age) for age in ages)
    actions = decide(job, cluster=cluster, pods=pods)
    return after(job, actions).status.message, wakes(actions)


def test_a_slow_pod_is_named_after_two_minutes_and_the_job_wakes_for_the_next():
    message, due = held_up_by(10, 100, 120, status={"phase": "Pending"})
    assert (message.startswith("Pod aged-120 has not started"), due) == (True, [20])


def test_a_pod_that_runs_is_never_called_slow():
    assert held_up_by(100, 120, status=READY) == ("", [])


def test_the_start_names_a_cluster_that_is_suspended():
    job = tally("Initializing")
    actions = decide(job, cluster=cluster_of(job, state="suspended", spec={"suspend": True}), pods=())
    assert after(job, actions).status.message == "RayCluster tally-abcde is suspended"


def test_a_running_job_names_it_too():
    job = tally("Running")
    suspended = attempt(job, cluster=cluster_of(job, spec={"suspend": True}), pods=())
    assert unreadiness(suspended) == "RayCluster tally-abcde is suspended"


def test_a_worker_with_a_container_named_as_the_submitter_proves_no_success():
    job = given_to("head", **SIDECAR)
    pods = (worker("a", cluster=cluster_of(job), status=SUCCEEDED, ends_in=5),)
    assert outcome(job, pods=pods)[0].startswith("Failed")
