"""No Service that derives from the head's is more exposed than stated, and no address is used twice."""

from datetime import timedelta

import pytest

from rayreconcile import Pod, RayCluster, RayJob, RayService
from rayreconcile.actions import Delete, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children import exposure
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Ingress, Service
from tests.support.clusters import decide, head, patches, pond, pond_manifest, stored, template, warnings
from tests.support.derived import cron_job_around, job_around, reasons, settled
from tests.support.services import greeter_manifest, in_steps

INTERNAL = {"networking.gke.io/load-balancer-type": "Internal"}
HOST_NAME = {"external-dns.alpha.kubernetes.io/hostname": "ray.example.com"}
RANGES = {"loadBalancerSourceRanges": ["10.0.0.0/8"]}
LIMITS = RANGES | {"loadBalancerClass": "example.com/private"}
PRIVATE = {
    "head": {"serviceType": "LoadBalancer", "headService": {"spec": LIMITS}},
    "headServiceAnnotations": INTERNAL,
}
A_WHILE = timedelta(minutes=10)
OWNERS = {
    "a service": (greeter_manifest(cluster=PRIVATE), 3),
    "a service that upgrades in steps": (greeter_manifest(cluster=PRIVATE, **in_steps()), 2),
    "a job": (job_around(**PRIVATE), 2),
    "a cluster": (pond_manifest(metadata={"annotations": {keys.ENABLE_SERVE_SERVICE: "true"}}, **PRIVATE), 2),
}


def balancers(world):
    return [world.manifest(each) for each in world.all(Service) if each.spec.type == "LoadBalancer"]


def is_private(service, limits=LIMITS):
    annotations = service["metadata"].get("annotations", {})
    return INTERNAL.items() <= annotations.items() and all(
        service["spec"].get(key) == limits[key] for key in limits
    )


@pytest.mark.parametrize(("manifest", "count"), OWNERS.values(), ids=OWNERS)
def test_every_load_balancer_is_as_private_as_the_heads(manifest, count):
    assert list(map(is_private, balancers(settled(manifest)))) == [True] * count


@pytest.mark.parametrize(("manifest", "count"), OWNERS.values(), ids=OWNERS)
@pytest.mark.parametrize("maker", ["KubeRay", "release 0.1"])
def test_public_ones_that_exist_are_made_private_and_no_pod_restarts(manifest, count, maker):
    world = settled(manifest)
    pods = {each.uid for each in world.all(Pod)}
    for each in world.all(Service):
        noted = keys.LAST_WRITTEN in each.annotations and maker != "KubeRay"
        annotations = dict.fromkeys(INTERNAL) | {keys.LAST_WRITTEN: "{}" if noted else None}
        public = dict.fromkeys(RANGES) | {"type": "LoadBalancer"}
        world.patch(each, {"metadata": {"annotations": annotations}, "spec": public})
    world.advance(A_WHILE)
    assert list(map(is_private, balancers(world))) == [True] * count
    assert {each.uid for each in world.all(Pod)} == pods


def test_a_serve_service_without_the_class_is_made_anew():
    world = settled(greeter_manifest(cluster=PRIVATE))
    before = world.get(Service, "greeter-serve-svc")
    world.patch(before, {"spec": {"loadBalancerClass": None}})
    world.settle()
    now = world.get(Service, "greeter-serve-svc")
    assert (now.uid != before.uid, is_private(world.manifest(now))) == (True, True)


def test_a_serve_service_that_states_its_type_inherits_nothing():
    world = settled(greeter_manifest(cluster=PRIVATE, serveService={"spec": {"type": "LoadBalancer"}}))
    public = world.manifest(world.get(Service, "greeter-serve-svc"))
    assert {*INTERNAL, *LIMITS}.isdisjoint({*public["metadata"]["annotations"], *public["spec"]})


def test_a_serve_service_overrides_what_it_inherits_and_gets_no_host_name():
    own = {"metadata": {"annotations": dict.fromkeys(INTERNAL, "External")}, "spec": {"type": ""}}
    cluster = PRIVATE | {"headServiceAnnotations": INTERNAL | HOST_NAME}
    made = settled(greeter_manifest(cluster=cluster, serveService=own)).get(Service, "greeter-serve-svc")
    assert made.annotations.keys() == {*INTERNAL, keys.LAST_WRITTEN}
    assert (made.spec.type, *(made.annotations[key] for key in INTERNAL)) == ("LoadBalancer", "External")


def custom(annotations=None, **spec):
    return {"head": {"headService": {"metadata": {"annotations": annotations or {}}, "spec": spec}}}


