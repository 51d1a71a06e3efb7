"""What the chart renders."""

import itertools

import pytest

from rayreconcile.cli.startup import interpret
from tests.support.chart import (
    ALL,
    CONFIG,
    KUBERAY_ROLE,
    NO_PATCH,
    container,
    documents,
    only,
    render,
    scheduler_values,
)

# Each serves one feature, which the operator does without under KubeRay's role.
BEYOND_KUBERAY = [
    ("kueue.x-k8s.io", "workloads", "list patch watch"),
    ("", "configmaps", "create get"),
    ("", "pods/log", "get"),
    ("policy", "poddisruptionbudgets", "create delete get list patch watch"),
]
KUBERAY_SCHEDULER_RULES = {
    "": [],
    "volcano": [("scheduling.volcano.sh", "podgroups", NO_PATCH)],
    "scheduler-plugins": [("scheduling.x-k8s.io", "podgroups", "create get list watch")],
    "kubernetes-was": [
        ("scheduling.k8s.io", "podgroups workloads", ALL),
        ("scheduling.k8s.io", "priorityclasses", "get list watch"),
    ],
}


def rights(objects):
    """Those of the operator's own roles."""
    roles = [each for each in objects if each["kind"].endswith("Role")]
    rules = [
        rule for role in roles if role["metadata"]["name"].startswith("kuberay") for rule in role["rules"]
    ]
    return {
        each
        for rule in rules
        for each in itertools.product(rule["apiGroups"], rule["resources"], rule["verbs"])
    }


@pytest.mark.parametrize(
    ("scheduler", "extra"), KUBERAY_SCHEDULER_RULES.items(), ids=list(KUBERAY_SCHEDULER_RULES)
)
def test_our_rights_are_within_those_of_kuberay(scheduler, extra):
    allowed = {
        (group, resource, verb)
        for group, resources, verbs in KUBERAY_ROLE + BEYOND_KUBERAY + extra
        for resource, verb in itertools.product(resources.split(), verbs.split())
    }
    charted = rights(render(scheduler_values(scheduler)))
    plain = rights(each for path in (CONFIG / "rbac").iterdir() for each in documents(path.read_text()))
    assert set() < plain <= charted <= allowed
    assert (charted == plain) == (not extra)


VALUES = {
    "watchNamespace": ["a", "b"],
    "leaderElectionEnabled": False,
    "useKubernetesProxy": True,
    "metrics": {"enabled": False},
    "reconcileConcurrency": 4,
    "kubeClient": {"qps": 2.5, "burst": 1_000_000},
    "batchScheduler": {"name": "yunikorn"},
    "featureGates": [{"name": "RayCronJob", "enabled": True}],
    "logging": {"stdoutEncoder": "console", "baseDir": "/var/log/ray", "fileName": "operator.log"},
}


@pytest.mark.parametrize("in_file", [False, True], ids=["flags", "file"])
def test_values_reach_the_operator(in_file, tmp_path):
    objects = render(VALUES | {"configuration": {"enabled": in_file, "defaultPodLabels": {"paid": "no"}}})
    if in_file:
        (tmp_path / "config.yaml").write_text(only(objects, "ConfigMap")["data"]["config.yaml"])
    arguments = [each.replace("/etc/kuberay", str(tmp_path)) for each in container(objects)["args"]]
    startup = interpret(arguments, {})
    options = startup.options
    assert (options.namespaces, options.concurrency, options.qps, options.burst) == (
        ("a", "b"),
        4,
        2.5,
        10**6,
    )
    assert (options.leader_election, options.use_kubernetes_proxy, options.enable_metrics) == (
        False,
        True,
        False,
    )
    assert (options.batch_scheduler, options.settings.gates.ray_cron_job) == ("yunikorn", True)
    assert options.settings.default_pod_labels == ({"paid": "no"} if in_file else {})
    assert (startup.logs.encoder, startup.logs.file) == ("console", "/var/log/ray/operator.log")
    assert "/var/log/ray" in [each["mountPath"] for each in container(objects)["volumeMounts"]]
    assert [note.message for note in startup.notes if "Ignoring" in note.message] == []


def test_roles_go_to_each_watched_namespace():
    objects = render({"singleNamespaceInstall": True, "watchNamespace": ["a", "b"]})
    bound = [each["metadata"].get("namespace") for each in objects if each["kind"].endswith("RoleBinding")]
    assert sorted(bound) == ["a", "b", "ray-system"]


def test_two_replicas_are_replaced_and_evicted_one_at_a_time():
    objects = render({"replicas": 2, "podDisruptionBudget": {"enabled": True}})
    deployment, budget = only(objects, "Deployment")["spec"], only(objects, "PodDisruptionBudget")["spec"]
    assert (deployment["replicas"], deployment["strategy"]["rollingUpdate"]["maxUnavailable"]) == (2, 0)
    assert (budget["selector"], budget["maxUnavailable"]) == (deployment["selector"], 1)


def test_two_replicas_get_no_budget_unasked():
    """Beside one of the user's own, it would make Kubernetes refuse every eviction."""
    assert "PodDisruptionBudget" not in [each["kind"] for each in render({"replicas": 2})]
