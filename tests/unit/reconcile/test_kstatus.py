"""What kstatus reads through the lives of jobs and services."""

from datetime import timedelta

import pytest

from rayreconcile import Pod, RayJob, RayService
from rayreconcile.actions import WriteStatus
from rayreconcile.runtime.errors import ApiError
from rayreconcile.testing import Simulator
from tests.support.clusters import conditions
from tests.support.jobs import tally_manifest
from tests.support.kstatus import health, reading
from tests.support.service_world import World, serving
from tests.support.services import DUPLICATES, NEW_CONFIG, greeter_manifest, image, in_steps

QUEUED = {"labels": {"kueue.x-k8s.io/queue-name": "main"}}
ONE_HEAD = {"annotations": {"ray.io/disable-provisioned-head-restart": "true"}}


def settled(manifest, *, starting=False):
    world = Simulator()
    world.hold_pods(starting=starting)
    world.apply(manifest)
    world.settle()
    return world


def job(world):
    return world.get(RayJob, "tally")


def service(world):
    return world.get(RayService, "greeter")


JOBS = {
    "running": ({}, ("InProgress", "False", "Running")),
    "waiting for its user": (
        {"submissionMode": "InteractiveMode", "jobId": None},
        ("InProgress", "False", "Waiting"),
    ),
    "invalid": ({"backoffLimit": -1}, ("Failed", "False", "InvalidRayJobSpec")),
    "suspended": ({"suspend": True}, ("Current", None, "Suspended")),
    "queued": ({"suspend": True, "metadata": QUEUED}, ("InProgress", "False", "Queued")),
}


@pytest.mark.parametrize(("fields", "expected"), JOBS.values(), ids=JOBS)
def test_a_job(fields, expected):
    assert health(job(settled(tally_manifest(**fields)))) == expected


@pytest.mark.parametrize(
    ("ending", "retries", "expected"),
    [
        ("SUCCEEDED", 0, ("Current", "True", "Complete")),
        ("FAILED", 0, ("Failed", "False", "AppFailed")),
        ("STOPPED", 0, ("Failed", "False", "Stopped")),
        ("FAILED", 1, ("InProgress", "False", "Running")),
    ],
)
def test_a_job_is_in_progress_until_its_last_attempt_ends(ending, retries, expected):
    world = settled(tally_manifest(submissionMode="HTTPMode", backoffLimit=retries))
    world.finish_job(job(world), ending)
    world.settle()
    assert health(job(world)) == expected
    assert set(readings(world, RayJob)) == {"InProgress", expected[0]}


def readings(world, kind):
    """Of each status that was written, taking it to be of the latest generation."""
    writes = (each for each in world.effects if isinstance(each, WriteStatus))
    statuses = (each.status for each in writes if each.target.resource == kind.resource)
    return [
        reading({"metadata": {"generation": each["observedGeneration"]}, "status": each}) for each in statuses
    ]


def test_an_invalid_edit_stalls_a_running_job_until_it_is_repaired():
    world = settled(tally_manifest())
    for limit, expected in ((-1, "Failed"), (0, "InProgress")):
        world.patch(job(world), {"spec": {"backoffLimit": limit}})
        world.settle()
        assert (reading(job(world)), job(world).status.job_deployment_status) == (expected, "Running")


@pytest.mark.parametrize(("manifest", "find"), [(tally_manifest(), job), (greeter_manifest(), service)])
def test_the_owner_stalls_with_a_cluster_whose_pods_are_malformed(manifest, find):
    def refuse_pods(_, each):
        if each["kind"] == "Pod":
            raise ApiError("no such image policy", code=422, reason="Invalid")

    world = Simulator()
    world.admit_with(refuse_pods)
    world.apply(manifest)
    world.advance(timedelta(seconds=5))
    assert health(find(world)) == ("Failed", "False", "FailedCreateHeadPod")
    assert "no such image policy" in conditions(find(world))["Stalled"].message


