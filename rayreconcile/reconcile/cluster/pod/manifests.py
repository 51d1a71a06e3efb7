"""Builds the head pod and the worker pods from their templates."""

from collections.abc import Callable
from functools import partial

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import (
    autoscaler,
    collector,
    fault_tolerance,
    gcs_wait,
    node_labels,
    tls,
)
from rayreconcile.reconcile.cluster.pod.auth import Authentication, auth_mode
from rayreconcile.reconcile.cluster.pod.ray_container import head_location, run_ray
from rayreconcile.reconcile.cluster.pod.revision import head_stamp, join_terms, revision
from rayreconcile.reconcile.cluster.pod.sizes import fit_submitter
from rayreconcile.reconcile.containers import append, literals, mount
from rayreconcile.reconcile.ownership import child_manifest
from rayreconcile.reconcile.policy import without_options
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import HeadGroupSpec, RayCluster, WorkerGroupSpec
from rayreconcile_api.v1.cluster import GroupSpec

_LOG_VOLUME = {"name": "ray-logs", "emptyDir": {}}


def head_pod(cluster: RayCluster, settings: Settings = DEFAULTS) -> Json:
    """The head's manifest. It has a `name` only where the template or the settings fix one."""
    group, pod = cluster.spec.head_group_spec, head_template(cluster, settings)
    stem = names.head_stem(cluster.name)
    if settings.deterministic_head_pod_name:
        pod["metadata"]["name"] = stem
    else:
        pod["metadata"]["generateName"] = f"{stem}-"
    pod["metadata"]["annotations"] |= head_stamp(revision(cluster, group))
    pod["metadata"]["annotations"][keys.JOIN_TERMS] = join_terms(cluster)
    return _manifest(pod, cluster, auth_mode(cluster, settings))


def worker_pod(cluster: RayCluster, group: WorkerGroupSpec, settings: Settings = DEFAULTS) -> Json:
    """The manifest that all workers of a group share. Each adds its name and index labels."""
    return worker_builder(cluster, settings)(group)


def worker_builder(cluster: RayCluster, settings: Settings) -> Callable[[WorkerGroupSpec], Json]:
    """`worker_pod` for many groups, which does only once what they share."""
    return partial(_worker_pod, cluster, settings, Authentication(cluster, settings))


def _worker_pod(
    cluster: RayCluster, settings: Settings, auth: Authentication, group: WorkerGroupSpec
) -> Json:
    pod = _begin(cluster, group, group.group_name, settings)
    pod["metadata"].pop("name", None)
    pod["metadata"]["generateName"] = names.worker_prefix(cluster.name, group.group_name)
    pod["metadata"]["annotations"][keys.REVISION] = revision(cluster, group)
    if settings.init_container_injection:
        gcs_wait.wait_for_head(pod["spec"], cluster, group, settings)
    fault_tolerance.outlast_head(pod["spec"]["containers"][0], cluster)
    _finish(pod, cluster, group, [], auth, settings)
    if group.label_refs and not spec.starts_ray_itself(cluster, group, settings):
        node_labels.prepare(pod)
    return _manifest(pod, cluster, auth.mode)


def head_template(cluster: RayCluster, settings: Settings) -> Json:
    group = cluster.spec.head_group_spec
    pod = _begin(cluster, group, names.HEAD_GROUP, settings)
    pod["metadata"]["annotations"] |= fault_tolerance.head_annotations(cluster)
    ray = pod["spec"]["containers"][0]
    if version := autoscaler.version(cluster.spec):
        append(ray, "env", literals(**{autoscaler.V2_SWITCH: str(version == "v2").lower()}))
    fault_tolerance.persist_head(pod["spec"], ray, cluster)
    fit_submitter(pod["spec"], cluster)
    autoscaling = cluster.spec.enable_in_tree_autoscaling
    sidecars = [autoscaler.add_sidecar(pod["spec"], cluster, settings)] if autoscaling else []
    _finish(pod, cluster, group, sidecars, Authentication(cluster, settings), settings)
    return pod


