"""Dashboards are found through a DNS server on loopback, which never answers for the world outside."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import pytest
from aiohttp import web
from dns import message, rcode, rdatatype, rrset

from rayreconcile.dashboard.resolver import ServiceResolver, is_service_name
from rayreconcile.dashboard.transport import Transport
from rayreconcile.endpoints import Call, Endpoint
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.leadership import Leadership
from tests.support.dashboard import Server

HEAD = "head.team.svc.cluster.local"


class Names(asyncio.DatagramProtocol):
    def __init__(self):
        self.addresses, self.asked = {HEAD: "127.0.0.1"}, []

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, client):
        reply = message.make_response(message.from_wire(query))
        question = reply.question[0]
        self.asked.append(name := question.name.to_text(omit_final_dot=True))
        if name.startswith("slow") or not name.endswith(".cluster.local"):
            return
        if not (address := self.addresses.get(name)):
            reply.set_rcode(rcode.NXDOMAIN)
        elif question.rdtype == (rdatatype.AAAA if ":" in address else rdatatype.A):
            reply.answer.append(rrset.from_text(question.name, 30, "IN", question.rdtype, address))
        self.transport.sendto(reply.to_wire(), client)


@pytest.fixture
async def names():
    loop = asyncio.get_running_loop()
    transport, server = await loop.create_datagram_endpoint(Names, local_addr=("127.0.0.1", 0))
    yield server
    transport.close()


@pytest.fixture
def resolver(names, tmp_path):
    search = "ray.svc.cluster.local svc.cluster.local cluster.local outside.invalid"
    (tmp_path / "resolv.conf").write_text(f"nameserver 127.0.0.1\nsearch {search}\noptions ndots:5\n")
    return ServiceResolver(tmp_path, names.transport.get_extra_info("sockname")[1])


async def found(resolver, host=HEAD):
    return [each["host"] for each in await resolver.resolve(host, 80)]


async def get(resolver, address, **environ):
    client = SimpleNamespace(leadership=Leadership())
    async with aclosing(Transport(client, environ=environ, resolver=resolver)) as transport:
        return (await transport.channel(Endpoint(address, ""))(Call("GET", "/", seconds=60))).body.decode()


async def echo(request):
    return web.Response(text=f"{request.headers['Host']} {request.raw_path}")


async def test_only_the_name_itself_is_asked_for_and_no_answer_is_kept(names, resolver):
    del names.addresses[HEAD]
    with pytest.raises(ApiError, match=f"no reply from {HEAD}:1: .*NXDOMAIN"):
        await get(resolver, f"{HEAD}:1")
    for address in ("127.0.0.1", "127.0.0.2", "::1"):
        names.addresses[HEAD] = address
        assert await found(resolver) == [address]
    assert set(names.asked) == {HEAD}


async def test_look_ups_that_hang_hold_up_no_other(names, resolver):
    slow = [asyncio.create_task(found(resolver, f"slow{n}.team.svc.cluster.local")) for n in range(50)]
    assert await asyncio.create_task(found(resolver)) == ["127.0.0.1"]
    assert (len(set(names.asked)), any(each.done() for each in slow)) == (51, False)
    for each in slow:
        each.cancel()
    await asyncio.wait(slow)


async def test_the_hosts_file_comes_first(names, resolver, tmp_path):
    (tmp_path / "hosts").write_text(f"# 127.0.0.8 {HEAD}\n\n127.0.0.9\tother {HEAD.upper()} # mine\n")
    assert (await found(resolver), names.asked) == (["127.0.0.9"], [])


@pytest.mark.parametrize("exempt", [True, False])
async def test_the_host_header_and_no_proxy_see_the_plain_name(names, resolver, exempt):
    with Server() as server:
        address, proxy = f"{HEAD}:{server.listen(echo)}", f"localhost:{server.listen(echo)}"
        body = await get(resolver, address, HTTP_PROXY=proxy, NO_PROXY=".cluster.local" if exempt else "")
    assert body == (f"{address} /" if exempt else f"{address} http://{address}/")
    assert bool(names.asked) == exempt


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        (HEAD, True),
        ("a.b.svc.example.", True),
        ("a.b.svc", False),
        ("svc.svc.example", False),
        ("::1", False),
    ],
)
def test_a_short_name_is_left_to_the_system_and_its_search_list(host, expected):
    assert is_service_name(host) == expected
