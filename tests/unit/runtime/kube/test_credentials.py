import json
import shutil
import ssl
import sys

import anyio
import pytest
import trustme
import yaml

from rayreconcile.runtime.errors import FatalError
from rayreconcile.runtime.kube import credentials as credentials_module
from rayreconcile.runtime.kube.access import Access
from rayreconcile.runtime.kube.credentials import Credentials, InCluster, locate


def kubeconfig(path, name, credentials=None):
    context = {"name": name, "context": {"cluster": name, "user": name}}
    cluster = {"name": name, "cluster": {"server": f"https://{name}.invalid"}}
    user = {"name": name, "user": {"token": name} if credentials is None else credentials}
    path.write_text(
        json.dumps({"current-context": name, "contexts": [context], "clusters": [cluster], "users": [user]})
    )
    return path


def service_account(folder):
    authority = ssl.DER_cert_to_PEM_cert(ssl.create_default_context().get_ca_certs(binary_form=True)[0])
    (folder / "ca.crt").write_text(authority)
    return InCluster("::1", "443", folder)


def token_file(folder):
    return locate(str(kubeconfig(folder / "config", "me", {"tokenFile": "token"})))


def plugin(folder):
    version = "client.authentication.k8s.io/v1"
    program = (
        f"import json; token = open({str(folder / 'token')!r}).read(); "
        f"print(json.dumps(dict(apiVersion={version!r}, kind='ExecCredential', "
        "status=dict(token=token) if token else {})))"
    )
    command = {"apiVersion": version, "command": sys.executable, "args": ["-c", program]}
    return locate(str(kubeconfig(folder / "config", "me", {"exec": command})))


SOURCES = pytest.mark.parametrize("source", [service_account, token_file, plugin])
NO_TOKENS = pytest.mark.parametrize("no_token", ["", "\n", "hunter2\nhunter3", "\0\0\0"])


async def test_the_order_of_sources(tmp_path):
    flag, first, second = (kubeconfig(tmp_path / name, name) for name in ("flag", "first", "second"))
    in_pod = {"KUBERNETES_SERVICE_HOST": "::1"}
    listed = in_pod | {"KUBECONFIG": f"{tmp_path}/absent:{first}:{second}"}
    assert (await locate(str(flag), listed).load(rejected=False)).authorization == "Bearer flag"
    assert (await locate("", listed).load(rejected=False)).server == "https://first.invalid"
    assert locate("", in_pod) == InCluster("::1", "443")


async def test_a_pods_token_rotates_and_outlasts_a_failed_read(tmp_path):
    (tmp_path / "token").write_text("old\n")
    credentials = Credentials(service_account(tmp_path))
    old = await credentials.current()
    assert (old.server, old.authorization) == ("https://[::1]:443", "Bearer old")
    (tmp_path / "token").write_text("new")
    new = await credentials.current(rejected=old)
    assert (new.authorization, new.tls) == ("Bearer new", old.tls)
    shutil.rmtree(tmp_path)
    assert await credentials.current(rejected=new) is new


@SOURCES
@NO_TOKENS
async def test_a_token_caught_in_mid_rewrite_keeps_the_previous_one(tmp_path, source, no_token):
    (tmp_path / "token").write_text("old")
    credentials = Credentials(source(tmp_path))
    old = await credentials.current()
    (tmp_path / "token").write_text(no_token)
    assert await credentials.current(rejected=old) is old
    (tmp_path / "token").write_text("new")
    assert (await credentials.current(rejected=old)).authorization == "Bearer new"


@SOURCES
@NO_TOKENS
async def test_no_usable_token_at_start_is_an_error(tmp_path, source, no_token):
    (tmp_path / "token").write_text(no_token)
    with pytest.raises(FatalError, match=r"^cannot load .+: .*token") as caught:
        await Credentials(source(tmp_path)).current()
    assert "hunter" not in str(caught.value)


@SOURCES
@pytest.mark.parametrize("saved", ["abc", "abc\r\n", " abc \n\n", "\ufeffabc\r\n"])
async def test_a_token_as_editors_save_it(tmp_path, source, saved):
    (tmp_path / "token").write_text(saved)
    assert (await Credentials(source(tmp_path)).current()).authorization == "Bearer abc"


