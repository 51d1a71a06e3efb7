"""The manual's examples, and other clients' objects, on the real API server."""

import subprocess
import sys
from contextlib import ExitStack

import kopf
import pytest
from kubernetes import client, config
from kubernetes.dynamic import DynamicClient

import rayreconcile as rr
from rayreconcile.manifests import load_yaml_documents
from rayreconcile.testing import ray_cluster, worker_group
from rayreconcile.testing.waiting import eventually
from tests.support.examples import EXAMPLES, example, example_command
from tests.support.operator import OperatorProcess


@pytest.fixture
def run_program(control_plane, namespace, tmp_path, show_on_failure):
    with ExitStack() as stack:

        def start(program, *flags, env=None):
            log, flags = tmp_path / "program.log", (f"--watch-namespace={namespace}", *flags)
            show_on_failure(log)
            process = OperatorProcess(control_plane.kubeconfig, log, *flags, program=program, env=env)
            return stack.enter_context(process).start()

        yield start


@pytest.fixture
def official(control_plane):
    with config.new_client_from_config(str(control_plane.kubeconfig)) as api_client:
        yield api_client


def with_ingress(cluster):
    manifest = cluster.manifest()
    manifest["spec"]["headGroupSpec"]["enableIngress"] = True
    return manifest


@pytest.mark.parametrize("module", ["rayreconcile", "rayreconcile.testing"])
def test_importing_everything_loads_no_http_client(module):
    code = f"from {module} import *; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "rayreconcile.reconcile.service" in loaded.split()
    assert {"aiohttp", "kubernetes_asyncio", "http.client", "requests"}.isdisjoint(loaded.split())


def test_a_sweep_runs_beside_the_operator_under_its_own_lease(
    api, namespace, operator, dashboards, run_program
):
    api.install_crds(load_yaml_documents((EXAMPLES / "sweep-crd.yaml").read_text()))
    dashboards.on_new_head[namespace] = lambda head: setattr(head, "job_seconds", 0.1)
    operator(env=dashboards.env)
    sweeps = run_program(
        example_command("sweep"), "--enable-leader-election=true", f"--leader-election-namespace={namespace}"
    )
    api.kubectl("apply", "-n", namespace, "-f", EXAMPLES / "sweep.yaml")

    eventually(lambda: api.get("Sweep", "rates", namespace).get("status") == {"succeeded": 3, "failed": 0})
    submitted = [each["entrypoint"] for head in dashboards.heads(namespace) for each in head.submissions]
    assert sorted(each.split()[-1] for each in submitted) == ["0.001", "0.01", "0.1"]
    assert [each["metadata"]["name"] for each in api.list("Lease", namespace)] == ["sweep-controller-leader"]
    assert sweeps.stop() == 0


def test_a_workbench_follows_namespaces_a_config_map_and_a_file(
    api, namespace, operator, run_program, tmp_path
):
    api.install_crds(load_yaml_documents((EXAMPLES / "workbench-crd.yaml").read_text()))
    sizes, bench = load_yaml_documents((EXAMPLES / "workbench.yaml").read_text())
    sizes["metadata"]["name"] = bench["spec"]["sizes"]["name"] = (
        namespace  # In `default`, which is not watched.
    )
    labels, published = bench["spec"]["namespaceLabels"], tmp_path / "notebooks.txt"
    operator()
    run_program(example_command("workbench"), env={"WORKBENCH_FOLDER": str(tmp_path)})

    def workers():
        return len(api.list("Pod", namespace, "ray.io/node-type=worker"))

    api.create(bench)
    api.patch("Namespace", namespace, None, {"metadata": {"labels": labels}})
    eventually(lambda: "NoSize" in [each["reason"] for each in api.list("Event", "default")])
    api.create(sizes)
    eventually(
        lambda: published.exists() and published.read_text() == f"notebooks-head-svc.{namespace}:8265\n"
    )
    api.patch("ConfigMap", namespace, "default", {"data": {namespace: "3"}})
    eventually(lambda: workers() == 3)
    published.unlink()
    eventually(published.exists)

    api.patch("Namespace", namespace, None, {"metadata": {"labels": dict.fromkeys(labels)}})
    eventually(lambda: not (api.list("RayCluster", namespace) or published.exists()))
    api.patch("Namespace", namespace, None, {"metadata": {"labels": labels}})
    eventually(published.exists)
    api.delete("Workbench", "notebooks")
    eventually(lambda: not api.get("Workbench", "notebooks"))
    assert not published.exists()
    eventually(
        lambda: not api.list("RayCluster", namespace)
    )  # The garbage collector finds a new kind within 30 s.


TEAMS = """
import rayreconcile as rr

class Namespace(rr.Object):
    resource = rr.Resource("v1", "Namespace", "namespaces", namespaced=False)

class ClusterRole(rr.Object):
    resource = rr.Resource("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles", namespaced=False)

async def observe(team, reader):
    pods = await reader.all(rr.Pod, {"team": team.name, "counted": "yes"}, namespace="")
    return await reader.owned(ClusterRole), pods

def reconcile(team, observed):
    roles, pods = observed
    if not pods:
        return [rr.Delete(role.ref) for role in roles if not role.terminating]
    return [] if roles else [rr.create_child(team, ClusterRole, team.name)]

rr.run_operator(controllers=[rr.controller(Namespace, reconcile, observe=observe)])
"""


