from dataclasses import replace

import pytest

from rayreconcile.actions import Create, Delete, Failure, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.redis_cleanup import FINALIZER, cleanup_job
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.kubernetes import Job
from tests.support.clusters import (
    after,
    at,
    container,
    created,
    decide,
    group,
    head,
    pod_changes,
    pond,
    stored,
    wakes,
    warnings,
    worker,
)


def deleted(*groups, ago=0, finalizers=(), annotations=None, options=(), **spec):
    metadata = {
        "deletionTimestamp": at(-ago),
        "finalizers": [FINALIZER, *finalizers],
        "annotations": annotations,
    }
    return pond(*groups, metadata=metadata, gcsFaultToleranceOptions=None if options is None else {}, **spec)


def job(*true, age=0):
    status = {"conditions": [{"type": each, "status": "True"} for each in true]}
    return stored(
        Job, cleanup_job(deleted(), DEFAULTS), status=status, metadata={"creationTimestamp": at(-age)}
    )


def test_the_finalizer_comes_before_anything_it_protects():
    first, *_ = decide(pond(gcsFaultToleranceOptions={}))
    assert (first.changes, first.lane) == ({"metadata": {"finalizers": [FINALIZER]}}, "")
    cluster = pond(gcsFaultToleranceOptions={})
    assert after(cluster, decide(cluster, settings=Settings(redis_cleanup=False))).metadata.finalizers == ()


def test_the_job_waits_for_the_head_to_be_gone():
    actions = decide(deleted(), head(), worker("a"))
    assert (pod_changes(actions), created(actions, "Job"), wakes(actions)) == (["-head", "-a"], [], [300])
    assert created(decide(deleted(), head(ends_in=9)), "Job") == []
    assert created(decide(deleted(finalizers=["foregroundDeletion"])), "Job") == []
    assert len(created(decide(deleted(group(minReplicas=9)), worker("a", ends_in=9)), "Job")) == 1


def test_the_job_runs_the_ray_container_alone():
    pod = cleanup_job(deleted(enableInTreeAutoscaling=True), DEFAULTS)["spec"]["template"]
    assert [each["name"] for each in pod["spec"]["containers"]] == ["ray"]
    assert "readinessProbe" not in container(pod)
    assert pod["metadata"]["labels"]["ray.io/node-type"] == "redis-cleanup"


REFUSAL = Failure(Create(Job.resource, {}), "the namespace is terminating", 403, permanent=True)
FORCED = ["ForceDeletedStuckCluster"]
ENDINGS = {
    "the Job is running": (deleted(), {"cleanup_job": job()}, False, []),
    "it has its own time": (deleted(ago=400), {"cleanup_job": job(age=200)}, False, []),
    "it completes": (deleted(), {"cleanup_job": job("Complete")}, True, []),
    "it fails": (deleted(), {"cleanup_job": job("FailureTarget")}, True, ["RedisCleanupFailed"]),
    "it hangs": (
        deleted(annotations={keys.REDIS_CLEANUP_TIMEOUT: "9"}),
        {"cleanup_job": job(age=9)},
        True,
        FORCED,
    ),
    "it can never be made": (deleted(), {"failures": (REFUSAL,)}, True, ["FailedToCreateRedisCleanupJob"]),
    "fault tolerance was switched off": (deleted(options=None), {}, True, []),
    "clean-up was switched off": (deleted(), {"settings": Settings(redis_cleanup=False)}, True, []),
    "the head has no container": (deleted(head={"template": {}}), {}, True, []),
}


@pytest.mark.parametrize(("cluster", "observed", "released", "reasons"), ENDINGS.values(), ids=ENDINGS)
def test_endings(cluster, observed, released, reasons):
    actions = decide(cluster, **observed)
    assert (FINALIZER not in after(cluster, actions).metadata.finalizers, warnings(actions)) == (
        released,
        reasons,
    )


def test_a_head_that_never_ends_does_not_hold_the_cluster_for_ever():
    cluster = deleted(ago=300, finalizers=["theirs"])
    assert after(cluster, decide(cluster, head(ends_in=-270))).metadata.finalizers == ("theirs",)


def test_a_cluster_without_the_finalizer_is_left_to_the_garbage_collector():
    assert decide(pond(metadata={"deletionTimestamp": at(0)}, gcsFaultToleranceOptions={}), head()) == []


def test_anothers_job_is_neither_believed_nor_made_again():
    theirs = stored(Job, job("Complete").to_wire(), metadata={"ownerReferences": None})
    status, *others = decide(deleted(), cleanup_job=theirs)
    assert "the name of the Job pond-redis-cleanup is taken" in status.status["reason"]
    assert others == [WakeAt(at(300))]


def test_a_refusal_that_may_pass_is_tried_again():
    assert created(decide(deleted(), failures=(replace(REFUSAL, permanent=False),)), "Job")


def test_a_failed_job_lets_the_cluster_go():
    assert warnings(decide(deleted(), cleanup_job=job("Failed"))) == ["RedisCleanupFailed"]


def test_pods_of_a_deleted_cluster_go_without_an_event():
    assert [each for each in decide(deleted(), head()) if isinstance(each, Delete)] == [Delete(head().ref)]


@pytest.mark.parametrize(
    ("written", "seconds"), [("9" * 9, 10**9 - 1), ("9" * 20, 300), ("0", 300), ("x", 300)]
)
def test_a_timeout_that_means_nothing_gives_the_default(written, seconds):
    assert wakes(decide(deleted(annotations={keys.REDIS_CLEANUP_TIMEOUT: written}))) == [seconds]
