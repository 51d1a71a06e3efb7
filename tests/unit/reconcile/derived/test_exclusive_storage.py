"""Clusters that coexist never share a storage namespace or a claim, and none erases another's keys."""

from datetime import timedelta

import pytest

from rayreconcile import FeatureGates, Pod, RayCluster, RayJob, RayService, Settings
from rayreconcile.actions import Create
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.exclusive_storage import other_user, same_place
from rayreconcile.reconcile.cluster.children.redis_cleanup import FINALIZER
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import PersistentVolumeClaim
from tests.support.clusters import (
    NOW,
    after,
    at,
    created,
    decide,
    ended,
    env,
    head,
    pond,
    pond_manifest,
    template,
    wakes,
    warnings,
    worker,
)
from tests.support.derived import cron_job_around, job_around, reasons, settled
from tests.support.services import greeter_manifest, in_steps

VARIABLE = "RAY_external_storage_namespace"
REDIS = {"redisAddress": "redis:6379"}
SHOP = {"gcsFaultToleranceOptions": REDIS | {"externalStorageNamespace": "shop"}}
A_WHILE = timedelta(minutes=10)
FROM_CONFIG = {"configMapKeyRef": {"name": "settings", "key": "namespace"}}


def by_variable(**definition):
    return {
        "gcsFaultToleranceOptions": REDIS,
        "head": {"template": template(env=[{"name": VARIABLE, **definition}])},
    }


def by_annotation(name):
    redis = template(env=[{"name": "RAY_REDIS_ADDRESS", "value": "redis:6379"}])
    annotations = {keys.FAULT_TOLERANT: "true", keys.STORAGE_NAMESPACE: name}
    return {"metadata": {"annotations": annotations}, "head": {"template": redis}}


def from_field(path):
    return by_variable(valueFrom={"fieldRef": {"fieldPath": path}})


SPELLINGS = {
    "the option": (SHOP, "shop"),
    "the annotation": (by_annotation("shop"), "shop"),
    "a blank annotation": (by_annotation(""), ""),
    "the variable": (by_variable(value="shop"), "shop"),
    "a blank variable": (by_variable(value=""), ""),
    "a variable from a ConfigMap": (by_variable(valueFrom=FROM_CONFIG), FROM_CONFIG),
}
each_spelling = pytest.mark.parametrize(("fields", "stated"), SPELLINGS.values(), ids=SPELLINGS)


def named(name, fields=SHOP, namespace="default"):
    return merged(pond_manifest(**fields), {"metadata": {"name": name, "namespace": namespace}})


def in_use(world):
    """By cluster, the storage namespace of each head."""
    heads = world.all(Pod, {keys.NODE_TYPE: "head"})
    return {pod.labels[keys.CLUSTER]: env(world.manifest(pod))[VARIABLE] for pod in heads}


def erased(world):
    jobs = (each for each in world.effects if isinstance(each, Create) and each.subject == "RedisCleanupJob")
    return [env(each.manifest["spec"]["template"])[VARIABLE] for each in jobs]


def upgrade(world, version="2.53.0"):
    world.patch(world.get(RayService, "greeter"), {"spec": {"rayClusterConfig": {"rayVersion": version}}})
    world.settle()


@each_spelling
def test_a_services_upgrade_gets_its_own_and_the_old_cluster_erases_only_the_stated_one(fields, stated):
    cluster = {key: value for key, value in fields.items() if key != "metadata"}
    world = settled(greeter_manifest(cluster=cluster, metadata=fields.get("metadata")))
    [(old, first)] = in_use(world).items()
    upgrade(world)
    [(new, second)] = ((name, each) for name, each in in_use(world).items() if name != old)
    assert (first, second.endswith(f"-default-{new}")) == (stated, True)
    world.advance(A_WHILE)
    assert erased(world) == [stated]
    assert "StorageInUse" not in reasons(world)

    world.delete(*world.all(Pod, {keys.CLUSTER: new, keys.NODE_TYPE: "head"}))
    world.advance(A_WHILE)
    assert in_use(world) == {new: second}


def test_an_upgrade_to_another_name_gets_that_name():
    world = settled(greeter_manifest(cluster=SHOP))
    edit = {"gcsFaultToleranceOptions": {"externalStorageNamespace": "mall"}}
    world.patch(world.get(RayService, "greeter"), {"spec": {"rayClusterConfig": edit}})
    world.settle()
    assert list(in_use(world).values()) == ["shop", "mall"]


