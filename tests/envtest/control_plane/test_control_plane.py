import pytest

from rayreconcile.control_plane.api import Api, ApiError
from rayreconcile.testing.waiting import eventually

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
