"""The image that `make image` built, run as the chart runs it, through every feature, with nothing refused.

It runs only if RAYRECONCILE_IMAGE names an image in buildah's storage, and needs root and bubblewrap.
The API server is real. Ray, the kubelet, Kueue, cert-manager and the gateway controller are stand-ins.
"""

import itertools
import json
import os
from contextlib import ExitStack

import pytest
import trustme
import yaml
from aiohttp import web

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.node_pool import NodePool
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.testing.waiting import eventually
from tests.support.built_image import BuiltImage
from tests.support.cert_manager import issue_all
from tests.support.chart import CHART, NAME, documents, helm, only, serves_ray
from tests.support.clusters import group, pond_manifest, template
from tests.support.dashboard import Dashboards, Head, Server, through_proxy
from tests.support.definitions import untyped_definition
from tests.support.expiry import wake_as_advised
from tests.support.gateways import accepting_routes
from tests.support.image import in_cluster
from tests.support.jobs import nightly_manifest
from tests.support.live_cluster import LivePond
from tests.support.live_job import LiveJob
from tests.support.live_service import LiveGreeter
from tests.support.monitoring import Collector, Ports
from tests.support.node_labels import ZONE, label_ref
from tests.support.options import options
from tests.support.services import image, in_steps
from tests.support.shared import neighbour_definitions
from tests.support.webhooks import Webhooks

IMAGE = os.environ.get("RAYRECONCILE_IMAGE")
pytestmark = [pytest.mark.alone, pytest.mark.skipif(not IMAGE, reason="RAYRECONCILE_IMAGE is not set")]

HOME, TEAM = "ray-system", "team"
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "users": [f"system:serviceaccount:{HOME}:{NAME}"]}],
}
GATES = (
    "GCSFaultToleranceEmbeddedStorage",
    "NodeLabelDelivery",
    "RayClusterMTLS",
    "RayClusterNetworkPolicy",
    "RayCronJob",
    "RayNodeEventForwarder",
)
VALUES = {
    "replicas": 2,
    "podDisruptionBudget": {"enabled": True},
    "featureGates": [{"name": name, "enabled": True} for name in GATES],
    "webhooks": {"enabled": True},
    "nodeEventForwarder": {"enabled": True},
    "configuration": {"enabled": True, "allowedNodeLabels": [ZONE]},
}
# The role holds these only to pass the API server's checks of owner references and of the Roles it grants.
NEVER_REQUESTED = {"pods/resize"} | {
    f"ray{kind}s/finalizers" for kind in ("cluster", "job", "service", "cronjob")
}


class Installed:
    """The chart on a control plane of its own, which records every request of the operator."""

    def __init__(self, enter, folder, show_on_failure):
        self.enter, self.folder, self._show, self._numbers = enter, folder, show_on_failure, itertools.count()
        self.image = enter(BuiltImage(IMAGE))
        (policy := folder / "policy.json").write_text(json.dumps(AUDIT_POLICY))
        crds = [*neighbour_definitions(), untyped_definition("Workload", "kueue.x-k8s.io/v1beta2")]
        flags = [f"--audit-policy-file={policy}", "--enable-aggregator-routing"]
        self.plane = enter(ControlPlane(crds=crds, api_server_flags=flags))
        self.api = self.plane.api
        self.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": TEAM}})
        self.node, self.dashboards = enter(SimulatedNode(self.api)), enter(Dashboards(self.api, TEAM))

    def install(self, values):
        where = (f"--namespace={HOME}", f"--kubeconfig={self.plane.kubeconfig}")
        helm("upgrade", "--install", "--create-namespace", "ray", CHART, *where, values=values)
        self.objects = documents(helm("get", "manifest", "ray", *where))
        eventually(lambda: serves_ray(self.api))

    def start_replica(self, env=None):
        """Only its addresses differ from the chart's, since every replica here is on the one loopback."""
        (folder := self.folder / f"replica-{next(self._numbers)}").mkdir()
        ports, hooks = Ports(), Webhooks(self.api, TEAM, folder)
        hooks.issue()
        settings = yaml.safe_load(only(self.objects, "ConfigMap")["data"]["config.yaml"]) | ports.addresses
        volumes = {
            "operator-config": {"config.yaml": yaml.dump(settings)},
            "webhook-cert": {each.name: each.read_text() for each in hooks.certificates.iterdir()},
        }
        spec = only(self.objects, "Deployment")["spec"]["template"]["spec"]
        assert spec["containers"][0]["command"] == self.image.config["Entrypoint"]
        account, variables = in_cluster(self.plane.service_account_kubeconfig(NAME, HOME), HOME)
        env = variables | self.dashboards.env | (env or {})
        replica = self.enter(self.image.pod(spec, volumes, account, folder, hooks.flag, env=env))
        self._show(replica.log)
        replica.start(wait=False)
        for probe in ("livenessProbe", "readinessProbe"):
            path = spec["containers"][0][probe]["httpGet"]["path"]
            eventually(lambda path=path: ports.probe(path) == (200, "ok"))
        replica.ports, replica.hooks = ports, hooks
        return replica

    def route_webhooks_to(self, replica):
        for kind in ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"):
            charted = json.loads(json.dumps(only(self.objects, kind)))
            for name in (charted["metadata"]["name"], TEAM):
                self.api.delete(kind, name)
            replica.hooks.register(charted)
        invalid = pond_manifest(metadata=options(max_age="soon"))
        eventually(lambda: "max-age" in replica.hooks.refusal(invalid))

    def requests(self):
        return list(map(json.loads, (self.plane.directory / "audit.log").read_text().splitlines()))

    def pond(self, name):
        return LivePond(self.api, TEAM, name)

    def job(self, name):
        return LiveJob(self.api, TEAM, self.dashboards, name)

    def wait_for(self, *kinds):
        for kind in kinds:
            eventually(lambda kind=kind: self.api.list(kind, TEAM))


