import logging
import shlex
from dataclasses import fields, replace
from datetime import timedelta
from pathlib import Path

import pytest
from pydantic.alias_generators import to_camel

from rayreconcile.cli.flags import Flag
from rayreconcile.cli.operator_log import LogOptions
from rayreconcile.cli.startup import FLAGS, StartupError, interpret
from rayreconcile.cli.startup.environment import OPTIONS_VARIABLES, SETTINGS_VARIABLES
from rayreconcile.cli.startup.gates import GATES
from rayreconcile.operator.options import NodeEventFilter, OperatorOptions
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile_api.configuration import Configuration

DEFAULT = OperatorOptions(leader_election=True, metrics_address=("", 8080), probe_address=("", 8082))
ALPHA = [field.name for field in fields(FeatureGates) if not field.default]
BETA = [field.name for field in fields(FeatureGates) if field.default]
FORWARDING = "--enable-node-event-forwarder --feature-gates=RayNodeEventForwarder=true"


def run(line="", **environ):
    return interpret(shlex.split(line), environ)


def warnings(startup):
    return "\n".join(note.message for note in startup.notes if note.level == logging.WARNING)


def gated(**gates):
    return {"settings": Settings(gates=FeatureGates(**gates))}


OPTIONS = {
    "": {},
    "--kubeconfig k": {"kubeconfig": "k"},
    "--watch-namespace a,b,a": {"namespaces": ("a", "b")},
    "--watch-namespace a,": {},
    "--reconcile-concurrency=1": {"concurrency": 1},
    "--reconcile-concurrency=-1": {},
    "--qps=2.5": {"qps": 2.5, "burst": 200},
    "--burst=7": {"qps": 100, "burst": 7},
    "--qps=0 --burst=0": {"qps": 5, "burst": 10},
    "--qps=-1 --burst=7": {},
    "--enable-leader-election=false": {"leader_election": False},
    "--metrics-addr=0 --health-probe-bind-address=": {"metrics_address": None, "probe_address": None},
    "--metrics-addr=": {},
    "--metrics-addr=[::1]:90": {"metrics_address": ("::1", 90)},
    "--health-probe-bind-address=127.0.0.1:0": {"probe_address": ("127.0.0.1", 0)},
    "--enable-metrics": {"enable_metrics": True},
    "-batch-scheduler volcano -leader-election-namespace default -use-kubernetes-proxy ''": {
        "batch_scheduler": "volcano",
        "leader_election_namespace": "default",
        "use_kubernetes_proxy": True,
    },
    "--enable-batch-scheduler": {"batch_scheduler": "volcano"},
    **{
        f"--batch-scheduler={name}": {"batch_scheduler": name}
        for name in ("yunikorn", "kai-scheduler", "scheduler-plugins")
    },
    "--feature-gates=KubernetesWAS=true": {"batch_scheduler": "kubernetes-was", **gated(kubernetes_was=True)},
    "'--feature-gates= RayCronJob = 1 ,'": gated(ray_cron_job=True),
    "--feature-gates=AllBeta=false": gated(**dict.fromkeys(BETA, False)),
    "--feature-gates=KubernetesWAS=false,AllAlpha=true": gated(
        **{name: name != "kubernetes_was" for name in ALPHA}
    ),
    "--default-auth-mode=disabled": {"settings": Settings(default_auth_mode="disabled")},
    "--collector-image=own/collector:1": {"settings": Settings(collector_image="own/collector:1")},
    "'--allowed-node-labels= a.io/rack ,,zone,'": {
        "settings": Settings(allowed_node_labels=("a.io/rack", "zone"))
    },
    "--enable-node-event-forwarder=false --node-event-forwarder-types=unused": {},
    "--feature-gates=RayNodeEventForwarder=true": gated(ray_node_event_forwarder=True),
    f"{FORWARDING} --node-event-forwarder-sources=a,b --node-event-forwarder-reasons=c "
    "--node-event-forwarder-types=Warning": {
        "node_events": NodeEventFilter(sources=("a", "b"), reasons=("c",), types=("Warning",)),
        **gated(ray_node_event_forwarder=True),
    },
    "--forced-cluster-upgrade --zap-encoder=console --zap-time-encoding=epoch --log-file-encoder=unused": {},
}


