"""The service `greeter` on a real API server."""

from rayreconcile.testing.waiting import eventually
from tests.support.live_cluster import LivePond
from tests.support.serve import serve_of
from tests.support.services import greeter_manifest


class LiveGreeter:
    def __init__(self, api, namespace, dashboards=None, *, timeout=60):
        self.api, self.namespace, self.dashboards, self.timeout = api, namespace, dashboards, timeout

    def create(self, *groups, **fields):
        return self.api.create(greeter_manifest(*groups, **fields), self.namespace)

    def start(self, *groups, **fields):
        """Returns the name of the cluster that serves."""
        self.create(*groups, **fields)
        return self.settled()

    def get(self):
        return self.api.get("RayService", "greeter", self.namespace)

    def edit(self, **spec):
        return self.api.patch("RayService", "greeter", self.namespace, {"spec": spec})

    def status(self):
        return self.get().get("status", {})

    def role(self, role):
        return self.status().get(f"{role}ServiceStatus", {}).get("rayClusterName")

    def cluster(self, name):
        return LivePond(self.api, self.namespace, name)

    def clusters(self):
        return sorted(each["metadata"]["name"] for each in self.api.list("RayCluster", self.namespace))

    def selected(self, service="greeter-serve-svc"):
        found = self.api.get("Service", service, self.namespace)
        return found and found["spec"]["selector"]["ray.io/cluster"]

    def head(self, cluster):
        return eventually(lambda: self.dashboards.head(self.namespace, cluster))

    def serve(self, cluster):
        return serve_of(self.head(cluster))

    def events(self):
        found = self.api.list("Event", self.namespace)
        return {each["reason"] for each in found if each["reportingComponent"] == "rayservice-controller"}

    def expect(self, kind, status, reason=None, saying=""):
        """Waits for this condition, in a status that describes the present spec."""

        def holds():
            service = self.get()
            conditions = {each["type"]: each for each in service.get("status", {}).get("conditions", [])}
            found = conditions.get(kind, {})
            wanted = {"status": status, "observedGeneration": service["metadata"]["generation"]}
            assert (wanted | ({"reason": reason} if reason else {})).items() <= found.items(), conditions
            assert saying in found["message"]
            return found

        return eventually(holds, timeout=self.timeout, interval=0.1)

    def settled(self):
        for kind in ("SpecApplied", "ServeConfigApplied", "Ready"):
            self.expect(kind, "True")
        return self.role("active")