@pytest.fixture
def installed(tmp_path, show_on_failure):
    with ExitStack() as stack:
        yield Installed(stack.enter_context, tmp_path, show_on_failure)


def change_a_cluster(it):
    pond, policy = it.pond("busy"), options(rolling_update="1", disruption_budget="1", protect_head="true")
    extras = {"enableInTreeAutoscaling": True, "networkPolicy": {}, "rayVersion": "2.61.0"}
    pond.start(head={"enableIngress": True}, metadata=policy, **extras)
    it.wait_for("RoleBinding", "Secret", "Ingress", "NetworkPolicy", "PodDisruptionBudget")
    old = pond.uids("worker")
    pond.set_group(template=template(image="ray:two"), replicas=3)
    eventually(lambda: len(pond.uids("worker") - old) == 3)
    pond.patch({"spec": {"suspend": True, "networkPolicy": None}})
    pond.expect(state="suspended")
    eventually(lambda: not it.api.list("PodDisruptionBudget", TEAM) + it.api.list("NetworkPolicy", TEAM))


def secure_a_cluster(it):
    (pond := it.pond("secure")).create(tlsOptions={"enabled": True})
    eventually(lambda: len(it.api.list("Certificate", TEAM)) == 3)
    issue_all(it.api, TEAM, trustme.CA())
    pond.expect(state="ready")
    eventually(
        lambda: len(it.api.get("Certificate", "ray-head-cert-secure", TEAM)["spec"]["ipAddresses"]) > 1
    )


def keep_a_clusters_state(it):
    it.pond("on-disk").start(gcsFaultToleranceOptions={"backend": "rocksdb"}, rayVersion="2.61.0")
    it.wait_for("PersistentVolumeClaim")
    (pond := it.pond("in-redis")).start(gcsFaultToleranceOptions={"redisAddress": "redis:6379"})
    it.api.delete("RayCluster", pond.name, TEAM)
    it.node.finish(eventually(lambda: pond.pods("redis-cleanup"))[0])
    eventually(lambda: pond.get() is None)


