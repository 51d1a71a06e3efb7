"""One control plane, or one `dev`, for all of pytest-xdist's workers. Their parent runs it."""

import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from rayreconcile.control_plane.api import Api
from rayreconcile.control_plane.audit import AuditLog
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions
from tests.support.dev import Dev, is_alive
from tests.support.shared import SHARED, neighbour_definitions


class Host:
    """A plugin that starts, before the first test, what the collected suites need."""

    def __init__(self):
        self._stack = ExitStack()
        self._directory = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="tests-")))
        self._unstarted = {"tests/envtest/": self._start_control_plane, "tests/ray/": self._start_dev}

    def pytest_configure_node(self, node):
        node.workerinput["hosts_directory"] = str(self._directory)

    def pytest_xdist_node_collection_finished(self, ids):
        for suite in [suite for suite in self._unstarted if any(each.startswith(suite) for each in ids)]:
            self._unstarted.pop(suite)()

    def pytest_unconfigure(self):
        self._stack.close()

    def _start_control_plane(self):
        # The neighbours' too, because installing them later would stop the garbage collector for all.
        neighbours = neighbour_definitions() if (SHARED / "crds/neighbours").exists() else []
        self._stack.enter_context(ControlPlane(crds=[*definitions(), *neighbours], directory=self._directory))

    def _start_dev(self):
        dev = self._stack.enter_context(Dev(self._directory / "dev.log"))
        (self._directory / "dev.pid").write_text(str(dev.process.pid))


def hosts_directory(config) -> Path | None:
    """None unless this process is a worker."""
    return Path(config.workerinput["hosts_directory"]) if hasattr(config, "workerinput") else None


class SharedPlane(ControlPlane):
    """The host's control plane, from a worker. The kubeconfigs that it writes go to `directory`."""

    def __init__(self, hosts: Path, directory: Path):
        self.directory = directory
        self.kubeconfig = Path(shutil.copy(hosts / "kubeconfig", directory))
        self.operator_kubeconfig = Path(shutil.copy(hosts / "operator.kubeconfig", directory))
        shutil.copy(hosts / "ca.crt", directory)
        self.api, self.audit = Api(self.kubeconfig), AuditLog(hosts)
        self.url = self.api.transport.url

    def _refuse(self, *_):
        pytest.fail("other tests are using this control plane: mark the test `alone`")

    start_api_server = stop_api_server = install_crds = _refuse


class SharedDev(Dev):
    """The host's `dev`, from a worker."""

    def __init__(self, hosts: Path):
        self.log = hosts / "dev.log"
        self.process = SimpleNamespace(pid=int((hosts / "dev.pid").read_text()))

    def __exit__(self, *_):
        """The host ends it."""

    def has_ended(self):
        return not is_alive(self.process.pid)
