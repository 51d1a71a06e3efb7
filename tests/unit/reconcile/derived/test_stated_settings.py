"""A setting that a spec states is used, or warned of."""

import pytest

from rayreconcile import FeatureGates, Pod, RayJob, RayService, Settings
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.cluster.validation.ignored import ignored_settings
from rayreconcile.reconcile.job.validation import job_settings_ignored
from rayreconcile.reconcile.service.validation import service_settings_ignored
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile_api.kubernetes import Ingress, Service
from tests.support.clusters import (
    container,
    decide,
    env,
    group,
    head,
    patches,
    pond,
    pond_manifest,
    stored,
    template,
    warnings,
)
from tests.support.derived import job_around, reasons, settled
from tests.support.services import greeter_manifest, in_steps

MOVED = {
    "metrics-export-port": "9001",
    "dashboard-port": "9002",
    "port": "9003",
    "ray-client-server-port": "9004",
}


def starting(parameters, **container):
    return {"rayStartParams": parameters, "template": template(**container)}


def declared(**numbers):
    return [{"name": name, "containerPort": number} for name, number in numbers.items()]


def test_the_ports_follow_the_start_parameters():
    cluster = pond(group(rayStartParams={"metrics-export-port": "9005"}), head=starting(MOVED))
    ports = {each["name"]: each["port"] for each in head_service(cluster, DEFAULTS)["spec"]["ports"]}
    assert ports == {"metrics": 9001, "dashboard": 9002, "gcs-server": 9003, "client": 9004, "serve": 8000}
    pods = head_pod(cluster), worker_pod(cluster, cluster.spec.worker_group_specs[0])
    assert [container(pod)["ports"] for pod in pods] == [declared(metrics=9001), declared(metrics=9005)]


@pytest.mark.parametrize(("number", "names"), [(9001, ["prom"]), (8080, ["prom", "metrics"])])
def test_a_moved_port_that_has_a_name_gets_no_second(number, names):
    cluster = pond(head=starting({"metrics-export-port": str(number)}, ports=declared(prom=number)))
    assert [each["name"] for each in container(head_pod(cluster))["ports"]] == names
    assert [each["name"] for each in head_service(cluster, DEFAULTS)["spec"]["ports"]] == names[-1:]


def test_all_who_call_the_dashboard_follow_its_port():
    history = {"collectorOptions": {"image": "x", "env": [{"name": "STORAGE_BACKEND", "value": "local"}]}}
    fields = {"head": starting(MOVED) | {"enableIngress": True}, "historyServerOptions": history}
    job = job_around(job={"submissionMode": "SidecarMode"}, **fields)
    world = settled(job, settings=Settings(gates=FeatureGates(ray_cluster_history_server=True)))
    pod = world.manifest(*world.all(Pod, {keys.NODE_TYPE: "head"}))
    assert env(pod, "ray-history-collector")["RAY_DASHBOARD_ADDRESS"] == "http://localhost:9002"
    assert "127.0.0.1:9002" in container(pod, "ray-job-submitter")["args"][0]
    assert "'number': 9002" in str(world.all(Ingress)[0].spec)
    assert world.get(RayJob, "tally").status.dashboard_url.endswith(":9002")


ONLY_METRICS = pond(head=starting({"metrics-export-port": "9001"}))
RENUMBERED = {
    "the head listens on the new port": (head(ONLY_METRICS), {}, 1),
    "the head is from before the edit": (head(), {}, 0),
    "somebody has mended the target": (head(ONLY_METRICS), {"targetPort": 9001}, 0),
    "somebody has chosen the number": (head(ONLY_METRICS), {"port": 1}, 0),
}


@pytest.mark.parametrize(("pod", "edit", "count"), RENUMBERED.values(), ids=RENUMBERED)
def test_a_service_with_the_usual_port_is_mended_under_a_running_head(pod, edit, count):
    old = head_service(pond(), DEFAULTS)
    old["spec"]["ports"] = [
        each | (edit if each["name"] == "metrics" else {}) for each in old["spec"]["ports"]
    ]
    assert len(patches(decide(ONLY_METRICS, pod, services=(stored(Service, old),)), "Service")) == count


