"""What becomes of a queued cluster's Workload while it sleeps, and when it wakes."""

import pytest

from rayreconcile.actions import Failure, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.quota import needs_workloads
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.kueue import KueueWorkload
from tests.support.clusters import after, conditions, decide, head, patches, pod_changes, pond, stored
from tests.support.options import options

QUEUED = {"labels": {keys.KUEUE_QUEUE: "line"}}
ASLEEP = {"annotations": {keys.EXPIRY: '{"asleep":{"cause":"Idle","time":"2029-12-31T00:00:00Z"}}'}}


def workload(*true, active=True, ours=False):
    metadata = {"name": "pond-1", "annotations": {keys.DEACTIVATED: "true"} if ours else {}}
    status = {"conditions": [{"type": each, "status": "True"} for each in true]}
    return stored(KueueWorkload, {"metadata": metadata, "spec": {"active": active}, "status": status})


def held(status):
    return {"conditions": [{"type": "QuotaHeld", "status": status, "reason": "Any"}]}


SLEEPING = pond(metadata=QUEUED | ASLEEP)
WOKEN = pond(metadata=QUEUED, suspend=True, status=held("False"))
COPY = pond(metadata={"labels": QUEUED["labels"] | {keys.MULTIKUEUE_ORIGIN: "manager"}} | ASLEEP)
OFF = workload(active=False, ours=True)
CASES = {
    "sleep deactivates it": (SLEEPING, workload("QuotaReserved"), [False], "True Releasing"),
    "so does idleSuspend": (pond(metadata=QUEUED, idleSuspend=True), workload(), [False], "False Released"),
    "once": (SLEEPING, OFF, [], "False Released"),
    "again, if Kueue has reset it": (SLEEPING, workload(ours=True), [False], "False Released"),
    "a finished one is left": (SLEEPING, workload("Finished", "QuotaReserved"), [], "False Released"),
    "another's deactivation is not marked as ours": (SLEEPING, workload(active=False), [], "False Released"),
    "waking activates it": (WOKEN, OFF, [True], "False Requeuing"),
    "and then nothing is said": (WOKEN, workload(), [], None),
    "waking leaves another's deactivation": (WOKEN, workload(active=False), [], None),
    "MultiKueue would start the copy anew": (COPY, workload("QuotaReserved"), [], "True MultiKueue"),
}


def said(cluster, actions):
    found = conditions(after(cluster, actions)).get("QuotaHeld")
    return found and f"{found.status} {found.reason}"


@pytest.mark.parametrize(("cluster", "given", "switches", "condition"), CASES.values(), ids=CASES)
def test_workload(cluster, given, switches, condition):
    actions = decide(cluster, workloads=(given,))
    assert patches(actions, "Workload") == [
        {"metadata": {"annotations": {keys.DEACTIVATED: None if each else "true"}}, "spec": {"active": each}}
        for each in switches
    ]
    assert said(cluster, actions) == condition


REFUSALS = [
    {"workloads_refusal": "list is forbidden"},
    {"workloads": (OFF,), "failures": (Failure(Patch(OFF.ref, {}, lane=Lane.QUOTA), "is forbidden", 403),)},
]


@pytest.mark.parametrize("refusal", REFUSALS)
def test_without_the_right_it_sleeps_and_says_that_the_quota_is_held(refusal):
    cluster = after(SLEEPING, decide(SLEEPING, head(), **refusal))
    stated = conditions(cluster)["QuotaHeld"]
    assert (stated.status, stated.reason) == ("True", "CannotDeactivateWorkload")
    assert "patch on workloads.kueue.x-k8s.io" in stated.message
    assert stated.message.endswith("is forbidden")
    assert pod_changes(decide(cluster, head(), **refusal)) == ["-head"]


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_right_that_was_lost_meanwhile_is_named_on_waking(refusal):
    assert said(WOKEN, decide(WOKEN, **refusal)) == "False CannotRequeue"


def test_a_right_that_was_never_there_does_not_matter_on_waking():
    cluster = pond(metadata=QUEUED, status=held("True"))
    assert said(cluster, decide(cluster, **REFUSALS[0])) is None


def test_a_sleeping_cluster_that_kueue_has_suspended_does_not_read_as_queued():
    cluster = pond(metadata=QUEUED | ASLEEP, suspend=True)
    stated = conditions(after(cluster, decide(cluster, workloads=(OFF,))))
    assert (stated["Reconciling"].status, stated["Reconciling"].reason) == (
        "False",
        "RayClusterIdleSuspended",
    )


ADMITTED = {"template": {"metadata": {"labels": {keys.KUEUE_POD_SET: "head"}}}}
HAS_RUN = {"stateTransitionTimes": {"ready": "2029-12-31T00:00:00Z"}}
READS = {
    "no queue": (pond(metadata=ASLEEP), False),
    "no limit": (pond(metadata=QUEUED, suspend=True), False),
    "running": (pond(metadata=QUEUED | options(max_age="1h")), False),
    "perhaps just woken": (pond(metadata=QUEUED | options(max_age="1h"), suspend=True), True),
    "woken, with its limits removed": (pond(metadata=QUEUED, suspend=True, status=HAS_RUN), True),
    "admitted without a queue's label": (pond(metadata=ASLEEP, head=ADMITTED), True),
    "evicted without it": (pond(metadata=ASLEEP, status=held("True")), True),
}


@pytest.mark.parametrize(("cluster", "read"), READS.values(), ids=READS)
def test_workloads_are_read_only_where_they_matter(cluster, read):
    assert needs_workloads(cluster) == read
