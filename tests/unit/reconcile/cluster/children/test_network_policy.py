from functools import partial

import pytest

from rayreconcile.actions import Create, Delete
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile.runtime.requests import merged
from rayreconcile_api.security import NetworkPolicy
from tests.support import clusters
from tests.support.clusters import (
    after,
    at,
    created,
    group,
    head,
    patches,
    pod_changes,
    pond,
    stored,
    wakes,
    warnings,
    worker,
)

decide = partial(clusters.decide, settings=Settings(gates=FeatureGates(ray_cluster_network_policy=True)))
PEERS = [{"podSelector": {"matchLabels": {"ray.io/cluster": "pond"}}}]
JOB = {"apiVersion": "ray.io/v1", "kind": "RayJob", "name": "tally", "uid": "job", "controller": True}


def port(number):
    return {"ports": [{"port": number}]}


def specs(cluster):
    return {each["metadata"]["name"]: each["spec"] for each in created(decide(cluster), "NetworkPolicy")}


def policies(cluster, **changes_to_head):
    first, *others = created(decide(cluster), "NetworkPolicy")
    return stored(NetworkPolicy, first, **changes_to_head), *(stored(NetworkPolicy, each) for each in others)


def test_policies_precede_the_pods_and_their_refusal_stops_them():
    creates = [each for each in decide(pond(networkPolicy={})) if isinstance(each, Create)]
    assert [each.subject for each in creates] == [*["NetworkPolicy"] * 2, "HeadPod", *["WorkerPod"] * 2]
    assert [(each.target.name, each.lane) for each in creates[:2]] == [
        ("pond-head", ""),
        ("pond-workers-small", ""),
    ]
    for policy, pod in zip(creates[:2], creates[2:4], strict=True):
        labels = pod.manifest["metadata"]["labels"]
        assert policy.manifest["spec"]["podSelector"]["matchLabels"].items() <= labels.items()
        assert policy.manifest["metadata"]["labels"].items() <= labels.items()


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (
            "DenyAll",
            {"policyTypes": ["Ingress", "Egress"], "ingress": [{"from": PEERS}], "egress": [{"to": PEERS}]},
        ),
        ("DenyAllIngress", {"policyTypes": ["Ingress"], "ingress": [{"from": PEERS}]}),
        ("DenyAllEgress", {"policyTypes": ["Egress"], "egress": [{"to": PEERS}]}),
    ],
)
def test_mode(mode, expected):
    selector = {"podSelector": {"matchLabels": {"ray.io/cluster": "pond", "ray.io/node-type": "head"}}}
    assert specs(pond(networkPolicy={"mode": mode}))["pond-head"] == selector | expected


def test_the_users_rules_come_last_and_a_groups_own_replace_the_workers():
    options = {
        "head": {"ingressRules": [port(1)]},
        "worker": {"ingressRules": [port(2)], "egressRules": [port(3)]},
        "workerGroups": [{"groupName": "own", "egressRules": [port(4)]}],
    }
    made = specs(pond(group(), group("own"), networkPolicy=options))
    assert {name: (spec["ingress"][1:], spec["egress"][1:]) for name, spec in made.items()} == {
        "pond-head": ([port(1)], []),
        "pond-workers-small": ([port(2)], [port(3)]),
        "pond-workers-own": ([], [port(4)]),
    }


@pytest.mark.parametrize(
    ("owner", "mode", "parameters", "opened"),
    [
        (JOB, "K8sJobMode", {}, 8265),
        (JOB, "K8sJobMode", {"dashboard-port": "9000"}, 9000),
        (JOB, "HTTPMode", {}, None),
        (JOB | {"controller": False}, "K8sJobMode", {}, None),
        (JOB | {"apiVersion": "example.com/v1"}, "K8sJobMode", {}, None),
    ],
)
def test_the_head_admits_its_jobs_submitter(owner, mode, parameters, opened):
    metadata = {"ownerReferences": [owner], "labels": {"ray.io/job-submission-mode": mode}}
    made = specs(pond(networkPolicy={}, metadata=metadata, head={"rayStartParams": parameters}))
    origin = {"ray.io/originated-from-crd": "RayJob", "ray.io/originated-from-cr-name": "tally"}
    rule = {
        "from": [{"podSelector": {"matchLabels": origin}}],
        "ports": [{"protocol": "TCP", "port": opened}],
    }
    assert made["pond-head"]["ingress"][1:] == ([rule] if opened else [])
    assert made["pond-workers-small"]["ingress"][1:] == []


