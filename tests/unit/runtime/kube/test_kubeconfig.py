"""Each key of a kubeconfig works as with kubectl, or is refused by name. The servers are on loopback."""

import asyncio
import json
import ssl
import subprocess
import sys
import tempfile
from base64 import b64encode
from contextlib import aclosing, asynccontextmanager

import pytest
import trustme
from aiohttp import web

from rayreconcile.dashboard.transport import Transport
from rayreconcile.endpoints import Call, Endpoint
from rayreconcile.runtime.errors import FatalError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials, locate
from rayreconcile.runtime.requests import Request

AUTHORITY = trustme.CA()
ME = AUTHORITY.issue_cert("me")
CA, CERTIFICATE, KEY = AUTHORITY.cert_pem.bytes(), ME.cert_chain_pems[0].bytes(), ME.private_key_pem.bytes()
TRUSTING = {"certificate-authority-data": b64encode(CA).decode()}
PAIR = {
    "client-certificate-data": b64encode(CERTIFICATE).decode(),
    "client-key-data": b64encode(KEY).decode(),
}
VERSION = "client.authentication.k8s.io/v1"
PLUGIN = {"apiVersion": VERSION, "command": "./plugin"}


def write(path, cluster=None, user=None):
    config = {
        "current-context": "it",
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
        "clusters": [{"name": "it", "cluster": {"server": "https://api.invalid"} | (cluster or {})}],
        "users": [{"name": "it", "user": user}],
    }
    path.write_text(json.dumps(config))
    return config


@pytest.fixture
def credentials(tmp_path):
    def make(cluster=None, user=None, **environ):
        write(tmp_path / "config", cluster, user)
        return Credentials(locate(str(tmp_path / "config"), environ))

    return make


@pytest.fixture
def plugin(tmp_path):
    """`plugin(**status)` installs `./plugin`, and returns a function that lists what it has been told."""

    def install(**status):
        reply = json.dumps({"apiVersion": VERSION, "kind": "ExecCredential", "status": status})
        told = tmp_path / "told"
        script = f"#!/bin/sh\nprintf '%s\\n' \"$KUBERNETES_EXEC_INFO\" >> {told}\nprintf %s '{reply}'"
        (tmp_path / "plugin").write_text(script)
        (tmp_path / "plugin").chmod(0o755)
        return lambda: [json.loads(line) for line in told.read_text().splitlines()]

    return install


@asynccontextmanager
async def api_server():
    """Yields its port and the requests that it has got."""
    tls, seen = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cadata=CA.decode()), []
    tls.verify_mode = ssl.CERT_OPTIONAL
    AUTHORITY.issue_cert("127.0.0.1", "api.invalid").configure_cert(tls)

    async def handle(request):
        seen.append((request.headers, request.transport.get_extra_info("peercert")))
        return web.Response()

    runner = web.ServerRunner(web.Server(handle))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    try:
        yield runner.addresses[0][1], seen
    finally:
        await runner.cleanup()


async def ask(credentials):
    async with aclosing(Client(credentials)) as client:
        await client.send(Request("GET", "/version"))


async def test_requests_to_kubernetes_and_through_it_bear_the_whole_identity(credentials):
    user = {
        "token": "t",
        "as": "ann",
        "as-uid": "7",
        "as-groups": ["a", "b"],
        "as-user-extra": {"x.io/k": ["1", "2"]},
    }
    async with api_server() as (port, seen):
        cluster = {"server": f"127.0.0.1:{port}", "disable-compression": True, **TRUSTING}
        async with (
            aclosing(Client(credentials(cluster, user))) as client,
            aclosing(Transport(client, through_api_server=True)) as transport,
        ):
            await client.send(Request("GET", "/version"))
            await transport.channel(Endpoint("head:8265", "/proxy"))(Call("GET", "/", seconds=60))
    assert len(seen) == 2
    for headers, _ in seen:
        names = ("User", "Uid", "Group", "Extra-x.io%2Fk")
        assert [headers.getall(f"Impersonate-{each}") for each in names] == [
            ["ann"],
            ["7"],
            ["a", "b"],
            ["1", "2"],
        ]
        assert (headers["Authorization"], headers["Accept-Encoding"]) == ("Bearer t", "identity")


async def test_a_reload_never_makes_us_the_stronger_identity(credentials, tmp_path):
    mine = credentials(user={"token": "old", "as": "ann"})
    old = await mine.current()
    write(tmp_path / "config", user={"token": "new"})
    assert await mine.current(rejected=old) is old
    write(tmp_path / "config", user={"token": "new", "as": "ann"})
    assert (await mine.current(rejected=old)).authorization == "Bearer new"


