"""What a person waits for on real Ray: a job's result, a service's first answer, and one more worker.

Each run has a `rayreconcile dev` of its own, whose node is the same for every side.
"""

import tempfile
import time
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from pathlib import Path

from rayreconcile.manifests import read_documents
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.cluster.pod.start_command import start_command
from rayreconcile.reconcile.job.submitter.script import Target as Dashboard
from rayreconcile.reconcile.job.submitter.script import submit_script
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.testing.waiting import eventually
from rayreconcile_api.v1 import RayCluster, RayJob
from tests.bench.sides import FLOOR, KUBERAY, OURS
from tests.bench.targets import Target
from tests.bench.timeline import HelperCpu, Timeline
from tests.bench.workloads import has_succeeded, is_ready
from tests.support.dev import SAMPLES, Dev, dev_under_kuberay, sample

NAMESPACE = "default"
# KubeRay does not do this by itself, and Ray 2.61 would not start.
AUTH = {"authOptions": {"mode": "token"}}
# On one line, since KubeRay gives it to the submitter's shell.
ENTRYPOINT = 'python -c "import ray; ray.init(); print(ray.get(ray.remote(lambda n: n * n).remote(5)))"'
CLIENT = """
import time, urllib.request
while True:
    try:
        urllib.request.urlopen("http://greeter-serve-svc:8000/", timeout=5)
        break
    except OSError:
        time.sleep(0.1)
open("/marks/answered", "w")
"""
wait = partial(eventually, timeout=90, interval=0.1)


class FirstResult:
    sides = (OURS, KUBERAY, FLOOR)
    needs_plane = False

    def measure(self, _, side, command, env):
        job = sample("rayjob.yaml")
        job["spec"]["entrypoint"] = ENTRYPOINT
        spec = job["spec"]["rayClusterSpec"] = job["spec"]["rayClusterSpec"] | AUTH
        cluster = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "c"}, "spec": spec}
        with tempfile.TemporaryDirectory(prefix="bench-") as folder, _dev(side, Path(folder, "log")) as dev:
            api, marks = dev.api, Path(folder)
            # The operator has then started, and Ray's files are in the page cache.
            figures = _grow_a_cluster(api, cluster)
            if side == FLOOR:
                return _by_hand(api, job, cluster, marks)
            figures |= _run_a_job(api, job) | _serve(api, marks)
            job = {**job, "metadata": {"name": "env"}}
            job["spec"]["runtimeEnvYAML"] = "env_vars: {GREETING: hello}"
            return figures | {"env_seconds": _run_a_job(api, job)["seconds"]}


def _dev(side, log):
    return dev_under_kuberay(log) if side == KUBERAY else Dev(log)


def _grow_a_cluster(api, cluster):
    def has_ready(workers):
        return lambda obj: is_ready(obj) and obj["status"]["readyWorkerReplicas"] == workers

    with _cleared_afterwards(api):
        with Timeline(api, seconds=("RayCluster", has_ready(1))) as timeline:
            api.create(cluster, NAMESPACE)
            wait(timeline.is_complete)
        time.sleep(5)  # Ray's last processes are still starting.
        groups = [cluster["spec"]["workerGroupSpecs"][0] | {"replicas": 2}]
        with Timeline(api, worker_seconds=("RayCluster", has_ready(2))) as timeline:
            api.patch("RayCluster", "c", NAMESPACE, {"spec": {"workerGroupSpecs": groups}})
            wait(timeline.is_complete)
    return timeline.times


def _run_a_job(api, job):
    def pod_is(role, state):
        def holds(pod):
            true = [each["type"] for each in pod["status"].get("conditions", ()) if each["status"] == "True"]
            its_role = pod["metadata"]["labels"].get("ray.io/node-type", "submitter")
            return its_role == role and state in (pod["status"]["phase"], *true)

        return "Pod", holds

    stages = {
        "gcs_found": pod_is("worker", "Running"),
        "head_ready": pod_is("head", "Ready"),
        "worker_ready": pod_is("worker", "Ready"),
        "submitter_runs": pod_is("submitter", "Running"),
        "seconds": ("RayJob", has_succeeded),
    }
    with _cleared_afterwards(api), HelperCpu() as cpu, Timeline(api, **stages) as timeline:
        api.create(job, NAMESPACE)
        wait(timeline.is_complete)
    return timeline.times | cpu.figures()


def _serve(api, marks):
    code, service = read_documents(SAMPLES / "rayservice.yaml")
    service["spec"]["rayClusterConfig"] |= AUTH
    client = {"name": "client", "image": "ignored", "command": ["python", "-c", CLIENT]}
    with _cleared_afterwards(api):
        api.create(code, NAMESPACE)
        _start_pod(api, "client", {"spec": {"containers": [client]}}, marks)
        began = time.time()
        api.create(service, NAMESPACE)
        return {"service_seconds": _made_at(marks / "answered") - began}


