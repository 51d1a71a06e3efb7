"""The rules that a RayService must meet, beyond those of its schema."""

from collections.abc import Iterator

from rayreconcile.manifests import ManifestError, load_embedded_yaml
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.spec import serve_ports
from rayreconcile.reconcile.cluster.validation import spec_faults
from rayreconcile.reconcile.cluster.validation.ignored import ignored_in_service
from rayreconcile.reconcile.cluster.validation.naming import service_faults
from rayreconcile.reconcile.policy import option_faults
from rayreconcile.reconcile.problems import Problem, name_faults, problem
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.v1 import RayCluster, RayService

LONGEST_NAME = 47


def validate_service(service: RayService, settings: Settings = DEFAULTS) -> Problem | None:
    return service_problem(service, settings, running=False)


def service_problem(service: RayService, settings: Settings, *, running: bool) -> Problem | None:
    """A service is `running` if its active cluster was made from this very `rayClusterConfig`."""
    faults = _spec_faults(service, settings, running=running)
    return problem(service, metadata=metadata_faults(service), spec=faults)


def service_settings_ignored(service: RayService, settings: Settings) -> Iterator[str]:
    strategy, custom = service.spec.upgrade_strategy, service.spec.serve_service
    ports = serve_ports(service.spec.ray_cluster_config)
    listening = _http_port(service.spec.serve_config_v2)
    if listening and listening not in (port["port"] for port in ports):
        yield f"Serve listens on http_options.port {listening}: declare it on each Ray container as serve"
    if spec.is_incremental(service, settings):
        if custom:
            yield f"serveService is ignored under {spec.INCREMENTAL}: requests come through the gateway"
        return
    if strategy and strategy.cluster_upgrade_options:
        yield f"upgradeStrategy.clusterUpgradeOptions is ignored without {spec.INCREMENTAL} and its gate"
    yield from ignored_in_service("serveService", custom, service.namespace)
    detected = {port["name"] for port in ports}
    for port in custom.spec.get("ports", ()) if custom and detected else ():
        if port.get("name") not in detected:
            yield (
                f"The port {port.get('port')} of serveService is ignored:"
                f" give it the name of a serve port of the head ({', '.join(sorted(detected))})"
            )


def _http_port(serve_config: str) -> int:
    try:
        return int(load_embedded_yaml(serve_config)["http_options"]["port"])
    except (
        ManifestError,
        LookupError,
        OverflowError,
        TypeError,
        ValueError,
    ):  # Absent, or for Ray to refuse.
        return 0


def metadata_faults(service: RayService) -> Iterator[str]:
    yield from name_faults(service.name, longest=LONGEST_NAME)
    yield from option_faults(service)
    written = service.annotations.get(keys.INITIALIZING_TIMEOUT)
    if written and spec.initializing_timeout(service) is None:
        yield f"{keys.INITIALIZING_TIMEOUT} is {written[:50]!r}, not a positive duration such as 90 or 1h30m"


def _spec_faults(service: RayService, settings: Settings, *, running: bool) -> Iterator[str]:
    yield from (f"rayClusterConfig.{fault}" for fault in _cluster_faults(service, settings, running=running))
    if spec.strategy(service) not in ("", *spec.STRATEGIES):
        yield f"upgradeStrategy.type is {spec.strategy(service)}, not one of {', '.join(spec.STRATEGIES)}"
    if (service.spec.ray_cluster_deletion_delay_seconds or 0) < 0:
        yield "rayClusterDeletionDelaySeconds cannot be negative"
    if spec.is_incremental(service, settings):
        yield from _incremental_faults(service)
    elif (name := spec.serve_service_name(service)) == spec.head_service_name(service):
        yield f"serveService.metadata.name cannot be {name}, which is the head's Service"
    else:
        yield from service_faults("serveService", service.spec.serve_service)


def _cluster_faults(service: RayService, settings: Settings, *, running: bool) -> Iterator[str]:
    config = service.spec.ray_cluster_config
    if config.auth_options and config.auth_options.enable_k8s_token_auth:
        yield "authOptions.enableK8sTokenAuth is not supported in a RayService"
    metadata = service.metadata.model_copy(
        update={"name": f"{service.name}-xxxxx", "labels": spec.origin_labels(service.name)}
    )
    yield from spec_faults(RayCluster(metadata=metadata, spec=config), settings, names_matter=not running)
    if (head_service := config.head_group_spec.head_service) and head_service.metadata.name:
        yield "headGroupSpec.headService.metadata.name cannot be set, since two clusters would share it"


def _incremental_faults(service: RayService) -> Iterator[str]:
    if not service.spec.ray_cluster_config.enable_in_tree_autoscaling:
        yield f"{spec.INCREMENTAL} needs rayClusterConfig.enableInTreeAutoscaling"
    where = "upgradeStrategy.clusterUpgradeOptions"
    options = service.spec.upgrade_strategy and service.spec.upgrade_strategy.cluster_upgrade_options
    if not options:
        yield f"{spec.INCREMENTAL} needs {where}"
        return
    surge, step = options.max_surge_percent, options.step_size_percent
    for field, percent in (("maxSurgePercent", surge), ("stepSizePercent", step)):
        if not 1 <= percent <= 100:  # At 0 an upgrade would never end.
            yield f"{where}.{field} is {percent}, and must be from 1 to 100"
    if step > surge:
        yield f"{where}.stepSizePercent ({step}) is above maxSurgePercent ({surge})"
    if options.interval_seconds <= 0:
        yield f"{where}.intervalSeconds must be positive"
    if not (options.gateway_class_name or options.gateway_ref):
        yield f"{where}.gatewayClassName is empty, and there is no gatewayRef"
    if options.gateway_class_name and options.gateway_ref:
        yield f"{where}.gatewayClassName cannot be used with gatewayRef"
