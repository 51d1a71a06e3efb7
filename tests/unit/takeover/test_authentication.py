"""The mode that a head runs with outlasts that head, and its cluster."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from rayreconcile import FeatureGates, RayCluster, RayCronJob, RayJob, RayService, Settings
from rayreconcile.actions import Create
from rayreconcile.reconcile import annotations as keys
from rayreconcile.testing import Simulator
from rayreconcile_api.kubernetes import Job, Pod, Secret
from tests.support.clusters import pond_manifest
from tests.support.jobs import tally_manifest
from tests.support.services import greeter_manifest, image
from tests.support.takeover.disguise import as_kuberays
from tests.support.takeover.restored import Restored

NEW = {"rayVersion": "2.61.0"}
TOKEN = Settings(gates=FeatureGates(ray_cron_job=True))
DISABLED = replace(TOKEN, default_auth_mode="disabled")
HOUR = timedelta(hours=1)


def handed_over(manifest, *, made=DISABLED, then=TOKEN, by=as_kuberays, pause=timedelta(0)):
    earlier = Simulator(made)
    earlier.apply(manifest)
    earlier.advance(HOUR)
    ray = {
        each.status.ray_cluster_name: {"jobs": {each.status.job_id: {"status": "RUNNING"}}}
        for each in earlier.all(RayJob)
    }
    return Restored(by(earlier._server.objects.manifests()), ray, then, now=earlier.now + pause)


def told(world, kind="Pod"):
    """The values of `RAY_AUTH_MODE` in all that was created since, by the container's name."""
    made = (
        each.manifest for each in world.effects if isinstance(each, Create) and each.resource.kind == kind
    )
    pods = (each["spec"].get("template", each)["spec"] for each in made)
    return {
        (
            container["name"],
            {each["name"]: each.get("value") for each in container["env"]}.get("RAY_AUTH_MODE"),
        )
        for pod in pods
        for container in (*pod["containers"], *pod.get("initContainers", ()))
    }


def modes(world):
    return {mode for kind in ("Pod", "Job") for _, mode in told(world, kind)}


def head_of(world):
    return world.all(Pod, {keys.NODE_TYPE: "head"})[0]


def replace_pods(world):
    for pod in world.all(Pod):
        world.delete(pod)


def suspend_and_resume(world):
    for suspend in (True, False):
        [owner] = world.all(RayService) or world.all(RayJob) or world.all(RayCluster)
        world.patch(owner, {"spec": {"suspend": suspend}})
        world.advance(timedelta(minutes=5))


def upgrade(world, **cluster):
    edit = image("two")["rayClusterConfig"] | cluster
    world.patch(world.get(RayService, "greeter"), {"spec": {"rayClusterConfig": edit}})


def fail_the_attempt(world):
    world.fail_pod(head_of(world))


def skip_a_run(world):
    """No job is left to read the mode from."""
    [job] = world.all(RayJob)
    world.delete(job)
    world.advance(HOUR)


def hourly(**fields):
    spec = {"schedule": "@every 1h", "jobTemplate": tally_manifest(cluster=NEW, **fields)["spec"]}
    return tally_manifest() | {"kind": "RayCronJob", "spec": spec}


SUCCESSORS = {
    "new pods": (pond_manifest(enableInTreeAutoscaling=True, **NEW), replace_pods),
    "a resumed cluster": (pond_manifest(**NEW), suspend_and_resume),
    "an upgrade": (greeter_manifest(cluster=NEW), upgrade),
    "a resumed service": (greeter_manifest(cluster=NEW), suspend_and_resume),
    "a retry": (tally_manifest(cluster=NEW, backoffLimit=1), fail_the_attempt),
    "a sidecar's retry": (
        tally_manifest(cluster=NEW, backoffLimit=1, submissionMode="SidecarMode"),
        fail_the_attempt,
    ),
    "a resumed job": (tally_manifest(cluster=NEW), suspend_and_resume),
    "the next run": (hourly(), skip_a_run),
}


@pytest.mark.parametrize(("manifest", "event"), SUCCESSORS.values(), ids=SUCCESSORS)
def test_what_kuberay_left_open_stays_open(manifest, event):
    world = handed_over(manifest)
    world.settle()
    assert told(world) == set()
    event(world)
    world.advance(timedelta(minutes=10))
    assert (modes(world), world.all(Secret)) == ({"disabled"}, [])


@pytest.mark.parametrize("case", ["a resumed cluster", "a resumed service", "a resumed job"])
def test_a_suspension_that_begins_with_the_takeover_keeps_the_mode(case):
    manifest, _ = SUCCESSORS[case]

    def suspending(objects):
        disguised = as_kuberays(objects)
        [owner] = (each for each in disguised if each["kind"] == manifest["kind"])
        owner["spec"]["suspend"] = True
        return disguised

    world = handed_over(manifest, by=suspending)
    suspend_and_resume(world)
    assert modes(world) == {"disabled"}


