"""The rules that a RayCluster must meet, beyond those of its schema."""

from collections import Counter
from collections.abc import Iterator

from rayreconcile.limits import MOST_HOSTS
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import autoscaler
from rayreconcile.reconcile.cluster.spec import at_least, pod_count, replica_target
from rayreconcile.reconcile.cluster.validation import features, label_refs, naming, size
from rayreconcile.reconcile.policy import option_faults, policy_of, template_option_faults
from rayreconcile.reconcile.problems import Problem, name_faults, problem
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, WorkerGroupSpec
from rayreconcile_api.v1.cluster import GroupSpec

LONGEST_NAME = 53


def validate_cluster(cluster: RayCluster, settings: Settings = DEFAULTS) -> Problem | None:
    return cluster_problem(cluster, settings, running=False)


def cluster_problem(cluster: RayCluster, settings: Settings, *, running: bool) -> Problem | None:
    """A name that fails one group does not stop the upkeep of a cluster that is `running`."""
    metadata = (*name_faults(cluster.name, longest=LONGEST_NAME), *option_faults(cluster))
    return problem(cluster, metadata=metadata, spec=spec_faults(cluster, settings, names_matter=not running))


def spec_faults(cluster: RayCluster, settings: Settings, *, names_matter: bool) -> Iterator[str]:
    """Fields are named from the cluster spec down, since jobs and services hold one under other names."""
    if excess := size.excess(cluster.spec):
        yield excess
        return
    yield from _group_faults("headGroupSpec", cluster.spec.head_group_spec)
    options = cluster.spec.autoscaler_options
    is_v2 = bool(options and options.version == "v2") or _v2_by_variable(cluster.spec)
    for group in cluster.spec.worker_group_specs:
        where = f"workerGroupSpecs[{group.group_name}]"
        yield from _group_faults(where, group)
        yield from _size_faults(where, group)
        yield from _scaling_faults(where, group, cluster.spec, settings, is_v2=is_v2)
    yield from _roster_faults(cluster.spec)
    yield from naming.faults(cluster, settings) if names_matter else ()
    yield from _autoscaler_faults(cluster.spec)
    yield from _idle_termination_faults(cluster, is_v2=is_v2)
    yield from features.faults(cluster, settings)
    yield from label_refs.faults(cluster, settings, running=not names_matter)
    strategy = cluster.spec.upgrade_strategy
    if strategy and strategy.type and spec.origin(cluster) != "RayCluster":
        yield f"upgradeStrategy is not allowed in the cluster of a {spec.origin(cluster)}"
    elif strategy and strategy.type == "Recreate" and _rolls(cluster):
        yield f"upgradeStrategy.type Recreate cannot be used with {keys.ROLLING_UPDATE}"


def _rolls(cluster: RayCluster) -> bool:
    return any(policy_of(cluster, each).rolling_update for each in (None, *cluster.spec.worker_group_specs))


def _group_faults(where: str, group: GroupSpec) -> Iterator[str]:
    if not group.template.spec.containers:
        yield f"{where}.template.spec.containers is empty, and Ray needs one"
    yield from size.container_faults(where, group)
    for parameter in ("num-cpus", "num-gpus", "memory", "resources"):
        if group.resources and group.ray_start_params.get(parameter):
            yield f"{where}.resources and rayStartParams.{parameter} cannot both be set"
    if "labels" in group.ray_start_params:
        yield f"{where}.rayStartParams.labels is not allowed: use the group's own labels field"
    yield from naming.label_faults(f"{where}.labels", group.labels)
    of_worker = isinstance(group, WorkerGroupSpec)
    yield from template_option_faults(f"{where}.template", group.template.metadata, of_worker=of_worker)


def _size_faults(where: str, group: WorkerGroupSpec) -> Iterator[str]:
    counts = {
        "minReplicas": group.min_replicas,
        "maxReplicas": group.max_replicas,
        "numOfHosts": group.num_of_hosts,
    }
    for field, count in counts.items():
        if count < 0:
            yield f"{where}.{field} is {count}, and cannot be negative"
    if group.min_replicas > group.max_replicas:
        yield f"{where}.minReplicas ({group.min_replicas}) is above maxReplicas ({group.max_replicas})"
    if group.num_of_hosts > MOST_HOSTS:
        yield f"{where}.numOfHosts is {group.num_of_hosts}, and the limit is {MOST_HOSTS}"


