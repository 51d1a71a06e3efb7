import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod.revision import revision
from rayreconcile.reconcile.fingerprint import fingerprint
from rayreconcile.reconcile.settings import Settings
from tests.support.clusters import (
    after,
    conditions,
    decide,
    group,
    head,
    patches,
    pod_changes,
    pond,
    template,
    worker,
)

RECREATE = {"upgradeStrategy": {"type": "Recreate"}}
PODS = (head(), worker("a"), worker("b", 1))
NEW_IMAGE = group(template=template(image="ray:two"))
CPU = {"requests": {"cpu": "1"}}

EDITS = {
    "an image": (pond(NEW_IMAGE, **RECREATE), True),
    "a start parameter": (pond(group(rayStartParams={"num-cpus": "3"}), **RECREATE), True),
    "rayVersion": (pond(rayVersion="2.53.0", **RECREATE), True),
    "autoscaling": (pond(enableInTreeAutoscaling=True, **RECREATE), True),
    "auth": (pond(authOptions={"mode": "token"}, **RECREATE), True),
    "an image, without the strategy": (pond(NEW_IMAGE), False),
    "bounds": (pond(group(minReplicas=1, maxReplicas=9), **RECREATE), False),
    "a new group": (pond(group(), group("spare", replicas=0), **RECREATE), False),
    "suspend: false": (pond(group(suspend=False), suspend=False, **RECREATE), False),
    "the Service and Ingress": (
        pond(head={"serviceType": "NodePort", "enableIngress": True}, **RECREATE),
        False,
    ),
    "tolerations": (
        pond(group(template=template({"tolerations": [{"key": "k"}]}, resources=CPU)), **RECREATE),
        False,
    ),
    "spelling": (pond(group(template=template(resources={"requests": {"cpu": "1000m"}})), **RECREATE), False),
}


@pytest.mark.parametrize(("cluster", "restarts"), EDITS.values(), ids=EDITS)
def test_which_edits_restart_the_cluster(cluster, restarts):
    assert sorted(pod_changes(decide(cluster, *PODS))) == (["-a", "-b", "-head"] if restarts else [])


def test_the_operators_configuration_restarts_nothing():
    settings = Settings(default_pod_labels={"team": "a"}, login_shell=True)
    assert pod_changes(decide(pond(**RECREATE), *PODS, settings=settings)) == []


def test_the_pods_that_cause_a_restart_go_last():
    cluster = pond(head={"template": template(image="ray:two")}, **RECREATE)
    assert pod_changes(decide(cluster, *PODS)) == ["-a", "-b", "-head"]


def test_switching_recreate_on_applies_no_old_edit_but_the_next():
    notes = {"annotations": after(pond(NEW_IMAGE), decide(pond(NEW_IMAGE), *PODS)).annotations}
    switched = pond(NEW_IMAGE, metadata=notes, **RECREATE)
    assert pod_changes(decide(switched, *PODS)) == []
    assert after(switched, decide(switched, *PODS)).annotations == notes["annotations"]
    newer = pond(group(template=template(image="ray:three")), metadata=notes, **RECREATE)
    assert pod_changes(decide(newer, *PODS)) == ["-head", "-a", "-b"]


def test_kuberays_pods_are_stamped_and_kept():
    theirs = {keys.REVISION: None, keys.RECREATE_HASH: "THEIRS", keys.OPERATOR_VERSION: "v1.7.0"}
    pods = (head(annotations=theirs), worker("a", annotations={keys.REVISION: None}), worker("b", 1))
    actions = decide(pond(**RECREATE), *pods)
    assert pod_changes(actions) == []
    for_worker, for_head = (each["metadata"]["annotations"] for each in patches(actions, "Pod"))
    assert for_head.pop(keys.KEPT_AUTH_MODE) == "none"
    assert for_head.items() <= PODS[0].annotations.items()
    assert for_head[keys.OPERATOR_VERSION] != "v1.7.0"
    assert for_worker == {keys.REVISION: PODS[1].annotations[keys.REVISION]}


