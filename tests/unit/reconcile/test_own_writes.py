"""Our notes are bounded, and status names a write that was refused."""

import json

import pytest

from rayreconcile import Failure, Patch
from rayreconcile.limits import ANNOTATION_BYTES, LARGEST_FAILURE_NOTE
from rayreconcile.reconcile import annotations as keys
from tests.support.clusters import after, decide, group, head, pond, pond_manifest, worker
from tests.support.hostile import REDIS, World
from tests.support.jobs import tally_manifest
from tests.support.services import greeter_manifest


def filling(room):
    return {"annotations": {"big": "x" * (ANNOTATION_BYTES - len("big") - room)}}


def test_the_note_of_failures_is_bounded_and_keeps_the_longest_streaks():
    cluster = pond(*(group(f"g{number}", replicas=1) for number in range(120)))
    evicted = {"phase": "Failed", "reason": "Evicted", "message": "m" * 300}
    pods = [worker(f"w{number}", cluster=cluster, of=number, status=evicted) for number in range(119)]
    pods.append(
        worker(
            "again", cluster=cluster, of=119, status=evicted, age=1, annotations={keys.EARLIER_FAILURES: "3"}
        )
    )
    note = after(cluster, decide(cluster, head(cluster), *pods)).annotations[keys.POD_FAILURES]
    assert LARGEST_FAILURE_NOTE - 1000 < len(note) <= LARGEST_FAILURE_NOTE
    assert json.loads(note)["g119"]["deaths"] == 4


@pytest.mark.parametrize("room", [0, 27, 100, 200])
def test_a_cluster_whose_annotations_are_full_still_gets_its_pods(room):
    world = World().start(pond_manifest(metadata=filling(room), rayVersion="2.61.0"))
    world.fail_pod(failed := world.pod("worker"))
    assert failed.name not in [each.name for each in world.wait(1).pods("worker")]
    assert (len(world.pods("worker")), world.cluster.status.reason) == (2, "")
    assert (keys.AUTH_MODE in world.cluster.annotations) is (room >= 27)
    assert {each.annotations[keys.AUTH_MODE] for each in world.pods("worker")} == {"token"}


def test_a_service_without_room_keeps_only_the_digest_of_its_config():
    world = World().start(greeter_manifest(metadata=filling(1000)))
    assert json.loads(world.service.annotations[keys.SERVE_CONFIG])[world.cluster.name]["text"] == ""
    assert world.says(world.service, "SpecApplied").startswith("True")


REFUSED = {
    "a cluster's finalizer": (pond_manifest(**REDIS), lambda world: world.cluster.status.reason),
    "a job's": (tally_manifest(), lambda world: world.job.status.message),
    "a service's": (
        greeter_manifest(),
        lambda world: "".join(
            each.message for each in world.service.status.conditions if each.type == "SpecApplied"
        ),
    ),
}


@pytest.mark.parametrize(("manifest", "said"), REFUSED.values(), ids=list(REFUSED))
def test_status_names_a_refused_write_until_it_succeeds(manifest, said):
    world = World()
    world.admit_with(lambda operation, _: "frozen" if operation == "UPDATE" else None)
    assert f"Cannot update {manifest['kind']}: " in said(world.start(manifest).wait(10))
    assert said(world).count("frozen") == 1
    world.admit_with(None)
    assert "frozen" not in said(world.wait(20))


def test_a_running_jobs_refused_write_is_named_too():
    world = World().start(tally_manifest(submissionMode="HTTPMode", metadata=filling(0)))
    assert "Cannot update RayJob: metadata.annotations: Too long" in world.job.status.message


def test_a_refusal_of_any_length_fits_into_the_status():
    cluster = pond()
    failures = (Failure(Patch(cluster.ref, {}), "x" * 10**6, 400),)
    assert len(after(cluster, decide(cluster, failures=failures)).status.reason) < 5000