def test_a_later_upgrade_does_not_return_to_what_the_first_cluster_left():
    world = settled(greeter_manifest(cluster=SHOP), settings=Settings(redis_cleanup=False))
    for version in ("2.53.0", "2.54.0"):
        upgrade(world, version)
        world.advance(A_WHILE)
    [(name, storage)] = in_use(world).items()
    assert storage == f"shop-default-{name}"


@pytest.mark.parametrize("strategy", [{}, in_steps()], ids=["at once", "in steps"])
def test_a_rollback_erases_only_the_abandoned_cluster(strategy):
    world = settled(greeter_manifest(cluster=SHOP, **strategy))
    before = in_use(world)
    world.hold_pods(starting=True)
    upgrade(world)
    [abandoned] = in_use(world).keys() - before.keys()
    upgrade(world, "2.52.0")
    world.hold_pods()
    world.advance(A_WHILE)
    assert (in_use(world), erased(world)) == (before, [f"shop-default-{abandoned}"])


@each_spelling
def test_of_two_unrelated_clusters_the_second_is_warned_and_gets_its_own(fields, stated):
    world = settled(named("zebra", fields), named("ant", fields))
    assert in_use(world)["zebra"] == stated != in_use(world)["ant"]
    assert reasons(world).count("StorageInUse") == 1
    own = in_use(world)["ant"]
    world.delete(world.get(RayCluster, "ant"))
    world.advance(A_WHILE)
    assert erased(world) == [own]


def test_a_cluster_of_another_namespace_counts_and_is_not_named():
    far = merged(SHOP, {"gcsFaultToleranceOptions": {"redisAddress": "redis.default.svc:6379"}})
    world = settled(named("ours"), named("theirs", far, "other"))
    assert in_use(world) == {"ours": "shop", "theirs": "shop-other-theirs"}
    [warning] = (each for each in world.events if each.reason == "StorageInUse")
    assert "in use by a RayCluster of another namespace" in warning.message


def test_a_copy_of_a_stored_manifest_does_not_inherit_the_storage():
    world = settled(named("pond"))
    annotations = world.get(RayCluster, "pond").annotations
    world.apply(merged(named("copy"), {"metadata": {"annotations": annotations}}))
    world.settle()
    assert in_use(world) == {"pond": "shop", "copy": "shop-default-copy"}


def test_an_edit_to_a_name_that_is_in_use_does_not_share_it_with_the_next_head():
    world = settled(named("first"), named("second", {"gcsFaultToleranceOptions": REDIS}))
    world.apply(named("second"))
    world.settle()
    world.fail_pod(*world.all(Pod, {keys.CLUSTER: "second", keys.NODE_TYPE: "head"}))
    world.advance(A_WHILE)
    assert in_use(world) == {"first": "shop", "second": "shop-default-second"}


@pytest.mark.parametrize("edited", ["other", None])
def test_the_clean_up_erases_what_the_head_used_and_a_new_head_follows_an_edit(edited):
    edit = {"spec": {"gcsFaultToleranceOptions": {"externalStorageNamespace": edited}}}
    for gone in (RayCluster, Pod):
        world = settled(named("pond"))
        world.patch(cluster := world.get(RayCluster, "pond"), edit)
        world.settle()
        world.delete(cluster if gone is RayCluster else world.all(Pod, {keys.NODE_TYPE: "head"})[0])
        world.advance(A_WHILE)
        expected = ({}, ["shop"]) if gone is RayCluster else ({"pond": edited or cluster.uid}, [])
        assert (in_use(world), erased(world)) == expected


def test_each_attempt_of_a_job_gets_the_stated_one():
    world = settled(job_around(job={"backoffLimit": 1}, **SHOP))
    first = in_use(world)
    world.finish_job(world.get(RayJob, "tally"), "FAILED")
    world.advance(A_WHILE)
    assert in_use(world).keys() != first.keys()
    assert [*first.values(), *in_use(world).values()] == ["shop", "shop"]


def test_the_runs_of_a_cron_job_that_overlap_share_nothing():
    world = settled(cron_job_around(**SHOP))
    world.advance(timedelta(minutes=3))
    storage = list(in_use(world).values())
    assert (len(set(storage)), storage[0]) == (3, "shop")


