"""`gatewayRef`, through whole lives of a service."""

import pytest

from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.service.traffic.gateway import missing_gateway
from rayreconcile.reconcile.service.validation import validate_service
from rayreconcile.runtime.requests import merged
from tests.support.clusters import NOW
from tests.support.service_world import World, serving, writes_to
from tests.support.services import accepted, greeter, image, in_steps


def through(name="front", **reference):
    options = {"gatewayClassName": None, "gatewayRef": {"name": name, **reference}}
    return {"upgradeStrategy": {"clusterUpgradeOptions": options}}


def add_front(world, namespace="default"):
    kind = {"apiVersion": "gateway.networking.k8s.io/v1", "kind": "Gateway"}
    made = world.add(kind | {"metadata": {"name": "front", "namespace": namespace}, "spec": {}})
    world.change("Gateway", "front", {"status": accepted(made)})
    return world.run()


def parents(world):
    stored = world.objects["HTTPRoute"]["greeter-httproute"]["spec"]["parentRefs"]
    return [merged({}, each) for each in stored]


OWN, FRONT = ({"name": name, "namespace": "default"} for name in ("greeter-gateway", "front"))


@pytest.mark.parametrize("reference", [{}, {"namespace": "edge", "sectionName": "web", "port": 8080}])
def test_the_route_waits_for_the_gateway_and_an_upgrade_runs_through_it(reference):
    world = World(**merged(in_steps(), through(**reference))).run()
    assert (world.says("SpecApplied"), world.weights()) == ("False/CannotRoute", {})
    assert "FailedToGetGateway" in world.events

    old = add_front(world, reference.get("namespace", "default")).active
    assert (parents(world), world.weights()) == ([FRONT | reference], {old: 100})
    world.edit(**image("two")).run(600)
    assert world.active != old
    assert world.weights() == {world.active: 100}
    world.edit(suspend=True).run()
    assert (world.condition("Suspended")["status"], writes_to(world, "Gateway")) == ("True", [])


def test_the_former_gateway_carries_the_requests_until_the_named_one_does():
    world = serving(**in_steps()).edit(**through()).run()
    assert (parents(world), list(world.objects["Gateway"])) == ([OWN], ["greeter-gateway"])
    world.accepts_routes = False
    add_front(world)
    assert (parents(world), writes_to(world, "Gateway")) == ([FRONT, OWN], [])
    world.accepts_routes = True
    world.run()
    assert (parents(world), list(world.objects["Gateway"])) == ([FRONT], ["front"])


def test_a_listener_that_is_no_longer_named_leaves_the_route():
    world = add_front(World(**merged(in_steps(), through(sectionName="web", port=80))))
    assert parents(world.edit(**through(sectionName=None, port=None)).run()) == [FRONT]


def answer(world, status, reason):
    route = world.objects["HTTPRoute"]["greeter-httproute"]
    said = accepted(route)
    said["parents"][0]["conditions"][0] |= {"status": status, "reason": reason, "message": "no listener"}
    world.accepts_routes = False
    world.change("HTTPRoute", "greeter-httproute", {"status": said})
    return world.run()


ANSWERS = {
    "a refusal": ("False", "NotAllowedByListeners", "False/CannotRoute"),
    "no answer yet": ("Unknown", "Pending", "True/Applied"),
    "the same in other words": ("False", "Pending", "True/Applied"),
}


@pytest.mark.parametrize(("status", "reason", "expected"), ANSWERS.values(), ids=ANSWERS)
@pytest.mark.parametrize("fields", [through(), {}], ids=["named", "own"])
def test_the_status_says_when_the_gateway_refuses_the_route(fields, status, reason, expected):
    world = answer(add_front(World(**merged(in_steps(), fields))), status, reason)
    assert world.says("SpecApplied") == expected
    assert ("no listener" in world.condition("SpecApplied")["message"]) == ("False" in expected)


def test_a_refusal_of_one_listener_is_not_held_against_the_next():
    world = add_front(World(**merged(in_steps(), through(sectionName="wbe"))))
    answer(world, "False", "NoMatchingParent").edit(**through(sectionName="web"))
    said = set()
    world.after_effect = lambda: said.add(
        (world.says("SpecApplied"), world.condition("SpecApplied")["observedGeneration"])
    )
    assert world.run().says("SpecApplied") == "True/Applied"
    assert ("False/CannotRoute", 2) not in said


def test_no_cluster_shrinks_while_the_gateway_is_gone():
    world = add_front(World(**merged(in_steps(), through())))
    old = world.active
    world.delete("Gateway", "front")
    world.edit(**image("two")).run(600)
    assert (world.active, world.weights()[old]) == (old, 100)
    assert "default/front" in world.condition("UpgradeInProgress")["message"]


def test_the_services_own_gateway_is_left_alone_once_it_is_named():
    world = serving(**in_steps()).edit(**through("greeter-gateway")).run()
    assert parents(world) == [OWN]
    world.edit(suspend=True).run()
    assert (world.condition("Suspended")["status"], writes_to(world, "Gateway")) == ("True", [])


def test_a_refusal_to_read_it_is_named():
    observed = ServiceState(now=NOW, shared_gateway_refusal="forbidden")
    cause = missing_gateway(greeter(**merged(in_steps(), through(namespace="edge"))), observed)
    assert cause.endswith("edge/front of gatewayRef: forbidden")


def test_a_class_and_a_reference_exclude_each_other():
    both = merged(through(), {"upgradeStrategy": {"clusterUpgradeOptions": {"gatewayClassName": "any"}}})
    assert "cannot be used with gatewayRef" in validate_service(greeter(**merged(in_steps(), both))).message
