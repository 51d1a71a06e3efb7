"""We take over what KubeRay stored for a fleet of resources, on our CRDs."""

import pytest

from tests.support.takeover.fleet import GATES, SERVER_SIDE, Fleet
from tests.support.takeover.stored import load_stored
from tests.support.takeover.witness import Witness, take_charge


@pytest.fixture
def namespace_name():
    return "fleet"


@pytest.fixture
def fleet(api, namespace, node, dashboards, neighbour_crds):
    fleet = Fleet(api, node, dashboards, namespace)
    fleet.upgrading = True
    load_stored("kuberay-1.7.0", fleet)
    return fleet


def test_nothing_is_disturbed_nor_when_the_manifests_are_applied_again(
    control_plane, operator, dashboards, fleet
):
    fleet.settled_facts(seconds=1)
    witness = Witness(control_plane, fleet)
    operator(GATES, env=dashboards.env)
    take_charge([fleet])
    assert witness.changes() == {}
    for fleet.apply_flags in ((), SERVER_SIDE):
        fleet.apply()
        assert witness.changes() == {}
