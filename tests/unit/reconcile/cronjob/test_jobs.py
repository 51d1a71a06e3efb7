"""CronJob's fields: overlap, lateness, history, and the status that tells of them."""

from datetime import timedelta

import pytest

from rayreconcile import FeatureGates, RayCluster, RayCronJob, RayJob, Settings
from rayreconcile.actions import Create, Delete, Failure, RecordEvent, WriteStatus
from rayreconcile.limits import MOST_ACTIVE_JOBS_LISTED
from rayreconcile.reconcile.cronjob import CronJobState, reconcile_cronjob
from rayreconcile.testing import Simulator
from rayreconcile_api.base import timestamp
from tests.support.clusters import NOW, after, at, stored, wakes
from tests.support.jobs import nightly_manifest, tally
from tests.support.kstatus import health

HOUR = 3600
GATED = Settings(gates=FeatureGates(ray_cron_job=True))


def hourly(status=None, **spec):
    """Its tick of this very moment is due."""
    manifest = nightly_manifest("@hourly", **spec) | ({} if status is None else {"status": status})
    return stored(RayCronJob, manifest, metadata={"creationTimestamp": timestamp(at(-60)), "generation": 1})


def run(name, stage="Running", *, age=1, deleted=False, **status):
    metadata = {"name": name, "uid": f"uid-{name}", "creationTimestamp": timestamp(at(-age * HOUR))}
    return tally(stage, status=status, metadata=metadata | ({"deletionTimestamp": NOW} if deleted else {}))


def decide(cronjob, *jobs, **observed):
    return reconcile_cronjob(cronjob, CronJobState(**{"now": NOW, "jobs": jobs} | observed), GATED)


def reported(cronjob, *jobs, **observed):
    return after(cronjob, decide(cronjob, *jobs, **observed))


def steps(actions):
    """`-name` for each job deleted, `+` for one created, and the reason of each event."""
    words = {
        Delete: lambda each: f"-{each.target.name}",
        Create: lambda _: "+",
        RecordEvent: lambda each: each.reason,
    }
    return [words[type(each)](each) for each in actions if type(each) in words]


FORBID, REPLACE = {"concurrencyPolicy": "Forbid"}, {"concurrencyPolicy": "Replace"}
ENDED = (run("good", "Complete"), run("bad", "Failed"), run("invalid", "ValidationFailed"))
TICKS = {
    "jobs overlap by default": ({}, [run("a")], 0, ["+"]),
    "Forbid waits": (FORBID, [run("a")], 0, ["JobAlreadyActive"]),
    "also for one that is new": (FORBID, [run("a", "")], 0, ["JobAlreadyActive"]),
    "or in a queue": (FORBID, [run("a", "Suspended")], 0, ["JobAlreadyActive"]),
    "or between attempts": (FORBID, [run("a", "Retrying")], 0, ["JobAlreadyActive"]),
    "or still being stopped": (FORBID, [run("a", deleted=True)], 0, ["JobAlreadyActive"]),
    "or that KubeRay called invalid while it ran": (
        FORBID,
        [run("a", "ValidationFailed", rayClusterName="a-1")],
        0,
        ["JobAlreadyActive"],
    ),
    "Forbid starts late once all have ended": (FORBID, ENDED, HOUR - 1, ["+"]),
    "Replace deletes first": (REPLACE, [run("b"), run("a", age=2), *ENDED], 0, ["-a", "-b", "+"]),
    "and only once": (REPLACE, [run("a", deleted=True)], 0, ["+"]),
    "at the deadline": ({"startingDeadlineSeconds": 30}, [], 30, ["+"]),
    "past it": ({"startingDeadlineSeconds": 30}, [], 31, ["MissSchedule"]),
    "a deadline of 0 leaves the tick's own second": ({"startingDeadlineSeconds": 0}, [], 0.5, ["+"]),
    "and no more": ({"startingDeadlineSeconds": 0}, [], 1, ["MissSchedule"]),
    "the largest deadline": ({"startingDeadlineSeconds": 2**63 - 1}, [], 31, ["+"]),
    "a missed tick replaces nothing": (
        REPLACE | {"startingDeadlineSeconds": 5},
        [run("a")],
        9,
        ["MissSchedule"],
    ),
}


