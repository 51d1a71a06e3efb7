"""Exposes the dashboard through an Ingress or, on OpenShift, a Route."""

from collections.abc import Iterable

from rayreconcile.actions import Action, Create, Patch, RecordEvent
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.spec import head_ports
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, inheritable, left_by_predecessor
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Ingress, Route
from rayreconcile_api.v1 import IngressOptions, RayCluster


def ingress_name(cluster: RayCluster) -> str:
    return names.short_name(f"{cluster.name}-head-ingress")


def route_name(cluster: RayCluster) -> str:
    # OpenShift joins name and namespace into one DNS label.
    return names.short_name(f"{cluster.name}-head-route"[: max(51 - len(cluster.namespace), 1)].rstrip("-"))


def expose_dashboard(cluster: RayCluster, observed: ClusterState, settings: Settings) -> list[Action]:
    if not cluster.spec.head_group_spec.enable_ingress:
        return []
    if settings.use_routes:
        return (
            []
            if observed.route
            else [Create(Route.resource, _route(cluster), subject="Route", lane=Lane.INGRESS)]
        )
    wanted, existing = _ingress(cluster), observed.ingress
    if existing is None and (holder := _host_holder(wanted, observed.other_ingresses)):
        message = (
            f"The cluster gets its Ingress once the Ingress {holder} has given up the same host and path"
        )
        return [RecordEvent("Warning", "IngressHostInUse", message, "Create")]
    if existing is None:
        return [Create(Ingress.resource, wanted, subject="Ingress", lane=Lane.INGRESS)]
    if left_by_predecessor(cluster, existing):
        return []
    if not cluster.owns(existing):
        message = f"The Ingress {existing.name} belongs to someone else, and is left as it is"
        return [RecordEvent("Warning", "FailedToCreateIngress", message, "Create")]
    changes = _changes(existing, wanted)
    return [Patch(existing.ref, changes, subject="Ingress", lane=Lane.INGRESS)] if changes else []


def _ingress(cluster: RayCluster) -> Json:
    options = cluster.spec.head_group_spec.ingress_options or IngressOptions()
    backend = {"service": {"name": spec.head_service_name(cluster), "port": {"number": _port(cluster)}}}
    path = {"path": options.path or "/", "pathType": options.path_type or "Prefix", "backend": backend}
    annotations = inheritable(cluster.annotations)
    ingress_spec = {
        "rules": [{"http": {"paths": [path]}} | ({"host": options.host} if options.host else {})],
        # The API server drops blank fields, which would then differ for ever.
        "tls": [{key: value for key, value in entry.items() if value} for entry in options.tls],
        "ingressClassName": annotations.pop(keys.INGRESS_CLASS, None),
    }
    if annotations:
        annotations[keys.COPIED_ANNOTATIONS] = ",".join(sorted(annotations))
    metadata = child_metadata(cluster, ingress_name(cluster), _labels(cluster), annotations)
    return child_manifest(
        Ingress, metadata, spec={key: value for key, value in ingress_spec.items() if value}
    )


def _host_holder(wanted: Json, others: Iterable[Ingress]) -> str:
    """Requests would go to either cluster. Without a stated class, the server may have filled one in."""
    stated_class = wanted["spec"].get("ingressClassName")
    alike = (each for each in others if stated_class in (None, each.spec.get("ingressClassName")))
    return next((each.name for each in alike if _places(each.spec) & _places(wanted["spec"])), "")


def _places(ingress_spec: Json) -> set[tuple[str, str]]:
    rules = (rule for rule in ingress_spec.get("rules", ()) if rule.get("host"))
    return {
        (rule["host"], each.get("path")) for rule in rules for each in rule.get("http", {}).get("paths", ())
    }


def _changes(existing: Ingress, wanted: Json) -> Json:
    withdrawn = dict.fromkeys(
        [keys.COPIED_ANNOTATIONS, *existing.annotations.get(keys.COPIED_ANNOTATIONS, "").split(",")]
    )
    annotations = _differing(existing.annotations, withdrawn | wanted["metadata"].get("annotations", {}))
    labels = _differing(existing.labels, wanted["metadata"]["labels"])
    # The class is not withdrawn, since the API server fills in a default one.
    ingress_spec = _differing(existing.spec, {"tls": None} | wanted["spec"])
    if not (annotations or labels or ingress_spec):
        return {}
    return {"metadata": {"labels": labels, "annotations": annotations}, "spec": ingress_spec}


def _differing(live: Json, wanted: Json) -> Json:
    return {key: value for key, value in wanted.items() if live.get(key) != value}


def _route(cluster: RayCluster) -> Json:
    metadata = child_metadata(
        cluster, route_name(cluster), _labels(cluster), inheritable(cluster.annotations)
    )
    route_spec = {
        "to": {"kind": "Service", "name": spec.head_service_name(cluster), "weight": 100},
        "port": {"targetPort": _port(cluster)},
        "wildcardPolicy": "None",
    }
    return child_manifest(Route, metadata, spec=route_spec)


def _labels(cluster: RayCluster) -> dict[str, str]:
    return spec.common_labels(cluster) | {keys.IDENTIFIER: names.identifier(cluster.name, "head")}


def _port(cluster: RayCluster) -> int:
    return head_ports(cluster.spec).get("dashboard") or spec.listening_port(
        cluster.spec.head_group_spec, "dashboard"
    )
