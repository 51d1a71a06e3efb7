"""The operator as a child process, started as users start it."""

import json
import os
import sys
from pathlib import Path

from rayreconcile.control_plane.processes import kill, spawn
from rayreconcile.testing.waiting import eventually

STOCK = (sys.executable, "-m", "rayreconcile", "operator")
QUIET_FLAGS = ("--enable-leader-election=false", "--metrics-addr=0", "--health-probe-bind-address=0")


class OperatorProcess:
    """`with OperatorProcess(plane.operator_kubeconfig, tmp_path / "log") as process: process.start()`."""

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
        self.process = spawn(self.command, self.log, env=self.env)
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

    def _still_running(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"the operator exited with {self.process.returncode}:\n{self.output()}")
        return True