@pytest.mark.parametrize("cleanup", [True, False], ids=["behind its finalizer", "already gone"])
@pytest.mark.parametrize("stuck", [True, False], ids=["its head is stuck", "its head ends"])
def test_a_successor_waits_for_a_deleted_cluster_until_its_head_is_overdue(cleanup, stuck):
    world = settled(named("old"), settings=Settings(redis_cleanup=cleanup))
    world.hold_pods(stopping=True)
    world.delete(world.get(RayCluster, "old"))
    world.settle()
    world.apply(named("new"))
    world.settle()
    assert in_use(world) == {"old": "shop"}
    assert (
        "which is being deleted, to give up the storage namespace shop"
        in world.get(RayCluster, "new").status.reason
    )
    world.hold_pods(stopping=stuck)
    world.advance(A_WHILE)
    assert in_use(world)["new"] == ("shop-default-new" if stuck else "shop")
    assert erased(world) == (["shop"] if cleanup and not stuck else [])


def sharing(world_fields=SHOP):
    """Two clusters as KubeRay left them: without notes, and with heads in one storage namespace."""
    elsewhere = merged(named("new", world_fields), {"spec": {"managedBy": "kueue.x-k8s.io/multikueue"}})
    world = settled(named("old", world_fields), elsewhere)
    old, new = world.get(RayCluster, "old"), world.get(RayCluster, "new")
    pod = world.manifest(*world.all(Pod, {keys.NODE_TYPE: "head"}))
    labels = pod["metadata"]["labels"] | {keys.CLUSTER: "new"}
    metadata = {"name": "new-head", "labels": labels, "annotations": pod["metadata"]["annotations"]}
    owned = metadata | {"ownerReferences": [new.as_owner()]}
    world.apply({"apiVersion": "v1", "kind": "Pod", "metadata": owned, "spec": pod["spec"]})
    world.patch(old, {"metadata": {"annotations": {keys.STORAGE: None}}})
    world.patch(new, {"spec": {"managedBy": None}})
    world.settle()
    return world


@pytest.mark.parametrize("fields", [SHOP, by_variable(value="shop")], ids=["the option", "the variable"])
def test_a_pair_that_shares_keeps_its_pods_and_only_the_last_to_go_erases(fields):
    world = sharing(fields)
    assert in_use(world) == {"old": "shop", "new": "shop"}
    world.delete(world.get(RayCluster, "old"))
    world.advance(A_WHILE)
    assert (erased(world), "RedisCleanupSkipped" in reasons(world)) == ([], True)
    assert world.get(Pod, "new-head").ready
    world.delete(world.get(Pod, "new-head"))
    world.advance(A_WHILE)
    assert in_use(world) == {"new": "shop"}
    world.delete(world.get(RayCluster, "new"))
    world.advance(A_WHILE)
    assert (erased(world), world.all(RayCluster)) == (["shop"], [])


def test_a_pair_that_is_deleted_together_still_erases():
    world = sharing()
    for each in world.all(RayCluster):
        world.delete(each)
    world.advance(A_WHILE)
    assert (set(erased(world)), world.all(RayCluster)) == ({"shop"}, [])


def test_a_named_claim_goes_to_one_cluster_and_is_never_adopted():
    rocks = {"gcsFaultToleranceOptions": {"backend": "rocksdb", "storage": {"claimName": "mine"}}}
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "mine"}, "spec": {}}
    settings = Settings(gates=FeatureGates(gcs_fault_tolerance_embedded_storage=True))
    world = settled(claim, named("first", rocks), named("second", rocks), settings=settings)
    world.patch(world.get(RayCluster, "first"), {"spec": {"gcsFaultToleranceOptions": {"storage": None}}})
    world.settle()
    heads = map(world.manifest, world.all(Pod, {keys.NODE_TYPE: "head"}))
    volumes = [each.get("persistentVolumeClaim") for pod in heads for each in pod["spec"]["volumes"]]
    assert [each["claimName"] for each in volumes if each] == ["mine", "second-gcs-pvc"]
    owners = {
        each.name: each.controller and each.controller.name for each in world.all(PersistentVolumeClaim)
    }
    assert owners == {"mine": None, "second-gcs-pvc": "second"}


def rival(*, version="5", note="", ran=False, status=None, deleted=None, fields=SHOP, **spec):
    """The pond's own version is 7. `deleted` lists the finalizers that hold the rival."""
    metadata = {"name": "rival", "uid": "uid-rival", "resourceVersion": version}
    metadata |= {"annotations": {keys.STORAGE: f"default/rival:redis:{note}"}} if note else {}
    metadata |= {"deletionTimestamp": at(0), "finalizers": deleted} if deleted else {}
    return pond(metadata=metadata, status=RAN if ran else status, **fields, **spec)


