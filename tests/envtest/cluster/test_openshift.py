"""OpenShift's real Route CRD. Its presence changes what is made, so it is removed afterwards."""

import pytest

from rayreconcile.testing.waiting import eventually
from tests.support.live_cluster import quiet
from tests.support.shared import neighbour_definitions

pytestmark = pytest.mark.alone

EXPOSED = {"enableIngress": True}


@pytest.fixture(scope="module", autouse=True)
def routes(api):
    definitions = neighbour_definitions(openshift=True)
    api.install_crds(definitions)
    yield
    for each in definitions:
        api.delete("CustomResourceDefinition", each["metadata"]["name"])
    eventually(lambda: "openshift.io" not in str(api.request("GET", "/apis")))


def test_a_route_leads_to_the_dashboard_and_is_made_again_when_lost(api, namespace, operator, pond, writes):
    operator()
    pond.create(head=EXPOSED, metadata={"annotations": {"team": "a"}})
    (route,) = eventually(lambda: api.list("Route", namespace))
    service = eventually(lambda: api.get("Service", route["spec"]["to"]["name"], namespace))
    ports = {each["name"]: each["targetPort"] for each in service["spec"]["ports"]}
    assert route["spec"]["port"] == {"targetPort": ports["dashboard"]}
    assert route["metadata"]["annotations"] == {"team": "a"}
    made = quiet(writes)
    assert [(each.verb, each.code) for each in made if each.resource == "routes"] == [("create", 201)]
    assert api.list("Ingress", namespace) == []
    api.delete("Route", route["metadata"]["name"], namespace)
    (again,) = eventually(lambda: api.list("Route", namespace))
    assert again["metadata"]["uid"] != route["metadata"]["uid"]


def test_an_ingress_can_be_asked_for_instead(api, namespace, operator, pond):
    operator(env={"USE_INGRESS_ON_OPENSHIFT": "true"})
    pond.create(head=EXPOSED)
    eventually(lambda: api.list("Ingress", namespace))
    assert api.list("Route", namespace) == []
