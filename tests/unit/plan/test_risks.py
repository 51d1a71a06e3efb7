"""Each named warning is given where it holds, and nowhere else."""

import re

import pytest

from rayreconcile.reconcile.policy import WARNING_NAMES
from rayreconcile.runtime.requests import merged
from tests.support.clusters import group, pond_manifest, template
from tests.support.examples import DOCS
from tests.support.jobs import SHARED, nightly_manifest, tally_manifest
from tests.support.options import options
from tests.support.plan import plan
from tests.support.services import greeter_manifest

SILENCE = "policy.rayreconcile/silence-warnings"
FAULT_TOLERANT = {"gcsFaultToleranceOptions": {"redisAddress": "redis:6379"}}


def warnings(manifest):
    run = plan(manifest, "--feature-gates=RayCronJob=true")
    assert run.status == 0, run.err
    found = (re.fullmatch(r"warning: (.*) \[([a-z-]+)\]", line) for line in run.lines)
    return {each[2]: each[1] for each in found if each}


def images(head, worker=None, version="2.52.0"):
    workers = group(template=template(image=worker or head))
    return pond_manifest(workers, head={"template": template(image=head)}, rayVersion=version)


def rules(*pairs):
    listed = [{"policy": policy, "condition": condition} for policy, condition in pairs]
    return tally_manifest(shutdownAfterJobFinishes=False, deletionStrategy={"deletionRules": listed})


def service(head=None, **cluster):
    return greeter_manifest(cluster={"head": head, **cluster})


SUCCESS, FAILURE = {"jobStatus": "SUCCEEDED"}, {"jobStatus": "FAILED"}
ANY_FAILURE = {"jobDeploymentStatus": "Failed"}
KEPT = tally_manifest(shutdownAfterJobFinishes=False)
BALANCED = {"serviceType": "LoadBalancer"}
ONLY_SERVE = template(ports=[{"name": "serve", "containerPort": 8000}])

ROLLS = options(rolling_update="1")
GRACE = {"terminationGracePeriodSeconds": 600}
STOPS_RAY = {"preStop": {"exec": {"command": ["ray", "stop"]}}}
WITH_GPU = group(template=template(GRACE, resources={"limits": {"nvidia.com/gpu": "1"}}))
QUEUED = {"labels": {"kueue.x-k8s.io/queue-name": "team"}}

