"""A service's status after one pass, from what the last one stored."""

from dataclasses import replace

import pytest

from rayreconcile.actions import ApplyServeConfig, Delete, Failure, Patch, WriteStatus
from rayreconcile.endpoints import Endpoint
from rayreconcile.reconcile.observation import Answered
from rayreconcile.reconcile.service import reconcile_service
from rayreconcile.reconcile.service.queries import ServeQuery, ServeReport
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.meta import find_condition
from rayreconcile_api.traffic import EndpointSlice
from rayreconcile_api.v1 import RayService
from tests.support.clusters import NOW, after, at, conditions, created, head, pond, stored, warnings
from tests.support.services import greeter, image, in_steps, shares, view

FINALIZED = {"finalizers": ["ray.io/rayservice-finalizer"]}
TIMEOUT = FINALIZED | {"annotations": {"ray.io/initializing-timeout": "90"}}
INVALID = {"rayClusterDeletionDelaySeconds": -1}
OLD, NEW = view("old"), view("new", greeter(**image("two")))
QUERY = ServeQuery(Endpoint("head:8265", "/proxy"))


def stored_as(active="", pending="", *conditions, metadata=FINALIZED, block=None, **fields):
    status = {
        "activeServiceStatus": {"rayClusterName": active} | (block or {}),
        "pendingServiceStatus": {"rayClusterName": pending},
        "conditions": list(conditions),
    }
    return greeter(status=status, metadata=metadata, **fields)


def said(kind, reason, status="False", **fields):
    return {"type": kind, "status": status, "reason": reason, "lastTransitionTime": at(-90), **fields}


def decide(service, *views, **observed):
    return reconcile_service(service, ServiceState(now=NOW, clusters=views, **observed))


def passed(service, *views, **observed):
    return after(service, decide(service, *views, **observed))


def slices(*endpoints, service="greeter-serve-svc"):
    metadata = {"name": "slice", "labels": {"kubernetes.io/service-name": service}}
    return {
        "endpoint_slices": (
            stored(EndpointSlice, {"metadata": metadata, "endpoints": list(endpoints) or None}),
        )
    }


def asking(cluster):
    return replace(cluster, pods=(head(cluster.cluster),), query=QUERY)


ENDPOINT = {"targetRef": {"uid": "a"}, "conditions": {"ready": True}}
STARTED, WAS_INVALID = said("Ready", "Initializing"), said("Ready", "ValidationFailed")
READINESS = {
    "a first start": (stored_as("", "old"), {}, "Initializing"),
    "an empty slice": (stored_as("", "old"), slices(), "Initializing"),
    "another Service's endpoints": (stored_as("", "old"), slices(ENDPOINT, service="b"), "Initializing"),
    "a backend's count only in steps": (
        stored_as("old"),
        slices(ENDPOINT, service="old-serve-svc"),
        "Initializing",
    ),
    "a repaired service that had served": (stored_as("old", "", WAS_INVALID), {}, "ZeroServeEndpoints"),
    "one that had not": (stored_as("", "old", WAS_INVALID), {}, "Initializing"),
    "an active cluster alone has not served": (stored_as("old", "", STARTED), {}, "Initializing"),
    "the time is up": (stored_as("", "old", STARTED, metadata=TIMEOUT), {}, "InitializingTimeout"),
    "an endpoint outranks it": (
        stored_as("old", "", STARTED, metadata=TIMEOUT),
        slices(ENDPOINT),
        "NonZeroServeEndpoints",
    ),
    "so does a queue": (
        stored_as("", "old", STARTED, metadata=TIMEOUT, cluster={"suspend": True}),
        {},
        "RayClusterSuspended",
    ),
    "a start without a time has no end": (
        stored_as("", "old", STARTED | {"lastTransitionTime": None}, metadata=TIMEOUT),
        {},
        "Initializing",
    ),
}


