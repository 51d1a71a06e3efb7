"""The roles of a service's clusters, the edits that reach them, and their end, each in one step."""

from dataclasses import replace

import pytest

from rayreconcile.actions import Delete, Patch, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.service.clusters.edits import overridden, update_cluster
from rayreconcile.reconcile.service.clusters.retirement import finalize, retire
from rayreconcile.reconcile.service.clusters.revisions import Relation, fits, relation
from rayreconcile.reconcile.service.clusters.roles import Roles, next_roles, stored_roles
from rayreconcile.reconcile.service.clusters.takeover import take_over
from rayreconcile.reconcile.service.notes import noted
from rayreconcile.reconcile.service.state import ClusterView, ServiceState
from rayreconcile.reconcile.service.traffic.services import serve_service
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.v1 import RayCluster
from tests.support.clusters import NOW, after, at, group, patches, pond, stored, template
from tests.support.services import greeter, image, in_steps, view

FIRST, SECOND, THIRD = greeter(), greeter(**image("two")), greeter(**image("three"))
OLD, NEW = view("old"), view("new", SECOND)
SUSPENDED, GOING = {"spec": {"suspend": True}}, {"metadata": {"deletionTimestamp": at(0)}}
NEVER = {"upgradeStrategy": {"type": "None"}}


def stepping(tag, *groups):
    return greeter(*groups, **merged(in_steps(), image(tag)))


def seeing(*views):
    return ServiceState(now=NOW, clusters=views)


def summary(roles):
    pending = roles.pending.name if roles.pending else roles.awaited and "to be made"
    return roles.active_name, pending, roles.rolling_back


STEPPED = Roles(view("old", stepping("one")), view("new", stepping("two")))
APPENDED = stepping("one", group(), group("b"))
NEXT = {
    "a suspended cluster is replaced under any strategy": (
        greeter(**image("two"), **NEVER),
        Roles(view(**SUSPENDED)),
        ("", "to be made", False),
    ),
    "but not if it fits": (FIRST, Roles(view(**SUSPENDED)), ("old", "", False)),
    "nor while the queue holds the service": (
        greeter(cluster={"suspend": True}, **image("two")),
        Roles(view(**SUSPENDED)),
        ("old", "", False),
    ),
    "nor is a pending one then": (
        greeter(cluster={"suspend": True}),
        Roles(pending=NEW),
        ("", "new", False),
    ),
    "a queued service gets its first cluster": (
        greeter(cluster={"suspend": True}),
        Roles(),
        ("", "to be made", False),
    ),
    "a suspended pending cluster has nothing to roll back": (
        stepping("one"),
        replace(STEPPED, pending=view("new", stepping("two"), **SUSPENDED)),
        ("old", "", False),
    ),
    "a spec that both clusters have starts no rollback": (
        stepping("one"),
        replace(STEPPED, pending=view("new", stepping("one"))),
        ("old", "new", False),
    ),
    "and ends none": (
        stepping("one"),
        replace(STEPPED, pending=view("new", stepping("one")), rolling_back=True),
        ("old", "new", True),
    ),
    "without upgrades an outdated pending cluster stays": (
        greeter(**image("three"), **NEVER),
        Roles(OLD, NEW),
        ("old", "new", False),
    ),
}


@pytest.mark.parametrize(("service", "roles", "expected"), NEXT.values(), ids=NEXT)
def test_how_the_spec_changes_the_roles(service, roles, expected):
    assert summary(next_roles(service, roles, seeing(*roles.clusters), DEFAULTS)) == expected


def named(active="", pending="", **fields):
    blocks = {
        "activeServiceStatus": {"rayClusterName": active},
        "pendingServiceStatus": {"rayClusterName": pending},
    }
    return blocks | fields


ORPHAN = {"ownerReferences": None}
HOLDERS = {
    "its own": ({}, True),
    "not while it is being deleted": (GOING["metadata"], False),
    "a restored one": (ORPHAN, True),
    "not without the labels": (ORPHAN | {"labels": None}, False),
    "nor without the hash": (ORPHAN | {"annotations": None}, False),
    "nor another's": ({"ownerReferences": [pond().as_owner()]}, False),
}


