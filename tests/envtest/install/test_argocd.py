"""The shipped Argo CD settings, through the real argocd, on objects that the operator has reconciled."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from rayreconcile import FeatureGates, Pod, RayJob, Settings
from rayreconcile.control_plane.programs import program
from rayreconcile.crds.admission import MODELS
from rayreconcile.runtime.requests import merged
from rayreconcile.testing import Simulator
from tests.support import kueue_edits as kueue
from tests.support.chart import CONFIG
from tests.support.clusters import group, pond_manifest
from tests.support.jobs import nightly_manifest, tally_manifest
from tests.support.services import greeter_manifest

SETTINGS = CONFIG / "argocd/argocd-cm.yaml"


@pytest.fixture
def argocd(tmp_path):
    """`argocd(command, manifests)` is what it prints for each. It needs no server."""

    def run(command, name, manifest):
        (file := tmp_path / f"{name}.json").write_text(json.dumps(manifest))
        words = ["admin", "settings", "resource-overrides", command, file, f"--argocd-cm-path={SETTINGS}"]
        env = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
        done = subprocess.run(
            [program("argocd"), *words], capture_output=True, text=True, env=env, timeout=120
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def run_all(command, manifests):
        with ThreadPoolExecutor(2) as threads:
            printed = threads.map(lambda each: run(command, *each), manifests.items())
            return dict(zip(manifests, printed, strict=True))

    return run_all


def reconciled(manifest, then=lambda world: None):
    world = Simulator(Settings(gates=FeatureGates(ray_cron_job=True)))
    world.apply(manifest)
    world.settle()
    then(world)
    world.settle()
    return world.manifest(world.get(MODELS[manifest["kind"]], manifest["metadata"]["name"]))


def lose_head(world):
    world.hold_pods(starting=True)
    world.delete(world.all(Pod, {"ray.io/node-type": "head"})[0])


def ended(outcome):
    manifest = tally_manifest(submissionMode="HTTPMode")
    return reconciled(manifest, lambda world: world.finish_job(world.all(RayJob)[0], outcome, "last words"))


def without_conditions(manifest):
    return merged(manifest, {"status": {"conditions": None}})


def on_a_manager(manifest):
    """MultiKueue's copy of the status, on an object that has been edited more often."""
    status = kueue.mirrored(manifest)
    return merged(
        manifest | {"status": status},
        {"metadata": {"generation": 5}, "spec": {"managedBy": kueue.MULTIKUEUE}},
    )


def test_health(argocd):
    ready, headless = reconciled(pond_manifest()), reconciled(pond_manifest(), lose_head)
    queued = reconciled(tally_manifest(suspend=True, metadata=kueue.queued()))
    cases = {
        "ready": (ready, "Healthy AllPodsReady"),
        "unseen": (ready | {"status": {"observedGeneration": 0}}, "Progressing Waiting for the operator"),
        "headless": (headless, "Progressing HeadPodNotReady: The head is not ready"),
        "invalid": (reconciled(pond_manifest(group(minReplicas=5))), "Degraded InvalidRayClusterSpec: "),
        "failed": (ended("FAILED"), "Degraded AppFailed: last words"),
        "queued": (queued, "Progressing Queued: "),
        "suspended service": (reconciled(greeter_manifest(suspend=True)), "Suspended SuspendComplete"),
        "scheduled": (reconciled(nightly_manifest("@daily")), "Healthy Scheduled"),
        "pruned cron job": (nightly_manifest("@daily", suspend=True) | {"status": {}}, "Suspended"),
        "pruned job": (without_conditions(ended("STOPPED")), "Degraded last words"),
        "copied job": (on_a_manager(ended("SUCCEEDED")), "Healthy"),
        "copied queued job": (on_a_manager(queued), "Progressing Suspended"),
        "bare cluster": (without_conditions(ready), "Healthy"),
        "bare headless cluster": (
            merged(without_conditions(ready), {"status": {"head": None}}),
            "Progressing",
        ),
    }
    printed = argocd("health", {name: manifest for name, (manifest, _) in cases.items()})
    found = {name: " ".join(re.sub("STATUS:|MESSAGE:", "", text).split()) for name, text in printed.items()}
    assert {name: found[name][: len(words)] for name, (_, words) in cases.items()} == {
        name: words for name, (_, words) in cases.items()
    }


def keys_in(text):
    return sorted(re.findall(r"([\w./-]+):", text))


def test_what_is_ignored_is_what_kueue_and_the_autoscaler_write(argocd):
    own = group(template={"metadata": {"labels": {"team": "a"}}})
    queued = {
        "cluster": pond_manifest(own, metadata=kueue.queued()),
        "job": tally_manifest(submissionMode="HTTPMode", metadata=kueue.queued()),
        "service": greeter_manifest(metadata=kueue.queued()),
    }
    live = {
        name: kueue.admitted(merged(each, {"metadata": {"namespace": "a"}})) for name, each in queued.items()
    }
    scaled = group(scaleStrategy={"workersToDelete": ["a"]})
    others = {
        "autoscaled": pond_manifest(scaled, enableInTreeAutoscaling=True),
        "neither": pond_manifest(group(template={"spec": {"nodeSelector": {"a": "b"}}}), suspend=True),
    }
    printed = argocd("ignore-differences", live | others)

    for name, manifest in queued.items():
        left = keys_in(yaml.safe_dump(live[name]["spec"]))
        for key in keys_in(printed[name].partition("\n")[2]):
            left.remove(key)
        assert left == keys_in(yaml.safe_dump(manifest["spec"])), name
    assert keys_in(printed["autoscaled"].partition("\n")[2]) == [
        "replicas",
        "scaleStrategy",
        "workersToDelete",
    ]
    assert printed["neither"].startswith("No fields are ignored")
