from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from rayreconcile.actions import RecordEvent
from rayreconcile.reconcile.cronjob import CronJobState, job_name, reconcile_cronjob
from rayreconcile.reconcile.job.validation import validate_job
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile.testing import Simulator
from rayreconcile_api.base import timestamp
from rayreconcile_api.v1 import RayCronJob, RayJob
from tests.support.clusters import NOW, after, at, created, stored, wakes
from tests.support.jobs import nightly_manifest, tally
from tests.support.kstatus import health

HOUR, DAY = 3600, 86400
GATED = Settings(gates=FeatureGates(ray_cron_job=True))


def nightly(schedule="@daily", *, age=60, last=None, **fields):
    status = None if last is None else {"lastScheduleTime": timestamp(at(last))}
    metadata = {"creationTimestamp": timestamp(at(-age)), "generation": 1}
    return stored(RayCronJob, nightly_manifest(schedule, **fields), metadata=metadata, status=status)


def decide(cronjob, **observed):
    return reconcile_cronjob(cronjob, CronJobState(**{"now": NOW} | observed), GATED)


def tick_of(job):
    return job["metadata"]["annotations"]["ray.io/cronjob-scheduled-timestamp"]


# It is midnight in UTC. Each row ends with the ticks that get a job, and the wakes, in seconds from now.
CASES = {
    "a tick is due": (nightly(), [0], [DAY]),
    "the next is waited for": (nightly(last=0), [], [DAY]),
    "none from before its creation": (nightly("30 23 * * *"), [], [DAY - 1800]),
    "an outage gives the latest alone": (nightly("30 * * * *", last=-400 * DAY), [-1800], [1800]),
    "also for an interval": (nightly("@every 1h", last=-10 * HOUR - 5), [-5], [HOUR - 5]),
    "a zone": (nightly(timeZone="Asia/Tokyo"), [], [15 * HOUR]),
    "a clock that was set back repeats nothing": (nightly(last=DAY), [], [2 * DAY]),
    "suspended": (nightly(suspend=True), [], []),
    "being deleted": (nightly(metadata={"deletionTimestamp": timestamp(NOW)}), [], []),
}


@pytest.mark.parametrize(("cronjob", "ticks", "later"), CASES.values(), ids=CASES.keys())
def test_a_pass(cronjob, ticks, later):
    actions = decide(cronjob)
    assert [tick_of(job) for job in created(actions, "RayJob")] == [timestamp(at(each)) for each in ticks]
    assert wakes(actions) == later


def test_the_operators_zone_is_the_default():
    assert wakes(decide(nightly(), local_zone=ZoneInfo("America/New_York"))) == [5 * HOUR]


def test_the_job_inherits_the_labels_and_the_template():
    cronjob = nightly(metadata={"labels": {"kueue.x-k8s.io/queue-name": "main"}, "annotations": {"a": "b"}})
    [job] = created(decide(cronjob), "RayJob")
    assert job["spec"] == cronjob.spec.job_template.to_wire()
    assert job["metadata"] == {
        "name": "nightly-31557600",
        "namespace": "default",
        "labels": {"kueue.x-k8s.io/queue-name": "main", "ray.io/cronjob-name": "nightly"},
        "annotations": {"ray.io/cronjob-scheduled-timestamp": "2030-01-01T00:00:00Z"},
        "ownerReferences": [cronjob.as_owner()],
    }


def test_the_tick_is_stored_only_once_its_job_exists():
    cronjob = nightly()
    assert after(cronjob, decide(cronjob, now=at(50))).status.last_schedule_time is None
    actions = decide(cronjob, now=at(50), job=tally())
    assert (after(cronjob, actions).status.last_schedule_time, created(actions, "RayJob")) == (NOW, [])


def test_the_longest_name_gives_a_valid_job():
    [job] = created(decide(nightly("@every 1s", metadata={"name": "n" * 36})), "RayJob")
    assert validate_job(RayJob.model_validate(job)) is None


@pytest.mark.parametrize(
    ("cronjob", "words"),
    [
        (nightly(metadata={"name": "n" * 37}), "may have 36"),
        (nightly(metadata={"name": "9pm"}), "start with a letter"),
        (nightly("0 0 30 2 *"), "schedule: "),
        (nightly(timeZone="Mars/Olympus"), "timeZone: Mars/Olympus"),
        (nightly(timeZone="Europe"), "timeZone: Europe"),
        (nightly(timeZone="../UTC"), "timeZone: ../UTC"),
        (nightly(jobTemplate={"entrypoint": "true"}), "jobTemplate: rayClusterSpec or clusterSelector"),
        (nightly(failedJobsHistoryLimit=-1), "failedJobsHistoryLimit must not be negative"),
    ],
)
def test_an_invalid_one_is_stalled_and_starts_nothing(cronjob, words):
    event, write = decide(cronjob)
    assert health(after(cronjob, [write])) == ("Failed", "False", "InvalidRayCronJobSpec")
    assert (event.type, event.reason) == ("Warning", "InvalidRayCronJobSpec")
    assert words in event.message


def jobs_after(world, seconds):
    world.advance(timedelta(seconds=seconds))
    return len(world.all(RayJob))


def test_a_suspension_is_followed_by_one_job():
    world = Simulator(GATED)
    world.apply(nightly_manifest("@hourly"))
    assert jobs_after(world, 2 * HOUR) == 2
    world.apply(nightly_manifest("@hourly", suspend=True))
    assert jobs_after(world, 7 * DAY + 60) == 2
    assert RecordEvent("Normal", "SuspendedRayCronJob", "No jobs are started", "Suspend") in world.events
    world.apply(nightly_manifest("@hourly"))
    assert (jobs_after(world, 0), jobs_after(world, HOUR)) == (3, 4)


def test_several_ticks_in_a_minute_each_get_a_job():
    world = Simulator(GATED)
    world.apply(nightly_manifest("@every 20s"))
    assert jobs_after(world, 60) == 3


def test_nothing_happens_without_the_gate():
    world = Simulator()
    world.apply(nightly_manifest("@hourly"))
    assert jobs_after(world, DAY) == 0


@pytest.mark.parametrize(("schedule", "unit"), [("@every 59s", 1), ("@every 1m", 60)])
def test_jobs_are_named_by_the_second_only_under_a_minute(schedule, unit):
    assert job_name(nightly(schedule), NOW) == f"nightly-{int(NOW.timestamp()) // unit}"
