import pytest

from rayreconcile.crds import definitions
from rayreconcile.crds.checker import RULES
from rayreconcile.plan.admission import admit
from rayreconcile.plan.applying import applied
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.settings import DEFAULTS
from tests.support.clusters import group, pond_manifest
from tests.support.jobs import tally_manifest
from tests.support.plan import plan
from tests.support.refusals import CASES, cpu
from tests.support.services import greeter_manifest

CHECKED = {"type", "properties", "additionalProperties", "items", "required", "default", "enum", "format"}
CHECKED |= {"pattern", "minimum", "maximum", "minLength", "maxLength", "minItems", "anyOf", "description"}
CHECKED |= {
    f"x-kubernetes-{each}"
    for each in (
        "validations",
        "list-type",
        "list-map-keys",
        "map-type",
        "int-or-string",
        "preserve-unknown-fields",
    )
}


@pytest.mark.parametrize("case", CASES.values(), ids=list(CASES))
def test_what_the_server_would_refuse(case):
    manifest, *errors = case
    assert plan(manifest).errors == errors


def schemas(schema):
    yield schema
    inner = [schema.get("items"), schema.get("additionalProperties"), *schema.get("properties", {}).values()]
    for each in filter(None, inner):
        yield from schemas(each)


def test_every_keyword_and_rule_of_the_crds_is_checked():
    versions = [version for each in definitions() for version in each["spec"]["versions"]]
    specs = [version["schema"]["openAPIV3Schema"]["properties"]["spec"] for version in versions]
    parts = [each for spec in specs for each in schemas(spec)]
    assert {keyword for each in parts for keyword in each} <= CHECKED
    assert {rule["rule"] for each in parts for rule in each.get("x-kubernetes-validations", ())} == set(RULES)


OPERATORS = {
    "bounds": (pond_manifest(group(minReplicas=5)), "minReplicas (5) is above maxReplicas (4)"),
    "a long name": (tally_manifest(metadata={"name": "a" * 48}), "metadata.name has 48 characters"),
    "too many pods": (pond_manifest(group(replicas=2**31 - 1, maxReplicas=None)), "the limit is 50000"),
    "a gate that is off": (pond_manifest(tlsOptions={"enabled": True}), "RayClusterMTLS"),
    "a Serve config": (greeter_manifest(serveConfigV2="a: [b"), "serveConfigV2 is not YAML"),
    "a quantity that no pod can have": (cpu("1e1.5"), "'1e1.5' is not a quantity"),
    "a number beyond 32 bits": (pond_manifest(group(maxReplicas=2**31)), "and 2147483647"),
    "no spec": ({"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": "a"}}, "is required"),
}


@pytest.mark.parametrize(("manifest", "saying"), OPERATORS.values(), ids=list(OPERATORS))
def test_what_the_server_would_store_in_vain(manifest, saying):
    (error,) = plan(manifest).errors
    assert saying in error


def test_all_errors_come_at_once_with_file_resource_and_field():
    cluster = pond_manifest(group(minReplicas=5, replicas="2"), rayVersoin="2.52.0")
    run = plan(cluster, greeter_manifest(), tally_manifest(backoffLimit=-1, metadata={"namespace": "a"}))
    pond = "error: given.json: RayCluster default/pond"
    assert run.err.splitlines() == [
        f"{pond}: spec.rayVersoin: unknown field (did you mean rayVersion?)",
        f"{pond}: spec.workerGroupSpecs[0].replicas: must be a whole number, not a string",
        f"{pond}: workerGroupSpecs[small].minReplicas (5) is above maxReplicas (4)",
        "error: given.json: RayJob a/tally: backoffLimit cannot be negative",
    ]
    assert run.status == 1
    assert run.lines[0] == "RayService default/greeter (given.json)"
    assert run.lines[-1] == "1 valid Ray resource, 4 errors, 0 warnings."


@pytest.mark.parametrize(
    ("before", "after", "errors"),
    [("redis", "rocksdb", 1), ("redis", "redis", 0), (None, "rocksdb", 0)],
)
def test_an_immutable_field_is_compared_with_the_stored_one(before, after, errors):
    old, new = (pond_manifest(gcsFaultToleranceOptions={"backend": each}) for each in (before, after))
    assert sum("backend is immutable" in each for each in admit(new, DEFAULTS, stored=old)[1]) == errors


def test_a_damaged_note_of_the_last_apply_removes_nothing():
    stored = pond_manifest(suspend=True, metadata={"namespace": "a", "annotations": {keys.LAST_APPLIED: "{"}})
    assert applied(stored, pond_manifest()) == stored
