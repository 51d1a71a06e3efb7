import pytest

from rayreconcile.actions import Delete, Log
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.stages.external import stuck_suspending
from rayreconcile.reconcile.job.state import Stage
from rayreconcile.reconcile.observation import Unknown, Unreachable
from rayreconcile_api.base import timestamp
from tests.support import clusters
from tests.support.clusters import at, group, warnings
from tests.support.jobs import cluster_of, decide, effects, outcome, ray, submitter, tally

CLUSTER = cluster_of(tally("Running"))
GOING = {"metadata": {"deletionTimestamp": timestamp(at(-1))}}
EXTERNAL = "kueue.x-k8s.io/multikueue"
SILENT = {"status": {"jobStatusCheckFailureStartTime": timestamp(at(-9))}}

CASES = {
    "a new job makes nothing": ("", {}, {}, ["Suspended"]),
    "nor does a repaired one": ("ValidationFailed", {}, {}, ["Suspended"]),
    "before the cluster": ("Initializing", {}, {"cluster": None}, ["Suspending"]),
    "before the submitter": ("Initializing", {}, {}, ["Suspending"]),
    "past a deadline": ("Initializing", {"activeDeadlineSeconds": 1}, {}, ["Suspending"]),
    "a waiting job": ("Waiting", {"submissionMode": "InteractiveMode", "jobId": None}, {}, ["Suspending"]),
    "a running job": ("Running", {}, {"answer": ray("RUNNING")}, ["Suspending"]),
    "one not yet submitted": (
        "Running",
        {"submissionMode": "HTTPMode"},
        {"answer": Unknown()},
        ["Suspending"],
    ),
    "one whose Ray is silent": ("Running", {}, {"answer": Unreachable("no reply")}, ["Suspending"]),
    "one whose cluster is gone": ("Running", {}, {"cluster": None}, ["Suspending"]),
    "Ray is asked first": ("Running", {}, {}, ["Running"]),
    "unless it is known to be silent": ("Running", SILENT, {}, ["Suspending"]),
    "a job that has just ended is not run again": ("Running", {}, {"answer": ray("SUCCEEDED")}, ["Complete"]),
    "a retry does not pause": ("Retrying", {"status": {"failed": 9}}, {"cluster": None}, ["Suspended"]),
    "the children go": (
        "Suspending",
        {},
        {"submitter": submitter()},
        ["Suspending", "Delete RayCluster", "Delete Job"],
    ),
    "even if the flag is cleared": (
        "Suspending",
        {"suspend": False},
        {},
        ["Suspending", "Delete RayCluster"],
    ),
    "a pod outlasts its cluster": (
        "Suspending",
        {},
        {"cluster": None, "pods": (clusters.worker("last", cluster=CLUSTER, ends_in=30),)},
        ["Suspending"],
    ),
    "so may the submitter's": (
        "Suspending",
        {},
        {"cluster": None, "submitter": submitter(**GOING)},
        ["Suspending"],
    ),
    "another's pod with the cluster's label is not waited for": (
        "Suspending",
        {},
        {"cluster": None, "pods": (clusters.worker("stranger"),)},
        ["Suspended"],
    ),
    "the last pod is gone": ("Suspending", {}, {"cluster": None}, ["Suspended"]),
    "that is stored even if the flag is cleared": (
        "Suspending",
        {"suspend": False},
        {"cluster": None},
        ["Suspended"],
    ),
    "it stays": ("Suspended", {}, {}, ["Suspended"]),
    "it resumes": ("Suspended", {"suspend": False}, {}, ["Initializing"]),
    "a complete job stays so": ("Complete", {}, {"cluster": None}, ["Complete"]),
    "a failed job stays so": ("Failed", {}, {"cluster": None}, ["Failed"]),
    "an invalid flag destroys nothing": (
        "Running",
        {"shutdownAfterJobFinishes": False},
        {"answer": ray("RUNNING")},
        ["Running"],
    ),
}


@pytest.mark.parametrize(("stage", "fields", "observed", "expected"), CASES.values(), ids=CASES.keys())
def test_suspension(stage, fields, observed, expected):
    assert outcome(tally(stage, **{"suspend": True} | fields), **observed) == expected


def test_the_submitter_lasts_as_long_as_its_pods():
    actions = decide(tally("Suspending"), cluster=None, submitter=submitter())
    assert [each.foreground for each in actions if isinstance(each, Delete)] == [True]


@pytest.mark.parametrize("suspend", [False, True])
@pytest.mark.parametrize("stage", [str(each) for each in Stage])
def test_an_external_job_gets_no_write_and_a_warning_if_it_holds_quota(stage, suspend):
    job = tally(stage, managedBy=EXTERNAL, suspend=suspend, backoffLimit=-1, metadata={"finalizers": []})
    actions = decide(job)
    assert {type(each) for each in actions} == {Log}
    stuck = suspend and stage in ("Initializing", "Waiting", "Running", "Retrying", "Suspending")
    assert stuck_suspending(job) == stuck
    assert [EXTERNAL in each.message for each in actions if each.level == "warning"] == [True] * stuck
    delays = [each.after.total_seconds() for each in actions if each.level == "warning"]
    assert delays == [300 if stage == "Suspending" else 30] * stuck


def test_a_job_that_became_external_can_still_be_deleted():
    assert effects(decide(tally("Running", managedBy=EXTERNAL, **GOING))) == ["Patch RayJob"]


@pytest.mark.parametrize(
    ("fields", "differs"),
    [
        ({}, False),
        ({"numOfHosts": 2}, False),
        ({"replicas": None, "minReplicas": 1}, False),
        ({"replicas": None}, True),
        ({"replicas": None, "minReplicas": 3}, True),
        ({"replicas": 9}, True),
        ({"suspend": True}, True),
    ],
)
def test_a_queued_job_is_warned_where_kueue_counts_other_workers(fields, differs):
    cluster, labels = {"workerGroupSpecs": [group(**fields)]}, {"kueue.x-k8s.io/queue-name": "main"}
    queued = tally(suspend=True, cluster=cluster, metadata={"labels": labels})
    assert warnings(decide(queued)) == ["QueueCountMismatch"] * differs
    assert warnings(decide(tally(suspend=True, cluster=cluster))) == []


def test_only_a_job_with_a_cluster_of_its_own_is_warned_of_kueues_count():
    queued = {
        "metadata": {"labels": {keys.KUEUE_QUEUE: "team"}},
        "cluster": {"workerGroupSpecs": [group(replicas=9)]},
    }
    assert warnings(decide(tally(clusterSelector={"ray.io/cluster": "pond"}, **queued))) == ["SettingIgnored"]
    assert warnings(decide(tally("Running", rayClusterSpec=None, **queued), cluster=CLUSTER)) == [
        "InvalidRayJobSpec"
    ]


def test_an_external_job_keeps_the_finalizer_until_it_is_deleted():
    assert effects(decide(tally("Running", managedBy=EXTERNAL))) == []
