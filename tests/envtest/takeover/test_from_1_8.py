"""What KubeRay v1.8.0 leaves behind. It is written by hand, as there is no recording of that release."""

import pytest
import trustme

from rayreconcile.control_plane.processes import free_port
from rayreconcile.reconcile import annotations as keys
from rayreconcile.testing.waiting import eventually
from tests.support.clusters import env, group, pond_manifest
from tests.support.gateways import accepting_routes
from tests.support.jobs import tally_manifest
from tests.support.live_cluster import LivePond, quiet
from tests.support.live_job import LiveJob
from tests.support.services import NEW_CONFIG, image
from tests.support.takeover.disguise import as_kuberays

GATES = (
    "--feature-gates=RayClusterStatusConditions=true,RayJobDeletionPolicy=true,RayMultiHostIndexing=true,"
    "RayServiceIncrementalUpgrade=true,RayCronJob=false,RayClusterMTLS=false,RayClusterNetworkPolicy=false,"
    "RayClusterHistoryServer=false,RayNodeEventForwarder=false,NodeLabelDelivery=false"
)
# What its chart renders by default, but for leader election, which needs a pod.
ARGUMENTS = (
    *("--log-stdout-encoder", "json", "--log-file-encoder", "json", "--enable-leader-election=false"),
    *("--enable-metrics=true", "--enable-node-event-forwarder=false", "--reconcile-concurrency=1"),
    *("--qps=100", "--burst=200", GATES),
)
CONFIGURATION = """\
apiVersion: config.ray.io/v1alpha1
kind: Configuration
enableLeaderElection: false
enableMetrics: true
nodeEventForwarder:
  enabled: false
reconcileConcurrency: 1
qps: 100
burst: 200
collectorImage: "own/collector:2"
logStdoutEncoder: "json"
logFileEncoder: "json"
allowedNodeLabels:
- topology.kubernetes.io/zone
"""
NEW_GATES = (
    "RayCronJob",
    "RayClusterHistoryServer",
    "NodeLabelDelivery",
    "GCSFaultToleranceActivePassiveHead",
)

ZONE = {"nodeRef": {"fieldPath": "metadata.labels['topology.kubernetes.io/zone']"}}
WORKERS = group(
    replicas=1,
    labelRefs=[{"name": "zone", "valueFrom": ZONE}],
    scaleStrategy={"scaleGate": [{"type": "example.com/quota"}]},
)
LEASE = {"enabled": True, "leaseDurationSeconds": 30, "renewDeadlineSeconds": 20, "retryPeriodSeconds": 5}
COLLECTOR = {"env": [{"name": "STORAGE_BACKEND", "value": "local"}], "securityContext": {"runAsUser": 7}}
CLUSTER = {
    "rayVersion": "2.61.0",
    "enableInTreeAutoscaling": True,
    "autoscalerOptions": {"version": "v2"},
    "gcsFaultToleranceOptions": {"redisAddress": "redis:6379", "activePassiveHeadOptions": LEASE},
    "historyServerOptions": {"collectorOptions": COLLECTOR},
}
IDLE = {"idleTerminationOptions": {"timeoutSeconds": 600, "policy": "Delete"}, "idleSuspend": False}


def note(stored, key):
    return stored["metadata"].get("annotations", {}).get(key)


def holds(stored, written):
    """Whether nothing that was written is missing. The server adds defaults."""
    if isinstance(written, dict):
        return all(key in stored and holds(stored[key], each) for key, each in written.items())
    if isinstance(written, list):
        return len(stored) == len(written) and all(map(holds, stored, written))
    return stored == written


@pytest.fixture
def with_the_file(operator, namespace, dashboards, tmp_path):
    """The webhooks are served, as `labelRefs` demands, but not registered."""
    own = f'watchNamespace: "{namespace}"\nmetricsAddr: "0"\nprobeAddr: "0"\n'
    (file := tmp_path / "config.yaml").write_text(CONFIGURATION + own)
    (folder := tmp_path / "k8s-webhook-server/serving-certs").mkdir(parents=True)
    issued = trustme.CA().issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    issued.private_key_pem.write_to_path(folder / "tls.key")
    gates = ",".join((GATES, *(f"{name}=true" for name in NEW_GATES)))
    flags = ("--config", str(file), gates, f"--webhook-bind-address=127.0.0.1:{free_port()}")
    return operator(*flags, env=dashboards.env | {"ENABLE_WEBHOOKS": "true", "TMPDIR": str(tmp_path)})


