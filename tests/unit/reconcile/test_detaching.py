"""What `detach` takes from each object, and what it says of a cluster."""

import json

import pytest

from rayreconcile.actions import Delete, Patch
from rayreconcile.reconcile.detaching import steps, warnings
from rayreconcile.runtime.requests import merged
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayJob, RayService

REDIS = "ray.io/gcs-ft-redis-cleanup-finalizer"
EVICT, DISRUPT = "cluster-autoscaler.kubernetes.io/safe-to-evict", "karpenter.sh/do-not-disrupt"
EXPIRED = {"rayreconcile/expiry": json.dumps({"asleep": {"cause": "Idle", "time": "2030-01-01T00:00:00Z"}})}
COUNTING = {"rayreconcile/expiry": json.dumps({"age": {"since": "2030-01-01T00:00:00Z"}})}
QUEUED = {"kueue.x-k8s.io/queue-name": "line"}


def stored(*conditions, spec=None, **metadata):
    status = {"state": "ready", "conditions": [{"type": each} for each in conditions]}
    identity = {"name": "pond", "namespace": "team", "uid": "u", "resourceVersion": "7"}
    return {"metadata": identity | metadata, "spec": spec or {}, "status": status}


def detached(model, obj):
    for _, write in steps(model.resource, obj):
        if isinstance(write, Delete):
            return None
        assert model is Pod or write.resource_version == "7"
        obj = merged(obj, write.changes if isinstance(write, Patch) else {"status": write.status})
    return obj


CASES = {
    "others' finalizers stay": (
        RayJob,
        stored(finalizers=["kueue.x-k8s.io/managed", "ray.io/rayjob-finalizer", "foregroundDeletion"]),
        stored(finalizers=["kueue.x-k8s.io/managed", "foregroundDeletion"]),
    ),
    "a cluster that cannot be decoded": (
        RayCluster,
        stored(finalizers=[REDIS, "ray.io/idle-termination-cleanup-finalizer"], spec={"suspend": []}),
        stored(finalizers=[], spec={"suspend": []}),
    ),
    "a cluster keeps KubeRay's conditions": (
        RayCluster,
        stored("Ready", "HeadPodReady", "Stalled", "EvictionsLimited", "Expiring"),
        stored("HeadPodReady"),
    ),
    "a service keeps Ready": (
        RayService,
        stored("Ready", "Reconciling", finalizers=["ray.io/rayservice-finalizer"]),
        stored("Ready", finalizers=[]),
    ),
    "a budget": (PodDisruptionBudget, stored(), None),
    "a head keeps the mark that its template gave it": (
        Pod,
        stored(annotations={EVICT: "false", DISRUPT: "true", "rayreconcile/head-marks": DISRUPT}),
        stored(annotations={EVICT: "false"}),
    ),
}


@pytest.mark.parametrize(("model", "before", "after"), CASES.values(), ids=list(CASES))
def test_only_what_is_ours_goes(model, before, after):
    assert detached(model, before) == after
    assert after is None or list(steps(model.resource, after)) == []


def test_a_budget_that_anothers_finalizer_holds_is_not_deleted_again():
    assert list(steps(PodDisruptionBudget.resource, stored(deletionTimestamp="2030-01-01T00:00:00Z"))) == []


OPTION = {"template": {"metadata": {"annotations": {"policy.rayreconcile/max-unavailable": "1"}}}}
WARNINGS = {
    "an option on a template": (stored(spec={"workerGroupSpecs": [{}, OPTION]}), "Before you roll back"),
    "awake": (stored(annotations=COUNTING), None),
    "expired": (stored(annotations=EXPIRED), "will wake under release 0.1 or KubeRay. "),
    "ended by the autoscaler": (stored(spec={"idleSuspend": True}), "or KubeRay v1.7.0. "),
    "expired, and also suspended": (stored(annotations=EXPIRED, spec={"suspend": True}), None),
    "evicted by Kueue": (stored(annotations=EXPIRED, labels=QUEUED, spec={"suspend": True}), "spec.active"),
    "still admitted by Kueue": (stored(annotations=EXPIRED, labels=QUEUED), "will wake"),
    "with keys in Redis": (stored(finalizers=[REDIS]), "keys will stay in Redis"),
}


@pytest.mark.parametrize(("cluster", "words"), WARNINGS.values(), ids=list(WARNINGS))
def test_warnings(cluster, words):
    assert [words in each for each in warnings(cluster)] == ([True] if words else [])
