"""The pollers, with scripted channels in place of HTTP."""

import json
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import anyio
import pytest
from structlog.contextvars import bound_contextvars, merge_contextvars
from structlog.testing import capture_logs

from rayreconcile.actions import StopJob, SubmitJob
from rayreconcile.dashboard import pollers
from rayreconcile.dashboard.tokens import TokenError
from rayreconcile.dashboard.transport import ReplyTooLargeError
from rayreconcile.endpoints import Endpoint, Reply
from rayreconcile.reconcile.job.queries import JobQuery, JobReport
from rayreconcile.reconcile.observation import Answered, NotAsked, Unknown, Unreachable
from rayreconcile.runtime.subscriptions import Follower, Subscriptions

ABSENT = Reply(404, b"Job tally does not exist")
RUNNING = Answered(JobReport("RUNNING"))


def report(status):
    return Reply(200, json.dumps({"status": status}).encode())


def query(address="head", freshness_key=None):
    return JobQuery(Endpoint(address, ""), "tally", freshness_key=freshness_key)


class Bench:
    """One reader, and dashboards that give `replies[address, method]`: a reply, an error, or None to hang."""

    def __init__(self):
        self.replies, self.calls = {}, defaultdict(list)
        self.open, self.most_open = Counter(), Counter()
        self.subscriptions, self.wakes = Subscriptions(), []
        self.follower = Follower(lambda: self.wakes.append(1))

    def follow(self, topic):
        self.subscriptions.follow(self.follower, topic)

    def connect(self, endpoint):
        address = endpoint.address

        async def send(call):
            self.calls[address].append(call.method)
            self.open[address] += 1
            self.most_open |= self.open
            try:
                reply = self.replies.get((address, call.method)) or await anyio.sleep_forever()
            finally:
                self.open[address] -= 1
            if isinstance(reply, Exception):
                raise reply
            return reply

        return send

    def answer(self, asked):
        return self.pollers.answer(asked, self)

    async def next_answer(self, asked):
        await until(lambda: not isinstance(self.answer(asked), NotAsked))
        return self.answer(asked)


async def until(check):
    with anyio.fail_after(60):
        while not check():  # noqa: ASYNC110 - There is no event for most of these.
            await anyio.sleep(0.002)


@asynccontextmanager
async def running(**replies):
    bench = Bench()
    bench.replies = {("head", method): reply for method, reply in replies.items()}
    async with pollers.polling(bench.connect, bench.subscriptions) as bench.pollers:
        yield bench


@pytest.mark.parametrize(("age", "expected"), [(0, 0.25), (5, 0.5), (30, 3), (86400, 3)])
def test_polling_slows_down_with_age(age, expected):
    assert pollers.pause(age, JobQuery.slowest_seconds) == expected


async def test_only_a_change_wakes_the_reader():
    async with running(GET=ABSENT) as bench:
        assert bench.answer(query()) == NotAsked()
        await until(lambda: len(bench.calls["head"]) >= 3)
        assert (bench.answer(query()), len(bench.wakes)) == (Unknown(), 1)
        bench.replies["head", "GET"] = report("RUNNING")
        await until(lambda: len(bench.wakes) == 2)
        assert bench.answer(query()) == RUNNING


async def test_hung_and_broken_dashboards_affect_only_their_own_jobs():
    async with running(GET=report("RUNNING")) as bench:
        bench.replies |= {("bug", "GET"): RecursionError(), ("bug", "POST"): KeyError("x")}
        bench.replies["locked", "GET"] = TokenError("no Secret")
        hung = [query(f"hung-{n}") for n in range(200)]
        assert {bench.answer(each) for each in hung * 2} == {NotAsked()}
        await bench.pollers.send(StopJob(query("bug")))
        assert (await bench.next_answer(query("bug"))).message == "RecursionError()"
        assert await bench.next_answer(query("locked")) == Unreachable("no Secret", token_missing=True)
        assert await bench.next_answer(query()) == RUNNING
        assert [bench.most_open[each.endpoint.address] for each in hung] == [1] * 200


