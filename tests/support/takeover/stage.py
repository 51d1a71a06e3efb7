"""A control plane of its own, on which operators and CRDs take turns."""

import os
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from rayreconcile.control_plane.api import ApiError
from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.processes import kill, spawn
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions
from rayreconcile.testing.waiting import eventually
from tests.support.chart import install_account
from tests.support.dashboard import Dashboards
from tests.support.operator import QUIET_FLAGS, OperatorProcess
from tests.support.ray_objects import around_cluster, kuberay_definitions, worker_group
from tests.support.shared import neighbour_definitions
from tests.support.takeover.fleet import GATES, Fleet

KUBERAY = os.environ.get("KUBERAY_BINARY")


class Stage:
    def __init__(self, logs: Path):
        self.logs = logs
        self._turns = count(1)

    def __enter__(self):
        gateways = [each for each in neighbour_definitions() if each["spec"]["group"].startswith("gateway")]
        with ExitStack() as stack:
            self.plane = stack.enter_context(ControlPlane())
            self.api = self.plane.api
            self.api.install_crds(gateways)
            self.node = stack.enter_context(SimulatedNode(self.api))
            self.dashboards = stack.enter_context(Dashboards(self.api))
            self._account = install_account(self.plane)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def install_our_crds(self):
        self.plane.install_crds(definitions())
        eventually(lambda: self._default_replicas() == [None])

    def install_kuberays_crds(self):
        self.plane.install_crds(list(kuberay_definitions().values()))
        eventually(lambda: self._default_replicas() == [0])

    def fleet(self, namespace, *apply_flags):
        return Fleet(self.api, self.node, self.dashboards, namespace, *apply_flags)

    def ours(self, *flags):
        log = self.logs / f"{next(self._turns)}-ours.log"
        return OperatorProcess(self._account, log, GATES, *flags, env=self.dashboards.env).start()

    @contextmanager
    def kuberay(self):
        log = self.logs / f"{next(self._turns)}-kuberay.log"
        command = [KUBERAY, f"--kubeconfig={self.plane.operator_kubeconfig}", *QUIET_FLAGS, GATES]
        process = spawn([*command, "--reconcile-concurrency=4"], log, env=os.environ | self.dashboards.env)
        try:
            eventually(lambda: log.read_text().count("Starting workers") >= 4, timeout=120)
            yield
        finally:
            kill(process)

    def _default_replicas(self):
        probe = around_cluster("RayCluster", workerGroupSpecs=[worker_group("a")])
        try:
            stored = self.api.request(
                "POST", self.api.path("RayCluster", namespace="default") + "?dryRun=All", probe
            )
        except ApiError:
            return None
        return [each.get("replicas") for each in stored["spec"]["workerGroupSpecs"]]