def pod_labels(cluster: RayCluster, group: GroupSpec, group_name: str, settings: Settings) -> dict[str, str]:
    is_head = isinstance(group, HeadGroupSpec)
    node_type = "head" if is_head else "worker"
    # The head joins the serve Service only once its proxy answers.
    serve = {keys.SERVE: str(not is_head).lower()} if spec.origin(cluster) == "RayService" else {}
    return {
        **settings.default_pod_labels,
        keys.IS_RAY_NODE: "yes",
        keys.IDENTIFIER: names.identifier(cluster.name, node_type),
        **keys.APP_LABELS,
        **group.template.metadata.labels,
        **group.labels,
        keys.CLUSTER: cluster.name,
        keys.NODE_TYPE: node_type,
        keys.GROUP: group_name,
        **serve,
    }


def may_add_sidecars(cluster: RayCluster, settings: Settings) -> bool:
    """If not, every pod has just its template's containers."""
    configured = settings.head_sidecar_containers or settings.worker_sidecar_containers
    return bool(configured or cluster.spec.enable_in_tree_autoscaling or cluster.spec.history_server_options)


def _begin(cluster: RayCluster, group: GroupSpec, group_name: str, settings: Settings) -> Json:
    template = group.template.to_wire()
    annotations = {**settings.default_pod_annotations, **without_options(group.template.metadata.annotations)}
    if cluster.annotations.get(keys.OVERWRITE_COMMAND, "").lower() == "true":
        annotations[keys.OVERWRITE_COMMAND] = "true"
    labels = pod_labels(cluster, group, group_name, settings)
    metadata = template.get("metadata", {}) | {"labels": labels, "annotations": annotations}
    return {"metadata": metadata, "spec": template["spec"]}


def _finish(
    pod: Json,
    cluster: RayCluster,
    group: GroupSpec,
    sidecars: list[Json],
    auth: Authentication,
    settings: Settings,
) -> None:
    """`sidecars` are those already added that read Ray's logs."""
    pod_spec, is_head = pod["spec"], isinstance(group, HeadGroupSpec)
    ray = pod_spec["containers"][0]
    # With injection switched off, a user may bring an init container of this name.
    waiters = [each for each in pod_spec.get("initContainers", ()) if each["name"] == gcs_wait.CONTAINER]
    for container in (ray, *waiters):
        auth.wire(pod_spec, container)
        tls.secure(pod_spec, container, cluster, is_head=is_head)
    tls.await_certificate(pod_spec, cluster, settings, is_head=is_head)
    if (history := cluster.spec.history_server_options) and (options := history.collector_options):
        auth.wire(pod_spec, collector.add_sidecar(pod_spec, cluster, options, settings, is_head=is_head))
    configured = settings.head_sidecar_containers if is_head else settings.worker_sidecar_containers
    append(pod_spec, "containers", (each.to_wire() for each in configured))
    run_ray(pod, cluster, group, settings)
    if settings.gates.ray_cluster_history_server and (collectors := collector.among(pod_spec)):
        collector.export_events(ray)
        sidecars = [*sidecars, *collectors]
    for container in (ray, *sidecars) if sidecars else ():
        mount(pod_spec, container, _LOG_VOLUME, "/tmp/ray")
    for container in pod_spec.get("initContainers", ()):
        append(container, "env", head_location(cluster, settings))
    if autoscaler.forbids_restarts(cluster.spec):
        pod_spec["restartPolicy"] = "Never"


def _manifest(pod: Json, cluster: RayCluster, mode: str) -> Json:
    metadata = pod["metadata"] | {"namespace": cluster.namespace, "ownerReferences": [cluster.as_owner()]}
    metadata["annotations"][keys.AUTH_MODE] = mode
    return child_manifest(Pod, metadata, spec=pod["spec"])
