"""The settings of a valid cluster spec that have no effect, each with the reason."""

from collections.abc import Iterator

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import fault_tolerance
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.templates import ServiceTemplate
from rayreconcile_api.v1 import HeadGroupSpec, RayCluster
from rayreconcile_api.v1.cluster import GroupSpec


def ignored_settings(cluster: RayCluster, settings: Settings) -> Iterator[str]:
    yield from _of_head(cluster, settings)
    yield from _of_fault_tolerance(cluster)
    for name, group in spec.groups(cluster.spec):
        where = "headGroupSpec" if name == names.HEAD_GROUP else f"workerGroupSpecs[{name}]"
        yield from _of_template(where, group, name, settings)
        yield from _of_start(where, group)
        yield from _of_ports(where, group)


def ignored_in_service(where: str, template: ServiceTemplate | None, namespace: str) -> Iterator[str]:
    if template and template.spec.get("selector"):
        yield f"{where}.spec.selector is ignored: the operator selects the pods"
    if template and (template.metadata.model_extra or {}).get("namespace", namespace) not in ("", namespace):
        yield f"{where}.metadata.namespace is ignored: a Service is in the namespace of its pods"


def _of_head(cluster: RayCluster, settings: Settings) -> Iterator[str]:
    head, autoscaling = cluster.spec.head_group_spec, cluster.spec.enable_in_tree_autoscaling
    yield from ignored_in_service("headGroupSpec.headService", head.head_service, cluster.namespace)
    if head.ingress_options and not head.enable_ingress:
        yield "headGroupSpec.ingressOptions is ignored without enableIngress"
    elif head.ingress_options and settings.use_routes:
        yield "headGroupSpec.ingressOptions is ignored: on OpenShift the dashboard gets a Route"
    if cluster.spec.autoscaler_options and not autoscaling:
        yield "autoscalerOptions is ignored without enableInTreeAutoscaling"
    if autoscaling and head.ray_start_params.get("no-monitor", "true").lower() != "true":
        yield "headGroupSpec.rayStartParams.no-monitor is ignored: the autoscaler replaces Ray's monitor"
    if cluster.annotations.get(keys.ENABLE_SERVE_SERVICE, "false") not in ("true", "false"):
        yield f"The annotation {keys.ENABLE_SERVE_SERVICE} is ignored unless it is exactly true"


def _of_fault_tolerance(cluster: RayCluster) -> Iterator[str]:
    if fault_tolerance.backend(cluster) != "redis":
        for key in (keys.STORAGE_NAMESPACE, keys.REDIS_CLEANUP_TIMEOUT):
            if key in cluster.annotations:
                yield f"The annotation {key} is ignored without fault tolerance in Redis"
        return
    options = cluster.spec.gcs_fault_tolerance_options
    if options and options.active_passive_head_options and options.active_passive_head_options.enabled:
        yield "gcsFaultToleranceOptions.activePassiveHeadOptions is ignored: no standby head is made yet"
    named, variable = fault_tolerance.named_namespace(cluster), fault_tolerance.stated_variable(cluster)
    if named and variable and variable.value != named:
        yield f"The storage namespace {named} is ignored: the head sets {variable.name}"
    if keys.REDIS_CLEANUP_TIMEOUT in cluster.annotations and not fault_tolerance.cleanup_seconds(cluster):
        yield f"The annotation {keys.REDIS_CLEANUP_TIMEOUT} is ignored unless it is a count of seconds"


def _of_template(where: str, group: GroupSpec, name: str, settings: Settings) -> Iterator[str]:
    is_head, metadata = isinstance(group, HeadGroupSpec), group.template.metadata
    if metadata.name and (not is_head or settings.deterministic_head_pod_name):
        yield f"{where}.template.metadata.name is ignored: the operator names these pods"
    ours = {keys.NODE_TYPE: "head" if is_head else "worker", keys.GROUP: name}
    for key, value in ours.items():
        if (metadata.labels | group.labels).get(key, value) != value:
            yield f"The label {key} of {where} is ignored: the operator sets it to {value}"


def _of_start(where: str, group: GroupSpec) -> Iterator[str]:
    if group.ray_start_params.get("block", "true").lower() != "true":
        yield f"{where}.rayStartParams.block is ignored: the container would end without it"
    for resource, written in group.resources.items():
        try:
            float(Quantity.parse(written))
        except (OverflowError, ValueError):
            yield f"{where}.resources.{resource} is ignored: {written} is not a quantity"
    ray = spec.ray_container(group)
    command = " ".join((*ray.command, *ray.args))
    stated = group.ray_start_params or group.resources or group.labels
    if stated and "ray start" in command and "KUBERAY_GEN_RAY_START_CMD" not in command:
        yield (
            f"The rayStartParams, resources and labels of {where} do not reach Ray: its container runs"
            " ray start itself. $KUBERAY_GEN_RAY_START_CMD has them"
        )


def _of_ports(where: str, group: GroupSpec) -> Iterator[str]:
    """A declared port tells Services where to connect, and only the parameter tells Ray where to listen."""
    ray = spec.ray_container(group)
    for name, (parameter, default) in spec.PORT_PARAMETERS.items():
        listening, declared = spec.port_parameter(group, parameter, default), ray.port(name)
        written = group.ray_start_params.get(parameter)
        if name != "metrics" and not isinstance(group, HeadGroupSpec):
            continue
        if written is not None and written != str(listening):
            if declared is None and (name == "metrics" or not ray.ports):
                yield (
                    f"The port {name} of {where} stays {default}, since rayStartParams.{parameter} is not a"
                    " port number. Declare it on the container"
                )
        elif declared not in (None, listening):
            yield (
                f"The port {name} of {where} is {declared}, but Ray listens on {listening}."
                f" Make rayStartParams.{parameter} and the port agree"
            )
