"""What is observed of a RayCluster."""

from dataclasses import dataclass
from typing import TypeVar

from rayreconcile.reconcile.observation import Observation
from rayreconcile_api.kubernetes import (
    Ingress,
    Job,
    PersistentVolumeClaim,
    Pod,
    Role,
    RoleBinding,
    Route,
    Secret,
    Service,
    ServiceAccount,
)
from rayreconcile_api.meta import Object
from rayreconcile_api.security import NetworkPolicy

Kind = TypeVar("Kind", bound=Object)


@dataclass(frozen=True, kw_only=True)
class ClusterState(Observation):
    """Apart from pods, each object is the one of the name that the spec calls for, whoever owns it."""

    pods: tuple[Pod, ...] = ()
    """Those that bear the cluster's name in their `ray.io/cluster` label."""
    services: tuple[Service, ...] = ()
    ingress: Ingress | None = None
    route: Route | None = None
    service_account: ServiceAccount | None = None
    role: Role | None = None
    role_binding: RoleBinding | None = None
    auth_secret: Secret | None = None
    gcs_claim: PersistentVolumeClaim | None = None
    cleanup_job: Job | None = None
    policies: tuple[NetworkPolicy, ...] = ()
    """Also those that the cluster owns and no longer calls for."""
    tls_objects: tuple[Object, ...] = ()
    """Issuers, Certificates and their Secrets. With TLS off, the Certificates that the cluster owns."""
    gang_objects: tuple[Object, ...] = ()
    """Those that the batch scheduler reads."""

    def tls_object(self, model: type[Kind], name: str) -> Kind | None:
        return next(
            (each for each in self.tls_objects if isinstance(each, model) and each.name == name), None
        )

    def service(self, name: str) -> Service | None:
        return next((each for each in self.services if each.name == name), None)
