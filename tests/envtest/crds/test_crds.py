"""What the API server enforces and fills in with our definitions."""

import pytest

from rayreconcile.control_plane.api import ApiError
from rayreconcile_api import v1
from tests.support.ray_objects import KINDS, around_cluster, template, worker_group

MANAGED = ["RayCluster", "RayJob", "RayService"]
OPERATOR, MULTIKUEUE = "ray.io/kuberay-operator", "kueue.x-k8s.io/multikueue"


def with_spec(kind, **fields):
    manifest = around_cluster(kind)
    manifest["spec"] |= fields
    return manifest


@pytest.mark.parametrize("kind", KINDS)
def test_duplicate_group_names_are_refused(api, namespace, kind):
    groups = [worker_group("small"), worker_group("small", replicas=3)]
    with pytest.raises(ApiError, match=r"422.*workerGroupSpecs\[1\]: Duplicate value"):
        api.create(around_cluster(kind, workerGroupSpecs=groups), namespace)


def test_a_group_gets_the_models_defaults_but_no_replicas(api, namespace):
    stored = api.create(around_cluster("RayCluster", workerGroupSpecs=[worker_group("a")]), namespace)
    assert stored["spec"]["workerGroupSpecs"] == [
        worker_group("a", minReplicas=0, maxReplicas=2**31 - 1, numOfHosts=1, priority=0)
    ]


def test_applying_a_group_leaves_replicas_to_whoever_scaled_it(api, namespace):
    api.apply(around_cluster("RayCluster", workerGroupSpecs=[worker_group("a")]), namespace)
    scale = {"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": 5}
    api.patch("RayCluster", "sample", namespace, [scale])

    edited = around_cluster("RayCluster", workerGroupSpecs=[worker_group("a", maxReplicas=9)])
    (group,) = api.apply(edited, namespace)["spec"]["workerGroupSpecs"]
    assert (group["replicas"], group["maxReplicas"]) == (5, 9)


@pytest.mark.parametrize("kind", MANAGED)
def test_managed_by_takes_two_values_and_never_changes(api, namespace, kind):
    with pytest.raises(ApiError, match=r"422.*managedBy must be"):
        api.create(with_spec(kind, managedBy="example.com/other"), namespace)
    api.create(with_spec(kind, managedBy=MULTIKUEUE), namespace)
    with pytest.raises(ApiError, match=r"422.*managedBy is immutable"):
        api.patch(kind, "sample", namespace, {"spec": {"managedBy": OPERATOR}})


def test_the_gcs_backend_never_changes(api, namespace):
    api.create(with_spec("RayCluster", gcsFaultToleranceOptions={"backend": "redis"}), namespace)
    with pytest.raises(ApiError, match=r"422.*backend is immutable"):
        api.patch(
            "RayCluster", "sample", namespace, {"spec": {"gcsFaultToleranceOptions": {"backend": "rocksdb"}}}
        )


def deletion_rules(**condition):
    return {"deletionRules": [{"policy": "DeleteSelf", "condition": condition}]}


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ({"onSuccess": {}}, "both onSuccess and onFailure"),
        ({"onFailure": {}, **deletion_rules(jobStatus="FAILED")}, "cannot be combined"),
        ({"deletionRules": []}, "at least 1 item"),
        (deletion_rules(), "give jobStatus or jobDeploymentStatus"),
        (deletion_rules(jobStatus="FAILED", jobDeploymentStatus="Failed"), "not both"),
        (deletion_rules(jobStatus=""), "Unsupported value"),
    ],
)
def test_bad_deletion_strategies_are_refused(api, namespace, strategy, message):
    with pytest.raises(ApiError, match=f"422.*{message}"):
        api.create(with_spec("RayJob", deletionStrategy=strategy), namespace)


def test_an_ill_typed_pod_template_is_refused(api, namespace):
    head = {"template": {"spec": {"containers": [{"name": "ray", "env": [{"name": "A", "value": 1}]}]}}}
    with pytest.raises(ApiError, match=r"422.*env\[0\].value"):
        api.create(with_spec("RayCluster", headGroupSpec=head), namespace)


def test_a_job_keeps_its_conditions(api, namespace):
    api.create(around_cluster("RayJob"), namespace)
    time = "2026-01-01T00:00:00Z"
    done = {"type": "Complete", "status": "True", "reason": "Done", "message": "", "lastTransitionTime": time}
    stored = api.patch(
        "RayJob", "sample", namespace, {"status": {"conditions": [done]}}, subresource="status"
    )
    assert v1.RayJob.model_validate(stored).status.conditions[0].to_wire() == done


@pytest.mark.parametrize("kind", KINDS)
def test_an_object_without_a_spec_is_stored_and_decodes(api, namespace, kind):
    model = getattr(v1, kind)
    stored = api.create(model(metadata={"name": "empty", "namespace": namespace}).to_wire())
    assert model.model_validate(stored).spec.to_wire() == {}


@pytest.mark.parametrize("kind", MANAGED)
def test_v1alpha1_is_served(api, namespace, kind):
    head = {"template": template(), "rayStartParams": {}}
    old = around_cluster(kind, headGroupSpec=head) | {"apiVersion": "ray.io/v1alpha1"}
    old["spec"] |= {"entrypoint": "true"} if kind == "RayJob" else {}
    created = api.create(old, namespace)

    current = api.get(f"{kind}.ray.io/v1", "sample", namespace)
    assert (created["apiVersion"], current["apiVersion"]) == ("ray.io/v1alpha1", "ray.io/v1")
    assert old["spec"].items() <= current["spec"].items()
