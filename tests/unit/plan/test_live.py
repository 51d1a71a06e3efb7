"""Live plans for states that are slow to reach on a real server. The simulator provides them."""

from datetime import timedelta

import pytest

from rayreconcile.crds import definitions
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayJob
from tests.support.clusters import group, pond_manifest
from tests.support.jobs import tally_manifest
from tests.support.options import options
from tests.support.services import greeter_manifest
from tests.support.stored_plans import Stored


@pytest.mark.parametrize("hold", [False, True], ids=["running", "pending"])
@pytest.mark.parametrize(
    "manifest", [pond_manifest(), tally_manifest(), greeter_manifest()], ids=lambda each: each["kind"]
)
def test_what_has_settled_needs_nothing(manifest, hold):
    stored = Stored(manifest, hold=hold)
    assert stored.changes() == stored.changes(manifest) == []


@pytest.mark.parametrize(
    ("user", "minutes"), [(None, 10), ("job", 60), (None, 60)], ids=["idle", "used", "asleep"]
)
def test_a_plan_neither_ends_nor_wakes_a_cluster_with_an_idle_timeout(user, minutes):
    manifest = pond_manifest(metadata=options(idle_timeout="30m"))
    stored = Stored(manifest)
    stored.simulator.occupy(stored.simulator.get(RayCluster, "pond"), user)
    stored.simulator.advance(timedelta(minutes=minutes))
    stored.save()
    assert stored.changes() == stored.changes(manifest) == []


def test_an_owner_of_another_kind_is_not_taken_for_gone():
    stored = Stored(tally_manifest())
    owner = {"apiVersion": "example.com/v1", "kind": "Sweep", "name": "a", "uid": "a", "controller": True}
    stored.get(RayJob.resource, "default", "tally")["metadata"]["ownerReferences"] = [owner]
    assert stored.changes(tally_manifest(suspend=True))[0] == "takes the job from Running to Suspended"


def test_a_failed_worker_is_replaced():
    stored = Stored(pond_manifest())
    stored.simulator.fail_pod(stored.simulator.all(Pod)[-1])
    stored.save()
    *_, deletion, creation = stored.changes()
    assert (deletion.partition(":")[0], creation) == (
        "deletes 1 worker of small",
        "creates 1 worker of small",
    )


def test_a_finished_job_keeps_its_cluster_until_the_deadline():
    stored = Stored(tally_manifest(ttlSecondsAfterFinished=60))
    stored.simulator.finish_job(job := stored.simulator.get(RayJob, "tally"))
    stored.simulator.settle()
    stored.save()
    assert stored.changes(later=59) == []
    assert stored.changes(later=61)[0].startswith(f"deletes RayCluster {job.status.ray_cluster_name}")


def test_a_schedule_that_is_due_starts_a_job():
    spec = {"schedule": "@every 1h", "jobTemplate": tally_manifest()["spec"]}
    stored = Stored(tally_manifest() | {"kind": "RayCronJob", "spec": spec})
    assert stored.changes() == []
    assert stored.changes(later=3601)[0].startswith("creates RayJob tally-")


def test_an_object_that_cannot_be_read_hides_no_other():
    stored = Stored(pond_manifest(), tally_manifest())
    stored.get(RayCluster.resource, "default", "pond")["spec"]["suspend"] = "hunter2"
    pond, tally = stored.plans()
    assert ([each.partition(":")[0] for each in pond.errors], tally.errors) == (["spec.suspend"], [])
    assert "hunter2" not in pond.errors[0]


def test_crds_that_default_replicas_are_warned_of():
    stored, edit = Stored(pond_manifest()), pond_manifest(group(replicas=None))
    stored.objects.append(definition := definitions()[0])
    assert stored.plans(edit)[0].warnings == []
    spec = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec["properties"]["workerGroupSpecs"]["items"]["properties"]["replicas"]["default"] = 0
    assert "would set the replicas of small to 0" in stored.plans(edit)[0].warnings[0]
    assert stored.plans(pond_manifest())[0].warnings == []
