"""Each sort of break is found, and each sort of addition passes, from the code that makes it."""

import re
from dataclasses import replace

import pytest

from rayreconcile.cli import dev, plan, startup
from rayreconcile.cli.flags import integer
from rayreconcile.cli.startup import environment, gates
from rayreconcile.crds.checker import RULES
from rayreconcile.runtime.requests import merged
from tests.unit.promises import surface
from tests.unit.promises.compatibility import IN_PLACE_OF_REQUIRED, breaks
from tests.unit.promises.releases import RELEASES, recorded_surface


def table(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=list(cases))


def check(found, expected):
    """`expected` is a part of one of the messages, or None where the change is compatible."""
    assert found == [] if expected is None else any(expected in each for each in found), found


def described(source):
    program = {"__name__": __name__}
    imports = (
        "from abc import *; from dataclasses import *; from typing import *; from rayreconcile import Model"
    )
    exec(f"{imports}\n{source}", program)
    return surface.describe(program[re.search(r"(?:def|class) (\w+)", source)[1]])


PARAMETERS = {
    "a new optional one": ("a", "a, b=1, *, c=2", None),
    "a new default": ("a", "a=1", None),
    "a keyword that may now be positional": ("a, *, b", "a, b", None),
    "keywords in another order": ("*, a, b", "*, b, a", None),
    "a new required one": ("a", "a, *, b", "limits/required"),
    "a removal": ("a, *, b=1", "a", "b is gone"),
    "a new name": ("a", "b", "a is gone"),
    "another order": ("a, b", "b, a", "order"),
    "an insertion": ("a, b=1", "a, c=1, b=1", "order"),
    "now keyword-only": ("a, b", "a, *, b", "order"),
    "now positional-only": ("a", "a, /", "keywords: a is gone"),
    "another default": ("a=1", "a=True", "was 1, is True"),
    "a lost default": ("a=1", "a", "defaults/a is gone"),
    "no more **": ("**fields", "", "** is gone"),
    "a new one before *": ("a, *groups", "a, b=1, *groups", "before *: was 1, is 2"),
    "a lost keyword of a TypedDict": ("**k: Unpack[TypedDict('K', {'a': int})]", "", "a is gone"),
}


@table(PARAMETERS)
def test_parameters(case):
    old, new = (described(f"def f({each}): ...") for each in case[:2])
    check(breaks(old, new), case[2])


DATA = "@dataclass(frozen=True)\nclass Log(): a: int; b: list = field(default_factory=list)"
MODEL = "class Spec(Model):\n class Part(Model): size: int = 1\n part: tuple[Part, ...] = ()"
METHODS = "class Simulator():\n def settle(self): ...\n now = property()\n def private(self): ..."
PROTOCOL = "class Scheduler(Protocol):\n def place(self, gang): ..."
CLASSES = {
    "a new field": (DATA, "=list)", "=list); c: int = 0", None),
    "a lost field": (DATA, "a: int; ", "", "fields: a is gone"),
    "another factory": (DATA, "=list", "=tuple", "was [], is ()"),
    "no positional patterns": (DATA, "True", "True, kw_only=True", "patterns/order"),
    "no longer frozen": (DATA, "True", "False", "hashable"),
    "no longer equal by value": (DATA, "True", "True, eq=False", "compares by value"),
    "a lost base": ("class ApiError(Exception): code = 0", "(Exception)", "()", "Exception is gone"),
    "a new field of a model": (MODEL, "= 1", "= 1; more: int = 0", None),
    "a new required field of a model": (MODEL, "= 1", "= 1; more: int", "limits/required"),
    "a lost nested field": (MODEL, "size", "count", "size is gone"),
    "another nested default": (MODEL, "= 1", "= 2", "was 1, is 2"),
    "a lost undocumented method": (METHODS, "private", "other", None),
    "a method's new option": (METHODS, "settle(self", "settle(self, a=1", None),
    "a method's new parameter": (METHODS, "settle(self", "settle(self, a", "settle/limits/required"),
    "a lost method": (METHODS, "def settle(self): ...", "", "settle is gone"),
    "an attribute that is now a method": (METHODS, "property()", "lambda self: 0", "was attribute"),
    "a new method to inherit": (PROTOCOL, "...", "...\n def more(self): ...", None),
    "a new method to write": (PROTOCOL, "...", "...\n @abstractmethod\n def more(self): ...", "abstract"),
    "a parameter that overrides lack": (PROTOCOL, "gang", "gang, more=1", "limits/parameters"),
}


@table(CLASSES)
def test_classes(case):
    source, old, new, expected = case
    assert old in source
    check(breaks(described(source), described(source.replace(old, new))), expected)


ANY_VALUE = "x-kubernetes-preserve-unknown-fields"
SCHEMA = {
    "type": "object",
    "required": ["mode"],
    "properties": {
        "mode": {"type": "string", "enum": ["a", "b"], "default": "a", "maxLength": 5},
        "limits": {"type": "array", "items": {"type": "integer", "minimum": 1}},
        "note": {"type": "string"},
        "status": {"type": "object", "properties": {"state": {"type": "string"}}},
        "spec": {"type": "object", "properties": {"status": {"type": "object"}}},
        "anything": {ANY_VALUE: True},
    },
}


def field(name, **changes):
    return {"properties": {name: changes}}


