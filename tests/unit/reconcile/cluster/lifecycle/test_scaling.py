from collections import Counter
from dataclasses import replace

import pytest

from rayreconcile.actions import Create, Delete, Failure, Log
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.scaling import PODS_OF_ALL_GROUPS
from rayreconcile.reconcile.cluster.lifecycle.workers import PODS_PER_PASS
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile_api.kubernetes import Pod
from tests.support.clusters import (
    at,
    created,
    decide,
    ended,
    group,
    head,
    patches,
    pod_changes,
    pond,
    wakes,
    warnings,
    worker,
)

A, B, C = worker("a", 0), worker("b", 1), worker("c", 2)
PENDING = {"phase": "Pending"}
FORMER_POND = [pond(metadata={"uid": "uid-former"}).as_owner()]


def doomed(*names, **fields):
    return pond(group(scaleStrategy={"workersToDelete": list(names)}, **fields))


GROUPS = {
    "a full group is left alone": (pond(), [A, B], []),
    "a missing worker is created": (pond(), [A], ["+small"]),
    "a failed worker is replaced": (pond(), [A, worker("b", status=ended())], ["-b", "+small"]),
    "so is one that succeeded": (pond(), [A, worker("b", status={"phase": "Succeeded"})], ["-b", "+small"]),
    "and one whose Ray ended for good": (
        pond(),
        [A, worker("b", status=ended(phase="Running"), restart_policy="Never")],
        ["-b", "+small"],
    ),
    "the kubelet restarts a crashed one": (pond(), [A, worker("b", status=ended(phase="Running"))], []),
    "a terminating worker is replaced at once": (pond(), [A, worker("b", ends_in=30)], ["+small"]),
    "and is no reason to delete another": (pond(group(replicas=1)), [A, worker("b", ends_in=30)], []),
    "the highest index goes first": (pond(), [A, C, B], ["-c"]),
    "but an unready worker before it": (pond(), [worker("a", status=PENDING), B, C], ["-a"]),
    "replicas is raised to the minimum": (pond(group(replicas=0, minReplicas=3)), [A, B], ["+small"]),
    "and lowered to the maximum": (pond(group(replicas=9, maxReplicas=2)), [A, B], []),
    "negative replicas mean none": (pond(group(replicas=-3)), [A], ["-a"]),
    "a named worker goes": (doomed("a", replicas=1), [A, B], ["-a"]),
    "and is replaced unless replicas fell": (doomed("a"), [A, B], ["-a", "+small"]),
    "a stale name costs nothing": (doomed("gone"), [A, B], []),
    "the head cannot be named": (doomed("head"), [A, B], []),
    "nor a stranger's pod": (doomed("guest"), [A, B, worker("guest", ownerReferences=None)], []),
    "a predecessor's worker does not count": (
        pond(),
        [A, worker("old", ownerReferences=FORMER_POND)],
        ["+small"],
    ),
    "a suspended group is emptied": (pond(group(suspend=True)), [A, B], ["-a", "-b"]),
    "a removed group's pods go": (pond(group("other", replicas=0)), [A, B], ["-a", "-b"]),
    "no hosts mean no pods": (pond(group(numOfHosts=0)), [A], ["-a"]),
    "pods without index labels count": (pond(), [A, worker("b", labels={keys.REPLICA_INDEX: None})], []),
}


@pytest.mark.parametrize(("cluster", "pods", "expected"), GROUPS.values(), ids=GROUPS)
def test_single_host_group(cluster, pods, expected):
    assert pod_changes(decide(cluster, head(), *pods)) == expected


@pytest.mark.parametrize(("random_delete", "expected"), [(False, []), (True, ["-c"])])
def test_with_autoscaling_ray_chooses_what_goes(random_delete, expected):
    cluster, settings = pond(enableInTreeAutoscaling=True), Settings(random_pod_delete=random_delete)
    assert pod_changes(decide(cluster, head(), A, B, C, settings=settings)) == expected


def host(replica, index, position, **fields):
    labels = {keys.REPLICA_NAME: replica, keys.HOST_INDEX: str(position)}
    return worker(f"{replica}{position}", index, labels=labels, **fields)


def slices(replicas=1, **fields):
    return pond(group(replicas=replicas, numOfHosts=2, **fields))


X, Y = [host("x", 0, 0), host("x", 0, 1)], [host("y", 1, 0), host("y", 1, 1)]
UNINDEXED = [worker(name, labels={keys.REPLICA_INDEX: None}) for name in "pq"]
SLICES = {
    "whole replicas are left alone": (slices(2), X + Y, []),
    "a replica is made whole": (slices(2), X, ["+small", "+small"]),
    "surplus goes by the replica": (slices(), X + Y, ["-y0", "-y1"]),
    "one failed host takes its replica": (
        slices(),
        [X[0], host("x", 0, 1, status=ended())],
        ["-x0", "-x1", "+small", "+small"],
    ),
    "so does a lost one": (slices(), X[:1], ["-x0", "+small", "+small"]),
    "and a named one": (slices(scaleStrategy={"workersToDelete": ["x1"]}), X + Y, ["-x0", "-x1"]),
    "former single hosts are not stranded": (slices(), [A], ["-a", "+small", "+small"]),
    "pods from before indexing are kept": (slices(), UNINDEXED, []),
}


