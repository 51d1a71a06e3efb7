"""Users' own controllers, mistakes included, under the real manager on a virtual clock."""

import asyncio
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

import anyio
import pytest
from pydantic import field_validator
from structlog.testing import capture_logs

import rayreconcile as rr
from rayreconcile.runtime.cache.pollers import Answers
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.manager import Manager
from rayreconcile.runtime.subscriptions import Follower, Subscriptions
from tests.model.clock import virtual_time
from tests.model.network import Network, Weather
from tests.model.server import WatchedServer


class Widget(rr.Object):
    resource = rr.Resource("example.com/v1", "Widget", "widgets")


class Sized(rr.Object):
    resource = rr.Resource("v1", "ConfigMap", "configmaps")
    data: dict[str, str]

    @field_validator("data")
    @classmethod
    def _has_a_size(cls, data):
        return {"size": data["size"]}


@dataclass(frozen=True)
class Put(rr.Effect):
    value: str = ""


class Incomparable:
    def __eq__(self, _other):
        raise ValueError("the truth value of an array is ambiguous")

    __hash__ = None


def manifest(model, name, **rest):
    kind = {"apiVersion": model.resource.api_version, "kind": model.resource.kind}
    return kind | {"metadata": {"name": name}} | rest


class Bench:
    def __init__(self, clock, loop, logs):
        self.server, self.weather, self.events = WatchedServer(clock.now), Weather(), []
        self.loop, self.logs, self.forbidden = loop, logs, None

    def serve(self, request, query):
        if self.forbidden and self.forbidden in request.path:
            raise ApiError("forbidden", code=403, reason="Forbidden")
        return self.server.serve(request, query)

    def run(self, seconds):
        self.loop.run_until_complete(asyncio.sleep(seconds))


@contextmanager
def managing(controller):
    async def manage():
        await Manager(Network(bench), [controller]).run(anyio.Event())

    with virtual_time() as (clock, loop), capture_logs() as logs:
        bench = Bench(clock, loop, logs)
        bench.server.create(manifest(Widget, "first"))
        task = loop.create_task(manage())
        try:
            yield bench
            assert not task.done()
        finally:
            task.cancel()
            loop.run_until_complete(asyncio.wait([task]))


async def await_the_cancelled(*_):
    future = asyncio.get_running_loop().create_future()
    future.cancel()
    await future


async def incomparable(_key):
    return Incomparable()


def polling(ask):
    poller = rr.Poller(ask)

    async def observe(widget, reader):
        return reader.poll(poller, widget.name)

    return observe


MISTAKES = {
    "a time without a zone": ([rr.WakeAt(datetime(2031, 1, 1))], None, "with a time zone"),
    "a duration for a time": ([rr.WakeAt(timedelta(seconds=5))], None, "with a time zone"),
    "an exception as a message": ([rr.RecordEvent("Warning", "X", ValueError())], None, "event dropped"),
    "a cancelled future in a handler": ([Put()], None, "was cancelled"),
    "a cancelled future in observe": ([], await_the_cancelled, "was cancelled"),
    "a cancelled future in a poller": ([], polling(await_the_cancelled), "was cancelled"),
    "an answer that cannot be compared": ([], polling(incomparable), "ambiguous"),
    "a validator that raises KeyError": ([], lambda _, reader: reader.get(Sized, "odd"), "KeyError('size')"),
}


@pytest.mark.parametrize(("actions", "observe", "words"), MISTAKES.values(), ids=list(MISTAKES))
def test_a_mistake_is_logged_and_costs_other_objects_nothing(actions, observe, words):
    reconciled = set()

    async def observe_the_first(widget, reader):
        return await observe(widget, reader) if observe and widget.name == "first" else None

    def reconcile(widget, _):
        reconciled.add(widget.name)
        return actions if widget.name == "first" else []

    handlers = {Put: await_the_cancelled}
    with managing(rr.controller(Widget, reconcile, observe=observe_the_first, handlers=handlers)) as bench:
        bench.server.create(manifest(Sized, "odd", data={}))
        bench.run(70)
        bench.server.create(manifest(Widget, "second"))
        bench.run(5)
        assert "second" in reconciled
        assert any(words in f"{line['event']} {line.get('error')}" for line in bench.logs)


def test_what_is_undone_between_two_polls_is_done_again_and_then_the_object_rests():
    outside, passes = {"value": ""}, []

    async def ask(_key):
        return outside["value"]

    async def put(effect):
        outside["value"] = effect.value

    def reconcile(_, polled):
        passes.append(polled)
        return [Put("wanted")] if polled.answered and polled.value != "wanted" else []

    with managing(rr.controller(Widget, reconcile, observe=polling(ask), handlers={Put: put})) as bench:
        bench.run(5)
        outside["value"] = ""
        bench.run(60)
        assert outside["value"] == "wanted"
        passes.clear()
        bench.run(600)
        assert passes == []


def test_a_permission_that_is_granted_late_wakes_the_object():
    seen = []
    controller = rr.controller(
        Widget, lambda _, found: seen.append(found) or [], observe=lambda _, reader: reader.get(Sized, "x")
    )
    with managing(controller) as bench:
        bench.forbidden = "configmaps"
        bench.run(1400)
        bench.forbidden = None
        bench.run(60)
        assert seen == [None]


async def test_a_poller_that_hangs_keeps_one_thread():
    calls, release, timed_out = [], threading.Event(), anyio.Event()
    instant = timedelta(milliseconds=1)
    question = (
        rr.Poller(lambda key: calls.append(key) or release.wait(), every=instant, timeout=50 * instant),
        "key",
    )
    subscriptions = Subscriptions()
    subscriptions.follow(Follower(timed_out.set), question)
    answers = Answers(subscriptions)
    answers.latest[question] = rr.Polled()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(answers.keep_asking, question)
        await timed_out.wait()
        await anyio.sleep(0.2)
        tasks.cancel_scope.cancel()
    release.set()
    assert (calls, answers.latest[question].error) == (["key"], "TimeoutError()")
