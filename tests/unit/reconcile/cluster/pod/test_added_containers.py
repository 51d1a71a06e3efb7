"""What we add to a pod assumes no more of the namespace, the image or the network than Ray does."""

import shutil
import socket
import subprocess
from dataclasses import replace

import pytest
from aiohttp import web

from rayreconcile.actions import Create, Delete, Failure
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.redis_cleanup import cleanup_job
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.cluster.pod.sizes import SUBMITTER_SIZE
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.state import JobState
from rayreconcile.reconcile.job.submitter.template import submitter_template
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Job, Pod
from tests.support.clusters import (
    NOW,
    READY,
    after,
    container,
    decide,
    group,
    head,
    pod_changes,
    pond,
    template,
    warnings,
    worker,
)
from tests.support.dashboard import Server
from tests.support.jobs import cluster_of, tally

FLOOR = "minimum memory usage per Container is 2Gi, but request is 200Mi"
NOTED = {"annotations": {keys.LIMIT_RANGE: "memory.min=2Gi"}}
SIDECARS = {"enableInTreeAutoscaling": True, "historyServerOptions": {"collectorOptions": {"image": "c"}}}
SUBMITTER = "ray-job-submitter"


def memory(pod, name):
    return container(pod, name)["resources"]["requests"]["memory"]


def create_head(cluster):
    return Create(Pod.resource, merged(head_pod(cluster), {"metadata": {"name": "head"}}))


def submitter(job, refusal=""):
    state = JobState(now=NOW, cluster=cluster_of(job), trial_refusal=refusal)
    return submitter_template(Attempt(job, state, DEFAULTS))


def with_head(head_template, **spec):
    return tally("Initializing", cluster={"headGroupSpec": {"template": head_template}}, **spec)


@pytest.mark.parametrize(
    ("ray", "expected"),
    [
        ({}, {}),
        ({"limits": {"nvidia.com/gpu": 1}, "claims": [{"name": "gpu"}]}, {}),
        (
            {
                "requests": {"cpu": 2, "hugepages-2Mi": "2Mi"},
                "limits": {"memory": "8Gi", "ephemeral-storage": "1G"},
            },
            {"requests": {"cpu": 2}, "limits": {"memory": "8Gi", "ephemeral-storage": "1G"}},
        ),
    ],
)
def test_init_containers_have_rays_size_and_no_device(ray, expected):
    cluster = pond(group() | {"template": template(resources=ray)}, tlsOptions={"enabled": True})
    inits = worker_pod(cluster, cluster.spec.worker_group_specs[0])["spec"]["initContainers"]
    assert [each["resources"] for each in inits] == [expected] * 2


def test_a_refusal_resizes_our_sidecars_for_good_and_restarts_nothing():
    cluster = pond(enableInTreeAutoscaling=True)
    refusal = Failure(create_head(cluster), FLOOR, 403)
    noted = after(cluster, decide(cluster, failures=(refusal,)))
    assert memory(head_pod(noted), "autoscaler") == "2Gi"
    pods = head(cluster), worker("a", 0, cluster), worker("b", 1, cluster)
    later = decide(noted, *pods)
    assert (after(noted, later).annotations[keys.LIMIT_RANGE], pod_changes(later)) == ("memory.min=2Gi", [])
    assert head_pod(noted)["metadata"] == head_pod(cluster)["metadata"]


@pytest.mark.parametrize(
    "action",
    [
        create_head(pond()),
        replace(create_head(pond(**SIDECARS)), resource=Job.resource),
        Delete(head().ref),
    ],
    ids=["no sidecar", "no pod", "no create"],
)
def test_other_refusals_are_not_noted(action):
    cluster = pond()
    assert (
        keys.LIMIT_RANGE
        not in after(cluster, decide(cluster, failures=(Failure(action, FLOOR),))).annotations
    )


def test_a_stated_size_stays():
    options = {"resources": {"requests": {"memory": "1Gi"}}}
    pod = head_pod(pond(metadata=NOTED, autoscalerOptions=options, **SIDECARS))
    assert (memory(pod, "autoscaler"), memory(pod, "ray-history-collector")) == ("1Gi", "2Gi")


@pytest.mark.parametrize(
    ("mode", "metadata", "expected"),
    [("SidecarMode", NOTED, "2Gi"), ("SidecarMode", {}, "1Mi"), ("", NOTED, "1Mi")],
)
def test_only_a_jobs_own_sidecar_is_resized(mode, metadata, expected):
    containers = [{"name": name, "resources": {"requests": {"memory": "1Mi"}}} for name in ("ray", SUBMITTER)]
    labels = {"labels": {keys.SUBMISSION_MODE: mode}}
    pod = head_pod(pond(head={"template": {"spec": {"containers": containers}}}, metadata=metadata | labels))
    assert (memory(pod, "ray"), memory(pod, SUBMITTER)) == ("1Mi", expected)


def test_jobs_follow_the_refusal_of_their_trial():
    assert memory(submitter(tally("Initializing"), FLOOR), SUBMITTER) == "2Gi"
    cleanup = cleanup_job(pond(gcsFaultToleranceOptions={}), DEFAULTS, FLOOR)
    assert memory(cleanup["spec"]["template"], "ray") == "2Gi"