def annotated(**annotations):
    return {"metadata": {"annotations": annotations}}


def redis(named, variable):
    head = {"template": template(env=[{"name": "RAY_external_storage_namespace", "value": variable}])}
    return pond(gcsFaultToleranceOptions={"externalStorageNamespace": named}, head=head)


def timeout(written):
    return pond(gcsFaultToleranceOptions={}, **annotated(**{keys.REDIS_CLEANUP_TIMEOUT: written}))


def metadata(**fields):
    return {"template": template() | {"metadata": fields}}


AUTOSCALING = {"enableInTreeAutoscaling": True}
INGRESS = {"ingressOptions": {"host": "a"}}
IGNORED = {
    "a port that disagrees": (
        pond(head=starting(MOVED, ports=declared(dashboard=8265))),
        "is 8265, but Ray listens on 9002",
    ),
    "a port without its parameter": (
        pond(group(**starting({}, ports=declared(metrics=9001)))),
        "Ray listens on 8080",
    ),
    "a port from a variable": (pond(head=starting({"dashboard-port": "$PORT"})), "stays 8265"),
    "a port beyond the last": (
        pond(head=starting({"metrics-export-port": "65536"}, ports=declared(a=1))),
        "stays 8080",
    ),
    "port 0": (pond(head=starting({"port": "0"})), "stays 6379"),
    "a selector": (pond(head={"headService": {"spec": {"selector": {"a": "b"}}}}), "spec.selector"),
    "a namespace": (pond(head={"headService": {"metadata": {"namespace": "x"}}}), "metadata.namespace"),
    "options without the Ingress": (pond(head=INGRESS), "without enableIngress"),
    "options without the autoscaler": (pond(autoscalerOptions={"image": "x"}), "autoscalerOptions"),
    "the monitor": (pond(head=starting({"no-monitor": "false"}), **AUTOSCALING), "no-monitor"),
    "block": (pond(group(rayStartParams={"block": "false"})), "[small].rayStartParams.block"),
    "a resource": (pond(group(resources={"disk": "lots"})), "resources.disk"),
    "a command that starts Ray": (pond(head=starting({"a": "b"}, command=["ray start"])), "do not reach Ray"),
    "a worker's name": (pond(group(**metadata(name="a"))), "template.metadata.name"),
    "our label": (pond(group(labels={keys.GROUP: "other"})), "sets it to small"),
    "True": (pond(**annotated(**{keys.ENABLE_SERVE_SERVICE: "True"})), "exactly true"),
    "a storage namespace without Redis": (
        pond(**annotated(**{keys.STORAGE_NAMESPACE: "a"})),
        "without fault",
    ),
    "two storage namespaces": (redis("a", "b"), "The storage namespace a is ignored"),
    "a duration": (timeout("5m"), "count of seconds"),
}
USED = {
    "nothing": pond(),
    "ports that agree": pond(head=starting(MOVED, ports=declared(dashboard=9002, metrics=9001))),
    "the last port": pond(head=starting({"port": "65535"})),
    "a declared port from a variable": pond(
        head=starting({"metrics-export-port": "$P"}, ports=declared(metrics=1))
    ),
    "a port that is not exposed": pond(head=starting({"port": "$P"}, ports=declared(dashboard=8265))),
    "a worker's own use of a name": pond(group(**starting({}, ports=declared(client=1)))),
    "the same namespace": pond(head={"headService": {"metadata": {"namespace": "default"}}}),
    "options with the Ingress": pond(head=INGRESS | {"enableIngress": True}),
    "options with the autoscaler": pond(autoscalerOptions={"image": "x"}, **AUTOSCALING),
    "the monitor alone": pond(head=starting({"no-monitor": "false"})),
    "a command with nothing to drop": pond(head=starting({}, command=["ray start"])),
    "a command that uses ours": pond(
        head=starting({"a": "b"}, command=["echo ray start; $KUBERAY_GEN_RAY_START_CMD"])
    ),
    "the head's name": pond(head=metadata(name="a", labels={keys.NODE_TYPE: "head"})),
    "one storage namespace twice": redis("a", "a"),
    "the variable alone": redis("", "a"),
    "seconds": timeout("600"),
}


