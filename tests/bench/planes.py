"""A new control plane for each run. Installing the CRDs is slow, so each starts from a copy of one store."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions

STARTED_TOGETHER = 2
"""Starting is much waiting. The plane that stands by then takes about 2% of a core."""


def control_planes(count):
    """Yields so many. Each ends when the next is asked for, and none starts while another is in use."""
    if not count:
        return
    with tempfile.TemporaryDirectory(prefix="bench-") as original, ThreadPoolExecutor() as threads:
        with ControlPlane(directory=Path(original)) as plane:
            plane.api.install_crds(definitions())
        for done in range(0, count, STARTED_TOGETHER):
            with ExitStack() as group:
                lives = [group.enter_context(ExitStack()) for _ in range(min(STARTED_TOGETHER, count - done))]
                planes = list(threads.map(lambda life: _copy(original, life), lives))
                for plane, life in zip(planes, lives, strict=True):
                    with life:
                        yield plane


def _copy(original, life):
    folder = Path(life.enter_context(tempfile.TemporaryDirectory(prefix="bench-")))
    shutil.copytree(Path(original, "etcd"), folder / "etcd")
    plane = life.enter_context(ControlPlane(directory=folder))
    for kind in ("RayCluster", "RayJob", "RayService"):
        plane.api.list(kind)  # The server prepares a kind at its first use.
    return plane
