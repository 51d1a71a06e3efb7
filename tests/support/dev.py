"""`rayreconcile dev` as a child process, started as users start it."""

import os
import re
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import cached_property
from pathlib import Path

from rayreconcile.control_plane.api import Api
from rayreconcile.control_plane.processes import spawn
from rayreconcile.manifests import read_documents
from rayreconcile.testing.waiting import eventually
from tests.support.operator import QUIET_FLAGS

SAMPLES = Path(__file__).parents[2] / "config" / "samples"
# Ray starts slowly on a busy machine.
PATIENCE = 300


def sample(name: str) -> dict:
    """The last object of a file in config/samples."""
    return read_documents(SAMPLES / name)[-1]


def hurried(spec: dict) -> dict:
    """A cluster's spec whose pods are soon killed. Otherwise each takes up to 30 s to end."""
    spec = deepcopy(spec)
    for group in (spec["headGroupSpec"], *spec["workerGroupSpecs"]):
        group["template"]["spec"]["terminationGracePeriodSeconds"] = 3
    return spec


def is_alive(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Dev:
    def __init__(self, log: Path, *arguments, prefix=(), python=sys.executable):
        self.log = log
        self.process = spawn([*prefix, python, "-m", "rayreconcile", "dev", *arguments], log)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGTERM)
        self.wait()

    def wait(self) -> int:
        return self.process.wait(PATIENCE)

    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def output(self) -> str:
        return self.log.read_text()

    def expect(self, pattern: str) -> re.Match:
        """Wait until `dev` has printed something that matches."""

        def printed():
            ended = self.has_ended()
            match = re.search(pattern, self.output())
            if ended and not match:
                raise RuntimeError(f"dev has ended:\n{self.output()}")
            return match

        return eventually(printed, timeout=PATIENCE, interval=0.2)

    @cached_property
    def api(self) -> Api:
        return Api(Path(self.expect(r"export KUBECONFIG=(.+)\n")[1]))

    @property
    def operator_log(self) -> Path:
        return self.api.kubeconfig.with_name("operator.log")

    def run(self, pod: dict, *command: str, container: str = "", stdin: str = "") -> str:
        """The output of a command in a pod's first container, or another. KubectlError if it fails."""
        return self.api.kubectl("exec", "-i", *_target(pod, container), "--", *command, stdin=stdin)

    def python(self, pod: dict, source: str) -> str:
        """Run Python in a pod. There, Services answer by name, and `ray.init()` finds the pod's cluster."""
        return self.run(pod, "python", "-", stdin=textwrap.dedent(source))

    def logs(self, pod: dict, *flags: str, container: str = "") -> str:
        return self.api.kubectl("logs", *_target(pod, container), *flags)

    @contextmanager
    def follow(self, pod: dict, container: str = ""):
        """The output of `kubectl logs -f`, as a file."""
        command = self.api.kubectl_command("logs", "-f", *_target(pod, container))
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as kubectl:
            try:
                yield kubectl.stdout
            finally:
                kubectl.kill()

    def processes(self) -> dict[int, list[str]]:
        """The command line of each process that descends from `dev`, by its id on the host."""
        children, commands = {}, {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                parent = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
                commands[int(folder.name)] = (folder / "cmdline").read_text().split("\0")
                children.setdefault(parent, []).append(int(folder.name))
        family = [self.process.pid]
        for pid in family:
            family += children.get(pid, [])
        return {pid: commands[pid] for pid in family[1:]}

    def kill_operator(self):
        """SIGKILL it. `dev` starts another within a second."""

        def operators():
            return [
                pid
                for pid, words in self.processes().items()
                if "-m rayreconcile operator" in " ".join(words)
            ]

        [pid] = eventually(operators)
        os.kill(pid, signal.SIGKILL)


@contextmanager
def dev_under_kuberay(log: Path):
    """KubeRay runs in a pod, where it can reach the heads. Our operator looks at another namespace."""
    container = {
        "name": "operator",
        "image": "ignored",
        "command": ["/kuberay", *QUIET_FLAGS],
        "volumeMounts": [{"name": "program", "mountPath": "/kuberay"}],
    }
    program = {"name": "program", "hostPath": {"path": os.environ["KUBERAY_BINARY"]}}
    spec = {"containers": [container], "volumes": [program]}
    with Dev(log, "--", "--watch-namespace=kube-public") as dev:
        api, account = dev.api, "--serviceaccount=kube-system:default"
        api.kubectl("create", "clusterrolebinding", "kuberay", "--clusterrole=cluster-admin", account)
        eventually(lambda: api.get("ServiceAccount", "default", "kube-system"))
        api.create(
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "kuberay"}, "spec": spec}, "kube-system"
        )
        yield dev


def _target(pod: dict, container: str) -> list[str]:
    container = container or pod["spec"]["containers"][0]["name"]
    return [pod["metadata"]["name"], "-n", pod["metadata"]["namespace"], "-c", container]
