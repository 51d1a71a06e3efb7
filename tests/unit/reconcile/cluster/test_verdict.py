import pytest

from rayreconcile.actions import Create, Failure, WriteStatus
from tests.support.clusters import (
    after,
    at,
    conditions,
    decide,
    ended,
    group,
    head,
    pond,
    template,
    worker,
)
from tests.support.kstatus import health

PODS = (head(), worker("a"), worker("b", 1))
NO_ROOM = {
    "conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "full"}]
}
QUEUED = {"labels": {"kueue.x-k8s.io/queue-name": "main"}}
NEW_IMAGE = group(template=template(image="ray:two"))


def reported(cluster, *pods, **observed):
    return after(cluster, decide(cluster, *pods, **observed))


READY = reported(pond(), *PODS)


def running(*groups, metadata=None, **spec):
    metadata = {"generation": 2} | (metadata or {})
    return pond(*groups, status=READY.status.to_wire(), metadata=metadata, **spec)


ONE_HEAD = running(metadata={"annotations": {"ray.io/disable-provisioned-head-restart": "true"}})
AUTOSCALED, TOLERANT = running(enableInTreeAutoscaling=True), running(gcsFaultToleranceOptions={})
NO_AUTOSCALER = head(AUTOSCALED, status=ended("autoscaler", phase="Running"), restart_policy="Never")
CASES = {
    "new": (pond(), (), ("InProgress", "False", "HeadPodNotFound")),
    "a head that starts": (pond(), (head(status={}),), ("InProgress", "False", "HeadPodNotReady")),
    "workers that start": (pond(), PODS[:2], ("InProgress", "False", "WorkersStarting")),
    "all pods ready": (pond(), PODS, ("Current", "True", "AllPodsReady")),
    "a lost head": (READY, PODS[1:], ("InProgress", "False", "HeadPodNotFound")),
    "a lost head that may not return": (ONE_HEAD, PODS[1:], ("Failed", "False", "HeadPodNotFound")),
    "a dead one that may not": (ONE_HEAD, (head(status=ended()),), ("Failed", "False", "PodFailed")),
    "that rule alone is no fault": (ONE_HEAD, PODS, ("Current", "True", "AllPodsReady")),
    "a head that never goes": (
        TOLERANT,
        (head(TOLERANT, ends_in=-5),),
        ("Failed", "False", "HeadPodStuckTerminating"),
    ),
    "an autoscaler that has ended": (AUTOSCALED, (NO_AUTOSCALER,), ("Failed", "False", "AutoscalerEnded")),
    "a worker without a node": (
        READY,
        (*PODS[:2], worker("b", 1, status=NO_ROOM)),
        ("InProgress", "False", "Unschedulable"),
    ),
    "an invalid edit": (running(group(minReplicas=5)), PODS, ("Failed", "False", "InvalidRayClusterSpec")),
    "an edit for later pods": (running(NEW_IMAGE), PODS, ("Current", "True", "AllPodsReady")),
    "an edit that is about to replace ready pods": (
        running(NEW_IMAGE, upgradeStrategy={"type": "Recreate"}),
        PODS,
        ("InProgress", "False", "Recreating"),
    ),
    "suspending": (running(suspend=True), PODS, ("InProgress", "False", "RayClusterSuspending")),
    "suspended": (running(suspend=True), (), ("Current", None, "RayClusterSuspended")),
    "suspended and invalid": (
        pond(group(minReplicas=5), suspend=True),
        (),
        ("Failed", "False", "InvalidRayClusterSpec"),
    ),
    "queued": (pond(suspend=True, metadata=QUEUED), (), ("InProgress", "False", "Queued")),
}


@pytest.mark.parametrize(("cluster", "pods", "expected"), CASES.values(), ids=CASES)
def test_what_kstatus_reads(cluster, pods, expected):
    cluster = reported(cluster, *pods)
    assert health(cluster) == expected
    assert not any(isinstance(each, WriteStatus) for each in decide(cluster, *pods, now=at(1)))


def test_the_cause_is_on_ready_and_on_the_condition_that_holds():
    stated = conditions(reported(READY, *PODS[:2], worker("b", 1, status=NO_ROOM)))
    messages = [stated[each].message for each in ("Ready", "Reconciling", "Stalled")]
    assert messages == ["group small: full", "group small: full", ""]


@pytest.mark.parametrize(("permanent", "reading"), [(False, "InProgress"), (True, "Failed")])
@pytest.mark.parametrize(
    ("observed", "reason", "message"),
    [
        ({}, "FailedCreateWorkerPod", "no"),
        ({"services": ()}, "PrerequisiteMissing", "Cannot create Service: no"),
    ],
)
def test_only_a_refusal_that_cannot_pass_stalls(observed, reason, message, permanent, reading):
    create = next(each for each in decide(READY, *PODS[:2], **observed) if isinstance(each, Create))
    failures = (Failure(create, "no", 422 if permanent else 403, permanent),)
    cluster = reported(READY, *PODS[:2], failures=failures, **observed)
    assert (health(cluster), conditions(cluster)["Ready"].message) == ((reading, "False", reason), message)