RAN = {"stateTransitionTimes": {"ready": at(-60)}}
INVALID = {"conditions": [{"type": "SpecValid", "status": "False"}]}
OWN = "shop-default-pond"
RIVALS = {
    "came first and has not chosen yet": (rival(), None, OWN),
    "came later": (rival(version="10"), None, "shop"),
    "came later and has chosen": (rival(version="10", note="shop"), None, OWN),
    "has storage of its own": (rival(note="shop-default-rival"), None, "shop"),
    "waits in a queue": (rival(suspend=True), None, "shop"),
    "is invalid": (rival(status=INVALID), None, "shop"),
    "is suspended with its state": (rival(version="10", ran=True, suspend=True), None, OWN),
    "has run, and so have we": (rival(version="10", ran=True), RAN, "shop"),
    "has chosen, although we have run": (rival(version="10", note="shop"), RAN, OWN),
    "is new, and we have run": (rival(), RAN, "shop"),
    "is being erased": (rival(note="shop", deleted=[FINALIZER]), None, None),
    "is held by another's finalizer": (rival(note="shop", deleted=["theirs"]), None, "shop"),
}


@pytest.mark.parametrize(("other", "status", "expected"), RIVALS.values(), ids=RIVALS)
def test_the_choice_when_a_rival(other, status, expected):
    actions = decide(pond(status=status, **SHOP), storage_rivals=(other,))
    assert next((env(pod)[VARIABLE] for pod in created(actions, "Pod")[:1]), None) == expected
    assert warnings(actions) == (["StorageInUse"] if expected == OWN else [])


def test_the_choice_is_the_first_write_and_stops_the_head_if_it_fails():
    first, *_ = decide(pond(**SHOP))
    note = {"metadata": {"annotations": {keys.STORAGE: "default/pond:redis:shop"}}}
    assert (first.changes, first.lane, first.resource_version) == (note, "", "7")


def test_a_suspended_cluster_and_one_that_names_nothing_note_nothing():
    plain = pond(gcsFaultToleranceOptions=REDIS)
    for cluster, pods in ((pond(suspend=True, **SHOP), ()), (plain, ()), (plain, (head(plain),))):
        assert keys.STORAGE not in after(cluster, decide(cluster, *pods)).annotations


def test_workers_that_wait_for_their_head_keep_the_storage():
    cluster = pond(**SHOP)
    actions = decide(cluster, worker("a", cluster=cluster), storage_rivals=(rival(note="shop"),))
    assert env(created(actions, "Pod")[0])[VARIABLE] == "shop"


def test_a_head_that_is_about_to_be_collected_is_awaited_and_an_orphaned_one_is_not():
    collected = decide(pond(**SHOP), ownerless_heads=(head(rival()),))
    assert (created(collected, "Pod"), warnings(collected)) == ([], [])
    orphaned = decide(pond(**SHOP), ownerless_heads=(head(rival(), ownerReferences=None),))
    assert warnings(orphaned) == ["StorageInUse"]


def test_a_wait_for_a_head_ends_at_its_deadline():
    stray = head(rival(), ends_in=20)
    assert wakes(decide(pond(**SHOP), ownerless_heads=(stray,))) == [20]
    assert warnings(decide(pond(**SHOP), ownerless_heads=(head(rival(), ends_in=0),))) == ["StorageInUse"]


@pytest.mark.parametrize("path", ["metadata.uid", "metadata.labels['ray.io/cluster']"])
def test_a_variable_that_differs_by_itself_is_left_alone(path):
    fields = from_field(path)
    actions = decide(pond(**fields), storage_rivals=(rival(fields=fields),))
    assert env(created(actions, "Pod")[0])[VARIABLE] == {"fieldRef": {"fieldPath": path}}


def test_a_variable_that_repeats_the_annotation_shares_what_that_names():
    fields = from_field(f"metadata.annotations['{keys.STORAGE_NAMESPACE}']") | SHOP
    assert env(created(decide(pond(**fields), storage_rivals=(rival(),)), "Pod")[0])[VARIABLE] == OWN


LEAVING = rival(note="shop", deleted=[FINALIZER])
USERS = {
    "has chosen it": ({"storage_rivals": (rival(note="shop"),)}, "RayCluster rival"),
    "has run in it": ({"storage_rivals": (rival(ran=True),)}, "RayCluster rival"),
    "only waits for it": ({"storage_rivals": (rival(),)}, ""),
    "has its own": ({"storage_rivals": (rival(note="shop-default-rival"),)}, ""),
    "is being deleted too": ({"storage_rivals": (LEAVING,)}, ""),
    "still has its head": (
        {"storage_rivals": (LEAVING,), "other_heads": (head(LEAVING),)},
        "RayCluster rival",
    ),
    "has a dead head": ({"storage_rivals": (LEAVING,), "other_heads": (head(LEAVING, status=ended()),)}, ""),
    "has left its head behind": ({"ownerless_heads": (head(LEAVING),)}, "Pod head"),
    "has left a dead head": ({"ownerless_heads": (head(LEAVING, status=ended()),)}, ""),
    "has left a head of other storage": ({"ownerless_heads": (head(),)}, ""),
}