def _scaling_faults(
    where: str, group: WorkerGroupSpec, cluster_spec: RayClusterSpec, settings: Settings, *, is_v2: bool
) -> Iterator[str]:
    if group.suspend and cluster_spec.enable_in_tree_autoscaling:
        yield f"{where}.suspend cannot be used with enableInTreeAutoscaling"
    if group.suspend and not settings.gates.ray_job_deletion_policy:
        yield f"{where}.suspend needs the feature gate RayJobDeletionPolicy"
    if (group.idle_timeout_seconds or 0) < 0:
        yield f"{where}.idleTimeoutSeconds cannot be negative"
    if group.idle_timeout_seconds is not None and not is_v2:
        yield f"{where}.idleTimeoutSeconds needs autoscalerOptions.version v2"
    if group.priority and not (is_v2 and at_least(cluster_spec.ray_version, (2, 56))):
        yield f"{where}.priority needs autoscalerOptions.version v2 and a rayVersion of 2.56.0 or later"


def _roster_faults(cluster_spec: RayClusterSpec) -> Iterator[str]:
    groups = cluster_spec.worker_group_specs
    for name, uses in Counter(group.group_name for group in groups).items():
        if uses > 1:
            yield f"workerGroupSpecs[{name}].groupName is used by {uses} groups"
        if name == names.HEAD_GROUP:
            yield f"workerGroupSpecs[{name}].groupName is the name of the head's group"
    counts = {group.group_name: pod_count(group, replica_target(group)) for group in groups}
    yield from size.population_faults(cluster_spec, counts)


def _autoscaler_faults(cluster_spec: RayClusterSpec) -> Iterator[str]:
    options, switch = cluster_spec.autoscaler_options, autoscaler.V2_SWITCH
    if _v2_by_variable(cluster_spec) and not cluster_spec.enable_in_tree_autoscaling:
        yield f"headGroupSpec sets {switch}, which needs enableInTreeAutoscaling"
    if autoscaler.version(cluster_spec) and spec.ray_container(cluster_spec.head_group_spec).variable(switch):
        yield f"headGroupSpec sets {switch}, which cannot be used with autoscalerOptions.version"
    if autoscaler.forbids_restarts(cluster_spec):
        for name, group in spec.groups(cluster_spec):
            if group.template.spec.restart_policy not in ("", "Never"):
                yield (
                    f"autoscalerOptions.version v2 needs the restartPolicy of {name} to be Never or unset, "
                    "or a rayVersion of 2.56.0 or later"
                )
    if options and (options.idle_timeout_seconds or 0) < 0:
        yield "autoscalerOptions.idleTimeoutSeconds cannot be negative"
    if options and any(each.name == autoscaler.START_VARIABLE for each in options.env):
        yield f"autoscalerOptions.env sets {autoscaler.START_VARIABLE}, which the operator provides"


def _idle_termination_faults(cluster: RayCluster, *, is_v2: bool) -> Iterator[str]:
    if (options := cluster.spec.idle_termination_options) is None:
        return
    if spec.origin(cluster) != "RayCluster":
        yield f"idleTerminationOptions is not allowed in the cluster of a {spec.origin(cluster)}"
        return
    if options.timeout_seconds < 0:
        yield "idleTerminationOptions.timeoutSeconds cannot be negative"
    if not (cluster.spec.enable_in_tree_autoscaling and is_v2):
        yield "idleTerminationOptions needs enableInTreeAutoscaling and autoscalerOptions.version v2"
    if not at_least(cluster.spec.ray_version, (2, 60)):
        yield "idleTerminationOptions needs a rayVersion of 2.60.0 or later"


def _v2_by_variable(cluster_spec: RayClusterSpec) -> bool:
    switch = spec.ray_container(cluster_spec.head_group_spec).variable(autoscaler.V2_SWITCH)
    return switch is not None and switch.value in ("1", "true")
