"""Describes what the installed rayreconcile promises, in the form that `compatibility` compares.

Run it with a release's own Python to record that release: `python surface.py tests/releases/VERSION`.
Without a folder it prints the surface as JSON.
It reads a few private tables, and must follow them when they move.
"""

import dataclasses
import dis
import inspect
import io
import json
import re
import shutil
import sys
import tempfile
import typing
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import yaml
from pydantic import BaseModel

import rayreconcile

PACKAGE = Path(rayreconcile.__file__).parent

# The library.

OTHER_MODULES = {"rayreconcile.testing.api": ["ApiError"], "rayreconcile.testing.waiting": ["eventually"]}
STATES = ("ClusterState", "JobState", "ServiceState", "CronJobState")
ONLY_HANDED_OUT = {*STATES, "Children", "Controller", "Command", "SubmitJob", "StopJob", "ApplyServeConfig"}
"""Programs get these and never make them, so their constructors and other fields are private."""
IMPLEMENTED_BY_USERS = {"Scheduler"}
DOCUMENTED = {
    **dict.fromkeys(STATES, "now seed failures"),
    "ApiError": "code",
    "ApplyServeConfig": "body",
    "Children": "of now seed failures",
    "Create": "target",
    "Effect": "lane subject",
    "Model": "to_wire",
    "Object": "resource name namespace uid labels annotations terminating ref manifest to_wire",
    "Pod": "ready",
    "PodSet": "resources",
    "Quantity": "parse",
    "Scheduler": "place requires refuses reads reserve",
    "Simulator": "apply patch delete settle advance fail_pod hold_pods finish_job get all manifest"
    " now effects events",
    "SubmitJob": "body",
    "api": "create replace apply get delete list patch install_crds kubectl",
    "control_plane": "kubeconfig",
    "node": "hold release hold_deletions release_deletions finish fail exit_container",
}
"""By class or fixture: what the manual describes beyond fields. Subclasses inherit it."""


def library():
    listed = {name: import_module(name).__all__ for name in ("rayreconcile", "rayreconcile.testing")}
    return {
        module: {name: describe(getattr(import_module(module), name)) for name in names}
        for module, names in (listed | OTHER_MODULES).items()
    }


def token():
    """The manual describes `RayRequest.token`, whose class has no public name."""
    source, _ = typing.get_args(typing.get_type_hints(rayreconcile.RayRequest)["token"])
    return members(source, ["holder", "key"])


def describe(value):
    if not inspect.isclass(value):
        return signature(value)
    lineage = [each.__name__ for each in value.__mro__]
    names = [name for each in lineage for name in DOCUMENTED.get(each, "").split()]
    found = {
        "bases": [name for name in lineage[1:] if name in {*rayreconcile.__all__, "Exception", "tuple"}],
        "members": members(value, names),
        "limits": {"abstract": sorted(getattr(value, "__abstractmethods__", ()))},
    }
    if value.__name__ in IMPLEMENTED_BY_USERS:
        for method in found["members"].values():  # An override would not take a new parameter.
            method["limits"]["parameters"] = sorted({*method["order"], *method["keywords"]})
    if issubclass(value, BaseModel):
        return found | {"model": model(value)}
    return found if value.__name__ in ONLY_HANDED_OUT else found | construction(value)


def construction(cls):
    fields = field_names(cls)
    # A protocol's stand-in for `__init__` seems to take anything.
    takes_arguments = fields or getattr(cls.__init__, "__module__", "typing") != "typing"
    found = {"constructor": signature(cls if takes_arguments else lambda: None), "fields": sorted(fields)}
    if fields:
        found |= {"patterns": {"order": list(cls.__match_args__)}, "hashable": cls.__hash__ is not None}
    if dataclasses.is_dataclass(cls):
        found["compares by value"] = cls.__eq__ is not object.__eq__
    return found


def field_names(cls):
    if dataclasses.is_dataclass(cls):
        return [each.name for each in dataclasses.fields(cls)]
    return list(getattr(cls, "_fields", ()))


