import pytest

from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension, stored_suspension
from rayreconcile.reconcile.settings import FeatureGates, Settings
from tests.support.clusters import after, conditions, decide, group, head, pod_changes, pond


def holding(kind):
    return {"conditions": [{"type": kind, "status": "True"}]}


@pytest.mark.parametrize("status", [holding("RayClusterSuspended"), {"state": "suspended"}])
def test_either_mark_shows_a_suspended_cluster(status):
    assert stored_suspension(pond(status=status)) is Suspension.COMPLETE


def test_a_suspension_that_was_called_off_stays_recorded_while_pods_remain():
    cluster = pond(status=holding("RayClusterSuspending"))
    assert conditions(after(cluster, decide(cluster, head())))["RayClusterSuspending"].status == "True"


def test_without_conditions_an_invalid_spec_is_not_taken_for_a_suspension():
    settings = Settings(gates=FeatureGates(ray_cluster_status_conditions=False))
    assert pod_changes(decide(pond(group(minReplicas=5)), head(), settings=settings)) == []