@pytest.mark.parametrize(("service", "observed", "reason"), READINESS.values(), ids=READINESS)
def test_the_reason_of_ready(service, observed, reason):
    status = passed(service, OLD, **observed).status
    assert find_condition(status.conditions, "Ready").reason == reason
    assert status.service_status == ("Running" if reason == "NonZeroServeEndpoints" else "")


UPGRADES = {
    "a first cluster": (stored_as("", "old"), ("False", "Initializing")),
    "still the first": (
        stored_as("", "old", said("UpgradeInProgress", "Initializing")),
        ("False", "Initializing"),
    ),
    "one cluster": (stored_as("old"), ("False", "NoPendingCluster")),
    "a second is named": (stored_as("old", **image("two")), ("True", "BothActivePendingClustersExist")),
    "the active one is lost": (
        stored_as("lost", "old", said("UpgradeInProgress", "NoPendingCluster")),
        ("Unknown", "NoActiveCluster"),
    ),
}


@pytest.mark.parametrize(("service", "expected"), UPGRADES.values(), ids=UPGRADES)
def test_whether_an_upgrade_is_in_progress(service, expected):
    found = conditions(passed(service, OLD))["UpgradeInProgress"]
    assert (found.status, found.reason) == expected


def test_an_upgrade_under_an_invalid_spec_says_that_it_waits_for_that():
    found = conditions(passed(stored_as("old", "new", **image("two"), **INVALID), OLD, NEW))
    assert found["UpgradeInProgress"].message.endswith("not valid")
    assert set(found) == {"Ready", "UpgradeInProgress", "Reconciling", "Stalled"}


def refused(action):
    return {"failures": (Failure(action, "denied", 403),)}


ROLLING_BACK = said("RollbackInProgress", "DesiredClusterSpecChanged", "True")
STEPPED = view("old", greeter(**in_steps())), view("new", greeter(**merged(in_steps(), image("two"))))
APPLIED = {
    "the cluster fits": (stored_as("old"), [OLD], {}, "Applied"),
    "but is not yet active": (stored_as("", "old"), [OLD], {}, "AwaitingCluster"),
    "it is yet to be made": (stored_as(), [], {}, "AwaitingCluster"),
    "upgrades are off and none is needed": (
        stored_as("old", upgradeStrategy={"type": "None"}),
        [OLD],
        {},
        "Applied",
    ),
    "a third spec waits for the rollback": (
        stored_as("old", "new", ROLLING_BACK, **merged(in_steps(), image("three"))),
        STEPPED,
        {},
        "AwaitingCluster",
    ),
    "a refused write": (stored_as("old"), [OLD], refused(Delete(OLD.cluster.ref)), "WriteFailed"),
    "other than of the status": (
        stored_as("old"),
        [OLD],
        refused(WriteStatus(greeter().ref, {}, resource_version="1")),
        "Applied",
    ),
    "a backend's name is taken": (
        stored_as("old", **in_steps()),
        STEPPED[:1],
        {
            "services": (
                stored(
                    Service, {"metadata": {"name": "old-serve-svc", "ownerReferences": [pond().as_owner()]}}
                ),
            )
        },
        "CannotRoute",
    ),
}


@pytest.mark.parametrize(("service", "views", "observed", "reason"), APPLIED.values(), ids=APPLIED)
def test_whether_the_spec_is_applied(service, views, observed, reason):
    assert conditions(passed(service, *views, **observed))["SpecApplied"].reason == reason


def had_config(generation):
    return said("ServeConfigApplied", "Applied", "True", observedGeneration=generation)


CONFIGS = {
    "no cluster yet": (stored_as(), [], "AwaitingCluster"),
    "nor one for this spec": (
        stored_as("old", "new", ROLLING_BACK, **merged(in_steps(), image("three"))),
        STEPPED,
        "AwaitingCluster",
    ),
    "Ray has yet to answer": (stored_as("old"), [asking(OLD)], "Applying"),
    "which changes no verdict": (stored_as("old", "", had_config(1)), [asking(OLD)], "Applied"),
    "unless that was on an earlier spec": (stored_as("old", "", had_config(0)), [asking(OLD)], "Applying"),
    "a lost head does": (stored_as("old", "", had_config(1)), [OLD], "HeadNotReady"),
}


