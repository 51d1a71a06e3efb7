"""The operator as a process of its own."""

import json
import os
import sys
from pathlib import Path

from rayreconcile.control_plane.processes import kill, spawn
from rayreconcile.testing.waiting import eventually
from tests.support.forked import Forked

STOCK = (sys.executable, "-m", "rayreconcile", "operator")
QUIET_FLAGS = ("--enable-leader-election=false", "--metrics-addr=0", "--health-probe-bind-address=0")


class OperatorProcess:
    """Started as users start it: `with OperatorProcess(kubeconfig, log) as process: process.start()`."""

    def __init__(
        self, kubeconfig: Path, log: Path, *flags: str, env: dict[str, str] | None = None, program=STOCK
    ):
        self.command = [*program, f"--kubeconfig={kubeconfig}", *QUIET_FLAGS, *flags]
        self.env = os.environ | (env or {})
        self.log = log
        self.log.touch()
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.kill()

    def start(self, *, wait=True):
        """Start it, or start it again, and wait until its controllers run."""
        earlier = len(self.logs("controllers started"))
        self.process = self._spawn()
        if wait:
            eventually(lambda: self._still_running() and len(self.logs("controllers started")) > earlier)
        return self

    def stop(self) -> int:
        """Send SIGTERM, and return the exit code."""
        self.process.terminate()
        return self.wait()

    def wait(self) -> int:
        return self.process.wait(timeout=60)

    def kill(self):
        kill(self.process)

    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def logs(self, msg: str | None = None) -> list[dict]:
        """The JSON lines of every run so far, or those with this `msg`."""
        complete = self.output().split("\n")[:-1]
        lines = [json.loads(line) for line in complete if line.startswith('{"')]
        return [line for line in lines if msg in (None, line.get("msg"))]

    def _spawn(self):
        return spawn(self.command, self.log, env=self.env)

    def _still_running(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"the operator exited with {self.process.returncode}:\n{self.output()}")
        return True


class ForkedOperator(OperatorProcess):
    """Starts at once. It does not show how the operator imports, nor how its interpreter ends."""

    def _spawn(self):
        return Forked(self.command[STOCK.index("operator") :], self.log, self.env)
