"""`run` on real Ray, with the real KubeRay as the operator. Needs its program in `KUBERAY_BINARY`."""

import signal

import pytest

from rayreconcile.testing.waiting import eventually
from tests.support.dev import PATIENCE, dev_under_kuberay
from tests.support.run import runner_kubeconfig, runs
from tests.support.takeover.stage import KUBERAY

pytestmark = [pytest.mark.skipif(not KUBERAY, reason="KUBERAY_BINARY is not set"), pytest.mark.alone]

MAIN = """
import sys, ray
ray.init(logging_level="error")
print(ray.get(ray.remote(lambda text: text).remote(sys.argv[1])))
sys.exit(int(sys.argv[2]))
"""


@pytest.fixture
def api(linux_namespaces, tmp_path, show_on_failure):
    show_on_failure(tmp_path / "dev.log")
    with dev_under_kuberay(tmp_path / "dev.log") as dev:
        yield dev.api


def test_success_failure_and_an_interrupt_leave_no_pod(api, tmp_path, show_on_failure):
    (folder := tmp_path / "project").mkdir()
    (folder / "main.py").write_text(MAIN)
    kubeconfig = runner_kubeconfig(api, "default", tmp_path / "kubeconfig")
    with runs(folder, kubeconfig, show_on_failure, patience=PATIENCE) as start:
        for status in (0, 3):
            run = start(f"exit-{status}", "--", "python", "main.py", "a b;c", str(status))
            assert (run.wait(), run.out) == (status, b"a b;c\n")
            assert api.list("Pod", "default") == []

        endless = start("endless", "--", "sh", "-c", "echo started; sleep infinity")
        endless.shows(b"started\n")
        [job] = [each for each in api.list("RayJob", "default") if each["metadata"]["name"] == "endless"]
        assert "conditions" not in job["status"]  # Which our operator would have written.
        endless.process.send_signal(signal.SIGINT)
        assert endless.wait() == 130
    eventually(lambda: api.list("Pod", "default") == [], timeout=PATIENCE)