RISKY = {
    "cannot-drain": [
        (pond_manifest(metadata=ROLLS), "small cannot drain: they roll, and their template states no"),
        (pond_manifest(group(template=template(GRACE, lifecycle=STOPS_RAY))), "runs ray stop"),
    ],
    "no-room-for-successor": [
        (greeter_manifest(WITH_GPU, metadata=ROLLS), "needs a spare nvidia.com/gpu"),
        (greeter_manifest(group(template=template(GRACE)), metadata=ROLLS | QUEUED), "Under Kueue"),
    ],
    "cluster-left-running": [
        (KEPT, "when it ends. Set shutdownAfterJobFinishes"),
        (nightly_manifest("0 3 * * *", jobTemplate=KEPT["spec"]), "when it ends"),
        (rules(("DeleteCluster", SUCCESS)), "when it fails, or misses a deadline"),
        (
            rules(("DeleteCluster", SUCCESS), ("DeleteSelf", FAILURE)),
            "when it misses a deadline or cannot be submitted",
        ),
        (rules(("DeleteWorkers", SUCCESS), ("DeleteCluster", ANY_FAILURE)), "when it succeeds. Add to"),
    ],
    "ray-version-mismatch": [
        (images("rayproject/ray:2.46.0"), "rayVersion is 2.52.0, but the image of headgroup has Ray 2.46.0"),
        (images("mirror.example:5000/ray-ml:2.52.1-py311-gpu@sha256:" + "a" * 64), "has Ray 2.52.1"),
        (images("shop/model:v7-ray2.46.0"), "has Ray 2.46.0"),
        (images("ray:2.52.0", version="2.5"), "rayVersion is 2.5,"),
        (images("shop/head:7", "ray:2.46.0"), "the image of small has Ray 2.46.0"),
        (tally_manifest(cluster=images("ray:2.46.0")["spec"]), "has Ray 2.46.0"),
    ],
    "mixed-ray-versions": [(images("ray:2.52.0", "ray:2.52.1"), "The image of small has Ray 2.52.1")],
    "open-dashboard": [
        (pond_manifest(head={"enableIngress": True}), "through an Ingress"),
        (pond_manifest(head={"serviceType": "NodePort"}), "through a NodePort Service"),
        (pond_manifest(head={"headService": {"spec": {"type": "LoadBalancer"}}}), "a LoadBalancer Service"),
        (pond_manifest(head={"headService": {"spec": {"externalIPs": ["192.0.2.1"]}}}), "externalIPs"),
        (pond_manifest(head=BALANCED, rayVersion="2.61.0", authOptions={"mode": "disabled"}), "no token"),
        (service(BALANCED), "no token"),
    ],
    "head-takes-tasks": [
        (service(**FAULT_TOLERANT), "replicas on the head"),
        (service({"rayStartParams": {"num-cpus": "1"}}, **FAULT_TOLERANT), "replicas on the head"),
    ],
}
EACH_RISK = pytest.mark.parametrize(
    ("name", "manifest", "saying"), [(name, *row) for name, rows in RISKY.items() for row in rows]
)
HARMLESS = {
    "a service that rolls on CPUs": greeter_manifest(group(template=template(GRACE)), metadata=ROLLS),
    "a service with GPUs that does not roll": greeter_manifest(WITH_GPU),
    "a cluster with GPUs that rolls": pond_manifest(WITH_GPU, metadata=ROLLS),
    "a job that shuts down": tally_manifest(),
    "a job on another's cluster": tally_manifest(**SHARED),
    "rules for every outcome": rules(("DeleteCluster", SUCCESS), ("DeleteSelf", ANY_FAILURE)),
    "one version, with and without a GPU": images("rayproject/ray:2.52.0", "rayproject/ray:2.52.0-gpu"),
    "no patch number": images("ray:2.52.1", version="2.52"),
    "a suffix": images("ray:2.52.0", version="2.52.0-py311"),
    "no rayVersion": images("ray:2.52.0", version=None),
    "the version of the user's own code": images("shop/trainer:2.1.0", "shop/xray:3.0.0"),
    "a tag that only ends in ray": images("shop/trainer:array2.1.0"),
    "a nightly": images("rayproject/ray:nightly"),
    "a token by default": pond_manifest(head=BALANCED, rayVersion="2.61.0"),
    "a stated token": pond_manifest(head={"enableIngress": True}, authOptions={"mode": "token"}),
    "a dashboard on loopback": pond_manifest(
        head=BALANCED | {"rayStartParams": {"dashboard-host": "127.0.0.1"}}
    ),
    "the same in quotes": pond_manifest(
        head=BALANCED | {"rayStartParams": {"dashboard-host": '"127.0.0.1"'}}
    ),
    "a cron job whose template silences it": nightly_manifest(
        "0 3 * * *",
        jobTemplate={"metadata": {"annotations": {SILENCE: "cluster-left-running"}}, "spec": KEPT["spec"]},
    ),
    "a balancer without the dashboard's port": pond_manifest(head=BALANCED | {"template": ONLY_SERVE}),
    "a head without CPUs": service({"rayStartParams": {"num-cpus": "0"}}, **FAULT_TOLERANT),
    "the same in resources": service({"resources": {"CPU": "0"}}, **FAULT_TOLERANT),
    "a service without fault tolerance": service(),
    "a fault-tolerant cluster": pond_manifest(**FAULT_TOLERANT),
}


def silenced(manifest, names):
    return merged(manifest, {"metadata": {"annotations": {SILENCE: names}}})


@EACH_RISK
def test_a_risk_is_named(name, manifest, saying):
    found = warnings(manifest)
    assert list(found) == [name]
    assert saying in found[name]


@pytest.mark.parametrize("manifest", HARMLESS.values(), ids=list(HARMLESS))
def test_what_is_harmless_gets_no_warning(manifest):
    assert warnings(manifest) == {}


@pytest.mark.parametrize("name", RISKY)
def test_only_its_own_name_silences_a_warning(name):
    manifest, others = RISKY[name][0][0], ", ".join(RISKY.keys() - {name})
    assert list(warnings(silenced(manifest, others))) == [name]
    assert warnings(silenced(manifest, f"{others}, {name}")) == {}


def test_the_manual_explains_every_name():
    page = (DOCS / "plan.md").read_text()
    assert [name for name in WARNING_NAMES if f"| `{name}` |" not in page] == []
