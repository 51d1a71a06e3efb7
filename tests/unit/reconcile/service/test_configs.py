"""One step towards a cluster's Serve config, from what its head says."""

import json
from dataclasses import replace

import pytest

from rayreconcile.actions import Failure
from rayreconcile.endpoints import Endpoint, Reply
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.observation import Answered, NotAsked, Unknown, Unreachable
from rayreconcile.reconcile.service.queries import ProxyQuery, ServeQuery, ServeReport
from rayreconcile.reconcile.service.serve.applied import AppliedConfig, digest, recall, recorded, remember
from rayreconcile.reconcile.service.serve.config import announce, apply_config, failed_deployment
from rayreconcile.reconcile.service.traffic.head_label import label_head, worth_probing
from rayreconcile.reconcile.service.upgrade.switch import lacks_endpoints
from tests.support.clusters import NOW, READY, after, at, head, patches
from tests.support.services import CONFIG, NEW_CONFIG, greeter, view

QUERY = ServeQuery(Endpoint("head:8265", "/proxy"))
HELLO = {"name": "hello", "import_path": "hello:app"}
KNOWN = AppliedConfig(digest(CONFIG), None, digest(CONFIG), CONFIG)
BARE = view()
WITH_HEAD = replace(BARE, pods=(head(BARE.cluster),), query=QUERY)


def running(status="RUNNING", config=HELLO, name="hello", **fields):
    return ServeReport(applications={name: {"status": status, "deployed_app_config": config}}, **fields)


def answering(report, cluster=WITH_HEAD, **outcome):
    return replace(cluster, serve=Answered(report, **outcome))


def sending(text=CONFIG, capacity=None):
    [command] = apply_config(answering(ServeReport()), None, text, capacity, NOW).actions
    return command


def noting(known):
    """What a later pass reads."""
    return recorded(after(greeter(), remember(greeter(), {BARE.name: known})), BARE.cluster)


SILENCES = {
    "a suspended cluster": (view(spec={"suspend": True}), "RayClusterSuspended", "is suspended"),
    "no head": (BARE, "HeadNotReady", "is not ready"),
    "an unready one": (replace(BARE, pods=(head(BARE.cluster, status={}),)), "HeadNotReady", "is not ready"),
    "the cluster's reason": (view(status={"reason": "no account"}), "HeadNotReady", ": no account"),
    "or its head's": (
        view(status={"conditions": [{"type": "HeadPodReady", "status": "False", "message": "no room"}]}),
        "HeadNotReady",
        ": no room",
    ),
    "no port": (replace(answering(running()), query=None), "DashboardUnreachable", "named dashboard"),
    "no answer yet": (WITH_HEAD, "Asking", "answer"),
    "an error": (replace(WITH_HEAD, serve=Unreachable("no reply")), "DashboardUnreachable", "no reply"),
    "no Serve": (replace(WITH_HEAD, serve=Unknown()), "DashboardUnreachable", "Serve"),
}


@pytest.mark.parametrize(("cluster", "reason", "ending"), SILENCES.values(), ids=SILENCES)
def test_nothing_is_sent_without_rays_account_and_the_cause_is_named(cluster, reason, ending):
    progress = apply_config(cluster, None, CONFIG, None, NOW)
    assert (progress.reason, progress.actions, progress.waiting.endswith(ending)) == (reason, (), True)
    assert failed_deployment(cluster) == ""


def refusal(text=CONFIG, *, permanent=True, capacity=None):
    return {"failure": Failure(sending(text, capacity), "no", permanent=permanent)}


def known_as(text, capacity=None):
    return AppliedConfig(digest(text), capacity, None, text)


