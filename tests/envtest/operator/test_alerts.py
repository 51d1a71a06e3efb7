"""The shipped alerts and dashboard, through the real promtool, Prometheus and kustomize."""

import itertools
import json
import math
import re
import subprocess

import pytest
import yaml

from rayreconcile.control_plane.programs import program
from rayreconcile.testing.waiting import eventually
from tests.support.chart import CONFIG, container, documents, only
from tests.support.clusters import group, template
from tests.support.live_cluster import LivePond, limit_pods
from tests.support.live_job import LiveJob
from tests.support.monitoring import Ports
from tests.support.options import options
from tests.support.prometheus import ALERTS, DASHBOARD, MONITORING, RULE_FILE, prometheus, promtool

JOB = "kuberay-operator"
MINUTES = 60
POND = {"kind": "RayCluster", "namespace": "team", "name": "pond"}
INVALID = POND | {"reason": "InvalidRayClusterSpec"}
HALTED = POND | {"reason": "RollingUpdateHalted"}
TALLY = {"namespace": "team", "name": "tally"}
RAYJOB = {"controller": "rayjob"}


def series(metric, values, labels=None, *, pod="a", job=JOB):
    """The values come a minute apart. `1x9` is ten ones, `0+5x9` counts in fives, and `_x9` is nine gaps."""
    labels = {"job": job, "instance": pod, "pod": pod} | (labels or {})
    pairs = ",".join(f'{key}="{value}"' for key, value in labels.items())
    return {"series": f"{metric}{{{pairs}}}", "values": values}


def leader(values="1x60", **target):
    return series("rayreconcile_leader", values, **target)


def silence(values, **target):
    return series("rayreconcile_watch_silence_seconds", values, {"resource": "pods"}, **target)


def passes(result, values, **target):
    return series("controller_runtime_reconcile_total", values, RAYJOB | {"result": result}, **target)


def stalled(values, labels, **target):
    return series("rayreconcile_resource_stalled", values, labels, **target)


def stuck(values, **target):
    return series("rayreconcile_job_stuck_suspending", values, TALLY, **target)


# The series of an hour, and the alert that they cause: its name, its labels, and the minutes when it fires.
QUIET = ("", {}, ())
CASES = {
    "a sound operator with a standby": (
        [leader(), leader("0x60", pod="b"), silence("45x60"), passes("success", "0+9x60")],
        QUIET,
    ),
    "the operator is gone": ([leader("1x9 stale")], ("RayOperatorHasNoLeader", {}, range(15, 61))),
    "only standbys are left": (
        [leader("0x19 1x40"), leader("0x60", pod="b")],
        ("RayOperatorHasNoLeader", {}, range(5, 20)),
    ),
    "a standby takes over": ([leader("1x9 stale"), leader("0x12 1x47", pod="b")], QUIET),
    "a watch is silent until the kubelet restarts the operator": (
        [leader(), silence("30x9 100 stale"), silence("_x11 5x49", pod="b")],
        ("RayOperatorWatchIsStale", {"resource": "pods"}, range(10, 20)),
    ),
    "a watch breaks and is resumed": ([leader(), silence("30x9 85 30x49")], QUIET),
    "half of the passes fail": (
        [leader(), passes("error", "0+5x60"), passes("success", "0+5x60")],
        ("RayOperatorPassesAreFailing", RAYJOB, range(31, 61)),
    ),
    "the only resource fails at the longest pause": (
        [leader(), passes("error", "0 1x16 2x16 3x16 4x8"), passes("success", "7x60")],
        ("RayOperatorPassesAreFailing", RAYJOB, range(31, 61)),
    ),
    "passes fail through a change of leader": (
        [
            *(leader("1x24 stale"), passes("error", "0+5x24 stale")),
            *(leader("0x24 1x35", pod="b"), passes("error", "_x25 0+5x35", pod="b")),
        ],
        ("RayOperatorPassesAreFailing", RAYJOB, range(31, 61)),
    ),
    "a few of many passes fail": ([leader(), passes("error", "0+1x60"), passes("success", "0+20x60")], QUIET),
    "passes fail for five minutes": ([leader(), passes("error", "0+50x5 250x54")], QUIET),
    "another operator's passes fail": ([leader(), passes("error", "0+5x60", job="other")], QUIET),
    "a resource stays stalled through a change of leader": (
        [leader(), stalled("1x9 stale", INVALID), stalled("_x10 1x19 stale", INVALID, pod="b")],
        ("RayResourceIsStalled", INVALID, range(15, 30)),
    ),
    "a stall is mended soon": ([leader(), stalled("1x13 stale", INVALID)], QUIET),
    "a service's roll halts": (
        [leader(), stalled("1x29 stale", HALTED), stalled("1x29 stale", HALTED | {"kind": "RayService"})],
        ("RayRollingUpdateIsHalted", HALTED, range(5, 30)),
    ),
    "a halted roll goes on": ([leader(), stalled("1x3 stale", HALTED)], QUIET),
    "a job does not suspend": (
        [leader(), stuck("1x29 stale")],
        ("RayJobStuckSuspending", TALLY, range(10, 30)),
    ),
    "a job's pods take some minutes to end": ([leader(), stuck("1x7 stale")], QUIET),
}


def test_promtool_accepts_the_rules():
    assert f"{len(ALERTS)} rules found" in promtool("check", "rules", "--lint-fatal", RULE_FILE)