@pytest.mark.parametrize(("observed", "user"), USERS.values(), ids=USERS)
def test_keys_are_kept_for_a_cluster_that(observed, user):
    assert other_user(pond(**SHOP), ClusterState(now=NOW, **observed)) == user


def located(namespace, address, uid="", **spec):
    options = (
        {"redisAddress": address} if isinstance(address, str) else {"backend": "rocksdb", "storage": address}
    )
    return pond(metadata={"namespace": namespace, "uid": uid}, gcsFaultToleranceOptions=options, **spec)


PLACES = {
    "a Service, spelt out": (("a", "redis"), ("b", "rediss://:secret@redis.a.svc.cluster.local.:6379"), True),
    "the first of several": (("a", "redis.a:6379,other"), ("a", "redis"), True),
    "a host outside": (("a", "redis.example.com"), ("b", "redis.example.com:6379"), True),
    "an IPv6 address": (("a", "[2001:db8::1]:6379"), ("b", "[2001:db8::1]"), True),
    "each namespace's own": (("a", "redis"), ("b", "redis"), False),
    "another port": (("a", "redis:1"), ("a", "redis:2"), False),
    "a sidecar": (("a", "localhost"), ("a", "localhost"), False),
    "a variable, nearby": (("a", "$(REDIS)"), ("a", "redis"), True),
    "a malformed port, nearby": (("a", "redis"), ("a", "redis:x"), True),
    "unknown, and far": (("a", ""), ("b", ""), False),
    "one volume": (("a", {}), ("a", {}), True),
    "another folder of it": (("a", {"subPath": "x"}), ("a", {}), False),
    "another namespace's volume": (("a", {}), ("b", {}), False),
    "another backend": (("a", ""), ("a", {}), False),
}


@pytest.mark.parametrize(("ours", "theirs", "same"), PLACES.values(), ids=PLACES)
def test_where_a_name_means_the_same(ours, theirs, same):
    assert same_place(located(*ours), located(*theirs, "uid-rival")) is same


def test_a_cluster_is_no_rival_of_itself_nor_is_one_that_runs_elsewhere():
    elsewhere = located("a", "redis", "uid-rival", managedBy="kueue.x-k8s.io/multikueue")
    assert not any(same_place(located("a", "redis"), each) for each in (located("a", "redis"), elsewhere))


def test_a_cluster_whose_fault_tolerance_is_switched_off_keeps_the_note_of_its_storage():
    note = {keys.STORAGE: "default/pond:redis:shop-default-pond"}
    cluster = pond(metadata={"annotations": note})
    assert note.items() <= after(cluster, decide(cluster, head(cluster))).annotations.items()


@pytest.mark.parametrize("fields", [SHOP, by_annotation("shop")], ids=["the option", "the annotation"])
def test_a_fault_tolerant_head_says_so_in_its_annotation(fields):
    assert created(decide(pond(**fields)), "Pod")[0]["metadata"]["annotations"][keys.FAULT_TOLERANT] == "true"


def test_a_cluster_does_not_wait_for_a_leaving_holder_while_another_stays():
    staying = head(rival(), name="orphan", ownerReferences=None)
    actions = decide(pond(**SHOP), storage_rivals=(LEAVING,), ownerless_heads=(staying,))
    assert env(created(actions, "Pod")[0])[VARIABLE] == OWN


def test_a_leaving_clusters_worker_does_not_keep_its_keys():
    observed = ClusterState(now=NOW, storage_rivals=(LEAVING,), other_heads=(worker("a", cluster=LEAVING),))
    assert other_user(pond(**SHOP), observed) == ""


def test_the_warning_calls_a_claim_a_claim():
    rocks = {"gcsFaultToleranceOptions": {"backend": "rocksdb", "storage": {"claimName": "mine"}}}
    settings = Settings(gates=FeatureGates(gcs_fault_tolerance_embedded_storage=True))
    world = settled(named("first", rocks), named("second", rocks), settings=settings)
    [warning] = (each.message for each in world.events if each.reason == "StorageInUse")
    assert "claim mine" in warning