UNNAMED, ODD = "applications: [{import_path: 'a:b'}]", "applications: [7]"
STEPS = {
    "it has the config": (answering(running()), KNOWN, CONFIG, "Applied", []),
    "its application is being deleted": (answering(running("DELETING")), KNOWN, CONFIG, "Applying", [CONFIG]),
    "an application without a name": (
        answering(running(name="default")),
        known_as(UNNAMED),
        UNNAMED,
        "Applied",
        [],
    ),
    "an accepted list of anything": (answering(running()), known_as(ODD), ODD, "Applied", []),
    "an accepted config without a list": (answering(running()), known_as("a: b"), "a: b", "Applied", []),
    "the text's own capacity is no drift": (
        answering(running(target_capacity=50)),
        KNOWN,
        CONFIG,
        "Applied",
        [],
    ),
    "no config at all": (answering(running()), None, "", "NoServeConfig", []),
    "a kept one that cannot be read": (answering(running()), known_as("["), "", "NoServeConfig", []),
    "a rejected first one": (answering(running(), **refusal()), None, CONFIG, "ServeConfigRejected", []),
    "another's rejection does not count": (
        answering(running(), **refusal()),
        None,
        NEW_CONFIG,
        "Applying",
        [NEW_CONFIG],
    ),
    "a failed request is repeated": (
        answering(running(), **refusal(permanent=False)),
        None,
        CONFIG,
        "SendFailed",
        [CONFIG],
    ),
    "the pause before a repeat is over": (
        answering(ServeReport(), accepted=replace(sending(), time=at(-10))),
        KNOWN,
        CONFIG,
        "Applying",
        [CONFIG],
    ),
}


@pytest.mark.parametrize(("cluster", "known", "text", "reason", "sent"), STEPS.values(), ids=STEPS)
def test_what_is_sent(cluster, known, text, reason, sent):
    progress = apply_config(cluster, known, text, None, NOW)
    assert (progress.reason, [each.text for each in progress.actions]) == (reason, sent)


@pytest.mark.parametrize(("reported", "reason"), [(50, "Applied"), (None, "Applied"), (25, "Applying")])
def test_a_capacity_that_was_changed_by_hand_is_restored(reported, reason):
    cluster = answering(running(target_capacity=reported))
    assert apply_config(cluster, known_as(CONFIG, 50), CONFIG, 50, NOW).reason == reason


def test_a_cluster_without_applications_is_not_ready():
    empty = "applications: []"
    assert apply_config(answering(ServeReport()), known_as(empty), empty, None, NOW).waiting


def test_an_application_without_a_message_is_named_by_its_status():
    assert apply_config(answering(running("DEPLOYING")), KNOWN, CONFIG, None, NOW).waiting.endswith(
        "DEPLOYING"
    )


SENT, RESIZED = {"accepted": sending()}, known_as(CONFIG, 50)
EVENTS = {
    "a first config": (None, SENT, KNOWN, ["UpdatedServeApplications"]),
    "once": (noting(KNOWN), SENT, KNOWN, []),
    "another config": (noting(known_as(NEW_CONFIG)), SENT, KNOWN, ["UpdatedServeApplications"]),
    "another capacity": (noting(KNOWN), SENT, RESIZED, ["UpdatedServeTargetCapacity"]),
    "not what Ray merely reports": (None, {}, KNOWN, []),
    "a refused capacity": (None, refusal(capacity=50), KNOWN, ["FailedToUpdateTargetCapacity"]),
    "a refused repeat": (None, refusal(), KNOWN, ["FailedToUpdateServeApplications"]),
    "a refused edit": (
        None,
        refusal(NEW_CONFIG, capacity=50),
        KNOWN,
        ["FailedToUpdateServeApplications"],
    ),
}


@pytest.mark.parametrize(("before", "outcome", "known", "reasons"), EVENTS.values(), ids=EVENTS)
def test_what_became_of_a_request_is_announced(before, outcome, known, reasons):
    assert [each.reason for each in announce(answering(running(), **outcome), known, before)] == reasons


def test_the_event_gives_the_new_capacity():
    [event] = announce(answering(running(), **SENT), RESIZED, noting(KNOWN))
    assert event.message.endswith(" 50%")


ACCOUNTS = {
    "a whole account": (running(), True),
    "no application": (ServeReport(), False),
    "one that is being deleted": (running("DELETING"), False),
    "one without its config": (running(config=None), False),
    "one with its secrets hidden": (running(config=HELLO | {"runtime_env": "<redacted>"}), False),
}


