"""Metrics, probes and traces, read as Prometheus, a kubelet and a collector read them."""

import subprocess
import sys
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import yaml
from aiohttp import web
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from rayreconcile.control_plane.api import ApiError
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.live_cluster import limit_pods
from tests.support.live_job import LiveJob
from tests.support.monitoring import Collector, Ports, spans_in
from tests.support.operator import OperatorProcess

pytestmark = pytest.mark.fresh_interpreter

RUNTIME_SERIES = """
    controller_runtime_reconcile_total controller_runtime_reconcile_errors_total
    controller_runtime_reconcile_time_seconds_bucket controller_runtime_active_workers
    workqueue_depth workqueue_adds_total workqueue_retries_total workqueue_queue_duration_seconds_bucket
    workqueue_work_duration_seconds_bucket workqueue_unfinished_work_seconds
    workqueue_longest_running_processor_seconds rest_client_requests_total
    rest_client_request_duration_seconds_bucket rest_client_rate_limiter_duration_seconds_bucket
    rest_client_request_size_bytes_bucket rest_client_response_size_bytes_bucket
    process_cpu_seconds_total process_resident_memory_bytes
"""
# Watches of a second or two, on a server that sends them no bookmark.
IMPATIENT = """
import sys
from rayreconcile.cli import main
from rayreconcile.operator import probes
from rayreconcile.runtime.cache import informer
informer.WATCH_SECONDS, informer.LONGEST_PAUSE_SECONDS, probes.STALE_SECONDS = (2, 2), 1, 6
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def ports():
    return Ports()


@pytest.fixture
def collector():
    with Collector() as listening:
        yield listening


def test_metrics_have_the_names_that_dashboards_use(api, namespace, operator, ports, pond, dashboards):
    operator(*ports.flags, "--enable-metrics", "--reconcile-concurrency=3", env=dashboards.env)
    uid = pond.start()["metadata"]["uid"]
    job = LiveJob(api, namespace, dashboards)
    job.start(submissionMode="HTTPMode").finish("tally-1")
    job.expect("Complete")

    eventually(lambda: ports.total("kuberay_job_deployment_status", deployment_status="Complete"))
    assert set(RUNTIME_SERIES.split()) <= {each.name for each in ports.scrape()}
    assert ports.total("kuberay_cluster_info", name="pond", namespace=namespace, uid=uid, owner_kind="None")
    assert ports.total("kuberay_cluster_condition_provisioned", name="pond", condition="true") == 1
    assert ports.total("kuberay_job_execution_duration_seconds", name="tally", retry_count="0") >= 0
    assert ports.total("controller_runtime_reconcile_total", controller="rayjob", result="success") >= 1
    assert ports.total("controller_runtime_max_concurrent_reconciles", controller="raycluster") == 3
    assert ports.total("rest_client_requests_total", method="POST", code="201") >= 6

    api.delete("RayCluster", "pond", namespace)
    eventually(lambda: ports.total("kuberay_cluster_info", name="pond") is None)


@pytest.mark.lengthy
def test_failures_and_stuck_external_jobs_are_counted_without_the_flag(api, namespace, operator, ports, pond):
    process = operator(*ports.flags)
    limit_pods(api, namespace, 0)
    pond.create()
    eventually(lambda: ports.total("controller_runtime_reconcile_errors_total", controller="raycluster"))

    def report(stage):
        api.patch(
            "RayJob", "tally", namespace, {"status": {"jobDeploymentStatus": stage}}, subresource="status"
        )

    manager = "kueue.x-k8s.io/multikueue"
    LiveJob(api, namespace).create(managedBy=manager, suspend=True)
    report("Running")
    eventually(lambda: ports.total("rayreconcile_job_stuck_suspending", name="tally", managed_by=manager))
    eventually(lambda: [each for each in process.logs() if each["level"] == "warn" and "RayJob" in each])
    report("Suspended")
    eventually(lambda: ports.total("rayreconcile_job_stuck_suspending") is None)
    assert [each.name for each in ports.scrape() if each.name.startswith("kuberay_")] == []


def test_probes_fail_while_a_watch_is_stale(namespace, proxy, ports, tmp_path, show_on_failure):
    def codes():
        return {ports.probe(path)[0] for path in ("/healthz", "/readyz", "/metrics")}

    show_on_failure(log := tmp_path / "operator.log")
    with OperatorProcess(proxy.kubeconfig, log, f"--watch-namespace={namespace}", *ports.flags) as process:
        process.command[1:3] = ["-c", IMPATIENT]
        process.start()
        eventually(lambda: codes() == {200})
        outage = proxy.fail("WATCH", "pods", 429, times=10_000)
        eventually(lambda: codes() == {503})
        assert "the watch of pods has been stale" in ports.probe("/healthz")[1]
        assert ports.total("rest_client_requests_total", code="429"), "a scrape is answered all the same"
        assert ports.total("rayreconcile_watch_silence_seconds", resource="pods") > 6
        outage.times = 0
        eventually(lambda: codes() == {200})


def test_probes_pass_while_one_namespace_of_several_is_refused(
    api, control_plane, namespace, ports, pond, tmp_path, show_on_failure
):
    spaces = [namespace, f"{namespace}-lost"]
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": spaces[1]}})
    api.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "operator"}}, namespace)
    kubeconfig = control_plane.service_account_kubeconfig("operator", namespace)
    grant = ("--clusterrole=cluster-admin", f"--serviceaccount={namespace}:operator")
    for space in spaces:
        api.kubectl("create", "rolebinding", "all", *grant, f"--namespace={space}")
    show_on_failure(log := tmp_path / "operator.log")
    with OperatorProcess(kubeconfig, log, f"--watch-namespace={','.join(spaces)}", *ports.flags) as process:
        process.command[1:3] = ["-c", IMPATIENT]
        process.start()
        api.delete("RoleBinding", "all", spaces[1])
        eventually(lambda: process.logs("watch interrupted"))
        consistently(lambda: ports.probe("/healthz")[0] == 200, seconds=8)
        pond.start()
        api.delete("RoleBinding", "all", namespace)
        eventually(lambda: ports.probe("/healthz")[0] == 503)


@pytest.mark.parametrize("variable", ["OTEL_BSP_MAX_QUEUE_SIZE", "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT"])
def test_a_mistake_in_the_settings_of_telemetry_stops_nothing_else(operator, pond, collector, variable):
    process = operator(env=collector.env | {variable: "-1"})
    pond.start()
    assert "Cannot export telemetry" in process.output()


def test_a_port_that_is_taken_is_one_line(operator, proxy):
    taken = yaml.safe_load(proxy.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]
    process = operator(f"--metrics-addr={taken.removeprefix('http://')}", wait=False)
    assert process.wait() == 1
    assert process.logs()[-1]["msg"].startswith("cannot serve metrics on 127.0.0.1:")


def test_each_pass_is_a_trace_with_a_span_for_each_action(namespace, operator, pond, writes, collector):
    process = operator(env=collector.env | {"OTEL_SERVICE_NAME": "ponds"})
    pond.start()
    eventually(lambda: "controller_runtime_reconcile_total" in collector.metrics)
    assert collector.metrics["rest_client_request_duration_seconds"].histogram.data_points[0].count > 0
    assert process.stop() == 0

    def all_arrived():
        passes = {each.id: each for each in collector.spans if not each.parent}
        actions = [each for each in collector.spans if each.parent]
        assert all(each.parent in passes and passes[each.parent].trace == each.trace for each in actions)
        written = [each for each in actions if "k8s.object.kind" in each.attributes]
        assert len(written) == len([each for each in writes() if each.resource != "events"])
        return list(passes.values()), actions

    passes, actions = eventually(all_arrived)
    assert len({each.trace for each in passes}) == len(passes) > 1
    assert {(each.name, each.service) for each in passes} == {("Reconcile RayCluster", "ponds")}
    created = [each.attributes["k8s.object.name"] for each in actions if each.name == "Create Pod"]
    assert sorted(created) == sorted(pod["metadata"]["name"] for pod in pond.pods())
    logged = {line["reconcileID"] for line in process.logs() if "RayCluster" in line}
    assert logged
    assert logged <= {each.attributes["rayreconcile.reconcile_id"] for each in passes}


def test_spans_go_over_grpc_too(operator, pond):
    spans = []

    class Receiver(trace_service_pb2_grpc.TraceServiceServicer):
        def Export(self, request, _):  # noqa: N802
            spans.extend(spans_in(request))
            return trace_service_pb2.ExportTraceServiceResponse()

    server = grpc.server(ThreadPoolExecutor(1))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(Receiver(), server)
    env = {"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc", "OTEL_BSP_SCHEDULE_DELAY": "100", "no_proxy": "127.0.0.1"}
    env["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"] = f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    operator(env=env)  # Before gRPC has threads, which do not survive a fork.
    server.start()
    try:
        pond.create()
        eventually(
            lambda: [each for each in spans if (each.name, each.service) == ("Create Pod", "rayreconcile")]
        )
    finally:
        server.stop(None)


def test_opentelemetry_is_not_loaded_until_an_exporter_is_asked_for():
    code = "import sys, rayreconcile.cli.operator, rayreconcile.operator.process; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "rayreconcile.runtime.telemetry.export" in loaded
    assert {"opentelemetry", "google.protobuf", "grpc", "requests"}.isdisjoint(loaded)


@pytest.fixture
def quoting_policy(api, namespace):
    """Refuses the namespace's Secrets, and quotes their token. Calling it lifts it."""
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["secrets"], "operations": ["CREATE"]}
    selector = {"matchLabels": {"kubernetes.io/metadata.name": namespace}}
    specs = {
        "ValidatingAdmissionPolicy": {
            "matchConstraints": {"resourceRules": [rule], "namespaceSelector": selector},
            "validations": [{"expression": "false", "messageExpression": "'saw ' + object.data.auth_token"}],
        },
        "ValidatingAdmissionPolicyBinding": {"policyName": namespace, "validationActions": ["Deny"]},
    }
    for kind, spec in specs.items():
        version = "admissionregistration.k8s.io/v1"
        api.create({"apiVersion": version, "kind": kind, "metadata": {"name": namespace}, "spec": spec})

    def refuses():
        try:
            trial = {"metadata": {"name": "trial"}, "stringData": {"auth_token": "x"}}
            api.request("POST", f"{api.path('Secret', namespace=namespace)}?dryRun=All", trial)
        except ApiError as error:
            return "saw eA==" in error.message

    eventually(refuses)
    yield lambda: api.delete("ValidatingAdmissionPolicyBinding", namespace)
    for kind in specs:
        api.delete(kind, namespace)


def test_no_token_is_told(api, namespace, operator, shipped_account, dashboards, collector, quoting_policy):
    process = operator("--zap-log-level=debug", env=dashboards.env | collector.env)
    job = LiveJob(api, namespace, dashboards)
    job.create(submissionMode="HTTPMode", cluster={"authOptions": {"mode": "token"}})
    eventually(lambda: [each for each in collector.spans if "saw [redacted]" in each.error])
    eventually(lambda: "saw [redacted]" in str(job.clusters()))
    quoting_policy()

    head = job.run()
    head.override = lambda request: web.Response(status=500, text=f"broken by {head.token}")
    eventually(lambda: "broken by [redacted]" in job.status().get("message", ""))
    head.override = None
    head.finish("tally-1")
    job.expect("Complete")
    assert process.stop() == 0

    stored = api.list("Event", namespace) + api.list("RayJob", namespace) + api.list("RayCluster", namespace)
    told = process.output() + str(stored) + collector.received.decode(errors="replace")
    account = yaml.safe_load(shipped_account("").read_text())["users"][0]["user"]["token"]
    assert len(head.token) > 20
    assert "CreatedHeadPod" in told
    for secret in (head.token, b64encode(head.token.encode()).decode(), account):
        assert secret not in told
