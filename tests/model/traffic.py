"""Where a service's requests go, by its Services and its route."""

from rayreconcile_api.kubernetes import Service
from rayreconcile_api.traffic import Gateway, HttpRoute
from tests.support.services import accepted


class Traffic:
    """Plays the gateway, which follows a route only from the moment that it accepts it."""

    def __init__(self, server):
        self.stalled = False
        self._server = server
        self._accepted = {}

    def step(self):
        for resource in () if self.stalled else (Gateway.resource, HttpRoute.resource):
            for each in self._server.objects.manifests(resource):
                self._server.patch(each, {"status": accepted(each)}, status=True)
                self._accepted[each["metadata"]["uid"]] = each

    def shares(self, service_name):
        """The percentage of requests that each cluster gets."""
        objects = self._server.objects
        if route := objects.manifest(HttpRoute.resource, "default", f"{service_name}-httproute"):
            followed = self._accepted.get(route["metadata"]["uid"])
            backends = followed["spec"]["rules"][0]["backendRefs"] if followed else ()
            return {
                each["name"].removesuffix("-serve-svc"): each["weight"] for each in backends if each["weight"]
            }
        front = objects.manifest(Service.resource, "default", f"{service_name}-serve-svc")
        return {front["spec"]["selector"]["ray.io/cluster"]: 100} if front else {}
