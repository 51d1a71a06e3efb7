"""Metadata, conditions, and the base of every stored object."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from pydantic import Field, field_validator

from rayreconcile_api.base import Json, Model, Projection, Resource, Time


@dataclass(frozen=True, slots=True)
class Ref:
    """Names one object. The UID tells it from an earlier or later object of the same name."""

    resource: Resource
    namespace: str
    name: str
    uid: str = ""

    def __repr__(self) -> str:
        return f"{self.resource.kind} {self.namespace}{self.namespace and '/'}{self.name}"


class OwnerReference(Projection):
    api_version: str
    kind: str
    name: str
    uid: str
    controller: bool | None = None
    block_owner_deletion: bool | None = None


class ObjectMeta(Projection):
    name: str = ""
    generate_name: str = ""
    namespace: str = "default"
    uid: str = ""
    resource_version: str = ""
    generation: int = 0
    creation_timestamp: Time | None = None
    deletion_timestamp: Time | None = None
    deletion_grace_period_seconds: int | None = None
    labels: dict[str, str] = Field(default_factory=dict)
    annotations: dict[str, str] = Field(default_factory=dict)
    finalizers: tuple[str, ...] = ()
    owner_references: tuple[OwnerReference, ...] = ()


class Condition(Model):
    """One aspect of an object's state."""

    type: str
    status: Literal["True", "False", "Unknown"]
    reason: str = ""
    message: str = ""
    last_transition_time: Time | None = None
    observed_generation: int | None = None


def find_condition(conditions: Iterable[Condition], condition_type: str) -> Condition | None:
    for each in conditions:
        if each.type == condition_type:
            return each
    return None


def is_true(conditions: Iterable[Condition], condition_type: str) -> bool:
    return any(each.type == condition_type and each.status == "True" for each in conditions)


class Object(Projection):
    """A stored object. A subclass sets `resource` and declares the fields that it reads."""

    resource: ClassVar[Resource]
    metadata: ObjectMeta

    @field_validator("metadata")
    @classmethod
    def _cluster_scoped_has_no_namespace(cls, metadata: ObjectMeta) -> ObjectMeta:
        resource = getattr(cls, "resource", None)
        return (
            metadata.model_copy(update={"namespace": ""})
            if resource and not resource.namespaced
            else metadata
        )

    @classmethod
    def salvage(cls, raw: Json) -> Self | None:
        """What can be used of a stored object that does not fit the model. By default, nothing."""
        return None

    @property
    def name(self) -> str:
        return self.metadata.name

    @property
    def namespace(self) -> str:
        return self.metadata.namespace

    @property
    def uid(self) -> str:
        return self.metadata.uid

    @property
    def labels(self) -> dict[str, str]:
        return self.metadata.labels

    @property
    def annotations(self) -> dict[str, str]:
        return self.metadata.annotations

    @property
    def terminating(self) -> bool:
        return self.metadata.deletion_timestamp is not None

    @property
    def ref(self) -> Ref:
        return Ref(self.resource, self.namespace, self.name, self.uid)

    @property
    def controller(self) -> OwnerReference | None:
        for owner in self.metadata.owner_references:
            if owner.controller:
                return owner
        return None

    def owns(self, child: "Object") -> bool:
        owner = child.controller
        return owner is not None and owner.uid == self.uid

    def manifest(self) -> Json:
        """The fields that the model holds, with `apiVersion` and `kind`."""
        return {"apiVersion": self.resource.api_version, "kind": self.resource.kind, **self.to_wire()}

    def as_owner(self) -> Json:
        """The owner reference that makes this object a child's controller."""
        return {
            "apiVersion": self.resource.api_version,
            "kind": self.resource.kind,
            "name": self.name,
            "uid": self.uid,
            "controller": True,
            "blockOwnerDeletion": True,
        }
