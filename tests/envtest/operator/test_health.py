"""What the real `helm --wait`, which runs kstatus, and `kubectl wait` make of each kind."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.chart import HelmError, helm
from tests.support.clusters import group, pond_manifest
from tests.support.jobs import nightly_manifest, tally_manifest
from tests.support.live_job import LiveJob
from tests.support.ray_objects import KINDS
from tests.support.services import greeter_manifest

ALONE = {"workerGroupSpecs": []}


@pytest.fixture
def release(api, namespace, tmp_path):
    """`release(name, *manifests)` installs or upgrades them, waits, and returns any complaint."""

    def install(name, *manifests, seconds=120):
        (templates := tmp_path / name / "templates").mkdir(parents=True, exist_ok=True)
        (templates.parent / "Chart.yaml").write_text(f"{{apiVersion: v2, name: {name}, version: 1.0.0}}")
        (templates / "all.yaml").write_text("\n---\n".join(map(json.dumps, manifests)))
        # Checking them would download the schemas of every kind.
        options = ("--install", "--wait", f"--timeout={seconds}s", "--disable-openapi-validation")
        try:
            helm(
                "upgrade", name, templates.parent, *options, f"--kubeconfig={api.kubeconfig}", "-n", namespace
            )
        except HelmError as error:
            return str(error)
        return ""

    return install


def each_kind(name, **spec):
    named = {"metadata": {"name": name}}
    return [
        pond_manifest(**named, **ALONE, **spec),
        tally_manifest(**named, cluster=ALONE, submissionMode="HTTPMode", **spec),
        greeter_manifest(**named, cluster=ALONE, **spec),
        nightly_manifest("@yearly", **named, **spec),
    ]


def assert_each_kind(complaint, status):
    for kind in KINDS:
        assert any(f"{kind}/" in line and status in line for line in complaint.splitlines()), complaint


def test_helm_waits_for_the_operator_and_tells_its_verdicts_apart(
    api, namespace, operator, dashboards, release
):
    assert_each_kind(release("good", *each_kind("good"), seconds=4), "InProgress")

    operator("--feature-gates=RayCronJob=true", env=dashboards.env)
    with ThreadPoolExecutor() as threads:
        good = threads.submit(release, "good", *each_kind("good"))
        suspended = threads.submit(release, "suspended", *each_kind("suspended", suspend=True))
        invalid = threads.submit(release, "invalid", *each_kind("1st"), seconds=60)
        head = LiveJob(api, namespace, dashboards, "good").run()
        assert suspended.result() == ""
        assert_each_kind(invalid.result(), "Failed")
        assert not good.done()
        head.finish("tally-1")
        assert good.result() == ""
    kinds = [f"{kind}/good" for kind in KINDS]
    api.kubectl("wait", "-n", namespace, *kinds, "--for=condition=Ready", "--timeout=60s")


def test_a_cluster_is_not_ready_without_its_head_or_before_an_edit_is_seen(
    api, namespace, node, operator, pond
):
    def wait(condition, seconds):
        api.kubectl(
            "wait",
            "-n",
            namespace,
            "raycluster/pond",
            f"--for=condition={condition}",
            f"--timeout={seconds}s",
        )

    process = operator()
    pond.create(group(replicas=1))
    wait("Ready", 60)
    node.hold(namespace)
    api.delete("Pod", pond.pods("head")[0]["metadata"]["name"], namespace)
    wait("Reconciling", 60)
    pond.expect_condition("Ready", "False")
    assert pond.get()["status"]["state"] == "ready"
    node.release(namespace)
    wait("Ready", 60)

    process.stop()
    pond.set_group(replicas=2)
    with pytest.raises(AssertionError, match="timed out"):
        wait("Ready", 1)
