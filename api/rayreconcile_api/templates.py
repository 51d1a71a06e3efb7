"""The Kubernetes types that users write inside Ray resources. Only the fields we read are declared."""

from pydantic import Field

from rayreconcile_api.base import Json, Model
from rayreconcile_api.quantity import Quantity, QuantityText


class TemplateMeta(Model):
    name: str = ""
    labels: dict[str, str] = Field(default_factory=dict)
    annotations: dict[str, str] = Field(default_factory=dict)


class EnvVar(Model):
    name: str
    value: str = ""
    value_from: Json | None = None


class ContainerPort(Model):
    container_port: int
    name: str = ""


class VolumeMount(Model):
    name: str
    mount_path: str


class ResourceRequirements(Model):
    requests: dict[str, QuantityText] = Field(default_factory=dict)
    limits: dict[str, QuantityText] = Field(default_factory=dict)

    def request(self, resource: str) -> Quantity:
        return Quantity.parse(self.requests.get(resource, 0))

    def limit(self, resource: str) -> Quantity:
        return Quantity.parse(self.limits.get(resource, 0))


class Container(Model):
    name: str
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    env: tuple[EnvVar, ...] = ()
    ports: tuple[ContainerPort, ...] = ()
    resources: ResourceRequirements = Field(default_factory=ResourceRequirements)
    volume_mounts: tuple[VolumeMount, ...] = ()

    def variable(self, name: str) -> EnvVar | None:
        """The last definition, which is the one that counts."""
        return next((each for each in reversed(self.env) if each.name == name), None)

    def port(self, name: str) -> int | None:
        return next((each.container_port for each in self.ports if each.name == name), None)


class PodSpec(Model):
    containers: tuple[Container, ...] = ()
    init_containers: tuple[Container, ...] = ()
    volumes: tuple[Json, ...] = ()
    restart_policy: str = ""
    service_account_name: str = ""


class PodTemplate(Model):
    metadata: TemplateMeta = Field(default_factory=TemplateMeta)
    spec: PodSpec = Field(default_factory=PodSpec)


class ServiceTemplate(Model):
    metadata: TemplateMeta = Field(default_factory=TemplateMeta)
    spec: Json = Field(default_factory=dict)
