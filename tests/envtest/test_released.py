"""What each release promised, where only a real API server can tell. The rest is in `tests/unit/promises`."""

import json
import ssl
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection

import trustme
from kubernetes import config

from rayreconcile.control_plane.processes import free_port
from rayreconcile.manifests import load_yaml_documents
from rayreconcile.testing import ray_cluster
from rayreconcile.testing.waiting import eventually
from tests.support.operator import OperatorProcess
from tests.unit.promises.releases import each_release, recorded_surface, released_example


@each_release
def test_the_loop_of_ones_own_brings_a_cluster_up(release, control_plane, api, namespace):
    reconcile_once = released_example(release, "own_loop").reconcile_once
    api.create(ray_cluster("pond").manifest(), namespace)
    with config.new_client_from_config(str(control_plane.kubeconfig)) as client:
        eventually(
            lambda: (
                reconcile_once(client, namespace, "pond")
                and api.get("RayCluster", "pond", namespace)["status"].get("state") == "ready"
            )
        )


@each_release
def test_the_programs_run_together_and_stop_cleanly(
    release, control_plane, api, node, namespace, tmp_path, show_on_failure
):
    def program(name):
        show_on_failure(log := tmp_path / f"{name}.log")
        command = [sys.executable, str(examples / f"{name}.py")]
        return OperatorProcess(
            control_plane.kubeconfig, log, f"--watch-namespace={namespace}", program=command
        )

    examples = release / "examples"
    api.install_crds(load_yaml_documents((examples / "sweep-crd.yaml").read_text()))
    (sweep,) = load_yaml_documents((examples / "sweep.yaml").read_text())
    api.create(sweep, namespace)
    node.hold(namespace)  # So that the operator never tries to reach Ray.
    with program("sweep") as sweeps, program("house_rules") as operator:
        sweeps.start(wait=False)
        operator.start(wait=False)
        pods = eventually(lambda: api.list("Pod", namespace, selector="ray.io/node-type=head"))
        assert pods[0]["metadata"]["name"].startswith("rates-")
        assert pods[0]["spec"]["containers"][-1]["name"] == "log-shipper"
        assert (sweeps.stop(), operator.stop()) == (0, 0)


@each_release
def test_every_route_answers(release, operator, tmp_path):
    servers = recorded_surface(release)["servers"]
    ports = {name: free_port() for name in servers}
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    issued = authority.issue_cert("127.0.0.1")
    (certificates := tmp_path / "k8s-webhook-server/serving-certs").mkdir(parents=True)
    issued.cert_chain_pems[0].write_to_path(certificates / "tls.crt")
    issued.private_key_pem.write_to_path(certificates / "tls.key")
    operator(
        f"--metrics-addr=127.0.0.1:{ports['metrics']}",
        f"--health-probe-bind-address=127.0.0.1:{ports['probe']}",
        f"--webhook-bind-address=127.0.0.1:{ports['webhook']}",
        env={"ENABLE_WEBHOOKS": "true", "TMPDIR": str(tmp_path)},
    )
    kind = {"group": "ray.io", "version": "v1", "kind": "RayCluster"}
    request = {"uid": "1", "kind": kind, "operation": "CREATE", "object": ray_cluster("pond").manifest()}
    review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}

    def status(server, route):
        if server == "webhook":
            connection = HTTPSConnection("127.0.0.1", ports[server], context=trusting)
            connection.request("POST", route, json.dumps(review), {"Content-Type": "application/json"})
        else:
            connection = HTTPConnection("127.0.0.1", ports[server])
            connection.request("GET", route)
        with closing(connection):
            return connection.getresponse().status

    answers = {route: status(name, route) for name, each in servers.items() for route in each["routes"]}
    assert set(answers.values()) == {200}, answers
    assert {status(name, "/absent") for name in servers} == {404}
