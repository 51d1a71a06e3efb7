"""Narrow projections of the objects that describe a gang to a batch scheduler."""

from pydantic import Field

from rayreconcile_api.base import Json, Resource
from rayreconcile_api.meta import Object


class _Specified(Object):
    spec: Json = Field(default_factory=dict)


class VolcanoPodGroup(_Specified):
    resource = Resource("scheduling.volcano.sh/v1beta1", "PodGroup", "podgroups", patchable=False)


class CoschedulingPodGroup(_Specified):
    resource = Resource("scheduling.x-k8s.io/v1alpha1", "PodGroup", "podgroups", patchable=False)


class Workload(_Specified):
    resource = Resource("scheduling.k8s.io/v1alpha2", "Workload", "workloads")


class PodGroup(_Specified):
    resource = Resource("scheduling.k8s.io/v1alpha2", "PodGroup", "podgroups")


class ResizableWorkload(Workload):
    resource = Resource("scheduling.k8s.io/v1alpha3", "Workload", "workloads")


class ResizablePodGroup(PodGroup):
    resource = Resource("scheduling.k8s.io/v1alpha3", "PodGroup", "podgroups")


class PriorityClass(Object):
    resource = Resource("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", namespaced=False)
    preemption_policy: str = ""
