"""A new control plane for each run. Installing the CRDs is slow, so each starts from a copy of one store."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from rayreconcile.crds import definitions
from rayreconcile.testing.control_plane import ControlPlane


@contextmanager
def control_planes():
    """Gives a function whose result is the context of a new control plane."""
    with tempfile.TemporaryDirectory(prefix="bench-") as original:
        with ControlPlane(directory=Path(original)) as plane:
            plane.api.install_crds(definitions())

        @contextmanager
        def new():
            with tempfile.TemporaryDirectory(prefix="bench-") as folder:
                shutil.copytree(Path(original, "etcd"), Path(folder, "etcd"))
                with ControlPlane(directory=Path(folder)) as plane:
                    for kind in ("RayCluster", "RayJob", "RayService"):
                        plane.api.list(kind)  # The server prepares a kind at its first use.
                    yield plane

        yield new