def members(cls, names):
    found = {}
    for name in names:
        if inspect.isroutine(member := getattr(cls, name, None)):
            found[name] = signature(member)
        elif hasattr(cls, name) or name in field_names(cls) or name in assigned_attributes(cls):
            found[name] = "attribute"
    return found


def assigned_attributes(cls):
    """Those that its methods set, which only an instance has."""
    methods = inspect.getmembers(cls, inspect.isfunction)
    steps = [step for _, method in methods for step in dis.get_instructions(method)]
    return {step.argval for step in steps if step.opname == "STORE_ATTR"}


def signature(function):
    found = {"order": [], "keywords": [], "variadic": [], "defaults": {}, "limits": {"required": []}}
    for name, each in inspect.signature(function).parameters.items():
        if name == "self":
            continue
        if typing.get_origin(each.annotation) is typing.Unpack:
            found["keywords"] += typing.get_args(each.annotation)[0].__annotations__
        elif each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            found["variadic"].append("*" if each.kind is each.VAR_POSITIONAL else "**")
        else:
            found["order"] += [name] * (each.kind is not each.KEYWORD_ONLY)
            found["keywords"] += [name] * (each.kind is not each.POSITIONAL_ONLY)
            if each.default is each.empty:
                found["limits"]["required"].append(name)
            else:
                found["defaults"][name] = spell(default_of(function, each))
    if "*" in found["variadic"]:  # A new parameter before `*args` would take the first of them.
        found["before *"] = len(found["order"])
    return found


def default_of(function, parameter):
    factory = getattr(
        getattr(function, "__dataclass_fields__", {}).get(parameter.name), "default_factory", None
    )
    return factory() if callable(factory) else parameter.default


def spell(value):
    """Without addresses, private names, or fields that a later release may add."""
    if inspect.isfunction(value):
        return value.__name__
    if isinstance(value, BaseModel):
        return repr(value.model_dump(mode="json", exclude_unset=True))
    if dataclasses.is_dataclass(value):
        with suppress(TypeError):
            if value == type(value)():
                return f"{type(value).__name__}()"
    return repr(value)


@cache
def model(cls):
    cls.model_rebuild()
    fields = {}
    for name, field in cls.model_fields.items():
        fields[name] = {"alias": field.alias}
        if not field.is_required():
            fields[name]["default"] = spell(field.get_default(call_default_factory=True))
        for nested in models_in(field.annotation):
            fields[name]["model"] = model(nested)
    required = [name for name, field in cls.model_fields.items() if field.is_required()]
    return {"fields": fields, "limits": {"required": required}}


def models_in(annotation):
    if arguments := typing.get_args(annotation):
        return [found for each in arguments for found in models_in(each)]
    return [annotation] if inspect.isclass(annotation) and issubclass(annotation, BaseModel) else []


def fixtures():
    found = {}
    for name, value in vars(import_module("rayreconcile.testing.fixtures")).items():
        if marker := getattr(value, "_fixture_function_marker", None):
            returned = typing.get_type_hints(inspect.unwrap(value))["return"]
            cls = (*typing.get_args(returned), returned)[0]
            found[name] = {"scope": marker.scope, "members": members(cls, DOCUMENTED.get(name, "").split())}
    return found


# The commands.