@pytest.mark.fresh_interpreter
def test_every_new_field_is_stored_whole_and_reconciled(
    api, namespace, neighbour_crds, with_the_file, pond, greeter
):
    job = tally_manifest(cluster=CLUSTER | {"workerGroupSpecs": [WORKERS]})
    template = {"metadata": {"labels": {"team": "a"}}, "spec": job["spec"]}
    cron = job | {"kind": "RayCronJob", "spec": {"schedule": "@every 2s", "jobTemplate": template}}
    listener = {"name": "web", "port": 80, "protocol": "HTTP"}
    gateway = {"metadata": {"name": "shared"}, "spec": {"gatewayClassName": "any", "listeners": [listener]}}
    api.create({"apiVersion": "gateway.networking.k8s.io/v1", "kind": "Gateway", **gateway}, namespace)
    reference = {"name": "shared", "namespace": namespace, "sectionName": "web", "port": 80}
    steps = {"stepSizePercent": 50, "intervalSeconds": 1, "gatewayRef": reference}
    strategy = {"type": "NewClusterWithIncrementalUpgrade", "clusterUpgradeOptions": steps}

    for manifest in (cluster := pond_manifest(WORKERS, **CLUSTER, **IDLE), cron):
        assert holds(api.create(manifest, namespace), manifest)
    service = greeter.create(WORKERS, cluster=CLUSTER, upgradeStrategy=strategy)
    assert holds(service["spec"]["upgradeStrategy"], strategy)

    run = eventually(lambda: api.list("RayJob", namespace, "team=a"))[0]
    api.patch("RayCronJob", "tally", namespace, {"spec": {"suspend": True}})
    made = [LiveJob(api, namespace, name=run["metadata"]["name"]).expect("Running")["rayClusterName"]]
    with accepting_routes(api, namespace):
        made.append(greeter.settled())
    for name in made:
        spec = LivePond(api, namespace, name).expect(state="ready")["spec"]
        assert holds(spec, CLUSTER | {"workerGroupSpecs": [WORKERS]})
    assert holds(pond.expect(state="ready"), cluster)
    [worker] = pond.pods("worker")
    sidecar = worker["spec"]["containers"][1]
    assert (sidecar["image"], sidecar["securityContext"]) == ("own/collector:2", {"runAsUser": 7})
    assert worker["spec"]["restartPolicy"] == "Always"
    assert [each["msg"] for each in with_the_file.logs() if "unknown key" in each["msg"]] == []


def test_an_open_service_stays_open_under_the_charts_arguments(
    api, namespace, operator, dashboards, greeter, writes
):
    earlier = operator("--default-auth-mode=disabled", env=dashboards.env)
    old = greeter.start(cluster={"rayVersion": "2.61.0"})
    greeter.cluster(old).expect(state="ready")
    earlier.stop()
    for kind in ("RayService", "RayCluster", "Pod"):
        for each in as_kuberays(api.list(kind, namespace)):
            api.replace(each, namespace)
    pods = greeter.cluster(old).uids()

    operator(*ARGUMENTS, env=dashboards.env)
    eventually(lambda: note(greeter.get(), keys.KEPT_AUTH_MODE) == "disabled")
    eventually(lambda: note(greeter.cluster(old).get(), keys.AUTH_MODE) == "disabled")
    quiet(writes, seconds=1.5)
    before, config = greeter.cluster(old).get(), note(greeter.get(), keys.SERVE_CONFIG)
    greeter.edit(serveConfigV2=NEW_CONFIG)
    eventually(lambda: note(greeter.get(), keys.SERVE_CONFIG) != config)
    greeter.settled()
    assert (greeter.cluster(old).get(), greeter.cluster(old).uids()) == (before, pods)

    greeter.edit(**image("two"))
    new = eventually(lambda: (name := greeter.settled()) != old and name)
    assert {env(each)["RAY_AUTH_MODE"] for each in greeter.cluster(new).pods()} == {"disabled"}
    assert api.list("Secret", namespace) == []
