"""The edits for which the webhook warns that Kueue will evict."""

import pytest

from rayreconcile.operator.webhooks import validators
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.requests import merged
from tests.support.clusters import group, pond_manifest, template
from tests.support.derived import job_around
from tests.support.kueue_edits import admitted, queued, suspended
from tests.support.options import group_with, options
from tests.support.services import greeter_manifest

NEW_IMAGE = group(template=template(image="ray:two", resources={"requests": {"cpu": "1"}}))
ELASTIC = {"annotations": {keys.KUEUE_ELASTIC: "true"}}


def job(*groups, **fields):
    return job_around(*groups, job={"shutdownAfterJobFinishes": True}, **fields)


def warnings(old, new):
    validation = validators(DEFAULTS)[f"/validate-ray-io-v1-{new['kind'].lower()}"](new, old)
    assert validation.refusals == ()
    return [each.partition("changes ")[2].partition(".")[0] for each in validation.warnings]


# The groups and the metadata after the edit, and what Kueue minds.
EDITS = {
    "an image": ([NEW_IMAGE], {}, ["the containers of small"]),
    "an init container": (
        [group(template={"spec": {"initContainers": [{"name": "first", "image": "a"}]}})],
        {},
        ["the containers of small"],
    ),
    "fewer replicas": ([group(replicas=1)], {}, ["the size of small"]),
    "more hosts": ([group(numOfHosts=2)], {}, ["the size of small"]),
    "another group": ([group(), group("big")], {}, ["the list of worker groups"]),
    "the same quantity": ([group(template=template(resources={"requests": {"cpu": "1000m"}}))], {}, []),
    "start parameters": ([group(rayStartParams={"num-cpus": "4"})], {}, []),
    "a grace period": ([group(template={"spec": {"terminationGracePeriodSeconds": 99}})], {}, []),
    "options": ([group_with(options(disruption_budget="1"))], options(rolling_update="1"), []),
    "silenced": ([NEW_IMAGE], options(silence_warnings="kueue-eviction"), []),
}


@pytest.mark.parametrize("manifest", [pond_manifest, job, greeter_manifest])
@pytest.mark.parametrize(("groups", "metadata", "expected"), EDITS.values(), ids=list(EDITS))
def test_edits_of_what_is_admitted(manifest, groups, metadata, expected):
    old = manifest(metadata=queued())
    assert warnings(old, manifest(*groups, metadata=queued() | metadata)) == expected


@pytest.mark.parametrize("manifest", [pond_manifest, job, greeter_manifest])
def test_what_does_not_run_under_kueue_is_not_evicted(manifest):
    old, new = manifest(metadata=queued()), manifest(NEW_IMAGE, metadata=queued())
    assert warnings(suspended(old), suspended(new)) == []
    assert warnings(manifest(), manifest(NEW_IMAGE)) == []
    assert warnings(None, new) == []


def test_kueues_own_admission_is_no_such_edit():
    waiting = suspended(merged(job(metadata=queued()), {"spec": {"submissionMode": "K8sJobMode"}}))
    waiting["metadata"]["namespace"] = "default"
    assert warnings(waiting, admitted(waiting)) == []


@pytest.mark.parametrize(
    ("manifest", "state"),
    [
        (job, {"status": {"jobDeploymentStatus": "Complete"}}),
        (pond_manifest, {"metadata": {"labels": {keys.ORIGIN_KIND: "RayJob"}}}),
        (pond_manifest, {"status": {"state": "suspended"}}),
        (greeter_manifest, {"spec": {"suspend": True}}),
    ],
    ids=["finished", "owned", "asleep", "suspended by its user"],
)
def test_nor_is_what_has_ended_or_is_anothers(manifest, state):
    old, new = (merged(manifest(each, metadata=queued()), state) for each in (group(), NEW_IMAGE))
    assert warnings(old, new) == []


def test_an_elastic_object_is_evicted_only_for_its_groups():
    def elastic(*groups):
        return pond_manifest(*groups, metadata=queued() | ELASTIC)

    assert warnings(elastic(), elastic(NEW_IMAGE | {"replicas": 4})) == []
    assert warnings(elastic(), elastic(group("renamed"))) == ["the list of worker groups"]


@pytest.mark.parametrize(
    ("mode", "expected"), [("K8sJobMode", ["the submitter's containers"]), ("HTTPMode", [])]
)
def test_the_submitter_counts_where_it_is_used(mode, expected):
    old, new = (
        merged(job(metadata=queued()), {"spec": {"submissionMode": mode, "submitterPodTemplate": each}})
        for each in (template(image="a"), template(image="b"))
    )
    assert warnings(old, new) == expected


@pytest.mark.parametrize(
    ("modes", "marks", "expected"),
    [
        (("K8sJobMode", "HTTPMode"), {}, ["whether there is a submitter's pod"]),
        (("HTTPMode", "K8sJobMode"), ELASTIC, ["whether there is a submitter's pod"]),
        (("HTTPMode", "SidecarMode"), {}, ["whether the head has a submitter's container"]),
        (("HTTPMode", "SidecarMode"), ELASTIC, []),
        (("InteractiveMode", "HTTPMode"), {}, []),
    ],
)
def test_a_submission_mode_counts_by_its_submitter(modes, marks, expected):
    old, new = (merged(job(metadata=queued() | marks), {"spec": {"submissionMode": each}}) for each in modes)
    assert warnings(old, new) == expected