async def test_requests_beyond_the_rate_wait_their_turn(monkeypatch):
    monkeypatch.setattr(pollers, "POLLS_PER_SECOND", 1)
    async with running() as bench:
        for n in range(600):
            bench.answer(query(f"hung-{n}"))
        await until(lambda: bench.calls)
        await anyio.wait_all_tasks_blocked()
        assert len(bench.calls) < 300


async def test_large_replies_are_taken_in_a_few_at_a_time_for_each_namespace():
    large, arriving = Reply(200, report("RUNNING").body + b" " * pollers.LARGE_REPLY), []

    def connect(endpoint):
        async def send(call):
            if call.most_bytes < len(large.body):
                raise ReplyTooLargeError("too large")
            arriving.append(endpoint.address)
            return large if endpoint.address == "quiet" else await anyio.sleep_forever()

        return send

    def asked(namespace, job):
        return JobQuery(Endpoint(namespace, f"/api/v1/namespaces/{namespace}/pods/head/proxy"), job)

    bench = Bench()
    async with pollers.polling(connect, bench.subscriptions) as bench.pollers:
        for job in "abcdef":
            bench.answer(asked("noisy", job))
        assert await bench.next_answer(asked("quiet", "a")) == RUNNING
        assert arriving.count("noisy") == pollers.LARGE_REPLIES_AT_ONCE


async def test_a_new_occasion_discards_the_answer_and_the_request_under_way():
    async with running(GET=ABSENT) as bench:
        await bench.next_answer(query())
        bench.replies.clear()
        await until(lambda: bench.open["head"])
        bench.replies["head", "GET"] = report("RUNNING")
        assert bench.answer(query(freshness_key="suspending")) == NotAsked()
        assert await bench.next_answer(query(freshness_key="suspending")) == RUNNING
        assert bench.most_open["head"] == 1


async def test_a_command_is_logged_under_the_pass_that_gave_it():
    async with running(GET=ABSENT, POST=Reply(200)) as bench:
        with capture_logs(processors=[merge_contextvars]) as logs:
            with bound_contextvars(reconcileID="asking"):
                await bench.next_answer(query())
            with bound_contextvars(reconcileID="submitting"):
                await bench.pollers.send(SubmitJob(query(), {}))
            with bound_contextvars(reconcileID="stopping"):
                await bench.pollers.send(StopJob(query()))
            await until(lambda: len(logs) == 2)
    assert [each["reconcileID"] for each in logs] == ["submitting", "stopping"]


async def test_a_command_is_sent_once_and_no_earlier_answer_outlives_it():
    async with running(GET=ABSENT, POST=Reply(200)) as bench:
        await bench.next_answer(query())
        command = SubmitJob(query(), {})
        await bench.pollers.send(command)
        await bench.pollers.send(command)
        assert bench.answer(query()) == NotAsked()
        assert await bench.next_answer(query()) == Unknown(accepted=command)
        assert bench.calls["head"].count("POST") == 1


@pytest.mark.parametrize(
    ("reply", "permanent"),
    [
        (Reply(400, b"Traceback (most recent call last):\nTypeError: malformed"), True),
        (Reply(400, b"<h1>Bad Request</h1>"), False),
        (Reply(413), False),
        (Reply(500, b"no agent"), False),
        (OSError("reset"), False),
        (Reply(500, b"Please use a different submission_id."), None),
    ],
)
async def test_the_next_answer_tells_how_a_submission_went(reply, permanent):
    async with running(GET=ABSENT, POST=reply) as bench:
        bench.answer(query())
        await bench.pollers.send(SubmitJob(query(), {}))
        failure = (await bench.next_answer(query())).failure
        assert (failure and failure.permanent) is permanent


async def test_a_poller_ends_with_its_last_reader_but_still_sends_its_command():
    async with running(GET=ABSENT, POST=Reply(200)) as bench:
        await bench.next_answer(query())
        await bench.pollers.send(StopJob(query()))
        bench.subscriptions.keep_only(bench.follower, set())
        await until(lambda: "poll head" not in [task.name for task in anyio.get_running_tasks()])
        assert bench.calls["head"][-1] == "POST"


async def test_silence_tells_since_when_this_process_has_asked():
    began = datetime.now(UTC)
    async with running(GET=ConnectionError("refused")) as bench:
        assert began <= (await bench.next_answer(query())).asking_since <= datetime.now(UTC)
