"""A name that Kubernetes would refuse in a derived object is refused first, unless the cluster runs."""

from datetime import timedelta

import pytest

from rayreconcile import FeatureGates, Pod, RayCluster, RayCronJob, RayJob, RayService, Settings
from rayreconcile.operator.webhooks import validators
from rayreconcile.plan.admission import admit
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.reconcile.cronjob.validation import validate_cronjob
from rayreconcile.reconcile.job.validation import validate_job
from rayreconcile.reconcile.problems import Problem
from rayreconcile.reconcile.service.validation import validate_service
from tests.support.clusters import (
    decide,
    group,
    head,
    pod_changes,
    pond,
    pond_manifest,
    template,
    warnings,
    worker,
)
from tests.support.derived import cron_job_around, job_around, reasons, settled
from tests.support.services import greeter_manifest

SETTINGS = Settings(gates=FeatureGates(ray_cron_job=True, gcs_fault_tolerance_embedded_storage=True))
BAD = group("gpu_workers")


def with_metadata(**metadata):
    return template() | {"metadata": metadata}


def head_service(**metadata):
    return {"headService": {"metadata": metadata}}


def claim(name):
    return {"backend": "rocksdb", "storage": {"claimName": name}}


def ports(*names):
    return template(ports=[{"name": name, "containerPort": 8265} for name in names])


INVALID = {
    "an underscore": (pond(BAD), "groupName becomes part of the names of pods"),
    "a dot where the name is cut": (pond(group("g" * 44 + ".g")), "groupName becomes part"),
    "a group that ends in -": (pond(group("gpu-")), "groupName becomes the label ray.io/group"),
    "a long group": (pond(group("g" * 64)), "groupName becomes the label"),
    "hosts without a name": (pond(group("", numOfHosts=2)), "cannot be empty"),
    "a group that its minimum fills": (pond(group("a_b", replicas=0, minReplicas=1)), "groupName"),
    "the head's Service": (pond(head=head_service(name="Front")), "headService.metadata.name is Front"),
    "a long Service": (pond(head=head_service(name="s" * 64)), "at most 63"),
    "its labels": (pond(head=head_service(labels={"a": "b c"})), "headService.metadata.labels has a=b c"),
    "the head pod": (pond(head={"template": with_metadata(name="Boss")}), "template.metadata.name is Boss"),
    "a pod's labels": (
        pond(group(template=with_metadata(labels={"a b": ""}))),
        "[small].template.metadata.labels",
    ),
    "a port": (pond(head={"template": ports("ray_dashboard")}), "a port named ray_dashboard"),
    "the Secret": (pond(authOptions={"secretName": "My_Token"}), "secretName is My_Token"),
    "the claim": (pond(gcsFaultToleranceOptions=claim("My_Disk")), "claimName is My_Disk"),
    "the autoscaler's container": (
        pond(head={"template": template(name="autoscaler")}, enableInTreeAutoscaling=True),
        "adds the container autoscaler",
    ),
}
VALID = {
    "capitals and dots": pond(group("GPU.Workers")),
    "an underscore beyond the cut": pond(group("g" * 45 + "_g")),
    "the longest group": pond(group("g" * 63)),
    "the longest group of hosts": pond(group("g" * 63, numOfHosts=2)),
    "a group without a name": pond(group("")),
    "a Secret that is never read": pond(authOptions={"secretName": "My_Token", "mode": "disabled"}),
    "a group without pods": pond(group("a_b", replicas=0)),
    "the longest Service": pond(head=head_service(name="s" * 63)),
    "a worker's name, which is dropped": pond(group(template=with_metadata(name="Boss"))),
    "a label that we replace": pond(group(template=with_metadata(labels={keys.GROUP: "a b"}))),
    "a port without a name": pond(head={"template": ports("")}),
    "the user's own autoscaler": pond(head={"template": template(name="autoscaler")}),
}


@pytest.mark.parametrize(("cluster", "cause"), INVALID.values(), ids=INVALID)
def test_invalid(cluster, cause):
    [fault] = validate_cluster(cluster, SETTINGS).faults
    assert cause in fault


@pytest.mark.parametrize("cluster", VALID.values(), ids=VALID)
def test_valid(cluster):
    assert validate_cluster(cluster, SETTINGS) is None


def test_names_that_the_settings_leave_unused_are_valid():
    settings = Settings(deterministic_head_pod_name=True, gates=FeatureGates(ray_multi_host_indexing=False))
    cluster = pond(group("", numOfHosts=2), head={"template": with_metadata(name="Boss")})
    assert validate_cluster(cluster, settings) is None