@pytest.mark.parametrize(("service", "views", "reason"), CONFIGS.values(), ids=CONFIGS)
def test_whether_the_config_is_applied(service, views, reason):
    assert conditions(passed(service, *views))["ServeConfigApplied"].reason == reason


CAUSES = {
    "a cluster that is named": (stored_as("", "next"), [], {}, "next is being created"),
    "a refusal comes first": (stored_as("", "next"), [], refused(Delete(OLD.cluster.ref)), "denied"),
    "its head": (stored_as("", "old"), [OLD], {}, "is not ready"),
    "the config, once nothing else can help": (stored_as("", "old", serveConfigV2=""), [OLD], {}, "is empty"),
    "but not before": (stored_as("", "old", serveConfigV2=""), [asking(OLD)], {}, "yet to answer"),
    "an answer on its way is no news": (
        stored_as("", "old", STARTED | {"message": "before"}),
        [asking(OLD)],
        {},
        "before",
    ),
    "anything else is": (stored_as("", "old", STARTED | {"message": "before"}), [OLD], {}, "is not ready"),
    "in steps too": (stored_as("", "old", **in_steps()), STEPPED[:1], {}, "is not ready"),
}


@pytest.mark.parametrize(("service", "views", "observed", "ending"), CAUSES.values(), ids=CAUSES)
def test_ready_says_what_is_awaited(service, views, observed, ending):
    assert conditions(passed(service, *views, **observed))["Ready"].message.endswith(ending)


HEALTH = {"applicationStatuses": {"hello": {"status": "RUNNING"}}}


@pytest.mark.parametrize(("cluster", "kept"), [(asking(OLD), True), (OLD, False)], ids=["asking", "no head"])
def test_health_is_kept_only_while_an_answer_is_on_its_way(cluster, kept):
    block = passed(stored_as("old", block=HEALTH), cluster).status.to_wire()["activeServiceStatus"]
    assert block == {"rayClusterName": "old"} | (HEALTH if kept else {})


def test_health_has_no_blank_fields():
    report = ServeReport(applications={"hello": {"status": "RUNNING"}})
    status = passed(stored_as("old"), replace(asking(OLD), serve=Answered(report))).status
    assert status.to_wire()["activeServiceStatus"]["applicationStatuses"] == HEALTH["applicationStatuses"]


def test_a_first_cluster_in_steps_has_all_capacity_and_no_requests_yet():
    status = passed(stored_as("", "old", **in_steps()), STEPPED[0]).status
    assert status.to_wire()["pendingServiceStatus"] == {"rayClusterName": "old", "targetCapacity": 100}


def test_a_first_cluster_in_steps_starts_at_its_stated_size_and_a_later_one_does_not():
    first = decide(stored_as("", "next", **in_steps()))
    later = decide(stored_as("old", "next", **merged(in_steps(), image("two"))), STEPPED[0])
    at_once = decide(stored_as("old", "next", **image("two")), OLD)
    groups = (
        created(each, "RayCluster")[0]["spec"]["workerGroupSpecs"][0] for each in (first, later, at_once)
    )
    assert [each.get("replicas") for each in groups] == [2, None, 2]


@pytest.mark.parametrize(("views", "expected"), [(STEPPED, []), (STEPPED[1:], ["RollbackImpossible"])])
def test_only_a_rollback_without_its_cluster_is_impossible(views, expected):
    assert warnings(decide(stored_as("old", "new", ROLLING_BACK, **in_steps()), *views)) == expected


def test_a_first_start_is_no_failed_rollback():
    assert warnings(decide(stored_as("", "old"), OLD)) == []


