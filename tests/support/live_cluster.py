"""The cluster `pond` on a real API server."""

from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import pond_manifest


class LivePond:
    def __init__(self, api, namespace, name="pond", *, patience=60):
        self.api, self.namespace, self.name, self.patience = api, namespace, name, patience

    def create(self, *groups, metadata=None, **spec):
        metadata = {"name": self.name} | (metadata or {})
        return self.api.create(pond_manifest(*groups, metadata=metadata, **spec), self.namespace)

    def start(self, *groups, **spec):
        self.create(*groups, **spec)
        return self.expect(state="ready")

    def get(self):
        return self.api.get("RayCluster", self.name, self.namespace)

    def patch(self, patch):
        return self.api.patch("RayCluster", self.name, self.namespace, patch)

    def set_group(self, **fields):
        """Edits the first group as Ray's autoscaler does."""
        path = "/spec/workerGroupSpecs/0/"
        self.patch([{"op": "add", "path": path + field, "value": value} for field, value in fields.items()])

    def pods(self, node_type="", *, live=True):
        selector = f"ray.io/cluster={self.name}" + (node_type and f",ray.io/node-type={node_type}")
        found = self.api.list("Pod", self.namespace, selector)
        return [pod for pod in found if ("deletionTimestamp" not in pod["metadata"]) == live]

    def uids(self, node_type=""):
        return {pod["metadata"]["uid"] for pod in self.pods(node_type)}

    def expect(self, **status):
        """Waits for these status fields, in a status that describes the present spec."""

        def holds():
            cluster = self.get()
            wanted = status | {"observedGeneration": cluster["metadata"]["generation"]}
            assert {field: cluster.get("status", {}).get(field) for field in wanted} == wanted
            return cluster

        return eventually(holds, timeout=self.patience)

    def expect_condition(self, kind, status, **fields):
        def holds():
            found = {each["type"]: each for each in self.get().get("status", {}).get("conditions", [])}
            assert (fields | {"status": status}).items() <= found.get(kind, {}).items()
            return found[kind]

        return eventually(holds, timeout=self.patience)

    def expect_workers(self, count):
        """Waits for so many ready workers, and sees that no more follow."""
        self.expect(readyWorkerReplicas=count or None)
        consistently(lambda: len(self.pods("worker")) == count, seconds=0.5)

    def events(self, reason):
        return [each for each in self.api.list("Event", self.namespace) if each["reason"] == reason]


def quiet(writes, seconds=2):
    """Waits until the operator has written nothing for a while, and returns all that it wrote."""

    def settled():
        before = writes()
        consistently(lambda: writes() == before, seconds=seconds)
        return [before]

    return eventually(settled)[0]


def limit_pods(api, namespace, most):
    """Makes the ResourceQuota `few`. No controller keeps quotas here, so this counts the present pods."""
    quota = {"metadata": {"name": "few"}, "spec": {"hard": {"pods": most}}}
    api.create({"apiVersion": "v1", "kind": "ResourceQuota", **quota}, namespace)
    status = {"hard": {"pods": most}, "used": {"pods": len(api.list("Pod", namespace))}}
    api.patch("ResourceQuota", "few", namespace, {"status": status}, subresource="status")


def pod_writes(writes):
    """How many of the pond's pods were really created, and how many deleted."""
    done = (each for each in quiet(writes) if each.resource == "pods" and each.code < 300)
    verbs = [each.verb for each in done if each.name.startswith("pond-")]
    return verbs.count("create"), verbs.count("delete")