FIXED = {
    "a node port": (
        custom(type="NodePort", ports=[{"name": "x", "port": 1, "nodePort": 30123}]),
        "30123",
        "NodePort",
    ),
    "a cluster IP": (custom(clusterIP="192.0.2.77"), "192.0.2.77", "ClusterIP"),
    "a host name": (custom(HOST_NAME, type="LoadBalancer"), "ray.example.com", "LoadBalancer"),
    "a load balancer's IP": (
        custom(type="LoadBalancer", loadBalancerIP="192.0.2.7", **RANGES),
        "192.0.2.7",
        "ClusterIP",
    ),
    "that in an annotation": (
        custom({"metallb.io/loadBalancerIPs": "192.0.2.7"}, type="LoadBalancer"),
        "192.0.2.7",
        "ClusterIP",
    ),
}


def holders(world, address):
    return [each.name for each in world.all(Service) if address in exposure.addresses(world.manifest(each))]


@pytest.mark.parametrize(("fields", "address", "twin"), FIXED.values(), ids=FIXED)
def test_a_fixed_address_stays_with_a_service_through_an_upgrade(fields, address, twin):
    world = settled(greeter_manifest(cluster=fields))
    world.patch(world.get(RayService, "greeter"), {"spec": {"rayClusterConfig": {"rayVersion": "2.53.0"}}})
    world.settle()
    assert holders(world, address) == ["greeter-head-svc"]
    assert [world.get(Service, f"{each.name}-head-svc").spec.type for each in world.all(RayCluster)] == [
        twin
    ] * 2


@pytest.mark.parametrize(("fields", "address", "twin"), FIXED.values(), ids=FIXED)
def test_a_fixed_address_stays_with_a_jobs_cluster(fields, address, twin):
    world = settled(job_around(**fields))
    [cluster] = world.all(RayCluster)
    assert holders(world, address) == [f"{cluster.name}-head-svc"]
    assert world.get(Service, "tally-head-svc").spec.type == twin


def test_an_address_that_an_older_cluster_holds_moves_once_that_is_gone():
    world = settled(greeter_manifest(cluster=custom(HOST_NAME, type="LoadBalancer")))
    own = f"{world.all(RayCluster)[0].name}-head-svc"
    world.patch(world.get(Service, own), {"metadata": {"annotations": HOST_NAME}})
    world.settle()
    assert holders(world, "ray.example.com") == [own, "greeter-head-svc"], "nothing is taken from either"
    world.delete(world.get(Service, "greeter-head-svc"))
    world.settle()
    assert holders(world, "ray.example.com") == [own]
    world.patch(world.get(RayService, "greeter"), {"spec": {"rayClusterConfig": {"rayVersion": "2.53.0"}}})
    world.advance(A_WHILE)
    assert holders(world, "ray.example.com") == ["greeter-head-svc"]


def service(kind="LoadBalancer", annotations=None, **spec):
    metadata = {"name": "front", "annotations": annotations or {}}
    return {"metadata": metadata, "spec": {"type": kind, "ports": [], **spec}}


TWINS = {
    "a headless one stays so": (service("ClusterIP", clusterIP="None"), {"clusterIP": "None"}),
    "external IPs go, with their policy": (
        service("ClusterIP", externalIPs=["192.0.2.1"], externalTrafficPolicy="Local"),
        {},
    ),
    "a node port keeps its policy and type": (
        service("NodePort", loadBalancerIP="192.0.2.1", externalTrafficPolicy="Local"),
        {"type": "NodePort", "externalTrafficPolicy": "Local"},
    ),
    "a pinned one loses what needs a load balancer": (service(loadBalancerIP="192.0.2.1", **LIMITS), {}),
}


@pytest.mark.parametrize(("stated", "expected"), TWINS.values(), ids=TWINS)
def test_twins(stated, expected):
    assert exposure.without_addresses(stated)["spec"] == {"type": "ClusterIP", "ports": []} | expected


def test_what_counts_as_an_address():
    assert exposure.addresses(service(clusterIP="None", externalIPs=["192.0.2.1"])) == {"192.0.2.1"}


NARROWED = {"spec": {"type": "NodePort", "loadBalancerSourceRanges": None}}
DELETED = {"metadata": {"deletionTimestamp": "2030-01-01T00:00:00Z"}}
CONFINED = {
    "a wider type": (service(), service("NodePort"), [NARROWED]),
    "a narrower type": (service("ClusterIP"), service(annotations=INTERNAL, **LIMITS), []),
    "no load balancer": (service("NodePort"), service("NodePort", INTERNAL), []),
    "values of its own": (
        service(annotations={"a": "1"}, loadBalancerSourceRanges=["x"]),
        service(annotations={"a": "2"}, **RANGES),
        [],
    ),
    "a class that the cloud filled in": (service(**LIMITS), service(), []),
    "another class": (service(), service(**LIMITS), ["deleted"]),
    "on its way out": (merged(service(), DELETED), service(**LIMITS), []),
    "the stated class": (service(**LIMITS), service(**LIMITS), []),
    "a class on what is no load balancer": (service("NodePort"), service("NodePort", **LIMITS), []),
    "only an annotation missing": (
        service(),
        service(annotations=INTERNAL | HOST_NAME),
        [{"metadata": {"annotations": INTERNAL}}],
    ),
    "only the ranges missing": (service(), service(**RANGES), [{"spec": RANGES}]),
}


