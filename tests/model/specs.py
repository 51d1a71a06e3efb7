"""Draws odd objects that the CRDs' schemas allow, by planting extreme values in working ones."""

import re
from copy import deepcopy
from functools import cache

from rayreconcile.crds import definitions

INTEGERS = (-(2**31), -1, 0, 1, 2, 3, 2 * 10**9, 2**31 - 1)
QUANTITIES = (
    "0",
    "-1",
    "1n",
    "500m",
    "8Ei",
    "1e999",
    "1e-999",
    "1e1.5",
    "1e99999999",
    "9" * 64,
    "9" * 99,
    2**62,
)
TEXTS = (
    *("", " ", "a", "A_b", "a/b", "..", "%", "\0", "\n", "é²٣", "'\"$(x)`", "{0}", "true", "nan", "None"),
    *("head", "headgroup", "ray", "dashboard", "serve", "2.61.0", "v2", "Never", "LoadBalancer"),
    *("-1", "0", "9" * 5000, "1e999", "99999999999h", "@every 1s", "@every 2562047h", "0 0 30 2 *"),
    *(
        "0001-01-01T00:00:00+23:00",
        "9999-12-31T23:59:59-23:00",
        "[]",
        "{}",
        "null",
        "[" * 5000,
        '{"a": 1e999}',
    ),
    *("env_vars: 1", "env_vars: [[]]", "applications: 1", "applications: [1, {name: []}]"),
    *("SidecarMode", "InteractiveMode", "HTTPMode", "NewClusterWithIncrementalUpgrade"),
)
KEYS = (
    *(
        "",
        "a",
        "cpu",
        "CPU",
        "memory",
        "GPU",
        "nvidia.com/gpu",
        "google.com/tpu",
        "resources",
        "port",
        "num-cpus",
    ),
    *("dashboard-port", "dashboard-agent-listen-port", "ray.io/cluster", "ray.io/node-type", "ray.io/group"),
)
ANNOTATIONS = (
    *("ray.io/initializing-timeout", "ray.io/gcs-ft-deletion-timeout", "ray.io/ft-enabled"),
    *("ray.io/enable-serve-service", "ray.io/overwrite-container-cmd", "ray.io/external-storage-namespace"),
    *("rayreconcile/pod-failures", "rayreconcile/auth-mode", "rayreconcile/submitted-to"),
    *(f"policy.rayreconcile/{each}" for each in ("disruption-budget", "protect-head", "rolling-update")),
)
_LEFT_ALONE = ("managedBy", "finalizers")  # Both rightly leave the object to somebody else.
# Most of a schema describes the parts of a pod that are passed on unread.
_READ_IN_A_POD = ("containers", "initContainers", "volumes", "restartPolicy", "resources", "overhead")
_READ_IN_A_CONTAINER = ("name", "image", "command", "args", "env", "ports", "resources", "volumeMounts")


@cache
def spec_schema(kind):
    [definition] = (each for each in definitions() if each["spec"]["names"]["kind"] == kind)
    [version] = (each for each in definition["spec"]["versions"] if each["name"] == "v1")
    return version["schema"]["openAPIV3Schema"]["properties"]["spec"]


def mutated(manifest, random):
    manifest = deepcopy(manifest)
    for _ in range(random.randint(1, 3)):
        manifest["spec"] = _mutated(manifest["spec"], spec_schema(manifest["kind"]), random)
    if random.random() < 0.3:
        manifest["metadata"]["annotations"] = {random.choice(ANNOTATIONS): random.choice(TEXTS)}
    return manifest


def _mutated(value, schema, random):
    if value is None or random.random() < 0.03:
        value = _least(schema, random)
    if "items" in schema:
        first, *rest = value or [None]
        return [_mutated(first, schema["items"], random), *rest]
    if isinstance(values := schema.get("additionalProperties"), dict):
        return value | {random.choice(KEYS): _least(values, random)}
    if fields := _worth_changing(schema.get("properties", {})):
        nested = [name for name in fields if isinstance(value.get(name), dict | list)]
        name = random.choice(nested if nested and random.random() < 0.5 else fields)
        return value | {name: _mutated(value.get(name), schema["properties"][name], random)}
    return _least(schema, random)


def _worth_changing(properties):
    read = _READ_IN_A_POD if "containers" in properties else _READ_IN_A_CONTAINER
    narrowed = "containers" in properties or "livenessProbe" in properties
    return [name for name in properties if name not in _LEFT_ALONE and (not narrowed or name in read)]


def _least(schema, random):
    """A value with only the parts that it must have."""
    if "enum" in schema:
        return random.choice(schema["enum"])
    if schema.get("x-kubernetes-int-or-string"):
        return random.choice(QUANTITIES)
    if schema.get("x-kubernetes-preserve-unknown-fields"):
        return random.choice((random.choice(TEXTS), {random.choice(KEYS): random.choice(TEXTS)}, [1]))
    match schema["type"]:
        case "object":
            return {name: _least(schema["properties"][name], random) for name in schema.get("required", ())}
        case "array":
            return [_least(schema["items"], random) for _ in range(schema.get("minItems", 0))]
        case "boolean":
            return random.random() < 0.8
        case "integer":
            return random.choice([each for each in INTEGERS if each >= schema.get("minimum", each)])
        case "number":
            return random.choice((-1, 0.5, 1e308))
    return random.choice([each for each in TEXTS if re.search(schema.get("pattern", ""), each)] or ["a"])
