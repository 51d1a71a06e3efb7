"""What a resource must have come to, some time after the last fault."""

from collections import Counter

from rayreconcile.controllers.snapshot import controller_uid
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster
from tests.model.invariants import has_ended, holds, label, target, terminating
from tests.model.subjects import SHARED_CLUSTER, is_guest
from tests.support.kstatus import reading


def unmet(world, subject) -> str:
    """What is still wrong, if anything."""
    shared, lost = world.server.objects.find(SHARED_CLUSTER), world.kubernetes.nodes.lost
    if any(pod["spec"].get("nodeName") in lost and not has_ended(pod) for pod in world.judge.pods()):
        return "a pod on a lost node has yet to be given up"
    if subject and _names_a_stuck_pod(world, subject):
        return ""
    lack = (shared and _of_subject(world, shared, None)) or _of_subject(world, subject, shared)
    return lack or (_of_health(subject) if subject else "")


def _of_health(subject):
    """For one that has met its spec."""
    status = subject["status"]
    stage = "Failed" if status.get("jobStatus") == "STOPPED" else status.get("jobDeploymentStatus")
    spec, labels = subject["spec"], subject["metadata"].get("labels", {})
    queued = "kueue.x-k8s.io/queue-name" in labels and spec.get("rayClusterConfig", spec).get("suspend")
    at_rest = "Current" if stage in (None, "Suspended") and not queued else "InProgress"
    truth = {"Complete": "Current", "Failed": "Failed"}.get(stage, at_rest)
    return "" if reading(subject) == truth else f"kstatus reads {reading(subject)} in {status}"


def _names_a_stuck_pod(world, subject):
    said = str(subject.get("status"))
    stuck = filter(world.judge.is_overdue, world.server.objects.manifests(Pod.resource))
    named = any(pod["metadata"]["name"] in said and pod["spec"]["nodeName"] in said for pod in stuck)
    return named and "out-of-service" in said


def _of_subject(world, subject, shared):
    if subject is None:
        others = world.judge.pods_of(shared) if shared else ()
        pods = (pod for pod in world.judge.pods() if pod not in others)
        return (
            "pods outlive it" if any(pod["spec"]["containers"][-1]["name"] != "other" for pod in pods) else ""
        )
    if terminating(subject):
        return "it cannot be deleted"
    if holds(subject, "Suspending"):  # Even if its spec has changed since: a suspension is carried through.
        return "it is still being suspended"
    stage = subject.get("status", {}).get("jobDeploymentStatus")
    if stage in ("Complete", "Failed"):
        return "its cluster remains" if _clusters(world, subject) else ""
    if subject["spec"].get("suspend"):
        vacated = holds(subject, "Suspended", "RayClusterSuspended") and not world.judge.pods_of(subject)
        return "" if vacated else "it is not suspended"
    if shared and shared["spec"].get("suspend"):
        waits = "is suspended" in subject["status"].get("message", "") and not subject["status"].get(
            "jobStatus"
        )
        return "" if waits else f"it is {stage} on a suspended cluster"
    if subject["spec"].get("rayClusterConfig", {}).get("suspend"):
        return "it has pods although evicted" if world.judge.pods_of(subject) else ""
    return {"RayCluster": _of_cluster, "RayJob": _of_job, "RayService": _of_service}[subject["kind"]](
        world, subject
    )


def _of_cluster(world, manifest):
    spec, pods = RayCluster.model_validate(manifest).spec, world.judge.pods_of(manifest)
    present = Counter(label(pod, "group") for pod in pods if not (terminating(pod) or has_ended(pod)))
    wanted = Counter(
        {"headgroup": 1} | {group.group_name: target(group) for group in spec.worker_group_specs}
    )
    if spec.enable_in_tree_autoscaling:  # Only Ray may choose among surplus workers.
        wanted |= {group.group_name: present[group.group_name] for group in spec.worker_group_specs}
    if present != wanted or len(pods) != wanted.total():
        return f"it has {dict(present)} among {len(pods)} pods, and not {dict(wanted)}"
    if fault := _of_budgets(world, manifest, spec):
        return fault
    if "policy.rayreconcile/rolling-update" in manifest["metadata"].get("annotations", {}):
        releases = {group.group_name: group.labels.get("release") for group in spec.worker_group_specs}
        if any(pod["metadata"]["labels"].get("release") != releases.get(label(pod, "group")) for pod in pods):
            return "it has outdated workers"
    status = manifest.get("status", {})
    counted = status.get("readyWorkerReplicas", 0) == len(pods) - 1 and holds(manifest, "HeadPodReady")
    return "" if counted else f"its status is {status}"


def _of_budgets(world, cluster, spec):
    owner = world.server.last_versions.get(controller_uid(cluster))
    asking = owner if owner and owner["kind"] in ("RayJob", "RayService") else cluster
    limited = "policy.rayreconcile/protect-head" in asking["metadata"].get("annotations", {})
    wanted = {"headgroup": 1} | {
        group.group_name: target(group) - 1 if target(group) > group.num_of_hosts else 0
        for group in spec.worker_group_specs
    }
    budgets = world.server.objects.manifests(PodDisruptionBudget.resource)
    own = (each for each in budgets if controller_uid(each) == cluster["metadata"]["uid"])
    present = {label(each, "group"): each["spec"]["minAvailable"] for each in own}
    return "" if present == (wanted if limited else {}) else f"its budgets are {present}"


def _of_job(world, job):
    status = job.get("status", {})
    if (status.get("jobDeploymentStatus"), status.get("jobStatus")) != ("Running", "RUNNING"):
        return f"its status is {status}"
    head = world.ray.head_of("default", {"ray.io/cluster": status["rayClusterName"]})
    if not head or head.jobs.get(status["jobId"], {}).get("status") != "RUNNING":
        return "Ray does not run it"
    return "" if is_guest(job) else _of_only_cluster(world, job)


def _of_service(world, service):
    if not holds(service, "Ready") or holds(service, "UpgradeInProgress"):
        return f"its status is {service.get('status')}"
    if lack := _of_only_cluster(world, service):
        return lack
    [cluster] = _clusters(world, service)
    if _shape(cluster["spec"]) != _shape(service["spec"]["rayClusterConfig"]):
        return "its cluster is out of date"
    if (led := world.traffic.shares(service["metadata"]["name"])) != {cluster["metadata"]["name"]: 100}:
        return f"its requests go to {led}"
    config = world.ray.head_of("default", {"ray.io/cluster": cluster["metadata"]["name"]}).serve_config
    current = config and config["applications"][0]["import_path"] in service["spec"]["serveConfigV2"]
    return "" if current and config.get("target_capacity", 100) == 100 else "Ray serves another config"


def _shape(spec):
    return spec["headGroupSpec"], [each.get("labels") or {} for each in spec["workerGroupSpecs"]]


def _of_only_cluster(world, owner):
    clusters = _clusters(world, owner)
    return _of_cluster(world, clusters[0]) if len(clusters) == 1 else f"it has {len(clusters)} clusters"


def _clusters(world, owner):
    clusters = world.server.objects.manifests(RayCluster.resource)
    return [each for each in clusters if controller_uid(each) == owner["metadata"]["uid"]]
