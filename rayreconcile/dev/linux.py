"""The Linux calls behind namespaces. Each container starts by importing this, so it stays light."""

import ctypes
import os
import platform
import signal
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

NAMESPACES = {
    "mnt": 0x00020000,
    "uts": 0x04000000,
    "ipc": 0x08000000,
    "user": 0x10000000,
    "pid": 0x20000000,
    "net": 0x40000000,
}
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 1 << 5, 1 << 12, 1 << 14, 1 << 18
_DETACH = 2
_PR_SET_PDEATHSIG = 1
_PIVOT_ROOT = {"x86_64": 155, "aarch64": 41}  # The C library has no name for it.
_libc = ctypes.CDLL(None, use_errno=True)


def unshare(*kinds: str) -> None:
    _check(_libc.unshare(sum(NAMESPACES[kind] for kind in kinds)), "unshare")
    if "mnt" in kinds:
        _mount("none", "/", "", _RECURSIVE | _PRIVATE)


def join(namespace: int) -> None:
    _check(_libc.setns(namespace, 0), "setns")


def become_root() -> None:
    """Enter a new user namespace, as its root."""
    files = {"setgroups": "deny", "uid_map": f"0 {os.geteuid()} 1", "gid_map": f"0 {os.getegid()} 1"}
    unshare("user")
    for name, text in files.items():
        Path("/proc/self", name).write_text(text)


def mount(filesystem: str, target: os.PathLike[str] | str) -> None:
    _mount(filesystem, target, filesystem, 0)


def bind(source: os.PathLike[str] | str, target: os.PathLike[str] | str, *, read_only: bool = False) -> None:
    _mount(source, target, "", _BIND | _RECURSIVE)
    if read_only:
        # A user namespace may not drop these three, whose values are the same for `statvfs` and `mount`.
        kept = os.statvfs(target).f_flag & (os.ST_NOSUID | os.ST_NODEV | os.ST_NOEXEC)
        _mount("none", target, "", _REMOUNT | _BIND | _READ_ONLY | kept)


def unmount(target: os.PathLike[str] | str) -> None:
    _check(_libc.umount2(os.fsencode(target), _DETACH), f"unmount {target}")


def switch_root(root: os.PathLike[str]) -> None:
    os.chdir(root)
    _check(_libc.syscall(_PIVOT_ROOT[platform.machine()], b".", b"."), "pivot_root")
    unmount(".")
    os.chdir("/")


def on_parent_death(number: signal.Signals) -> None:
    _check(_libc.prctl(_PR_SET_PDEATHSIG, number), "prctl")


def fork_and_supervise(in_parent: Callable[[], None] = lambda: None) -> None:
    """Return only in a child. The parent passes SIGTERM on, reaps orphans, and exits as the child did."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    if child := os.fork():
        in_parent()
        _supervise(child)
    on_parent_death(signal.SIGKILL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])


def _supervise(child: int) -> NoReturn:
    signal.signal(signal.SIGTERM, lambda number, _: os.kill(child, number))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    while True:
        pid, status = os.wait()
        if pid == child:
            os._exit(shell_exit_code(os.waitstatus_to_exitcode(status)))


def shell_exit_code(returncode: int) -> int:
    """Python's -9 is 137 to a shell and to Kubernetes."""
    return 128 - returncode if returncode < 0 else returncode


def _mount(
    source: os.PathLike[str] | str, target: os.PathLike[str] | str, filesystem: str, flags: int
) -> None:
    result = _libc.mount(
        os.fsencode(source), os.fsencode(target), filesystem.encode(), ctypes.c_ulong(flags), None
    )
    _check(result, f"mount {target}")


def _check(result: int, call: str) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{call}: {os.strerror(ctypes.get_errno())}")
