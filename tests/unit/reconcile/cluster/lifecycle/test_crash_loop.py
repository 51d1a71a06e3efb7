import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.crash_loop import Streak, next_streak, recorded_streaks
from tests.support.clusters import (
    NOW,
    after,
    at,
    conditions,
    created,
    decide,
    ended,
    group,
    head,
    pod_changes,
    pond,
    template,
    wakes,
    worker,
)

ALONE = pond(group(replicas=0))


def dying(earlier, *, age=1, build=head, **fields):
    annotations = {keys.EARLIER_FAILURES: str(earlier)}
    return build(status=ended("fetch", 7, init=True), age=age, annotations=annotations, **fields)


@pytest.mark.parametrize(("earlier", "pause"), [(1, 10), (2, 20), (3, 40), (4, 80), (6, 300), (10**6, 300)])
def test_later_replacements_wait(earlier, pause):
    actions = decide(ALONE, dying(earlier))
    assert (pod_changes(actions), wakes(actions)) == (["-head"], [pause])
    restarted = after(ALONE, actions)
    assert pod_changes(decide(restarted, now=at(pause - 0.1))) == []
    [pod] = created(decide(restarted, now=at(pause)), "Pod")
    assert pod["metadata"]["annotations"][keys.EARLIER_FAILURES] == str(earlier + 1)


@pytest.mark.parametrize("pod", [dying(0), dying(5, age=600)], ids=["the first", "after a long life"])
def test_some_replacements_are_immediate(pod):
    assert pod_changes(decide(ALONE, pod)) == ["-head", "+headgroup"]


def test_a_death_seen_twice_counts_once():
    once = after(ALONE, decide(ALONE, dying(1)))
    assert after(once, decide(once, dying(1), now=at(5))).annotations == once.annotations


def test_workers_that_die_together_count_once_and_pause_only_their_group():
    cluster = pond(group(), group("spare", replicas=1))
    actions = decide(cluster, head(), *(dying(1, build=worker, name=name) for name in "ab"))
    assert (pod_changes(actions), wakes(actions)) == (["-a", "-b", "+spare"], [10])


def test_an_edit_ends_the_pause():
    paused = after(ALONE, decide(ALONE, dying(4)))
    repair = {"template": template(image="ray:two")}
    edited = pond(group(replicas=0), head=repair, metadata={"annotations": paused.annotations})
    assert pod_changes(decide(edited)) == ["+headgroup"]


def test_the_cause_is_shown_until_a_pod_is_ready():
    failed = after(ALONE, decide(ALONE, dying(0)))
    starting = after(failed, decide(failed, head(status={"phase": "Pending"})))
    assert "container fetch ended with exit code 7" in conditions(starting)["HeadPodReady"].message
    assert keys.POD_FAILURES not in after(starting, decide(starting, head())).annotations


def test_a_mangled_record_is_no_record():
    assert recorded_streaks(pond(metadata={"annotations": {keys.POD_FAILURES: "{oops"}})) == {}


def test_the_stored_form_stays_readable():
    stored = '{"small":{"deaths":3,"last":"2030-01-01T00:00:00Z","cause":"x","template":"abc"}}'
    assert recorded_streaks(pond(metadata={"annotations": {keys.POD_FAILURES: stored}}))[
        "small"
    ].retry_at == at(20)


def streak_after(pod, streak=None):
    return next_streak(streak, [pod], recovered=False, template="same", now=NOW)


@pytest.mark.parametrize(("age", "deaths"), [(119, 4), (120, 1)])
def test_only_a_death_within_two_minutes_adds_to_the_count(age, deaths):
    assert streak_after(dying(3, age=age)).deaths == deaths


@pytest.mark.parametrize(("age", "last"), [(11, -10), (10, -10), (9, 0)])
def test_a_pod_made_after_the_last_death_is_a_new_death(age, last):
    counted = Streak(deaths=4, last=at(-10), cause="", template="same")
    assert streak_after(dying(3, age=age), counted).last == at(last)


def test_a_suspension_forgets_the_failures():
    noted = after(ALONE, decide(ALONE, dying(3))).annotations
    suspended = pond(group(replicas=0), suspend=True, metadata={"annotations": noted})
    assert keys.POD_FAILURES in noted
    assert keys.POD_FAILURES not in after(suspended, decide(suspended)).annotations