def _by_hand(api, job, manifest, marks):
    """The operator's own `ray start` lines and submission, in pods that already run and have no probes.

    The worker starts once the GCS listens, and the job is submitted once both lines have returned.
    """
    cluster = RayCluster.model_validate(manifest | {"metadata": {"name": "hand", "namespace": NAMESPACE}})
    head, (workers,) = cluster.spec.head_group_spec, cluster.spec.worker_group_specs
    host = "hand-head-svc"
    submit = submit_script(
        RayJob.model_validate(job).spec, "j", Dashboard(f"{host}:8265", "", True), DEFAULTS
    )

    def line(group):
        return start_command(cluster, group, DEFAULTS).replace("--block", "")

    steps = {
        "head": (head_pod(cluster), "[ -e /marks/go ]", line(head)),
        "worker": (
            worker_pod(cluster, workers),
            f"[ -e /marks/go ] && : </dev/tcp/{host}/6379",
            line(workers),
        ),
        "submitter": (worker_pod(cluster, workers), "[ -e /marks/head -a -e /marks/worker ]", submit),
    }
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "hand"}}
    api.create(secret | {"stringData": {"auth_token": "any"}}, NAMESPACE)
    api.create(_unowned(head_service(cluster, DEFAULTS)), NAMESPACE)
    with _cleared_afterwards(api):
        for name, (pod, due, command) in steps.items():
            pod["spec"].pop("initContainers", None)
            ray = {key: value for key, value in pod["spec"]["containers"][0].items() if "Probe" not in key}
            ray["args"] = [f"until {due}; do sleep 0.05; done; ({command}) && touch /marks/{name}; sleep 1h"]
            if name == "submitter":
                ray["env"] = [each for each in ray["env"] if each["name"].startswith("RAY_AUTH")]
            pod["spec"]["containers"] = [ray]
            _start_pod(api, name, _unowned(pod), marks)
        time.sleep(2)  # For the head's name to reach DNS.
        began = time.time()
        (marks / "go").touch()
        stages = {"head_ready": "head", "worker_ready": "worker", "seconds": "submitter"}
        return {stage: _made_at(marks / mark) - began for stage, mark in stages.items()}


def _made_at(mark):
    wait(mark.exists)
    return mark.stat().st_mtime


def _unowned(manifest):
    manifest = deepcopy(manifest)
    del manifest["metadata"]["ownerReferences"]
    return manifest


def _start_pod(api, name, pod, marks):
    """It sees the folder `marks` as /marks."""
    spec, metadata = pod["spec"], pod.get("metadata", {}) | {"name": name}
    spec.setdefault("volumes", []).append({"name": "marks", "hostPath": {"path": str(marks)}})
    spec["containers"][0].setdefault("volumeMounts", []).append({"name": "marks", "mountPath": "/marks"})
    api.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}, NAMESPACE)
    wait(lambda: api.get("Pod", name, NAMESPACE)["status"]["phase"] == "Running", interval=0.2)


@contextmanager
def _cleared_afterwards(api):
    yield
    for kind in ("RayService", "RayJob", "RayCluster", "Job"):
        api.request("DELETE", api.path(kind, namespace=NAMESPACE), {"propagationPolicy": "Background"})
    api.request("DELETE", api.path("Pod", namespace=NAMESPACE), {"gracePeriodSeconds": 0})
    time.sleep(3)  # The node kills what is left after 2 s.


def _over(side):
    return lambda of: of("first-result", OURS, "seconds") / of("first-result", side, "seconds")


TITLE = "On real Ray"
WORKLOADS = {"first-result": FirstResult()}
COLUMNS = {
    "Worker starts Ray": ("gcs_found", ".1f"),
    "Head ready": ("head_ready", ".1f"),
    "Worker ready": ("worker_ready", ".1f"),
    "Submitter starts": ("submitter_runs", ".1f"),
    "`wait-gcs-ready`, CPU-s": ("waiter_cpu", ".2f"),
    "Submitter, CPU-s": ("submitter_cpu", ".2f"),
    "With a runtime environment, s": ("env_seconds", ".1f"),
    "A service's first answer, s": ("service_seconds", ".1f"),
    "A new worker, s": ("worker_seconds", ".1f"),
}
TARGETS = (
    Target("`first-result`: time over KubeRay's", _over(KUBERAY), "at most", 0.6),
    Target("`first-result`: time over the floor's", _over(FLOOR), "at most", 1.3),
)
