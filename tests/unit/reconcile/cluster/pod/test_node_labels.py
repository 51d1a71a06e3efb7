"""`labelRefs`: its rules, the script that it gives a worker, and a worker that has missed its labels."""

import subprocess
from dataclasses import replace

import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.health import cause_of_death
from rayreconcile.reconcile.cluster.pod.manifests import worker_pod
from rayreconcile.reconcile.cluster.pod.node_labels import UndeliverableError, prepare, ray_labels
from rayreconcile.reconcile.cluster.pod.revision import revision
from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.reconcile.settings import FeatureGates
from tests.support.clusters import container, decide, env, group, head, pod_changes, pond, template, worker
from tests.support.node_labels import DELIVERING, ZONE, label_ref


def zoned(*references, spec=None, **fields):
    return pond(group(replicas=1, labelRefs=list(references or [label_ref()]), **fields), **(spec or {}))


OVERWRITE = {"annotations": {keys.OVERWRITE_COMMAND: "True"}}
FAULTS = {
    "the gate": (zoned(), {"gates": FeatureGates()}, "gate NodeLabelDelivery"),
    "the webhooks": (zoned(), {"webhooks_served": False}, "ENABLE_WEBHOOKS"),
    "an old Ray": (zoned(spec={"rayVersion": "2.44.1"}), {}, "2.45.0"),
    "another field": (
        zoned({"valueFrom": {"nodeRef": {"fieldPath": "metadata.name"}}}),
        {},
        "metadata.name,",
    ),
    "an invalid node key": (zoned(label_ref("a b")), {}, "valid label key"),
    "a key that is not allowed": (zoned(label_ref("secret")), {}, "secret, which is not in"),
    "an invalid name": (zoned(label_ref(name="-")), {}, "the name -"),
    "a repeated name": (zoned(label_ref("rack"), label_ref(name="rack")), {}, "rack twice"),
    "a static label": (zoned(labels={ZONE: "a"}), {}, "would override"),
    "a file of labels": (zoned(rayStartParams={"labels-file": "/a"}), {}, "labels-file"),
    "the cluster's own command": (zoned(spec={"metadata": OVERWRITE}), {}, "cannot be used with"),
    "the template's": (zoned(template=template() | {"metadata": OVERWRITE}), {}, "cannot be used with"),
    "ray start": (zoned(template=template(args=["ray start"])), {}, "runs ray start"),
    "the variable": (zoned(template=template(env=[{"name": "RAY_NODE_LABELS_JSON"}])), {}, "already has"),
}


@pytest.mark.parametrize(("cluster", "settings", "words"), FAULTS.values(), ids=FAULTS)
def test_what_is_refused(cluster, settings, words):
    (fault,) = validate_cluster(cluster, replace(DELIVERING, **settings)).faults
    assert fault.startswith("workerGroupSpecs[small].labelRefs ")
    assert words in fault


def test_one_label_may_have_two_names():
    cluster = zoned(label_ref(), label_ref(name="zone"), labels={"tier": "a"}, spec={"rayVersion": "2.45.0"})
    assert validate_cluster(cluster, DELIVERING) is None
    delivered = ray_labels(cluster.spec.worker_group_specs[0], {ZONE: "", "rack": "7"}, [ZONE, "rack"])
    assert delivered == {ZONE: "", "zone": ""}


def test_delivery_is_all_or_nothing():
    references = zoned(label_ref(), label_ref("rack"), label_ref("secret")).spec.worker_group_specs[0]
    with pytest.raises(UndeliverableError, match=r"^the node has no label rack; secret is not among"):
        ray_labels(references, {ZONE: "a", "secret": "b"}, [ZONE, "rack"])


def test_a_narrower_list_does_not_stop_the_upkeep_of_a_running_cluster():
    cluster, narrower = zoned(), replace(DELIVERING, allowed_node_labels=())
    assert pod_changes(decide(cluster, settings=narrower)) == []
    assert pod_changes(decide(cluster, head(cluster), settings=narrower)) == ["+small"]


def test_an_edit_of_the_references_outdates_the_workers():
    clusters = (zoned(labels={}), zoned(label_ref("rack")), pond(group(replicas=1)))
    assert len({revision(each, each.spec.worker_group_specs[0]) for each in clusters}) == 3


@pytest.mark.parametrize("pod_spec", [{}, {"terminationGracePeriodSeconds": 60}], ids=["plain", "draining"])
@pytest.mark.parametrize("labels", ['{"a":"$(b) %s \\\\n `c`"}', ""], ids=["delivered", "missing"])
@pytest.mark.parametrize("parameters", [{}, {"resources": "'{}'\n"}], ids=["usual", "a YAML block"])
def test_ray_starts_with_the_labels_as_they_came_or_not_at_all(pod_spec, labels, parameters, tmp_path):
    cluster = zoned(template=template(pod_spec), rayStartParams=parameters)
    pod = worker_pod(cluster, cluster.spec.worker_group_specs[0], DELIVERING)
    source = {"fieldRef": {"fieldPath": "metadata.annotations['ray.io/node-labels']"}}
    assert env(pod)["RAY_NODE_LABELS_JSON"] == source
    (ray := tmp_path / "ray").write_text('#!/bin/bash\nlast="${@: -1}"; cat "${last#--labels-file=}"\n')
    ray.chmod(0o755)
    script = container(pod)["args"][0].replace("/tmp/ray-labels.yaml", f"{tmp_path}/labels")
    variables = {"PATH": f"{tmp_path}:/usr/bin:/bin", "RAY_NODE_LABELS_JSON": labels}
    run = subprocess.run([*container(pod)["command"], script], env=variables, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == ((0, f"{labels}\n") if labels else (1, ""))


def test_the_labels_stay_on_the_line_of_a_command_that_kuberay_wrote():
    start = "ray start --resources='{}'\n "
    ray = {"name": "ray", "args": [start], "env": [{"name": "KUBERAY_GEN_RAY_START_CMD", "value": start}]}
    prepare({"metadata": {}, "spec": {"containers": [ray]}})
    assert ray["args"][0].endswith("ray start --resources='{}' --labels-file=/tmp/ray-labels.yaml")


CRASHED = {"phase": "Running", "containerStatuses": [{"name": "ray", "lastState": {"terminated": {}}}]}
WORKERS = {
    "not yet started": (zoned(), {"phase": "Pending"}, {}, []),
    "restarting without labels": (zoned(), CRASHED, {}, ["-w", "+small"]),
    "restarting with them": (zoned(), CRASHED, {keys.NODE_LABELS: "{}"}, []),
    "made before the group had references": (pond(), CRASHED, {}, []),
}


@pytest.mark.parametrize(("made_from", "status", "annotations", "changes"), WORKERS.values(), ids=WORKERS)
def test_a_worker_that_can_never_start_is_replaced(made_from, status, annotations, changes):
    pod = worker("w", cluster=made_from, status=status, annotations=annotations)
    assert pod_changes(decide(zoned(), head(zoned()), pod, settings=DELIVERING)) == changes
    assert ("not delivered" in cause_of_death(pod)) == bool(changes)
