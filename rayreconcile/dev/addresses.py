"""Which ports inside the machine a user wants on the host, and what to say about each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rayreconcile.control_plane.api import Object
from rayreconcile.dev.progress import display_name
from rayreconcile.reconcile import annotations as keys


@dataclass(frozen=True)
class Offer:
    title: str
    host: str
    port: int
    advice: str = ""


def offers(services: Iterable[Object], pods: Iterable[Object]) -> Iterator[Offer]:
    """The dashboard of each cluster that has a head, and the HTTP port of each Serve Service."""
    heads = {_cluster_of(pod): pod for pod in pods if _labels(pod).get(keys.NODE_TYPE) == "head"}
    for service in services:
        ports = {port.get("name"): port["port"] for port in service["spec"].get("ports", [])}
        namespace, cluster = key = _cluster_of(service)
        host = f"{service['metadata']['name']}.{namespace}.svc.cluster.local."
        if keys.SERVE in _labels(service) and "serve" in ports:
            yield Offer(f"Ray Serve behind {display_name(service)}", host, ports["serve"])
        elif key in heads and "dashboard" in ports and _owned_by_cluster(service):
            name = display_name({"metadata": {"namespace": namespace, "name": cluster}})
            yield Offer(f"Dashboard of {name}", host, ports["dashboard"], _token_advice(heads[key]))


def _token_advice(head: Object) -> str:
    variables = {each["name"]: each for each in head["spec"]["containers"][0].get("env", [])}
    if secret := variables.get("RAY_AUTH_TOKEN", {}).get("valueFrom", {}).get("secretKeyRef"):
        template = '{{index .data "' + secret["key"] + '" | base64decode}}'
        namespace = head["metadata"]["namespace"]
        return f"Its token: kubectl get secret {secret['name']} -n {namespace} -o go-template='{template}'"
    if variables.get("RAY_AUTH_MODE", {}).get("value") == "disabled":
        return "It asks for no token, so every user of this machine can run code through it."
    return ""


def _labels(obj: Object) -> dict[str, str]:
    labels: dict[str, str] = obj["metadata"].get("labels", {})
    return labels


def _cluster_of(obj: Object) -> tuple[str, str | None]:
    return obj["metadata"]["namespace"], _labels(obj).get(keys.CLUSTER)


def _owned_by_cluster(service: Object) -> bool:
    return any(owner["kind"] == "RayCluster" for owner in service["metadata"].get("ownerReferences", []))
