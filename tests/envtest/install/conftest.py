"""A control plane on which nothing of ours is installed yet."""

from contextlib import ExitStack

import pytest
import yaml

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.servers import ControlPlane
from tests.support.chart import NAME, container
from tests.support.definitions import FREE_SCHEDULING_GROUP, untyped_definition
from tests.support.monitoring import Ports
from tests.support.operator import OperatorProcess

NEIGHBOURS = {
    "scheduling.volcano.sh/v1beta1": ["PodGroup"],
    "scheduling.k8s.io/v1alpha2": ["PodGroup", "Workload"],
    "cert-manager.io/v1": ["Issuer", "Certificate"],
    "monitoring.coreos.com/v1": ["ServiceMonitor"],
}


@pytest.fixture(scope="class")
def plane():
    """One for each tool, which must bring Ray's CRDs itself."""
    crds = [untyped_definition(kind, at) for at, kinds in NEIGHBOURS.items() for kind in kinds]
    # With this, the call of a webhook fails for lack of an endpoint, and never dials the Service's address.
    flags = (*FREE_SCHEDULING_GROUP, "--enable-aggregator-routing")
    with ControlPlane(crds=crds, api_server_flags=flags) as plane, SimulatedNode(plane.api):
        for name in ("ray-system", "team"):
            plane.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        yield plane


@pytest.fixture
def launch(plane, tmp_path, show_on_failure):
    """Starts the installed Deployment's container as its ServiceAccount, and probes it as a kubelet would."""
    show_on_failure(log := tmp_path / "operator.log")
    log.touch()

    def start(namespace, env=None):
        deployment, ports = plane.api.get("Deployment", NAME, namespace), Ports()
        manager, account = (
            container([deployment]),
            deployment["spec"]["template"]["spec"]["serviceAccountName"],
        )
        kubeconfig = plane.service_account_kubeconfig(account, namespace)
        flags = [*manager["args"], *ports.flags, f"--leader-election-namespace={namespace}"]
        if mounted := plane.api.get("ConfigMap", f"{NAME}-config", namespace):
            settings = yaml.safe_load(mounted["data"]["config.yaml"]) | ports.addresses
            (tmp_path / "config.yaml").write_text(
                yaml.dump(settings | {"leaderElectionNamespace": namespace})
            )
            flags = [each.replace("/etc/kuberay", str(tmp_path)) for each in manager["args"]]
        process = running.enter_context(OperatorProcess(kubeconfig, log, env=env))
        process.command[5:] = flags
        process.start()
        for probe in ("livenessProbe", "readinessProbe"):
            assert ports.probe(manager[probe]["httpGet"]["path"]) == (200, "ok")
        assert plane.api.get("Lease", "ray-operator-leader", namespace)["spec"]["holderIdentity"]
        return process

    with ExitStack() as running:
        yield start