def test_a_cluster_scoped_child_follows_pods_that_the_stock_controllers_ignore(api, namespace, run_program):
    run_program([sys.executable, "-c", TEAMS])
    metadata = {"name": "plain", "labels": {"team": namespace, "counted": "yes"}}
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": {"containers": [{"name": "a", "image": "a"}]},
    }
    api.create(pod, namespace)
    first = eventually(lambda: api.get("ClusterRole", namespace))["metadata"]["uid"]

    api.delete("ClusterRole", namespace)
    eventually(lambda: (again := api.get("ClusterRole", namespace)) and again["metadata"]["uid"] != first)
    api.patch("Pod", "plain", namespace, {"metadata": {"labels": {"counted": "no"}}})
    eventually(lambda: not api.get("ClusterRole", namespace))


def test_the_stock_operator_runs_a_wrapped_reconciler(api, namespace, run_program):
    run_program(example_command("house_rules"), "--batch-scheduler=yunikorn")
    api.create(with_ingress(ray_cluster("pond", worker_group(replicas=2))), namespace)

    eventually(lambda: api.get("RayCluster", "pond", namespace).get("status", {}).get("state") == "ready")
    specs = [pod["spec"] for pod in api.list("Pod", namespace)]
    assert [[each["name"] for each in spec["containers"]] for spec in specs] == [["ray", "log-shipper"]] * 3
    assert {spec["schedulerName"] for spec in specs} == {"yunikorn"}
    eventually(lambda: "IngressRefused" in [each["reason"] for each in api.list("Event", namespace)])
    assert not api.list("Ingress", namespace)


def test_a_controller_sees_objects_that_the_stock_ones_ignore(api, namespace, run_program):
    program = """
import rayreconcile as rr
greet = lambda service, _: [rr.RecordEvent("Normal", "Greeted", service.name)]
rr.run_operator(controllers=[rr.controller(rr.Service, greet)])
"""
    service = {"metadata": {"name": "plain"}, "spec": {"ports": [{"port": 80}]}}
    api.create({"apiVersion": "v1", "kind": "Service"} | service, namespace)
    run_program([sys.executable, "-c", program])
    eventually(lambda: [each["reason"] for each in api.list("Event", namespace)] == ["Greeted"])


def test_the_official_client_alone_brings_a_cluster_up(api, namespace, official):
    reconcile_once = example("own_loop").reconcile_once
    api.create(ray_cluster("pond", worker_group(replicas=None, min_replicas=2)).manifest(), namespace)

    def settled():
        quiet = reconcile_once(official, namespace, "pond")
        return quiet and api.get("RayCluster", "pond", namespace)["status"].get("state") == "ready"

    eventually(settled)
    assert len(api.list("Pod", namespace)) == 3


def test_every_client_gives_the_same_observation(api, namespace, operator, official):
    process = operator()
    api.create(with_ingress(ray_cluster("pond", enable_in_tree_autoscaling=True)), namespace)
    eventually(lambda: api.get("RayCluster", "pond", namespace).get("status", {}).get("state") == "ready")
    process.stop()

    core, rbac = client.CoreV1Api(official), client.RbacAuthorizationV1Api(official)
    readers = {
        "Pod": core.list_namespaced_pod,
        "Service": core.list_namespaced_service,
        "Secret": core.list_namespaced_secret,
        "ServiceAccount": core.list_namespaced_service_account,
        "Role": rbac.list_namespaced_role,
        "RoleBinding": rbac.list_namespaced_role_binding,
        "Ingress": client.NetworkingV1Api(official).list_namespaced_ingress,
    }
    plain = [each for kind in readers for each in api.list(kind, namespace)]
    models = [read(namespace) for read in readers.values()]
    dynamic = DynamicClient(official)
    forms = {
        "kubectl": load_yaml_documents(api.kubectl("get", "-n", namespace, ",".join(readers), "-o", "json")),
        "kopf": [kopf.Body(each) for each in plain],
        "models": models,
        "their dicts": [each.to_dict() for each in models],
        "dynamic": [dynamic.request("GET", api.path(kind, namespace=namespace)) for kind in readers],
    }
    cluster = rr.RayCluster.model_validate(kopf.Body(api.get("RayCluster", "pond", namespace)))
    given = {"now": cluster.metadata.creation_timestamp, "seed": 1}
    expected = rr.observe(cluster, plain, **given)
    assert all((expected.ingress, expected.role, expected.role_binding, expected.auth_secret))
    assert not [each for each in rr.reconcile_cluster(cluster, expected) if isinstance(each, rr.Effect)]
    for name, objects in forms.items():
        assert rr.observe(cluster, objects, **given) == expected, name
