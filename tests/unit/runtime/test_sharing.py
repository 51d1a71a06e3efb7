"""How namespaces share places, rates and threads."""

import asyncio
import threading
import time
from collections import Counter
from contextlib import aclosing

import anyio
import pytest
from aiohttp import web

from rayreconcile.actions import RecordEvent
from rayreconcile.runtime.computing import LONG_SECONDS, Computations
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.execute import events
from rayreconcile.runtime.kube.client import REQUESTS_IN_FLIGHT, Client
from rayreconcile.runtime.requests import Request, namespace_in
from rayreconcile.runtime.sharing import SharedRate, Shares, TokenBucket, Turns
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Ref
from tests.model.clock import virtual_time
from tests.support.dashboard import Server
from tests.unit.runtime.kube.test_leadership import Fixed

DEMANDS = {
    "one namespace may have all places": ("aaaaaa", "aaaa"),
    "a second gets half as many again": ("aaaabbbba", "aaaabb"),
    "places that nobody else wants are used": ("baaaa", "baaa"),
    "each further one gets a place, up to the overdraft": ("aaaabbcdef", "aaaabbcd"),
}


@pytest.mark.parametrize(("asked", "granted"), DEMANDS.values(), ids=DEMANDS)
def test_shares(asked, granted):
    shares = Shares(4, overdraft=2)
    assert "".join(shares.take([namespace]) or "" for namespace in asked) == granted


@pytest.mark.parametrize("granted_meanwhile", [False, True])
async def test_a_cancelled_wait_loses_no_place(granted_meanwhile):
    turns = Turns(1)
    await turns.acquire("a")
    waiter = asyncio.create_task(turns.acquire("a"))
    await anyio.wait_all_tasks_blocked()
    waiter.cancel()
    if not granted_meanwhile:
        await asyncio.wait([waiter])
    turns.release("a")
    await asyncio.wait([waiter])
    await turns.acquire("a", timeout=0)
    with pytest.raises(TimeoutError):
        await turns.acquire("a", timeout=0)


def test_a_rate_is_kept_and_its_tokens_go_round():
    async def compete():
        rate, began = SharedRate(TokenBucket(rate=1, burst=1, now=time.monotonic())), time.monotonic()

        async def wait(namespace):
            await rate.wait(namespace)
            return round(time.monotonic() - began)

        return await asyncio.gather(*map(wait, "aaaaaab"))

    with virtual_time() as (_, loop):
        assert loop.run_until_complete(compete()) == [0, 1, 2, 4, 5, 6, 3]


async def test_unanswered_requests_hold_up_only_their_namespace():
    seen = Counter()

    async def handle(request):
        seen[namespace_in(request.path)] += 1
        return await asyncio.Event().wait() if "noisy" in request.path else web.Response(text="ok")

    def pods(namespace):
        return Request("GET", Pod.resource.path(namespace))

    with Server() as server:
        async with (
            aclosing(Client(Fixed(server.listen(handle)))) as client,
            anyio.create_task_group() as hung,
        ):
            for _ in range(2 * REQUESTS_IN_FLIGHT):
                hung.start_soon(client.send, pods("noisy"))
            await anyio.wait_all_tasks_blocked()
            assert await client.send(pods("quiet")) == b"ok"
            with pytest.raises(ApiError, match="not sent"):
                await client.send(pods("noisy"), timeout=0.01)
            hung.cancel_scope.cancel()
    assert seen["noisy"] <= REQUESTS_IN_FLIGHT


async def test_a_flood_of_events_that_hang_costs_another_namespace_none(monkeypatch):
    sent = []

    class Api:
        async def send(self, request):
            sent.append(namespace_in(request.path))
            if sent[-1] == "noisy":
                await anyio.sleep_forever()

    monkeypatch.setattr(events, "BACKLOG", 5)
    recorder = events.EventRecorder(Api())
    for n, namespace in enumerate(["noisy"] * 20 + ["quiet"] * 2):
        recorder.record(
            "test", Ref(Pod.resource, namespace, "pod", str(n)), RecordEvent("Normal", "Seen", "")
        )
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(recorder.run)
        await anyio.wait_all_tasks_blocked()
        recorder.close()
        tasks.cancel_scope.cancel()
    assert sent == ["noisy", "quiet", "quiet"]


async def test_a_long_computation_holds_up_only_its_namespace():
    computations, release, done = Computations(), threading.Event(), []

    async def compute(namespace, function):
        await computations.run(namespace, function, long=True)
        done.append(namespace)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(compute, "noisy", lambda: release.wait(60))
        tasks.start_soon(compute, "noisy", int)
        await anyio.wait_all_tasks_blocked()
        await compute("quiet", int)
        release.set()
    assert done == ["quiet", "noisy", "noisy"]


async def test_a_namespace_leaves_the_event_loop_after_a_long_computation(monkeypatch):
    computations, cpu = Computations(), [0]
    monkeypatch.setattr(time, "thread_time", lambda: cpu[-1])

    async def in_place(namespace):
        thread, _ = await computations.run(namespace, threading.current_thread, long=False)
        return thread is threading.current_thread()

    assert await in_place("noisy")
    await computations.run("noisy", lambda: cpu.append(1000 * LONG_SECONDS), long=False)
    assert (await in_place("noisy"), await in_place("quiet")) == (False, True)
