import json

import pytest

from rayreconcile.crds import definitions
from rayreconcile.crds.definition import KINDS
from rayreconcile.crds.fields import models_within, wire_fields
from rayreconcile_api.v1.service import ONE_GATEWAY
from tests.support.ray_objects import kuberay_definitions

CLUSTER_SPECS = {
    "RayCluster": "spec",
    "RayJob": "spec.rayClusterSpec",
    "RayService": "spec.rayClusterConfig",
    "RayCronJob": "spec.jobTemplate.rayClusterSpec",
}


@pytest.fixture(scope="module")
def ours():
    return {each["spec"]["names"]["kind"]: each for each in definitions()}


def schemas(definition):
    return {each["name"]: each["schema"]["openAPIV3Schema"] for each in definition["spec"]["versions"]}


def fields(schema, path=""):
    """Each field's path with its keywords. Descriptions and the messages of rules are our own words."""
    keywords = {key: value for key, value in schema.items() if key != "description"}
    if "x-kubernetes-validations" in keywords:
        keywords["x-kubernetes-validations"] = [
            rule | {"message": bool(rule["message"])} for rule in keywords["x-kubernetes-validations"]
        ]
    found = {path: keywords}
    for name, field in keywords.pop("properties", {}).items():
        found |= fields(field, f"{path}.{name}".lstrip("."))
    for key, suffix in [("items", "[]"), ("additionalProperties", "{}")]:
        if key in keywords:
            found |= fields(keywords.pop(key), path + suffix)
    return found


def with_the_fields_of_1_8(kind, theirs):
    """The recorded CRDs are those of KubeRay v1.7.0."""
    cluster, text, whole = CLUSTER_SPECS[kind], {"type": "string"}, {"type": "integer", "format": "int32"}
    gates = f"{cluster}.workerGroupSpecs[].scaleStrategy.scaleGate"
    labels = f"{cluster}.workerGroupSpecs[].labelRefs"
    standby = f"{cluster}.gcsFaultToleranceOptions.activePassiveHeadOptions"
    theirs |= {
        f"{cluster}.idleSuspend": {"type": "boolean"},
        f"{cluster}.idleTerminationOptions": {"type": "object", "required": ["timeoutSeconds"]},
        f"{cluster}.idleTerminationOptions.timeoutSeconds": whole,
        f"{cluster}.idleTerminationOptions.policy": text
        | {"enum": ["Suspend", "Delete"], "default": "Suspend"},
        gates: {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]},
        f"{gates}[]": {"type": "object", "required": ["type"]},
        f"{gates}[].type": text,
        labels: {"type": "array"},
        f"{labels}[]": {"type": "object", "required": ["valueFrom"]},
        f"{labels}[].name": text | {"maxLength": 317},
        f"{labels}[].valueFrom": {"type": "object", "required": ["nodeRef"]},
        f"{labels}[].valueFrom.nodeRef": {"type": "object", "required": ["fieldPath"]},
        f"{labels}[].valueFrom.nodeRef.fieldPath": text | {"minLength": 1},
        standby: ruled(
            "self.leaseDurationSeconds > self.renewDeadlineSeconds",
            "self.renewDeadlineSeconds > self.retryPeriodSeconds",
        ),
        f"{standby}.enabled": {"type": "boolean"},
        f"{standby}.leaseDurationSeconds": whole | {"minimum": 1, "default": 15},
        f"{standby}.renewDeadlineSeconds": whole | {"minimum": 1, "default": 10},
        f"{standby}.retryPeriodSeconds": whole | {"minimum": 1, "default": 2},
    }
    theirs |= {
        path.replace("autoscalerOptions", "historyServerOptions.collectorOptions"): each
        for path, each in theirs.items()
        if path.startswith(f"{cluster}.autoscalerOptions.securityContext")
    }
    if kind == "RayService":
        steps, label = "spec.upgradeStrategy.clusterUpgradeOptions", "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
        subdomain = text | {"minLength": 1, "maxLength": 253, "pattern": rf"^{label}(\.{label})*$"}
        theirs |= {
            steps: ruled(ONE_GATEWAY) | {"required": ["intervalSeconds", "stepSizePercent"]},
            f"{steps}.gatewayRef": {"type": "object", "required": ["name"]},
            f"{steps}.gatewayRef.name": subdomain,
            f"{steps}.gatewayRef.sectionName": subdomain,
            f"{steps}.gatewayRef.namespace": text | {"maxLength": 63, "pattern": f"^{label}$"},
            f"{steps}.gatewayRef.port": whole | {"minimum": 1, "maximum": 65535},
        }
    return theirs


def ruled(*rules):
    return {"type": "object", "x-kubernetes-validations": [{"rule": each, "message": True} for each in rules]}


