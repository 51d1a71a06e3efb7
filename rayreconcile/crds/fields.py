"""Reads a model as the API describes it: fields by wire name, with their marks."""

from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo

from rayreconcile.crds.embedded import QUANTITY
from rayreconcile_api.base import Json, KubernetesType
from rayreconcile_api.quantity import QuantityText
from rayreconcile_api.v1.common import Keywords, Mark, RayObject


@dataclass(frozen=True, slots=True)
class Shape:
    """A type annotation taken apart. `X | None` has the shape of `X`."""

    type: Any
    marks: tuple[Any, ...] = ()

    @classmethod
    def of(cls, annotation: Any, *marks: Any) -> "Shape":
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            return cls.of(*arguments, *marks)
        if origin in (Union, UnionType) and NoneType in arguments:
            (present,) = (each for each in arguments if each is not NoneType)
            return cls.of(present, *marks)
        if annotation == get_args(QuantityText)[0]:
            return cls(annotation, (KubernetesType(QUANTITY), *marks))
        return cls(annotation, marks)

    @property
    def kubernetes_type(self) -> str | None:
        return next((mark.name for mark in self.marks if isinstance(mark, KubernetesType)), None)

    @property
    def model(self) -> "type[BaseModel] | None":
        """The model, if this is one of Ray's own types."""
        is_model = isinstance(self.type, type) and issubclass(self.type, BaseModel)
        return self.type if is_model and not self.kubernetes_type else None

    @property
    def items(self) -> "Shape | None":
        return Shape.of(get_args(self.type)[0]) if get_origin(self.type) is tuple else None

    @property
    def values(self) -> "Shape | None":
        is_map = get_origin(self.type) is dict and not self.kubernetes_type
        return Shape.of(get_args(self.type)[1]) if is_map else None

    @property
    def choices(self) -> list[str]:
        """The values of an enumeration. The empty string, which stands for absence, is not one."""
        return [each for each in get_args(self.type) if each] if get_origin(self.type) is Literal else []

    @property
    def keywords(self) -> Json:
        return {
            key: value
            for mark in self.marks
            if isinstance(mark, Keywords)
            for key, value in mark.keywords.items()
        }

    @property
    def innermost(self) -> "Shape":
        """What a list or map holds, or else this shape."""
        inner = self.items or self.values
        return inner.innermost if inner else self


@dataclass(frozen=True, slots=True)
class WireField:
    name: str
    shape: Shape
    description: str
    required: bool
    default: Any
    """What the API server stores where the field is absent, or None."""


def wire_fields(model: type[BaseModel]) -> list[WireField]:
    """A model's fields, without the `apiVersion`, `kind` and `metadata` that every object has."""
    fields = [_wire_field(name, info) for name, info in model.model_fields.items()]
    if issubclass(model, RayObject):
        return [field for field in fields if field.name in ("spec", "status")]
    return fields


def _wire_field(name: str, info: FieldInfo) -> WireField:
    shape = Shape.of(info.annotation, *info.metadata)
    return WireField(
        name=info.alias or to_camel(name),
        shape=shape,
        description=" ".join((info.description or "").split()),
        required=info.is_required() or Mark.REQUIRED in shape.marks,
        default=info.default if Mark.DEFAULTED in shape.marks else None,
    )


def models_within(model: type[BaseModel]) -> list[type[BaseModel]]:
    """A model and all of Ray's types that it holds, each once, parents first."""
    children = (field.shape.innermost.model for field in wire_fields(model))
    return list(
        dict.fromkeys([model, *(each for child in children if child for each in models_within(child))])
    )
