"""The program that becomes a container, or runs a command in one.

    enter.py start CONFIG COMMAND...
    enter.py exec CONFIG PID COMMAND...

CONFIG is a JSON file that `node/sandbox.py` writes, and PID is that of the `start` process.
"""

import fcntl
import json
import os
import signal
import sys
import termios
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from rayreconcile.dev import linux
else:
    import linux  # As a neighbour of this script: importing the package would load pydantic for every probe.

_CANNOT_START = 128


def start(config: dict[str, Any], command: list[str]) -> NoReturn:
    _join(config["namespaces"])
    linux.unshare("mnt", "pid")
    # Closing our standard output says that the container can be entered, so only the builder keeps it.
    linux.fork_and_supervise(in_parent=_close_output)
    _build_root(Path(config["root"]), config["mounts"])
    Path(config["workingDir"]).mkdir(parents=True, exist_ok=True)
    _close_output()
    # Process 1 ignores signals that it has no handler for, so the command must not be process 1.
    linux.fork_and_supervise()
    _become(config, command)


def execute(config: dict[str, Any], pid: str, command: list[str]) -> NoReturn:
    _join([*config["namespaces"], f"/proc/{pid}/ns/pid_for_children", f"/proc/{pid}/ns/mnt"])
    linux.fork_and_supervise()
    if os.isatty(0):
        os.setsid()
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    _become(config, command)


def _close_output() -> None:
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


def _join(paths: list[str]) -> None:
    for namespace in [os.open(path, os.O_RDONLY) for path in paths]:
        linux.join(namespace)
        os.close(namespace)


def _build_root(root: Path, mounts: list[tuple[str, str, bool]]) -> None:
    linux.bind(root, root)
    for source, path, read_only in mounts:
        target = root / path.lstrip("/")
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.mkdir() if Path(source).is_dir() else target.touch()
        linux.bind(source, target, read_only=read_only)
    linux.mount("proc", root / "proc")
    linux.switch_root(root)


def _become(config: dict[str, Any], command: list[str]) -> NoReturn:
    os.chdir(config["workingDir"])
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, config["environment"])
    except OSError as error:
        raise OSError(
            f"{command[0]}: {error.strerror} (images are ignored: programs come from this machine)"
        ) from None


def main(mode: str, config_file: str, *rest: str) -> NoReturn:
    config = json.loads(Path(config_file).read_text())
    try:
        if mode == "start":
            start(config, list(rest))
        execute(config, rest[0], list(rest[1:]))
    except OSError as error:
        print(f"cannot start: {error}", file=sys.stderr, flush=True)
        os._exit(_CANNOT_START)


if __name__ == "__main__":
    main(*sys.argv[1:])
