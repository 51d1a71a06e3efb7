"""The real Kueue, on a control plane of its own, since its webhooks see every Ray object.

`KUEUE_BINARY` names its manager, and `KUEUE_CRDS` the folder of its CRDs. Without them these tests skip.
"""

import base64
import json
import os
import secrets
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.processes import free_port, kill, last_lines, spawn
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions
from rayreconcile.manifests import read_documents
from rayreconcile.runtime.requests import merged
from rayreconcile.testing.waiting import eventually
from tests.support.clusters import group, pond_manifest, template
from tests.support.dashboard import Dashboards
from tests.support.jobs import tally_manifest
from tests.support.kueue_edits import FLAVOR, GROUP, queued, true_conditions
from tests.support.live_cluster import LivePond
from tests.support.live_job import LiveJob
from tests.support.live_service import LiveGreeter
from tests.support.operator import OperatorProcess
from tests.support.services import greeter_manifest

HOME = "kueue-system"
KINDS = ("RayJob", "RayCluster", "RayService")
ROOM_FOR_ONE = "3"  # Two workers and a submitter take 2.5 CPUs.
PATIENCE = 120

needs_kueue = pytest.mark.skipif(
    not (os.environ.get("KUEUE_BINARY") and os.environ.get("KUEUE_CRDS")),
    reason="needs the real Kueue: set KUEUE_BINARY and KUEUE_CRDS, as tests/README.md describes",
)


def head_group(image="ray:one"):
    """Kueue gives no flavor to pods that request nothing."""
    return {"template": template(image=image, resources={"requests": {"memory": "1Gi"}})}


def queued_manifest(kind, workers=None, *, metadata=None, cluster=None, **spec):
    """`workers` and `cluster` are fields of the worker group and of the cluster's spec."""
    stated = {"rayStartParams": {}}  # Kueue's webhook turns an absent one into a null, which the CRD refuses.
    groups = {"headGroupSpec": stated | head_group(), "workerGroupSpecs": [group(**stated, **workers or {})]}
    metadata, cluster = merged(queued(), metadata or {}), groups | (cluster or {})
    if kind == "RayCluster":
        return merged(pond_manifest(metadata=metadata, **spec), {"spec": cluster})
    if kind == "RayService":
        return greeter_manifest(metadata=metadata, rayClusterConfig=cluster, **spec)
    return tally_manifest(metadata=metadata, cluster=cluster, **spec)


@contextmanager
def kueue_site(folder: Path):
    """A control plane with a simulated node, stand-in dashboards, our operator and Kueue."""
    with ExitStack() as stack:
        # With this gate, a watch that names no version, as MultiKueue's do, needs a newer etcd than ours.
        plane = stack.enter_context(ControlPlane(api_server_flags=["--feature-gates=WatchList=false"]))
        site = KueueCluster(plane, folder)
        plane.install_crds([*definitions(), *site.kueue_definitions()])
        site.node = stack.enter_context(SimulatedNode(plane.api))
        site.dashboards = stack.enter_context(Dashboards(plane.api))
        operator = OperatorProcess(
            plane.operator_kubeconfig, folder / "operator.log", env=site.dashboards.env
        )
        site.operator = stack.enter_context(operator)
        stack.callback(site.stop_kueue)
        site.install_kueue()
        site.operator.start()
        yield site


