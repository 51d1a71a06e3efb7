"""A narrow projection of Kueue's Workload, which holds the quota of a queued resource."""

from pydantic import Field

from rayreconcile_api.base import Projection, Resource
from rayreconcile_api.meta import Condition, Object


class KueueWorkloadSpec(Projection):
    active: bool = True


class KueueWorkloadStatus(Projection):
    conditions: tuple[Condition, ...] = ()


class KueueWorkload(Object):
    resource = Resource("kueue.x-k8s.io/v1beta2", "Workload", "workloads")
    spec: KueueWorkloadSpec = Field(default_factory=KueueWorkloadSpec)
    status: KueueWorkloadStatus = Field(default_factory=KueueWorkloadStatus)
