"""The groups of pods in a dry run: how many, how large, and how each starts Ray."""

from collections.abc import Iterator

from rayreconcile.plan.results import Group, Made
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.children.gang import cluster_gang
from rayreconcile.reconcile.cluster.spec import pod_count
from rayreconcile.reconcile.scheduling import PodSet
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec

_START_VARIABLE = "KUBERAY_GEN_RAY_START_CMD"
_NO_LIMIT = WorkerGroupSpec.model_fields["max_replicas"].default


def cluster_groups(cluster: RayCluster, settings: Settings) -> Iterator[Group]:
    """Also those that begin without a pod."""
    specs = {each.group_name: each for each in cluster.spec.worker_group_specs}
    for pods in cluster_gang(cluster, settings).pod_sets:
        most: int | None = pods.count
        if cluster.spec.enable_in_tree_autoscaling and (spec := specs.get(pods.name)):
            most = None if spec.max_replicas == _NO_LIMIT else pod_count(spec, spec.max_replicas)
        name = "head" if pods.name == names.HEAD_GROUP else pods.name
        yield Group(name, pods.count, most, pods.resources, _command(pods.spec["containers"][0]))


def submitter_groups(made: list[Made]) -> Iterator[Group]:
    for job in (each.manifest for each in made if each.manifest["kind"] == "Job"):
        yield Group("submitter", 1, 1, PodSet(name="", spec=job["spec"]["template"]["spec"]).resources)


def _command(ray: Json) -> str:
    """The operator's line, unless the container's own command starts Ray another way."""
    line = next(each["value"] for each in reversed(ray["env"]) if each["name"] == _START_VARIABLE)
    script = " ".join([*ray.get("command", ()), *ray.get("args", ())])
    used = line in script or _START_VARIABLE in script
    return " ".join((line if used else f"(its own command) {script}").split())
