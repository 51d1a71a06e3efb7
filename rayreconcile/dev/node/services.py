"""What Services and their EndpointSlices mean for names and connections."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rayreconcile.control_plane.api import Object
from rayreconcile.dev.node.network import DOMAIN
from rayreconcile.reconcile import annotations as keys

Address = tuple[str, int]


@dataclass(frozen=True)
class Services:
    """A view of two watches, whose threads keep changing the mappings."""

    services: Mapping[str, Object]
    slices: Mapping[str, Object]

    def resolve(self, name: str) -> list[str]:
        """The addresses of `[HOST.]SERVICE.NAMESPACE.svc.cluster.local`."""
        if not name.endswith(suffix := f".svc.{DOMAIN}"):
            return []
        labels = name.removesuffix(suffix).split(".")
        for service in list(self.services.values()):
            if labels[-2:] == [service["metadata"]["name"], service["metadata"]["namespace"]]:
                if len(labels) == 2 and (address := _cluster_ip(service)):
                    return [address]
                return [
                    endpoint["addresses"][0]
                    for _, endpoint in self._endpoints(service, "ready")
                    if labels[:-2] in ([], [endpoint.get("hostname")])
                ]
        return []

    def frontends(self) -> set[Address]:
        return {frontend for frontend, _, _ in self._ports()}

    def backends(self, frontend: Address) -> list[Address]:
        """The ready endpoints or, as in kube-proxy, failing those the ones that serve while terminating."""
        for address, service, port_name in self._ports():
            if address == frontend:
                return self._targets(service, port_name, "ready") or self._targets(
                    service, port_name, "serving"
                )
        return []

    def _ports(self) -> Iterator[tuple[Address, Object, str]]:
        for service in list(self.services.values()):
            for port in service["spec"].get("ports", []):
                if (address := _cluster_ip(service)) and port["protocol"] == "TCP":
                    yield (address, port["port"]), service, port.get("name", "")

    def _targets(self, service: Object, port_name: str, condition: str) -> list[Address]:
        return [
            (endpoint["addresses"][0], port["port"])
            for ports, endpoint in self._endpoints(service, condition)
            for port in ports
            if port.get("name", "") == port_name
        ]

    def _endpoints(self, service: Object, condition: str) -> Iterator[tuple[list[Object], Object]]:
        wanted = (service["metadata"]["namespace"], service["metadata"]["name"])
        for each in list(self.slices.values()):
            metadata = each["metadata"]
            if (
                metadata["namespace"],
                metadata.get("labels", {}).get(keys.SERVICE_NAME),
            ) == wanted:
                for endpoint in each.get("endpoints") or []:
                    conditions = endpoint.get("conditions", {})
                    if conditions.get(condition, conditions.get("ready", True)):
                        yield each.get("ports") or [], endpoint


def _cluster_ip(service: Object) -> str | None:
    address: str | None = service["spec"].get("clusterIP")
    return None if address == "None" else address
