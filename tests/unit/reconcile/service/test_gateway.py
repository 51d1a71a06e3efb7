"""The Gateway, the HTTPRoute and their backends, each in one step."""

from dataclasses import replace

import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.service.suspension import suspend_or_resume
from rayreconcile.reconcile.service.traffic.gateway import (
    dismantle,
    ensure_backends,
    ensure_gateway,
    ensure_route,
    not_routing,
)
from rayreconcile.reconcile.service.traffic.services import cluster_service, serve_service
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.meta import is_true
from rayreconcile_api.traffic import Gateway, HttpRoute
from tests.support.clusters import NOW, after, at, created, patches, pond, stored, template
from tests.support.services import accepted, greeter, in_steps, view

SERVICE, OLD = greeter(**in_steps()), view()
NOTHING = ServiceState(now=NOW, clusters=(OLD,))
GOING, THEIRS = {"deletionTimestamp": at(0)}, {"ownerReferences": [pond().as_owner()]}


def made(model, actions, changes):
    manifest = merged(merged({}, actions[0].manifest), {"metadata": {"generation": 1}})
    return stored(model, manifest | {"status": accepted(manifest)}, **changes)


def gateway(**changes):
    return made(Gateway, ensure_gateway(SERVICE, "any", NOTHING), changes)


def route(**changes):
    return made(HttpRoute, ensure_route(SERVICE, [OLD], {"old": 100}, NOTHING), changes)


def backend(**metadata):
    return stored(Service, cluster_service(OLD.cluster), metadata=metadata)


def seeing(**observed):
    return replace(NOTHING, **{"gateway": gateway(), "route": route(), "services": (backend(),)} | observed)


def parent(**reference):
    conditions = [{"type": each, "status": "True"} for each in ("Accepted", "ResolvedRefs")]
    return {"parents": [{"parentRef": {"name": "greeter-gateway"} | reference, "conditions": conditions}]}


REFUSED = {"conditions": [{"type": "Accepted", "status": "False", "message": "no class"}]}
ROUTING = {
    "both are accepted": ({}, ""),
    "by a controller that names no generation": ({"route": route(status=parent())}, ""),
    "the kinds are missing": ({"gateway_fault": "not installed"}, "not installed"),
    "no Gateway": ({"gateway": None}, "greeter-gateway is not Accepted"),
    "a refused one": ({"gateway": gateway(status=REFUSED)}, "Accepted: no class"),
    "refused without a word": (
        {"gateway": gateway(status={"conditions": [{"type": "Accepted", "status": "Unknown"}]})},
        "is not Accepted",
    ),
    "no route": ({"route": None}, "greeter-httproute is not Accepted"),
    "a route that another Gateway took": (
        {"route": route(status=parent(name="b"))},
        "httproute is not Accepted",
    ),
    "or a namesake elsewhere": ({"route": route(status=parent(namespace="b"))}, "httproute is not Accepted"),
    "weights that are not yet taken": ({"route": route(metadata={"generation": 2})}, "greeter-httproute"),
}


@pytest.mark.parametrize(("observed", "ending"), ROUTING.values(), ids=ROUTING)
def test_whether_the_weights_are_in_force(observed, ending):
    cause = not_routing(SERVICE, seeing(**observed))
    assert cause.endswith(ending) if ending else cause == ""


ALL = ["HTTPRoute", "Gateway", "Service"]
DELETES = {
    "the backends go last": ({}, ALL),
    "another's Gateway stays": ({"gateway": gateway(metadata=THEIRS)}, ALL[::2]),
    "a route goes once": ({"route": route(metadata=GOING)}, ALL[1:]),
    "so does a backend": ({"services": (backend(**GOING),)}, ALL[:2]),
    "another's backend stays": ({"services": (backend(**THEIRS),)}, ALL[:2]),
    "as does a cluster's own serve Service": (
        {"services": (backend(labels={keys.ORIGIN_KIND: "RayCluster"}),)},
        ALL[:2],
    ),
    "and that of another's cluster": ({"clusters": (view(metadata=THEIRS),)}, ALL[:2]),
    "and any while the others cannot be seen": ({"gateway": None, "route": None, "gateway_fault": "no"}, []),
}


@pytest.mark.parametrize(("observed", "kinds"), DELETES.values(), ids=DELETES)
def test_what_is_dismantled(observed, kinds):
    assert [each.target.resource.kind for each in dismantle(SERVICE, seeing(**observed), "")] == kinds


def test_anothers_gateway_is_asked_for_so_that_the_refusal_names_the_clash():
    assert created(ensure_gateway(SERVICE, "any", seeing(gateway=gateway(metadata=THEIRS))), "Gateway")


DRIFT = {
    "no rules": {"rules": None},
    "a rule without a path": {"rules": [route().spec["rules"][0] | {"matches": [{}]}]},
    "host names": {"hostnames": ["a"]},
    "a second parent": {"parentRefs": route().spec["parentRefs"] * 2},
}


@pytest.mark.parametrize("spec", DRIFT.values(), ids=DRIFT)
def test_a_changed_route_is_restored(spec):
    assert patches(ensure_route(SERVICE, [OLD], {"old": 100}, seeing(route=route(spec=spec))), "HTTPRoute")


def test_a_cluster_without_a_serve_port_gets_no_backend():
    portless = view(spec={"headGroupSpec": {"template": template(ports=[{"containerPort": 1}])}})
    assert ensure_backends([portless], NOTHING) == []


def stable(**metadata):
    return stored(Service, serve_service(SERVICE, OLD.cluster), metadata=metadata)


LEFT = {
    "a Service": ({"services": (stable(),)}, False, ["Service"]),
    "one that is going": ({"services": (stable(**GOING),)}, False, []),
    "a Gateway": ({"gateway": gateway()}, False, ["Gateway"]),
    "another's is not waited for": (
        {"gateway": gateway(metadata=THEIRS), "services": (stable(**THEIRS),)},
        True,
        [],
    ),
    "nor a Service that the user gave our owner": (
        {"services": (stable(labels={keys.ORIGIN_NAME: "b"}),)},
        True,
        [],
    ),
}


@pytest.mark.parametrize(("observed", "done", "deleted"), LEFT.values(), ids=LEFT)
def test_a_suspension_waits_for_each_way_in(observed, done, deleted):
    service = greeter(suspend=True, status={"conditions": [{"type": "Suspending", "status": "True"}]})
    phases = suspend_or_resume(service, ServiceState(now=NOW, **observed))
    assert is_true(after(service, phases.status).status.conditions, "Suspended") is done
    assert [each.target.resource.kind for each in phases.retire] == deleted
