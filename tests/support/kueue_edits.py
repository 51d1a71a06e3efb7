"""The edits that Kueue makes to a Ray object, as functions from manifest to manifest.

`test_kueue.py` and `test_multikueue.py` hold each of them to the real Kueue.
"""

from copy import deepcopy

from rayreconcile.runtime.requests import merged

GROUP = "kueue.x-k8s.io"
_ANY_OBJECT = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
WORKLOADS = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": f"workloads.{GROUP}"},
    "spec": {
        "group": GROUP,
        "scope": "Namespaced",
        "names": {"kind": "Workload", "plural": "workloads"},
        "versions": [{"name": "v1beta2", "served": True, "storage": True, "schema": _ANY_OBJECT}],
    },
}
MULTIKUEUE = f"{GROUP}/multikueue"
FLAVOR = {"flavor": "plain"}

_SUBMITTER_RESOURCES = {
    "requests": {"cpu": "500m", "memory": "200Mi"},
    "limits": {"cpu": "1", "memory": "1Gi"},
}
_UNKNOWN_TO_KUEUE = {
    "RayJob": {"conditions": None},
    "RayCluster": {"groupReplicas": None, "totalResources": None},
    "RayService": {},
}


def queued(priority="low"):
    """The metadata that puts an object in the queue `line`."""
    return {"labels": {f"{GROUP}/queue-name": "line", f"{GROUP}/priority-class": priority}}


def true_conditions(obj):
    conditions = (obj or {}).get("status", {}).get("conditions", [])
    return {each["type"] for each in conditions if each["status"] == "True"}


def holds_quota(obj):
    """After an eviction, Kueue hands the quota on as soon as this is false."""
    status = obj.get("status", {})
    match obj["kind"]:
        case "RayJob":
            return status.get("jobDeploymentStatus", "") not in ("", "Suspended")
        case "RayCluster":
            return status.get("state") == "ready"
        case _:
            return "Ready" in true_conditions(obj)


def suspended(obj, suspend=True):
    """What its webhook makes of a new object."""
    flag = {"suspend": suspend}
    return merged(
        deepcopy(obj), {"spec": {"rayClusterConfig": flag} if obj["kind"] == "RayService" else flag}
    )


def admitted(obj, workload="workload"):
    obj = suspended(obj, False)
    spec, metadata = obj["spec"], obj["metadata"]
    if spec.get("submissionMode") == "K8sJobMode":
        spec.setdefault("submitterPodTemplate", _submitter(spec["rayClusterSpec"]))
    labels = {f"{GROUP}/local-queue-name": "line", f"{GROUP}/cluster-queue-name": metadata["namespace"]}
    if f"{GROUP}/multikueue-origin" in metadata["labels"]:
        labels[f"{GROUP}/multikueue-worker-workload-pod"] = "true"
    for name, template in _pod_sets(obj):
        marks = {"labels": labels | {f"{GROUP}/podset": name}, "annotations": {f"{GROUP}/workload": workload}}
        template |= merged(template, {"metadata": marks, "spec": {"nodeSelector": FLAVOR}})
    return obj


def evicted(obj):
    """For an object whose templates had no metadata and no node selector of their own."""
    obj = suspended(obj)
    for _, template in _pod_sets(obj):
        template["metadata"] = {}
        del template["spec"]["nodeSelector"]
    return obj


def dispatched(obj, workload="workload"):
    """The copy that MultiKueue creates on a worker."""
    metadata = {
        "name": obj["metadata"]["name"],
        "labels": obj["metadata"]["labels"] | {f"{GROUP}/multikueue-origin": "multikueue"},
        "annotations": {f"{GROUP}/prebuilt-workload-name": workload},
    }
    spec = merged(obj["spec"], {"managedBy": None})
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": metadata, "spec": spec}


def mirrored(obj):
    """The status that MultiKueue copies from a worker's object to the manager's."""
    return _without_zero_quantities(merged(obj["status"], _UNKNOWN_TO_KUEUE[obj["kind"]]))


def without_blanks(value):
    """Kueue's types write some empty fields, and drop others."""
    if isinstance(value, dict):
        return {key: kept for key, each in value.items() if (kept := without_blanks(each))}
    return [without_blanks(each) for each in value] if isinstance(value, list) else value


def _without_zero_quantities(value):
    if not isinstance(value, dict):
        return value
    return {key: _without_zero_quantities(each) for key, each in value.items() if each != "0"}


def _pod_sets(obj):
    spec = obj["spec"]
    cluster = spec.get("rayClusterSpec") or spec.get("rayClusterConfig") or spec
    yield "head", cluster["headGroupSpec"]["template"]
    for group in cluster["workerGroupSpecs"]:
        yield group["groupName"], group["template"]
    if "submitterPodTemplate" in spec:
        yield "submitter", spec["submitterPodTemplate"]


def _submitter(cluster):
    image = cluster["headGroupSpec"]["template"]["spec"]["containers"][0]["image"]
    container = {"name": "ray-job-submitter", "image": image, "resources": _SUBMITTER_RESOURCES}
    return {"spec": {"containers": [container], "restartPolicy": "Never"}}
