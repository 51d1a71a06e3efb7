"""The operators that are compared, started as a pod would start them."""

import os
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from rayreconcile.control_plane.processes import free_port, kill, last_lines, spawn
from rayreconcile.runtime.kube.credentials import SERVICE_ACCOUNT
from rayreconcile.testing.waiting import eventually
from tests.bench import usage
from tests.bench.stage import token_of

ROOT = Path(__file__).parents[2]
OURS, KUBERAY, TUNED, FLOOR = "rayreconcile", "kuberay", "kuberay-tuned", "floor"
_KUBERAY_CONTROLLERS = 3
_TUNING = ("--reconcile-concurrency=16", "--qps=5000", "--burst=10000")
# In a mount namespace of its own, the process finds a ServiceAccount where a pod would.
_MOUNT_ACCOUNT = f'mount -t tmpfs none /var/run && mkdir -p {SERVICE_ACCOUNT} && cp "$0"/* {SERVICE_ACCOUNT}'
_AS_IN_A_POD = ("unshare", "--map-root-user", "--mount", "sh", "-c", f'{_MOUNT_ACCOUNT} && exec "$@"')


def available_sides():
    """The command of each side."""
    kuberay = os.environ.get("KUBERAY_BINARY")
    theirs = {KUBERAY: (kuberay,), TUNED: (kuberay, *_TUNING)} if kuberay else {}
    return {OURS: (sys.executable, "-m", "rayreconcile", "operator"), **theirs, FLOOR: ()}


def with_bytecode(folder):
    """The environment in which our operator starts from compiled modules, as an installed one does."""
    env = {"PYTHONPYCACHEPREFIX": str(folder.absolute()), "PYTHONDONTWRITEBYTECODE": ""}
    modules = "rayreconcile.cli.operator, rayreconcile.operator.process, tests.bench.bare_operator"
    subprocess.run([sys.executable, "-c", f"import {modules}"], env=os.environ | env, cwd=ROOT, check=True)
    return env


class Operator:
    def __init__(self, command, plane, env):
        self._port = free_port()
        self._log = plane.directory / "operator.log"
        server = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(plane.port)}
        self._env = os.environ | env | server | {"KUBECONFIG": ""}
        self._command = [*_AS_IN_A_POD, _write_account(plane), *command]
        self._command += [f"--metrics-addr=127.0.0.1:{self._port}", "--health-probe-bind-address=0"]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        kill(self.process)

    def start(self):
        self._log.write_text("")
        self.process = spawn(self._command, self._log, env=self._env, cwd=ROOT)
        eventually(self._working, timeout=180)

    def restart(self):
        self.process.terminate()
        self.process.wait()
        self.start()

    @property
    def cpu(self):
        return usage.cpu_seconds(self.process.pid)

    @property
    def peak_mib(self):
        return usage.peak_mib(self.process.pid)

    @property
    def passes(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self._port}/metrics") as reply:
            families = text_string_to_metric_families(reply.read().decode())
        samples = (sample for family in families for sample in family.samples)
        return int(sum(each.value for each in samples if each.name == "controller_runtime_reconcile_total"))

    def _working(self):
        if self.process.poll() is not None:
            raise RuntimeError(
                f"the operator exited with {self.process.returncode}:\n{last_lines(self._log)}"
            )
        log = self._log.read_text()
        return "controllers started" in log or log.count("Starting workers") >= _KUBERAY_CONTROLLERS


def _write_account(plane):
    folder = plane.directory / "account"
    folder.mkdir(exist_ok=True)
    shutil.copy(plane.directory / "ca.crt", folder)
    (folder / "token").write_text(token_of(plane.operator_kubeconfig))
    (folder / "namespace").write_text("default")
    return folder