@pytest.mark.parametrize(("metadata", "usable"), HOLDERS.values(), ids=HOLDERS)
def test_which_cluster_can_hold_a_role(metadata, usable):
    cluster = RayCluster.model_validate(merged(OLD.cluster.to_wire(), {"metadata": metadata}))
    roles = stored_roles(greeter(status=named(pending="old")), seeing(ClusterView(cluster)))
    assert roles.pending_name == ("old" if usable else "")


@pytest.mark.parametrize(("age", "pending"), [(9, "other"), (10, "other"), (11, "")])
def test_after_a_restore_a_cluster_older_than_the_serving_one_is_not_pending(age, pending):
    views = [view(name, metadata={"creationTimestamp": at(-n)}) for name, n in (("old", 10), ("other", age))]
    front = stored(Service, serve_service(FIRST, views[0].cluster))
    assert summary(stored_roles(FIRST, replace(seeing(*views), services=(front,)))) == ("old", pending, False)


@pytest.mark.parametrize("count", ["", "x", "9" * 5000])
def test_a_damaged_count_of_groups_gives_way_to_the_clusters_own(count):
    cluster = view(metadata={"annotations": {keys.GROUP_COUNT: count}}).cluster
    assert relation(greeter(group(), group("b")).spec.ray_cluster_config, cluster) is Relation.APPENDED


def test_a_group_that_others_added_does_not_hide_an_appended_one():
    cluster = view(spec={"workerGroupSpecs": [group(), group("theirs")]}).cluster
    assert relation(greeter(group(), group("b")).spec.ray_cluster_config, cluster) is Relation.APPENDED


def test_empty_options_that_switch_something_on_need_a_new_cluster():
    assert not fits(greeter(cluster={"authOptions": {}}).spec.ray_cluster_config, OLD.cluster)


def paths(service, cluster, only_suspension=False):
    changes = patches(update_cluster(service, cluster.cluster, only_suspension=only_suspension), "RayCluster")
    return [each["path"] for patch in changes for each in patch if each["path"] != "/metadata/annotations"]


TOLERATING = {"head": {"template": template({"tolerations": [{"operator": "Exists"}]})}}
AUTOSCALED = {"enableInTreeAutoscaling": True}
EDITS = {
    "the head's tolerations": (
        greeter(cluster=TOLERATING),
        OLD,
        ["/spec/headGroupSpec/template/spec/tolerations"],
    ),
    "only the bound that changed": (
        greeter(group(maxReplicas=9)),
        OLD,
        ["/spec/workerGroupSpecs/0/maxReplicas"],
    ),
    "a size that is no longer stated stays": (greeter(group(replicas=None)), OLD, []),
    "so does an autoscaler's": (
        greeter(group(replicas=3), cluster=AUTOSCALED),
        view(service=greeter(cluster=AUTOSCALED)),
        [],
    ),
    "an appended group": (greeter(group(), group("b")), OLD, ["/spec/workerGroupSpecs/-"]),
    "brings the service's labels": (
        greeter(group(), group("b"), metadata={"labels": {"a": "b"}}),
        OLD,
        ["/spec/workerGroupSpecs/-", "/metadata/labels"],
    ),
    "without its note, a cluster gets what differs": (
        greeter(group(replicas=3)),
        view(metadata={"annotations": {keys.PASSED_ON: "[]"}}),
        ["/spec/workerGroupSpecs/0/replicas"],
    ),
}


@pytest.mark.parametrize(("service", "cluster", "expected"), EDITS.values(), ids=EDITS)
def test_what_is_passed_on_in_place(service, cluster, expected):
    assert paths(service, cluster) == expected


def test_a_cluster_on_its_way_out_gets_only_the_suspension():
    edited = greeter(group(maxReplicas=9), group("b"), cluster={"suspend": True})
    assert paths(edited, OLD, only_suspension=True) == ["/spec/suspend"]


@pytest.mark.parametrize(
    ("edited", "subject"), [(group(replicas=3), "RayCluster"), (group(replicas=None), "")]
)
def test_a_note_alone_is_no_event(edited, subject):
    assert [each.subject for each in update_cluster(greeter(edited), OLD.cluster, only_suspension=False)] == [
        subject
    ]


