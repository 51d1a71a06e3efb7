"""Which objects of the built-in kinds the controllers cache."""

from rayreconcile.reconcile import annotations as keys
from rayreconcile.runtime.controller import Watch
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.kubernetes import (
    Ingress,
    Job,
    PersistentVolumeClaim,
    Pod,
    Role,
    RoleBinding,
    Route,
    Service,
    SubmitterPod,
)
from rayreconcile_api.meta import Object
from rayreconcile_api.security import Certificate, Issuer, NetworkPolicy
from rayreconcile_api.traffic import EndpointSlice, Gateway, HttpRoute


def _has_ray_owner(stored: Object) -> bool:
    owner = stored.controller
    return owner is not None and owner.api_version.startswith("ray.io/")


PODS = Watch(Pod, keys.NODE_TYPE, ("head", "worker", "redis-cleanup"))
SUBMITTER_PODS = Watch(SubmitterPod, keys.ORIGIN_KIND, ("RayJob",), optional=True)
SERVICES = Watch(Service, keep=_has_ray_owner)
JOBS = Watch(Job, keys.CREATED_BY, (keys.APP_LABELS[keys.CREATED_BY],))
CLUSTER_EXTRAS = tuple(
    Watch(model, keys.CLUSTER, optional=True)
    for model in (
        Ingress,
        Route,
        Role,
        RoleBinding,
        PersistentVolumeClaim,
        NetworkPolicy,
        PodDisruptionBudget,
        Certificate,
        Issuer,
    )
)
SERVICE_EXTRAS = (
    Watch(EndpointSlice, keys.SERVE, optional=True),  # A slice has the labels of its Service.
    *(Watch(model, keep=_has_ray_owner, optional=True) for model in (Gateway, HttpRoute)),
)
