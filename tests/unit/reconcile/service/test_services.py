"""The head Service and the serve Service."""

import pytest

from rayreconcile.actions import Patch, WakeAt
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.service.traffic.services import (
    count_endpoints,
    drop_serve_services,
    ensure_service,
    obstacle,
    serve_service,
)
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.traffic import EndpointSlice
from tests.support.clusters import NOW, at, patches, pond, stored, template
from tests.support.service_world import World, serving
from tests.support.services import greeter, image, view

OWN = {"name": "serve", "port": 80, "targetPort": 8000}
OTHER = {"name": "other", "port": 81}


def head_with(*port_names, **fields):
    names = ("dashboard", *port_names)
    ports = [{"name": name, "containerPort": 9000 + number} for number, name in enumerate(names)]
    return {"head": {"template": template(ports=ports), **fields}}


def service(world, name="greeter-serve-svc"):
    return world.objects["Service"][name]


PORTS = {
    "Ray's usual one": ({}, [], [{"name": "serve", "port": 8000}]),
    "by name": (
        head_with("serve", "serve-grpc", "server"),
        [],
        [{"name": "serve", "port": 9001}, {"name": "serve-grpc", "port": 9002}],
    ),
    "the user's replaces its namesake, and others are dropped": (head_with("serve"), [OWN, OTHER], [OWN]),
    "with none detected the user's stand": (head_with(), [OWN, OTHER], [OWN, OTHER]),
}


@pytest.mark.parametrize(("cluster", "own", "expected"), PORTS.values(), ids=PORTS)
def test_serve_ports(cluster, own, expected):
    made = service(serving(cluster=cluster, serveService={"spec": {"ports": own}}))["spec"]["ports"]
    assert made == [{"protocol": "TCP", "targetPort": port["port"]} | port for port in expected]


def test_a_cluster_without_a_serve_port_does_not_take_over():
    world = serving()
    old = world.active
    world.edit(rayClusterConfig={"headGroupSpec": head_with()["head"]}).run()
    assert world.selected() == world.selected("greeter-head-svc") == old
    assert "needs a port named serve" in world.condition("UpgradeInProgress")["message"]


def test_the_selector_and_our_labels_override_the_users():
    metadata = {"name": "front", "namespace": "elsewhere", "labels": {"a": "b", "ray.io/serve": "mine"}}
    world = serving(serveService={"metadata": metadata, "spec": {"type": "NodePort", "selector": {"x": "y"}}})
    made = service(world, "front")
    assert made["spec"]["selector"] == {"ray.io/cluster": world.active, "ray.io/serve": "true"}
    assert (made["spec"]["type"], made["metadata"]["namespace"]) == ("NodePort", "default")
    assert {"a": "b", "ray.io/serve": "greeter-serve"}.items() < made["metadata"]["labels"].items()


def test_the_head_service_takes_the_annotations_of_the_clusters_and_not_the_labels():
    base = {"metadata": {"labels": {"a": "b"}, "annotations": {"c": "d"}}}
    world = serving(cluster={"head": {"headService": base}, "headServiceAnnotations": {"e": "f"}})
    metadata = service(world, "greeter-head-svc")["metadata"]
    assert (metadata["labels"].keys() | metadata["annotations"].keys()) & set("ace") == {"c", "e"}


def test_edits_of_the_serve_service_apply_and_spare_what_others_added():
    world = serving(serveService={"metadata": {"annotations": {"old": "1"}}, "spec": {"type": "NodePort"}})
    theirs = {"metadata": {"annotations": {"their": "note"}}, "spec": {"clusterIP": "192.0.2.9"}}
    world.change("Service", "greeter-serve-svc", theirs)
    world.edit(
        serveService={"metadata": {"annotations": {"old": None, "new": "2"}}, "spec": None}, **image("two")
    )
    made = service(world.run())
    assert made["metadata"]["annotations"].keys() == {"new", "their", "rayreconcile/last-written"}
    assert (made["spec"]["type"], made["spec"]["clusterIP"]) == ("ClusterIP", "192.0.2.9")


def test_a_refused_edit_of_the_service_does_not_stop_an_upgrade():
    world = serving()
    old = world.active
    world.refuses = lambda effect: isinstance(effect, Patch) and "Odd" in str(effect.changes)
    world.edit(serveService={"spec": {"type": "Odd"}}, **image("two")).run()
    assert world.selected() == world.active != old
    assert world.says("SpecApplied") == "False/WriteFailed"


def test_a_headless_service_is_made_anew_for_a_type_that_needs_an_address():
    world = serving().edit(rayClusterConfig={"headGroupSpec": {"serviceType": "NodePort"}}).run()
    made = service(world, "greeter-head-svc")["spec"]
    assert (made["type"], made["selector"]["ray.io/cluster"]) == ("NodePort", world.active)
    assert made["clusterIP"] != "None"


def test_a_headless_service_is_not_deleted_for_a_successor_that_cannot_be():
    world = serving(serveService={"spec": {"clusterIP": "None"}})
    world.refuses = lambda effect: "NodePort" in str(effect) and effect.target.resource.kind == "Service"
    assert world.edit(serveService={"spec": {"type": "NodePort"}}).run().selected() == world.active
    assert world.says("SpecApplied") == "False/WriteFailed"


