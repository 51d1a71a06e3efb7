"""The process that isolates the machine, and clears it away however `rayreconcile dev` ends."""

import json
import os
import select
import shutil
import signal
import socket
import sys
import traceback

from rayreconcile.control_plane.processes import die_with_parent
from rayreconcile.dev import linux
from rayreconcile.dev.channel import Channel
from rayreconcile.dev.options import MachineOptions

_NO_NAMESPACES = (
    "cannot run pods as processes, because this host does not allow the Linux namespaces that they need "
    "({error}). Allow unprivileged user namespaces, run as root, or use --pods=simulated."
)


def main(options: MachineOptions, channel: Channel) -> None:
    """Keep the machine until it ends or our standard input closes, as it does when the launcher dies."""
    try:
        if not options.simulated:
            _isolate()
        machine_ended, held_by_machine = os.pipe()
        machine = os.fork()
    except OSError as error:
        channel.send(failure=_NO_NAMESPACES.format(error=error.strerror))
        shutil.rmtree(options.directory)
        return
    if machine == 0:
        _be_machine(options, channel)
    os.close(held_by_machine)
    select.select([sys.stdin, machine_ended], [], [])
    # It is process 1 of its namespace, so the kernel ends every other one before `waitpid` returns.
    os.kill(machine, signal.SIGKILL)
    os.waitpid(machine, 0)
    shutil.rmtree(options.directory, ignore_errors=True)


def _isolate() -> None:
    if sys.platform != "linux":
        raise OSError(0, "it is not Linux")
    try:
        linux.unshare("net", "pid")
    except PermissionError:
        linux.become_root()
        linux.unshare("net", "pid")


def _be_machine(options: MachineOptions, channel: Channel) -> None:
    try:
        die_with_parent()
        if not options.simulated:
            _mount_proc(channel)
            linux.fork_and_supervise()
        # Imported late: a process must have one thread to enter a user namespace.
        from rayreconcile.dev.machine import run

        run(options, channel)
    except BaseException:
        channel.send(failure=f"the local cluster failed:\n{traceback.format_exc()[-20_000:]}")
    finally:
        os._exit(1)


def _mount_proc(channel: Channel) -> None:
    try:
        linux.unshare("mnt")
        linux.mount("proc", "/proc")
    except OSError as error:
        channel.send(failure=_NO_NAMESPACES.format(error=error.strerror))
        os._exit(1)


if __name__ == "__main__":
    main(MachineOptions(**json.loads(sys.argv[1])), Channel(socket.socket(fileno=int(sys.argv[2]))))