VALUES = "true 3 0.5 any json yaml console debug info error panic epoch millis nanos iso8601 rfc3339"
"""Each flag is tried with these."""
COMMAND_LINES = """
    --help | -h | -help | help | --version | -version | version | | absent
    crds | crds --help | crds --absent
    dev --help | dev --absent | dev --pods=absent | dev --pods=simulated -f absent.yaml -- --qps=1
    operator --help | operator -h | operator --absent | operator --qps=fast | operator -qps
    operator --config=absent.yaml | operator --feature-gates=Absent=true
    plan --help | plan | plan --absent | plan -f absent.yaml | plan -f invalid.yaml | plan -f in/valid.yaml
    plan -f in -o json | plan -f in -oyaml | plan -R -f in | plan -Rf in | plan -f in -n team | plan -f in -A
    plan --live -A --kubeconfig=absent.yaml | plan -f in -qps 1 --feature-gates=AllAlpha=false,AllBeta=true
    plan -f in --batch-scheduler=volcano | plan -f in --batch-scheduler=yunikorn
    plan -f in --batch-scheduler=kai-scheduler | plan -f in --batch-scheduler=scheduler-plugins
"""
"""None of them gets as far as starting or reaching a server."""
OTHER_VARIABLES = (
    "HTTP_PROXY KUBEBUILDER_ASSETS KUBECONFIG NO_PROXY OTEL_METRIC_EXPORT_INTERVAL OTEL_SDK_DISABLED TMPDIR"
    " XDG_CACHE_HOME"
)
"""Read where they are needed. The surface says only that the source still spells them."""


def flags():
    operator, plan = (import_module(f"rayreconcile.cli.{name}").FLAGS for name in ("startup", "plan"))
    dev = import_module("rayreconcile.cli.dev")._parser()._actions
    return {
        "operator": {f"--{each.name}": go_flag(each) for each in operator},
        "plan": {f"--{each.name}": go_flag(each) for each in plan},
        "dev": {name: argparse_flag(each) for each in dev for name in each.option_strings},
    }


def go_flag(flag):
    accepted = []
    for value in VALUES.split():
        with suppress(ValueError):
            flag.parse(value)
            accepted.append(value)
    alone = flag.parse is import_module("rayreconcile.cli.flags").boolean
    return {"takes a value": not alone, "repeats": flag.repeated, "accepts": accepted}


def argparse_flag(action):
    limits = {"enum": list(action.choices)} if action.choices else {}
    return {
        "takes a value": action.nargs != 0,
        "default": repr(action.default),
        "limits": limits | ({"required": True} if action.required else {}),
    }


def exit_statuses():
    cluster = import_module("rayreconcile.testing").ray_cluster("pond").manifest()
    lines = [each.strip() for each in re.split(r"[|\n]", COMMAND_LINES.strip())]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("in").mkdir()
        Path("in/valid.yaml").write_text(json.dumps(cluster))
        Path("invalid.yaml").write_text(json.dumps(cluster | {"spec": {}}))
        return {f"rayreconcile {line}".strip(): exit_status(line.split()) for line in lines}


def exit_status(argv):
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        try:
            return import_module("rayreconcile.cli").main(argv)
        except SystemExit as stop:
            return stop.code


def options(*argv, **environ):
    return import_module("rayreconcile.cli.startup").interpret(argv, environ).options


def differences(changed, usual):
    return {name: spell(value) for name, value in vars(changed).items() if value != getattr(usual, name)}


def feature_gates():
    """What switching each gate on, and off, changes in `FeatureGates`."""
    usual = options().settings.gates
    return {
        f"{gate}={state}": differences(options(f"--feature-gates={gate}={state}").settings.gates, usual)
        for gate in import_module("rayreconcile.cli.startup.gates").GATES
        for state in ("true", "false")
    }


def variables():
    """Each value that has an effect, and what it changes in `Settings`."""
    tables, usual = import_module("rayreconcile.cli.startup.environment"), options()
    found = {name: {} for name in OTHER_VARIABLES.split() if name in source_strings()}
    for name in (*tables.SETTINGS_VARIABLES, *tables.OPTIONS_VARIABLES):
        for value in ("true", "false", "7"):
            if (changed := options(**{name: value})) != usual:
                found[f"{name}={value}"] = differences(changed.settings, usual.settings)
    return found


def servers():
    """`tests/envtest/test_released.py` asks a running operator for each route."""
    usual = options()
    routes = {"metrics": "/metrics", "probe": "/(health|ready)z", "webhook": "/(validate|mutate)-ray-io-.+"}
    return {
        name: {"address": "{}:{}".format(*getattr(usual, f"{name}_address")), "routes": spelt(pattern)}
        for name, pattern in routes.items()
    }