def sleep_and_wake_in_a_queue(it):
    pond = it.pond("idle")
    made = pond.start(metadata={"labels": {"kueue.x-k8s.io/queue-name": "line"}})
    owner = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "name": pond.name, "controller": True}
    metadata = {"name": "idle", "ownerReferences": [owner | {"uid": made["metadata"]["uid"]}]}
    it.api.create({"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "Workload", "metadata": metadata}, TEAM)
    pond.patch({"metadata": options(idle_timeout="1s")})
    pond.expect_condition("QuotaHeld", "False", reason="Released")
    pond.patch({"metadata": options(idle_timeout=None)})
    wake_as_advised(pond)
    eventually(lambda: it.api.get("Workload", "idle", TEAM)["spec"]["active"])


def run_jobs(it):
    for mode in ("HTTPMode", "SidecarMode"):
        (job := it.job(mode.lower())).create(submissionMode=mode)
        if mode == "SidecarMode":
            job.head().start("tally-1")
        (head := job.run()).finish("tally-1")
        if mode == "SidecarMode":
            it.node.exit_container(head.pod, "ray-job-submitter", 0)
        job.expect("Complete")
        job.delete()
    # The lines of one failure are kept from Ray. For the other, the submitter's log is asked for.
    for name, status in (("kept", 200), ("lost", 502)):
        head = (job := it.job(name)).start(submitterConfig={"backoffLimit": 0})
        head.override = lambda request, status=status: (
            web.Response(status=status, text="last line\n") if "logs" in request.path else None
        )
        head.finish("tally-1", "FAILED")
        it.node.fail(job.submitter_pod())
        job.expect("Failed")
        eventually(lambda job=job: not job.clusters())
    it.wait_for("ConfigMap")


def run_a_cron_job(it):
    it.api.create(nightly_manifest("@every 1s", timeZone="Europe/Paris", concurrencyPolicy="Forbid"), TEAM)
    eventually(lambda: it.api.get("RayCronJob", "nightly", TEAM)["status"].get("active"))
    it.api.delete("RayCronJob", "nightly", TEAM)


def upgrade_a_service(it):
    greeter = LiveGreeter(it.api, TEAM, it.dashboards)
    with accepting_routes(it.api, TEAM):
        old = greeter.start(**in_steps(surge=100, step=100, interval=1), rayClusterDeletionDelaySeconds=0)
        greeter.edit(**image("two"))
        eventually(lambda: greeter.role("active") != old and old not in greeter.clusters())
    it.api.delete("RayService", "greeter", TEAM)
    eventually(lambda: greeter.get() is None)


def pass_on_a_nodes_labels_and_events(it):
    with NodePool(it.api, it.node, TEAM) as pool:
        name, pond = pool.add(labels={ZONE: "east"}), it.pond("placed")
        pond.start(group(replicas=1, labelRefs=[label_ref()]))
        assert "east" in pond.pods("worker")[0]["metadata"]["annotations"]["ray.io/node-labels"]
        about = {"involvedObject": {"kind": "Node", "name": name}, "source": {"component": "detector"}}
        fault = {"metadata": {"name": "fault"}, "type": "Warning", "reason": "XID", "message": "lost a GPU"}
        it.api.create({"apiVersion": "v1", "kind": "Event"} | about | fault, "default")
        eventually(lambda: pond.events("XID/detector"))


def use_a_gang_a_route_and_the_api_servers_proxy(it, head):
    gang = {"labels": {"ray.io/gang-scheduling-enabled": "true"}}
    it.pond("gang").start(head={"enableIngress": True}, metadata=gang)
    it.wait_for("PodGroup.scheduling.volcano.sh", "Route")
    LiveGreeter(it.api, TEAM, it.dashboards).start()
    job = it.job("proxied").create(submissionMode="HTTPMode")
    job.expect("Running", jobStatus="RUNNING")
    head.finish("tally-1")
    job.expect("Complete")


def test_every_feature_works_and_no_request_is_refused(installed, monkeypatch):
    it = installed
    it.install(VALUES)
    collector = it.enter(Collector())
    leader = it.start_replica(collector.env)
    eventually(lambda: leader.logs("controllers started"))
    standby = it.start_replica()
    it.route_webhooks_to(standby)
    for feature in (change_a_cluster, secure_a_cluster, keep_a_clusters_state, sleep_and_wake_in_a_queue):
        feature(it)
    assert leader.ports.total("leader_election_master_status") == 1
    assert collector.spans
    assert (standby.logs("controllers started"), leader.stop()) == ([], 0)
    for feature in (run_jobs, run_a_cron_job, upgrade_a_service, pass_on_a_nodes_labels_and_events):
        feature(it)
    assert standby.stop() == 0

    it.api.install_crds(neighbour_definitions(openshift=True))
    it.install(VALUES | {"useKubernetesProxy": True, "batchScheduler": {"name": "volcano"}})
    head = Head({})
    with monkeypatch.context() as environment:  # The API server passes every call for a pod to this stand-in.
        for name, value in through_proxy(it.enter(Server()).listen(head.handle)).items():
            environment.setenv(name, value)
        it.plane.restart_api_server()
    it.route_webhooks_to(last := it.start_replica())
    use_a_gang_a_route_and_the_api_servers_proxy(it, head)
    assert last.stop() == 0

    requests = it.requests()
    refused = [
        (each["verb"], each["requestURI"]) for each in requests if each["responseStatus"]["code"] == 403
    ]
    assert refused == []
    targets = (each["objectRef"] for each in requests if "objectRef" in each)
    used = {"/".join(filter(None, (each["resource"], each.get("subresource")))) for each in targets}
    roles = (
        each for each in it.objects if each["kind"].endswith("Role") and NAME in each["metadata"]["name"]
    )
    granted = {resource for role in roles for rule in role["rules"] for resource in rule["resources"]}
    assert granted - used == NEVER_REQUESTED, "a feature was left out, or the role grants what nothing needs"
    assert [each.log for each in (leader, standby, last) if "Traceback" in each.output()] == []
    print(f"{len(requests)} requests, for {len(used)} resources")
