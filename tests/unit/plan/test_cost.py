"""What an edit costs the pods and jobs that run, and `--fail-on`."""

import re
from datetime import timedelta

import pytest

from rayreconcile import Pod
from rayreconcile.reconcile import annotations as keys
from tests.support.clusters import group, pond_manifest, template
from tests.support.derived import job_around
from tests.support.jobs import SHARED, tally_manifest
from tests.support.kueue_edits import queued
from tests.support.options import options
from tests.support.plan import plan
from tests.support.services import NEW_CONFIG, greeter_manifest, image, in_steps
from tests.support.stored_plans import Stored

GRACE = {"terminationGracePeriodSeconds": 600}
ROLLING = options(rolling_update="50%")
RECREATE = {"upgradeStrategy": {"type": "Recreate"}}
HEAD_LOST = "the head is lost, with every job and actor of the cluster"
EVICTED = [
    "Kueue evicts it, and it waits in the queue again",
    HEAD_LOST,
    "4 workers of small will stop at once, without a drain",
]
SUPERSEDED = "RayCluster goes with its head and jobs, once its successor serves"
ROLLS = "4 workers of small will roll after a drain, 2 replicas at a time"


def workers(version="1", replicas=4, pod=GRACE):
    return group(replicas=replicas, template=template(pod, env=[{"name": "VERSION", "value": version}]))


def costs(stored, *edit):
    """Without the names that are drawn at random."""
    (found,) = stored.plans(*edit)
    assert found.errors == []
    return [re.sub(r" (pond|greeter|tally)-\S+", "", each.partition(": ")[0]) for each in found.costs]


def queued_job(*groups):
    return job_around(*groups, metadata=queued(), job={"shutdownAfterJobFinishes": True})


# What runs, the edit, and its costs.
CASES = {
    "no edit": (pond_manifest(workers()), pond_manifest(workers()), []),
    "more workers": (pond_manifest(workers(replicas=1)), pond_manifest(workers()), []),
    "pods only become outdated": (pond_manifest(workers()), pond_manifest(workers("2")), []),
    "options alone": (
        pond_manifest(workers()),
        pond_manifest(workers(), metadata=options(rolling_update="1", protect_head="true")),
        [],
    ),
    "fewer workers": (
        pond_manifest(workers()),
        pond_manifest(workers(replicas=1)),
        ["3 workers of small will stop at once, after a drain"],
    ),
    "a group goes": (
        pond_manifest(workers(), group("old")),
        pond_manifest(workers()),
        ["2 workers of old will stop at once, without a drain"],
    ),
    "a roll of one group": (
        pond_manifest(workers(), group("other")),
        pond_manifest(workers("2"), group("other"), metadata=ROLLING),
        [ROLLS],
    ),
    "the roll that brings a grace period": (
        pond_manifest(workers(pod=None)),
        pond_manifest(workers(), metadata=ROLLING),
        [ROLLS.replace("after", "without")],
    ),
    "a roll and fewer workers": (
        pond_manifest(workers()),
        pond_manifest(workers("2", replicas=3), metadata=ROLLING),
        [
            "3 workers of small will roll after a drain, 1 replica at a time",
            "1 worker of small will stop at once, after a drain",
        ],
    ),
    "workers that could not join the head": (
        pond_manifest(workers()),
        pond_manifest(workers("2"), metadata=ROLLING, rayVersion="2.53.0"),
        [],
    ),
    "Recreate": (
        pond_manifest(workers(), **RECREATE),
        pond_manifest(workers("2"), **RECREATE),
        [HEAD_LOST, "4 workers of small will restart at once, without a drain"],
    ),
    "a suspension": (pond_manifest(workers()), pond_manifest(workers(), suspend=True), EVICTED[1:]),
    "a suspended job": (
        tally_manifest(),
        tally_manifest(suspend=True),
        [HEAD_LOST, "2 workers of small will stop at once, without a drain"],
    ),
    "a Serve config": (greeter_manifest(), greeter_manifest(serveConfigV2=NEW_CONFIG), []),
    "a service's image": (greeter_manifest(), greeter_manifest(**image("two")), [SUPERSEDED]),
    "a service's workers": (greeter_manifest(workers()), greeter_manifest(workers("2")), [SUPERSEDED]),
    "a service's workers in place": (
        greeter_manifest(workers(), metadata=ROLLING),
        greeter_manifest(workers("2"), metadata=ROLLING),
        [ROLLS],
    ),
    "a queued cluster, whatever its options": (
        pond_manifest(workers(), metadata=queued()),
        pond_manifest(workers("2"), metadata=queued() | ROLLING),
        EVICTED,
    ),
    "a queued job": (queued_job(workers()), queued_job(workers("2")), EVICTED),
    "a queued service": (
        greeter_manifest(workers(), metadata=queued()),
        greeter_manifest(workers("2"), metadata=queued()),
        EVICTED,
    ),
}


