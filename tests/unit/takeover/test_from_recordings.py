"""We are started on what KubeRay made from each recorded input."""

from dataclasses import replace
from datetime import timedelta

import pytest

from rayreconcile.cli.startup import interpret
from rayreconcile.operator.options import chosen_scheduler
from tests.support.recorded import case_names, read_case
from tests.support.takeover.facts import differences
from tests.support.takeover.restored import Restored
from tests.support.takeover.unmasking import RECORDED_AT, unmask


def settings_for(flags):
    options = interpret(flags, {}).options
    return replace(options.settings, scheduler=chosen_scheduler(options), cert_manager=True)


@pytest.mark.parametrize("name", case_names("*"))
def test_nothing_is_disturbed(name):
    case = read_case(name)
    kinds = {each["kind"] for each in case["made"]}
    if "RayCluster" in kinds and "Pod" not in kinds:
        pytest.skip("the API server refused this cluster's pods, which the simulator does not")
    world = Restored(*unmask(case), settings_for(case["flags"]), now=RECORDED_AT)
    before = world.facts()
    world.advance(timedelta(hours=1))
    assert differences(before, world.facts()) == {}
    assert world.disturbances() == []