@pytest.mark.parametrize(("spec", "jobs", "late", "expected"), TICKS.values(), ids=TICKS)
def test_a_tick(spec, jobs, late, expected):
    actions = decide(hourly(**spec), *jobs, now=at(late))
    assert (steps(actions), wakes(actions)) == (expected, [HOUR])
    assert after(hourly(), actions).status.last_schedule_time is None


def test_no_job_is_created_unless_the_one_that_it_replaces_was_deleted():
    assert [each.lane for each in decide(hourly(**REPLACE), run("a")) if isinstance(each, Delete)] == [""]


def test_a_job_that_was_created_in_time_is_recorded_late_and_not_replaced():
    cronjob, job = hourly(**REPLACE, startingDeadlineSeconds=1), run("a", age=0)
    actions = decide(cronjob, job, job=job, now=at(600))
    assert (steps(actions), after(cronjob, actions).status.last_schedule_time) == ([], NOW)


PAST = (
    *(run(f"good-{age}", "Complete", age=age) for age in (2, 3, 1)),
    run("bad", "Failed", age=4),
    run("stopped", "Complete", age=5, jobStatus="STOPPED"),
    run("invalid", "ValidationFailed", age=6),
    run("going", "Complete", age=0, deleted=True),
    run("running", age=9),
)
HISTORIES = {
    "absent limits keep all": ({}, []),
    "the oldest successes go": ({"successfulJobsHistoryLimit": 1}, ["-good-3", "-good-2"]),
    "as many as the limit stay": ({"successfulJobsHistoryLimit": 3, "failedJobsHistoryLimit": 4}, []),
    "what did not succeed has failed": ({"failedJobsHistoryLimit": 0}, ["-invalid", "-stopped", "-bad"]),
    "also while suspended": (
        {"failedJobsHistoryLimit": 2, "suspend": True},
        ["-invalid", "SuspendedRayCronJob"],
    ),
    "but not while invalid": ({"failedJobsHistoryLimit": 0, "timeZone": "Mars"}, ["InvalidRayCronJobSpec"]),
}


@pytest.mark.parametrize(("spec", "expected"), HISTORIES.values(), ids=HISTORIES)
def test_history(spec, expected):
    assert steps(decide(reported(hourly(**spec), *PAST, job=PAST[0]), *PAST)) == expected


def test_a_job_is_kept_until_its_tick_and_its_success_are_stored():
    cronjob, job = hourly(successfulJobsHistoryLimit=0), run("a", "Complete")
    assert steps(decide(cronjob, job, job=job)) == []
    cronjob = reported(cronjob, job, job=job)
    assert steps(decide(cronjob, job)) == ["-a"]
    assert (steps(decide(cronjob)), reported(cronjob).status.last_successful_time) == ([], at(-10))


def test_the_status_names_the_active_jobs_and_the_latest_success():
    latest = run("latest", "Complete", age=8, endTime=timestamp(at(-5)))
    failed = run("failed", "Failed", endTime=timestamp(at(-1)))
    status = reported(hourly(), *PAST, latest, failed, run("deleted", deleted=True)).status
    where = {"namespace": "default", "name": "running", "uid": "uid-running"}
    assert status.to_wire()["active"] == [{"apiVersion": "ray.io/v1", "kind": "RayJob", **where}]
    assert status.last_successful_time == at(-5)


def test_only_the_newest_of_very_many_active_jobs_are_listed():
    jobs = [run(f"a-{age}", age=age) for age in range(MOST_ACTIVE_JOBS_LISTED + 1)]
    active = reported(hourly(), *jobs).status.active
    assert (len(active), active[-1].name) == (MOST_ACTIVE_JOBS_LISTED, "a-0")