@pytest.mark.parametrize("user", [PAIR, {"exec": PLUGIN}], ids=["inline", "from a plugin"])
async def test_certificates_need_no_writable_folder(credentials, plugin, user, monkeypatch, tmp_path):
    plugin(clientCertificateData=CERTIFICATE.decode(), clientKeyData=KEY.decode())
    async with api_server() as (port, seen):
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
        await ask(credentials({"server": f"https://127.0.0.1:{port}", **TRUSTING}, user))
    assert seen[0][1]["subjectAltName"] == (("DNS", "me"),)


async def test_each_path_is_relative_to_the_file_of_its_entry(tmp_path):
    (one := tmp_path / "one").mkdir()
    (two := tmp_path / "two").mkdir()
    for path, content in {one / "ca": CA, two / "crt": CERTIFICATE, two / "key": KEY}.items():
        path.write_bytes(content)
    async with api_server() as (port, seen):
        first = write(one / "config", {"server": f"https://127.0.0.1:{port}", "certificate-authority": "ca"})
        (one / "config").write_text(json.dumps(first | {"users": []}))
        write(two / "config", user={"client-certificate": "crt", "client-key": "key"})
        await ask(Credentials(locate("", {"KUBECONFIG": f"{one}/config:{two}/config"})))
    assert seen[0][1]["subjectAltName"] == (("DNS", "me"),)


@pytest.mark.parametrize(
    ("cluster", "environ", "proxy"),
    [
        ({}, {"HTTPS_PROXY": "p:1", "HTTP_PROXY": "q:1"}, "http://p:1"),
        ({}, {"https_proxy": "https://p:1"}, "https://p:1"),
        ({}, {"HTTP_PROXY": "q:1"}, None),
        ({}, {"HTTPS_PROXY": "p:1", "NO_PROXY": ".invalid"}, None),
        ({}, {"HTTPS_PROXY": "socks5://p:1", "no_proxy": "api.invalid:443"}, None),
        ({"server": "https://10.1.2.3:6443"}, {"HTTPS_PROXY": "p:1", "NO_PROXY": "10.0.0.0/8"}, None),
        ({"server": "https://[::1]:6443"}, {"HTTPS_PROXY": "p:1"}, None),
        ({"server": "api.invalid:80"}, {"HTTPS_PROXY": "p:1", "HTTP_PROXY": "q:1"}, "http://q:1"),
        ({"proxy-url": "http://own:1"}, {"HTTPS_PROXY": "p:1", "NO_PROXY": "*"}, "http://own:1"),
    ],
)
async def test_the_choice_of_a_proxy(credentials, cluster, environ, proxy):
    assert (await credentials(cluster, **environ).current()).proxy == proxy


async def test_the_proxy_gets_its_own_password_and_not_our_token(credentials):
    openings = []

    async def copy(reader, writer):
        while data := await reader.read(2**16):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        openings.append(await reader.readuntil(b"\r\n\r\n"))
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(copy(reader, to_server), copy(from_server, writer))

    async with api_server() as (port, seen), await asyncio.start_server(tunnel, "127.0.0.1") as proxy:
        address = f"me:pw@127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        await ask(credentials(TRUSTING, {"token": "t"}, HTTPS_PROXY=address))
    assert openings[0].startswith(b"CONNECT api.invalid:443 ")
    assert (b"Proxy-Authorization: Basic bWU6cHc=" in openings[0], b"Bearer" in openings[0]) == (True, False)
    assert seen[0][0]["Authorization"] == "Bearer t"


@pytest.mark.parametrize("provide", [True, False])
async def test_a_plugin_beside_the_kubeconfig_is_told_of_the_cluster_if_it_asks(credentials, plugin, provide):
    told = plugin(token="t")
    stated = {"server": "https://api.invalid", "tls-server-name": "api", **TRUSTING}
    extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "a"}}]
    user = {"exec": PLUGIN | {"provideClusterInfo": provide, "interactiveMode": "Never"}}
    assert (
        await credentials(stated | {"extensions": extensions}, user).current()
    ).authorization == "Bearer t"
    cluster = {"cluster": stated | {"config": {"audience": "a"}}} if provide else {}
    assert told() == [
        {"apiVersion": VERSION, "kind": "ExecCredential", "spec": {"interactive": False} | cluster}
    ]