def test_a_renamed_serve_service_leaves_nothing_behind_and_a_deleted_one_returns():
    world = serving().edit(serveService={"metadata": {"name": "front"}}).run()
    assert sorted(world.objects["Service"]) == ["front", "greeter-head-svc"]
    world.delete("Service", "front")
    assert world.run().selected("front") == world.active


def test_a_service_that_the_user_made_is_pointed_but_stays_theirs():
    world = World()
    world.add(
        {"kind": "Service", "metadata": {"name": "greeter-serve-svc"}, "spec": {"selector": {"a": "b"}}}
    )
    assert service(world.run())["spec"]["selector"] == {
        "ray.io/cluster": world.active,
        "ray.io/serve": "true",
    }
    assert "ownerReferences" not in service(world.edit(suspend=True).run())["metadata"]


def test_another_controllers_service_is_named_and_left_alone():
    world = World()
    world.add({"kind": "Other", "metadata": {"name": "rival"}})
    uid = world.objects["Other"]["rival"]["metadata"]["uid"]
    owner = {"apiVersion": "v1", "kind": "Other", "name": "rival", "uid": uid, "controller": True}
    metadata = {"name": "greeter-serve-svc", "ownerReferences": [owner]}
    world.add({"kind": "Service", "metadata": metadata, "spec": {"selector": {"a": "b"}}})
    assert service(world.run())["spec"]["selector"] == {"a": "b"}
    assert "belongs to Other rival" in world.condition("SpecApplied")["message"]


def test_endpoints_count_each_ready_pod_once():
    def slice_of(name, **ready):
        endpoints = [
            {"targetRef": {"uid": uid}, "conditions": {"ready": each}} for uid, each in ready.items()
        ]
        metadata = {"labels": {"kubernetes.io/service-name": name}}
        return EndpointSlice.model_validate({"metadata": metadata, "endpoints": endpoints or None})

    slices = (slice_of("a", x=True, y=False), slice_of("a", x=True), slice_of("a"), slice_of("b", z=True))
    observed = ServiceState(now=NOW, endpoint_slices=slices)
    assert (count_endpoints(observed, ["a"]), count_endpoints(observed, ["a", "b"])) == (1, 2)


GREETER = greeter()
WANTED = serve_service(GREETER, view().cluster)
GOING = {"deletionTimestamp": at(0)}


def existing(**changes):
    [create] = ensure_service(GREETER, WANTED, ServiceState(now=NOW))
    return ServiceState(now=NOW, services=(stored(Service, create.manifest, **changes),))


ELSEWHERE = {"selector": {"ray.io/cluster": "other"}}
FORMER = {"ownerReferences": [GREETER.as_owner() | {"uid": "former"}]}
EXISTING = {
    "one that is right": ({}, []),
    "one that leads elsewhere": ({"spec": ELSEWHERE}, [Patch]),
    "unless it is being deleted": ({"spec": ELSEWHERE, "metadata": GOING}, []),
    "a deleted namesake's is looked at again": ({"spec": ELSEWHERE, "metadata": FORMER}, [WakeAt]),
}


@pytest.mark.parametrize(("changes", "expected"), EXISTING.values(), ids=EXISTING)
def test_an_existing_service(changes, expected):
    assert [type(each) for each in ensure_service(GREETER, WANTED, existing(**changes))] == expected


def test_only_a_deleted_namesakes_service_is_said_to_go():
    theirs = {"ownerReferences": [pond().as_owner()]}
    causes = [obstacle(GREETER, WANTED, existing(metadata=each)) for each in (FORMER, theirs)]
    assert [each.endswith("about to go") for each in causes] == [True, False]


def test_a_service_without_ports_is_neither_made_nor_looked_for():
    assert ensure_service(GREETER, merged(WANTED, {"spec": {"ports": []}}), ServiceState(now=NOW)) == []


def test_a_former_serve_service_is_deleted_once():
    assert [len(drop_serve_services(GREETER, existing(metadata=each))) for each in ({}, GOING)] == [1, 0]


def test_kuberays_service_gets_only_the_label_by_which_its_endpoints_are_watched():
    observed = ServiceState(now=NOW, services=(stored(Service, WANTED),))
    [patch] = patches(ensure_service(GREETER, WANTED, observed), "Service")
    assert (set(patch), patch["metadata"]["labels"]) == ({"metadata"}, {"ray.io/serve": "greeter-serve"})


@pytest.mark.parametrize(("own", "expected"), [({}, "NodePort"), ({"type": "LoadBalancer"}, "LoadBalancer")])
def test_the_serve_service_has_its_own_type_or_else_the_heads(own, expected):
    service = greeter(cluster={"head": {"serviceType": "NodePort"}}, serveService={"spec": own})
    assert serve_service(service, view(service=service).cluster)["spec"]["type"] == expected


def test_an_edit_changes_neither_the_address_nor_what_was_not_edited():
    edited = greeter(serveService={"spec": {"clusterIP": "10.0.0.9", "sessionAffinity": "ClientIP"}})
    [patch] = patches(ensure_service(edited, serve_service(edited, view().cluster), existing()), "Service")
    assert patch["spec"] == {"sessionAffinity": "ClientIP"}
