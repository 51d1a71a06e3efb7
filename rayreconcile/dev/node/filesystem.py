"""A container's root: this machine's programs and Python, with everything else private."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rayreconcile.dev.node.environment import HOME

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys")
_PRIVATE = ("proc", "etc", "tmp", "run", "root", "var/tmp", "var/log", HOME.lstrip("/"))


class Mount(NamedTuple):
    source: str
    target: str
    read_only: bool


def lay_out(root: Path, etc_files: Mapping[str, str]) -> list[Mount]:
    """Fill a new `root`, and return what to mount in it."""
    for folder in _PRIVATE:
        (root / folder).mkdir(parents=True)
    (root / "var/run").symlink_to("../run")
    # The host's profile would take Python off the PATH of `bash -l`.
    for name, text in {"profile": "", **etc_files}.items():
        (root / "etc" / name).write_text(text)
    mounts = [Mount("/dev", "/dev", False)]
    # /etc is taken entry by entry, so that volumes can be mounted in it.
    for path in [*map(Path, _SYSTEM), *Path("/etc").iterdir()]:
        inside = root / path.relative_to("/")
        if path.is_symlink() and not inside.exists():
            inside.symlink_to(path.readlink())
        elif path.exists() and not inside.exists():
            mounts.append(Mount(str(path), str(path), True))
    # Python stays writable: without its bytecode cache, every Ray process would compile Ray again.
    return mounts + [Mount(folder, folder, False) for folder in _python_folders()]


def _python_folders() -> set[str]:
    folders = {Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parents[1]}
    return {str(folder) for folder in folders if not any(folder.is_relative_to(each) for each in _SYSTEM)}
