"""OpenShift's real Route CRD. Its presence changes what is made, so this has a control plane of its own."""

import pytest

from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions
from rayreconcile.testing.waiting import eventually
from tests.support.chart import install_account
from tests.support.live_cluster import LivePond, quiet
from tests.support.operator import OperatorProcess
from tests.support.shared import neighbour_definitions

EXPOSED = {"enableIngress": True}


@pytest.fixture(scope="module")
def openshift():
    routes = neighbour_definitions(openshift=True)
    with ControlPlane() as plane:
        plane.api.install_crds([*definitions(), *routes])
        yield plane, install_account(plane)


@pytest.fixture
def start(openshift, tmp_path, show_on_failure):
    plane, account = openshift

    def in_namespace(name, env=None):
        plane.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        show_on_failure(log := tmp_path / "operator.log")
        return OperatorProcess(account, log, f"--watch-namespace={name}", env=env).start()

    return in_namespace


def test_a_route_leads_to_the_dashboard_and_is_made_again_when_lost(openshift, start):
    plane, api = openshift[0], openshift[0].api
    with start("routed"):
        LivePond(api, "routed").create(head=EXPOSED, metadata={"annotations": {"team": "a"}})
        (route,) = eventually(lambda: api.list("Route", "routed"))
        service = eventually(lambda: api.get("Service", route["spec"]["to"]["name"], "routed"))
        ports = {each["name"]: each["targetPort"] for each in service["spec"]["ports"]}
        assert route["spec"]["port"] == {"targetPort": ports["dashboard"]}
        assert route["metadata"]["annotations"] == {"team": "a"}
        writes = quiet(lambda: plane.audit.writes("routed"))
        assert [(each.verb, each.code) for each in writes if each.resource == "routes"] == [("create", 201)]
        assert api.list("Ingress", "routed") == []
        api.delete("Route", route["metadata"]["name"], "routed")
        (again,) = eventually(lambda: api.list("Route", "routed"))
        assert again["metadata"]["uid"] != route["metadata"]["uid"]


def test_an_ingress_can_be_asked_for_instead(openshift, start):
    api = openshift[0].api
    with start("unrouted", env={"USE_INGRESS_ON_OPENSHIFT": "true"}):
        LivePond(api, "unrouted").create(head=EXPOSED)
        eventually(lambda: api.list("Ingress", "unrouted"))
        assert api.list("Route", "unrouted") == []
