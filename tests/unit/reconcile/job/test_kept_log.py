"""The last lines of an attempt, which outlast its cluster."""

from dataclasses import replace

import pytest

import rayreconcile as rr
from rayreconcile.actions import Create, Log, WakeAt
from rayreconcile.endpoints import Endpoint, Reply
from rayreconcile.limits import LARGEST_KEPT_LOG
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.queries import LogQuery
from rayreconcile.reconcile.observation import Answered, NotAsked, Unknown, Unreachable, answer_from
from rayreconcile_api.kubernetes import ConfigMap, Job, Pod
from rayreconcile_api.v1 import RayCluster
from tests.support.clusters import at, pond_manifest
from tests.support.job_world import HEAD, JobWorld
from tests.support.jobs import SHARED, decide, effects, rules, submitter, tally

PRINTED = [f"line {number}\n" for number in range(300)]


def keeping(lines):
    return {"metadata": {"annotations": {keys.KEEP_LOG_LINES: str(lines)}}}


def run(world, ending, lines=PRINTED):
    world.print_in_job(world.job, "".join(lines))
    if ending == "suspend":
        world.edit(suspend=True)
    else:
        world.finish_job(world.job, ending)
        world.settle()


def kept(world):
    return [(each.annotations[keys.OUTCOME], each.data["log"]) for each in world.all(ConfigMap)]


@pytest.fixture
def world():
    return JobWorld()


OUTCOMES = {
    "a failure": ("FAILED", {}, "Failed", 200),
    "one that is retried": ("FAILED", {"backoffLimit": 1}, "Failed", 200),
    "a success": ("SUCCEEDED", {}, "", 0),
    "a suspension": ("suspend", {}, "", 0),
    "a failure, as chosen": ("FAILED", keeping(250), "Failed", 250),
    "a success, as chosen": ("SUCCEEDED", keeping(3), "Complete", 3),
    "a suspension, as chosen": ("suspend", keeping(3), "Suspended", 3),
    "turned off": ("FAILED", keeping(0), "", 0),
    "the cluster stays": ("FAILED", {"shutdownAfterJobFinishes": False}, "", 0),
    "the cluster goes tomorrow": ("FAILED", {"ttlSecondsAfterFinished": 86400}, "Failed", 200),
    "the workers go": ("FAILED", rules(("DeleteWorkers", "Failed", 0)), "Failed", 200),
    "another outcome's cluster would go": ("FAILED", rules(("DeleteCluster", "SUCCEEDED", 0)), "", 0),
    "the job goes too": ("FAILED", rules(("DeleteSelf", "Failed", 60)), "", 0),
    "a selected cluster": ("FAILED", SHARED, "", 0),
}


@pytest.mark.parametrize(("ending", "fields", "outcome", "lines"), OUTCOMES.values(), ids=OUTCOMES.keys())
def test_what_is_kept(world, ending, fields, outcome, lines):
    world.apply(pond_manifest())
    world.start(submissionMode="HTTPMode", **fields)
    run(world, ending)
    assert kept(world) == ([(outcome, "".join(PRINTED[-lines:]))] if lines else [])
    assert len([each for each in world.sent(Create) if each.resource == ConfigMap.resource]) == bool(lines)


@pytest.mark.parametrize("mode", ["HTTPMode", "K8sJobMode", "SidecarMode"])
def test_each_attempt_has_its_own_lines_which_go_with_the_job(world, mode):
    world.start(submissionMode=mode, backoffLimit=1)
    run(world, "FAILED", "first\n")
    run(world, "FAILED", "second\n")
    assert (kept(world), world.all(RayCluster)) == ([("Failed", "first\n"), ("Failed", "second\n")], [])
    world.delete(world.job)
    world.settle()
    assert kept(world) == []


def test_a_missed_deadline_keeps_the_lines(world):
    world.start(activeDeadlineSeconds=60)
    world.print_in_job(world.job, "stuck here\n")
    world.wait(120)
    assert (kept(world), world.all(RayCluster)) == ([("Failed", "stuck here\n")], [])


def test_ray_is_asked_for_no_more_lines_than_could_fit(world):
    asked = []
    world.start(submissionMode="HTTPMode", **keeping(999_999_999))
    world.answer_for_ray(lambda request: asked.append(request.path))
    run(world, "FAILED")
    assert {each.rpartition("=")[2] for each in asked if "/logs/" in each} == {str(LARGEST_KEPT_LOG)}


def test_a_lost_head_is_not_asked(world):
    asked = []
    world.start(submissionMode="HTTPMode")
    world.answer_for_ray(lambda request: asked.append(request.path))
    world.delete(world.all(Pod, HEAD)[0])
    world.settle()
    assert (world.summary[0], world.all(RayCluster)) == ("Failed", [])
    assert asked
    assert not any("/logs/" in path for path in asked)


@pytest.mark.parametrize("retries", [0, 1])
def test_the_submitter_has_what_was_lost_with_the_head(world, retries):
    world.start(backoffLimit=retries)
    world.print_in_job(world.job, "".join(PRINTED))
    world.settle()
    world.delete(world.all(Pod, HEAD)[0])
    world.wait(60)
    assert (world.job.status.failed, kept(world)) == (1, [("Failed", "".join(PRINTED[-200:]))])


@pytest.mark.parametrize("mode", ["K8sJobMode", "SidecarMode"])
def test_or_what_ray_cannot_give(world, mode):
    world.start(submissionMode=mode)
    world.answer_for_ray(lambda request: (500, b"the node is dead") if "/logs/" in request.path else None)
    run(world, "FAILED", "copied\n")
    assert (kept(world), world.all(RayCluster)) == ([("Failed", "copied\n")], [])