class KueueCluster:
    def __init__(self, plane, folder):
        self.plane, self.api, self.folder = plane, plane.api, folder
        self.log = folder / "kueue.log"
        self._port = free_port()
        self._process = self._timeout = None

    def kueue_definitions(self):
        """In the stored version only. Kueue needs a conversion webhook to start, but none is called."""
        for file in sorted(Path(os.environ["KUEUE_CRDS"]).glob("*.yaml")):
            [crd] = read_documents(file)
            crd["spec"]["versions"] = [each for each in crd["spec"]["versions"] if each["storage"]]
            webhook = {"conversionReviewVersions": ["v1"], "clientConfig": self._hook("/convert")}
            crd["spec"]["conversion"] = {"strategy": "Webhook", "webhook": webhook}
            yield crd

    def install_kueue(self):
        certificate = self.plane.authority.issue_cert("127.0.0.1")
        certificate.cert_chain_pems[0].write_to_path(self.folder / "tls.crt")
        certificate.private_key_pem.write_to_path(self.folder / "tls.key")
        self.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": HOME}})
        self._secret("kueue-webhook-server-cert")
        self.run_kueue()
        self._register("Mutating", "mutate", ["CREATE"])
        self._register("Validating", "validate", ["CREATE", "UPDATE"])
        self.create("ResourceFlavor", "plain", spec={"nodeLabels": FLAVOR})
        self.create("WorkloadPriorityClass", "low", value=1)
        self.create("WorkloadPriorityClass", "high", value=100)

    def run_kueue(self, pods_ready_timeout="30m"):
        """Starts it, or starts it again if the timeout is another."""
        if pods_ready_timeout == self._timeout:
            return
        self.stop_kueue()
        self._timeout, health = pods_ready_timeout, f"127.0.0.1:{free_port()}"
        configuration = {
            "apiVersion": f"config.{GROUP}/v1beta2",
            "kind": "Configuration",
            "namespace": HOME,
            "integrations": {
                "frameworks": ["batch/job", *(f"ray.io/{kind}" for kind in map(str.lower, KINDS))]
            },
            "leaderElection": {"leaderElect": False},
            "featureGates": {"VisibilityOnDemand": False},
            "metrics": {"bindAddress": "0"},
            "health": {"healthProbeBindAddress": health},
            "webhook": {"host": "127.0.0.1", "port": self._port, "certDir": str(self.folder)},
            "waitForPodsReady": {
                "timeout": pods_ready_timeout,
                "requeuingStrategy": {"backoffBaseSeconds": 1},
            },
        }
        (self.folder / "kueue.json").write_text(json.dumps(configuration))
        flags = [f"--config={self.folder / 'kueue.json'}", f"--kubeconfig={self.plane.kubeconfig}"]
        self._process = spawn([os.environ["KUEUE_BINARY"], *flags], self.log)
        eventually(lambda: self._ready(health), timeout=180, interval=0.2)

    def stop_kueue(self):
        if self._process:
            kill(self._process)

    def create(self, kind, name, namespace=None, **fields):
        manifest = {"apiVersion": f"{GROUP}/v1beta2", "kind": kind, "metadata": {"name": name}, **fields}
        return self.api.create(manifest, namespace)

    def delegate_to(self, worker):
        """Makes this a MultiKueue manager. Its queues then take `checks=["elsewhere"]`."""
        self._secret("worker", kubeconfig=worker.plane.kubeconfig.read_text())
        source = {"kubeConfig": {"locationType": "Secret", "location": "worker"}}
        self.create("MultiKueueCluster", "worker", spec={"clusterSource": source})
        self.create("MultiKueueConfig", "workers", spec={"clusters": ["worker"]})
        parameters = {"apiGroup": GROUP, "kind": "MultiKueueConfig", "name": "workers"}
        check = {"controllerName": f"{GROUP}/multikueue", "parameters": parameters}
        self.create("AdmissionCheck", "elsewhere", spec=check)
        self.expect_active("AdmissionCheck", "elsewhere")

    def expect_active(self, kind, name, namespace=None):
        eventually(lambda: "Active" in true_conditions(self.api.get(kind, name, namespace)), timeout=PATIENCE)

    def _ready(self, health):
        if self._process.poll() is not None:
            raise RuntimeError(f"Kueue exited with {self._process.returncode}:\n{last_lines(self.log)}")
        try:
            with build_opener(ProxyHandler({})).open(f"http://{health}/readyz", timeout=10):
                return True
        except OSError:
            return False

    def _secret(self, name, **data):
        self.api.create(
            {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data}, HOME
        )

    def _hook(self, path):
        authority = base64.b64encode(self.plane.authority.cert_pem.bytes()).decode()
        return {"url": f"https://127.0.0.1:{self._port}{path}", "caBundle": authority}

    def _register(self, sort, verb, operations):
        webhooks = [
            {
                "name": f"{kind}.{GROUP}",
                "clientConfig": self._hook(f"/{verb}-ray-io-v1-{kind}"),
                "rules": [
                    {
                        "apiGroups": ["ray.io"],
                        "apiVersions": ["v1"],
                        "resources": [f"{kind}s"],
                        "operations": operations,
                    }
                ],
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
            }
            for kind in map(str.lower, KINDS)
        ]
        manifest = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": f"{sort}WebhookConfiguration"}
        self.api.create(manifest | {"metadata": {"name": "ray-queueing"}, "webhooks": webhooks})


