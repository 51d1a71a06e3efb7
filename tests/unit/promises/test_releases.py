"""Programs written against each release keep working. `tests/unit/takeover` covers what they stored."""

import json
import subprocess
import sys

import pytest

from rayreconcile import Pod, RayJob
from rayreconcile.testing import Simulator, ray_cluster
from tests.unit.promises import surface
from tests.unit.promises.compatibility import breaks
from tests.unit.promises.releases import each_page, each_release, recorded_surface, released_example, run_page


@pytest.fixture(scope="module")
def today():
    """From a process of its own, since the commands that it tries set up logging."""
    printed = subprocess.run([sys.executable, surface.__file__], stdout=subprocess.PIPE, check=True).stdout
    return json.loads(printed)


@each_release
def test_the_public_surface_is_kept(release, today):
    found = breaks(recorded_surface(release), today)
    assert not found, "\n".join(found)


@each_page
def test_the_manual_runs(page):
    for test, fixtures in run_page(page).items():
        if not fixtures:  # `tests/test_manual.py` runs the others.
            test()


@each_release
def test_the_sweep_runs_to_its_end(release):
    sweep = released_example(release, "sweep")
    world = Simulator(controllers=[sweep.SWEEPS])
    world.apply((release / "examples/sweep.yaml").read_text())
    for index, status in enumerate(("FAILED", "SUCCEEDED", "SUCCEEDED")):
        world.settle()
        world.finish_job(world.get(RayJob, f"rates-{index}"), status)
    world.settle()
    assert world.get(sweep.Sweep, "rates").status == sweep.SweepStatus(succeeded=2, failed=1)


@each_release
def test_the_house_rules_apply(release):
    world = Simulator(reconcilers=released_example(release, "house_rules").RECONCILERS)
    world.apply(cluster := ray_cluster("pond"))
    world.patch(cluster, {"spec": {"headGroupSpec": {"enableIngress": True}}})
    world.settle()
    assert [pod.spec.containers[-1].name for pod in world.all(Pod)] == ["log-shipper"] * 2
    assert "IngressRefused" in [event.reason for event in world.events]
