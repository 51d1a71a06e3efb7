import pytest

from tests.support.scenarios import SCENARIOS
from tests.support.twin import Twin


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_real_server_shows_what_the_simulator_does(scenario, api, node, dashboards, namespace, operator):
    operator(env=dashboards.env)
    scenario(Twin(api, node, dashboards, namespace))