@pytest.mark.parametrize(("cluster", "cause"), IGNORED.values(), ids=IGNORED)
def test_ignored(cluster, cause):
    [message] = ignored_settings(cluster, DEFAULTS)
    assert cause in message


@pytest.mark.parametrize("cluster", USED.values(), ids=USED)
def test_used(cluster):
    assert list(ignored_settings(cluster, DEFAULTS)) == []


def test_what_the_operators_own_settings_overrule():
    cluster = pond(head=INGRESS | metadata(name="a") | {"enableIngress": True})
    assert (
        len(list(ignored_settings(cluster, Settings(use_routes=True, deterministic_head_pod_name=True)))) == 2
    )


@pytest.mark.parametrize(("seen", "expected"), [(1, ["SettingIgnored"]), (2, []), (0, [])])
def test_a_running_cluster_is_warned_once_for_an_edit(seen, expected):
    cluster = pond(head=INGRESS, metadata={"generation": 2}, status={"observedGeneration": seen})
    assert warnings(decide(cluster, head())) == expected


SUBMITTER = {"submitterPodTemplate": template()}
JOBS = {
    "nothing": (SUBMITTER, []),
    "a submitter that never runs": (SUBMITTER | {"submissionMode": "HTTPMode"}, ["submitterPodTemplate"]),
    "an entrypoint that the user submits": ({"submissionMode": "InteractiveMode"}, ["entrypoint"]),
    "a spec beside a selector": ({"clusterSelector": {keys.CLUSTER: "a"}}, ["rayClusterSpec"]),
    "a selector's other keys": (
        {"clusterSelector": {keys.CLUSTER: "a", "b": "c"}, "rayClusterSpec": None},
        ["The"],
    ),
}
OPTIONS = {"upgradeStrategy": in_steps()["upgradeStrategy"] | {"type": "NewCluster"}}
FRONT = {"serveService": {"spec": {"ports": [{"name": "serve", "port": 80}, {"name": "web", "port": 81}]}}}
SERVICES = {
    "nothing": (in_steps(), []),
    "steps that are never taken": (OPTIONS, ["upgradeStrategy.clusterUpgradeOptions"]),
    "a Service behind a gateway": (in_steps() | FRONT, ["serveService"]),
    "a port that is dropped": (FRONT, ["The"]),
    "ports that stand": (FRONT | {"cluster": {"head": starting({}, ports=declared(dashboard=8265))}}, []),
    "a proxy that has moved": ({"serveConfigV2": "http_options: {port: 9000}"}, ["Serve"]),
    "with its port": (
        {
            "serveConfigV2": "http_options: {port: 9000}",
            "cluster": {"head": starting({}, ports=declared(serve=9000))},
        },
        [],
    ),
    "options that Ray will refuse": ({"serveConfigV2": "http_options: []"}, []),
    "a selector": ({"serveService": {"spec": {"selector": {"a": "b"}}}}, ["serveService.spec.selector"]),
}


@pytest.mark.parametrize(("fields", "starts"), JOBS.values(), ids=JOBS)
def test_of_a_job(fields, starts):
    assert [
        each.split()[0] for each in job_settings_ignored(RayJob.model_validate(job_around(job=fields)))
    ] == starts


@pytest.mark.parametrize(("fields", "starts"), SERVICES.values(), ids=SERVICES)
def test_of_a_service(fields, starts):
    service = RayService.model_validate(greeter_manifest(**fields))
    assert [each.split()[0] for each in service_settings_ignored(service, DEFAULTS)] == starts


@pytest.mark.parametrize(
    "manifest",
    [
        pond_manifest(head=INGRESS),
        greeter_manifest(**FRONT),
        job_around(job={"submissionMode": "InteractiveMode"}),
    ],
    ids=lambda each: each["kind"],
)
def test_each_kind_gives_the_warning(manifest):
    assert reasons(settled(manifest)).count("SettingIgnored") == 1
