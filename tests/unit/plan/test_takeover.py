"""What `plan --live` says before a takeover."""

from datetime import timedelta

import pytest

from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayJob
from tests.support.clusters import pond_manifest
from tests.support.jobs import tally_manifest
from tests.support.services import greeter_manifest
from tests.support.stored_plans import Stored
from tests.support.takeover.disguise import as_kuberays

NEW = {"rayVersion": "2.61.0"}
DROPPED = "is stored, and our CRDs would drop it"


def test_each_field_that_would_be_dropped_is_named_without_its_value():
    stored = Stored(pond_manifest())
    pond = stored.get(RayCluster.resource, "default", "pond")
    [group] = pond["spec"]["workerGroupSpecs"]
    pond["spec"]["later"] = {"password": "hunter2", "more": 1}
    group["template"]["spec"]["containers"][0]["later"] = False
    group["template"]["metadata"] = {"creationTimestamp": None, "labels": {"any": "key"}}
    pond["status"]["later"] = 1
    [plan] = stored.plans()
    assert plan.errors == [
        f"spec.workerGroupSpecs[0].template.spec.containers[0].later {DROPPED}",
        f"spec.later {DROPPED}",
    ]
    assert plan.warnings == [f"status.later {DROPPED}"]


def test_a_field_of_a_services_cluster_is_named_under_the_service():
    stored = Stored(greeter_manifest())
    [cluster] = stored.list(RayCluster.resource, "default")
    cluster["spec"]["later"] = 1
    [plan] = stored.plans()
    assert plan.errors == [f"spec.later of RayCluster {cluster['metadata']['name']} {DROPPED}"]


def hourly(template):
    return tally_manifest() | {"kind": "RayCronJob", "spec": {"schedule": "@hourly", "jobTemplate": template}}


DECIDED = {
    "a suspended cluster": (pond_manifest(suspend=True, **NEW), True),
    "a suspended job": (tally_manifest(cluster=NEW, suspend=True), True),
    "a suspended service": (greeter_manifest(cluster=NEW, suspend=True), True),
    "a cron job between runs": (hourly(tally_manifest(cluster=NEW)["spec"]), True),
    "a Ray of unknown version": (pond_manifest(suspend=True, rayVersion=None), True),
    "not an older Ray": (pond_manifest(suspend=True), False),
    "nor a stated mode": (pond_manifest(suspend=True, authOptions={"mode": "token"}, **NEW), False),
    "nor a cluster that runs": (pond_manifest(**NEW), False),
    "nor a job that runs": (tally_manifest(cluster=NEW), False),
    "nor a service that runs": (greeter_manifest(cluster=NEW), False),
    "nor another's job": (tally_manifest(cluster=NEW, managedBy="kueue.x-k8s.io/multikueue"), False),
}


def is_named(stored):
    stored.objects = as_kuberays(stored.objects)
    [plan] = stored.plans()
    return any(each.endswith("--default-auth-mode decides: token") for each in plan.notes)


@pytest.mark.parametrize(("manifest", "named"), DECIDED.values(), ids=DECIDED)
def test_objects_whose_authentication_the_flag_decides_are_named(manifest, named):
    assert is_named(Stored(manifest)) is named


@pytest.mark.parametrize(("going", "named"), [(("head", "worker"), True), (("head",), False)])
def test_only_a_pod_that_stays_tells_the_mode(going, named):
    stored = Stored(pond_manifest(**NEW))
    for pod in stored.list(Pod.resource, "default"):
        if pod["metadata"]["labels"]["ray.io/node-type"] in going:
            pod["metadata"]["deletionTimestamp"] = pod["metadata"]["creationTimestamp"]
    assert is_named(stored) is named


def test_a_job_that_has_ended_gets_no_further_cluster():
    stored = Stored(tally_manifest(cluster=NEW))
    stored.simulator.finish_job(stored.simulator.get(RayJob, "tally"))
    stored.simulator.settle()
    stored.save()
    assert not is_named(stored)


def test_a_cron_job_whose_latest_run_has_a_head_is_not_named():
    stored = Stored(hourly(tally_manifest(cluster=NEW)["spec"]))
    stored.simulator.advance(timedelta(hours=1))
    stored.save()
    stored.objects = as_kuberays(stored.objects)
    assert [(each.resource.split()[0], each.notes) for each in stored.plans()] == [
        ("RayJob", []),
        ("RayCronJob", []),
    ]