def test_an_invalid_cluster_that_is_suspended_for_its_repair_keeps_the_mode():
    def invalid(objects):
        disguised = as_kuberays(objects)
        [cluster] = (each for each in disguised if each["kind"] == "RayCluster")
        cluster["spec"]["workerGroupSpecs"][0] |= {"minReplicas": 2, "maxReplicas": 1}
        return disguised

    world = handed_over(pond_manifest(**NEW), by=invalid)
    world.patch(world.get(RayCluster, "pond"), {"spec": {"suspend": True}})
    world.settle()
    repair = {"op": "add", "path": "/spec/workerGroupSpecs/0/maxReplicas", "value": 2}
    world.patch(world.get(RayCluster, "pond"), [repair])
    suspend_and_resume(world)
    assert modes(world) == {"disabled"}


@pytest.mark.parametrize(("manifest", "event"), SUCCESSORS.values(), ids=SUCCESSORS)
def test_a_note_that_kubectl_replace_drops_is_restored(manifest, event):
    world = handed_over(manifest)
    world.settle()
    [owner] = world.all(RayCronJob) or world.all(RayService) or world.all(RayJob) or world.all(RayCluster)
    world.patch(owner, {"metadata": {"annotations": None}})
    world.settle()
    event(world)
    world.advance(timedelta(minutes=10))
    assert modes(world) == {"disabled"}


def test_the_head_does_not_restore_a_note_that_a_stated_mode_has_ended():
    world = handed_over(pond_manifest(**NEW))
    for options in (None, {"mode": "token"}, None):
        world.patch(world.get(RayCluster, "pond"), {"spec": {"authOptions": options}})
        world.settle()
    suspend_and_resume(world)
    assert modes(world) == {"token"}


@pytest.mark.parametrize(("manifest", "event"), SUCCESSORS.values(), ids=SUCCESSORS)
def test_it_stays_open_also_if_the_image_is_newer_than_ray_version_says(manifest, event):
    def understated(objects):
        return json.loads(json.dumps(as_kuberays(objects)).replace('"2.61.0"', '"2.52.0"'))

    world = handed_over(manifest, by=understated)
    world.settle()
    event(world)
    world.advance(timedelta(minutes=10))
    assert modes(world) == {"disabled"}


def test_a_run_that_is_due_at_the_takeover_stays_open():
    world = handed_over(hourly(), pause=HOUR)
    world.settle()
    assert (len(world.all(RayJob)), modes(world)) == (2, {"disabled"})
    assert world.get(RayCronJob, "tally").annotations[keys.KEPT_AUTH_MODE] == "disabled"


def test_a_submitter_goes_by_the_head_before_its_mode_is_recorded():
    def not_yet_submitted(objects):
        kept = [each for each in as_kuberays(objects) if each["kind"] != "Job"]
        [job] = (each for each in kept if each["kind"] == "RayJob")
        job["status"] |= {"jobDeploymentStatus": "Initializing", "jobStatus": ""}
        return [each for each in kept if keys.JOB_NAME not in each["metadata"].get("labels", {})]

    world = handed_over(tally_manifest(cluster=NEW), by=not_yet_submitted)
    world.admit_with(lambda _, manifest: "not now" if manifest["kind"] == "RayCluster" else None)
    world.advance(timedelta(seconds=10))
    assert keys.AUTH_MODE not in world.all(RayCluster)[0].annotations
    assert (len(world.all(Job)), modes(world)) == (1, {"disabled"})


def test_an_older_ray_that_was_open_stays_open_when_it_is_upgraded():
    world = handed_over(greeter_manifest(), made=TOKEN)
    world.settle()
    upgrade(world, **NEW)
    world.settle()
    assert modes(world) == {"disabled"}


@pytest.mark.parametrize(("made", "then"), [(TOKEN, DISABLED), (DISABLED, TOKEN)])
def test_another_default_changes_nothing_for_a_service_that_runs(made, then):
    world = handed_over(greeter_manifest(cluster=NEW), made=made, then=then, by=list)
    upgrade(world)
    world.settle()
    assert modes(world) == {made.default_auth_mode}


@pytest.mark.parametrize(("made", "then"), [(TOKEN, DISABLED), (DISABLED, TOKEN)])
@pytest.mark.parametrize("mode", ["K8sJobMode", "SidecarMode"])
def test_another_default_changes_nothing_for_a_job_that_runs(mode, made, then):
    job = tally_manifest(cluster=NEW, backoffLimit=1, submissionMode=mode)
    retried = handed_over(job, made=made, then=then, by=list)
    retried.settle()
    fail_the_attempt(retried)
    repeated = handed_over(hourly(submissionMode=mode), made=made, then=then, by=list, pause=HOUR)
    for world in (retried, repeated):
        world.advance(timedelta(minutes=10))
        assert modes(world) == {made.default_auth_mode}


def test_a_stated_mode_wins_and_the_inherited_one_never_returns():
    world = handed_over(greeter_manifest(cluster=NEW))
    world.settle()
    for options in ({"mode": "token"}, None):
        upgrade(world, authOptions=options)
        world.advance(timedelta(minutes=10))
    assert modes(world) == {"token"}
    assert keys.KEPT_AUTH_MODE not in world.get(RayService, "greeter").annotations


@pytest.mark.parametrize("then", [TOKEN, DISABLED])
@pytest.mark.parametrize("mode", ["K8sJobMode", "SidecarMode"])
def test_the_default_decides_for_a_job_that_was_suspended(mode, then):
    world = handed_over(tally_manifest(cluster=NEW, suspend=True, submissionMode=mode), then=then)
    suspend_and_resume(world)
    assert modes(world) == {then.default_auth_mode}