@pytest.mark.parametrize(("running", "edit", "expected"), CASES.values(), ids=list(CASES))
def test_costs(running, edit, expected):
    assert sorted(costs(Stored(running), edit)) == sorted(expected)


def test_an_upgrade_in_steps_costs_the_cluster_although_only_its_start_is_followed():
    stored = Stored(greeter_manifest())
    assert costs(stored, greeter_manifest(**in_steps())) == [SUPERSEDED]


def test_switching_a_roll_on_costs_the_pods_that_were_outdated():
    stored = Stored(pond_manifest(workers(replicas=3)))
    old = sorted(pod.name for pod in stored.simulator.all(Pod, {keys.NODE_TYPE: "worker"}))
    stored.simulator.apply(pond_manifest(workers("2")))
    stored.simulator.settle()
    stored.save()
    assert stored.plans(pond_manifest(workers("2"), metadata=ROLLING))[0].costs == [
        f"3{ROLLS[1:]}, for an earlier edit: {', '.join(old)}"
    ]


@pytest.mark.parametrize("manifest", [pond_manifest, greeter_manifest])
@pytest.mark.parametrize("pace", ["1", "100%"])
def test_a_roll_that_is_followed_only_to_its_first_turn_is_not_taken_to_halt(manifest, pace):
    stored = Stored(manifest(workers(), metadata=options(rolling_update=pace)))
    (found,) = stored.plans(manifest(workers("2"), metadata=options(rolling_update=pace)))
    assert (len(found.costs), found.notes, found.warnings) == (1, [], [])


def test_what_cannot_roll_or_drain_is_named():
    stored = Stored(pond_manifest(workers(pod=None)))
    head, drain = stored.plans(pond_manifest(workers(), metadata=ROLLING, rayVersion="2.53.0"))[0].notes
    assert "cannot roll" in head
    assert "cannot drain" in drain
    assert all(pod.name in drain for pod in stored.simulator.all(Pod, {keys.NODE_TYPE: "worker"}))


def aged(minutes, **limits):
    stored = Stored(pond_manifest(workers(), metadata=options(**limits)))
    stored.simulator.advance(timedelta(minutes=minutes))
    stored.save()
    return stored


# The age in minutes, the limits before and after the edit, whether it costs the cluster, and the note.
LIMITS = {
    "an age that has passed": (600, {}, {"max_age": "1h"}, True, "suspended at 2030-01-01T10:12"),
    "and ends in deletion": (600, {}, {"max_age": "1h", "on_expiry": "delete"}, True, "deleted at"),
    "an age within its notice": (55, {}, {"max_age": "1h"}, True, "T01:07"),
    "a lower limit": (120, {"max_age": "8h"}, {"max_age": "1h"}, True, "T02:12"),
    "an age that is far off": (10, {}, {"max_age": "1h"}, False, "T01:00"),
    "an end that was near already": (55, {"max_age": "1h"}, {"max_age": "1h"}, False, "T01:00"),
    "a little longer": (55, {"max_age": "1h"}, {"max_age": "65m"}, False, "T01:05"),
    "much longer": (55, {"max_age": "1h"}, {"max_age": "8h"}, False, "T08:00"),
    "idleness ends no work": (
        30,
        {"idle_timeout": "1h"},
        {"idle_timeout": "10m"},
        False,
        "unless it is used",
    ),
    "asleep": (90, {"max_age": "1h"}, {"max_age": "8h"}, False, "and is asleep"),
}