def refusal(permanent):
    [create] = (each for each in decide(hourly()) if isinstance(each, Create))
    return {"failures": (Failure(create, "no", 422 if permanent else 403, permanent),)}


HEALTH = {
    "scheduled": ({}, {}, ("Current", "True", "Scheduled")),
    "suspended": ({"suspend": True}, {}, ("Current", None, "Suspended")),
    "a quota refuses its job": ({}, refusal(False), ("InProgress", "False", "WriteFailed")),
    "its job is malformed": ({}, refusal(True), ("Failed", "False", "WriteFailed")),
}


@pytest.mark.parametrize(("spec", "observed", "expected"), HEALTH.values(), ids=HEALTH)
def test_what_kstatus_reads(spec, observed, expected):
    cronjob = reported(hourly(**spec), *PAST, **observed)
    assert health(cronjob) == expected
    assert not writes(decide(cronjob, *PAST, now=at(9), **observed))


def writes(actions):
    return any(isinstance(each, WriteStatus) for each in actions)


EARLIER = {"lastScheduleTime": timestamp(at(-HOUR))}
CRDS = {
    "a first status is tried": (hourly(), {}, True),
    "KubeRay's CRD has kept nothing of it": (hourly({}), {}, False),
    "or the tick alone": (hourly(EARLIER), {}, False),
    "a new tick is written there too": (hourly(EARLIER), {"job": run("a")}, True),
    "an earlier operator's status is completed on our CRD": (
        hourly(EARLIER | {"observedGeneration": 0}),
        {},
        True,
    ),
}


@pytest.mark.parametrize(("cronjob", "observed", "expected"), CRDS.values(), ids=CRDS)
def test_a_status_that_would_be_pruned_is_not_written(cronjob, observed, expected):
    assert writes(decide(cronjob, run("a"), **observed)) is expected


def started(**spec):
    world = Simulator(GATED)
    world.apply(nightly_manifest("@hourly", **spec))
    return world


def minutes(world):
    """The ticks of the jobs that exist, from the simulator's start."""
    return [int(job.name.rpartition("-")[2]) - int(NOW.timestamp()) // 60 for job in world.all(RayJob)]


def end_latest(world, outcome="SUCCEEDED"):
    world.finish_job(world.all(RayJob)[-1], outcome)
    world.settle()


@pytest.mark.parametrize(("deadline", "expected"), [(None, [60, 180]), (600, [60])])
def test_a_slow_job_under_forbid_is_followed_by_the_latest_tick_if_that_is_in_time(deadline, expected):
    world = started(**FORBID, startingDeadlineSeconds=deadline)
    world.advance(timedelta(minutes=200))
    assert minutes(world) == [60]
    end_latest(world)
    assert minutes(world) == expected


def test_a_replaced_job_takes_its_cluster_along():
    world = started(**REPLACE)
    world.advance(timedelta(hours=3))
    assert (minutes(world), len(world.all(RayCluster))) == ([180], 1)
    assert [each.name for each in world.get(RayCronJob, "nightly").status.active] == [
        world.all(RayJob)[0].name
    ]


def test_a_run_costs_one_status_write_at_its_start_and_one_at_its_end():
    world = started(successfulJobsHistoryLimit=2, failedJobsHistoryLimit=1)
    outcomes = ["SUCCEEDED", "FAILED", "SUCCEEDED", "FAILED", "SUCCEEDED", "STOPPED"]
    for outcome in outcomes:
        world.advance(timedelta(hours=1))
        end_latest(world, outcome)
    assert minutes(world) == [180, 300, 360]
    assert world.get(RayCronJob, "nightly").status.last_successful_time == at(5 * HOUR)
    own = [each for each in world.effects if isinstance(each, WriteStatus) and each.target.name == "nightly"]
    assert len(own) == 1 + 2 * len(outcomes)
