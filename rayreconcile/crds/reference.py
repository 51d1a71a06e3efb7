"""Writes the field reference, in Markdown, from the models."""

import inspect
from collections.abc import Iterator

from pydantic import AwareDatetime, BaseModel

from rayreconcile.crds.definition import KINDS
from rayreconcile.crds.fields import Shape, WireField, models_within, wire_fields

_INTRODUCTION = """\
## Fields

The kinds of `ray.io/v1` are {kinds}.
All four are namespaced, and have the usual `apiVersion`, `kind` and `metadata`.
`ray.io/v1alpha1`, an older subset without RayCronJob, is served too and is deprecated.

- The default is what the API server stores when a field is left out. Other fields stay absent.
- Types in *italics* are Kubernetes' own, as of 1.36. `kubectl explain` lists their fields.
- [In Python](library.md#types), the fields are in snake case: `podIP` is `pod_ip`.
"""
_SCALARS = {str: "string", bool: "boolean", int: "integer", float: "number", AwareDatetime: "time"}
_LIMITS = {"minimum": "At least {}.", "minLength": "Not empty.", "minItems": "Not empty."}


def field_reference() -> str:
    models = dict.fromkeys(model for kind in KINDS for model in models_within(kind))
    introduction = _INTRODUCTION.format(kinds=", ".join(map(_link, KINDS)))
    return "\n".join([introduction, *map(_section, models)])


def _section(model: type[BaseModel]) -> str:
    lines = [
        f"{'##' if model in KINDS else '###'} {model.__name__}",
        "",
        inspect.cleandoc(model.__doc__ or ""),
        "",
        "| Field | Type | Default | Meaning |",
        "|---|---|---|---|",
        *map(_row, wire_fields(model)),
    ]
    return "\n".join(lines) + "\n"


def _row(field: WireField) -> str:
    default = f"`{field.default}`" if field.default is not None else "required" if field.required else ""
    meaning = " ".join([field.description, *_constraints(field.shape)])
    return f"| `{field.name}` | {_type(field.shape)} | {default} | {meaning} |"


def _constraints(shape: Shape) -> Iterator[str]:
    keywords = shape.keywords
    yield from (text.format(keywords[name]) for name, text in _LIMITS.items() if name in keywords)
    yield from (f"Each `{key}` occurs once." for key in keywords.get("x-kubernetes-list-map-keys", ()))
    yield from (f"{rule['message']}." for rule in keywords.get("x-kubernetes-validations", ()))


def _type(shape: Shape) -> str:
    if shape.kubernetes_type:
        return f"*{shape.kubernetes_type.rpartition('.')[2]}*"
    if shape.model:
        return _link(shape.model)
    if shape.items:
        return f"list of {_type(shape.items)}"
    if shape.values:
        return f"map of {_type(shape.values)}"
    return ", ".join(f"`{choice}`" for choice in shape.choices) or _SCALARS[shape.type]


def _link(model: type[BaseModel]) -> str:
    return f"[{model.__name__}](#{model.__name__.lower()})"
