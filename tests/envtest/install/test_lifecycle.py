"""The commands of docs/install.md, run word for word while a cluster, a job and a service are up."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rayreconcile.control_plane.api import ApiError
from rayreconcile.control_plane.programs import program
from rayreconcile.testing.waiting import eventually
from tests.support.chart import CONFIG, NAME, container, serves_ray
from tests.support.clusters import pond_manifest, template
from tests.support.dashboard import Dashboards
from tests.support.installation import ROOT
from tests.support.live_cluster import LivePond, quiet
from tests.support.live_job import LiveJob
from tests.support.live_service import LiveGreeter
from tests.support.options import options

pytestmark = pytest.mark.alone

RELEASE_0_1 = "37a51f0"
WITHOUT_CRDS = "{namespace: default, resources: [../rbac, ../manager]}"
REGISTRATIONS = ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")


class Manual:
    """Runs the commands under a heading, by default in a copy of today's manifests."""

    def __init__(self, plane, folder):
        self.checkout = folder / "checkout"
        shutil.copytree(CONFIG, self.checkout / "config")
        tools = [program("kubectl"), program("helm"), Path(sys.executable)]
        self._env = os.environ | {
            "PATH": os.pathsep.join([*(str(each.parent) for each in tools), os.environ["PATH"]]),
            "KUBECONFIG": str(plane.kubeconfig),
            "KUBECACHEDIR": str(folder / "cache"),
            "GIT_DIR": str(ROOT / ".git"),
        }

    def follow(self, heading, where=None, *, adding=""):
        page = (ROOT / "docs/install.md").read_text()
        section = re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^#|\Z)", page, re.MULTILINE | re.DOTALL)[1]
        (commands,) = re.findall(r"```sh\n(.*?)\n```", section, re.DOTALL)
        return self.run(f"{commands} {adding}", where)

    def run(self, commands, where=None, *, status=0):
        shell = ["bash", "-eo", "pipefail", "-c", commands]
        done = subprocess.run(
            shell, cwd=where or self.checkout, env=self._env, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr


class Team:
    """Users' resources. Those of `start` must run through every step with the pods that they began with."""

    def __init__(self, api, namespace, dashboards):
        self.api, self.namespace, self.env = api, namespace, dashboards.env
        self.pond, self.sleeper, self.kept = (
            LivePond(api, namespace, n) for n in ("pond", "sleeper", "kept")
        )
        self.job, self.service = LiveJob(api, namespace, dashboards), LiveGreeter(api, namespace, dashboards)

    def start(self):
        self.pond.start(gcsFaultToleranceOptions={"redisAddress": "redis:6379"})
        self.head = self.job.start(submissionMode="HTTPMode")
        self.service.start()
        self.pods = eventually(lambda: len(found := self.live_pods()) == 9 and found)

    def use_the_options_of_0_2(self):
        self.pond.patch({"metadata": options(disruption_budget="1", protect_head="true")})
        self.pond.expect_condition("EvictionsLimited", "True")
        eventually(lambda: self.obstacles() == {"budget", "finalizer", "mark"})
        for cluster in (self.sleeper, self.kept):
            cluster.create(metadata=options(max_age="2s"))
        for cluster in (self.sleeper, self.kept):
            cluster.expect(state="suspended")

    def live_pods(self):
        pods = (each["metadata"] for each in self.api.list("Pod", self.namespace))
        awake = (each for each in pods if each["labels"]["ray.io/cluster"] != "sleeper")
        return {each["uid"] for each in awake if "deletionTimestamp" not in each}

    def obstacles(self):
        kinds = ("RayCluster", "RayJob", "RayService")
        found = {
            "budget": self.api.list("PodDisruptionBudget"),
            "finalizer": any(o["metadata"].get("finalizers") for k in kinds for o in self.api.list(k)),
            "mark": "safe-to-evict" in str(self.pond.pods("head")[0]["metadata"]["annotations"]),
            "webhook": any(map(self.api.list, REGISTRATIONS)),
        }
        return {name for name, present in found.items() if present}

    def blocked(self):
        """What cannot be created, because a webhook does not answer."""
        metadata = {"name": "new", "labels": {"ray.io/node-type": "worker"}}
        worker = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, **template()}
        refused = set()
        for what, manifest in {"cluster": pond_manifest(metadata=metadata), "worker": worker}.items():
            path = self.api.path(manifest["kind"], namespace=self.namespace)
            try:
                self.api.request("POST", f"{path}?dryRun=All", manifest)
            except ApiError as error:
                if "failed calling webhook" not in str(error):
                    raise
                refused.add(what)
        return refused

    def check_undisturbed(self, plane):
        quiet(lambda: plane.audit.writes(self.namespace), seconds=1)
        assert self.live_pods() == self.pods
        assert len(self.head.received("POST", "/api/jobs/")) == 1
        self.job.expect("Running", jobStatus="RUNNING")
        self.service.expect("Ready", "True")


