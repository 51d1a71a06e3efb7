"""Writes docs/reference.md from the descriptions that stand beside each field, setting and function."""

import ast
import inspect
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import pairwise
from types import ModuleType
from typing import Any

from pydantic.alias_generators import to_camel

import rayreconcile
from rayreconcile import testing
from rayreconcile.cli.startup.environment import OPTIONS_VARIABLES, SETTINGS_VARIABLES
from rayreconcile.cli.startup.flags import FLAGS
from rayreconcile.cli.startup.gates import GATES
from rayreconcile.crds.reference import field_reference
from rayreconcile.operator.options import OperatorOptions
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile_api.configuration import Configuration

_INTRODUCTION = """\
# Reference

<!-- Written by `make generate`. Edit the docstrings and the flags' help in the source. -->

This page lists the [fields](#fields) of the four kinds, their [options](#options), other
[labels and annotations](#labels-and-annotations), the operator's [flags](#flags),
[configuration keys](#configuration-keys), [variables](#environment-variables) and
[feature gates](#feature-gates), and the library's [functions](#functions).
`rayreconcile COMMAND --help` lists the flags of the other commands.
"""
_OPTIONS = """\
Options are annotations on a Ray resource, so they also work on KubeRay's CRDs and pass through Kueue. Write a
number or `true` in quotes. A time needs a unit, which is `s`, `m`, `h` or `d`, as in `1h30m`.

- Adding, changing or removing an option makes no pod outdated, and gives a service no new cluster.
- The cluster of a RayJob or RayService follows its owner's options while it runs, so edit the owner. Each run
  of a RayCronJob gets the options that the RayCronJob has when the run starts.
- An option on a worker group's `template.metadata.annotations` wins over the resource's, for that group. When
  Kueue evicts a resource, it puts those annotations back as they were when the resource was queued.
- A bad value, an unknown name or an option in the wrong place makes the resource invalid, and the status says
  why. What already runs keeps running, but an invalid RayCluster is not scaled, repaired, rolled or expired.
"""
_KEYS = """\
The operator keeps its own notes under `rayreconcile/`. You may read them, but should not set them.
"""
_UNLISTED = (keys.POLICY_PREFIX, keys.OUR_PREFIX, keys.NODE_POOL)


def reference() -> str:
    return "\n".join([_INTRODUCTION, field_reference(), *_annotations(), *_settings(), *_functions()])


def _annotations() -> Iterator[str]:
    described = {str(getattr(keys, name)): text for name, text in _attribute_docs(keys).items()}

    def rows(*prefixes: str) -> list[tuple[str, str]]:
        chosen = (key for key in described if key.startswith(prefixes) and key not in _UNLISTED)
        return [(f"`{key}`", described[key]) for key in chosen]

    yield f"## Options\n\n{_OPTIONS}"
    yield _table(["Annotation", "Meaning"], rows(keys.POLICY_PREFIX))
    yield f"## Labels and annotations\n\n{_KEYS}"
    yield _table(["Key", "Meaning"], rows("ray.io/", keys.OUR_PREFIX))


def _settings() -> Iterator[str]:
    def file_key(field: str) -> str:
        return " under ".join(f"`{to_camel(part)}`" for part in reversed(field.split(".")) if part)

    yield "## Flags\n\nThese are the flags of [`rayreconcile operator`](operator.md).\n"
    yield _table(
        ["Flag", "Key in the configuration file", "Meaning"],
        [(f"`--{flag.name}`", file_key(flag.key), flag.help) for flag in FLAGS],
    )
    yield "## Configuration keys\n\nThese keys of the configuration file have no flag.\n"
    yield _table(
        ["Key", "Meaning"], [(file_key(name), text) for name, text in _attribute_docs(Configuration).items()]
    )
    yield "## Environment variables\n\nA value that cannot be read leaves the default, with a warning.\n"
    variables = {Settings: SETTINGS_VARIABLES, OperatorOptions: OPTIONS_VARIABLES}
    yield _table(
        ["Variable", "Default", "Meaning"],
        [_setting(name, cls, field) for cls, each in variables.items() for name, (field, _) in each.items()],
    )
    yield "## Feature gates\n\n`AllBeta` sets the gates that are on by default, and `AllAlpha` the others.\n"
    yield _table(
        ["Gate", "Default", "Meaning"], [_setting(name, FeatureGates, field) for name, field in GATES.items()]
    )


def _setting(name: str, cls: type, field: str) -> tuple[str, str, str]:
    default = getattr(cls, field)
    if isinstance(default, timedelta):
        default = int(default.total_seconds())
    return f"`{name}`", "" if default is None else f"`{str(default).lower()}`", _attribute_docs(cls)[field]


def _functions() -> Iterator[str]:
    for heading, module in (("Functions", rayreconcile), ("Builders", testing)):
        yield f"## {heading}\n\nImport these from `{module.__name__}`.\n"
        yield _table(["Function", "Meaning"], _calls(getattr(module, name) for name in module.__all__))
    for cls in (rayreconcile.Reader, rayreconcile.Scheduler, testing.Simulator):
        yield f"## {cls.__name__}\n\n{inspect.getdoc(cls)}\n"
        yield _table(["Method", "Meaning"], _calls(vars(cls).values()))


def _calls(members: Iterable[Any]) -> Iterator[tuple[str, str]]:
    """Each public function, as it is called, with its docstring."""
    for function in filter(inspect.isfunction, members):
        text = inspect.getdoc(function) or ""
        if function.__name__.startswith("_") or "is not public" in text:
            continue
        signature = inspect.signature(function)
        parameters = [each for name, each in signature.parameters.items() if name != "self"]
        bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        call = f"{function.__name__}{bare}"
        for default in (Settings(), rayreconcile.Reconcilers()):
            call = call.replace(repr(default), f"{type(default).__name__}()")
        yield f"`{'await ' if inspect.iscoroutinefunction(function) else ''}{call}`", text


def _attribute_docs(holder: type | ModuleType) -> dict[str, str]:
    """The string that follows each assignment. Python keeps those only in the source."""
    tree = ast.parse(inspect.getsource(holder))
    body = tree.body[0].body if isinstance(tree.body[0], ast.ClassDef) else tree.body
    docs = {}
    for pair in pairwise(body):
        match pair:
            case (
                ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)),
                ast.Expr(value=ast.Constant(value=str(text))),
            ):
                docs[name] = text
    return docs


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(' '.join(cell.split()) for cell in row)} |\n" for row in (header, *rows)]
    return "".join([lines[0], "|---" * len(header) + "|\n", *lines[1:]])
