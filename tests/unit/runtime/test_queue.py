import math

import pytest

from rayreconcile.runtime.queue import Throttle, WorkQueue
from rayreconcile.runtime.rules.passes import Backoff
from rayreconcile.runtime.sharing import TokenBucket
from rayreconcile.runtime.subscriptions import Follower, Subscriptions


def drain(queue, now=0):
    return list(iter(lambda: queue.take(now), None))


def test_a_key_waits_once_and_real_changes_go_first():
    queue = WorkQueue(16)
    for key in "abc":
        queue.add(key, background=True)
    for key in "dcd":
        queue.add(key)
    assert drain(queue) == ["d", "c", "a", "b"]


def test_a_key_is_busy_from_a_change_until_the_end_of_its_pass():
    queue, key, states = WorkQueue(16), ("a", "1"), []
    for step in (
        lambda: queue.add_at(key, 60),
        lambda: queue.add(key),
        lambda: queue.take(0),
        lambda: queue.release(key),
    ):
        step()
        states.append(queue.is_busy(key))
    assert states == [False, True, True, False]


def test_namespaces_take_turns():
    queue = WorkQueue(16)
    for key in ("a1", "a2", "a3", "b1", "b2", "c1"):
        queue.add(tuple(key))
    assert list(map("".join, drain(queue))) == ["a1", "b1", "c1", "a2", "b2", "a3"]


def test_a_concurrency_of_one_means_one_pass_in_all():
    queue = WorkQueue(1)
    for namespace in "ab":
        queue.add((namespace, "c"))
    assert drain(queue) == [("a", "c")]


def test_passes_that_never_end_leave_another_namespace_its_share():
    queue = WorkQueue(4)
    for namespace, share in (("noisy", 4), ("quiet", 2)):
        for name in "abcdef":
            queue.add((namespace, name))
        assert drain(queue) == [(namespace, name) for name in "abcdef"[:share]]


def test_endless_changes_do_not_starve_the_first_list():
    queue, taken = WorkQueue(16), []
    queue.add(("quiet", "listed"), background=True)
    for _ in range(8):
        queue.add(("noisy", "changing"))
        taken.append(queue.take(0))
        queue.release(taken[-1])
    assert taken[-1] == ("quiet", "listed")


def test_adds_during_a_pass_cause_exactly_one_more_and_block_nobody():
    queue = WorkQueue(16)
    queue.add("a")
    assert queue.take(0) == "a"
    for key in "aab":
        queue.add(key)
    assert drain(queue) == ["b"]
    queue.release("a")
    assert drain(queue) == ["a"]
    queue.release("a")
    assert drain(queue) == []


def test_the_earliest_timer_wins_and_fires_once():
    queue = WorkQueue(16)
    for when in (5, 3, 9):
        queue.add_at("a", when)
    assert (queue.next_due(), drain(queue, 2.9), drain(queue, 3)) == (3, [], ["a"])
    queue.release("a")
    assert drain(queue, 99) == []


def test_a_pass_cancels_its_timer_and_leaves_others():
    queue = WorkQueue(16)
    queue.add_at("b", 5000)
    for when in range(1000):
        queue.add_at("a", 2000 - when)
        queue.add("a")
        queue.release(queue.take(0))
    assert (queue.next_due(), drain(queue, 5000), queue.next_due()) == (5000, ["b"], math.inf)


@pytest.mark.parametrize(("failures", "seconds"), [(1, 0.005), (4, 0.04), (19, 1000), (2000, 1000)])
def test_backoff(failures, seconds):
    backoff, failed_at, retry_at = Backoff(), 0, 0
    for _ in range(failures):
        failed_at, retry_at = retry_at, backoff.failed(retry_at)
    assert retry_at - failed_at == pytest.approx(seconds)
    backoff.succeeded()
    assert backoff.failed(0) == 0.005


def test_a_burst_of_failed_passes_does_not_put_off_the_retry():
    backoff = Backoff()
    retries = [backoff.failed(now=change / 100) for change in range(100)]
    assert 1 < retries[-1] < 2


def test_a_bucket_allows_a_burst_and_then_its_rate():
    bucket = TokenBucket(rate=2, burst=2, now=0)
    assert [bucket.reserve(0) for _ in range(4)] == [0, 0, 0.5, 1]
    assert [bucket.reserve(100) for _ in range(3)] == [0, 0, 0.5]


def test_only_what_the_last_pass_read_wakes_an_object():
    woken, subscriptions = [], Subscriptions()
    follower = Follower(lambda: woken.append(True))
    for topic in "aab":
        subscriptions.follow(follower, topic)
    subscriptions.keep_only(follower, {"a"})
    for topic in "abc":
        subscriptions.announce(topic)
    assert (woken, subscriptions.followed("a"), subscriptions.followed("b")) == ([True], True, False)


RESTS = {
    "cheap passes rest for no time worth naming": ([0.001, 0.001], 0.009),
    "one dear pass earns no rest": ([0.5], 0),
    "nor does it after a cheap one": ([0.001, 0.5], 0.009),
    "dear passes get a tenth of the core": ([0.02, 0.02], 0.18),
    "the rest ends with the first cheap pass": ([0.02, 0.02, 0.001], 0.009),
    "no change waits for more than a second": ([3, 3], 1),
}


@pytest.mark.parametrize(("costs", "rest"), RESTS.values(), ids=RESTS)
def test_an_object_rests_in_proportion_to_its_cost(costs, rest):
    throttle = Throttle()
    for cost in costs:
        throttle.spent(cost, now=100)
    assert throttle.rested_at - 100 == pytest.approx(rest)


IDLE_RESTS = {
    "a quick server is followed closely": (0, 0.002, 0.008),
    "a busy one's changes are gathered": (0, 0.1, 0.4),
    "but never for more than a second": (0, 30, 1),
    "a longer rest for a dear pass stands": (0.02, 0.002, 0.18),
}


@pytest.mark.parametrize(("cost", "latency", "rest"), IDLE_RESTS.values(), ids=IDLE_RESTS)
def test_an_object_with_nothing_to_do_rests_for_a_few_round_trips(cost, latency, rest):
    throttle = Throttle()
    for _ in range(2):
        throttle.spent(cost, now=100)
    throttle.waited(latency, now=100)
    assert throttle.rested_at - 100 == pytest.approx(rest)
