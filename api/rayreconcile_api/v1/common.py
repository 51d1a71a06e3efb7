"""What the four kinds share, and the marks that say what a CRD enforces beyond its model."""

from contextlib import suppress
from copy import deepcopy
from enum import Enum, auto
from typing import Annotated, Any, Self

from pydantic import ValidationError, field_validator

from rayreconcile_api import templates
from rayreconcile_api.base import Json, KubernetesType, Model
from rayreconcile_api.meta import Condition, Object

API_VERSION = "ray.io/v1"
_UNREADABLE = "rayreconcile/unreadable"


class Mark(Enum):
    """Models accept more than CRDs do, so that whatever is stored can be read and reported on."""

    REQUIRED = auto()
    """The API server refuses an object without the field, although the model has a default."""
    DEFAULTED = auto()
    """The API server stores the model's default where the field is absent."""
    WRAPPABLE = auto()
    """The API server also takes the field's value under `spec`, beside an object's `metadata`."""


class Keywords:
    """Marks a field with OpenAPI keywords that the API server enforces and the model does not."""

    def __init__(self, **keywords: Any) -> None:
        self.keywords = keywords


def rules(messages: dict[str, str]) -> Json:
    """CEL expressions that the API server evaluates, each with what it says when one is false."""
    return {"x-kubernetes-validations": [{"rule": rule, "message": text} for rule, text in messages.items()]}


def keyed_by(key: str) -> Keywords:
    """A list with unique keys, whose items server-side apply merges one by one."""
    return Keywords(**{"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": [key]})


def core(name: str) -> KubernetesType:
    return KubernetesType(f"io.k8s.api.core.v1.{name}")


Int64 = Annotated[int, Keywords(format="int64")]
PodTemplate = Annotated[templates.PodTemplate, core("PodTemplateSpec")]
ServiceTemplate = Annotated[templates.ServiceTemplate, core("Service")]
EnvVar = Annotated[templates.EnvVar, core("EnvVar")]
VolumeMount = Annotated[templates.VolumeMount, core("VolumeMount")]
ResourceRequirements = Annotated[templates.ResourceRequirements, core("ResourceRequirements")]
Conditions = Annotated[
    tuple[Annotated[Condition, KubernetesType("io.k8s.apimachinery.pkg.apis.meta.v1.Condition")], ...],
    keyed_by("type"),
]
ManagedBy = Annotated[
    str,
    Keywords(
        **rules(
            {
                "self == oldSelf": "managedBy is immutable",
                "self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']": (
                    "managedBy must be ray.io/kuberay-operator or kueue.x-k8s.io/multikueue"
                ),
            }
        )
    ),
]


class RayObject(Object, Model):
    """An object of the `ray.io` group."""

    api_version: str = API_VERSION

    @field_validator("metadata", mode="before")
    @classmethod
    def _empty_metadata_keys_are_absent(cls, metadata: Any) -> Any:
        if isinstance(metadata, dict):
            return {key: value for key, value in metadata.items() if value is not None}
        return metadata

    @classmethod
    def salvage(cls, raw: Json) -> Self | None:
        """Leaves out what does not fit, so that the object can still be suspended and deleted."""
        raw = deepcopy(raw)
        faults: list[str] = []
        while True:
            try:
                return cls.model_validate(raw | ({_UNREADABLE: tuple(faults)} if faults else {}))
            except ValidationError as failure:
                errors = failure.errors(include_url=False)
            if any(each["loc"][0] not in ("spec", "status") for each in errors):
                return None
            # The next write replaces a status, so only the spec's faults are the user's to hear of.
            in_spec = (each for each in errors if each["loc"][0] == "spec")
            faults += (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in in_spec)
            for parent, key in [_holder(raw, each["loc"]) for each in errors]:
                parent.pop(key, None)

    @property
    def unreadable(self) -> tuple[str, ...]:
        """What `salvage` left out of the spec, and why. Such a spec is invalid."""
        faults: tuple[str, ...] = (self.model_extra or {}).get(_UNREADABLE, ())
        return faults

    def to_wire(self) -> Json:
        """A manifest: the fields that were given, with `apiVersion` and `kind`."""
        return {"apiVersion": self.api_version, "kind": self.resource.kind, **super().to_wire()}


def _holder(raw: Json, path: tuple[int | str, ...]) -> tuple[Json, str]:
    """The innermost mapping along the path, and its key that leads on."""
    node: Any = raw
    found = raw, str(path[0])
    with suppress(LookupError, TypeError):
        for part in path:
            parent, node = node, node[part]
            found = (parent, str(part)) if isinstance(parent, dict) else found
    return found