COUNT = {"type": "integer", "format": "int32", "minimum": 0}
CRONJOB_FIELDS = {
    "spec.concurrencyPolicy": {"type": "string", "enum": ["Allow", "Forbid", "Replace"]},
    "spec.startingDeadlineSeconds": COUNT | {"format": "int64"},
    "spec.successfulJobsHistoryLimit": COUNT,
    "spec.failedJobsHistoryLimit": COUNT,
    "status.observedGeneration": {"type": "integer", "format": "int64", "default": 0},
    "status.lastSuccessfulTime": {"type": "string", "format": "date-time"},
    "status.active": {"type": "array", "x-kubernetes-list-type": "atomic"},
    "status.active[]": {"type": "object"},
    **{
        f"status.active[].{each}": {"type": "string"}
        for each in ("apiVersion", "kind", "namespace", "name", "uid")
    },
}


def in_both_shapes(theirs):
    flat = {path: each for path, each in theirs.items() if path.startswith("spec.jobTemplate")}
    wrapped = {path.replace("jobTemplate", "jobTemplate.spec", 1): each for path, each in flat.items()}
    return wrapped | {"spec.jobTemplate.metadata{}": {"x-kubernetes-preserve-unknown-fields": True}}


def with_our_changes(kind, version, theirs):
    theirs = with_the_fields_of_1_8(kind, theirs) if version == "v1" else theirs
    groups = f"{CLUSTER_SPECS[kind]}.workerGroupSpecs"
    assert theirs[f"{groups}[].replicas"].pop("default") == 0
    theirs[groups] |= {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["groupName"]}
    theirs["status"]["default"] = {"observedGeneration": 0}
    if kind == "RayCronJob":
        theirs |= in_both_shapes(theirs) | CRONJOB_FIELDS
    if kind in ("RayJob", "RayCronJob") and version == "v1":
        service = fields(schemas(kuberay_definitions()["RayService"])["v1"])
        theirs |= {path: each for path, each in service.items() if path.startswith("status.conditions")}
    for counted in [path for path in theirs if path.endswith(".desiredCPU") and version == "v1"]:
        status = counted.removesuffix(".desiredCPU")
        theirs |= {
            f"{status}.totalResources": {"type": "object"},
            f"{status}.totalResources{{}}": theirs[counted],
            f"{status}.groupReplicas": {"type": "object"},
            f"{status}.groupReplicas{{}}": {"type": "integer", "format": "int32"},
        }
    return theirs


@pytest.mark.parametrize("kind", CLUSTER_SPECS)
def test_schemas_differ_from_kuberays_by_the_listed_changes_alone(ours, kind):
    for version, schema in schemas(kuberay_definitions()[kind]).items():
        assert fields(schemas(ours[kind])[version]) == with_our_changes(kind, version, fields(schema))


@pytest.mark.parametrize("kind", CLUSTER_SPECS)
def test_names_versions_and_columns_are_kuberays(ours, kind):
    def outline(definition):
        versions = [
            each | {"schema": None, "deprecationWarning": "deprecationWarning" in each}
            for each in definition["spec"]["versions"]
        ]
        return definition["metadata"]["name"], definition["spec"] | {"versions": versions}

    assert outline(ours[kind]) == outline(kuberay_definitions()[kind])


@pytest.mark.parametrize(("kind", "cluster"), CLUSTER_SPECS.items())
def test_worker_groups_are_keyed_and_replicas_has_no_default(ours, kind, cluster):
    for schema in schemas(ours[kind]).values():
        found = fields(schema)
        assert found[f"{cluster}.workerGroupSpecs"]["x-kubernetes-list-map-keys"] == ["groupName"]
        assert found[f"{cluster}.workerGroupSpecs[].replicas"] == {"type": "integer", "format": "int32"}


def test_pod_templates_are_typed_and_defaulted(ours):
    found = fields(schemas(ours["RayCluster"])["v1"])
    container = "spec.headGroupSpec.template.spec.containers[]"
    assert found[f"{container}.ports[].protocol"] == {"type": "string", "default": "TCP"}
    assert found[f"{container}.resources.limits{{}}"]["x-kubernetes-int-or-string"]


def test_each_definition_is_well_within_etcds_limit_of_one_and_a_half_mebibytes(ours):
    assert max(len(json.dumps(each)) for each in ours.values()) < 2**20


def test_changing_a_definition_does_not_affect_the_next(ours):
    changed = schemas(definitions()[0])["v1"]["properties"]["spec"]["properties"]["headGroupSpec"]
    changed["properties"]["template"]["properties"].clear()
    assert definitions() == list(ours.values())
    assert fields(schemas(ours["RayCluster"])["v1"])["spec.headGroupSpec.template.spec"]


def test_every_type_and_field_is_described():
    models = {model for kind in KINDS for model in models_within(kind)}
    assert [model for model in models if not model.__doc__] == []
    assert [field.name for model in models for field in wire_fields(model) if not field.description] == []
