"""Where a service's requests go, by its Services and its route."""

from rayreconcile_api.kubernetes import Service
from rayreconcile_api.traffic import Gateway, HttpRoute
from tests.support.services import accepted


def accept_routes(server):
    for resource in (Gateway.resource, HttpRoute.resource):
        for each in server.objects.manifests(resource):
            server.patch(each, {"status": accepted(each)}, status=True)


def shares(server, service_name):
    """The percentage of requests that each cluster gets."""
    if route := server.objects.manifest(HttpRoute.resource, "default", f"{service_name}-httproute"):
        backends = route["spec"]["rules"][0]["backendRefs"]
        return {
            each["name"].removesuffix("-serve-svc"): each["weight"] for each in backends if each["weight"]
        }
    front = server.objects.manifest(Service.resource, "default", f"{service_name}-serve-svc")
    return {front["spec"]["selector"]["ray.io/cluster"]: 100} if front else {}
