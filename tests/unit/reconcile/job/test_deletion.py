"""What is deleted after a job has ended, and what happens when the RayJob itself is deleted."""

import pytest

from rayreconcile.reconcile.observation import Unknown, Unreachable
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile_api.base import timestamp
from tests.support.clusters import at, group, patches, wakes
from tests.support.jobs import SHARED, cluster_of, decide, effects, legacy, ray, rules, submitter, tally
from tests.support.options import options

SUCCEEDED = ("Complete", "SUCCEEDED")
STOPPED = ("Complete", "STOPPED")
FAILED = ("Failed", "FAILED")
NEVER_RAN = ("Failed", "")
WORKERS, CLUSTER, SELF = ["Patch RayCluster"], ["Delete RayCluster"], ["Delete RayJob"]


def staged(*delays):
    policies = ("DeleteWorkers", "DeleteCluster", "DeleteSelf")
    return rules(*((policy, "SUCCEEDED", delay) for policy, delay in zip(policies, delays, strict=True)))


# The job ended 10 s ago. Each row ends with the effects, and the seconds until each later wake.
CASES = {
    "by default everything stays": (SUCCEEDED, {"shutdownAfterJobFinishes": None}, [], []),
    "shutdown after success": (SUCCEEDED, {}, CLUSTER, []),
    "shutdown after any failure": (NEVER_RAN, {}, CLUSTER, []),
    "shutdown is due": (FAILED, {"ttlSecondsAfterFinished": 10}, CLUSTER, []),
    "shutdown is not yet due": (FAILED, {"ttlSecondsAfterFinished": 11}, [], [1]),
    "a selected cluster stays": (SUCCEEDED, SHARED, [], []),
    "keep-finished-for is not yet due": (
        NEVER_RAN,
        {"metadata": options(keep_finished_for="1m")},
        CLUSTER,
        [50],
    ),
    "keep-finished-for is due": (
        SUCCEEDED,
        SHARED | {"metadata": options(keep_finished_for="10s")},
        SELF,
        [],
    ),
    "not for an invalid job": (FAILED, {"metadata": options(keep_finished_for="1s", typo="")}, CLUSTER, []),
    "onSuccess": (SUCCEEDED, legacy("DeleteWorkers", "DeleteSelf"), WORKERS, []),
    "onFailure": (FAILED, legacy("DeleteWorkers", "DeleteSelf"), SELF, []),
    "onFailure for a job that never ran": (NEVER_RAN, legacy("DeleteNone", "DeleteCluster"), CLUSTER, []),
    "onFailure for a stopped job": (STOPPED, legacy("DeleteNone", "DeleteCluster"), CLUSTER, []),
    "DeleteNone": (SUCCEEDED, legacy("DeleteNone", "DeleteCluster"), [], []),
    "a policy waits for the TTL": (
        SUCCEEDED,
        legacy("DeleteSelf", "DeleteSelf")
        | {"shutdownAfterJobFinishes": True, "ttlSecondsAfterFinished": 30},
        [],
        [20],
    ),
    "no rule is due": (SUCCEEDED, staged(20, 30, 40), [], [10, 20, 30]),
    "the first is due": (SUCCEEDED, staged(10, 30, 40), WORKERS, [20, 30]),
    "the stronger of two": (SUCCEEDED, staged(0, 10, 40), CLUSTER, [30]),
    "the strongest of three": (SUCCEEDED, staged(0, 0, 0), SELF, []),
    "rules for another outcome": (FAILED, staged(0, 0, 0), [], []),
    "FAILED is Ray's word": (NEVER_RAN, rules(("DeleteCluster", "FAILED", 0)), [], []),
    "Failed is any failure": (NEVER_RAN, rules(("DeleteCluster", "Failed", 0)), CLUSTER, []),
    "both can match": (
        FAILED,
        rules(("DeleteWorkers", "FAILED", 0), ("DeleteSelf", "Failed", 15)),
        WORKERS,
        [5],
    ),
    "a stopped job has not succeeded": (STOPPED, staged(0, 0, 0), [], []),
    "it counts as failed": (STOPPED, rules(("DeleteCluster", "FAILED", 0)), CLUSTER, []),
    "DeleteSelf on a selected cluster": (SUCCEEDED, SHARED | rules(("DeleteSelf", "SUCCEEDED", 0)), SELF, []),
    "no edit can delete that cluster": (SUCCEEDED, SHARED | staged(0, 0, 99), [], [89]),
    "a job that succeeded too late has failed": (
        ("Failed", "SUCCEEDED"),
        legacy("DeleteNone", "DeleteCluster"),
        CLUSTER,
        [],
    ),
    "an edit that removes the policy deletes nothing": (FAILED, {"deletionStrategy": {}}, [], []),
    "Failed is no success": (SUCCEEDED, rules(("DeleteCluster", "Failed", 0)), [], []),
    "an autoscaler's workers are not suspended": (
        SUCCEEDED,
        staged(0, 99, 99) | {"cluster": {"enableInTreeAutoscaling": True}},
        [],
        [89, 89],
    ),
    "nor a selected cluster's": (SUCCEEDED, SHARED | staged(0, 99, 99), [], [89, 89]),
}