RESTRICTED = {
    "runAsNonRoot": True,
    "runAsUser": 1000,
    "runAsGroup": 100,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}
PRIVILEGED = {
    "privileged": True,
    "runAsUser": 0,
    "allowPrivilegeEscalation": True,
    "capabilities": {"add": ["SYS_PTRACE"]},
    "seccompProfile": {"type": "Unconfined"},
}
OWN_PROFILE = {"seccompProfile": {"type": "Localhost", "localhostProfile": "ray"}}


@pytest.mark.parametrize(
    ("ray", "expected"),
    [(RESTRICTED, RESTRICTED), (RESTRICTED | OWN_PROFILE, RESTRICTED), (PRIVILEGED, None)],
)
def test_restrictions_are_passed_on_and_privileges_are_not(ray, expected):
    own = template(securityContext=ray)
    pod = head_pod(pond(head={"template": own}, autoscalerOptions={"securityContext": {}}, **SIDECARS))
    added = [
        *pod["spec"]["containers"][1:],
        container(head_pod(cluster_of(with_head(own, submissionMode="SidecarMode"))), SUBMITTER),
        container(submitter(with_head(own)), SUBMITTER),
    ]
    assert [each.get("securityContext") or None for each in added] == [expected] * 4


KUEUES_COPY = {"name": SUBMITTER, "image": "ray:one", "resources": SUBMITTER_SIZE}
MINE = {"securityContext": {"runAsUser": 7}}


@pytest.mark.parametrize(
    ("pod", "stated", "expected"),
    [
        ({}, {}, {"runAsUser": 2, "runAsNonRoot": True}),
        ({}, MINE, {"runAsUser": 7}),
        (MINE, {}, None),
        ({}, {"command": ["mine"]}, None),
        ({}, {"resources": {}}, None),
        ({}, {"image": "mine"}, None),
    ],
)
def test_a_submitter_template_is_confined_only_if_it_is_kueues_copy_of_ours(pod, stated, expected):
    own = template(
        {"securityContext": {"runAsUser": 1, "runAsNonRoot": True}}, securityContext={"runAsUser": 2}
    )
    job = with_head(own, submitterPodTemplate={"spec": pod | {"containers": [KUEUES_COPY | stated]}})
    assert container(submitter(job), SUBMITTER).get("securityContext") == expected


def test_the_built_in_submitter_is_confined_at_any_size():
    job = with_head(template(securityContext=RESTRICTED))
    assert container(submitter(job, FLOOR), SUBMITTER)["securityContext"] == RESTRICTED


@pytest.mark.parametrize(
    ("address", "host", "warned"),
    [
        ("fd00::1", None, True),
        ("fd00::1", "0.0.0.0", True),
        ("fd00::1", "::", False),
        ("10.0.0.1", None, False),
    ],
)
def test_a_head_on_ipv6_is_told_of_dashboard_host(address, host, warned):
    cluster = pond(head={"rayStartParams": {"dashboard-host": host} if host else {}})
    actions = decide(cluster, head(cluster, status=READY | {"podIP": address}))
    assert warnings(actions) == ["DashboardNotOnIPv6"] * warned
    assert any("Set dashboard-host" in getattr(each, "message", "") for each in actions) == warned


@pytest.mark.parametrize(("host", "address"), [("::", "[::1]:8265"), (None, "127.0.0.1:8265")])
def test_a_submitter_beside_the_head_dials_where_the_dashboard_listens(host, address):
    cluster = {"headGroupSpec": {"rayStartParams": {"dashboard-host": host} if host else {}}}
    job = tally("Initializing", submissionMode="SidecarMode", cluster=cluster)
    assert address in container(head_pod(cluster_of(job)), SUBMITTER)["args"][0]


@pytest.mark.parametrize(
    ("raylet", "proxy", "says"),
    [(200, 200, ""), (503, 200, "503"), (200, 503, "503"), (200, None, "no reply")],
)
def test_a_probe_needs_bash_alone_and_ignores_proxy_variables(raylet, proxy, says):
    def answering(path, status):
        async def handle(request):
            return web.Response(status=status if request.path == path else 404, text="success")

        return handle

    with Server() as server, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        agent = server.listen(answering("/api/local_raylet_healthz", raylet))
        serve = server.listen(answering("/-/healthz", proxy)) if proxy else closed.getsockname()[1]
        workers = group(
            template=template(ports=[{"name": "serve", "containerPort": serve}]),
            rayStartParams={"dashboard-agent-listen-port": str(agent)},
        )
        cluster = pond(workers, metadata={"labels": {keys.ORIGIN_KIND: "RayService"}})
        probe = container(worker_pod(cluster, cluster.spec.worker_group_specs[0]))["readinessProbe"]
        program, *arguments = probe["exec"]["command"]
        variables = {"PATH": "/absent", "http_proxy": f"127.0.0.1:{closed.getsockname()[1]}"}
        ended = subprocess.run(
            [shutil.which(program), *arguments], env=variables, capture_output=True, text=True
        )
    assert (ended.returncode, says in ended.stdout) == (int(bool(says)), True)