@pytest.mark.parametrize(("line", "changes"), OPTIONS.items(), ids=list(OPTIONS))
def test_flags(line, changes):
    startup = run(line)
    assert (startup.options, startup.logs, warnings(startup)) == (
        replace(DEFAULT, **changes),
        LogOptions(),
        "",
    )


LOGS = {
    "--zap-devel": LogOptions(level=logging.DEBUG, stacktrace_level=logging.WARNING),
    "--zap-devel --zap-log-level=ERROR --zap-stacktrace-level=info": LogOptions(
        level=logging.ERROR, stacktrace_level=logging.INFO
    ),
    "--zap-log-level=3": LogOptions(level=logging.DEBUG),
    "--zap-log-level=panic": LogOptions(level=logging.ERROR),
    "--log-stdout-encoder console": LogOptions(encoder="console"),
    "--log-file-path f --log-file-encoder console": LogOptions(file="f", file_encoder="console"),
}


@pytest.mark.parametrize(("line", "expected"), LOGS.items(), ids=list(LOGS))
def test_log_flags(line, expected):
    assert run(line).logs == expected


ERRORS = {
    "--batch-scheduler=default": "'default'.*volcano, yunikorn, kai-scheduler, scheduler-plugins",
    "--batch-scheduler=Volcano": "'Volcano'",
    "--batch-scheduler=kubernetes-was": "'kubernetes-was'",
    "--batch-scheduler=volcano --enable-batch-scheduler": "--batch-scheduler and --enable-batch-scheduler",
    "--feature-gates=KubernetesWAS=true --batch-scheduler=volcano": "KubernetesWAS",
    "--feature-gates=KubernetesWAS=true --enable-batch-scheduler": "KubernetesWAS",
    "--feature-gates=RayCronjob=true": "did you mean RayCronJob",
    "--feature-gates=Zzz=true": "the gates are RayClusterStatusConditions",
    "--feature-gates=RayCronJob": "write RayCronJob=true",
    "--feature-gates=RayCronJob=yes": "write RayCronJob=true",
    "--log-stdout-encoder=JSON": "--log-stdout-encoder.*json or console",
    "--log-file-path=f --log-file-encoder=text": "--log-file-encoder.*'text'",
    "--metrics-addr=8080": "--metrics-addr.*HOST:PORT",
    "--health-probe-bind-address=:65536": "--health-probe-bind-address",
    "--watch-namespace=../a": "names no namespace",
    "--burst=-1": "--burst",
    "--allowed-node-labels=zone,a/b/c": "--allowed-node-labels.*'a/b/c'",
    f"{FORWARDING} --node-event-forwarder-types=warning": "'warning': choose Warning or Normal",
    "--config=absent.yaml": "absent.yaml: cannot be read",
}


@pytest.mark.parametrize(("line", "message"), ERRORS.items(), ids=list(ERRORS))
def test_errors(line, message):
    with pytest.raises(StartupError, match=message):
        run(line)


def test_what_is_dropped_is_reported():
    startup = run("'--watch-namespace=a, b' --enable-metrics false --qps=1")
    assert startup.options == replace(DEFAULT, namespaces=("a",), enable_metrics=True)
    assert "Not watching ' b'" in warnings(startup)
    assert "['false', '--qps=1']" in warnings(startup)


def test_forwarding_without_its_gate_is_reported():
    startup = run("--enable-node-event-forwarder")
    assert startup.options == DEFAULT
    assert "RayNodeEventForwarder is off" in warnings(startup)