async def test_a_kubeconfig_cut_at_any_byte_never_makes_us_anonymous(tmp_path):
    path = kubeconfig(tmp_path / "config", "me")
    whole = yaml.safe_dump(json.loads(path.read_text()))
    credentials = Credentials(locate(str(path)))
    access = await credentials.current()
    for length in range(len(whole)):
        path.write_text(whole[:length])
        access = await credentials.current(rejected=access)
        assert access.authorization in ("Bearer me", "Bearer m"), whole[:length]
    kubeconfig(path, "me", {"token": "new"})
    assert (await credentials.current(rejected=access)).authorization == "Bearer new"


@pytest.mark.parametrize("users", [[], [{"name": "me", "user": {}}], [{"name": "me", "user": None}]])
async def test_a_kubeconfig_may_have_no_credentials_and_gain_them_without_a_401(tmp_path, users):
    path = kubeconfig(tmp_path / "config", "me")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"users": users}))
    source = locate(str(path))
    assert (await source.load(rejected=False)).authorization == ""
    assert (await source.load(rejected=True)).authorization == ""
    kubeconfig(path, "me", {"username": "me", "password": "pw"})
    assert (await source.load(rejected=False)).authorization == "Basic bWU6cHc="


async def test_a_client_certificate_needs_no_token_and_rotates(tmp_path):
    pem, authority = tmp_path / "me.pem", trustme.CA()
    authority.issue_cert("me").private_key_and_cert_chain_pem.write_to_path(pem)
    path = kubeconfig(tmp_path / "config", "me", {"client-certificate": "me.pem", "client-key": "me.pem"})
    credentials = Credentials(locate(str(path)))
    old = await credentials.current()
    pem.write_text("")
    assert await credentials.current(rejected=old) is old
    authority.issue_cert("me").private_key_and_cert_chain_pem.write_to_path(pem)
    new = await credentials.current(rejected=old)
    assert (new.authorization, new.tls is old.tls) == ("", False)


async def test_a_certificate_does_not_excuse_an_emptied_token_file(tmp_path):
    trustme.CA().issue_cert("me").private_key_and_cert_chain_pem.write_to_path(tmp_path / "me.pem")
    (tmp_path / "token").write_text("old")
    user = {"client-certificate": "me.pem", "client-key": "me.pem", "tokenFile": "token"}
    credentials = Credentials(locate(str(kubeconfig(tmp_path / "config", "me", user))))
    old = await credentials.current()
    (tmp_path / "token").write_text("")
    assert await credentials.current(rejected=old) is old


@pytest.mark.parametrize(
    ("user", "token"),
    [
        ({"token": "inline", "tokenFile": "token"}, "filed"),
        ({"token": "inline", "tokenFile": "absent"}, "inline"),
        ({"token": "inline", "tokenFile": "empty"}, "inline"),
        ({"token": "", "tokenFile": "token"}, "filed"),
        ({"token": "inline", "tokenFile": ""}, "inline"),
        ({"token": "inline", "exec": None, "auth-provider": None}, "inline"),
    ],
)
async def test_a_user_is_read_as_kubectl_reads_it(tmp_path, user, token):
    (tmp_path / "token").write_text("filed")
    (tmp_path / "empty").touch()
    source = locate(str(kubeconfig(tmp_path / "config", "me", user)))
    assert (await source.load(rejected=False)).authorization == f"Bearer {token}"


@pytest.mark.parametrize(
    ("user", "cause"),
    [
        ({"auth-provider": {"name": "unknown"}}, "no token or certificate"),
        ({"auth-provider": {"name": "oidc", "config": {"refresh-token": "hunter2"}}}, "client-id"),
        (
            {"exec": {"apiVersion": "v1", "command": "true", "env": [{"name": "A", "value": "hunter2"}, {}]}},
            "exec.env.1.name",
        ),
    ],
)
async def test_a_faulty_user_is_an_error_that_quotes_no_secret(tmp_path, user, cause):
    with pytest.raises(FatalError, match=cause) as caught:
        await Credentials(locate(str(kubeconfig(tmp_path / "config", "me", user)))).current()
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("user", [{}, {"token": "first"}])
async def test_use_context_does_not_move_a_running_operator(tmp_path, user):
    first, second = kubeconfig(tmp_path / "a", "first", user), kubeconfig(tmp_path / "b", "second")
    source = locate("", {"KUBECONFIG": f"{first}:{second}"})
    await source.load(rejected=False)
    first.write_text(json.dumps(json.loads(first.read_text()) | {"current-context": "second"}))
    for rejected in (False, True):
        assert (await source.load(rejected=rejected)).server == "https://first.invalid"