def finished(ending=SUCCEEDED, **fields):
    return tally(ending[0], status={"jobStatus": ending[1]}, **fields)


@pytest.mark.parametrize(("ending", "fields", "expected", "later"), CASES.values(), ids=CASES.keys())
def test_clean_up(ending, fields, expected, later):
    actions = decide(finished(ending, **fields))
    assert (effects(actions), wakes(actions)) == (expected, later)


def test_the_operator_can_be_told_to_delete_the_job_in_place_of_its_cluster():
    settings = Settings(delete_job_after_finish=True)
    assert effects(decide(finished(), settings)) == SELF
    assert effects(decide(finished(shutdownAfterJobFinishes=False), settings)) == []


def test_a_gate_switched_off_later_cancels_no_clean_up():
    settings = Settings(gates=FeatureGates(ray_job_deletion_policy=False))
    assert effects(decide(finished(**staged(0, 0, 99)), settings)) == CLUSTER


def test_deleting_workers_suspends_each_group_once():
    job = finished(**staged(0, 99, 99), cluster={"workerGroupSpecs": [group("a", suspend=True), group("b")]})
    operation = {"op": "add", "path": "/spec/workerGroupSpecs/1/suspend", "value": True}
    assert patches(decide(job), "RayCluster") == [[operation]]
    suspended = cluster_of(job, spec={"workerGroupSpecs": [group("b", suspend=True)]})
    assert effects(decide(job, cluster=suspended)) == []


RELEASE, DOWN = "Patch RayJob", Unreachable("no reply")
# Each row: the stage, the fields, the seconds since the deletion, what is observed, and the effects.
DELETIONS = {
    "a job that never started": ("Initializing", {}, 0, {}, [RELEASE]),
    "a suspended job": ("Suspended", {}, 0, {}, [RELEASE]),
    "a job that has ended": ("Complete", {"status": {"jobStatus": "SUCCEEDED"}}, 0, {}, [RELEASE]),
    "an invalid job": ("ValidationFailed", {"backoffLimit": -1}, 0, {}, [RELEASE]),
    "its own cluster is not waited for": ("Running", {}, 0, {"answer": DOWN}, ["StopJob", RELEASE]),
    "a shared cluster is asked": ("Running", SHARED, 0, {}, []),
    "the job is stopped there": ("Running", SHARED, 0, {"answer": ray("RUNNING")}, ["StopJob"]),
    "and then let go": ("Running", SHARED, 1, {"answer": ray("STOPPED")}, [RELEASE]),
    "also if it never stops": ("Running", SHARED, 30, {"answer": ray("RUNNING")}, ["StopJob", RELEASE]),
    "a blip does not orphan it": ("Running", SHARED, 29, {"answer": DOWN}, []),
    "an outage does not hold it": ("Running", SHARED, 30, {"answer": DOWN}, [RELEASE]),
    "nor a lost token": ("Running", SHARED, 0, {"answer": Unreachable("", token_missing=True)}, [RELEASE]),
    "nor a lost cluster": ("Running", SHARED, 0, {"cluster": None}, [RELEASE]),
    "a submitter goes first": (
        "Running",
        SHARED,
        0,
        {"answer": Unknown(), "submitter": submitter()},
        ["Delete Job"],
    ),
    "nothing was submitted": ("Running", SHARED, 0, {"answer": Unknown(), "submitter": None}, [RELEASE]),
}


@pytest.mark.parametrize(
    ("stage", "fields", "age", "observed", "expected"), DELETIONS.values(), ids=DELETIONS.keys()
)
def test_the_finalizer(stage, fields, age, observed, expected):
    job = tally(stage, metadata={"deletionTimestamp": timestamp(at(-age))}, **fields)
    actions = decide(job, **observed)
    assert effects(actions) == expected
    assert RELEASE in expected or not observed or wakes(actions) == [30 - age]


def test_the_operators_switch_does_not_delete_a_job_on_a_selected_cluster():
    assert effects(decide(finished(**SHARED), Settings(delete_job_after_finish=True))) == []


def test_without_an_end_the_delay_counts_from_the_start():
    assert wakes(decide(tally("Complete", status={"endTime": None}, ttlSecondsAfterFinished=130))) == [30]


def going(*finalizers, ago=0, **fields):
    return tally("Running", metadata={"deletionTimestamp": at(-ago), "finalizers": finalizers}, **fields)


OURS = "ray.io/rayjob-finalizer"
LAST_STEPS = {
    "without our finalizer nothing is stopped": (going("theirs"), {}, []),
    "an orphaned cluster lasts, so Ray is heard": (going(OURS, "orphan"), {}, []),
    "an unknown job without a submitter is let go": (
        going(OURS, **SHARED),
        {"answer": Unknown(), "submitter": None},
        [RELEASE],
    ),
    "a submitter is not waited for too long": (
        going(OURS, ago=30, **SHARED),
        {"answer": Unknown()},
        [RELEASE],
    ),
}


@pytest.mark.parametrize(("job", "observed", "expected"), LAST_STEPS.values(), ids=LAST_STEPS)
def test_what_a_deletion_waits_for(job, observed, expected):
    assert effects(decide(job, **observed)) == expected