@pytest.mark.parametrize(("given", "expected"), CASES.values(), ids=list(CASES))
def test_which_alert_fires_and_when(given, expected, tmp_path):
    name, labels, minutes = expected

    def firing(minute):
        if minute not in minutes:
            return []
        # What is absent has no labels.
        own = labels | ({"job": JOB} if labels else {}) | ALERTS[name]["labels"]
        texts = {
            key: re.sub(r"{{ \$labels\.(\w+) }}", lambda match: own[match[1]], text)
            for key, text in ALERTS[name]["annotations"].items()
        }
        return [{"exp_labels": own, "exp_annotations": texts}]

    # Versions of Prometheus differ on whether a window holds the sample at its very start.
    doubtful = [minutes.stop] if name == "RayOperatorWatchIsStale" else []
    checks = [
        {"eval_time": f"{minute}m", "alertname": each, "exp_alerts": firing(minute) if each == name else []}
        for minute, each in itertools.product(range(MINUTES + 1), ALERTS)
        if minute not in doubtful
    ]
    test = {"interval": "1m", "input_series": given, "alert_rule_test": checks}
    (file := tmp_path / "test.yaml").write_text(json.dumps({"rule_files": [str(RULE_FILE)], "tests": [test]}))
    assert "SUCCESS" in promtool("test", "rules", file)


def test_every_alert_has_a_case_in_which_it_fires():
    assert {name for _, (name, _, minutes) in CASES.values() if minutes} == ALERTS.keys()


@pytest.mark.parametrize("name", ALERTS)
def test_an_alert_links_to_its_own_entry(name):
    page, anchor = ALERTS[name]["annotations"]["runbook"].split("#")
    assert anchor == name.lower()
    assert f"\n### {name}\n" in (CONFIG.parent / page).read_text()


def built(folder):
    return documents(subprocess.check_output([program("kustomize"), "build", folder], text=True))


def test_the_prometheus_operator_gets_the_same_rules_and_finds_the_default_install():
    shipped, installed = built(MONITORING), built(CONFIG / "default")
    assert only(shipped, "PrometheusRule")["spec"] == yaml.safe_load(RULE_FILE.read_text())
    assert [json.loads(each) for each in only(shipped, "ConfigMap")["data"].values()] == [DASHBOARD]
    monitor, service = only(shipped, "ServiceMonitor"), only(installed, "Service")
    assert monitor["metadata"]["namespace"] == service["metadata"]["namespace"]
    assert monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert monitor["spec"]["endpoints"][0]["port"] in [each["name"] for each in service["spec"]["ports"]]


@pytest.fixture
def replicas():
    return [Ports(), Ports()]


@pytest.fixture
def ask(replicas, tmp_path, show_on_failure):
    show_on_failure(tmp_path / "prometheus.log")
    with prometheus(tmp_path, JOB, [each.addresses["metricsAddr"] for each in replicas]) as running:
        yield running


def test_real_faults_raise_the_alerts_and_fill_the_dashboard(
    control_plane, api, namespace, node, operator, dashboards, pond, greeter, replicas, ask
):
    def values(query):
        return [float(each["value"][1]) for each in ask("query", query=query)["result"]]

    def raised():
        """Their conditions hold. How long they then wait is for promtool to show."""
        return {each["labels"]["alertname"]: each["labels"] for each in ask("alerts")["alerts"]}

    eventually(lambda: raised().keys() == {"RayOperatorHasNoLeader"})
    flags = (
        *container(documents((CONFIG / "manager/deployment.yaml").read_text()))["args"],
        f"--kubeconfig={control_plane.operator_kubeconfig}",
        "--enable-leader-election=true",
        f"--leader-election-namespace={namespace}",
    )
    operator(*flags, *replicas[0].flags, env=dashboards.env)
    operator(*flags, *replicas[1].flags, wait=False)
    greeter.start()
    pond.start(metadata=options(rolling_update="1"))
    eventually(lambda: sorted(values("rayreconcile_leader")) == [0, 1] and not raised())

    node.on_new_pod(namespace, lambda pod: node.wait_container(pod, "ray", "ErrImagePull", "no such image"))
    pond.set_group(template=template(image="ray:bad"))
    pond.expect_condition("Stalled", "True")
    LivePond(api, namespace, "invalid").create(group(minReplicas=5))
    LiveJob(api, namespace).create(managedBy="kueue.x-k8s.io/multikueue", suspend=True)
    api.patch(
        "RayJob", "tally", namespace, {"status": {"jobDeploymentStatus": "Running"}}, subresource="status"
    )
    limit_pods(api, namespace, 0)
    (refused := LivePond(api, namespace, "refused")).create()
    edits = itertools.count()

    def all_raised():
        refused.patch({"metadata": {"annotations": {"edit": str(next(edits))}}})  # Skips the pause.
        assert {name: labels.get("name") for name, labels in raised().items()} == {
            "RayOperatorPassesAreFailing": None,
            "RayResourceIsStalled": "invalid",
            "RayRollingUpdateIsHalted": "pond",
            "RayJobStuckSuspending": "tally",
        }
        return True

    eventually(all_raised, interval=0.3)
    # A stale watch would take 90 s. `test_monitoring.py` shows that this series grows in an outage.
    assert values(ALERTS["RayOperatorWatchIsStale"]["expr"].rpartition(">")[0])

    (variable,) = (each for each in DASHBOARD["templating"]["list"] if each["type"] == "query")
    source, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable["query"]).groups()
    (chosen,) = ask(f"label/{label}/values", **{"match[]": source})
    queries = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
    filled = [
        each.replace(f"${variable['name']}", chosen).replace("$__rate_interval", "1m") for each in queries
    ]
    assert [each for each in filled if not any(map(math.isfinite, values(each)))] == []
