"""The stored pod is not the pod that we wrote: a mesh adds its proxy, or a webhook changes a label."""

import pytest

from rayreconcile import Job, Pod
from tests.support.clusters import group, pond_manifest
from tests.support.hostile import World, meshed, running_job
from tests.support.jobs import tally_manifest

V2 = {"enableInTreeAutoscaling": True, "autoscalerOptions": {"version": "v2"}}
SUBMITTER = "ray-job-submitter"


@pytest.mark.parametrize("role", ["head", "worker"])
@pytest.mark.parametrize(("container", "replaced"), [("ray", True), ("proxy", False)])
def test_rays_container_is_found_by_name(role, container, replaced):
    world = meshed().start(pond_manifest(**V2))
    world.fail_pod(pod := world.pod(role), container=container, exit_code=137)
    assert (pod.name not in [each.name for each in world.wait(1).pods(role)]) is replaced


@pytest.mark.parametrize(
    ("outcome", "stage", "reason"), [("FAILED", "Failed", "AppFailed"), ("SUCCEEDED", "Complete", "")]
)
def test_the_job_ends_when_the_submitting_container_has_and_its_pod_ends_too(outcome, stage, reason):
    world = running_job(world=meshed())
    submitter = world.pod("submitter")
    world.finish_job(world.job, outcome)
    world.settle()
    assert (world.job.status.job_deployment_status, world.job.status.reason) == (stage, reason)
    assert [(each.name, each.status.phase) for each in world.wait(600).all(Pod)] == [
        (submitter.name, "Failed")
    ]


def test_a_submitter_that_fails_beside_a_proxy_is_tried_again_as_any_other():
    world = meshed()
    world.answer_for_ray(
        lambda request: (404, b"Job tally-1 does not exist") if "/jobs/" in request.path else None
    )
    world.start(tally_manifest())
    for tries in (1, 2, 3):
        assert (world.stage, len(world.pods("submitter"))) == (("Running", 0), tries)
        world.fail_pod(world.pods("submitter")[-1], container=SUBMITTER)
        world.wait(1)
    assert (world.job.status.reason, world.job.status.message) == (
        "SubmissionFailed",
        "The submitter container ended with exit code 1",
    )


def test_a_submitter_that_cannot_start_is_named_with_the_cause():
    world = World()
    world.leave_unschedulable(
        lambda pod: None if "ray.io/cluster" in pod["metadata"]["labels"] else "0/3 nodes fit"
    )
    world.start(tally_manifest())
    assert world.job.status.message.endswith(
        f"{world.pod('submitter').name} is held up (Unschedulable): 0/3 nodes fit"
    )


def test_and_so_is_one_that_gets_no_pod():
    world = World()
    world.admit_with(
        lambda _, given: (
            "no" if "batch.kubernetes.io/job-name" in given["metadata"].get("labels", {}) else None
        )
    )
    assert "kubectl describe job tally" in world.start(tally_manifest()).job.status.message


def rewriting(kind, change):
    def webhook(operation, manifest):
        if (operation, manifest["kind"]) == ("CREATE", kind):
            change(manifest["metadata"])
        return manifest

    world = World()
    world.admit_with(webhook)
    return world


def lower_case_group(metadata):
    metadata["labels"]["ray.io/group"] = metadata["labels"]["ray.io/group"].lower()


REWRITES = {
    "the cluster": (
        lambda metadata: metadata["labels"].pop("ray.io/cluster"),
        "HeadPodReady",
        "the label ray.io/cluster was removed",
    ),
    "the node type": (
        lambda metadata: metadata["labels"].pop("ray.io/node-type"),
        "HeadPodReady",
        "the label ray.io/node-type was removed",
    ),
    "the owner": (
        lambda metadata: metadata.pop("ownerReferences"),
        "HeadPodReady",
        "its owner reference was removed",
    ),
    "the group": (lower_case_group, "WorkersReady", "the label ray.io/group was changed from GPU to gpu"),
}


@pytest.mark.parametrize(("change", "condition", "words"), REWRITES.values(), ids=list(REWRITES))
def test_a_webhook_that_changes_what_identifies_a_pod_stops_the_creates(change, condition, words):
    world = rewriting("Pod", change)
    world.start(pond_manifest(group("GPU", replicas=4))).wait(39)
    assert words in world.says(world.cluster, condition)
    assert len([each for each in world.events if each.reason.startswith("FailedToCreate")]) == 1
    assert len(world.all(Pod)) == (condition == "WorkersReady")

    world.admit_with(None)
    assert (world.wait(1).cluster.status.state, len(world.all(Pod))) == ("ready", 5)


def test_other_changes_are_a_webhooks_own_business():
    world = rewriting("Pod", lambda metadata: metadata["labels"].pop("ray.io/identifier"))
    assert world.start(pond_manifest()).cluster.status.state == "ready"


def test_a_submitter_that_could_not_be_found_again_is_undone_too():
    world = rewriting("Job", lambda metadata: metadata["labels"].pop("app.kubernetes.io/created-by"))
    assert "app.kubernetes.io/created-by was removed" in world.start(tally_manifest()).job.status.message
    assert world.all(Job) == []


def test_a_webhook_that_drops_the_owner_of_a_jobs_cluster_leaks_no_further_one():
    def disown(_operation, manifest):
        if manifest["kind"] != "RayCluster":
            return None
        return manifest | {"metadata": manifest["metadata"] | {"ownerReferences": []}}

    world = World()
    world.admit_with(disown)
    world.start(tally_manifest()).wait(600)
    assert len(world.created("RayCluster")) == 1
    assert "has lost its owner reference" in world.job.status.message