@pytest.mark.parametrize(("live", "wanted", "expected"), CONFINED.values(), ids=CONFINED)
def test_a_service_that_exists_with(live, wanted, expected):
    actions = exposure.confine(stored(Service, live), wanted)
    assert ["deleted" if isinstance(each, Delete) else each.changes for each in actions] == expected


EDITS = {
    "none": ({"head": {"serviceType": "NodePort"}}, {"head": {"serviceType": "NodePort"}}, []),
    "the type": (
        {"head": {"serviceType": "NodePort"}},
        {"head": {"serviceType": "ClusterIP"}},
        ["SettingIgnored"],
    ),
    "a type that others set": ({"head": {"serviceType": "NodePort"}}, {}, []),
    "an annotation": ({}, {"headServiceAnnotations": INTERNAL}, ["SettingIgnored"]),
    "the ranges": (
        custom(type="LoadBalancer", loadBalancerSourceRanges=["x"]),
        custom(type="LoadBalancer", **RANGES),
        ["SettingIgnored"],
    ),
}


@pytest.mark.parametrize(("before", "now", "expected"), EDITS.values(), ids=EDITS)
def test_an_edit_that_does_not_reach_the_heads_service_is_warned_of(before, now, expected):
    actions = decide(pond(**now), head(), services=(stored(Service, head_service(pond(**before), DEFAULTS)),))
    assert (warnings(actions), patches(actions, "Service")) == (expected, [])


def test_a_fixed_head_service_never_leads_one_runs_workers_to_anothers_head():
    world = settled(cron_job_around(head={"headService": {"metadata": {"name": "front"}}}))
    world.advance(timedelta(minutes=2))
    first, second = world.all(RayCluster)
    assert {each.labels[keys.CLUSTER] for each in world.all(Pod, {keys.IS_RAY_NODE: "yes"})} == {first.name}
    assert f"Waiting for RayCluster {first.name} to give up the Service front" in second.status.reason
    world.delete(world.get(RayJob, first.controller.name))
    world.settle()
    assert world.get(RayCluster, second.name).status.state == "ready"


@pytest.mark.parametrize(
    "changes",
    [
        {"metadata": {"ownerReferences": None}, "spec": {"selector": {keys.CLUSTER: "x"}}},
        {"metadata": {"ownerReferences": [pond(metadata={"uid": "x"}).as_owner()]}},
    ],
    ids=["nobody's", "another's that leads here"],
)
def test_a_head_service_that_the_user_provides_is_used(changes):
    assert (
        warnings(decide(pond(), services=(stored(Service, head_service(pond(), DEFAULTS), **changes),))) == []
    )


def test_a_fixed_head_pod_name_does_not_stop_an_upgrade():
    world = settled(
        greeter_manifest(cluster={"head": {"template": template() | {"metadata": {"name": "boss"}}}})
    )
    world.patch(world.get(RayService, "greeter"), {"spec": {"rayClusterConfig": {"rayVersion": "2.53.0"}}})
    world.settle()
    new = world.get(RayService, "greeter").status.active_service_status.ray_cluster_name
    first, second = world.all(Pod, {keys.NODE_TYPE: "head"})
    assert (first.name, second.name.startswith(f"{new}-head-")) == ("boss", True)
    assert reasons(world).count("HeadPodNameInUse") == 1


def exposed(name, ingress_class=None, **options):
    metadata = {"name": name, "annotations": {keys.INGRESS_CLASS: ingress_class} if ingress_class else {}}
    return pond_manifest(metadata=metadata, head={"enableIngress": True, "ingressOptions": options})


HOST = {"host": "ray.example.com"}
INGRESSES = {
    "the same host": (exposed("a", **HOST), exposed("b", **HOST), 1),
    "the same class": (exposed("a", "x", **HOST), exposed("b", "x", **HOST), 1),
    "another class": (exposed("a", "x", **HOST), exposed("b", "y", **HOST), 2),
    "another path": (exposed("a", **HOST), exposed("b", path="/b", **HOST), 2),
    "no host": (exposed("a"), exposed("b"), 2),
}


@pytest.mark.parametrize(("first", "second", "count"), INGRESSES.values(), ids=INGRESSES)
def test_a_host_and_path_lead_to_one_cluster_at_a_time(first, second, count):
    world = settled(first, second)
    assert (len(world.all(Ingress)), "IngressHostInUse" in reasons(world)) == (count, count == 1)
    world.delete(world.get(RayCluster, "a"))
    world.settle()
    assert [each.name for each in world.all(Ingress)] == ["b-head-ingress"]
    assert not [each for each in world.effects if isinstance(each, Patch) and each.subject == "Ingress"]
