"""A wheel, and an install from a git URL, work away from the checkout."""

import shutil
import sys

import pytest

from tests.support.dev import SAMPLES, Dev
from tests.support.installation import ROOT, Installation, build_wheel, run
from tests.support.live_job import LiveJob
from tests.support.operator import OperatorProcess
from tests.support.run import Front, begin, runs

OF_EXTRAS = ("pytest", "rattler", "ray", "rich", "trustme")
USERS_FILE = """\
from datetime import timedelta
from typing import assert_type

import rayreconcile as rr
from rayreconcile.testing import Simulator, ray_cluster

cluster = ray_cluster("pond")
state = rr.observe(cluster, [])
assert_type(state, rr.ClusterState)
assert_type(rr.reconcile_cluster(cluster, state), list[rr.Action])

simulator = Simulator()
simulator.apply(cluster)
simulator.advance(timedelta(hours=1))
assert_type(simulator.get(rr.RayCluster, "pond").spec.worker_group_specs[0].replicas, int | None)
print(simulator.get(rr.RayCluster, "pond").status.state)
"""
# The examples also use libraries that are no dependencies of ours.
MYPY_CONFIG = "[mypy]\nstrict = True\n[mypy-kopf.*,kubernetes.*,pytest.*]\nignore_missing_imports = True\n"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install(url)` makes an environment with no extra. The test runs outside the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return lambda url: Installation(tmp_path / "environment", url)


@pytest.fixture(params=["wheel", "git"])
def url(request):
    if request.param == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    return f"git+{ROOT.as_uri()}" if request.param == "git" else request.getfixturevalue("wheel")


def test_plan_the_operator_and_run_work(
    install, url, control_plane, pond, dashboards, tmp_path, show_on_failure
):
    installed = install(url)
    packages = {each.name for each in tmp_path.glob("environment/lib/*/site-packages/*")}
    assert {"rayreconcile", "rayreconcile_api"} <= packages
    assert packages.isdisjoint({*OF_EXTRAS, "api", "cmd", "tests"})
    sample = shutil.copy(SAMPLES / "raycluster.yaml", tmp_path)
    assert "ray start --head" in run(installed.command, "plan", "-f", sample)

    kubeconfig, log = control_plane.operator_kubeconfig, tmp_path / "operator.log"
    show_on_failure(log)
    with OperatorProcess(
        kubeconfig, log, f"--watch-namespace={pond.namespace}", env=dashboards.env
    ) as operator:
        operator.command[:3] = [installed.command]
        operator.start()
        pond.start()
        live = run(installed.command, "plan", "--live", "--kubeconfig", kubeconfig, "-n", pond.namespace)
        assert "changes nothing" in live
        run_a_script(installed, LiveJob(pond.api, pond.namespace, dashboards), tmp_path, show_on_failure)


def run_a_script(installed, job, tmp_path, show_on_failure):
    """On a stand-in for Ray. tests/ray/test_run.py runs the wheel on the real one."""
    for name in ("front", "project"):
        (tmp_path / name).mkdir()
    (tmp_path / "project/main.py").write_text("print(42)")
    with (
        Front(job.api, job.namespace, job.dashboards, tmp_path / "front") as front,
        runs(tmp_path / "project", front.kubeconfig, show_on_failure, program=[installed.command]) as start,
    ):
        script = start(job.name, "--ray-version=2.61.0", "--", "python", "main.py")
        head, job_id = begin(job, b"42\n")
        head.finish(job_id)
        assert (script.wait(), script.out) == (0, b"42\n")


@pytest.mark.alone
def test_dev_runs_with_its_extra(install, url, tmp_path):
    installed = install(url)
    installed.install("rayreconcile[dev]")
    sample = shutil.copy(SAMPLES / "raycluster.yaml", tmp_path)
    with Dev(tmp_path / "dev.log", "--pods=simulated", "-f", sample, python=installed.python) as dev:
        dev.expect(r"RayCluster demo: Ready \(1/1 workers\)")


def test_users_code_passes_strict_mypy(install, wheel, tmp_path):
    python = install(wheel).python
    examples = [shutil.copy(each, tmp_path) for each in (ROOT / "docs/examples").glob("*.py")]
    assert examples
    (tmp_path / "mine.py").write_text(USERS_FILE)
    (tmp_path / "mypy.ini").write_text(MYPY_CONFIG)
    run(sys.executable, "-m", "mypy", f"--python-executable={python}", "mine.py", *examples)
    assert run(python, "mine.py") == "ready\n"