def test_edits_that_kuberay_took_as_they_were_restart_nothing_on_our_return():
    restamped = head(annotations={keys.RECREATE_HASH: "THEIRS", keys.OPERATOR_VERSION: "v1.7.0"})
    cluster = pond(authOptions={"mode": "token"}, **RECREATE)
    actions = decide(cluster, restamped, *PODS[1:])
    assert pod_changes(actions) == []
    current = [pod.annotations[keys.REVISION] for pod in (*[worker("a", 0, cluster)] * 2, head(cluster))]
    assert [each["metadata"]["annotations"][keys.REVISION] for each in patches(actions, "Pod")] == current


def test_stored_revisions_keep_their_meaning():
    """A change of these values would restart every cluster that uses Recreate."""
    cluster = pond(
        enableInTreeAutoscaling=True,
        autoscalerOptions={"version": "v2", "image": "scaler"},
        authOptions={"mode": "token"},
        gcsFaultToleranceOptions={"redisAddress": "redis:6379"},
    )
    groups = (cluster.spec.head_group_spec, *cluster.spec.worker_group_specs)
    assert [revision(cluster, each) for each in groups] == ["7f42559bc567ee51808f", "5fd07275095949e19339"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, True),
        ({"limits": {"memory": "1024Mi", "cpu": 0.5}}, {"limits": {"memory": "1Gi", "cpu": "500m"}}, True),
        ({"ports": [{"containerPort": 1, "protocol": "TCP"}]}, {"ports": [{"containerPort": 1}]}, True),
        ({"metadata": {}, "resources": {}, "env": [], "readOnly": False}, {}, True),
        ({"containers": [1], "restartPolicy": "Always"}, {"containers": [1]}, True),
        ({"name": "sidecar", "restartPolicy": "Always"}, {"name": "sidecar"}, False),
        ({"runAsUser": 0}, {}, False),
        ({"allowPrivilegeEscalation": False}, {}, False),
        ({"labels": {"a": ""}}, {}, False),
        ({"namespaceSelector": {}}, {}, False),
        ({"args": ["a", "b"]}, {"args": ["b", "a"]}, False),
    ],
)
def test_fingerprint(one, other, same):
    assert (fingerprint(one) == fingerprint(other)) is same


def test_the_strategy_none_restarts_nothing():
    assert pod_changes(decide(pond(NEW_IMAGE, upgradeStrategy={"type": "None"}), *PODS)) == []


def test_an_edit_leaves_the_stamps_of_running_pods_as_they_are():
    assert patches(decide(pond(NEW_IMAGE), *PODS), "Pod") == []


def test_a_stamp_is_written_once_and_not_on_a_pod_of_a_removed_group():
    bare = worker("a", annotations={keys.AUTH_MODE: None})
    removed = worker("b", cluster=pond(group("gone")), annotations={keys.REVISION: None})
    assert patches(decide(pond(), head(), bare, removed), "Pod") == []


def test_an_invalid_spec_still_shows_which_pods_predate_it():
    cluster = pond(NEW_IMAGE, group("headgroup"))
    assert conditions(after(cluster, decide(cluster, *PODS)))["PodsUpToDate"].status == "False"


def with_options(autoscaler=None, storage=None):
    options = {"backend": "rocksdb", "storage": {"size": "1Gi"} | (storage or {})}
    return pond(
        enableInTreeAutoscaling=True, autoscalerOptions=autoscaler or {}, gcsFaultToleranceOptions=options
    )


OPTIONS = {
    "the idle timeout": (with_options({"idleTimeoutSeconds": 5}), False),
    "the upscaling mode": (with_options({"upscalingMode": "Conservative"}), False),
    "the autoscaler's image": (with_options({"image": "scaler"}), True),
    "the size of the claim": (with_options(storage={"size": "2Gi"}), False),
    "the folder in the claim": (with_options(storage={"subPath": "other"}), True),
}


@pytest.mark.parametrize(("edited", "outdates"), OPTIONS.values(), ids=OPTIONS)
def test_only_options_that_shape_the_head_pod_outdate_it(edited, outdates):
    before, now = (revision(each, each.spec.head_group_spec) for each in (with_options(), edited))
    assert (before != now) is outdates
