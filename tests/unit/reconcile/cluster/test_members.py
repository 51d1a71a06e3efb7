"""Whose a pod is, and what its status says of its health."""

import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.health import failed_in_init, is_dead, obstacle
from rayreconcile.reconcile.cluster.members import group_of, members
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Pod
from tests.support.clusters import ended, head, pond, worker

ORPHAN = {"ownerReferences": None, "age": 7201}
FORMER_POND = [pond(metadata={"uid": "uid-former"}).as_owner()]
STRANGER = [pond(metadata={"name": "lake", "uid": "uid-lake"}).as_owner()]
ROLES = {
    "its head": (head(), "heads"),
    "its worker": (worker("a"), "workers"),
    "one that is being deleted": (worker("a", ends_in=5), "leaving"),
    "a deleted namesake's": (worker("a", ownerReferences=FORMER_POND), "leaving"),
    "a pod that is no Ray node": (worker("a", labels={keys.NODE_TYPE: "redis-cleanup"}), None),
    "another's head": (head(ownerReferences=STRANGER), None),
    "another's that is being deleted": (worker("a", ownerReferences=STRANGER, ends_in=5), None),
    "an orphan from before the cluster": (worker("a", **ORPHAN), "orphans"),
    "not one as old as the cluster": (worker("a", **ORPHAN | {"age": 7200}), None),
    "nor one that is being deleted": (worker("a", ends_in=5, **ORPHAN), None),
    "nor one that only bears the cluster's name": (
        worker("a", labels={keys.IS_RAY_NODE: None}, **ORPHAN),
        None,
    ),
}


@pytest.mark.parametrize(("pod", "role"), ROLES.values(), ids=ROLES)
def test_a_pod_has_at_most_one_role(pod, role):
    assert [name for name, pods in vars(members(pond(), [pod])).items() if pods] == ([role] if role else [])


def test_without_both_ages_nothing_is_adopted():
    orphan = worker("a", **ORPHAN)
    ageless = Pod.model_validate(merged(orphan.to_wire(), {"metadata": {"creationTimestamp": None}}))
    assert members(pond(), [ageless]).orphans == []
    assert members(pond(metadata={"creationTimestamp": None}), [orphan]).orphans == []


def test_a_head_is_in_the_heads_group_whatever_its_label_says():
    assert group_of(head(labels={keys.GROUP: "small"})) == "headgroup"


def waiting(reason, name="ray", **fields):
    return {"name": name, "state": {"waiting": {"reason": reason, "message": "why"}}, **fields}


def scheduled(status, **fields):
    return {"conditions": [{"type": "PodScheduled", "status": status, **fields}]}


BLOCKED = ended("fetch", init=True)
STARTS = {
    "an init container failed": (BLOCKED | {"containerStatuses": [waiting("PodInitializing")]}, True),
    "and the next never ran": (
        BLOCKED | {"initContainerStatuses": [waiting("", "next"), *BLOCKED["initContainerStatuses"]]},
        True,
    ),
    "the kubelet is still trying": (BLOCKED | {"phase": "Pending"}, False),
    "it succeeded": (ended("fetch", 0, init=True), False),
    "Ray ran before": (
        BLOCKED | {"containerStatuses": [waiting("", lastState={"terminated": {"exitCode": 1}})]},
        False,
    ),
}


@pytest.mark.parametrize(("status", "expected"), STARTS.values(), ids=STARTS)
def test_only_a_failed_init_container_proves_that_ray_failed_in_init(status, expected):
    assert failed_in_init(head(status=status)) is expected


OBSTACLES = {
    "an ordinary start": ({"containerStatuses": [waiting("ContainerCreating")]} | scheduled("True"), None),
    "an image that cannot be pulled": (
        {"containerStatuses": [waiting("ErrImagePull")]},
        ("ErrImagePull", "why"),
    ),
    "a gate": (scheduled("False", reason="SchedulingGated", message="why"), ("SchedulingGated", "why")),
    "no node": (scheduled("False", message="why"), ("Unschedulable", "why")),
    "an eviction": (ended() | {"reason": "Evicted", "message": "why"}, ("PodFailed", "Evicted: why")),
    "a crash": (ended(exit_code=3), ("PodFailed", "container ray ended with exit code 3")),
    "a clean exit is Ray's, and not its init container's": (
        ended("fetch", 0, init=True) | ended(exit_code=0, phase="Succeeded"),
        ("PodFailed", "container ray ended with exit code 0"),
    ),
}


@pytest.mark.parametrize(("status", "expected"), OBSTACLES.values(), ids=OBSTACLES)
def test_what_holds_a_pod_up(status, expected):
    found = obstacle(head(status=status))
    assert (found and found[0]) == (expected and expected[0])
    assert expected is None or found[1].endswith(expected[1])


def test_a_pod_is_not_dead_while_its_node_has_yet_to_say_so():
    assert not is_dead(head(status=ended(phase="Pending"), restart_policy="Never"))
