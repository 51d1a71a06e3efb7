"""Real helm and kustomize install into a control plane of their own, and what they install starts."""

import subprocess

import pytest

from rayreconcile.control_plane.programs import program
from rayreconcile.testing.waiting import eventually
from tests.support.chart import CHART, CONFIG, NAME, helm, scheduler_values, serves_ray
from tests.support.live_cluster import LivePond

pytestmark = pytest.mark.alone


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