KINDS = [pond_manifest(BAD), job_around(BAD), greeter_manifest(BAD), cron_job_around(BAD)]


@pytest.mark.parametrize("manifest", KINDS, ids=[each["kind"] for each in KINDS])
def test_the_operator_the_webhook_and_plan_name_the_cause(manifest):
    world, cause = settled(manifest), "workerGroupSpecs[gpu_workers].groupName"
    assert (
        [cause in each.message for each in world.events if each.type == "Warning"][:1],
        world.all(Pod),
    ) == ([True], [])
    assert cause in admit(manifest, SETTINGS)[1][0]
    if check := validators(SETTINGS).get(f"/validate-ray-io-v1-{manifest['kind'].lower()}"):
        assert cause in check(manifest, None).refusals[0][1]


@pytest.mark.parametrize(
    ("around", "model", "validate", "suffix"),
    [
        (job_around, RayJob, validate_job, 6),
        (greeter_manifest, RayService, validate_service, 6),
        (cron_job_around, RayCronJob, validate_cronjob, 15),
    ],
)
def test_the_cut_is_where_the_childs_longer_name_puts_it(around, model, validate, suffix):
    def problem(length):
        return validate(
            model.model_validate(around(group("g" * length + "_g"), metadata={"name": "n"})), SETTINGS
        )

    assert (problem(48 - suffix), bool(problem(47 - suffix))) == (None, True)


def test_names_outside_the_cluster_spec():
    service = RayService.model_validate(greeter_manifest(serveService={"metadata": {"name": "Front"}}))
    assert "serveService.metadata.name is Front" in validate_service(service).message
    submitter = {"submitterPodTemplate": with_metadata(labels={"a": "b c"})}
    assert (
        "submitterPodTemplate.metadata.labels"
        in validate_job(RayJob.model_validate(job_around(job=submitter))).message
    )
    unused = submitter | {"submissionMode": "HTTPMode", "clusterSelector": {keys.CLUSTER: "pond"}}
    assert validate_job(RayJob.model_validate(job_around(BAD, job=unused))) is None


RUNNING = {
    "it has a worker": (None, [worker("a")]),
    "its head is ending": (None, [head(ends_in=-1)]),
    "it has been ready": ({"state": "ready"}, []),
}


@pytest.mark.parametrize(("status", "pods"), RUNNING.values(), ids=RUNNING)
def test_a_cluster_that_runs_is_still_kept_up(status, pods):
    assert "+headgroup" in pod_changes(decide(pond(group(), BAD, status=status), *pods))


def test_a_service_that_serves_goes_on_when_such_a_group_grows_but_starts_no_cluster_with_it():
    world = settled(greeter_manifest(group(), group("a_b", replicas=0)))
    assert reasons(world).count("InvalidName") == 1
    world.apply(greeter_manifest(group(), group("a_b", replicas=1)))
    world.settle()
    assert world.all(RayCluster)[0].status.desired_worker_replicas == 3
    assert not {"InvalidRayServiceSpec", "InvalidRayClusterSpec"} & set(reasons(world))
    world.apply(greeter_manifest(group(), group("a_b", replicas=1), cluster={"rayVersion": "2.53.0"}))
    world.advance(timedelta(minutes=1))
    assert (len(world.all(RayCluster)), "InvalidRayServiceSpec" in reasons(world)) == (1, True)


@pytest.mark.parametrize(
    ("host", "enabled", "warned"), [("A_b", True, True), ("A_b", False, False), ("*.a.b", True, False)]
)
def test_a_host_that_no_ingress_can_have_is_only_warned_of(host, enabled, warned):
    actions = decide(pond(head={"enableIngress": enabled, "ingressOptions": {"host": host}}))
    assert ("InvalidName" in warnings(actions), "+headgroup" in pod_changes(actions)) == (warned, True)


def test_an_edit_that_adds_a_bad_group_to_a_running_cluster_is_warned_of_once():
    cluster = pond(group(), BAD, metadata={"generation": 2}, status={"observedGeneration": 1})
    assert warnings(decide(cluster, head())).count("InvalidName") == 1


@pytest.mark.parametrize("options", [None, {"path": "/ray"}], ids=["no options", "no host"])
def test_an_ingress_without_a_host_is_not_warned_of(options):
    assert "InvalidName" not in warnings(
        decide(pond(head={"enableIngress": True, "ingressOptions": options}))
    )


@pytest.mark.parametrize(("length", "whole"), [(400, True), (401, False)])
def test_a_fault_is_quoted_whole_up_to_400_characters(length, whole):
    assert ("..." not in Problem("Invalid", ("x" * length,)).message) is whole