def test_a_refused_config_map_holds_nothing_up(world):
    world.admit_with(lambda _, manifest: "over quota" if manifest["kind"] == "ConfigMap" else None)
    world.start(submissionMode="HTTPMode", backoffLimit=1)
    run(world, "FAILED")
    assert (world.summary, kept(world)) == (("Running", "RUNNING", "", 1), [])
    assert "FailedToCreateJobLog" in [each.reason for each in world.events]


WAITS = {
    "the lines precede the deletion": (Answered("text"), 0, ["Create ConfigMap", "Delete RayCluster"]),
    "an answer is awaited": (NotAsked(), 4, []),
    "but not for long": (NotAsked(), 5, ["Delete RayCluster"]),
    "an error may pass": (Unreachable("HTTP 502"), 4, []),
    "or it may not": (Unreachable("HTTP 502"), 5, ["Delete RayCluster"]),
    "Ray has no log": (Unknown(), 0, ["Delete RayCluster"]),
    "or an empty one": (Answered(""), 0, ["Delete RayCluster"]),
}


@pytest.mark.parametrize("stage", ["Failed", "Retrying", "Suspending"])
@pytest.mark.parametrize(("answer", "asking_for", "expected"), WAITS.values(), ids=WAITS.keys())
def test_ray_has_five_seconds(stage, answer, asking_for, expected):
    actions = decide(tally(stage), log=replace(answer, asking_since=at(-asking_for)))
    assert effects(actions) == expected
    assert (WakeAt(at(1)) in actions) == (not expected)
    assert any(isinstance(each, Log) and "is not kept" in each.message for each in actions) == (
        asking_for == 5
    )


WAITING, TOO_LATE = NotAsked(asking_since=at(-4)), Unreachable("no reply", asking_since=at(-5))
CHOICES = {
    "Ray's word is final": (Answered("ray"), [WAITING], "ray"),
    "and is awaited, since a submitter may have died early": (WAITING, [Answered("copy")], None),
    "but not for long": (TOO_LATE, [Answered("copy")], "copy"),
    "a submitter is awaited too": (None, [Answered("copy"), WAITING], None),
    "for as long": (None, [TOO_LATE], ""),
    "its longest try counts": (Unknown(), [Answered("a"), Answered("longest"), Unknown()], "longest"),
}


@pytest.mark.parametrize(("from_ray", "copies", "text"), CHOICES.values(), ids=CHOICES.keys())
def test_which_lines_are_kept_before_the_submitter_goes(from_ray, copies, text):
    actions = decide(tally("Retrying"), submitter=submitter(), log=from_ray, submitter_logs=tuple(copies))
    stored = [each.manifest["data"]["log"] for each in actions if isinstance(each, Create)]
    assert stored == ([text] if text else [])
    assert effects(actions)[len(stored) :] == ([] if text is None else ["Delete RayCluster", "Delete Job"])


def test_only_the_cluster_waits():
    waiting = {"log": NotAsked(asking_since=at(0))}
    assert effects(decide(tally("Suspending"), submitter=submitter(), **waiting)) == ["Delete Job"]
    assert effects(decide(tally("Failed", **rules(("DeleteWorkers", "Failed", 0))), **waiting)) == []
    assert effects(decide(tally("Failed", **rules(("DeleteSelf", "Failed", 0))), **waiting)) == [
        "Delete RayJob"
    ]


def test_a_program_that_asks_no_dashboard_still_deletes_the_cluster(world):
    world.start(submissionMode="HTTPMode", ttlSecondsAfterFinished=60)
    run(world, "FAILED", "")
    objects = [world.manifest(each) for model in (RayCluster, Pod) for each in world.all(model)]
    state = rr.observe(world.job, objects, now=world.now.replace(hour=1))
    assert (state.log, effects(rr.reconcile_job(world.job, state))) == (NotAsked(), ["Delete RayCluster"])


def test_a_program_is_asked_only_what_ray_answers(world):
    world.start(ttlSecondsAfterFinished=60)
    run(world, "FAILED", "")
    objects = [world.manifest(each) for model in (RayCluster, Job, Pod) for each in world.all(model)]
    urls = []
    rr.observe(world.job, objects, ask_ray=lambda request: urls.append(request.url) or (200, b""))
    assert [":8265/api/v0/logs/" in each for each in urls] == [True]


QUERY = LogQuery(Endpoint("head:8265", "/proxy"), "a b&lines=1#", "10.0.0.1", 200)
REPLIES = {
    "text": (Reply(200, "é\n".encode()), Answered("é\n")),
    "no UTF-8": (Reply(200, b"a\xff\n"), Answered("a\ufffd\n")),
    "too much": (
        Reply(200, b"\xff" * LARGEST_KEPT_LOG + b"!"),
        Answered("\ufffd" * (LARGEST_KEPT_LOG // 3) + "!"),
    ),
    "an unknown job": (Reply(500, b"Could not find a log file. Please"), Unknown()),
    "one that never began": (Reply(500, b"Job a has no driver node id info."), Unknown()),
    "a job that prints those words": (Reply(200, b"A file is not found"), Answered("A file is not found")),
    "a Ray without the route": (Reply(404, b"404: Not Found"), Unknown()),
    "a proxy": (Reply(502, b"no upstream"), Unreachable("HTTP 502: no upstream")),
    "an older Ray's error": (
        Reply(200, b"[get_logs] Fetch log error: gone"),
        Unreachable("HTTP 200: [get_logs] Fetch log error: gone"),
    ),
}


@pytest.mark.parametrize(("reply", "expected"), REPLIES.values(), ids=REPLIES.keys())
def test_replies(reply, expected):
    assert answer_from(QUERY, reply) == expected


def test_the_id_stays_text():
    assert "?submission_id=a%20b%26lines%3D1%23&" in QUERY.call.path
