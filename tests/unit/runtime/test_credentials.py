import json
import shutil
import ssl

import anyio
import pytest

from rayreconcile.runtime.credentials import Access, Credentials, InCluster, locate
from rayreconcile.runtime.errors import FatalError


def kubeconfig(path, name):
    context = {"name": name, "context": {"cluster": name, "user": name}}
    cluster = {"name": name, "cluster": {"server": f"https://{name}.invalid"}}
    user = {"name": name, "user": {"token": name}}
    path.write_text(
        json.dumps({"current-context": name, "contexts": [context], "clusters": [cluster], "users": [user]})
    )
    return path


async def test_the_order_of_sources(tmp_path):
    flag, first, second = (kubeconfig(tmp_path / name, name) for name in ("flag", "first", "second"))
    in_pod = {"KUBERNETES_SERVICE_HOST": "::1"}
    listed = in_pod | {"KUBECONFIG": f"{tmp_path}/absent:{first}:{second}"}
    assert (await locate(str(flag), listed).load(rejected=False)).authorization == "Bearer flag"
    assert (await locate("", listed).load(rejected=False)).server == "https://first.invalid"
    assert locate("", in_pod) == InCluster("::1", "443")


async def test_a_pods_token_rotates_and_outlasts_a_failed_read(tmp_path):
    authority = ssl.DER_cert_to_PEM_cert(ssl.create_default_context().get_ca_certs(binary_form=True)[0])
    (tmp_path / "ca.crt").write_text(authority)
    (tmp_path / "token").write_text("old\n")
    credentials = Credentials(InCluster("::1", "443", tmp_path))
    old = await credentials.current()
    assert (old.server, old.authorization) == ("https://[::1]:443", "Bearer old")
    (tmp_path / "token").write_text("new")
    new = await credentials.current(rejected=old)
    assert (new.authorization, new.tls) == ("Bearer new", old.tls)
    shutil.rmtree(tmp_path)
    assert await credentials.current(rejected=new) is new


async def test_many_refusals_cause_one_reload():
    class Counting:
        loads = 0

        async def load(self, *, rejected):
            self.loads += 1
            await anyio.lowlevel.checkpoint()
            return Access("server", None)

    credentials = Credentials(source := Counting())
    stale = await credentials.current()
    async with anyio.create_task_group() as tasks:
        for _ in range(5):
            tasks.start_soon(lambda: credentials.current(rejected=stale))
    assert source.loads == 2


@pytest.mark.parametrize("content", [None, "", "[]", "users: [{user: {token: hunter2}\nclusters: x", "{}"])
async def test_a_bad_kubeconfig_is_one_line_with_the_cure(tmp_path, content):
    if content is not None:
        (tmp_path / "config").write_text(content)
    with pytest.raises(FatalError, match=r"^cannot load the kubeconfig .*config: .+--kubeconfig$") as caught:
        await Credentials(locate(str(tmp_path / "config"))).current()
    assert "hunter2" not in str(caught.value)
