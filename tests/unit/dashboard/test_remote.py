"""Reaching a dashboard and following a job's output, over real HTTP to stand-ins on loopback."""

import asyncio
from contextlib import aclosing, asynccontextmanager

import pytest
from aiohttp import web

from rayreconcile.dashboard import following
from rayreconcile.dashboard.following import Output
from rayreconcile.dashboard.remote import GoneError, RemoteDashboard
from rayreconcile.run import delivery
from rayreconcile.run.folder import Package
from rayreconcile.run.terminal import RunError, Terminal
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials
from tests.support.dashboard import Server
from tests.support.remote import OneCluster, ProxiedHead, proxied

MODE = {"name": "RAY_AUTH_MODE", "value": "token"}
IN_SECRET = {"name": "RAY_AUTH_TOKEN", "valueFrom": {"secretKeyRef": {"name": "keys", "key": "mine"}}}
WRONG_TOKEN = "Forbidden: Invalid authentication token"
LOG = b"one\r\ntwo \xff\xe2\x82\xac\n" + b"".join(b"line %d\n" % n for n in range(20_000)) + b"no newline"


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(following, "POLL_SECONDS", 0.005)
    monkeypatch.setattr(delivery, "PAUSE_SECONDS", 0)


@pytest.fixture
def head():
    head = ProxiedHead({}, token="secret")
    head.start("job")
    return head


@pytest.fixture
def kube(head):
    return OneCluster(head, env=[MODE, IN_SECRET])


@asynccontextmanager
async def reaching(kube):
    with Server() as server:
        kube.port = server.listen(kube.handle)
        async with (
            asyncio.timeout(60),
            aclosing(Client(Credentials(kube))) as client,
            aclosing(RemoteDashboard(client, "default", "pond")) as dashboard,
        ):
            yield dashboard


async def until(condition):
    while not condition():  # noqa: ASYNC110 - Another thread changes it.
        await asyncio.sleep(0.005)


TOKENS = {
    "in a Secret": ("secret", [MODE, IN_SECRET]),
    "written out": ("secret", [MODE, {"name": "RAY_AUTH_TOKEN", "value": "secret"}]),
    "switched off": ("", [{"name": "RAY_AUTH_MODE", "value": "disabled"}, IN_SECRET]),
    "never asked for, whatever the version would imply": ("", []),
}


@pytest.mark.parametrize(("token", "env"), TOKENS.values(), ids=TOKENS.keys())
async def test_the_token_is_the_one_that_the_head_pod_has(head, token, env):
    head.token, kube = token, OneCluster(head, env=env)
    kube.cluster["spec"]["rayVersion"] = "2.61.0"
    async with reaching(kube) as dashboard:
        assert (await dashboard.job("job")).status == "RUNNING"
        assert await dashboard.job("a b?c#d%41") is None
    assert head.requests[-1].path == "/api/jobs/a b?c#d%41"


async def test_our_kubernetes_token_is_never_offered_to_ray(head):
    kube = OneCluster(head, env=[MODE, {"name": "RAY_ENABLE_K8S_TOKEN_AUTH", "value": "true"}])
    async with reaching(kube) as dashboard:
        with pytest.raises(ApiError, match="as with enableK8sTokenAuth"):
            await dashboard.job("job")
    assert "x-ray-authorization" not in map(str.lower, head.requests[-1].headers)


@pytest.mark.parametrize("reply", [(404, "no route"), (200, "<html>Log in</html>"), (500, "Bearer secret")])
async def test_a_proxys_reply_is_no_answer(kube, head, reply):
    head.override = lambda _: web.Response(status=reply[0], text=reply[1])
    async with reaching(kube) as dashboard:
        with pytest.raises(ApiError) as raised:
            await dashboard.job("job")
    assert "secret" not in str(raised.value)


async def test_each_byte_comes_once_through_broken_connections(kube, head):
    head.print("job", LOG[:100_000])
    head.cuts, seen = [9, 3, 70_000, 70_000], bytearray()
    async with reaching(kube) as dashboard:
        task = asyncio.create_task(Output(dashboard, "job", seen.extend).follow())
        await until(lambda: len(seen) >= 100_000)
        head.cuts = [120_000, 50]
        head.print("job", LOG[100_000:])
        head.exit("job", 3)
        assert (await task).driver_exit_code == 3
    assert seen == LOG


