"""RayJobs under each scheduler."""

import json

import pytest

from rayreconcile.actions import Create, Delete, Effect, Failure, Patch, RecordEvent, SubmitJob, WriteStatus
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.job import reconcile_job
from rayreconcile.reconcile.job.state import JobState
from rayreconcile.reconcile.observation import Answered, Unknown
from rayreconcile.reconcile.scheduling.in_tree import InTree
from rayreconcile.reconcile.scheduling.kai import Kai
from rayreconcile.reconcile.scheduling.scheduler_plugins import SchedulerPlugins
from rayreconcile.reconcile.scheduling.volcano import Volcano
from rayreconcile.reconcile.scheduling.yunikorn import YuniKorn
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile.runtime.requests import merged
from rayreconcile_api.gangs import VolcanoPodGroup
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.v1 import RayCluster, RayJob
from tests.support.clusters import (
    NOW,
    at,
    created,
    group,
    head,
    patches,
    pond,
    pond_manifest,
    stored,
    template,
    warnings,
)
from tests.support.gangs import GANG, STRANGER

SELECTOR = {"clusterSelector": {"ray.io/cluster": "pond"}, "rayClusterSpec": None}


def tally(stage="Initializing", cluster_name="pond", **spec):
    named = {"rayClusterName": cluster_name, "jobId": "tally-1", "startTime": NOW} if stage else {}
    return RayJob.model_validate(
        {
            "metadata": {"name": "tally", "uid": "uid-tally", "labels": GANG},
            "spec": merged({"entrypoint": "count", "rayClusterSpec": pond_manifest()["spec"]}, spec),
            "status": {"jobDeploymentStatus": stage, **named},
        }
    )


def decide(scheduler, job, **observed):
    settings = Settings(scheduler=scheduler, init_container_injection=False)
    return reconcile_job(job, JobState(now=NOW, **observed), settings)


def status(actions):
    return next(each.status for each in actions if isinstance(each, WriteStatus))


def made(model, scheduler, job, **changes):
    return stored(model, created(decide(scheduler, job), model.resource.kind)[0], **changes)


def submitter(scheduler, job, cluster):
    cluster = RayCluster.model_validate(cluster.to_wire() | {"status": {"state": "ready"}})
    ready = {"pods": (head(cluster),), "cluster_service": stored(Service, head_service(cluster, DEFAULTS))}
    actions = decide(scheduler, job, cluster=cluster, answer=Unknown(), session=Answered("session"), **ready)
    return created(actions, "Job")[0]["spec"]["template"]


REFUSALS = {
    "volcano with a selector": (Volcano(), SELECTOR, "clusterSelector"),
    "volcano with a selector and a spec": (
        Volcano(),
        {"clusterSelector": {"ray.io/cluster": "a"}},
        "Volcano",
    ),
    "KAI with a submitter pod": (Kai(), {}, "submissionMode"),
    "scheduler-plugins": (SchedulerPlugins(), {"submissionMode": "HTTPMode"}, "cannot schedule RayJobs"),
}


@pytest.mark.parametrize(("scheduler", "spec", "cause"), REFUSALS.values(), ids=REFUSALS)
def test_an_unsupported_job_says_so(scheduler, spec, cause):
    actions = decide(scheduler, tally("", **spec))
    assert (status(actions)["jobDeploymentStatus"], status(actions)["reason"]) == ("ValidationFailed",) * 2
    assert cause in status(actions)["message"]
    assert warnings(actions) == ["InvalidRayJobSpec"]


@pytest.mark.parametrize(("scheduler", "mode"), [(Kai(), "SidecarMode"), (InTree(), "K8sJobMode")])
def test_a_job_that_needs_no_object_makes_only_its_cluster(scheduler, mode):
    creates = [each for each in decide(scheduler, tally(submissionMode=mode)) if isinstance(each, Create)]
    assert [each.resource.kind for each in creates] == ["RayCluster"]


OWN_SUBMITTER = {"submitterPodTemplate": template(resources={"limits": {"cpu": "3"}})}
SIZES = {
    "K8sJobMode": ({}, {"cpu": "2500m", "memory": "200Mi"}),
    "its own submitter": (OWN_SUBMITTER, {"cpu": "5"}),
    "SidecarMode counts it once": ({"submissionMode": "SidecarMode"}, {"cpu": "2500m", "memory": "200Mi"}),
    "HTTPMode": ({"submissionMode": "HTTPMode"}, {"cpu": "2"}),
}


