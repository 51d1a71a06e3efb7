"""The RayService `greeter`, and the edits that tests make to it."""

from rayreconcile.reconcile.service.clusters.edits import create_cluster
from rayreconcile.reconcile.service.state import ClusterView
from rayreconcile.runtime.requests import merged
from rayreconcile_api.v1 import RayCluster, RayService
from tests.support.clusters import pond_manifest, stored, template

CONFIG = 'applications:\n  - {name: hello, import_path: "hello:app"}\n'
NEW_CONFIG = CONFIG.replace("hello:app", "hello:better")
DUPLICATES = "applications: [{name: twin, import_path: 'a:b'}, {name: twin, import_path: 'a:c'}]"
"""A config that Ray rejects."""


def greeter_manifest(*groups, metadata=None, cluster=None, **spec):
    usual = {"serveConfigV2": CONFIG, "rayClusterConfig": pond_manifest(*groups, **cluster or {})["spec"]}
    return {
        "apiVersion": "ray.io/v1",
        "kind": "RayService",
        "metadata": {"name": "greeter", **(metadata or {})},
        "spec": merged(usual, spec),
    }


def greeter(*groups, status=None, **fields):
    """The service as the server would hold it."""
    return stored(RayService, greeter_manifest(*groups, **fields), metadata={"generation": 1}, status=status)


def view(name="old", service=None, **changes):
    """The cluster that the service would make, with no pod and no answer yet."""
    manifest = create_cluster(service or greeter(), name, grown_by_autoscaler=False).manifest
    return ClusterView(stored(RayCluster, manifest, **changes))


def image(tag):
    """The fields of a spec that call for a new cluster."""
    return {"rayClusterConfig": {"headGroupSpec": {"template": template(image=f"ray:{tag}")}}}


def in_steps(surge=50, step=25, interval=10):
    options = {"maxSurgePercent": surge, "stepSizePercent": step, "intervalSeconds": interval}
    strategy = {
        "type": "NewClusterWithIncrementalUpgrade",
        "clusterUpgradeOptions": options | {"gatewayClassName": "any"},
    }
    return {"upgradeStrategy": strategy, "rayClusterConfig": {"enableInTreeAutoscaling": True}}


def accepted(resource):
    """The status that a gateway controller gives a Gateway or an HTTPRoute."""

    def true(*types):
        since = {
            "lastTransitionTime": "2030-01-01T00:00:00Z",
            "observedGeneration": resource["metadata"]["generation"],
        }
        return [{"type": each, "status": "True", "reason": each, "message": "", **since} for each in types]

    if resource["kind"] == "Gateway":
        return {"conditions": true("Accepted", "Programmed")}
    parent = {"parentRef": resource["spec"]["parentRefs"][0], "controllerName": "example.invalid/gateway"}
    return {"parents": [parent | {"conditions": true("Accepted", "ResolvedRefs")}]}


def shares(status):
    """The capacities of the active and the pending cluster, and the latter's share of requests."""
    active, pending = status.get("activeServiceStatus", {}), status.get("pendingServiceStatus", {})
    return active.get("targetCapacity"), pending.get("targetCapacity"), pending.get("trafficRoutedPercent")
