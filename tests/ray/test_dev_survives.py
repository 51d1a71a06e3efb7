"""Nothing that happens to one namespace or pod ends `rayreconcile dev`."""

import pytest

from rayreconcile.testing.api import ApiError
from rayreconcile.testing.waiting import eventually

pytestmark = pytest.mark.without_ray

IDLE = {"containers": [{"name": "main", "image": "ignored", "command": ["sleep", "infinity"]}]}


def resource(kind, name, spec, version="v1"):
    return {
        "apiVersion": version,
        "kind": kind,
        "metadata": {"name": name, "labels": {"app": "a"}},
        "spec": spec,
    }


def test_a_namespace_is_deleted_with_its_pods_and_claims(api, namespace, wait_for_pod):
    doomed = f"{namespace}-doomed"
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": doomed}})
    eventually(lambda: api.get("ServiceAccount", "default", doomed))
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    api.create(resource("PersistentVolumeClaim", "data", claim), doomed)
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    quick = IDLE | {"terminationGracePeriodSeconds": 2}
    api.create(resource("Pod", "running", quick | {"volumes": volumes}), doomed)
    api.create(resource("Pod", "late", quick | {"schedulingGates": [{"name": "wait"}]}), doomed)
    eventually(lambda: api.get("Pod", "running", doomed)["status"]["phase"] == "Running")

    api.delete("Namespace", doomed)
    # The node may no longer bind it, like any pod that is made just as its namespace is deleted.
    api.patch("Pod", "late", doomed, {"spec": {"schedulingGates": None}})

    eventually(lambda: api.get("Namespace", doomed) is None)
    api.create(resource("Pod", "next", IDLE), namespace)
    wait_for_pod("next", "Ready")


def test_quotas_and_disruption_budgets_hold(api, namespace, toolbox):
    api.create(resource("ResourceQuota", "few", {"hard": {"pods": "1"}}), namespace)
    eventually(lambda: api.get("ResourceQuota", "few", namespace)["status"].get("used") == {"pods": "1"})
    with pytest.raises(ApiError, match="exceeded quota"):
        api.create(resource("Pod", "second", IDLE), namespace)

    api.create(
        resource("PodDisruptionBudget", "all", {"minAvailable": 1, "selector": {}}, "policy/v1"), namespace
    )
    eventually(lambda: api.get("PodDisruptionBudget", "all", namespace)["status"]["currentHealthy"] == 1)
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "toolbox"}}
    with pytest.raises(ApiError, match="disruption budget"):
        api.request("POST", api.path("Pod", "toolbox", namespace, "eviction"), eviction)


def test_a_pod_that_the_node_cannot_cope_with_fails_alone(dev, api, namespace, toolbox, wait_for_pod):
    item = {"path": "cpu", "resourceFieldRef": {"containerName": "absent", "resource": "limits.cpu"}}
    odd = IDLE["containers"][0] | {"name": "odd", "volumeMounts": [{"name": "v", "mountPath": "/v"}]}
    spec = {
        "containers": [*IDLE["containers"], odd],
        "volumes": [{"name": "v", "downwardAPI": {"items": [item]}}],
    }
    api.create(resource("Pod", "p", spec), namespace)

    status = wait_for_pod("p", "Failed")["status"]
    assert status["reason"] == "NodeError"
    assert "absent" in status["message"]
    api.delete("Pod", "p", namespace)
    eventually(lambda: api.get("Pod", "p", namespace) is None)
    assert dev.run(toolbox, "echo", "alive") == "alive\n"