def test_an_invalid_spec_sends_no_config():
    actions = decide(stored_as("old", **INVALID), replace(asking(OLD), serve=Answered(ServeReport())))
    assert not [each for each in actions if isinstance(each, ApplyServeConfig)]


SETTLED = passed(stored_as("old"), OLD, **slices(ENDPOINT))
WRITES = {
    "a count can wait": (OLD, slices(ENDPOINT, ENDPOINT | {"targetRef": {"uid": "b"}}), True),
    "so can a verdict on the spec": (OLD, slices(ENDPOINT) | refused(Delete(OLD.cluster.ref)), True),
    "readiness cannot": (OLD, {}, False),
}


@pytest.mark.parametrize(("cluster", "observed", "routine"), WRITES.values(), ids=WRITES)
def test_which_writes_are_routine(cluster, observed, routine):
    writes = (each for each in decide(SETTLED, cluster, **observed) if isinstance(each, WriteStatus))
    assert [each.routine for each in writes] == [routine]


def test_admission_by_a_queue_is_written_at_once_and_starts_the_clock():
    queued = passed(stored_as("", "old", cluster={"suspend": True}), OLD)
    admitted = greeter(status=queued.status.to_wire(), metadata=FINALIZED)
    actions = reconcile_service(admitted, ServiceState(now=at(60), clusters=(OLD,)))
    assert [each.routine for each in actions if isinstance(each, WriteStatus)] == [False]
    assert conditions(after(admitted, actions))["Ready"].last_transition_time == at(60)


@pytest.mark.parametrize(("share", "moved"), [(100, -60), (75, 0)])
def test_the_time_of_the_last_step_moves_only_with_the_share(share, moved):
    block = {"trafficRoutedPercent": share, "lastTrafficMigratedTime": at(-60)}
    status = passed(stored_as("old", block=block, **in_steps()), STEPPED[0]).status
    assert status.active_service_status.last_traffic_migrated_time == at(moved)


def test_a_valid_upgrade_names_what_it_waits_for():
    found = conditions(passed(stored_as("old", "new", **image("two")), OLD, NEW))
    assert found["UpgradeInProgress"].message.endswith("new is not ready")


def test_an_answer_on_its_way_does_not_hide_lost_endpoints():
    was_ready = said("Ready", "NonZeroServeEndpoints", "True")
    assert conditions(passed(stored_as("old", "", was_ready), asking(OLD)))["Ready"].status == "False"


def test_before_there_is_a_route_the_share_in_the_status_counts():
    service = stored_as("old", "new", **merged(in_steps(), image("two")))
    assert shares(passed(service, *STEPPED).status.to_wire()) == (100, 0, 0)
    part_way = merged(service.to_wire(), {"status": {"pendingServiceStatus": {"trafficRoutedPercent": 25}}})
    assert shares(passed(RayService.model_validate(part_way), *STEPPED).status.to_wire())[2] == 25


def test_without_a_note_the_capacity_in_the_status_counts():
    service = stored_as("old", "new", block={"targetCapacity": 50}, **merged(in_steps(), image("two")))
    assert passed(service, *STEPPED).status.active_service_status.target_capacity == 50


def test_a_first_cluster_in_steps_gets_the_head_service_only_once_it_serves():
    made = created(decide(stored_as("", "old", **in_steps()), STEPPED[0]), "Service")
    assert [each["metadata"]["name"] for each in made] == ["old-serve-svc"]


@pytest.mark.parametrize(("views", "generation"), [((), 1), ((OLD,), 0)], ids=["new", "taken over"])
def test_a_refused_finalizer_marks_the_spec_as_seen_only_if_no_cluster_awaits_takeover(views, generation):
    service = greeter()
    status = passed(service, *views, **refused(Patch(service.ref, {}))).status
    assert (status.observed_generation, status.conditions[0].reason) == (generation, "WriteFailed")
