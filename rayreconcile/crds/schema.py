"""Turns a model into the structural OpenAPI schema that a CRD needs: no references and no unions."""

from typing import Any

from pydantic import AwareDatetime, BaseModel

from rayreconcile.crds.embedded import kubernetes_schema
from rayreconcile.crds.fields import Shape, WireField, wire_fields
from rayreconcile_api.base import Json
from rayreconcile_api.v1.common import Mark, RayObject

_SCALARS: dict[Any, Json] = {
    str: {"type": "string"},
    bool: {"type": "boolean"},
    int: {"type": "integer", "format": "int32"},
    float: {"type": "number"},
    AwareDatetime: {"type": "string", "format": "date-time"},
}


def kind_schema(kind: type[RayObject]) -> Json:
    """The schema of a whole object. The API server has its own rules for the metadata."""
    own = _model_schema(kind)["properties"]
    # kstatus takes an object without any `observedGeneration` to be current, even before we have seen it.
    own["status"] |= {"default": {"observedGeneration": 0}}
    envelope = {"apiVersion": _SCALARS[str], "kind": _SCALARS[str], "metadata": {"type": "object"}}
    return {"description": kind.__doc__, "type": "object", "properties": envelope | own}


def _model_schema(model: type[BaseModel]) -> Json:
    fields = wire_fields(model)
    schema: Json = {"type": "object", "properties": {field.name: _field_schema(field) for field in fields}}
    if required := sorted(field.name for field in fields if field.required):
        schema["required"] = required
    rules = model.model_config.get("json_schema_extra")
    return schema | rules if isinstance(rules, dict) else schema


def _field_schema(field: WireField) -> Json:
    default = {} if field.default is None else {"default": field.default}
    return {"description": field.description, **default, **_schema(field.shape)}


def _schema(shape: Shape) -> Json:
    schema = _bare_schema(shape) | shape.keywords
    return _wrappable(schema) if Mark.WRAPPABLE in shape.marks else schema


def _wrappable(flat: Json) -> Json:
    """Both shapes have `metadata`, with strings in one and mappings in the other. A CRD has no unions."""
    either = {
        "description": "Beside `spec`, the labels and annotations of each object. Otherwise as in `spec`.",
        "type": "object",
        "additionalProperties": {"x-kubernetes-preserve-unknown-fields": True},
    }
    wrapped = {"description": "Holds the fields that otherwise stand beside it.", **flat}
    return flat | {"properties": flat["properties"] | {"metadata": either, "spec": wrapped}}


def _bare_schema(shape: Shape) -> Json:
    if shape.kubernetes_type:
        return kubernetes_schema(shape.kubernetes_type)
    if shape.model:
        return _model_schema(shape.model)
    if shape.items:
        return {"type": "array", "items": _schema(shape.items)}
    if shape.values:
        return {"type": "object", "additionalProperties": _schema(shape.values)}
    if shape.choices:
        return {"type": "string", "enum": shape.choices}
    return _SCALARS[shape.type]
