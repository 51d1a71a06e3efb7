"""Which values the chart takes, and which it refuses."""

import json

import pytest
import yaml

from rayreconcile.cli.startup import interpret
from rayreconcile.cli.startup.gates import GATES
from rayreconcile.operator.options import NodeEventFilter
from tests.support.chart import CHART, HelmError, container, only, render

VALUES = {
    "defaultAuthMode": "disabled",
    "collectorImage": "own/collector:2",
    "nodeEventForwarder": {"enabled": True, "reasons": ["XidError", "KernelOops"]},
    "featureGates": [{"name": "RayNodeEventForwarder", "enabled": True}],
}


@pytest.mark.parametrize("in_file", [False, True], ids=["flags", "file"])
def test_the_values_of_kuberay_1_8_reach_the_operator(in_file, tmp_path):
    objects = render(VALUES | {"configuration": {"enabled": in_file, "allowedNodeLabels": ["a.io/rack"]}})
    if in_file:
        (tmp_path / "config.yaml").write_text(only(objects, "ConfigMap")["data"]["config.yaml"])
    arguments = [each.replace("/etc/kuberay", str(tmp_path)) for each in container(objects)["args"]]
    startup = interpret(arguments, {})
    settings = startup.options.settings
    assert (settings.default_auth_mode, settings.collector_image) == ("disabled", "own/collector:2")
    assert settings.allowed_node_labels == (("a.io/rack",) if in_file else ())
    assert startup.options.node_events == NodeEventFilter(
        reasons=("XidError", "KernelOops"), types=("Warning",)
    )
    assert [note.message for note in startup.notes if "Ignoring" in note.message] == []


def test_the_values_of_an_older_release_may_lack_the_newer_keys():
    newer = ("defaultAuthMode", "collectorImage", "nodeEventForwarder", "webhooks", "podDisruptionBudget")
    assert render(dict.fromkeys(newer)) == render()


# Each with a part of the pod's container that shows it was taken.
TAKEN = {
    "x-shared: {team: a}": "/manager",
    "env:": "--enable-leader-election=true",
    "kubeClient: {qps: 100.0, burst: 200}": "--qps=100",
    "kubeClient: {qps: 0, burst: 0}": "--burst=0",
    "reconcileConcurrency: '4'": "--reconcile-concurrency=4",
    "watchNamespace: a,b": "--watch-namespace=a,b",
    "image: {repository: own/operator, tag: 20300101}": "own/operator:20300101",
    "{operatorComand: /manager, metrics: {serviceMonitor: {selector: {}}}}": "/manager",
    "{global: {team: a}, enabled: true}": "/manager",
}
REFUSED = {
    "replica: 2": "'replica' not allowed",
    "replicas: two": "/replicas",
    "replicas: -1": "/replicas",
    "image: {tag: 0.2}": "/image/tag",
    "image: {pullPolicy: Sometimes}": "/image/pullPolicy",
    "webhooks: {enabled: 'false'}": "/webhooks/enabled",
    "webhooks: {enable: true}": "'enable' not allowed",
    "watchNamespace: [Team]": "/watchNamespace/0",
    "featureGates: [{name: RayCronjob, enabled: true}]": "/featureGates/0/name.*RayCronJob",
    "featureGates: [{name: RayCronJob}]": "/featureGates/0.*enabled",
    "batchScheduler: {name: default}": "/batchScheduler/name.*volcano",
    "defaultAuthMode: none": "/defaultAuthMode.*token.*disabled",
    "reconcileConcurrency: 0": "/reconcileConcurrency",
    "kubeClient: {qps: fast}": "/kubeClient/qps",
    "logging: {stdoutEncoder: text}": "/logging/stdoutEncoder",
    "service: {port: 65536}": "/service/port",
    "labels: {paid: true}": "/labels/paid",
    "env: {A: b}": "/env",
    "batchScheduler: {enabled: true, name: volcano}": "set only one of",
    "{replicas: 2, leaderElectionEnabled: false}": "need leaderElectionEnabled",
    "{singleNamespaceInstall: true, webhooks: {enabled: true}}": "webhooks.enabled cannot",
    "{singleNamespaceInstall: true, nodeEventForwarder: {enabled: true}}": "Forwarder.enabled cannot",
}


@pytest.mark.parametrize(("values", "sign"), TAKEN.items(), ids=list(TAKEN))
def test_what_kuberays_chart_takes_is_taken(values, sign):
    manager = container(render(yaml.safe_load(values)))
    assert sign in [manager["image"], *manager["command"], *manager["args"]]


@pytest.mark.parametrize(("values", "message"), REFUSED.items(), ids=list(REFUSED))
def test_what_cannot_work_is_refused_by_name(values, message):
    with pytest.raises(HelmError, match=message):
        render(yaml.safe_load(values))


def test_the_schema_knows_every_gate():
    gates = json.loads((CHART / "values.schema.json").read_text())["properties"]["featureGates"]
    assert set(gates["items"]["properties"]["name"]["enum"]) == {*GATES, "AllAlpha", "AllBeta"}
