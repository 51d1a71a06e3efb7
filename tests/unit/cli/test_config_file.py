import logging

import pytest

from rayreconcile.cli.startup import StartupError, interpret
from rayreconcile.operator.options import NodeEventFilter

HEADER = "apiVersion: config.ray.io/v1alpha1\nkind: Configuration\n"


@pytest.fixture
def start(tmp_path):
    def start(text, *flags):
        (path := tmp_path / "config.yaml").write_text(text)
        return interpret([f"--config={path}", *flags], {})

    return start


SAME = {
    "metricsAddr: '0'": "--metrics-addr=0",
    "probeAddr: :1": "--health-probe-bind-address=:1",
    "enableLeaderElection: no": "--enable-leader-election=false",
    "leaderElectionNamespace: a": "--leader-election-namespace=a",
    "reconcileConcurrency: 2": "--reconcile-concurrency=2",
    "watchNamespace: a,b": "--watch-namespace=a,b",
    "logFile: f\nlogFileEncoder: console": "--log-file-path=f --log-file-encoder=console",
    "logStdoutEncoder: console": "--log-stdout-encoder=console",
    "batchScheduler: yunikorn": "--batch-scheduler=yunikorn",
    "enableBatchScheduler: true": "--enable-batch-scheduler",
    "useKubernetesProxy: true\nenableMetrics: true": "--use-kubernetes-proxy --enable-metrics",
    "collectorImage: c\nallowedNodeLabels: [a, b]": "--collector-image=c --allowed-node-labels=a,b",
    "nodeEventForwarder:\nallowedNodeLabels:\ncollectorImage: ''": "",
    "qps: 5\nburst: 2.0": "--qps=5 --burst=2",
    "metricsAddr: ''\nprobeAddr: ''\nreconcileConcurrency: 0\nqps:\nheadSidecarContainers:": "",
}


@pytest.mark.parametrize(("text", "flags"), SAME.items(), ids=list(SAME))
def test_a_key_does_what_its_flag_does(start, text, flags):
    from_file, from_flags = start(HEADER + text), interpret(flags.split(), {})
    assert (from_file.options, from_file.logs) == (from_flags.options, from_flags.logs)


@pytest.mark.parametrize("text", ["", "{}", "# comment"])
def test_an_empty_file_gives_the_defaults_and_a_warning(start, text):
    startup = start(text)
    assert startup.options == interpret([], {}).options
    assert "is empty" in startup.notes[0].message


def test_keys_without_flags(start):
    settings = start(
        """
        deleteRayJobAfterJobFinishes: true
        headSidecarContainers: [{name: head, image: i, newField: {a: 1}}]
        workerSidecarContainers: [{name: worker}]
        defaultContainerEnvs: [{name: A, value: "1"}]
        defaultPodLabels: {since: 2024-01-02, empty: }
        defaultPodAnnotations: {a: b}
        """
    ).options.settings
    assert settings.delete_job_after_finish
    assert settings.head_sidecar_containers[0].to_wire() == {
        "name": "head",
        "image": "i",
        "newField": {"a": 1},
    }
    assert settings.worker_sidecar_containers[0].name == "worker"
    assert settings.default_container_envs[0].to_wire() == {"name": "A", "value": "1"}
    assert settings.default_pod_labels == {"since": "2024-01-02", "empty": ""}
    assert settings.default_pod_annotations == {"a": "b"}


def test_the_forwarder_has_a_section_of_its_own(start):
    startup = start(
        "nodeEventForwarder: {enabled: true, types: [Normal], reason: [a]}",
        "--feature-gates=RayNodeEventForwarder=true",
        "--node-event-forwarder-sources=b",
    )
    assert startup.options.node_events == NodeEventFilter(types=("Normal",))
    key, flag = (note.message for note in startup.notes if note.level == logging.WARNING)
    assert "'nodeEventForwarder.reason'" in key
    assert "did you mean reasons?" in key
    assert "set nodeEventForwarder.sources in" in flag


def test_only_flags_without_a_key_apply_and_what_is_ignored_is_reported(start):
    startup = start("watchNamespaces: a\n---\nburst: 1", "--qps=1", "--feature-gates=RayCronJob=true")
    assert (startup.options.qps, startup.options.namespaces) == (None, ())
    assert startup.options.settings.gates.ray_cron_job
    document, key, flag = (note.message for note in startup.notes if note.level == logging.WARNING)
    assert "all but the first document" in document
    assert "did you mean watchNamespace?" in key
    assert "Ignoring --qps" in flag


@pytest.mark.parametrize(("text", "encoder"), [("", "console"), ("logStdoutEncoder: json", "json")])
def test_an_encoder_flag_applies_where_the_file_is_silent(start, text, encoder):
    assert start(text, "--log-stdout-encoder=console").logs.encoder == encoder


ERRORS = {
    "kind: ConfigMap": "config.yaml: kind: .*'Configuration'",
    "apiVersion: v1": "apiVersion: .*config.ray.io/v1alpha1",
    "qps: fast\nburst: yes": "qps: .*number; burst: .*integer",
    "defaultContainerEnvs: [{name: A, value: 1}]": r"defaultContainerEnvs\.0\.value: .*string",
    "qps: 1\n\tburst: 2": "config.yaml: line 2",
    "batchScheduler: volcano\nenableBatchScheduler: true": "batchScheduler and enableBatchScheduler",
    "logStdoutEncoder: text": "logStdoutEncoder.*'text'",
}


@pytest.mark.parametrize(("text", "message"), ERRORS.items(), ids=list(ERRORS))
def test_errors(start, text, message):
    with pytest.raises(StartupError, match=message):
        start(text)
