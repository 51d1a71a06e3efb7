"""Child processes that cannot outlive this one."""

import ctypes
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rayreconcile.control_plane.programs import ProgramError

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None, use_errno=True)
# The kernel sends the death signal when the parent *thread* ends, so one lasting thread starts every child.
_parent_thread = ThreadPoolExecutor(1, thread_name_prefix="parent")


def die_with_parent() -> None:
    """Ask Linux to kill this process when its parent ends, however that happens."""
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def spawn(
    command: Sequence[str | Path], log: Path, *, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> subprocess.Popen[bytes]:
    """Start `command`, appending its output to `log`. The terminal's Ctrl-C does not reach it."""

    def start() -> subprocess.Popen[bytes]:
        with log.open("ab") as output:
            return subprocess.Popen(
                command,
                env=env,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                preexec_fn=die_with_parent,
            )

    return _parent_thread.submit(start).result()


def check_running(processes: Mapping[str, subprocess.Popen[bytes]], directory: Path) -> None:
    """Raise ProgramError if one has ended. Each has its log in `directory`, under its name."""
    for name, process in processes.items():
        if process.poll() is not None:
            log = last_lines(directory / f"{name}.log")
            raise ProgramError(f"{name} exited with {process.returncode}:\n{log}")


def kill(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


def free_port() -> int:
    """A loopback port that nothing listens on, and that nobody else is given for the next minute."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        # Closing our end first leaves the port in TIME_WAIT. Only a server that names it can then bind it.
        listener.accept()[0].close()
        return int(listener.getsockname()[1])


def last_lines(log: Path, count: int = 10) -> str:
    return "\n".join(log.read_text(errors="replace").splitlines()[-count:])
