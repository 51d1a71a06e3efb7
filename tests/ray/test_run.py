"""`run` on real Ray: from an installed wheel with no Ray beside it, and with only the rights of its role."""

import json
import os
import signal
import subprocess

import pytest

from rayreconcile.testing.waiting import eventually
from tests.support.dev import PATIENCE
from tests.support.installation import Installation, build_wheel
from tests.support.live_job import LiveJob
from tests.support.relay import Relay
from tests.support.run import runner_kubeconfig, runs

ARGUMENTS = ["a b;c", "", "$HOME `id`", "it's", "--name", "é\n"]
MAIN = """
import json, os, sys
import ray
from helper import square

ray.init(logging_level="error")
result = ray.get(ray.remote(square).remote(7))
print(json.dumps([result, sys.argv[1:], os.environ["WHO"], sorted(os.listdir())]))
"""
# It goes on until a file appears, which another job makes.
COUNT = """
import itertools, os, signal, sys, time
signal.signal(signal.SIGTERM, lambda *_: sys.exit(print("saved")))
for number in itertools.count():
    print("line", number)
    if os.path.exists(sys.argv[1]):
        break
    time.sleep(0.01)
print("total", number + 1)
"""


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    installed = Installation(tmp_path / "environment", build_wheel(tmp_path))
    assert subprocess.run([installed.python, "-c", "import ray"], capture_output=True, cwd="/").returncode
    return installed.command


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "project").mkdir()
    files = {"main.py": MAIN, "count.py": COUNT, "helper.py": "def square(n): return n * n"}
    for name, text in (files | {".gitignore": ".env", ".env": "secret"}).items():
        (folder / name).write_text(text)
    # More than the API server takes as an object.
    (folder / "weights.bin").write_bytes(os.urandom(5 * 2**20))
    return folder


@pytest.mark.lengthy
def test_a_run_makes_a_cluster_on_which_others_run_meanwhile(
    api, namespace, command, folder, tmp_path, show_on_failure
):
    kubeconfig = runner_kubeconfig(api, namespace, tmp_path / "kubeconfig")
    with (
        Relay(kubeconfig, tmp_path / "relayed") as relay,
        runs(folder, kubeconfig, show_on_failure, program=[command], patience=PATIENCE) as start,
    ):
        owner = start("owner", f"--kubeconfig={relay.kubeconfig}", "--", "python", "count.py", "/tmp/enough")
        owner.shows(b"line 10\n")
        shared = "--cluster=" + LiveJob(api, namespace, name="owner").status()["rayClusterName"]

        with relay.broken():
            succeeding = start("succeeding", shared, "--env=WHO=a b", "--", "python", "main.py", *ARGUMENTS)
            failing = start("failing", shared, "--", "sh", "-c", r"printf 'a\rb\377'; exit 3")
            endless = start("endless", shared, "--", "python", "count.py", "never")
            owner.says("Trying again")

        endless.shows(b"line 1\n")
        endless.process.send_signal(signal.SIGINT)
        assert endless.wait() == 130
        eventually(lambda: api.get("RayJob", "endless", namespace) is None)
        assert endless.out.endswith(b"saved\n")
        assert (failing.wait(), failing.out) == (3, b"a\rb\xff")
        assert succeeding.wait() == 0
        files = [".gitignore", "__pycache__", "count.py", "helper.py", "main.py", "weights.bin"]
        result, arguments, who, listed = json.loads(succeeding.out)
        assert (result, arguments, who) == (49, ARGUMENTS, "a b")
        assert {*listed, "__pycache__"} == set(files)
        assert "Uploading" not in succeeding.err

        shown = len(owner.out)
        eventually(lambda: len(owner.out) > shown, timeout=PATIENCE)
        with relay.broken():  # Across the end of the job.
            assert start("detached", shared, "--detach", "--", "touch", "/tmp/enough").wait() == 0
            LiveJob(api, namespace, name="owner", patience=PATIENCE).expect("Complete")
        assert owner.wait() == 0
    *lines, total = owner.out.decode().splitlines()
    assert lines == [f"line {number}" for number in range(int(total.removeprefix("total ")))]
    assert "Uploading: 100% of 5 MiB" in owner.err
    assert api.list("Pod", namespace) == []
