import time
from base64 import b64encode
from types import SimpleNamespace

import pytest

from rayreconcile.operator.metrics import RaySeries, WatchSeries, readings
from rayreconcile.operator.probes import STALE_SECONDS, Health
from rayreconcile.runtime.cache.store import Store
from rayreconcile.runtime.controller import Watch
from rayreconcile.runtime.requests import Request, without_secrets
from rayreconcile.runtime.telemetry.export import exporter_names
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCronJob, RayService
from tests.support.clusters import at, pond, stored
from tests.support.jobs import nightly_manifest, tally
from tests.support.services import greeter_manifest


def true(kind, reason=""):
    condition = {"type": kind, "status": "True", "reason": reason, "message": ""}
    return {"conditions": [condition | {"lastTransitionTime": timestamp(at(42))}]}


BORN = {"creationTimestamp": timestamp(at(0)), "labels": {"ray.io/originated-from-crd": "RayJob"}}
DURATION = "kuberay_job_execution_duration_seconds"
READINGS = {
    "a new cluster": (pond(), "kuberay_cluster_condition_provisioned", ({"condition": "false"}, 1)),
    "has no duration yet": (pond(metadata=BORN), "kuberay_cluster_provisioned_duration_seconds", None),
    "a provisioned one": (
        pond(metadata=BORN, status=true("RayClusterProvisioned")),
        "kuberay_cluster_provisioned_duration_seconds",
        ({}, 42),
    ),
    "a job's cluster": (pond(metadata=BORN), "kuberay_cluster_info", ({"owner_kind": "RayJob"}, 1)),
    "a running job": (tally("Running"), DURATION, None),
    "a success after two failures": (
        tally("Complete", status={"failed": 2}),
        DURATION,
        ({"job_deployment_status": "Complete", "retry_count": "2"}, 90),
    ),
    "a first failure": (
        tally("Failed", status={"failed": 1}),
        DURATION,
        ({"job_deployment_status": "Failed", "retry_count": "0"}, 90),
    ),
    "a failure that is retried": (
        tally("Retrying", status={"failed": 1, "endTime": None, "rayJobInfo": {"endTime": timestamp(at(0))}}),
        DURATION,
        ({"job_deployment_status": "Retrying", "retry_count": "0"}, 100),
    ),
    "our own job is not stuck": (tally("Running", suspend=True), "rayreconcile_job_stuck_suspending", None),
    "a ready service": (
        stored(RayService, greeter_manifest(), status=true("Ready")),
        "kuberay_service_condition_ready",
        ({"condition": "true"}, 1),
    ),
    "an upgrading service": (
        stored(RayService, greeter_manifest(), status=true("UpgradeInProgress")),
        "kuberay_service_condition_upgrade_in_progress",
        ({"condition": "true"}, 1),
    ),
}


@pytest.mark.parametrize(("subject", "series", "expected"), READINGS.values(), ids=list(READINGS))
def test_series(subject, series, expected):
    assert {name: (labels, value) for name, labels, value in readings(subject)}.get(series) == expected


STALL = true("Stalled", "Broken")
STALLS = {
    "a cluster": (pond(status=STALL), "RayCluster"),
    "a sound cluster": (pond(status={"conditions": [STALL["conditions"][0] | {"status": "False"}]}), None),
    "an invalid job": (tally("ValidationFailed", status=STALL), "RayJob"),
    "a job that has failed": (tally("Failed", status=STALL), None),
    "a job that was stopped": (tally("Complete", status=STALL), None),
    "a service": (stored(RayService, greeter_manifest(), status=STALL), "RayService"),
    "a cron job": (stored(RayCronJob, nightly_manifest("never"), status=STALL), "RayCronJob"),
}


def samples(collector):
    return [each for family in collector.collect() for each in family.samples]


@pytest.mark.parametrize(("subject", "kind"), STALLS.values(), ids=list(STALLS))
def test_what_waits_for_a_person_has_a_series_without_the_flag(subject, kind):
    store, metadata = Store(lambda *_: None), subject.metadata.model_copy(update={"resource_version": "1"})
    store.watched(subject.model_copy(update={"metadata": metadata}))
    found = samples(RaySeries(lambda: [store], kuberay_series=False))
    expected = [("rayreconcile_resource_stalled", kind, "Broken")] if kind else []
    assert [(each.name, each.labels["kind"], each.labels["reason"]) for each in found] == expected


@pytest.mark.parametrize(
    ("watches", "values"),
    [([], []), ([(False, 500)], []), ([(True, 3), (True, 200), (True, 7), (False, 500)], [200])],
    ids=["a standby", "before the first list", "the namespace that is most behind counts"],
)
def test_the_silence_of_watches(watches, values, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    informers = [SimpleNamespace(watch=Watch(Pod), synced=synced, heard_at=-ago) for synced, ago in watches]
    assert [each.value for each in samples(WatchSeries(lambda: informers))] == values


EXPORTERS = {
    "": [],
    "OTEL_EXPORTER_OTLP_ENDPOINT=x": ["otlp_proto_http"],
    "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=x OTEL_EXPORTER_OTLP_PROTOCOL=grpc": ["otlp_proto_grpc"],
    "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT=x": [],
    "OTEL_EXPORTER_OTLP_ENDPOINT=x OTEL_TRACES_EXPORTER=none": [],
    "OTEL_EXPORTER_OTLP_ENDPOINT=x OTEL_SDK_DISABLED=TRUE": [],
    "OTEL_TRACES_EXPORTER=console,otlp": ["console", "otlp_proto_http"],
}


@pytest.mark.parametrize(("variables", "names"), EXPORTERS.items())
def test_exporters_of_traces(variables, names):
    assert exporter_names("traces", dict(each.split("=") for each in variables.split())) == names


@pytest.mark.parametrize(
    ("synced", "silence", "faults"), [(True, STALE_SECONDS, 0), (True, STALE_SECONDS + 1, 1), (False, 1e6, 0)]
)
def test_only_a_watch_that_once_worked_goes_stale(synced, silence, faults):
    health = Health()
    health.informers = lambda: [SimpleNamespace(watch=Watch(Pod), synced=synced, heard_at=0, refused=False)]
    assert len(health.faults(silence)) == faults


@pytest.mark.parametrize(("refused", "faults"), [([True, False], 0), ([True, True], 2), ([True], 1)])
def test_a_refused_watch_is_excused_while_another_namespace_is_served(refused, faults):
    health, now = Health(), STALE_SECONDS + 1
    health.informers = lambda: [
        SimpleNamespace(watch=Watch(Pod), synced=True, heard_at=0 if each else now, refused=each)
        for each in refused
    ]
    assert len(health.faults(now)) == faults


@pytest.mark.parametrize("values", [{"stringData": {"key": "sesame"}}, {"data": {"key": "c2VzYW1l"}}])
def test_a_refusal_does_not_quote_a_secret(values):
    request = Request("PUT", "/", {"kind": "Secret", **values})
    quoted = f"denied: sesame, or {b64encode(b'sesame').decode()}"
    assert without_secrets(quoted, request) == "denied: [redacted], or [redacted]"