@pytest.mark.parametrize(("spec", "resources"), SIZES.values(), ids=SIZES)
def test_volcano_reserves_for_the_submitter_without_waiting_for_it(spec, resources):
    job = tally(**spec)
    pod_group, cluster = (each for each in decide(Volcano(), job) if isinstance(each, Create))
    assert (pod_group.target.name, pod_group.lane, cluster.target.name) == ("ray-tally-pg", "", "pond")
    assert pod_group.manifest["spec"] == {"minMember": 3, "minResources": resources}
    assert pod_group.manifest["metadata"]["ownerReferences"] == [job.as_owner()]
    later = decide(
        Volcano(),
        job,
        cluster=stored(RayCluster, cluster.manifest),
        gang_objects=(stored(VolcanoPodGroup, pod_group.manifest),),
    )
    assert not patches(later, "PodGroup")


def test_the_submitter_joins_volcanos_group():
    pod = submitter(Volcano(), tally(), made(RayCluster, Volcano(), tally()))
    joined = {"scheduling.k8s.io/group-name": "ray-tally-pg", "volcano.sh/task-spec": "submittergroup"}
    assert (pod["metadata"]["annotations"], pod["spec"]["schedulerName"]) == (joined, "volcano")


def test_a_job_waits_while_a_cluster_has_its_pod_groups_name():
    theirs = {"ownerReferences": [STRANGER | {"kind": "RayCluster", "name": "tally"}]}
    actions = decide(
        Volcano(), tally(), gang_objects=(made(VolcanoPodGroup, Volcano(), tally(), metadata=theirs),)
    )
    assert (created(actions, "RayCluster"), warnings(actions)) == ([], ["PodGroupNameCollision"])
    assert "belongs to RayCluster tally" in status(actions)["message"]


def cluster_with(**changes):
    return lambda: {"cluster": made(RayCluster, Volcano(), tally(), **changes)}


EMPTY = {"minMember": 0, "minResources": {"cpu": None, "memory": None}}
SHRINKING = {
    "the cluster stays": (
        tally("Complete"),
        cluster_with(),
        {"minMember": 3, "minResources": {"cpu": "2", "memory": None}},
    ),
    "its workers are suspended": (
        tally("Complete"),
        cluster_with(spec={"workerGroupSpecs": [group(suspend=True)]}),
        EMPTY | {"minMember": 1},
    ),
    "it is suspended": (
        tally("Failed"),
        cluster_with(spec={"suspend": True}, status={"state": "suspended"}),
        EMPTY,
    ),
    "it was made invalid": (
        tally("Failed"),
        cluster_with(spec={"workerGroupSpecs": [group(minReplicas=9)]}),
        None,
    ),
    "it is being deleted": (tally("Failed"), cluster_with(metadata={"deletionTimestamp": at(0)}), EMPTY),
    "it is gone": (tally("Complete"), dict, EMPTY),
    "suspending, with a pod left": (tally("Suspending"), lambda: {"pods": (head(),)}, None),
    "suspending, with nothing left": (tally("Suspending"), dict, EMPTY),
    "suspended": (tally("Suspended", "", suspend=True), dict, EMPTY),
    "retrying": (tally("Retrying"), dict, EMPTY),
    "on another's cluster": (tally("Complete", **SELECTOR), dict, None),
}


@pytest.mark.parametrize(("job", "observed", "expected"), SHRINKING.values(), ids=SHRINKING)
def test_volcanos_group_shrinks_to_what_still_runs(job, observed, expected):
    actions = decide(Volcano(), job, gang_objects=(made(VolcanoPodGroup, Volcano(), tally()),), **observed())
    assert [each["spec"] for each in patches(actions, "PodGroup")] == ([expected] if expected else [])
    reasons = [each.reason for each in actions if isinstance(each, RecordEvent)]
    assert ("BatchSchedulerCleanedUp" in reasons) == bool(expected)


def test_a_missing_group_is_made_again_empty():
    (pod_group,) = created(decide(Volcano(), tally("Complete")), "PodGroup")
    assert pod_group["spec"] == {"minMember": 0, "minResources": {}}


def test_a_failed_clean_up_is_announced_tried_again_and_stops_nothing():
    job, existing = (
        tally("Complete", shutdownAfterJobFinishes=True),
        made(VolcanoPodGroup, Volcano(), tally()),
    )
    observed = {"gang_objects": (existing,), **cluster_with()()}
    *earlier, last = (each for each in decide(Volcano(), job, **observed) if isinstance(each, Effect))
    assert (type(last), earlier[-1].subject) == (Patch, "RayCluster")
    again = decide(Volcano(), job, failures=(Failure(last, "forbidden", 403),), **observed)
    assert (warnings(again), last in again) == (["FailedToCleanupBatchScheduler"], True)


