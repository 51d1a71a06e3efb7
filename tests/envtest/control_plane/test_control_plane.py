import gzip

import pytest

from rayreconcile.control_plane.api import Api, ApiError
from rayreconcile.control_plane.programs import program
from rayreconcile.control_plane.servers import PROGRAMS, ControlPlane
from rayreconcile.testing.waiting import eventually
from tests.support.definitions import untyped_definition

SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}


def test_only_the_operators_writes_are_counted(control_plane, api, namespace, writes):
    api.create(SETTINGS, namespace)
    Api(control_plane.operator_kubeconfig).patch("ConfigMap", "settings", namespace, {})
    assert [(each.verb, each.resource, each.name) for each in eventually(writes)] == [
        ("patch", "configmaps", "settings")
    ]


def test_a_service_account_has_only_the_rights_it_is_given(control_plane, api, namespace):
    api.kubectl("create", "serviceaccount", "nobody", "-n", namespace)
    with pytest.raises(ApiError) as refusal:
        Api(control_plane.service_account_kubeconfig("nobody", namespace)).list("Pod", namespace)
    assert refusal.value.code == 403


@pytest.mark.alone
def test_objects_survive_a_restart_of_the_api_server(control_plane, api, namespace):
    created = api.apply(SETTINGS, namespace)
    control_plane.restart_api_server()
    assert api.get("ConfigMap", "settings", namespace) == created


@pytest.mark.alone
def test_only_an_unchanged_and_undamaged_crd_comes_from_the_cache(tmp_path, monkeypatch):
    for name in PROGRAMS:
        (tmp_path / name).symlink_to(program(name))
    monkeypatch.setenv("KUBEBUILDER_ASSETS", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    crds = {kind: untyped_definition(kind, "example.com/v1") for kind in ("Same", "Edited", "Damaged")}

    def uids():
        with ControlPlane(crds=list(crds.values())) as plane:
            assert [plane.api.list(kind) for kind in crds] == [[]] * 3
            stored = plane.api.list("CustomResourceDefinition")
        return {each["spec"]["names"]["kind"]: each["metadata"]["uid"] for each in stored}

    first = uids()
    crds["Edited"]["spec"]["scope"] = "Cluster"
    [file] = [each for each in tmp_path.glob("*/crds/*") if b"Damaged" in gzip.decompress(each.read_bytes())]
    file.write_bytes(file.read_bytes()[:-20])
    assert [kind for kind, uid in uids().items() if uid == first[kind]] == ["Same"]
