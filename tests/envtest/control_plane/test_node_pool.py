"""What `node_pool` does by itself. The operator meets it in operator/test_lost_nodes.py."""

import pytest

from rayreconcile.control_plane.api import KubectlError
from rayreconcile.testing.api import ApiError
from rayreconcile.testing.waiting import consistently, eventually


def resource(kind, name, spec, version="v1"):
    return {
        "apiVersion": version,
        "kind": kind,
        "metadata": {"name": name, "labels": {"app": "a"}},
        "spec": spec,
    }


def pod(name="p", **spec):
    return resource("Pod", name, {"containers": [{"name": "main", "image": "none"}], **spec})


@pytest.fixture
def conditions(api, namespace):
    def of_pod():
        found = api.get("Pod", "p", namespace)["status"].get("conditions", [])
        return {each["type"]: each["status"] for each in found}

    return of_pod


@pytest.fixture
def host(api, namespace, node_pool, conditions):
    """The node of a ready pod."""
    api.create(pod(), namespace)
    eventually(lambda: conditions().get("Ready") == "True")
    return api.get("Pod", "p", namespace)["spec"]["nodeName"]


def test_a_pod_outlasts_a_short_loss_of_its_node_but_not_a_long_one(
    api, namespace, node_pool, conditions, host
):
    node_pool.lose(host, toleration_seconds=300)
    eventually(lambda: conditions()["Ready"] == "False")
    assert conditions()["ContainersReady"] == "True"
    node_pool.restore(host)
    eventually(lambda: conditions()["Ready"] == "True")

    node_pool.lose(host)
    eventually(lambda: "deletionTimestamp" in api.get("Pod", "p", namespace)["metadata"])
    consistently(lambda: conditions()["DisruptionTarget"] == "True", seconds=0.5)
    node_pool.restore(host)
    eventually(lambda: api.get("Pod", "p", namespace) is None)


def test_budgets_quotas_and_claims_are_kept_in_this_namespace_alone(api, namespace, node_pool, host):
    other = f"{namespace}-other"
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": other}})
    api.create(pod(), other)
    for each in (other, namespace):
        api.create(resource("ResourceQuota", "few", {"hard": {"pods": "1"}}), each)
    eventually(lambda: api.get("ResourceQuota", "few", namespace)["status"].get("used") == {"pods": "1"})
    with pytest.raises(ApiError, match="exceeded quota"):
        api.create(pod("second"), namespace)

    budget = {"minAvailable": 1, "selector": {"matchLabels": {"app": "a"}}}
    api.create(resource("PodDisruptionBudget", "all", budget, "policy/v1"), namespace)
    eventually(lambda: api.get("PodDisruptionBudget", "all", namespace)["status"]["currentHealthy"] == 1)
    with pytest.raises(KubectlError, match="disruption budget"):
        node_pool.drain(host, "--force", "--timeout=1s")

    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    api.create(resource("PersistentVolumeClaim", "data", claim), namespace)
    assert api.delete("PersistentVolumeClaim", "data", namespace)["metadata"]["finalizers"]
    eventually(lambda: api.get("PersistentVolumeClaim", "data", namespace) is None)

    assert api.get("ResourceQuota", "few", other)["status"] == {}
    assert api.get("Pod", "p", other)["spec"].get("nodeName") not in node_pool.names
    assert "Unknown" not in {each["status"] for each in api.get("Node", "simulated")["status"]["conditions"]}
