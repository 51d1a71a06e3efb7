"""What all models share, and the projections of built-in kinds."""

import json
from datetime import datetime

import pytest
from pydantic import ValidationError

from rayreconcile_api.base import Resource
from rayreconcile_api.kubernetes import Pod, Secret, Service
from rayreconcile_api.meta import Condition, find_condition, is_true
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.templates import Container
from rayreconcile_api.v1 import RayCluster


@pytest.mark.parametrize(
    ("resource", "namespace", "path"),
    [
        (Pod.resource, None, "/api/v1/pods"),
        (Pod.resource, "team", "/api/v1/namespaces/team/pods"),
        (Resource("batch/v1", "Job", "jobs"), "team", "/apis/batch/v1/namespaces/team/jobs"),
    ],
)
def test_resource_paths(resource, namespace, path):
    assert resource.path(namespace) == path


def test_times_are_written_in_utc_and_whole_seconds():
    time = datetime.fromisoformat("2026-01-01T01:30:00.75+02:00")
    condition = Condition(type="Ready", status="True", last_transition_time=time)
    assert condition.to_wire()["lastTransitionTime"] == "2025-12-31T23:30:00Z"


def test_a_time_needs_a_zone():
    with pytest.raises(ValidationError, match="timezone"):
        Condition(type="Ready", status="True", last_transition_time="2026-01-01T00:00:00")


def test_conditions_are_found_by_type():
    conditions = [Condition(type="A", status="True"), Condition(type="B", status="Unknown")]
    assert [find_condition(conditions, each) for each in "ABC"] == [*conditions, None]
    assert [is_true(conditions, each) for each in "ABC"] == [True, False, False]


@pytest.mark.parametrize(
    ("change", "owned"), [({}, True), ({"uid": "an-earlier-one"}, False), ({"controller": False}, False)]
)
def test_an_owner_is_the_controller_with_that_uid(change, owned):
    cluster = RayCluster(metadata={"name": "a", "uid": "1"})
    pod = Pod(metadata={"name": "p", "ownerReferences": [cluster.as_owner() | change]})
    assert cluster.owns(pod) is owned


def test_a_reference_tells_objects_of_one_name_apart():
    first, second = (Pod(metadata={"name": "p", "uid": uid}).ref for uid in "12")
    assert first != second
    assert repr(first) == "Pod default/p"


@pytest.mark.parametrize(
    ("phase", "condition", "ready"),
    [
        ("Running", "True", True),
        ("Running", "False", False),
        ("Running", None, False),
        ("Failed", "True", False),
    ],
)
def test_a_ready_pod_is_running_too(phase, condition, ready):
    conditions = [{"type": "Ready", "status": condition}] if condition else []
    assert Pod(metadata={}, status={"phase": phase, "conditions": conditions}).ready is ready


def test_projections_read_addresses_and_container_states():
    ended = {"name": "ray", "state": {"terminated": {"exitCode": 137}}}
    pod = Pod.model_validate({"metadata": {}, "status": {"podIP": "10.0.0.1", "containerStatuses": [ended]}})
    assert (pod.status.pod_ip, pod.container_status("ray").state.terminated.exit_code) == ("10.0.0.1", 137)
    assert pod.container_status("other") is None
    assert Service.model_validate({"metadata": {}, "spec": {"clusterIP": "None"}}).spec.cluster_ip == "None"


def test_a_secret_keeps_no_value():
    secret = Secret.model_validate_json(
        json.dumps({"metadata": {"name": "s"}, "data": {"token": "c2VjcmV0"}})
    )
    assert secret.to_wire() == {"metadata": {"name": "s"}}


def test_container_lookups():
    container = Container(
        name="ray",
        env=[{"name": "A", "value": "first"}, {"name": "A", "value": "last"}],
        ports=[{"name": "gcs", "containerPort": 6379}],
        resources={"limits": {"cpu": "500m"}},
    )
    assert (container.variable("A").value, container.variable("B")) == ("last", None)
    assert (container.port("gcs"), container.port("serve")) == (6379, None)
    assert (container.resources.limit("cpu"), container.resources.request("cpu")) == (
        Quantity.parse(0.5),
        Quantity(),
    )
