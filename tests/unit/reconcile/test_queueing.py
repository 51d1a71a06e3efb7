"""The warning that Kueue counts other workers than will run."""

import pytest

from rayreconcile.actions import RecordEvent
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.service import reconcile_service
from rayreconcile.reconcile.service.clusters.retirement import FINALIZER
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile_api.v1 import RayService
from tests.support import clusters, jobs
from tests.support.clusters import NOW, group, pond, stored
from tests.support.kueue_edits import queued
from tests.support.services import greeter_manifest


def job(workers, metadata, **cluster):
    return jobs.decide(jobs.tally(metadata=metadata, cluster={"workerGroupSpecs": [workers], **cluster}))


def service(workers, metadata, **cluster):
    manifest = greeter_manifest(workers, metadata=metadata | {"finalizers": [FINALIZER]}, cluster=cluster)
    return reconcile_service(stored(RayService, manifest), ServiceState(now=NOW))


def cluster(workers, metadata, **spec):
    return clusters.decide(pond(workers, metadata=metadata, **spec))


def said(actions):
    events = (each for each in actions if isinstance(each, RecordEvent))
    return [each.message for each in events if each.reason == "QueueCountMismatch"]


def mismatch(counted, running, remedy="replicas, within its bounds"):
    return [f"Kueue reserves quota for {counted} pods of small, and {running} will run. Set {remedy}"]


STATED = {
    "within the bounds": (group(), []),
    "several hosts": (group(numOfHosts=2), []),
    "below the least": (group(minReplicas=3, numOfHosts=2), mismatch(4, 6)),
    "above the most": (group(maxReplicas=1), mismatch(2, 1)),
    "suspended": (group(suspend=True), mismatch(2, 0, "replicas to 0 while it is suspended")),
    "suspended and empty": (group(suspend=True, replicas=0), []),
}


@pytest.mark.parametrize("kind", [job, service, cluster])
@pytest.mark.parametrize(("workers", "expected"), STATED.values(), ids=STATED.keys())
def test_only_a_queued_object_is_warned(kind, workers, expected):
    assert said(kind(workers, queued())) == expected
    assert said(kind(workers, {})) == []


@pytest.mark.parametrize("kind", [job, service])
@pytest.mark.parametrize(("least", "expected"), [(0, mismatch(1, 0)), (1, []), (2, mismatch(1, 2))])
def test_absent_replicas_count_as_one_unless_there_is_an_autoscaler(kind, least, expected):
    workers = group(replicas=None, minReplicas=least)
    assert said(kind(workers, queued())) == expected
    assert said(kind(workers, queued(), enableInTreeAutoscaling=True)) == []


def test_a_cluster_has_its_replicas_filled_in_instead():
    actions = cluster(group(replicas=None, minReplicas=2), queued())
    assert said(actions) == []
    assert [{"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": 2}] in clusters.patches(
        actions, "RayCluster"
    )


@pytest.mark.parametrize("owners", [[], [jobs.tally().as_owner()]], ids=["dispatched", "of a dispatched job"])
def test_multikueues_own_copy_is_warned_and_not_edited(owners):
    labels = queued()["labels"] | {"kueue.x-k8s.io/multikueue-origin": "multikueue"}
    actions = cluster(group(replicas=None, minReplicas=2), {"labels": labels, "ownerReferences": owners})
    filled_in = "/replicas" in str(clusters.patches(actions, "RayCluster"))
    assert (filled_in, said(actions)) == ((True, []) if owners else (False, mismatch(1, 2)))


def test_a_jobs_cluster_does_not_repeat_the_warning():
    assert (
        said(cluster(group(maxReplicas=1), queued() | {"ownerReferences": [jobs.tally().as_owner()]})) == []
    )


def test_an_autoscaler_does_not_excuse_a_stated_size_beyond_the_bounds():
    queued = {"labels": {keys.KUEUE_QUEUE: "team"}}
    assert said(job(group(maxReplicas=1), queued, enableInTreeAutoscaling=True)) == mismatch(2, 1)