@pytest.mark.parametrize(("report", "believed"), ACCOUNTS.values(), ids=ACCOUNTS)
def test_without_a_note_only_a_whole_account_of_rays_counts(report, believed):
    known = recall(answering(report), None)
    assert (known and json.loads(known.text)) == ({"applications": [HELLO]} if believed else None)


def test_a_note_outlasts_the_head_that_had_its_config():
    assert recall(answering(ServeReport(applied_config_id=None)), None, noting(KNOWN)).text == CONFIG


def test_a_capacity_that_the_note_missed_keeps_the_notes_text():
    report = running(target_capacity=50, applied_config_id=f"{KNOWN.digest}-50")
    known = recall(answering(report), None, noting(KNOWN))
    assert (known.text, known.capacity) == (CONFIG, 50)


@pytest.mark.parametrize("reply", [Reply(502, b""), Reply(504, b""), Reply(503, b'{"kind":"Status"}')])
def test_a_go_between_says_nothing_of_the_proxy(reply):
    with pytest.raises(ValueError, match=str(reply.code)):
        ProxyQuery(QUERY.endpoint).read(reply)


def with_head(label, serve=None, proxy=None, status=READY | {"podIP": "10.0.0.1"}, **metadata):
    pod = head(BARE.cluster, labels={keys.SERVE: label}, status=status, **metadata)
    return replace(BARE, pods=(pod,), serve=serve or NotAsked(), proxy=proxy or NotAsked())


PROBES = {
    "a head that serves": (greeter(), with_head("true"), True),
    "one with applications": (greeter(), with_head("false", Answered(running())), True),
    "not one without": (greeter(), with_head("false", Answered(ServeReport())), False),
    "nor one that has not said": (greeter(), with_head("false"), False),
    "nor one without an address": (greeter(), with_head("true", status=READY), False),
    "nor an excluded one": (greeter(excludeHeadPodFromServeSvc=True), with_head("true"), False),
    "nor none": (greeter(), BARE, False),
}


@pytest.mark.parametrize(("service", "cluster", "probed"), PROBES.values(), ids=PROBES)
def test_which_heads_are_probed(service, cluster, probed):
    assert worth_probing(service, cluster) is probed


SILENT = {"annotations": {keys.PROXY_SILENT_SINCE: "2030-01-01T00:00:00Z"}}
CLEARED, OUT = {"annotations": {keys.PROXY_SILENT_SINCE: None}}, {"labels": {keys.SERVE: "false"}}
LABELS = {
    "a head that is out needs no clock": (with_head("false", proxy=Unreachable("")), []),
    "an answer stops the clock": (with_head("true", proxy=Answered(True), **SILENT), [CLEARED]),
    "also a no": (with_head("true", proxy=Answered(False), **SILENT), [OUT | CLEARED]),
}


@pytest.mark.parametrize(("cluster", "expected"), LABELS.values(), ids=LABELS)
def test_the_clock_of_a_silent_proxy(cluster, expected):
    assert [each["metadata"] for each in patches(label_head(greeter(), cluster, NOW), "Pod")] == expected


def test_only_a_ready_pod_with_the_label_takes_requests():
    clusters = (with_head("true"), with_head("false"), with_head("true", status={"phase": "Running"}))
    assert [each.takes_requests for each in clusters] == [True, False, False]


def test_another_config_than_the_notes_is_not_taken_for_a_change_of_capacity():
    assert recall(answering(running(applied_config_id="other")), None, noting(KNOWN)).digest != KNOWN.digest


ENDPOINTS = {
    "the switch would lose the last one": ("false", "true", True),
    "the new cluster has one": ("true", "true", False),
    "neither has, so nothing is lost": ("false", "false", False),
}


@pytest.mark.parametrize(("new", "old", "waits"), ENDPOINTS.values(), ids=ENDPOINTS)
def test_a_switch_waits_for_an_endpoint_only_if_it_would_lose_one(new, old, waits):
    assert bool(lacks_endpoints(with_head(new), with_head(old))) is waits