@pytest.fixture
def manual(plane, tmp_path):
    return Manual(plane, tmp_path)


@pytest.fixture
def team(plane, namespace_name):
    plane.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace_name}})
    with Dashboards(plane.api, namespace_name) as dashboards:
        yield Team(plane.api, namespace_name, dashboards)


@pytest.fixture
def release_0_1(manual, tmp_path):
    if subprocess.run(["git", "cat-file", "-e", RELEASE_0_1], cwd=ROOT, capture_output=True).returncode:
        pytest.skip(f"release 0.1 is the commit {RELEASE_0_1}, which this copy lacks")
    (folder := tmp_path / "as-released").mkdir()
    manual.run(f"git archive {RELEASE_0_1} | tar -x", folder)
    return folder


def code_of(folder):
    """The variables that make the operator's process run that copy."""
    return {"PYTHONPATH": f"{folder}{os.pathsep}{folder / 'api'}", "PYTHONSAFEPATH": "1"}


def definitions(api):
    """A definition that was made again has another UID, and one with another schema another generation."""
    found = (each["metadata"] for each in api.list("CustomResourceDefinition"))
    return {each["uid"]: each["generation"] for each in found if each["name"].endswith(".ray.io")}


def installed_version(api, namespace):
    return container([api.get("Deployment", NAME, namespace)])["image"].rpartition(":")[2]


def remove(manual, heading, team):
    """Returns the commands that `detach` gives to keep clusters asleep, by their names."""
    api, before = team.api, definitions(team.api)
    manual.follow(heading)
    eventually(lambda: not team.blocked())
    assert "finalizer" in team.obstacles()
    said = manual.follow("Detaching the resources")
    assert (team.obstacles(), api.list("Deployment"), definitions(api)) == (set(), [], before)
    assert [each for each in api.list("ClusterRole") if "ray" in each["metadata"]["name"]] == []
    assert team.live_pods() == team.pods
    return dict(re.findall(r"RayCluster \S+/(\w+): It is asleep, and will wake .*: (kubectl .*)", said))


def upgrade_and_roll_back(plane, manual, team, launch, old, namespace, install, upgrade, removal):
    api = plane.api
    manual.follow(install, old)
    eventually(lambda: serves_ray(api), timeout=300, interval=0.5)
    operator = launch(namespace, team.env | code_of(old))
    team.start()
    assert "Stalled" not in str(team.pond.get()["status"]), "this is not the code of 0.1"
    before = definitions(api)

    manual.follow(upgrade)
    assert definitions(api).keys() == before.keys()
    assert definitions(api) != before
    assert installed_version(api, namespace) != "0.1.0"
    assert operator.stop() == 0
    operator = launch(namespace, team.env)
    team.use_the_options_of_0_2()
    team.check_undisturbed(plane)

    assert operator.stop() == 0
    upgraded, waking = definitions(api), remove(manual, removal, team)
    assert waking.keys() == {"sleeper", "kept"}
    manual.run(waking["kept"])
    manual.follow("Rolling back to 0.1")
    manual.follow(install, manual.checkout.with_name("release-0.1"))
    assert (installed_version(api, namespace), definitions(api)) == ("0.1.0", upgraded)
    launch(namespace, team.env | code_of(old))
    team.sleeper.expect(state="ready")
    team.check_undisturbed(plane)
    team.head.finish("tally-1")
    team.job.expect("Complete")