@pytest.mark.parametrize(("cluster", "pods", "expected"), SLICES.values(), ids=SLICES)
def test_multi_host_group(cluster, pods, expected):
    assert pod_changes(decide(cluster, head(), *pods)) == expected


def labels_of(actions, *keys):
    return [tuple(pod["metadata"]["labels"].get(key) for key in keys) for pod in created(actions, "Pod")]


def test_a_half_created_replica_is_completed():
    refusal = Failure(created_action(decide(slices(), head())), "exceeded quota", 403)
    actions = decide(slices(), head(), X[0], failures=(refusal,))
    assert pod_changes(actions) == ["+small"]
    assert labels_of(actions, keys.REPLICA_NAME, keys.REPLICA_INDEX, keys.HOST_INDEX) == [("x", "0", "1")]


def created_action(actions):
    return next(each for each in actions if isinstance(each, Create) and each.resource == Pod.resource)


def test_new_workers_take_the_lowest_free_indexes():
    assert labels_of(decide(pond(group(replicas=3)), head(), B), keys.REPLICA_INDEX) == [("0",), ("2",)]
    actions = decide(slices(2), head(), *Y)
    assert labels_of(actions, keys.REPLICA_INDEX, keys.HOST_INDEX) == [("0", "0"), ("0", "1")]
    assert len(set(labels_of(actions, keys.REPLICA_NAME))) == 1


def test_without_the_indexing_gate_hosts_are_plain_pods():
    settings = Settings(gates=FeatureGates(ray_multi_host_indexing=False))
    assert labels_of(decide(slices(), head(), settings=settings), keys.REPLICA_INDEX) == [(None,), (None,)]


def test_a_huge_group_grows_in_batches_of_whole_replicas():
    cluster = pond(group(replicas=5000, maxReplicas=5000, numOfHosts=4))
    assert len(created(decide(cluster, head()), "Pod")) == PODS_PER_PASS // 4 * 4