# What is stored.

KEY = r"(?!.*/v\d\w*$)(rayreconcile|[a-z0-9.-]+\.(io|sh|org|scheduler))/[a-z][\w.-]*"
"""Labels, annotations and finalizers, but no API version."""
NO_LIMITS = ("description", "type", "default", "properties", "items", "additionalProperties", "nullable")


@cache
def source_strings():
    return {text for path in PACKAGE.rglob("*.py") for text in re.findall(r'"([\w./-]+)"', path.read_text())}


def spelt(pattern):
    return sorted(filter(re.compile(pattern).fullmatch, source_strings()))


def keys():
    return spelt(KEY)


def definition(crd):
    spec = crd["spec"]
    versions = {
        each["name"]: {
            "served": each["served"],
            "subresources": each.get("subresources", {}),
            "schema": schema(each["schema"]["openAPIV3Schema"]),
        }
        for each in spec["versions"]
    }
    return {"scope": spec["scope"], "names": spec["names"], "versions": versions}


def schema(node, path=""):
    """Every keyword that is not known to be harmless counts as a limit on what is accepted."""
    open_ended = "x-kubernetes-preserve-unknown-fields"
    found = {key: node[key] for key in ("type", "nullable", open_ended) if key in node}
    limits = {key: value for key, value in node.items() if key not in (*NO_LIMITS, open_ended)}
    if "default" in node:
        # A new default is a limit too: it would change stored objects when they are next read.
        # That of the status as a whole reaches only objects that have none, and edits no spec.
        found["default"] = json.dumps(node["default"], sort_keys=True)
        limits |= {} if path == "/status" else {"defaulted": True}
    if rules := limits.get("x-kubernetes-validations"):
        limits["x-kubernetes-validations"] = [each["rule"] for each in rules]
    if "properties" in node:
        found["fields"] = {name: schema(each, f"{path}/{name}") for name, each in node["properties"].items()}
    found |= {key: schema(node[key], f"{path}/*") for key in ("items", "additionalProperties") if key in node}
    return found | ({"limits": limits} if limits else {})


def surface():
    return {
        "library": library(),
        "token": token(),
        "fixtures": fixtures(),
        "flags": flags(),
        "exit statuses": exit_statuses(),
        "configuration file": model(import_module("rayreconcile_api.configuration").Configuration),
        "feature gates": feature_gates(),
        "variables": variables(),
        "servers": servers(),
        "keys": keys(),
        "crds": {
            each["metadata"]["name"]: definition(each)
            for each in import_module("rayreconcile.crds").definitions()
        },
    }


# The record.


def shared(tree, seen):
    """Makes equal parts one object, which YAML then writes once."""
    if isinstance(tree, list):
        return list(tree)
    if not isinstance(tree, dict):
        return tree
    text = json.dumps(tree)
    if text not in seen or len(text) < 60:
        seen[text] = {key: shared(value, seen) for key, value in tree.items()}
    return seen[text]


def as_yaml(tree):
    style = {"default_flow_style": None, "sort_keys": False, "width": 200}
    return yaml.dump(shared(tree, {}), Dumper=yaml.CSafeDumper, **style)


def record(folder):
    """Needs the release installed from its checkout, for its manual. Refuses to replace a record."""
    text, docs = as_yaml(surface()), PACKAGE.parent / "docs"
    (folder / "manual").mkdir(parents=True)
    (folder / "surface.yaml").write_text(
        f"# Written by tests/unit/promises/surface.py. Never edit it.\n{text}"
    )
    shutil.copytree(docs / "examples", folder / "examples", ignore=shutil.ignore_patterns("__pycache__"))
    for page in (docs.parent / "README.md", *docs.glob("*.md")):
        if blocks := re.findall(r"^```python\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL):
            (folder / "manual" / f"{page.stem}.py").write_text("\n\n".join(blocks))


if __name__ == "__main__":
    if sys.argv[1:]:
        record(Path(sys.argv[1]))
    else:
        print(json.dumps(surface()))