SERVICES = {
    "serving": ({}, ("Current", "True", "Serving")),
    "an invalid spec": (
        {"upgradeStrategy": {"type": "Sideways"}},
        ("Failed", "False", "ValidationFailed"),
    ),
    "a config that is no YAML": ({"serveConfigV2": "["}, ("Failed", "True", "InvalidServeConfig")),
    "an edit that is not to be rolled out": (
        image("two") | {"upgradeStrategy": {"type": "None"}},
        ("Current", "True", "Serving"),
    ),
    "suspended": ({"suspend": True}, ("Current", None, "SuspendComplete")),
    "suspended, and invalid": (
        {"suspend": True, "upgradeStrategy": {"type": "Sideways"}},
        ("Failed", "False", "ValidationFailed"),
    ),
    "with its pods suspended": (
        {"rayClusterConfig": {"suspend": True}},
        ("Current", None, "RayClusterSuspended"),
    ),
}


@pytest.mark.parametrize(("edit", "expected"), SERVICES.values(), ids=SERVICES)
def test_a_service_after_an_edit(edit, expected):
    world = settled(greeter_manifest())
    world.patch(service(world), {"spec": edit})
    world.settle()
    assert health(service(world)) == expected
    written = len(world.effects)
    world.settle()
    assert len(world.effects) == written


@pytest.mark.parametrize(
    "edit",
    [{"serveConfigV2": NEW_CONFIG}, image("two"), {"suspend": True}, {"rayClusterConfig": {"suspend": True}}],
)
def test_no_edit_of_a_service_reads_as_current_before_it_is_done(edit):
    world = settled(greeter_manifest())
    before = len(readings(world, RayService))
    world.patch(service(world), {"spec": edit})
    world.settle()
    seen = readings(world, RayService)[before:]
    assert (seen[0], seen[-1]) == ("InProgress", "Current")
    assert seen == sorted(seen, reverse=True)


def test_a_service_that_starts_is_queued_or_gives_up():
    assert health(service(settled(greeter_manifest(), starting=True))) == (
        "InProgress",
        "False",
        "Initializing",
    )
    queued = settled(greeter_manifest(metadata=QUEUED, cluster={"suspend": True}))
    assert health(service(queued)) == ("InProgress", "False", "Queued")
    hasty = settled(
        greeter_manifest(metadata={"annotations": {"ray.io/initializing-timeout": "9"}}), starting=True
    )
    hasty.advance(timedelta(seconds=10))
    assert health(service(hasty)) == ("Failed", "False", "InitializingTimeout")


def test_a_service_stays_ready_through_an_upgrade_that_is_in_progress():
    world = settled(greeter_manifest())
    world.hold_pods(starting=True)
    world.patch(service(world), {"spec": image("two")})
    world.settle()
    assert health(service(world)) == ("InProgress", "True", "UpgradeInProgress")


def test_a_service_stalls_without_a_head_that_may_return():
    world = settled(greeter_manifest(metadata=ONE_HEAD))
    world.delete(world.all(Pod, {"ray.io/node-type": "head"})[0])
    world.settle()
    assert health(service(world))[::2] == ("Failed", "HeadPodNotFound")


def of(world: World):
    return health(RayService.model_validate(world.service))


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ("DEPLOYING", ("InProgress", "True", "ApplicationNotRunning")),
        ("UNHEALTHY", ("InProgress", "True", "ApplicationNotRunning")),
        ("DEPLOY_FAILED", ("Failed", "True", "DeployFailed")),
    ],
)
def test_a_service_is_no_healthier_than_its_applications(state, expected):
    world = serving()
    world.serve(world.active).status = state
    assert of(world.run()) == expected


def test_a_config_that_ray_rejects_stalls_a_service():
    assert of(serving().edit(serveConfigV2=DUPLICATES).run()) == ("Failed", "True", "ServeConfigRejected")


def test_a_rollback_is_in_progress():
    world = serving(**in_steps())
    world.edit(**image("two")).run(15)
    world.edit(**image("one")).run()
    assert of(world) == ("InProgress", "True", "RollbackInProgress")
    assert of(world.run(600)) == ("Current", "True", "Serving")