def test_yunikorn_gives_the_cluster_and_the_submitter_the_same_groups():
    cluster = made(RayCluster, YuniKorn(), tally())
    groups = cluster.annotations[keys.YUNIKORN_TASK_GROUPS]
    assert keys.YUNIKORN_TASK_GROUP_NAME not in cluster.annotations
    last = {"minResource": {"cpu": "500m", "memory": "200Mi"}, "name": "submittergroup", "minMember": 1}
    assert json.loads(groups)[2:] == [last]
    annotations = submitter(YuniKorn(), tally(), cluster)["metadata"]["annotations"]
    assert annotations == {keys.YUNIKORN_TASK_GROUPS: groups, keys.YUNIKORN_TASK_GROUP_NAME: "submittergroup"}


def test_without_a_submitter_pod_the_cluster_works_out_its_own_groups():
    assert (
        keys.YUNIKORN_TASK_GROUPS
        not in made(RayCluster, YuniKorn(), tally(submissionMode="HTTPMode")).annotations
    )


def test_yunikorn_runs_a_gang_labelled_job_on_an_existing_cluster():
    pod = submitter(YuniKorn(), tally(**SELECTOR), pond())
    assert (pod["spec"]["schedulerName"], pod["metadata"].get("annotations")) == ("yunikorn", None)


def clean_up_events(job, cluster, **observed):
    pod_group = made(VolcanoPodGroup, Volcano(), tally())
    actions = decide(Volcano(), job, cluster=cluster, gang_objects=(pod_group,), **observed)
    return [each.reason for each in actions if isinstance(each, RecordEvent) and each.action == "Cleanup"]


def test_only_a_gang_that_shrinks_after_the_job_is_announced():
    resized = made(RayCluster, Volcano(), tally(), spec={"workerGroupSpecs": [group(replicas=1)]})
    unrelated = (Failure(Delete(resized.ref), "no"),)
    assert clean_up_events(tally(), resized) == []
    assert clean_up_events(tally("Complete"), resized, failures=unrelated) == ["BatchSchedulerCleanedUp"]
    assert not warnings(decide(YuniKorn(), tally("Complete")))
    assert not [
        each
        for each in decide(Kai(), tally("Complete", submissionMode="HTTPMode"), cluster=resized)
        if isinstance(each, RecordEvent)
    ]


HOLDING = {
    "its pods are still going": {"spec": {"suspend": True}},
    "it is resuming": {"status": {"state": "suspended"}},
}


@pytest.mark.parametrize("changes", HOLDING.values(), ids=HOLDING)
def test_a_cluster_that_is_not_wholly_suspended_keeps_its_gang(changes):
    cluster, pod_group = (
        made(RayCluster, Volcano(), tally(), **changes),
        made(VolcanoPodGroup, Volcano(), tally()),
    )
    assert patches(decide(Volcano(), tally(), cluster=cluster, gang_objects=(pod_group,)), "PodGroup") == []


def test_a_new_job_makes_no_gang_before_its_names_are_stored():
    assert created(decide(Volcano(), tally("")), "PodGroup") == []


def test_a_submission_over_http_is_not_placed():
    job = tally("Running", submissionMode="HTTPMode")
    cluster = made(RayCluster, YuniKorn(), tally(submissionMode="HTTPMode"))
    actions = decide(YuniKorn(), job, cluster=cluster, pods=(head(cluster),), answer=Unknown())
    assert [each for each in actions if isinstance(each, SubmitJob)]


READS = {
    "Volcano, for a job": (Volcano(), tally(), ["ray-tally-pg"]),
    "not for its cluster": (
        Volcano(),
        pond(metadata={"labels": {keys.ORIGIN_KIND: "RayJob", keys.ORIGIN_NAME: "tally"}}),
        [],
    ),
    "a service's cluster is a gang of its own": (
        Volcano(),
        pond(metadata={"labels": {keys.ORIGIN_KIND: "RayService", keys.ORIGIN_NAME: "greeter"}}),
        ["ray-pond-pg"],
    ),
    "so is a job with a cluster's labels": (
        Volcano(),
        stored(
            RayJob,
            tally().to_wire(),
            metadata={"labels": {keys.ORIGIN_KIND: "RayJob", keys.ORIGIN_NAME: "b"}},
        ),
        ["ray-tally-pg"],
    ),
    "Kubernetes' own, for a cluster": (InTree(), pond(), ["pond", "pond-cluster"]),
    "not for a job": (InTree(), tally(), []),
    "scheduler-plugins, for a gang": (SchedulerPlugins(), pond(metadata={"labels": GANG}), ["pond"]),
    "not without the label": (SchedulerPlugins(), pond(), []),
    "nor for a job": (SchedulerPlugins(), tally(), []),
}


@pytest.mark.parametrize(("scheduler", "owner", "names"), READS.values(), ids=READS)
def test_the_objects_that_a_scheduler_reads(scheduler, owner, names):
    assert [name for _, name in scheduler.reads(owner)] == names
