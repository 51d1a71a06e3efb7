import pytest

from rayreconcile.actions import Create, Delete, Failure, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.head_claim import no_further_head
from rayreconcile_api.kubernetes import Pod, Service
from tests.support.clusters import after, at, decide, ended, group, head, pod_changes, pond, wakes


def cluster(claim=None, mode="SidecarMode"):
    annotations = {keys.NO_HEAD_RESTART: "true"} | ({keys.HEAD_CLAIM: claim} if claim else {})
    metadata = {"annotations": annotations, "labels": {"ray.io/job-submission-mode": mode}}
    return pond(group(replicas=0), metadata=metadata)


CLAIMED = cluster("head")
WAITING = {"containerStatuses": [{"name": "ray", "state": {"waiting": {"reason": "PodInitializing"}}}]}
BLOCKED = ended("fetch", init=True) | WAITING
CREATE = Create(Pod.resource, {"metadata": {"name": "head", "namespace": "default"}}, subject="HeadPod")

FATES = {
    "a live head keeps its claim": ([head()], [], False),
    "one that vanished": ([], [], True),
    "one that is being deleted": ([head(status=WAITING, ends_in=-1)], [], True),
    "one that ran and failed": ([head(status=ended())], ["-head"], False),
    "one on a lost node": ([head(status=WAITING | {"phase": "Failed"})], ["-head"], False),
    "one whose init sidecar was killed": ([head(status=BLOCKED | ended())], ["-head"], False),
    "one whose init container failed": ([head(status=BLOCKED)], ["-head", "+headgroup"], False),
    "even if it is being deleted": ([head(status=BLOCKED, ends_in=30)], ["+headgroup"], False),
    "an earlier head proves nothing": ([head(name="old", status=BLOCKED, ends_in=30)], [], True),
}


@pytest.mark.parametrize(("heads", "changes", "pinned"), FATES.values(), ids=FATES)
def test_only_a_head_that_never_started_is_replaced(heads, changes, pinned):
    actions = decide(CLAIMED, *heads)
    assert (pod_changes(actions), keys.HEAD_PINNED in after(CLAIMED, actions).annotations) == (
        changes,
        pinned,
    )


def test_the_claim_comes_just_before_the_create_and_its_failure_stops_that():
    *_, claim, create = decide(cluster())
    assert claim == Patch(CLAIMED.ref, {"metadata": {"annotations": {keys.HEAD_CLAIM: create.target.name}}})


def test_a_head_that_kuberay_made_is_claimed():
    assert after(cluster(), decide(cluster(), head())).annotations[keys.HEAD_CLAIM] == "head"


def test_other_clusters_claim_nothing():
    other = cluster(mode="HTTPMode")
    assert keys.HEAD_CLAIM not in after(other, decide(other)).annotations


@pytest.mark.parametrize("code", [403, 500])
def test_a_refused_head_is_tried_again_after_a_pause_even_across_a_restart(code):
    actions = decide(CLAIMED, failures=(Failure(CREATE, "no quota", code),))
    assert (pod_changes(actions), wakes(actions)) == ([], [10])
    released = after(CLAIMED, actions)
    assert pod_changes(decide(released, now=at(9))) == []
    assert pod_changes(decide(released, now=at(10))) == ["+headgroup"]


def test_a_create_without_an_answer_may_have_made_a_head():
    assert pod_changes(decide(CLAIMED, failures=(Failure(CREATE, "no reply"),))) == []


@pytest.mark.parametrize("claim", ["head", None])
def test_a_failed_claim_or_release_costs_no_attempt(claim):
    patch = Patch(CLAIMED.ref, {"metadata": {"annotations": {keys.HEAD_CLAIM: claim}}})
    assert pod_changes(decide(CLAIMED, failures=(Failure(patch, "no reply"),))) == ["+headgroup"]


def named(kind, name):
    return Create(kind.resource, {"metadata": {"name": name, "namespace": "default"}})


NO_PROOF = {
    "a create without an answer": Failure(CREATE, "no reply"),
    "a refused worker": Failure(named(Pod, "worker"), "no", 403),
    "a refused Service of the head's name": Failure(named(Service, "head"), "no", 403),
    "a refused delete": Failure(Delete(head().ref), "no", 403),
    "a refused edit of the spec": Failure(Patch(CLAIMED.ref, []), "no", 403),
}


@pytest.mark.parametrize("failure", NO_PROOF.values(), ids=NO_PROOF)
def test_other_failures_do_not_prove_that_the_head_never_started(failure):
    noted = after(CLAIMED, decide(CLAIMED, failures=(failure,))).annotations
    assert (noted[keys.HEAD_CLAIM], noted[keys.HEAD_PINNED]) == ("head", "true")


def test_a_pinned_cluster_gets_no_head_whatever_is_seen_later():
    pinned = after(CLAIMED, decide(CLAIMED))
    actions = decide(pinned, head(status=BLOCKED, ends_in=30))
    assert no_further_head(pinned)
    assert (pod_changes(actions), after(pinned, actions).annotations) == ([], pinned.annotations)


def test_a_head_of_kuberays_that_never_started_is_replaced():
    assert pod_changes(decide(cluster(), head(status=BLOCKED))) == ["-head", "+headgroup"]


def test_the_label_alone_claims_nothing():
    labelled = pond(metadata={"labels": {"ray.io/job-submission-mode": "SidecarMode"}})
    assert keys.HEAD_CLAIM not in after(labelled, decide(labelled)).annotations


def test_a_head_that_exists_after_all_has_not_failed():
    actions = decide(CLAIMED, head(), failures=(Failure(CREATE, "timed out", 504),))
    assert keys.POD_FAILURES not in after(CLAIMED, actions).annotations