DIFFERENCES = {
    "TCP is the default": (port(1), {"ports": [{"port": 1, "protocol": "TCP"}]}, False),
    "UDP is not": (port(1), {"ports": [{"port": 1, "protocol": "UDP"}]}, True),
    "empty lists are dropped": ({"from": [], "ports": []}, {}, False),
    "so are empty labels": (
        {"from": [{"podSelector": {"matchLabels": {}}}]},
        {"from": [{"podSelector": {}}]},
        False,
    ),
    "an empty selector counts": (
        {"from": [{"podSelector": {}}]},
        {"from": [{"podSelector": {}, "namespaceSelector": {}}]},
        True,
    ),
    "so does an empty label": (
        {"from": [{"podSelector": {"matchLabels": {"a": ""}}}]},
        {"from": [{"podSelector": {}}]},
        True,
    ),
}


@pytest.mark.parametrize(("rule", "live", "differs"), DIFFERENCES.values(), ids=DIFFERENCES)
def test_only_a_real_difference_is_written(rule, live, differs):
    cluster = pond(networkPolicy={"head": {"ingressRules": [rule]}})
    existing = policies(cluster, spec={"ingress": [{"from": PEERS}, live]})
    assert len(patches(decide(cluster, policies=existing), "NetworkPolicy")) == differs


def test_drift_is_undone_whole():
    cluster = pond(networkPolicy={"mode": "DenyAllIngress"})
    drift = {
        "egress": [{}],
        "podSelector": {"matchLabels": {"extra": "x"}, "matchExpressions": [{"key": "k"}]},
    }
    existing = policies(cluster, spec=drift, metadata={"labels": {"ray.io/group": None}})
    (patch,) = patches(decide(cluster, policies=existing), "NetworkPolicy")
    assert merged(existing[0].spec, patch["spec"]) == specs(cluster)["pond-head"]
    assert patch["metadata"]["labels"]["ray.io/group"] == "headgroup"


TWO_GROUPS = pond(group(), group("spare"), networkPolicy={})
REMOVALS = {
    "its pods run": (pond(networkPolicy={}), [worker("a", cluster=TWO_GROUPS, of=1)], []),
    "its pods are ending": (pond(networkPolicy={}), [worker("a", cluster=TWO_GROUPS, of=1, ends_in=9)], []),
    "its pods are gone": (pond(networkPolicy={}), [worker("a")], ["pond-workers-spare"]),
    "isolation is off": (pond(), [head()], ["pond-head", "pond-workers-small", "pond-workers-spare"]),
}


@pytest.mark.parametrize(("cluster", "pods", "expected"), REMOVALS.values(), ids=REMOVALS)
def test_a_removed_groups_policy_outlasts_its_pods(cluster, pods, expected):
    deletes = [
        each for each in decide(cluster, *pods, policies=policies(TWO_GROUPS)) if isinstance(each, Delete)
    ]
    assert [each.target.name for each in deletes if each.subject == "NetworkPolicy"] == expected


@pytest.mark.parametrize("owners", [None, [JOB]])
def test_anothers_policy_is_left_alone_and_no_pod_starts_unprotected(owners):
    cluster = pond(networkPolicy={})
    actions = decide(
        cluster, policies=policies(cluster, metadata={"ownerReferences": owners}, spec={"egress": []})
    )
    assert (pod_changes(actions), patches(actions, "NetworkPolicy")) == ([], [])
    assert (warnings(actions), wakes(actions)) == (["NetworkPolicyNameCollision"], [5])
    assert "pond-head" in after(cluster, actions).status.reason


def test_a_policy_that_is_being_deleted_holds_pods_back():
    cluster = pond(networkPolicy={})
    assert not pod_changes(decide(cluster, policies=policies(cluster, metadata={"deletionTimestamp": at(0)})))


def test_a_suspended_cluster_has_its_policies():
    assert list(specs(pond(networkPolicy={}, suspend=True))) == ["pond-head", "pond-workers-small"]


ISOLATED = pond(networkPolicy={})
DRIFT = {
    "a lost label": {"metadata": {"labels": {"ray.io/cluster": None}}},
    "a lost selector": {"spec": {"podSelector": None}},
}


@pytest.mark.parametrize("changes", DRIFT.values(), ids=DRIFT)
def test_what_was_taken_from_a_policy_is_restored(changes):
    [patch] = patches(decide(ISOLATED, policies=policies(ISOLATED, **changes)), "NetworkPolicy")
    assert patch["metadata"]["labels"]["ray.io/cluster"] == "pond"
    assert patch["spec"]["podSelector"] == specs(ISOLATED)["pond-head"]["podSelector"]


def test_a_policy_is_deleted_once():
    actions = decide(pond(), policies=policies(ISOLATED, metadata={"deletionTimestamp": at(0)}))
    assert [each.target.name for each in actions if isinstance(each, Delete)] == ["pond-workers-small"]


def test_only_a_rayjob_has_a_submitter_to_admit():
    labels = {"ray.io/job-submission-mode": "K8sJobMode"}
    metadata = {"labels": labels, "ownerReferences": [JOB | {"kind": "RayService"}]}
    assert specs(pond(metadata=metadata, networkPolicy={}))["pond-head"]["ingress"] == [{"from": PEERS}]