def test_notes_give_the_gates_the_scheduler_and_deprecations():
    notes = run("--enable-batch-scheduler --forced-cluster-upgrade --feature-gates=RayCronJob=true").notes
    context = {key: value for note in notes for key, value in note.context.items()}
    assert context["scheduler name"] == "volcano"
    assert context["featureGates"]["RayCronJob"] is True
    deprecated = [note.message.split()[0] for note in notes if "deprecated" in note.message]
    assert deprecated == ["--forced-cluster-upgrade", "--enable-batch-scheduler"]


def test_another_command_adds_its_own_flags():
    startup = interpret(["-f", "a", "--qps=1", "-f", "b"], {}, [Flag("f", str, "", repeated=True)])
    assert (startup.flags["f"], startup.options.qps) == (["a", "b"], 1)


SETTINGS = {
    "CLUSTER_DOMAIN=corp": {"cluster_domain": "corp"},
    "CLUSTER_DOMAIN=": {},
    "ENABLE_ZERO_DOWNTIME=FALSE": {"zero_downtime": False},
    "ENABLE_INIT_CONTAINER_INJECTION=false": {"init_container_injection": False},
    "ENABLE_PROBES_INJECTION=false": {"probes_injection": False},
    "ENABLE_GCS_FT_REDIS_CLEANUP=false": {"redis_cleanup": False},
    "ENABLE_RANDOM_POD_DELETE=True": {"random_pod_delete": True},
    "ENABLE_RAY_HEAD_CLUSTER_IP_SERVICE=true": {"head_cluster_ip_service": True},
    "ENABLE_DETERMINISTIC_HEAD_POD_NAME=true": {"deterministic_head_pod_name": True},
    "ENABLE_LOGIN_SHELL=true": {"login_shell": True},
    "DELETE_RAYJOB_CR_AFTER_JOB_FINISHES=true": {"delete_job_after_finish": True},
    "RAYJOB_DEPLOYMENT_STATUS_TRANSITION_GRACE_PERIOD_SECONDS=0": {"job_transition_grace": timedelta(0)},
    "RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS=010": {"job_status_check_timeout": timedelta(seconds=10)},
    f"RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS={2**62}": {"job_status_check_timeout": timedelta(days=36500)},
}
VARIABLES = {
    **{line: {"settings": Settings(**changes)} for line, changes in SETTINGS.items()},
    "ENABLE_WEBHOOKS=true": {"enable_webhooks": True},
    "USE_INGRESS_ON_OPENSHIFT=TRUE": {"ingress_on_openshift": True},
    "RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV=60": {"resync": timedelta(minutes=1)},
}


@pytest.mark.parametrize(("line", "changes"), VARIABLES.items(), ids=list(VARIABLES))
def test_variables(line, changes):
    name, value = line.split("=")
    assert run(**{name: value}).options == replace(DEFAULT, **changes)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ENABLE_WEBHOOKS", "True"),
        ("ENABLE_LOGIN_SHELL", "1"),
        ("ENABLE_ZERO_DOWNTIME", "0"),
        ("RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS", "5m"),
        ("RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS", "0"),
        ("RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV", "-1"),
    ],
)
def test_an_unreadable_variable_is_reported_and_leaves_the_default(name, value):
    startup = run(**{name: value})
    assert startup.options == DEFAULT
    assert f"Ignoring {name}='{value}'" in warnings(startup)


def test_every_gate_has_a_name():
    assert sorted(GATES.values()) == sorted(ALPHA + BETA)


def test_the_manual_names_every_setting():
    manual = (Path(__file__).parents[3] / "docs/reference.md").read_text()
    names = [*(f"--{flag.name}" for flag in FLAGS), *GATES, *SETTINGS_VARIABLES, *OPTIONS_VARIABLES]
    names += map(to_camel, Configuration.model_fields.keys() - {"api_version", "kind"})
    assert [name for name in names if f"`{name}`" not in manual] == []