class TestHelm:
    def test_upgrade_and_roll_back(self, plane, manual, team, launch, release_0_1):
        steps = ("With Helm", "Upgrading with Helm", "Removing a Helm release")
        upgrade_and_roll_back(plane, manual, team, launch, release_0_1, "ray-system", *steps)


class TestKustomize:
    def test_upgrade_and_roll_back(self, plane, manual, team, launch, release_0_1):
        steps = ("With kustomize", "Upgrading with kustomize", "Removing the default overlay or install.yaml")
        upgrade_and_roll_back(plane, manual, team, launch, release_0_1, "default", *steps)


class TestKustomizeWithPruning:
    def test_nothing_is_pruned_either_way(self, plane, manual, team, release_0_1):
        api, pruning = plane.api, "Upgrading with pruning"
        manual.follow(pruning, release_0_1)
        eventually(lambda: serves_ray(api), timeout=300, interval=0.5)
        stored = team.pond.create()["metadata"]["uid"]
        assert "pruned" not in manual.follow(pruning)
        upgraded = definitions(api)

        manual.follow("Rolling back to 0.1")
        said = manual.follow(pruning, manual.checkout.with_name("release-0.1"))
        assert re.findall(r"/(\S+) pruned", said) == ["rayjob-runner-role"]
        assert (definitions(api), team.pond.get()["metadata"]["uid"]) == (upgraded, stored)

        # Why the overlay keeps its CRDs. It also shows that pruning was in force.
        (manual.checkout / "config/default/kustomization.yaml").write_text(WITHOUT_CRDS)
        assert re.search(r"rayclusters.ray.io pruned", manual.follow(pruning, adding="--dry-run=server"))


class TestRemovalWithHelmAndKustomize:
    def test_with_webhooks_that_nobody_serves(self, plane, manual, team, launch):
        """First the chart, then the overlay."""
        api = plane.api
        manual.follow("With Helm")
        operator = launch("ray-system", team.env)
        team.start()
        team.use_the_options_of_0_2()
        refusal = manual.run("rayreconcile detach -A", status=1)
        assert "renews its Lease in ray-system" in refusal
        assert "remove the finalizer" not in refusal
        assert "keeps coming back" in manual.run(f"rayreconcile detach -n {team.namespace}", status=1)
        eventually(lambda: team.obstacles() == {"budget", "finalizer", "mark"})
        assert operator.stop() == 0
        assert "(dry run)" in manual.run("rayreconcile detach -A --dry-run")
        assert "of the operator's is left in team" in manual.run("rayreconcile detach -n team")

        labels = "--set 'featureGates[0].name=NodeLabelDelivery,featureGates[0].enabled=true'"
        manual.follow("Two replicas", adding=f"--set webhooks.enabled=true {labels}")
        assert api.get("PodDisruptionBudget", NAME, "ray-system")
        eventually(lambda: team.blocked() == {"cluster"})
        assert "failed calling webhook" in manual.run("rayreconcile detach -A", status=1)
        manual.follow("Removing a Helm release")
        eventually(lambda: not team.blocked())

        api.delete("Namespace", "ray-system")
        eventually(lambda: not api.get("Namespace", "ray-system"))
        manual.follow("Webhooks")
        eventually(lambda: team.blocked() == {"cluster"})
        assert remove(manual, "Removing the overlay with webhooks", team).keys() == {"sleeper", "kept"}
        for kind, name in (("RayCluster", "pond"), ("RayJob", "tally"), ("RayService", "greeter")):
            api.delete(kind, name, team.namespace)
            assert api.get(kind, name, team.namespace) is None
