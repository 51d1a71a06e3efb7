"""The real KubeRay and we take turns at the same resources. Needs its program in `KUBERAY_BINARY`.

The tests are the steps of one story, and run in order.
"""

import pytest

from tests.support.takeover.fleet import SCALED_TO, SERVER_SIDE
from tests.support.takeover.stage import KUBERAY, Stage
from tests.support.takeover.witness import Witness, expect_polling, take_charge

pytestmark = [pytest.mark.skipif(not KUBERAY, reason="KUBERAY_BINARY is not set"), pytest.mark.alone]

AUTH_MODE = "rayreconcile/auth-mode"


@pytest.fixture(scope="module")
def shared_stage(tmp_path_factory):
    with Stage(tmp_path_factory.mktemp("operators")) as running:
        running.install_kuberays_crds()
        yield running


@pytest.fixture
def stage(shared_stage, show_on_failure):
    yield shared_stage
    for log in sorted(shared_stage.logs.iterdir())[-1:]:
        show_on_failure(log)


@pytest.fixture(scope="module")
def inherited(shared_stage):
    """KubeRay's fleets, in mid-upgrade: one applied client-side and one server-side."""
    fleets = [shared_stage.fleet("client-side"), shared_stage.fleet("server-side", *SERVER_SIDE)]
    with shared_stage.kuberay():
        for fleet in fleets:
            fleet.launch()
        for fleet in fleets:
            fleet.begin_upgrades()
        for fleet in fleets:
            fleet.settled_facts()
    return fleets


@pytest.fixture(scope="module")
def native(shared_stage):
    """The fleet that we launch ourselves."""
    return shared_stage.fleet("native")


def test_taking_over_on_kuberays_crds(stage, inherited):
    witness = Witness(stage.plane, *inherited)
    with stage.ours():
        take_charge(inherited)
        assert witness.changes() == {}


def test_going_straight_back_in_mid_upgrade(stage, inherited):
    witness = Witness(stage.plane, *inherited)
    with stage.kuberay():
        for fleet in inherited:
            expect_polling(fleet)
        assert witness.changes() == {}


def test_applying_again_on_kuberays_crds(stage, inherited):
    witness = Witness(stage.plane, *inherited)
    with stage.ours():
        for fleet in inherited:
            fleet.apply()
        # That CRD writes 0 for the absent `replicas`. As under KubeRay, the pods stay and Ray repairs it.
        changes = witness.changes()
        assert changes.keys() == {f"{each.namespace}/RayCluster/elastic" for each in inherited}
        assert {(old["workers"], new["workers"]) for old, new in changes.values()} == {(SCALED_TO, 1)}
        for fleet in inherited:
            fleet.scale_up("elastic")
        assert witness.changes() == {}


def test_installing_our_crds_and_applying_again(stage, inherited):
    witness = Witness(stage.plane, *inherited)
    with stage.ours():
        take_charge(inherited)
        stage.install_our_crds()
        assert witness.changes() == {}
        for fleet in inherited:
            fleet.apply()
        assert witness.changes() == {}


def test_going_back(stage, inherited, native):
    with stage.ours():
        native.launch()
        native.settled_facts()
    witness = Witness(stage.plane, native, *inherited)
    write_auth_options_out(native)
    stage.install_kuberays_crds()
    with stage.kuberay():
        expect_polling(native)
        changes = witness.changes()
    # KubeRay writes each service's spec over a cluster that we made, which resets `replicas` and no pod.
    overwritten = [native.role(name, "active") for name in ("settled", "stepping")]
    assert changes.keys() == {f"native/RayCluster/{name}" for name in overwritten}
    assert all(old | {"workers": new["workers"]} == new for old, new in changes.values())


def test_taking_over_a_second_time(stage, inherited, native):
    witness = Witness(stage.plane, native, *inherited)
    with stage.ours():
        take_charge([native])
        assert witness.changes() == {}


def write_auth_options_out(fleet):
    """As docs/kuberay.md tells users to."""
    token = {"authOptions": {"mode": "token"}}
    for cluster in fleet.list("RayCluster"):
        metadata = cluster["metadata"]
        if metadata.get("annotations", {}).get(AUTH_MODE) == "token":
            fleet.api.patch("RayCluster", metadata["name"], fleet.namespace, {"spec": token})
            for owner in metadata.get("ownerReferences", ()):
                field = "rayClusterConfig" if owner["kind"] == "RayService" else "rayClusterSpec"
                fleet.api.patch(owner["kind"], owner["name"], fleet.namespace, {"spec": {field: token}})