@pytest.mark.parametrize(("year", "runs"), [(2999, 2), (2000, 3)])
async def test_a_plugin_runs_again_after_a_refusal_or_expiry(tmp_path, plugin, year, runs):
    told = plugin(token="t", expirationTimestamp=f"{year}-01-01T00:00:00Z")
    write(tmp_path / "config", user={"exec": PLUGIN})
    source = locate(str(tmp_path / "config"), {})
    for rejected in (False, False, True):
        await source.load(rejected=rejected)
    assert len(told()) == runs


@pytest.mark.parametrize(("user", "header"), [({"token": "t"}, "Bearer t"), (PAIR, "")])
async def test_credentials_that_are_written_out_outrank_a_plugin(credentials, user, header):
    assert (await credentials(user=user | {"exec": PLUGIN}).current()).authorization == header


REFUSED = {
    "proxy-url must": ({"proxy-url": "socks5://me:hunter2@p:1"}, {}),
    "cluster.server is": ({"server": "ftp://api.invalid"}, {}),
    "cluster.server: ": ({"server": ""}, {}),
    "cluster.insecure-skip-tls-verify: ": ({"insecure-skip-tls-verify": "false"}, {}),
    "insecure-skip-tls-verify and": ({"insecure-skip-tls-verify": True, **TRUSTING}, {}),
    "certificate-authority and": ({"certificate-authority": "ca", **TRUSTING}, {}),
    "cannot read certificate-authority:": ({"certificate-authority": "absent"}, {}),
    "certificate-authority-data holds no PEM": ({"certificate-authority-data": "aGk="}, {}),
    "client-certificate needs": ({}, PAIR | {"client-key-data": ""}),
    "client-key are no usable pair": ({}, PAIR | {"client-key-data": PAIR["client-certificate-data"]}),
    "need the key as": ({}, {"token": "hunter2", "as-groups": ["a"]}),
    "user.as-groups: ": ({}, {"token": "hunter2", "as": "ann", "as-groups": "a"}),
    "token and username": ({}, {"token": "hunter2", "username": "me"}),
    "exec and auth-provider": ({}, {"exec": PLUGIN, "auth-provider": {"name": "oidc"}}),
    "its auth-provider yields no": ({}, {"auth-provider": {"name": "azure"}}),
    "exec.interactiveMode is Always": ({}, {"exec": PLUGIN | {"interactiveMode": "Always"}}),
    "exec.command .*plugin: No such .* Get it here": ({}, {"exec": PLUGIN | {"installHint": "Get it\nhere"}}),
    "printed no ExecCredential": ({}, {"exec": PLUGIN | {"command": "echo", "args": ["hunter2"]}}),
    "not exec.apiVersion": (
        {},
        {"exec": PLUGIN | {"command": "echo", "args": ['{"apiVersion": "v0", "status": {}}']}},
    ),
}


@pytest.mark.parametrize(("words", "entries"), REFUSED.items(), ids=REFUSED)
async def test_a_refusal_names_the_key_and_no_secret(credentials, words, entries):
    with pytest.raises(FatalError, match=words) as caught:
        await credentials(*entries).current()
    assert "hunter2" not in str(caught.value)


async def test_a_socks_proxy_in_the_environment_is_refused(credentials):
    with pytest.raises(FatalError, match="HTTPS_PROXY must"):
        await credentials(HTTPS_PROXY="socks5://p:1").current()


LOAD_THEN_IMPORT = """
import asyncio, gc, sys
from rayreconcile.runtime.kube.credentials import locate

def models():
    return sum(isinstance(each, type) and each.__name__ == "V1Pod" for each in gc.get_objects())

print(asyncio.run(locate(sys.argv[1]).load(rejected=False)).authorization, models())
import kubernetes_asyncio
print(kubernetes_asyncio.config.kube_config.ApiClient is kubernetes_asyncio.client.ApiClient, models())
"""


def test_reading_one_loads_no_generated_model_and_leaves_the_library_whole(tmp_path):
    config = {
        "current-context": "c",
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
        "clusters": [{"name": "c", "cluster": {"server": "https://127.0.0.1:1"}}],
        "users": [{"name": "u", "user": {"token": "secret"}}],
    }
    (tmp_path / "config").write_text(json.dumps(config))
    said = subprocess.check_output([sys.executable, "-c", LOAD_THEN_IMPORT, tmp_path / "config"], text=True)
    assert said.splitlines() == ["Bearer secret 0", "True 1"]