async def test_a_stream_that_dies_unnoticed_is_opened_again(kube, head, monkeypatch):
    monkeypatch.setattr(following, "SILENCE_SECONDS", 0.05)
    head.print("job", b"quiet\n")
    seen = bytearray()
    async with reaching(kube) as dashboard:
        task = asyncio.create_task(Output(dashboard, "job", seen.extend).follow())
        await until(lambda: len(head.received("GET", "/api/v0/logs/stream")) > 4)
        head.exit("job", 0)
        await task
    assert seen == b"quiet\n"


async def test_it_says_why_it_waits_and_finds_the_next_head(kube, head):
    head.print("job", b"kept\n")
    head.exit("job", 0)
    seen, reports, pod = bytearray(), [], kube.pod
    async with reaching(kube) as dashboard:
        await dashboard.job("job")
        kube.pod = None
        task = asyncio.create_task(Output(dashboard, "job", seen.extend).follow(reports.append))
        await until(lambda: reports)
        pod["metadata"]["name"] = "pond-head-2"
        kube.pod = pod
        await task
    assert (seen, reports[0]) == (b"kept\n", "RayCluster default/pond has no running head pod")


@pytest.mark.parametrize("tail", [0, 2, 10**6])
async def test_following_goes_on_after_a_tail(kube, head, tail):
    expected = {0: b"", 2: b"line 19999\nno newline", 10**6: LOG}[tail]
    head.print("job", LOG)
    seen = bytearray()
    async with reaching(kube) as dashboard:
        output = Output(dashboard, "job", seen.extend)
        await output.copy(tail=tail)
        head.print("job", b" more\n")
        head.exit("job", 0)
        await output.follow()
    assert seen == expected + b" more\n"


async def test_a_job_that_never_started_has_no_output(kube, head):
    head.finish("job", "FAILED", "pip failed")
    async with reaching(kube) as dashboard:
        assert (await Output(dashboard, "job", pytest.fail).follow()).message == "pip failed"


ENDINGS = {
    "the cluster is deleted": (
        lambda kube: vars(kube).update(cluster=None, pod=None),
        GoneError,
        "not exist",
    ),
    "the head has forgotten": (lambda kube: kube.head.jobs.clear(), GoneError, "does not know the job"),
    "the file is lost": (lambda kube: (kube.head.exit("job", 1), kube.head.files.clear()), GoneError, "read"),
    "no right to the proxy": (lambda kube: setattr(kube, "forbidden", "proxy"), ApiError, "is forbidden"),
    "a token that Ray does not take": (
        lambda kube: setattr(kube.head, "override", lambda _: web.Response(status=403, text=WRONG_TOKEN)),
        ApiError,
        WRONG_TOKEN,
    ),
    "no right to the token": (lambda kube: setattr(kube, "forbidden", "keys"), ApiError, "is forbidden"),
}


@pytest.mark.parametrize(("happen", "error", "message"), ENDINGS.values(), ids=ENDINGS.keys())
async def test_it_does_not_wait_for_what_cannot_come(kube, head, happen, error, message):
    head.print("job", b"begun\n")
    happen(kube)
    async with reaching(kube) as dashboard:
        with pytest.raises(error, match=message):
            await Output(dashboard, "job", len).follow()


async def test_an_error_of_the_writer_is_the_callers(kube, head):
    def closed(_):
        raise BrokenPipeError

    head.print("job", b"begun\n")
    async with reaching(kube) as dashboard:
        with pytest.raises(BrokenPipeError):
            await Output(dashboard, "job", closed).follow()


async def deliver(kube):
    request = {"submission_id": "new", "entrypoint": "true", "runtime_env": {}}
    async with reaching(kube) as dashboard:
        await delivery.deliver(dashboard, Package(b"zip", frozenset()), request, Terminal())


async def test_a_delivery_outlasts_an_api_server_that_is_down_behind_its_proxy(kube, head):
    healthy, outage = kube.handle, iter(range(3 * delivery.FAILURES))

    async def handle(request):
        return await healthy(request) if next(outage, None) is None else web.Response(status=502)

    kube.handle = handle
    await deliver(kube)
    assert "new" in head.jobs


async def test_a_delivery_gives_up_on_a_head_that_the_api_server_cannot_reach(kube):
    healthy = kube.handle

    async def handle(request):
        if proxied(request):
            request.transport.abort()
        return await healthy(request)

    kube.handle = handle
    with pytest.raises(RunError, match=r"no answer from the head.*firewall"):
        await deliver(kube)