GATED = group(template=template({"schedulingGates": [{"name": "a"}]}))
OVERRIDES = {
    "a size": (FIRST, group(replicas=3), ["replicas/small"]),
    "not an autoscaler's": (greeter(cluster=AUTOSCALED), group(replicas=3), []),
    "nor one that was left open": (greeter(group(replicas=None)), group(replicas=3), []),
    "nor Kueue's gates": (FIRST, GATED, []),
}


@pytest.mark.parametrize(("service", "live", "expected"), OVERRIDES.values(), ids=OVERRIDES)
def test_which_of_the_clusters_own_values_are_reported(service, live, expected):
    cluster = view(service=service, spec={"workerGroupSpecs": [live]}).cluster
    assert overridden(service.spec.ray_cluster_config, cluster) == expected


def test_without_a_note_nothing_counts_as_overridden():
    cluster = view(metadata={"annotations": {keys.PASSED_ON: "?"}}, **SUSPENDED).cluster
    assert overridden(FIRST.spec.ray_cluster_config, cluster) == []


def due(text):
    return view(metadata={"annotations": {keys.DELETE_AFTER: text}})


ENDS = {
    "the delay begins": (FIRST, OLD, [Patch]),
    "it lasts": (FIRST, due("2030-01-01T00:00:01Z"), [WakeAt]),
    "it ends": (FIRST, due("2030-01-01T00:00:00Z"), [Delete]),
    "a time without a zone is none": (FIRST, due("2030-01-01T00:00:00"), [Patch]),
    "a cluster that is going needs none": (FIRST, view(**GOING), []),
    "an eviction skips it": (greeter(cluster={"suspend": True}), OLD, [Delete]),
    "and deletes once": (greeter(cluster={"suspend": True}), view(**GOING), []),
}


@pytest.mark.parametrize(("service", "spare", "expected"), ENDS.values(), ids=ENDS)
def test_the_end_of_a_cluster_without_a_role(service, spare, expected):
    assert [type(each) for each in retire(service, seeing(spare), roles=())] == expected


def test_the_finalizer_stays_until_the_last_cluster_is_gone():
    service = greeter(metadata={"finalizers": ["ray.io/rayservice-finalizer"]})
    assert finalize(service, seeing(view(**GOING))) == []


def judged(reason="NonZeroServeEndpoints", **fields):
    conditions = [{"type": "Ready", "status": "False", "reason": reason}]
    return greeter(status=named("old", observedGeneration=1, conditions=conditions), **image("two"), **fields)


KUBERAYS = ClusterView(
    RayCluster.model_validate(merged(OLD.cluster.to_wire(), {"metadata": {"annotations": None}}))
)
WORDS = {
    "it has judged this spec": (judged(), False, True),
    "but found it invalid": (judged("ValidationFailed"), False, False),
    "or was rolling back": (judged(), True, False),
    "or could not upgrade": (judged(**NEVER), False, False),
}


@pytest.mark.parametrize(("service", "rolling_back", "believed"), WORDS.values(), ids=WORDS)
def test_when_kuberays_cluster_is_taken_to_match_the_spec(service, rolling_back, believed):
    actions = take_over(service, Roles(KUBERAYS, rolling_back=rolling_back), DEFAULTS)
    assert fits(service.spec.ray_cluster_config, after(KUBERAYS.cluster, actions)) is believed


def test_a_restore_gives_no_role_to_a_retired_cluster():
    assert summary(stored_roles(FIRST, seeing(due("2030-01-01T00:00:01Z")))) == ("", "", False)


def test_after_a_restore_a_cluster_without_an_age_is_still_found():
    assert summary(stored_roles(FIRST, seeing(OLD))) == ("", "old", False)


def test_a_note_that_is_no_mapping_counts_as_none():
    assert noted(view(metadata={"annotations": {keys.PASSED_ON: "[1]"}}).cluster, keys.PASSED_ON) is None


def test_a_cluster_with_a_role_is_not_retired():
    assert retire(FIRST, seeing(OLD), roles={"old"}) == []
