"""Each variable, gate and file-only key changes what is decided, starting from its text."""

import json
from functools import partial

import pytest

from rayreconcile.cli.startup import interpret
from rayreconcile.cli.startup.environment import SETTINGS_VARIABLES
from rayreconcile.cli.startup.gates import GATES
from rayreconcile.controllers.stock import stock_controllers
from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.reconcile.job.validation import validate_job
from rayreconcile.reconcile.observation import Unreachable
from rayreconcile.reconcile.service.spec import is_incremental, may_replace
from rayreconcile_api.base import timestamp
from rayreconcile_api.v1 import RayService
from tests.support import jobs
from tests.support.clusters import at, created, decide, group, head, pod_changes, pond, stored, worker
from tests.support.jobs import tally
from tests.support.node_labels import label_ref
from tests.support.services import greeter_manifest, in_steps


def says(text, cluster=None, *pods):
    """Whether the text is in what a pass over the cluster asks for."""

    def check(settings):
        actions = decide(cluster or pond(), *pods, settings=settings, services=())
        return text in str([vars_of(each) for each in actions])

    return check


def vars_of(action):
    return [getattr(action, field, "") for field in ("manifest", "changes", "status")]


def refuses(gate, validate, subject):
    return lambda settings: bool((problem := validate(subject, settings)) and gate in problem.message)


def job_ends_as(expected, job, **observed):
    return lambda settings: expected in str(jobs.outcome(job, settings, **observed))


def shrinks(settings):
    cluster = pond(group(replicas=0), enableInTreeAutoscaling=True)
    return "-a" in pod_changes(
        decide(cluster, head(cluster), worker("a", cluster=cluster), settings=settings)
    )


def plain_head_name(settings):
    return "pond-head" in [
        pod["metadata"]["name"] for pod in created(decide(pond(), settings=settings), "Pod")
    ]


def greeter(**spec):
    return stored(RayService, greeter_manifest(**spec))


SILENT = tally("Running", status={"jobStatusCheckFailureStartTime": timestamp(at(-20))})
REDIS = pond(gcsFaultToleranceOptions={"redisAddress": "redis:6379"})
# What holds with the setting and not without it, or the reverse for one that switches something off.
VARIABLES = {
    "CLUSTER_DOMAIN=pond.test": says(".svc.pond.test"),
    "ENABLE_ZERO_DOWNTIME=false": partial(may_replace, greeter()),
    "ENABLE_INIT_CONTAINER_INJECTION=false": says("wait-gcs-ready"),
    "ENABLE_PROBES_INJECTION=false": says("livenessProbe"),
    "ENABLE_GCS_FT_REDIS_CLEANUP=false": says("finalizer", REDIS),
    "ENABLE_RANDOM_POD_DELETE=true": shrinks,
    "ENABLE_RAY_HEAD_CLUSTER_IP_SERVICE=true": lambda settings: not says("'clusterIP': 'None'")(settings),
    "ENABLE_DETERMINISTIC_HEAD_POD_NAME=true": plain_head_name,
    "ENABLE_LOGIN_SHELL=true": lambda settings: not says("'/bin/bash', '-c'")(settings),
    "DELETE_RAYJOB_CR_AFTER_JOB_FINISHES=true": job_ends_as(
        "Delete RayJob", tally("Complete", status={"jobStatus": "SUCCEEDED"})
    ),
    "RAYJOB_DEPLOYMENT_STATUS_TRANSITION_GRACE_PERIOD_SECONDS=0": job_ends_as(
        "Complete", tally("Running"), answer=jobs.ray("SUCCEEDED")
    ),
    "RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS=10": job_ends_as("Failed", SILENT, answer=Unreachable("no reply")),
}
NEEDING_A_GATE = {
    "RayJobDeletionPolicy=false": (validate_cluster, pond(group(suspend=True))),
    "NodeLabelDelivery=true": (validate_cluster, pond(group(labelRefs=[label_ref()]))),
    "RayClusterMTLS=true": (validate_cluster, pond(tlsOptions={"enabled": True})),
    "RayClusterNetworkPolicy=true": (validate_cluster, pond(networkPolicy={"mode": "DenyAll"})),
    "GCSFaultToleranceEmbeddedStorage=true": (
        validate_cluster,
        pond(gcsFaultToleranceOptions={"backend": "rocksdb"}),
    ),
    "GCSFaultToleranceActivePassiveHead=true": (
        validate_cluster,
        pond(gcsFaultToleranceOptions={"activePassiveHeadOptions": {"enabled": True}}),
    ),
    "RayClusterHistoryServer=true": (validate_cluster, pond(historyServerOptions={"collectorOptions": {}})),
    "SidecarSubmitterRestart=true": (
        validate_job,
        tally(submissionMode="SidecarMode", submitterConfig={"backoffLimit": 1}),
    ),
}
GATED = {
    "RayClusterStatusConditions=false": says("HeadPodReady", pond(), head(), worker("a"), worker("b", 1)),
    "RayMultiHostIndexing=false": says("replica-index"),
    "RayServiceIncrementalUpgrade=false": partial(is_incremental, greeter(**in_steps())),
    "RayCronJob=true": lambda settings: (
        "raycronjob-controller" in [each.name for each in stock_controllers(settings, None)]
    ),
}
KEYS = {
    "headSidecarContainers": [{"name": "marked", "image": "any"}],
    "workerSidecarContainers": [{"name": "marked", "image": "any"}],
    "defaultContainerEnvs": [{"name": "marked", "value": "yes"}],
    "defaultPodLabels": {"marked": "yes"},
    "defaultPodAnnotations": {"marked": "yes"},
}


def settings_of(*flags, **environ):
    return interpret(flags, environ).options.settings


def before_and_after(line):
    return (True, False) if line.endswith("=false") else (False, True)


@pytest.mark.parametrize("line", VARIABLES)
def test_a_variable(line):
    name, value = line.split("=")
    holds = VARIABLES[line]
    assert (holds(settings_of()), holds(settings_of(**{name: value}))) == before_and_after(line)


@pytest.mark.parametrize("line", GATED)
def test_a_gate(line):
    holds = GATED[line]
    assert (holds(settings_of()), holds(settings_of(f"--feature-gates={line}"))) == before_and_after(line)


@pytest.mark.parametrize("line", NEEDING_A_GATE)
def test_a_gate_admits_its_field(line):
    refused = refuses(line.split("=")[0], *NEEDING_A_GATE[line])
    admitted = (not refused(settings_of()), not refused(settings_of(f"--feature-gates={line}")))
    assert admitted == before_and_after(line)


@pytest.mark.parametrize("key", KEYS)
def test_a_key(key, tmp_path):
    file = tmp_path / "config.json"
    file.write_text(
        json.dumps({"apiVersion": "config.ray.io/v1alpha1", "kind": "Configuration", key: KEYS[key]})
    )
    pods = created(decide(pond(), settings=settings_of(f"--config={file}")), "Pod")
    marked = {pod["metadata"]["labels"]["ray.io/node-type"] for pod in pods if "marked" in str(pod)}
    assert marked == ({key.removesuffix("SidecarContainers")} if "Sidecar" in key else {"head", "worker"})


def test_none_is_left_out():
    covered = {line.split("=")[0] for line in (*VARIABLES, *GATED, *NEEDING_A_GATE)}
    # These choose a scheduler and start the forwarder, which tests/envtest runs.
    assert {*SETTINGS_VARIABLES, *GATES} - covered == {"KubernetesWAS", "RayNodeEventForwarder"}
