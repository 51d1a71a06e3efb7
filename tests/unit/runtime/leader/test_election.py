"""A leader whose event loop stands still, against a server that stores any Lease."""

import threading
from contextlib import aclosing

import anyio
import pytest
from aiohttp import web

from rayreconcile.runtime.errors import FatalError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.leadership import Leadership
from rayreconcile.runtime.leader.election import Election, Timing
from rayreconcile.runtime.leader.lease import LEASES
from rayreconcile.testing.waiting import eventually
from rayreconcile_api.meta import Ref
from tests.support.dashboard import Server
from tests.unit.runtime.kube.test_leadership import Fixed


async def lead(work, *, hung):
    renewals = threading.Semaphore(0)

    async def handle(request):
        if request.method == "GET":
            return web.Response(status=404)
        renewals.release()
        return web.Response(body=await request.read())

    with Server() as server:
        async with aclosing(Client(Fixed(server.listen(handle)))) as client:
            timing = Timing(renew_deadline=600, renewal=0.01, hung=hung)
            election = Election(client, Leadership(), Ref(LEASES, "default", "leader"), timing)

            async def once_renewing():
                await anyio.wait_all_tasks_blocked()
                await work(election, renewals)

            await election.lead(once_renewing, anyio.Event())


async def test_a_busy_event_loop_delays_no_renewal():
    async def block(election, renewals):
        assert all(renewals.acquire(timeout=60) for _ in range(10))
        assert election.leading

    await lead(block, hung=600)


async def test_a_hung_event_loop_loses_the_lease():
    async def hang(election, _):
        eventually(lambda: not election.leading)
        await anyio.sleep_forever()

    with pytest.RaisesGroup(pytest.RaisesExc(FatalError, match="the event loop stood still")):
        await lead(hang, hung=0.2)
