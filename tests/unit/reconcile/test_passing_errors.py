"""Nothing irreversible follows from one reply that may not be the owner's, or may not last."""

from datetime import timedelta
from itertools import count

import pytest

from rayreconcile import ApplyServeConfig, Delete, Pod, RayCluster, WriteStatus
from rayreconcile.reconcile.observation import Unreachable
from rayreconcile.runtime.errors import ApiError, same_complaint
from rayreconcile_api.base import timestamp
from tests.support.clusters import at, group, pond_manifest, wakes
from tests.support.hostile import MODES, World, running_job
from tests.support.jobs import decide, outcome, tally, tally_manifest
from tests.support.services import greeter_manifest

PROXIES = [
    (404, b""),
    (404, b"no route"),
    (400, b"Bad Request"),
    (413, b""),
    (503, b"no healthy upstream"),
    (200, b"<html>"),
]


def for_a_while(world, seconds, function):
    end = world.now + timedelta(seconds=seconds)
    return lambda *given: function(*given) if world.now < end else None


@pytest.mark.parametrize("kind", ["RayJob", "RayCluster", "Job", "Pod", "Service"])
def test_a_job_outlasts_a_webhooks_denial_and_shows_it_meanwhile(kind):
    world = World()
    world.admit_with(
        for_a_while(world, 5, lambda _, manifest: "queue closed" if manifest["kind"] == kind else None)
    )
    world.start(tally_manifest())
    assert "queue closed" in world.wait(4).job.status.message
    assert (world.wait(10).stage, world.job.status.message) == (("Running", 0), "")


@pytest.mark.parametrize("reply", PROXIES, ids=str)
@pytest.mark.parametrize("mode", MODES)
def test_a_running_job_outlasts_a_proxys_replies(mode, reply):
    world = running_job(mode)
    world.answer_for_ray(for_a_while(world, 59, lambda _: reply))
    assert "Cannot ask Ray" in world.wait(30).job.status.message
    assert (world.wait(60).stage, world.job.status.message) == (("Running", 0), "")
    assert not [each for each in world.effects if isinstance(each, Delete)]


@pytest.mark.parametrize("reply", PROXIES[:-1], ids=str)
def test_and_so_does_a_submission(reply):
    world = World()
    world.answer_for_ray(for_a_while(world, 59, lambda request: reply if request.method == "POST" else None))
    world.start(tally_manifest(submissionMode="HTTPMode"))
    assert (world.wait(70).stage, world.job.status.job_status) == (("Running", 0), "RUNNING")


@pytest.mark.parametrize(
    "reply", [(400, b"ray::ServeController.apply_config()\nKVStoreError: 4"), (413, b"")], ids=str
)
def test_a_refused_serve_config_is_sent_again_with_back_off(reply):
    world = World()
    world.answer_for_ray(for_a_while(world, 200, lambda request: reply if request.method == "PUT" else None))
    began = world.now
    assert (
        world.start(greeter_manifest())
        .wait(199)
        .says(world.service, "ServeConfigApplied")
        .startswith("False/ServeConfigRejected")
    )
    assert world.wait(60).says(world.service, "Ready").startswith("True")
    times = [
        (each.time - began).total_seconds() for each in world.effects if isinstance(each, ApplyServeConfig)
    ]
    assert times == [0, 1, 3, 7, 15, 31, 63, 123, 183, 243]


def test_a_head_stays_in_the_service_through_a_proxys_error():
    world = World().start(greeter_manifest())
    world.answer_for_ray(for_a_while(world, 8, lambda _: (503, b"upstream connect error")))
    for _ in range(12):
        assert world.wait(1).pod("head").labels["ray.io/serve"] == "true"


@pytest.mark.parametrize(
    "error",
    [ApiError("HTTP 404: ", code=404), ApiError('admission webhook "w" denied', code=409, reason="Conflict")],
)
def test_a_delete_that_never_reached_the_server_is_not_taken_for_done(error):
    def refuse(operation, _):
        if operation == "DELETE":
            raise error

    world = World().start(pond_manifest())
    world.admit_with(refuse)
    world.start(pond_manifest(group(replicas=1)))
    assert str(error) in world.says(world.cluster, "ReplicaFailure")


@pytest.mark.parametrize(
    ("manifest", "kind"),
    [
        (pond_manifest(), "Pod"),
        (pond_manifest(), "Service"),
        (tally_manifest(), "RayCluster"),
        (greeter_manifest(), "RayCluster"),
    ],
)
def test_a_refusal_with_a_new_id_each_time_is_backed_off_from(manifest, kind):
    world, ids = World(), count(1)

    def refuse(_, given):
        return f"{given['metadata']['name']}: request 7f{next(ids)}-ab" if given["kind"] == kind else None

    world.admit_with(refuse)
    world.start(manifest).wait(1)
    writes, tries = len([each for each in world.effects if isinstance(each, WriteStatus)]), next(ids)
    world.wait(600)
    assert len([each for each in world.effects if isinstance(each, WriteStatus)]) == writes
    assert next(ids) - tries == 10  # After 1.3 s, 2.6 s and so on.


def test_a_sidecars_refused_head_is_backed_off_from_too():
    world, tries = World(), []
    world.admit_with(lambda _, given: tries.append(world.now) or "no" if given["kind"] == "Pod" else None)
    world.start(tally_manifest(submissionMode="SidecarMode")).wait(200)
    assert [round((each - tries[0]).total_seconds()) for each in tries] == [0, 10, 30, 70, 150]
    assert (world.stage, world.all(Pod), len(world.all(RayCluster))) == (("Initializing", 0), [], 1)


@pytest.mark.parametrize(
    ("earlier", "later", "same"),
    [
        ("denied (id 9f8e-abcd-1)", "denied (id beef-0c1d-e)", True),
        ("at 2030-01-01T00:00:01Z", "at 2030-01-01T00:00:02Z", True),
        ("quota: cpu=1", "quota: memory=1", False),
        ("HTTP 404: ", "HTTP 503: ", False),
    ],
)
def test_which_messages_say_the_same(earlier, later, same):
    assert same_complaint(earlier, later) is same


@pytest.mark.parametrize(
    ("asking_for", "expected", "later"),
    [(0, ["Running"], [60]), (59, ["Running"], [1]), (60, ["Failed/JobStatusCheckTimeoutExceeded"], [])],
)
def test_a_failure_clock_from_before_a_restart_is_no_verdict_on_the_first_poll(asking_for, expected, later):
    job = tally(
        "Running", status={"jobStatus": "RUNNING", "jobStatusCheckFailureStartTime": timestamp(at(-400))}
    )
    answer = Unreachable("the proxy is still starting", asking_since=at(-asking_for))
    assert (outcome(job, answer=answer), wakes(decide(job, answer=answer))) == (expected, later)