SCHEMAS = {
    "a new field": (field("more", type="object", required=["a"]), None),
    "a new description": (field("mode", description="How."), None),
    "a new choice": (field("mode", enum=["c", "b", "a"]), None),
    "no more enum": (field("mode", enum=None), None),
    "a higher maximum": (field("mode", maxLength=6), None),
    "a lower minimum": (field("limits", items={"minimum": 0}), None),
    "no longer required": ({"required": None}, None),
    "a lost field": ({"properties": {"note": None}}, "note is gone"),
    "a lost field called limits": ({"properties": {"limits": None}}, "limits is gone"),
    "another type": (field("limits", items={"type": "string"}), "was integer, is string"),
    "a lost choice": (field("mode", enum=["a"]), "enum"),
    "a new enum": (field("note", enum=["a"]), "enum"),
    "another default": (field("mode", default="b"), "default"),
    "a lost default": (field("mode", default=None), "default is gone"),
    "a new default": (field("note", default="b"), "defaulted"),
    "a default for the whole status": (field("status", default={"state": ""}), None),
    "a default within the status": (field("status", **field("state", default="a")), "defaulted"),
    "a default for the spec": (field("spec", default={}), "defaulted"),
    "a default for a status under the spec": (field("spec", **field("status", default={})), "defaulted"),
    "now of any type": (field("note", type=None, **{ANY_VALUE: True}), None),
    "a type that is merely lost": (field("note", type=None), "type is gone"),
    "no longer of any type": (field("anything", type="string", **{ANY_VALUE: None}), f"{ANY_VALUE} is gone"),
    "now of one type, with any fields": (field("anything", type="object"), "type"),
    "now required": ({"required": ["mode", "note"]}, "required"),
    "a lower maximum": (field("mode", maxLength=4), "maxLength"),
    "a higher minimum": (field("limits", items={"minimum": 2}), "minimum"),
    "a new pattern": (field("note", pattern="a+"), "pattern"),
    "a new rule": ({"x-kubernetes-validations": [{"rule": "has(self.note)"}]}, "has(self.note)"),
}


@table(SCHEMAS)
def test_schemas(case):
    check(breaks(surface.schema(SCHEMA), surface.schema(merged(SCHEMA, case[0]))), case[1])


@pytest.mark.parametrize(("rule", "name"), IN_PLACE_OF_REQUIRED.items())
def test_a_rule_may_take_the_place_of_a_required_field_only(rule, name):
    assert all(RULES[rule]({name: value}, None) for value in ("", "any"))
    ruled = surface.schema({"type": "object", "x-kubernetes-validations": [{"rule": rule}]})
    check(breaks(surface.schema({"type": "object", "required": [name]}), ruled), None)
    check(breaks(surface.schema({"type": "object"}), ruled), rule)


def flag(name, /, **changes):
    return lambda flags: [replace(each, **changes) if each.name == name else each for each in flags]


def without(name):
    return lambda entries: {key: value for key, value in entries.items() if key != name}


def source_without(text):
    return surface, "source_strings", lambda strings: lambda: strings() - {text}


def one_more_flag(make_parser):
    (parser := make_parser()).add_argument("--more")
    return lambda: parser


def other_default(make_parser):
    (parser := make_parser()).set_defaults(pods="simulated")
    return lambda: parser


TABLES = {
    "a new flag": (surface.flags, dev, "_parser", one_more_flag, None),
    "a flag's default": (surface.flags, dev, "_parser", other_default, "--pods/default"),
    "a flag's name": (surface.flags, startup, "FLAGS", flag("qps", name="rate"), "--qps is gone"),
    "a flag's values": (surface.flags, startup, "FLAGS", flag("qps", parse=integer), "0.5 is gone"),
    "a switch with a value": (surface.flags, plan, "FLAGS", flag("live", parse=str), "takes a value"),
    "a flag that repeated": (surface.flags, plan, "FLAGS", flag("filename", repeated=False), "repeats"),
    "a gate": (surface.feature_gates, gates, "GATES", without("RayCronJob"), "RayCronJob=true is gone"),
    "a variable": (
        surface.variables,
        environment,
        "OPTIONS_VARIABLES",
        without("ENABLE_WEBHOOKS"),
        "WEBHOOKS",
    ),
    "a variable read elsewhere": (surface.variables, *source_without("KUBECONFIG"), "KUBECONFIG is gone"),
    "a route": (surface.servers, *source_without("/readyz"), "/readyz is gone"),
    "a key": (surface.keys, *source_without("rayreconcile/revision"), "revision is gone"),
}


@table(TABLES)
def test_tables(case, monkeypatch):
    read, module, name, change, expected = case
    before = read()
    monkeypatch.setattr(module, name, change(getattr(module, name)))
    check(breaks(before, read()), expected)


CLUSTERS = "crds|rayclusters.ray.io"
EDITS = {
    "a new name": ("library|rayreconcile|more", "attribute", None),
    "a name": ("library|rayreconcile.testing|Simulator", None, "Simulator is gone"),
    "a module": ("library|rayreconcile.testing.waiting", None, "waiting is gone"),
    "a fixture": ("fixtures|node", None, "node is gone"),
    "a fixture's scope": ("fixtures|api|scope", "function", "was session"),
    "a fixture's method": ("fixtures|api|members|kubectl", None, "kubectl is gone"),
    "an exit status": ("exit statuses|rayreconcile plan --absent", 1, "was 2, is 1"),
    "a key of the file": ("configuration file|fields|qps", None, "qps is gone"),
    "a port": ("servers|probe|address", ":8081", "was :8082"),
    "a version": (f"{CLUSTERS}|versions|v1alpha1", None, "v1alpha1 is gone"),
    "a version that was served": (f"{CLUSTERS}|versions|v1alpha1|served", False, "served"),
    "a subresource": (f"{CLUSTERS}|versions|v1|subresources|status", None, "status is gone"),
}


@table(EDITS)
def test_the_first_record(case):
    path, change, expected = case
    for key in reversed(path.split("|")):
        change = {key: change}
    section = next(iter(change))
    released = {section: recorded_surface(RELEASES[0])[section]}
    check(breaks(released, merged(released, change)), expected)
