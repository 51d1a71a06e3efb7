"""RayServices on KubeRay's CRDs, at first without Gateway API. This needs a control plane of its own."""

from functools import partial

import pytest

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.testing.waiting import eventually
from tests.support.chart import install_account
from tests.support.dashboard import Dashboards
from tests.support.gateways import accepting_routes
from tests.support.live_cluster import quiet
from tests.support.live_service import LiveGreeter
from tests.support.operator import OperatorProcess
from tests.support.ray_objects import kuberay_definitions
from tests.support.services import image, in_steps
from tests.support.shared import neighbour_definitions


@pytest.fixture
def plane():
    definitions = list(kuberay_definitions().values())
    with ControlPlane() as running, SimulatedNode(running.api):
        running.install_crds(definitions)
        yield running


@pytest.fixture
def greeter(plane, tmp_path, show_on_failure):
    show_on_failure(log := tmp_path / "operator.log")
    with (
        Dashboards(plane.api) as dashboards,
        OperatorProcess(install_account(plane), log, env=dashboards.env) as operator,
    ):
        operator.start()
        yield LiveGreeter(plane.api, "default", dashboards)


def test_every_state_comes_to_rest_and_gateway_api_may_come_late(plane, greeter):
    writes = partial(plane.audit.writes, "default")
    old = greeter.start(cluster={"enableInTreeAutoscaling": True})
    quiet(writes)

    greeter.edit(**in_steps(surge=100, step=100, interval=1))
    greeter.expect("SpecApplied", "False", "CannotRoute", saying="CRDs are not installed")
    assert greeter.selected() == old
    plane.install_crds([each for each in neighbour_definitions() if "gateway" in each["spec"]["group"]])
    eventually(lambda: plane.api.get("HTTPRoute", "greeter-httproute", "default"))

    greeter.edit(**image("two"))
    greeter.expect("UpgradeInProgress", "True", saying="Gateway greeter-gateway is not Accepted")
    quiet(writes)
    with accepting_routes(plane.api, "default"):
        assert greeter.settled() != old
        quiet(writes)

    greeter.edit(suspend=True)
    greeter.expect("Suspended", "True")
    quiet(writes)
