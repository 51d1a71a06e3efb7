"""Each wait of the Redis clean-up says what it is for, and only a verdict ends it early."""

import pytest

from rayreconcile.actions import Create, Delete, Failure, RecordEvent, WriteStatus
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.redis_cleanup import FINALIZER, cleanup_job
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile_api.kubernetes import Job, Pod
from tests.support.clusters import (
    after,
    at,
    created,
    decide,
    ended,
    head,
    pod_changes,
    pond,
    stored,
    wakes,
    worker,
)


def deleted(ago=0, finalizers=(), **metadata):
    metadata |= {"deletionTimestamp": at(-ago), "finalizers": [FINALIZER, *finalizers]}
    return pond(metadata=metadata, gcsFaultToleranceOptions={}, status={"state": "ready"})


def job(age=0):
    return stored(Job, cleanup_job(deleted(), DEFAULTS), metadata={"creationTimestamp": at(-age)})


def eraser(status, **metadata):
    """The Job's pod, with a mesh's proxy in front."""
    metadata = {"name": "eraser", "ownerReferences": [job().as_owner()], **metadata}
    spec = {"containers": [{"name": "proxy"}, {"name": "ray"}], "restartPolicy": "Never"}
    return stored(Pod, {"metadata": metadata, "spec": spec, "status": status})


def said(actions):
    return " ".join(each.message for each in actions if isinstance(each, RecordEvent))


DENIED = Failure(Create(Job.resource, {}), "the queue is closed", 400)
UNSCHEDULABLE = {"conditions": [{"type": "PodScheduled", "status": "False", "message": "no room"}]}
EVICTED = ended() | {"conditions": [{"type": "DisruptionTarget", "status": "True"}]}
WAITS = {
    "a head on a lost node": ((), {"pods": [head(ends_in=-9)]}, "the head pod head has not ended"),
    "the garbage collector": (["orphan"], {}, "the garbage collector"),
    "a refusal that may pass": ((), {"failures": (DENIED,)}, "the queue is closed"),
    "a pod without a node": ((), {"cleanup_job": job, "pods": [eraser(UNSCHEDULABLE)]}, "no room"),
    "a pod that was evicted": ((), {"cleanup_job": job, "pods": [eraser(EVICTED)]}, "pond-redis-cleanup"),
    "a pod that is being deleted": (
        (),
        {"cleanup_job": job, "pods": [eraser(ended(), deletionTimestamp=at(9))]},
        "pond-redis-cleanup",
    ),
    "another's pod": (
        (),
        {"cleanup_job": job, "pods": [eraser(ended(exit_code=0), ownerReferences=[])]},
        "pond",
    ),
}


@pytest.mark.parametrize(("finalizers", "observed", "cause"), WAITS.values(), ids=WAITS)
def test_a_wait_is_explained_once_and_ends_with_its_cause(finalizers, observed, cause):
    def decided(cluster, age):
        others = {
            key: value(age) if value is job else value for key, value in observed.items() if key != "pods"
        }
        return decide(cluster, *observed.get("pods", ()), **others)

    actions = decided(deleted(299, finalizers), 299)
    waiting = after(deleted(299, finalizers), actions)
    assert (wakes(actions), waiting.status.state, FINALIZER in waiting.metadata.finalizers) == (
        [1],
        "ready",
        True,
    )
    assert cause in waiting.status.reason.partition("00:00:01Z")[2]
    assert not any(isinstance(each, WriteStatus) for each in decided(waiting, 299))

    actions = decided(deleted(300, finalizers), 300)
    assert FINALIZER not in after(deleted(300, finalizers), actions).metadata.finalizers
    assert cause in said(actions)


def test_the_job_is_tried_again_after_a_refusal_and_whatever_else_has_failed():
    other = Failure(Delete(head().ref), "malformed", 422, permanent=True)
    assert len(created(decide(deleted(), failures=(other, DENIED)), "Job")) == 1


def test_a_head_that_has_ended_holds_nothing_up():
    assert len(created(decide(deleted(), head(status=ended(), ends_in=-9)), "Job")) == 1


def test_a_head_whose_proxy_has_ended_may_still_write():
    meshed = stored(
        Pod, head().to_wire(), spec=eraser({}).spec.to_wire(), status=ended("proxy", phase="Running")
    )
    assert created(decide(deleted(), meshed), "Job") == []


def test_pods_are_left_to_the_garbage_collector_that_is_to_orphan_them():
    assert pod_changes(decide(deleted(finalizers=["orphan"]), head(), worker("a"))) == []


@pytest.mark.parametrize(("exit_code", "warning"), [(0, ""), (1, "container ray ended with exit code 1")])
def test_the_container_decides_although_a_proxy_keeps_the_job_running(exit_code, warning):
    actions = decide(deleted(), eraser(ended(exit_code=exit_code, phase="Running")), cleanup_job=job())
    assert after(deleted(), actions).metadata.finalizers == ()
    assert said(actions).rpartition(": ")[2] == warning


@pytest.mark.parametrize(("written", "seconds"), [("9", 300), ("900", 900)])
def test_the_job_has_as_long_as_the_cluster_waits(written, seconds):
    cluster = deleted(annotations={keys.REDIS_CLEANUP_TIMEOUT: written})
    assert cleanup_job(cluster, DEFAULTS)["spec"]["activeDeadlineSeconds"] == seconds