@pytest.mark.parametrize(("age", "before", "after", "lost", "said"), LIMITS.values(), ids=list(LIMITS))
def test_limits(age, before, after, lost, said):
    stored, edit = aged(age, **before), pond_manifest(workers(), metadata=options(**after))
    (found,) = stored.plans(edit)
    assert costs(stored, edit) == (EVICTED[1:] if lost else [])
    assert ([said in each for each in found.notes], found.warnings) == ([True], [])


def test_a_sleeping_cluster_stays_so_through_an_edit_and_a_new_job_wakes_it():
    stored = aged(90, idle_timeout="1h")
    for edits in ((), (pond_manifest(workers("2", replicas=2), metadata=options(idle_timeout="1h")),)):
        (found,) = stored.plans(*edits)
        assert (found.changes, found.costs) == ([], [])
        assert found.notes[0].endswith("kubectl annotate raycluster pond -n default rayreconcile/expiry-")
    wakes = "It wakes RayCluster pond, which is asleep"
    assert wakes in stored.plans(tally_manifest(**SHARED))[0].notes
    assert wakes not in aged(5, idle_timeout="1h").plans(tally_manifest(**SHARED))[0].notes


def test_many_pods_are_counted():
    stored = Stored(pond_manifest(group(replicas=7, maxReplicas=7)))
    (cost,) = stored.plans(pond_manifest(group(replicas=0)))[0].costs
    assert (cost.count("pond-small-worker-"), cost.endswith(" and 2 more")) == (5, True)


def test_pods_that_do_not_run_cost_nothing():
    assert costs(Stored(pond_manifest(), hold=True), pond_manifest(suspend=True)) == []
    stored = Stored(pond_manifest())
    stored.simulator.fail_pod(stored.simulator.all(Pod)[-1])
    stored.save()
    assert costs(stored) == []


def test_a_job_on_a_selected_cluster_costs_only_itself():
    stored = Stored(pond_manifest(), tally_manifest(**SHARED))
    assert costs(stored, tally_manifest(**SHARED, suspend=True)) == ["the job is stopped"]


def test_silencing_kueues_eviction_leaves_its_cost():
    stored = Stored(pond_manifest(workers(), metadata=queued()))
    (loud,) = stored.plans(pond_manifest(workers("2"), metadata=queued()))
    (quiet,) = stored.plans(
        pond_manifest(workers("2"), metadata=queued() | options(silence_warnings="kueue-eviction"))
    )
    assert [each.endswith("[kueue-eviction]") for each in loud.warnings] == [True]
    assert (quiet.warnings, quiet.costs) == ([], loud.costs)


def test_budgets_that_exist_are_no_change_and_those_that_go_are_shown():
    protected = pond_manifest(metadata=options(protect_head="true"))
    stored = Stored(protected)
    assert stored.changes(protected) == []
    changes = stored.changes(pond_manifest(metadata=options(protect_head="false")))
    assert changes[-1].startswith("deletes PodDisruptionBudget pond-headgroup-")


@pytest.mark.parametrize(
    ("metadata", "flags", "status"),
    [
        (None, [], 0),
        (None, ["--fail-on=warning"], 1),
        (None, ["--fail-on", "Warning", "-oyaml"], 1),
        (options(silence_warnings="cluster-left-running"), ["--fail-on=warning"], 0),
        (None, ["--fail-on=warnings"], 2),
        (None, ["--fail-on=warning, disruption"], 2),
    ],
)
def test_fail_on_counts_named_warnings_unless_they_are_silenced(metadata, flags, status):
    run = plan(job_around(metadata=metadata), *flags)
    assert (run.status, "--fail-on=warning: The job leaves" in run.err) == (status, status == 1)
