"""Facts about a service that follow from its manifest alone."""

from datetime import timedelta

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.durations import parse_duration
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.v1 import RayService
from rayreconcile_api.v1.service import GatewayReference

NEW_CLUSTER = "NewCluster"
INCREMENTAL = "NewClusterWithIncrementalUpgrade"
STRATEGIES = (NEW_CLUSTER, INCREMENTAL, "None")


def strategy(service: RayService) -> str:
    return service.spec.upgrade_strategy.type if service.spec.upgrade_strategy else ""


def is_incremental(service: RayService, settings: Settings) -> bool:
    return strategy(service) == INCREMENTAL and settings.gates.ray_service_incremental_upgrade


def may_replace(service: RayService, settings: Settings) -> bool:
    if not strategy(service):
        return settings.zero_downtime
    return strategy(service) == NEW_CLUSTER or is_incremental(service, settings)


def initializing_timeout(service: RayService) -> timedelta | None:
    """Seconds, or a duration as Go writes it. None unless it is well formed and positive."""
    text = service.annotations.get(keys.INITIALIZING_TIMEOUT, "").removeprefix("+")
    return parse_duration(f"{text}s" if text.isdecimal() else text)


def origin_labels(name: str) -> dict[str, str]:
    return {keys.ORIGIN_NAME: name, keys.ORIGIN_KIND: "RayService"}


def names_cluster(service: RayService, cluster_name: str) -> bool:
    """Whether the service gives its clusters such names. Early releases of KubeRay gave the longer ones."""
    return cluster_name.rpartition("-")[0] in (service.name, f"{service.name}-raycluster")


def head_service_name(service: RayService) -> str:
    return f"{service.name}-head-svc"


def serve_service_name(service: RayService) -> str:
    custom = service.spec.serve_service
    return (custom and custom.metadata.name) or f"{service.name}-serve-svc"


def cluster_service_name(cluster_name: str) -> str:
    return f"{cluster_name}-serve-svc"


def gateway_name(service: RayService) -> str:
    return f"{service.name}-gateway"


def shared_gateway(service: RayService) -> GatewayReference | None:
    """`gatewayRef`, with its namespace filled in."""
    options = service.spec.upgrade_strategy and service.spec.upgrade_strategy.cluster_upgrade_options
    named = options.gateway_ref if options else None
    return named and named.model_copy(update={"namespace": named.namespace or service.namespace})


def route_name(service: RayService) -> str:
    return f"{service.name}-httproute"
