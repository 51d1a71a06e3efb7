"""The objects from which cert-manager makes a cluster's own authority and its nodes' certificates."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.members import is_head
from rayreconcile.reconcile.cluster.pod import tls
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object
from rayreconcile_api.security import Certificate, Issuer
from rayreconcile_api.v1 import RayCluster

LIFETIME = timedelta(days=90)
RENEWED_BEFORE = timedelta(days=15)


@dataclass(frozen=True)
class Link:
    """One object in the chain of trust."""

    model: type[Object]
    name: str
    component: str
    spec: Json

    @property
    def is_leaf(self) -> bool:
        return "ipAddresses" in self.spec

    @property
    def secret_name(self) -> str:
        """Where a Certificate is stored. Empty for an Issuer."""
        return str(self.spec.get("secretName", ""))


def chain_of_trust(cluster: RayCluster, settings: Settings, pods: Iterable[Pod] = ()) -> list[Link]:
    """Each link relies on those before it. The leaves list the addresses of `pods`."""
    name = cluster.name
    # With the UID, so that a later cluster of the same name does not inherit the authority.
    ca_secret = f"{name}-ca-secret-{cluster.uid[:8]}"
    root = Link(Issuer, f"ray-selfsigned-issuer-{name}", "selfsigned-issuer", {"selfSigned": {}})
    issuer = Link(Issuer, f"ray-ca-issuer-{name}", "ca-issuer", {"ca": {"secretName": ca_secret}})
    ca = _issued_by(root, ca_secret, timedelta(days=3650), timedelta(days=30)) | {
        "isCA": True,
        "commonName": f"ray-ca-{name}",
        "privateKey": {"algorithm": "RSA", "size": 4096},
        "usages": ["cert sign", "crl sign"],
    }
    running = [pod for pod in pods if pod.status.pod_ip and pod.status.phase not in ("Succeeded", "Failed")]
    return [
        root,
        Link(Certificate, f"ray-ca-certificate-{name}", "ca-certificate", ca),
        issuer,
        _leaf(cluster, "head", issuer, [spec.head_host(cluster, settings)], filter(is_head, running)),
        _leaf(cluster, "worker", issuer, [], (pod for pod in running if not is_head(pod))),
    ]


def _leaf(cluster: RayCluster, node_type: str, issuer: Link, hosts: list[str], pods: Iterable[Pod]) -> Link:
    leaf = _issued_by(issuer, tls.secret_name(cluster, node_type), LIFETIME, RENEWED_BEFORE) | {
        "dnsNames": ["localhost", *hosts],
        "ipAddresses": sorted({"127.0.0.1", *(pod.status.pod_ip for pod in pods)}),
        "usages": ["digital signature", "key encipherment", "server auth", "client auth"],
    }
    return Link(Certificate, f"ray-{node_type}-cert-{cluster.name}", f"{node_type}-certificate", leaf)


def _issued_by(issuer: Link, secret: str, lifetime: timedelta, renewed_before: timedelta) -> Json:
    return {
        "secretName": secret,
        "issuerRef": {"group": "cert-manager.io", "kind": "Issuer", "name": issuer.name},
        "duration": f"{lifetime // timedelta(hours=1)}h0m0s",
        "renewBefore": f"{renewed_before // timedelta(hours=1)}h0m0s",
    }
