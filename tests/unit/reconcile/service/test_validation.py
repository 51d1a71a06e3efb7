from datetime import timedelta

import pytest

from rayreconcile.reconcile.service.spec import initializing_timeout
from rayreconcile.reconcile.service.validation import validate_service
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile_api.v1 import RayService
from tests.support.clusters import group
from tests.support.services import greeter_manifest, in_steps

INCREMENTAL = in_steps()["upgradeStrategy"]


def service(**fields):
    return RayService.model_validate(greeter_manifest(**fields))


def timing_out(text):
    return {"metadata": {"annotations": {"ray.io/initializing-timeout": text}}}


def unclassed():
    options = INCREMENTAL["clusterUpgradeOptions"] | {"gatewayClassName": ""}
    return in_steps() | {"upgradeStrategy": INCREMENTAL | {"clusterUpgradeOptions": options}}


FAULTS = [
    ({"metadata": {"name": "a" * 48}}, "Metadata", "may have 47"),
    ({"metadata": {"name": "7up"}}, "Metadata", "start with a letter"),
    (timing_out("soon"), "Metadata", "initializing-timeout is 'soon'"),
    (
        {"cluster": {"authOptions": {"mode": "token", "enableK8sTokenAuth": True}}},
        "Spec",
        "enableK8sTokenAuth",
    ),
    (
        {"cluster": {"workerGroupSpecs": [group(minReplicas=5)]}},
        "Spec",
        "rayClusterConfig.workerGroupSpecs[small]",
    ),
    ({"cluster": {"upgradeStrategy": {"type": "Recreate"}}}, "Spec", "rayClusterConfig.upgradeStrategy"),
    (
        {"cluster": {"head": {"headService": {"metadata": {"name": "mine"}}}}},
        "Spec",
        "headService.metadata.name",
    ),
    ({"upgradeStrategy": {"type": "newcluster"}}, "Spec", "not one of NewCluster"),
    ({"serveService": {"metadata": {"name": "greeter-head-svc"}}}, "Spec", "the head's Service"),
    ({"rayClusterDeletionDelaySeconds": -1}, "Spec", "cannot be negative"),
    ({"upgradeStrategy": INCREMENTAL}, "Spec", "enableInTreeAutoscaling"),
    (
        in_steps() | {"upgradeStrategy": {"type": INCREMENTAL["type"]}},
        "Spec",
        "needs upgradeStrategy.cluster",
    ),
    (in_steps(surge=101), "Spec", "maxSurgePercent is 101"),
    (in_steps(surge=0, step=0), "Spec", "maxSurgePercent is 0"),
    (in_steps(step=0), "Spec", "stepSizePercent is 0"),
    (in_steps(step=51), "Spec", "above maxSurgePercent"),
    (in_steps(interval=0), "Spec", "intervalSeconds"),
    (unclassed(), "Spec", "gatewayClassName"),
]


@pytest.mark.parametrize(("fields", "part", "cause"), FAULTS, ids=[cause for *_, cause in FAULTS])
def test_each_fault_is_named(fields, part, cause):
    problem = validate_service(service(**fields))
    assert problem.reason == f"InvalidRayService{part}"
    assert cause in problem.message


@pytest.mark.parametrize("fields", [{"metadata": {"name": "a" * 47}}, timing_out(""), in_steps(100, 100, 1)])
def test_the_limits_are_valid(fields):
    assert validate_service(service(**fields)) is None


def test_without_its_gate_the_incremental_strategy_is_not_checked():
    settings = Settings(gates=FeatureGates(ray_service_incremental_upgrade=False))
    assert validate_service(service(upgradeStrategy={"type": INCREMENTAL["type"]}), settings) is None


DURATIONS = {
    "90": 90,
    "+90": 90,
    "90s": 90,
    "1h30m": 5400,
    "1.5m": 90,
    ".5h": 1800,
    "500ms": 0.5,
    "1m500ms": 60.5,
}
NOT_DURATIONS = ["0", "0s", "-5s", "1.5", "5 m", "1d", "m", "5m3", "\u0663", "9" * 400]


@pytest.mark.parametrize(("text", "seconds"), [*DURATIONS.items(), *((each, None) for each in NOT_DURATIONS)])
def test_timeouts(text, seconds):
    assert initializing_timeout(service(**timing_out(text))) == (seconds and timedelta(seconds=seconds))


@pytest.mark.parametrize(
    "fields",
    [
        {"cluster": {"authOptions": {"mode": "token"}}},
        {"cluster": {"head": {"headService": {"spec": {"type": "NodePort"}}}}},
        {"rayClusterDeletionDelaySeconds": 0},
        in_steps(1, 1),
    ],
)
def test_what_is_close_to_a_fault_is_valid(fields):
    assert validate_service(service(**fields)) is None
