"""The model can fail: with any one guard broken, it reports a history that is harmless otherwise."""

import pytest

from tests.model import invariants as rule
from tests.model.guards import BREAKAGES
from tests.model.histories import PAUSES, SPELLS, repertoire
from tests.model.story import tell

SETTLE = ("wait", 2)
LINGER = ("hold_pods", "stopping")
LOSE_HEAD = ("lose_pod", "head", "vanishes")
RESTART_RAY = ("lose_pod", "head", "restarts")
SUSPEND = [SETTLE, LINGER, ("suspend", True)]
# Ray gets the job, and restarts before the operator has heard so.
LOST_UNSEEN = [("wait", 0.4), ("cut_off_ray", True), SETTLE, RESTART_RAY, SETTLE]

CASES = {
    "a pass reads its own writes": (rule.WITHIN_TARGET, "cluster", [SETTLE, ("freeze", "Pod"), ("scale", 3)]),
    "a create without a reply is looked up": (
        rule.WITHIN_TARGET,
        "cluster",
        [SETTLE, ("freeze", "Pod"), ("befall", "lose reply", 1, 4), ("scale", 3), ("wait", 12)],
    ),
    "a delete names its UID": (
        rule.ONLY_OURS,
        "cluster",
        [SETTLE, ("freeze", "Pod"), ("plant_stranger", "worker", "in its place"), ("scale", 0)],
    ),
    "a write names its version": (
        rule.CURRENT,
        "cluster",
        [SETTLE, ("freeze", "RayCluster"), ("scale", 3), ("lose_pod", "worker", "fails")],
    ),
    "a failure stops what follows": (
        rule.WITHIN_TARGET,
        "cluster",
        # The delete comes after the note of the failure and the status.
        [SETTLE, ("befall", 500, 2, 4), ("lose_pod", "worker", "fails")],
    ),
    "a change wakes its readers": (rule.CONVERGES, "cluster", [SETTLE, ("lose_pod", "worker", "fails")]),
    "a new list shows what has gone": (
        rule.CONVERGES,
        "cluster",
        [SETTLE, ("freeze", "Pod"), LOSE_HEAD, ("expire", "Pod")],
    ),
    "labels do not make a pod ours": (
        rule.ONLY_OURS,
        "cluster",
        [SETTLE, ("plant_stranger", "worker", "beside it")],
    ),
    "a new head waits for the old": (
        rule.ONE_HEAD,
        "cluster",
        [SETTLE, LINGER, ("lose_pod", "head", "is evicted")],
    ),
    "a roll counts what is unavailable": (
        rule.AVAILABLE,
        "rolling cluster",
        [
            SETTLE,
            ("hold_pods", "starting"),
            ("befall", "crash", 2, 1),
            ("change_workers", "two"),
            ("wait", 12),
        ],
    ),
    "replicas keep within their bounds": (rule.WITHIN_TARGET, "cluster", [("scale", 5)]),
    "a cluster waits for terminating pods": (rule.VACATED, "cluster", SUSPEND),
    "a job waits for the pods of its cluster": (rule.VACATED, "HTTPMode job", SUSPEND),
    "a job waits until Ray has stopped it": (
        rule.STOPPED_FIRST,
        "HTTPMode job on a shared cluster",
        [SETTLE, ("cut_off_ray", True), ("suspend_guest", True)],
    ),
    "a service waits for the pods of its clusters": (rule.VACATED, "service", SUSPEND),
    "the head is recorded before a submission": (rule.ONE_SUBMISSION, "HTTPMode job", LOST_UNSEEN),
    "a submitter knows its session": (
        rule.ONE_SUBMISSION,
        "K8sJobMode job",
        [SETTLE, ("cut_off_ray", True), RESTART_RAY],
    ),
    "a sidecar's head is not replaced": (
        rule.ONE_SUBMISSION,
        "SidecarMode job",
        [SETTLE, ("befall", "slow", 0, 1), LOSE_HEAD],
    ),
    "a sidecar's head is claimed before it is made": (
        rule.ONE_SUBMISSION,
        "SidecarMode job",
        [("freeze", "Pod"), SETTLE, LOSE_HEAD],
    ),
    "only a spare cluster is retired": (rule.IN_USE, "service", [("wait", 35), ("wait", 35)]),
    "a cluster keeps the capacity for its requests": (
        rule.CAPACITY,
        "service that upgrades in steps",
        [SETTLE, ("change_image", "ray:two"), ("wait", 12)],
    ),
    "an upgrade waits for the gateway": (
        rule.CAPACITY,
        "service that upgrades in steps",
        [SETTLE, ("stall_gateway", True), ("change_image", "ray:two"), ("wait", 12)],
    ),
    "a stuck pod is waited for only until its deadline": (
        rule.PROGRESS,
        "HTTPMode job",
        [SETTLE, ("lose_node", "worker"), ("end_jobs", "FAILED")],
    ),
    "a head that must be gone first is named": (
        rule.PROGRESS,
        "fault-tolerant cluster",
        [SETTLE, ("lose_node", "head")],
    ),
    "only the API server's own refusal is final": (
        rule.NO_RASH_VERDICT,
        "K8sJobMode job",
        [("deny", "RayCluster"), SETTLE, ("pass_over",)],
    ),
    "only Ray's own 404 counts": (
        rule.NO_RASH_VERDICT,
        "HTTPMode job",
        [SETTLE, ("answer_for_ray", 404), SETTLE, ("pass_over",)],
    ),
    "a lost node gets a minute": (
        rule.NO_RASH_VERDICT,
        "HTTPMode job",
        [SETTLE, ("lose_node", "head"), ("wait", 59), ("pass_over",)],
    ),
    "health says nothing that the status does not": (
        rule.NO_WRITE_FOR_HEALTH,
        "cluster",
        [SETTLE, ("hold_pods", "stopping"), ("scale", 0), SETTLE],
    ),
    "a cluster's health follows its pods": (rule.CONVERGES, "cluster", []),
    "managedBy is obeyed": (rule.HANDS_OFF, "cluster", []),
    "a status is compared before it is written": (rule.QUIET, "cluster", []),
}


@pytest.mark.parametrize("guard", BREAKAGES)
def test_a_broken_guard_is_caught(guard):
    invariant, subject, history = CASES[guard]
    drawable = (
        {step for steps in repertoire(subject) for step in steps}
        | {("wait", each) for each in (*PAUSES, *SPELLS)}
        | {("pass_over",)}
    )
    assert set(history) <= drawable
    tell(subject, history)
    with BREAKAGES[guard](), pytest.raises(rule.ViolationError, match=invariant):
        tell(subject, history)
