"""`--feature-gates`."""

from rayreconcile.cli.flags import boolean, near_miss
from rayreconcile.cli.startup.messages import Note, StartupError
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates

GATES = {
    "RayClusterStatusConditions": "ray_cluster_status_conditions",
    "RayJobDeletionPolicy": "ray_job_deletion_policy",
    "RayMultiHostIndexing": "ray_multi_host_indexing",
    "RayServiceIncrementalUpgrade": "ray_service_incremental_upgrade",
    "RayCronJob": "ray_cron_job",
    "SidecarSubmitterRestart": "sidecar_submitter_restart",
    "RayClusterMTLS": "ray_cluster_mtls",
    "RayClusterNetworkPolicy": "ray_cluster_network_policy",
    "GCSFaultToleranceEmbeddedStorage": "gcs_fault_tolerance_embedded_storage",
    "RayClusterHistoryServer": "ray_cluster_history_server",
    "KubernetesWAS": "kubernetes_was",
    "NodeLabelDelivery": "node_label_delivery",
    "RayNodeEventForwarder": "ray_node_event_forwarder",
    "GCSFaultToleranceActivePassiveHead": "gcs_fault_tolerance_active_passive_head",
}
_NAMES = (*GATES, "AllAlpha", "AllBeta")


def feature_gates(text: str, notes: list[Note]) -> FeatureGates:
    given = dict(_pair(item) for item in text.split(",") if item)
    states = {name: _state(name, given) for name in GATES}
    notes.append(Note("Feature gates", {"featureGates": states}))
    return FeatureGates(**{GATES[name]: state for name, state in states.items()})


def _state(name: str, given: dict[str, bool]) -> bool:
    """A gate's own setting wins over its stage's, in whichever order they come."""
    default: bool = getattr(DEFAULTS.gates, GATES[name])
    return given.get(name, given.get("AllBeta" if default else "AllAlpha", default))


def _pair(item: str) -> tuple[str, bool]:
    name, _, value = (part.strip() for part in item.partition("="))
    if name not in _NAMES:
        hint = near_miss(name, _NAMES) or f"; the gates are {', '.join(_NAMES)}"
        raise StartupError(f"--feature-gates: unknown gate {name!r}{hint}")
    try:
        return name, boolean(value)
    except ValueError:
        raise StartupError(f"--feature-gates: write {name}=true or {name}=false, not {item!r}") from None