@pytest.mark.parametrize("size", [{"replicas": 50}, {"replicas": 1, "numOfHosts": 50}])
def test_a_pass_serves_only_some_of_many_groups_unless_those_are_refused(size):
    def groups_served(actions):
        return Counter(pod["metadata"]["labels"][keys.GROUP] for pod in created(actions, "Pod"))

    cluster = pond(*(group(f"g{n}", maxReplicas=50, **size) for n in range(30)))
    actions = decide(cluster, head())
    first = {f"g{n}": 50 for n in range(PODS_OF_ALL_GROUPS // 50)}
    assert groups_served(actions) == first
    creates = (each for each in actions if isinstance(each, Create) and each.resource == Pod.resource)
    refusal = Failure(next(creates), "exceeded quota", 403)
    rest = {f"g{n}": size.get("numOfHosts", 1) for n in range(len(first), 30)}
    assert groups_served(decide(cluster, head(), failures=(refusal,))) == first | rest


def test_names_follow_the_seed():
    def names(seed, *pods):
        return [pod["metadata"]["name"] for pod in created(decide(pond(), head(), *pods, seed=seed), "Pod")]

    first, second = names(1)
    assert first.startswith("pond-small-worker-")
    assert names(1) == [first, second]
    assert names(1, worker(first)) == [second]
    assert not {first, second} & set(names(2))


def test_deletes_carry_the_uid_and_groups_do_not_share_a_lane():
    actions = decide(pond(group(replicas=0), group("spare")), head(), A)
    [delete] = [each for each in actions if isinstance(each, Delete)]
    assert delete.target.uid == "uid-a"
    assert "" != delete.lane != created_action(actions).lane != ""


REDIS = pond(gcsFaultToleranceOptions={})
SCALED = pond(enableInTreeAutoscaling=True)
NO_AUTOSCALER = {"status": ended("autoscaler", phase="Running"), "restart_policy": "Never"}
ONE_SHOT = {"metadata": {"annotations": {"ray.io/disable-provisioned-head-restart": "true"}}}
PROVISIONED = {"conditions": [{"type": "RayClusterProvisioned", "status": "True"}]}
HEADS = {
    "a missing head is created": (pond(), [], ["+headgroup"]),
    "a failed head is replaced": (pond(), [head(status=ended())], ["-head", "+headgroup"]),
    "of two heads the ready one stays": (pond(), [head(status=PENDING), head(name="z", age=1)], ["-head"]),
    "or else the older": (pond(), [head(name="z"), head(age=1)], ["-head"]),
    "a terminating head is waited for": (pond(), [head(ends_in=30)], []),
    "but not beyond its grace period": (pond(), [head(ends_in=-1)], ["+headgroup"]),
    "unless it shares storage": (REDIS, [head(ends_in=-1)], []),
    "a dead one is not waited for": (REDIS, [head(ends_in=30, status=ended())], ["+headgroup"]),
    "a predecessor's head is waited for": (pond(), [head(ownerReferences=FORMER_POND)], []),
    "a one-shot head is made": (pond(**ONE_SHOT), [], ["+headgroup"]),
    "but not made again": (pond(**ONE_SHOT, status=PROVISIONED), [], []),
    "work is not lost for the autoscaler's sake": (SCALED, [head(SCALED, **NO_AUTOSCALER)], []),
    "a fault-tolerant head is replaced for it": (
        pond(enableInTreeAutoscaling=True, gcsFaultToleranceOptions={}),
        [head(SCALED, **NO_AUTOSCALER)],
        ["-head"],
    ),
}


@pytest.mark.parametrize(("cluster", "heads", "expected"), HEADS.values(), ids=HEADS)
def test_head(cluster, heads, expected):
    assert pod_changes(decide(cluster, *heads, A, B)) == expected


def test_workers_wait_for_a_terminating_head_too():
    actions = decide(pond(), head(ends_in=30))
    assert (pod_changes(actions), wakes(actions)) == ([], [30])


def test_an_ended_autoscaler_is_reported():
    assert warnings(decide(SCALED, head(SCALED, **NO_AUTOSCALER))) == ["AutoscalerEnded"]


def test_a_fixed_head_name_is_reused_only_once_it_is_free():
    settings = Settings(deterministic_head_pod_name=True)
    failed = head(name="pond-head", status=ended())
    assert pod_changes(decide(pond(), failed, A, B, settings=settings)) == ["-pond-head"]
    [pod] = created(decide(pond(), A, B, settings=settings), "Pod")
    assert pod["metadata"]["name"] == "pond-head"


def test_pods_that_outlived_their_cluster_object_are_adopted():
    restored = pond(metadata={"creationTimestamp": at(-10)})
    actions = decide(restored, head(ownerReferences=None), worker("a", ownerReferences=None))
    assert patches(actions, "Pod") == [{"metadata": {"ownerReferences": [restored.as_owner()]}}] * 2
    assert pod_changes(actions) == []


@pytest.mark.parametrize("manager", ["kueue.x-k8s.io/multikueue", "example.com/other", ""])
@pytest.mark.parametrize("fields", [{}, {"suspend": True}, {"metadata": {"deletionTimestamp": at(0)}}])
def test_another_manager_gets_one_log_line_and_nothing_else(manager, fields):
    [action] = decide(pond(group(replicas=None, minReplicas=9), managedBy=manager, **fields), A)
    assert replace(action, message="") == Log("")


def test_our_own_manager_name_is_reconciled():
    assert pod_changes(decide(pond(managedBy="ray.io/kuberay-operator"), A, B)) == ["+headgroup"]


def test_a_new_head_waits_for_no_worker_and_for_no_head_whose_time_is_up():
    for leaving in (worker("a", ends_in=30), head(ends_in=0)):
        assert "+headgroup" in pod_changes(decide(pond(), leaving))


def test_a_users_container_named_autoscaler_does_not_cost_the_head():
    assert pod_changes(decide(REDIS, head(REDIS, **NO_AUTOSCALER), A, B)) == []


def test_among_equals_the_highest_index_goes_whatever_its_age():
    assert pod_changes(decide(pond(), head(), worker("a", 2, age=9999), B, worker("c", 0))) == ["-a"]


def test_a_single_host_has_an_index_and_no_replica_name():
    actions = decide(pond(), head(), A)
    assert labels_of(actions, keys.REPLICA_INDEX, keys.REPLICA_NAME, keys.HOST_INDEX) == [("1", None, None)]


def test_pods_beside_unindexed_hosts_get_no_index():
    assert labels_of(decide(slices(), head(), UNINDEXED[0]), keys.REPLICA_INDEX) == [(None,)]


def test_the_hosts_of_a_former_replica_serve_as_single_hosts():
    assert pod_changes(decide(pond(), head(), *X)) == []


@pytest.mark.parametrize("pods", [[A], [*X, host("x", 0, 2)]], ids=["no replica name", "too many hosts"])
def test_a_refusal_excuses_only_a_replica_that_can_be_completed(pods):
    refusal = Failure(created_action(decide(slices(), head())), "no quota", 403)
    changes = pod_changes(decide(slices(), head(), *pods, failures=(refusal,)))
    assert changes == [*(f"-{pod.name}" for pod in pods), "+small", "+small"]
