"""Real helm and kustomize install into a control plane of their own, and what they install starts."""

import subprocess
from contextlib import ExitStack, suppress

import pytest
import yaml

from rayreconcile.control_plane.api import ApiError
from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.programs import program
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.testing.waiting import eventually
from tests.support.chart import CHART, CONFIG, container, helm, scheduler_values
from tests.support.definitions import FREE_SCHEDULING_GROUP, untyped_definition
from tests.support.live_cluster import LivePond
from tests.support.monitoring import Ports
from tests.support.operator import OperatorProcess

pytestmark = pytest.mark.alone

NEIGHBOURS = {
    "scheduling.volcano.sh/v1beta1": ["PodGroup"],
    "scheduling.k8s.io/v1alpha2": ["PodGroup", "Workload"],
    "cert-manager.io/v1": ["Issuer", "Certificate"],
    "monitoring.coreos.com/v1": ["ServiceMonitor"],
}
NAME = "kuberay-operator"


@pytest.fixture(scope="class")
def plane():
    """One for each tool, which must bring Ray's CRDs itself."""
    crds = [untyped_definition(kind, at) for at, kinds in NEIGHBOURS.items() for kind in kinds]
    with ControlPlane(crds=crds, api_server_flags=FREE_SCHEDULING_GROUP) as plane, SimulatedNode(plane.api):
        for name in ("ray-system", "team"):
            plane.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        yield plane


@pytest.fixture
def launch(plane, tmp_path, show_on_failure):
    """Starts the installed Deployment's container as its ServiceAccount, and probes it as a kubelet would."""
    show_on_failure(log := tmp_path / "operator.log")
    log.touch()

    def start(namespace):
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
        process = running.enter_context(OperatorProcess(kubeconfig, log))
        process.command[5:] = flags
        process.start()
        for probe in ("livenessProbe", "readinessProbe"):
            assert ports.probe(manager[probe]["httpGet"]["path"]) == (200, "ok")
        assert plane.api.get("Lease", "ray-operator-leader", namespace)["spec"]["holderIdentity"]
        return process

    with ExitStack() as running:
        yield start


def serves_ray(api):
    with suppress(ApiError):
        served = {each["name"] for each in api.request("GET", "/apis/ray.io/v1")["resources"]}
        return {"rayclusters", "rayjobs", "rayservices", "raycronjobs"} <= served


def run_a_cluster(api, namespace, process):
    """One with an autoscaler, whose Role the operator can grant only if it holds those rights itself."""
    pond = LivePond(api, namespace)
    pond.start(enableInTreeAutoscaling=True)
    assert api.get("RoleBinding", "pond", namespace)
    api.delete("RayCluster", "pond", namespace)
    assert process.stop() == 0
    assert "forbidden" not in process.output()


class TestKustomize:
    def test_both_overlays_install(self, plane, launch):
        api = plane.api
        api.kubectl("apply", "--server-side", "-k", CONFIG / "default")
        eventually(lambda: serves_ray(api), timeout=300, interval=0.5)
        run_a_cluster(api, "default", launch("default"))

        command = [program("kustomize"), "build", CONFIG / "default-with-webhooks"]
        rendered = subprocess.check_output(command, text=True).split("\n---\n")
        # The CRDs are the same, and slow to apply.
        changed = [each for each in rendered if "\nkind: CustomResourceDefinition\n" not in each]
        api.kubectl("apply", "--server-side", "-f-", stdin="\n---\n".join(changed))
        self.check_webhook_wiring(api, "ray-system")

    def check_webhook_wiring(self, api, namespace):
        (configuration,), (certificate,) = api.list("ValidatingWebhookConfiguration"), api.list("Certificate")
        assert configuration["metadata"]["name"] == "kuberay-validating-webhook-configuration"
        source = configuration["metadata"]["annotations"]["cert-manager.io/inject-ca-from"]
        assert source == f"{namespace}/{certificate['metadata']['name']}"
        pod = api.get("Deployment", NAME, namespace)["spec"]["template"]
        assert pod["spec"]["volumes"][0]["secret"]["secretName"] == certificate["spec"]["secretName"]
        ports = {each["name"]: each["containerPort"] for each in pod["spec"]["containers"][0]["ports"]}
        for called in (each["clientConfig"]["service"] for each in configuration["webhooks"]):
            assert certificate["spec"]["dnsNames"] == [f"{called['name']}.{called['namespace']}.svc"]
            assert called["name"] == "kuberay-webhook-service"
            service = api.get("Service", called["name"], called["namespace"])["spec"]
            assert service["selector"].items() <= pod["metadata"]["labels"].items()
            assert ports[service["ports"][0]["targetPort"]] == 9443


SCHEDULERS = {
    **{name: (scheduler_values(name), name) for name in ("volcano", "yunikorn", "kai-scheduler")},
    **{name: (scheduler_values(name), name) for name in ("scheduler-plugins", "kubernetes-was")},
    "enabled": ({"batchScheduler": {"enabled": True}}, "volcano"),
    "enabled, in the file": (
        {"batchScheduler": {"enabled": True}, "configuration": {"enabled": True}},
        "volcano",
    ),
}


@pytest.fixture
def install(plane):
    where = ("--namespace=ray-system", f"--kubeconfig={plane.kubeconfig}")
    return lambda values: helm("upgrade", "--install", "--reset-values", "ray", CHART, *where, values=values)


class TestHelm:
    def test_the_defaults_run_a_cluster_in_any_namespace(self, plane, install, launch):
        install({"metrics": {"serviceMonitor": {"enabled": True}}})
        assert plane.api.get("ServiceMonitor", NAME, "ray-system")
        process = launch("ray-system")
        assert not process.logs("Using a batch scheduler")
        run_a_cluster(plane.api, "team", process)

    def test_roles_alone_are_enough_for_one_namespace(self, plane, install, launch):
        install({"singleNamespaceInstall": True})
        for kind in ("ClusterRole", "ClusterRoleBinding"):
            assert plane.api.list(kind, selector="app.kubernetes.io/instance=ray") == []
        process = launch("ray-system")
        run_a_cluster(plane.api, "ray-system", process)

    @pytest.mark.parametrize(("values", "scheduler"), SCHEDULERS.values(), ids=list(SCHEDULERS))
    def test_each_scheduler_setting_starts(self, install, launch, values, scheduler):
        install(values)
        process = launch("ray-system")
        assert process.stop() == 0
        assert [line["scheduler name"] for line in process.logs("Using a batch scheduler")] == [scheduler]
        assert [line for line in process.logs() if line["level"] == "error"] == []