class Queue:
    """A new namespace, with the LocalQueue `line` and a ClusterQueue of its own that preempts."""

    def __init__(self, site, namespace=None, *, checks=()):
        namespace = namespace or f"queue-{secrets.token_hex(4)}"
        self.site, self.api, self.namespace = site, site.api, namespace
        self.pond = LivePond(self.api, namespace)
        self.greeter = LiveGreeter(self.api, namespace, site.dashboards, timeout=PATIENCE)
        site.run_kueue()
        self.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})
        quotas = [{"name": "cpu", "nominalQuota": ROOM_FOR_ONE}, {"name": "memory", "nominalQuota": "100Gi"}]
        covered = {"coveredResources": ["cpu", "memory"], "flavors": [{"name": "plain", "resources": quotas}]}
        spec = {
            "namespaceSelector": {},
            "resourceGroups": [covered],
            "preemption": {"withinClusterQueue": "LowerPriority"},
        }
        if checks:
            spec["admissionChecksStrategy"] = {"admissionChecks": [{"name": name} for name in checks]}
        site.create("ClusterQueue", namespace, spec=spec)
        site.create("LocalQueue", "line", namespace, spec={"clusterQueue": namespace})
        site.expect_active("LocalQueue", "line", namespace)

    def job(self, name="tally"):
        return LiveJob(self.api, self.namespace, self.site.dashboards, name, patience=PATIENCE)

    def submit(self, kind, workers=None, **fields):
        return self.api.create(queued_manifest(kind, workers, **fields), self.namespace)

    def enqueue(self, name="tally", priority="low", **fields):
        self.submit("RayJob", metadata=queued(priority) | {"name": name}, **fields)
        return self.job(name)

    def pods(self):
        return self.api.list("Pod", self.namespace)

    def writes(self):
        return self.site.plane.audit.writes(self.namespace)

    def workload(self, owner):
        """The unfinished or else the last Workload of the object with this name."""

        def latest():
            workloads = self.api.list(f"Workload.{GROUP}", self.namespace)
            owned = [
                w for w in workloads if owner in (o["name"] for o in w["metadata"].get("ownerReferences", []))
            ]
            return min(owned, key=lambda each: "Finished" in true_conditions(each), default=None)

        return eventually(latest, timeout=PATIENCE)

    def expect(self, owner, *conditions, but_not=()):
        def holds():
            workload = self.workload(owner)
            found = true_conditions(workload)
            assert found.issuperset(conditions), workload.get("status")
            assert found.isdisjoint(but_not), workload.get("status")
            return workload

        return eventually(holds, timeout=PATIENCE, interval=0.2)

    def expect_eviction(self, owner, reason):
        def counted():
            stats = self.workload(owner).get("status", {}).get("schedulingStats", {})
            assert reason in {each["reason"] for each in stats.get("evictions", [])}
            return True

        eventually(counted, timeout=PATIENCE, interval=0.2)

    def activate(self, owner, active):
        """Kueue evicts a Workload that is not active."""
        name = self.workload(owner)["metadata"]["name"]
        self.api.patch(f"Workload.{GROUP}", name, self.namespace, {"spec": {"active": active}})
