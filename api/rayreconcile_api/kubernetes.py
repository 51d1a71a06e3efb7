"""Narrow projections of the built-in kinds that the operator reads."""

from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from rayreconcile_api.base import Json, Projection, Resource, Time
from rayreconcile_api.meta import Object
from rayreconcile_api.quantity import QuantityText


class ObservedCondition(Projection):
    type: str
    status: str
    reason: str = ""
    message: str = ""
    last_transition_time: Time | None = None


class ConditionList(Projection):
    conditions: tuple[ObservedCondition, ...] = ()

    def condition(self, condition_type: str) -> ObservedCondition | None:
        return next((each for each in self.conditions if each.type == condition_type), None)

    def is_true(self, condition_type: str) -> bool:
        return any(each.type == condition_type and each.status == "True" for each in self.conditions)


class Waiting(Projection):
    reason: str = ""
    message: str = ""


class Terminated(Projection):
    exit_code: int = 0
    reason: str = ""
    message: str = ""
    finished_at: Time | None = None


class ContainerState(Projection):
    waiting: Waiting | None = None
    terminated: Terminated | None = None


class ContainerStatus(Projection):
    name: str
    ready: bool = False
    started: bool = False
    restart_count: int = 0
    state: ContainerState = ContainerState()
    last_state: ContainerState = ContainerState()


class PodStatus(ConditionList):
    phase: str = "Pending"
    reason: str = ""
    message: str = ""
    pod_ip: str = Field("", alias="podIP")
    init_container_statuses: tuple[ContainerStatus, ...] = ()
    container_statuses: tuple[ContainerStatus, ...] = ()


class AuthVariable(Projection):
    name: str
    value: str = ""
    secret_name: str = ""


_shared_variable = lru_cache(maxsize=1024)(AuthVariable)


def _of_authentication(env: Any) -> list[AuthVariable]:
    """The mode, and which Secret has the token. Never a token itself. Alike pods share one copy."""
    kept = []
    for each in env or ():
        if each["name"] == "RAY_AUTH_MODE":
            kept.append(_shared_variable(name=each["name"], value=each.get("value") or ""))
        elif each["name"] == "RAY_AUTH_TOKEN":
            secret = (each.get("valueFrom") or {}).get("secretKeyRef") or {}
            kept.append(_shared_variable(name=each["name"], secret_name=secret.get("name", "")))
    return kept


class NamedContainer(Projection):
    name: str
    restart_policy: str = ""
    env: Annotated[tuple[AuthVariable, ...], BeforeValidator(_of_authentication)] = ()


class ObservedPodSpec(Projection):
    containers: tuple[NamedContainer, ...] = ()
    restart_policy: str = "Always"
    node_name: str = ""
    termination_grace_period_seconds: int = 30


class Pod(Object):
    resource = Resource("v1", "Pod", "pods")
    spec: ObservedPodSpec = ObservedPodSpec()
    status: PodStatus = PodStatus()

    @property
    def ready(self) -> bool:
        return self.status.phase == "Running" and self.status.is_true("Ready")

    def container_status(self, name: str) -> ContainerStatus | None:
        return next((each for each in self.status.container_statuses if each.name == name), None)


class SubmitterPodSpec(ObservedPodSpec):
    active_deadline_seconds: int | None = None


class SubmitterPod(Pod):
    """A pod of a job's submitter. As a model of its own, it has a watch of its own."""

    spec: SubmitterPodSpec = SubmitterPodSpec()


class ServicePort(Projection):
    name: str = ""
    port: int
    target_port: int | str = 0
    node_port: int = 0


class ServiceSpec(Projection):
    type: str = "ClusterIP"
    cluster_ip: str = Field("", alias="clusterIP")
    selector: dict[str, str] = Field(default_factory=dict)
    ports: tuple[ServicePort, ...] = ()
    health_check_node_port: int = 0
    load_balancer_class: str = ""
    load_balancer_ip: str = Field("", alias="loadBalancerIP")
    load_balancer_source_ranges: tuple[str, ...] = ()


class Service(Object):
    resource = Resource("v1", "Service", "services")
    spec: ServiceSpec = Field(default_factory=ServiceSpec)


class JobSpec(Projection):
    suspend: bool = False


class Job(Object):
    resource = Resource("batch/v1", "Job", "jobs")
    spec: JobSpec = JobSpec()
    status: ConditionList = ConditionList()


class ConfigMap(Object):
    resource = Resource("v1", "ConfigMap", "configmaps")
    data: dict[str, str] = Field(default_factory=dict)


class Secret(Object):
    """Metadata only, so that no reconciler ever holds a secret value."""

    resource = Resource("v1", "Secret", "secrets", patchable=False)


class ServiceAccount(Object):
    resource = Resource("v1", "ServiceAccount", "serviceaccounts", patchable=False)


class Role(Object):
    resource = Resource("rbac.authorization.k8s.io/v1", "Role", "roles", patchable=False)
    rules: list[Json] | None = None


class RoleBinding(Object):
    resource = Resource("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings", patchable=False)
    subjects: tuple[Json, ...] = ()


class ClaimResources(Projection):
    requests: dict[str, QuantityText] = Field(default_factory=dict)


class ClaimSpec(Projection):
    access_modes: tuple[str, ...] = ()
    storage_class_name: str | None = None
    resources: ClaimResources = Field(default_factory=ClaimResources)


class PersistentVolumeClaim(Object):
    resource = Resource("v1", "PersistentVolumeClaim", "persistentvolumeclaims")
    spec: ClaimSpec = Field(default_factory=ClaimSpec)


class Ingress(Object):
    resource = Resource("networking.k8s.io/v1", "Ingress", "ingresses")
    spec: Json = Field(default_factory=dict)


class Route(Object):
    resource = Resource("route.openshift.io/v1", "Route", "routes")
    spec: Json = Field(default_factory=dict)


class Node(Object):
    resource = Resource("v1", "Node", "nodes", namespaced=False)


class InvolvedObject(Projection):
    name: str = ""
    uid: str = ""


class EventSource(Projection):
    component: str = ""


class EventSeries(Projection):
    count: int = 0


class Event(Object):
    """Reporters fill in either `source` and `count`, or `reportingComponent` and `series`."""

    resource = Resource("v1", "Event", "events")
    involved_object: InvolvedObject = InvolvedObject()
    type: str = ""
    reason: str = ""
    message: str = ""
    source: EventSource = EventSource()
    reporting_component: str = ""
    count: int = 0
    series: EventSeries = EventSeries()

    @property
    def occurrences(self) -> int:
        return self.series.count or self.count or 1
