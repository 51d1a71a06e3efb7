"""What every model shares: spelling, immutability, and the description of a kind."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, PlainSerializer, model_validator
from pydantic.alias_generators import to_camel

Json = dict[str, Any]


@lru_cache(maxsize=256)  # A status repeats a few times over and over.
def timestamp(time: datetime) -> str:
    """A time as Kubernetes stores it: UTC, in whole seconds."""
    return f"{time.astimezone(UTC).isoformat()[:19]}Z"


Time = Annotated[AwareDatetime, PlainSerializer(timestamp, when_used="json")]


class Projection(BaseModel):
    """Keeps only the fields it declares, so a cache of them stays small."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        validate_by_alias=True,
        frozen=True,
        defer_build=True,
        hide_input_in_errors=True,  # It may hold a password, and errors are logged.
        use_attribute_docstrings=True,
    )

    def to_wire(self) -> Json:
        """A fresh JSON object with the fields that were given, under their API names."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True)


class Model(Projection):
    """Also carries the fields it does not declare, since Kubernetes adds some in every release."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        # An empty YAML key such as `env:` is null, which the API server drops.
        if isinstance(data, dict) and None in data.values():
            return {key: value for key, value in data.items() if value is not None}
        return data


@dataclass(frozen=True, slots=True)
class Resource:
    """A kind, and where the API server serves it."""

    api_version: str
    kind: str
    plural: str
    patchable: bool = True
    """False where the operator's role may `update` but not `patch`."""
    namespaced: bool = field(default=True, kw_only=True)
    """False for a cluster-scoped kind, whose objects have an empty namespace."""

    def path(self, namespace: str | None = None) -> str:
        root = "apis" if "/" in self.api_version else "api"
        scope = f"/namespaces/{namespace}" if namespace and self.namespaced else ""
        return f"/{root}/{self.api_version}{scope}/{self.plural}"

    def __repr__(self) -> str:
        return self.kind


@dataclass(frozen=True, slots=True)
class KubernetesType:
    """Marks a field whose CRD schema is that of a type in Kubernetes' OpenAPI document."""

    name: str
    """For example `io.k8s.api.core.v1.PodTemplateSpec`."""
