import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.dev import SAMPLES

SCRIPT = str(Path(__file__).parents[3] / "cmd/operator.py")
COMMANDS = {
    "script": [sys.executable, SCRIPT],
    "script with a safe path": [sys.executable, "-P", SCRIPT],
    "module": [sys.executable, "-m", "rayreconcile", "operator"],
    "console script": [Path(sys.executable).with_name("rayreconcile"), "operator"],
}


@pytest.mark.parametrize("command", COMMANDS.values(), ids=list(COMMANDS))
def test_each_entry_point_passes_on_flags_and_the_exit_status(command, tmp_path):
    result = subprocess.run([*command, "-batch-scheduler", "mine"], capture_output=True, cwd=tmp_path)
    assert result.returncode == 1
    assert "'mine'" in json.loads(result.stderr)["msg"]


def test_reading_the_flags_loads_no_client():
    code = "import sys, rayreconcile.cli.operator; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "rayreconcile.cli.startup" in loaded
    assert {"aiohttp", "kubernetes_asyncio", "ray", "rayreconcile.dev"}.isdisjoint(loaded)


def test_files_are_planned_without_an_extra_or_an_http_client():
    code = "import sys; from rayreconcile.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code, "plan", "-f", SAMPLES], text=True)
    loaded = output.splitlines()[-1].split()
    assert "rayreconcile.plan.dry_run" in loaded
    assert {"pytest", "rattler", "trustme", "ray", "aiohttp", "kubernetes_asyncio"}.isdisjoint(loaded)