async def test_another_server_is_refused_and_leaves_no_trace(tmp_path):
    (tmp_path / "token").write_text("old")
    source, path = token_file(tmp_path), tmp_path / "config"
    await source.load(rejected=False)
    path.write_text(path.read_text().replace("me.invalid", "other.invalid"))
    with pytest.raises(ValueError, match=r"another server, https://other\.invalid"):
        await source.load(rejected=True)
    (tmp_path / "token").write_text("new")
    access = await source.load(rejected=False)
    assert (access.server, access.authorization) == ("https://me.invalid", "Bearer new")


async def test_a_failing_plugin_is_quoted_by_its_first_line_only(tmp_path, caplog):
    script = "echo log in again >&2; echo token=hunter2 >&2; exit 1"
    user = {"exec": {"apiVersion": "v1", "command": "sh", "args": ["-c", script]}}
    with pytest.raises(FatalError, match=r"returned 1\. log in again;") as caught:
        await Credentials(locate(str(kubeconfig(tmp_path / "config", "me", user)))).current()
    assert "hunter2" not in str(caught.value) + caplog.text


class Scripted:
    """Each load waits for the gate, and gives the next outcome: a server's name, or an error."""

    def __init__(self, *outcomes):
        self.outcomes, self.gate = list(outcomes), anyio.Event()
        self.gate.set()
        self.told_of_refusal = []

    async def load(self, *, rejected):
        self.told_of_refusal.append(rejected)
        outcome = self.outcomes.pop(0)
        await self.gate.wait()
        if isinstance(outcome, Exception):
            raise outcome
        return Access(outcome, None)


@pytest.mark.parametrize("outcome", ["server", OSError("broken")])
async def test_many_refusals_cause_one_reload(outcome):
    credentials = Credentials(source := Scripted("server", outcome, "unused"))
    stale = await credentials.current()
    async with anyio.create_task_group() as tasks:
        for _ in range(5):
            tasks.start_soon(lambda: credentials.current(rejected=stale))
    assert source.outcomes == ["unused"]
    assert (await credentials.current() is not stale) == (outcome == "server")


async def test_the_minutes_reload_holds_up_no_request(monkeypatch):
    monkeypatch.setattr(credentials_module, "RELOAD_SECONDS", 0)
    credentials = Credentials(source := Scripted("server", "server"))
    old = await credentials.current()
    monkeypatch.undo()
    source.gate = anyio.Event()
    for _ in range(3):
        assert await credentials.current() is old
        await anyio.wait_all_tasks_blocked()
    source.gate.set()
    await anyio.wait_all_tasks_blocked()
    assert await credentials.current() is not old


async def test_a_refusal_during_the_minutes_reload_gets_a_reload_of_its_own(monkeypatch):
    monkeypatch.setattr(credentials_module, "RELOAD_SECONDS", 0)
    credentials = Credentials(source := Scripted("server", "server", "server"))
    old = await credentials.current()
    source.gate = anyio.Event()
    await credentials.current()
    async with anyio.create_task_group() as tasks:
        for _ in range(3):
            tasks.start_soon(lambda: credentials.current(rejected=old))
        await anyio.wait_all_tasks_blocked()
        source.gate.set()
    assert source.told_of_refusal == [False, False, True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        ("", "it is empty"),
        ("[]", "not laid out as a kubeconfig"),
        ("users: [{user: {token: hunter2}\nclusters: x", "invalid YAML at line 2"),
        ("users:\n- user:\n\ttoken: hunter2", "invalid YAML at line 3"),
        ("{}", "Expected key current-context"),
        ("current-context: me\ncontexts: [{name: me, token: hunter2}]", "Expected key context"),
    ],
)
async def test_a_bad_kubeconfig_is_one_line_with_the_cause_and_the_cure(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "config").write_text(content)
    with pytest.raises(FatalError, match=r"^cannot load the kubeconfig .*config: .+--kubeconfig$") as caught:
        await Credentials(locate(str(tmp_path / "config"))).current()
    assert cause in str(caught.value)
    assert "hunter2" not in str(caught.value)
