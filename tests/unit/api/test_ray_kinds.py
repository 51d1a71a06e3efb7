import json

import pytest
from pydantic import ValidationError

from rayreconcile.crds import definitions
from rayreconcile_api import v1
from tests.support.ray_objects import KINDS, around_cluster, recorded_inputs, worker_group


def decode(manifest):
    return getattr(v1, manifest["kind"]).model_validate_json(json.dumps(manifest))


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value


def example(schema, *, only_required):
    """A value that fits a CRD's schema, with every field or as few as it allows."""
    if "properties" in schema:
        names = schema.get("required", []) if only_required else schema["properties"]
        return {name: example(schema["properties"][name], only_required=only_required) for name in names}
    if "items" in schema:
        return [example(schema["items"], only_required=only_required)]
    if "additionalProperties" in schema:
        return {"key": example(schema["additionalProperties"], only_required=only_required)}
    if schema.get("format") == "date-time":
        return "2026-01-01T00:00:00Z"
    scalars = {"string": "text", "boolean": True, "number": 0.5, "object": {}}
    return schema["enum"][-1] if "enum" in schema else scalars.get(schema.get("type"), 3)


@pytest.fixture(scope="module")
def schemas():
    return {
        each["spec"]["names"]["kind"]: each["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
        for each in definitions()
    }


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("only_required", [False, True])
def test_what_the_crd_allows_round_trips(schemas, kind, only_required):
    parts = {part: example(schemas[kind][part], only_required=only_required) for part in ("spec", "status")}
    manifest = around_cluster(kind) | parts
    assert decode(manifest).to_wire() == manifest


def test_recorded_inputs_round_trip():
    for name, manifest in recorded_inputs().items():
        # The API server drops a null, as we do.
        assert decode(manifest).to_wire() == without_nulls(manifest), name


@pytest.mark.parametrize("kind", KINDS)
def test_an_object_without_a_spec_decodes(kind):
    model = getattr(v1, kind)(metadata={"name": "a"})
    assert (model.spec.suspend, model.status.to_wire()) == (False, {})
    assert model.to_wire() == {"apiVersion": "ray.io/v1", "kind": kind, "metadata": {"name": "a"}}


def test_a_template_without_containers_decodes():
    cluster = decode(around_cluster("RayCluster", headGroupSpec={"template": {}}))
    assert cluster.spec.head_group_spec.template.spec.containers == ()


def test_absent_fields_read_as_their_defaults_and_stay_absent():
    group = v1.WorkerGroupSpec(group_name="small")
    assert (group.replicas, group.min_replicas, group.max_replicas, group.num_of_hosts) == (
        None,
        0,
        2**31 - 1,
        1,
    )
    assert (group.scale_strategy.workers_to_delete, group.ray_start_params) == ((), {})
    assert group.to_wire() == {"groupName": "small"}


def test_what_was_given_is_kept_even_if_empty():
    manifest = around_cluster("RayCluster", workerGroupSpecs=[], gcsFaultToleranceOptions={}, suspend=False)
    assert decode(manifest).to_wire() == manifest


def test_empty_yaml_keys_are_absent():
    manifest = around_cluster("RayCluster", workerGroupSpecs=None) | {"status": None}
    manifest["metadata"] |= {"labels": None, "creationTimestamp": None}
    assert decode(manifest).to_wire() == around_cluster("RayCluster")


def test_unknown_fields_survive():
    future = {"spec": {"newField": {"some_key": [1]}, "containers": [{"name": "ray", "alsoNew": True}]}}
    manifest = around_cluster("RayJob", workerGroupSpecs=[worker_group("a", template=future)], newOption=1)
    assert decode(manifest).to_wire() == manifest


@pytest.mark.parametrize(
    ("model", "python_name", "wire_name", "value"),
    [
        (v1.RayClusterSpec, "enable_in_tree_autoscaling", "enableInTreeAutoscaling", True),
        (v1.AuthOptions, "enable_k8s_token_auth", "enableK8sTokenAuth", True),
        (v1.RayClusterStatus, "desired_cpu", "desiredCPU", "2"),
        (v1.HeadInfo, "pod_ip", "podIP", "10.0.0.1"),
        (v1.RayJobSpec, "runtime_env_yaml", "runtimeEnvYAML", "pip: []"),
        (v1.RayJobStatus, "dashboard_url", "dashboardURL", "head:8265"),
        (v1.RayServiceSpec, "serve_config_v2", "serveConfigV2", "applications: []"),
    ],
)
def test_both_spellings_construct_a_model(model, python_name, wire_name, value):
    built = model(**{python_name: value})
    assert built == model(**{wire_name: value})
    assert (getattr(built, python_name), built.to_wire()) == (value, {wire_name: value})


def test_the_api_version_is_kept():
    manifest = around_cluster("RayCluster") | {"apiVersion": "ray.io/v1alpha1"}
    assert decode(manifest).to_wire() == manifest


@pytest.mark.parametrize(
    ("manifest", "place"),
    [
        (around_cluster("RayJob"), "kind"),
        (around_cluster("RayCluster", authOptions={"mode": "password"}), "spec.authOptions.mode"),
        (around_cluster("RayCluster", workerGroupSpecs=[{}]), "spec.workerGroupSpecs.0.groupName"),
        (around_cluster("RayCluster", rayVersion=2.5), "spec.rayVersion"),
        (around_cluster("RayCluster", gcsFaultToleranceOptions={"storage": {"size": "1GB"}}), "storage.size"),
    ],
)
def test_a_bad_manifest_is_refused_with_the_place(manifest, place):
    with pytest.raises(ValidationError, match=place):
        v1.RayCluster.model_validate(manifest)


def test_models_are_frozen():
    with pytest.raises(ValidationError, match="frozen"):
        v1.RayClusterSpec().suspend = True
