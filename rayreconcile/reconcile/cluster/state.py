"""What is observed of a RayCluster."""

from dataclasses import dataclass, field
from typing import TypeVar

from rayreconcile.reconcile.cluster.activity import Activity
from rayreconcile.reconcile.cluster.serve_replicas import ServeReplicas
from rayreconcile.reconcile.observation import Answer, NotAsked, Observation
from rayreconcile_api.disruption import PodDisruptionBudget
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
from rayreconcile_api.kueue import KueueWorkload
from rayreconcile_api.meta import Object
from rayreconcile_api.security import NetworkPolicy
from rayreconcile_api.v1 import RayCluster, RayJob

Kind = TypeVar("Kind", bound=Object)


@dataclass(frozen=True, kw_only=True)
class ClusterState(Observation):
    """Apart from pods, each object is the one of the name that the spec calls for, whoever owns it."""

    pods: tuple[Pod, ...] = ()
    """Those that bear the cluster's name in their `ray.io/cluster` label."""
    services: tuple[Service, ...] = ()
    ingress: Ingress | None = None
    other_ingresses: tuple[Ingress, ...] = ()
    """Those of other clusters, while this one lacks its own."""
    head_namesake: Pod | None = None
    """Another cluster's pod with the name that is fixed for this one's head."""
    route: Route | None = None
    service_account: ServiceAccount | None = None
    role: Role | None = None
    role_binding: RoleBinding | None = None
    auth_secret: Secret | None = None
    gcs_claim: PersistentVolumeClaim | None = None
    cleanup_job: Job | None = None
    storage_rivals: tuple[RayCluster, ...] = ()
    """Others with the same Redis or volumes. Read only to choose storage, and to erase it."""
    other_heads: tuple[Pod, ...] = ()
    """The heads of those."""
    ownerless_heads: tuple[Pod, ...] = ()
    """The heads in this namespace whose cluster, of another name, is gone."""
    trial_refusal: str = ""
    """Why a pod of the clean-up's size would be refused, while its Job is due."""
    policies: tuple[NetworkPolicy, ...] = ()
    """Also those that the cluster owns and no longer calls for."""
    tls_objects: tuple[Object, ...] = ()
    """Issuers, Certificates and their Secrets. With TLS off, the Certificates that the cluster owns."""
    gang_objects: tuple[Object, ...] = ()
    """Those that the batch scheduler reads."""
    budgets: tuple[PodDisruptionBudget, ...] = ()
    """Also those of groups that no longer call for one."""
    budgets_refusal: str = ""
    """Why they cannot be read."""
    serve_replicas: Answer[ServeReplicas] = NotAsked()  # noqa: RUF009 (it is frozen)
    """Asked only while the workers of a service's cluster roll."""
    selecting_jobs: tuple[RayJob, ...] = ()
    """Those whose `clusterSelector` names the cluster, if it has an idle timeout or sleeps."""
    activity: Answer[Activity] = field(default_factory=NotAsked)
    """What Ray says of its use, if it has an idle timeout."""
    workloads: tuple[KueueWorkload, ...] = ()
    """Those of a queued cluster that sleeps, or has just woken."""
    workloads_refusal: str = ""
    """Why those cannot be read."""

    def tls_object(self, model: type[Kind], name: str) -> Kind | None:
        return next(
            (each for each in self.tls_objects if isinstance(each, model) and each.name == name), None
        )

    def service(self, name: str) -> Service | None:
        return next((each for each in self.services if each.name == name), None)
