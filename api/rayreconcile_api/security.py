"""Narrow projections of the kinds behind mutual TLS and network isolation."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from rayreconcile_api.base import Json, Projection, Resource, Time
from rayreconcile_api.kubernetes import Secret
from rayreconcile_api.meta import Condition, Object


class NetworkPolicy(Object):
    resource = Resource("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", patchable=False)
    spec: Json = Field(default_factory=dict)


class Issuer(Object):
    resource = Resource("cert-manager.io/v1", "Issuer", "issuers", patchable=False)


class CertificateSpec(Projection):
    dns_names: tuple[str, ...] = ()
    ip_addresses: tuple[str, ...] = ()


class CertificateStatus(Projection):
    conditions: tuple[Condition, ...] = ()
    not_after: Time | None = None


class Certificate(Object):
    resource = Resource("cert-manager.io/v1", "Certificate", "certificates", patchable=False)
    spec: CertificateSpec = CertificateSpec()
    status: CertificateStatus = CertificateStatus()


class TlsSecret(Secret):
    data: dict[str, Annotated[bool, BeforeValidator(bool)]] = Field(default_factory=dict)
    """Whether each key has a value. The values are dropped as they are decoded."""
