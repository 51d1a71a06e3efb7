"""Disruption budgets, under the real scheduler and disruption controller."""

import pytest

from rayreconcile.control_plane.api import KubectlError
from rayreconcile.reconcile import annotations as keys
from rayreconcile.testing.waiting import eventually
from tests.support.chart import CONFIG, documents
from tests.support.clusters import group
from tests.support.live_cluster import quiet
from tests.support.options import options

BOTH = options(disruption_budget="1", protect_head="true")


def allowed(api, namespace):
    """By group, as the disruption controller has worked it out for the budget's present spec."""
    return {
        each["metadata"]["labels"][keys.GROUP]: each["status"]["disruptionsAllowed"]
        for each in api.list("PodDisruptionBudget", namespace)
        if each["status"].get("observedGeneration") == each["metadata"]["generation"]
    }


def test_kubectl_drain_obeys_the_budgets(node_pool, operator, pond, api, namespace, writes):
    crowded, second, _ = node_pool.names
    api.kubectl("cordon", *node_pool.names[1:])
    operator()
    pond.start(group(replicas=3), metadata=BOTH)
    eventually(lambda: allowed(api, namespace) == {"headgroup": 0, "small": 1})
    head, workers = pond.uids("head"), pond.uids("worker")

    with pytest.raises(KubectlError, match="disruption budget"):  # The replacement finds no node.
        node_pool.drain(crowded, "--timeout=2s")
    assert (pond.uids("head"), len(pond.uids("worker") & workers)) == (head, 2)

    api.kubectl("uncordon", second)
    pond.expect(readyWorkerReplicas=3)
    pond.set_group(replicas=4)
    pond.patch({"metadata": options(disruption_budget="50%")})
    pond.expect(readyWorkerReplicas=4)
    eventually(lambda: allowed(api, namespace) == {"headgroup": 0, "small": 2})
    node_pool.drain(crowded, "--pod-selector=ray.io/node-type=worker")
    assert (pond.uids("head"), pond.uids("worker") & workers) == (head, set())

    pond.patch({"metadata": options(protect_head=None)})
    eventually(lambda: allowed(api, namespace).keys() == {"small"})
    node_pool.drain(crowded)
    assert pond.uids("head") != head
    verbs = [each.verb for each in writes() if each.resource == "poddisruptionbudgets"]
    assert [verb for verb in verbs if verb != "patch"] == ["create", "create", "delete"]
    assert verbs.count("patch") <= 2


def test_under_kuberays_role_the_status_says_what_is_missing(
    api, control_plane, namespace, operator, pond, writes
):
    (shipped,) = documents((CONFIG / "rbac/role.yaml").read_text())
    role = shipped | {"kind": "Role"}
    name = role["metadata"]["name"]
    api.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name}}, namespace)
    api.apply(
        role | {"rules": [each for each in role["rules"] if each["apiGroups"] != ["policy"]]}, namespace
    )
    api.kubectl(
        "create",
        "rolebinding",
        name,
        "-n",
        namespace,
        f"--role={name}",
        f"--serviceaccount={namespace}:{name}",
    )
    operator(f"--kubeconfig={control_plane.service_account_kubeconfig(name, namespace)}")

    pond.start(metadata=BOTH)
    said = pond.expect_condition("EvictionsLimited", "False", reason="BudgetsRefused")
    assert 'cannot list resource "poddisruptionbudgets"' in said["message"]
    pond.expect_condition("Ready", "True")
    assert pond.pods("head")[0]["metadata"]["annotations"][keys.SAFE_TO_EVICT] == "false"
    assert [each for each in quiet(writes, seconds=1) if each.code == 403] == []

    api.apply(role, namespace)
    pond.expect_condition("EvictionsLimited", "True")
    assert len(api.list("PodDisruptionBudget", namespace)) == 2
