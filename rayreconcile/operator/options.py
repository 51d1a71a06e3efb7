"""How one operator process is to run."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from rayreconcile.dashboard import Dashboards
from rayreconcile.reconcile.scheduling import Scheduler
from rayreconcile.reconcile.scheduling.in_tree import InTree
from rayreconcile.reconcile.scheduling.kai import Kai
from rayreconcile.reconcile.scheduling.scheduler_plugins import SchedulerPlugins
from rayreconcile.reconcile.scheduling.volcano import Volcano
from rayreconcile.reconcile.scheduling.yunikorn import YuniKorn
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile.runtime.controller import AnyController
from rayreconcile.runtime.errors import FatalError

Address = tuple[str, int]
"""A host and a port to listen on. An empty host means every interface."""


@dataclass(frozen=True, kw_only=True)
class NodeEventFilter:
    """An event must match all three. An empty one matches every event."""

    sources: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class OperatorOptions:
    """`docs/reference.md` gives the flag or variable behind each field.

    An operator built in code opens no port and elects no leader unless told to; the command line
    has KubeRay's defaults for those.
    """

    settings: Settings = DEFAULTS
    """Start-up discovery fills in `use_routes` and `cert_manager`."""
    controllers: Callable[[Settings, Dashboards], list[AnyController]] | None = None
    """What runs in place of Ray's controllers, for a program that embeds the operator."""

    kubeconfig: str = ""
    """When empty: `KUBECONFIG`, then the pod's credentials, then the home kubeconfig."""
    namespaces: tuple[str, ...] = ()
    """Those to watch. Empty means all."""
    concurrency: int = 16
    """Reconciles at a time, for each kind and namespace. With 1, for all namespaces together."""
    qps: float | None = None
    burst: int | None = None
    """The client-side rate limit. Both are None when there is none."""
    resync: timedelta | None = None
    """How often to reconcile a RayCluster that nothing has touched. Watches make it unnecessary."""

    leader_election: bool = False
    leader_election_namespace: str = ""
    """When empty, the pod's own."""
    lease: str = "ray-operator-leader"
    """KubeRay's, so that the two operators never act together."""
    metrics_address: Address | None = None
    probe_address: Address | None = None
    enable_metrics: bool = False
    """Add the `kuberay_*` series."""
    enable_webhooks: bool = False
    """Serve the admission webhooks. The value must be in lower case."""
    webhook_address: Address | None = ("", 9443)

    use_kubernetes_proxy: bool = False
    """Reach Ray through the API server."""
    ingress_on_openshift: bool = False
    """On OpenShift, make Ingresses in place of Routes."""
    batch_scheduler: str = ""
    """A built-in scheduler's name. One of your own goes in `settings.scheduler` instead."""
    node_events: NodeEventFilter | None = None
    """Which events about nodes are repeated on the clusters that run there. None forwards nothing."""


def chosen_scheduler(options: OperatorOptions) -> Scheduler | None:
    name, own = options.batch_scheduler, options.settings.scheduler
    if not name:
        return own
    if own:
        raise FatalError("batch_scheduler and settings.scheduler are both set: keep one")
    built_in: dict[str, Scheduler] = {
        "volcano": Volcano(),
        "yunikorn": YuniKorn(),
        "kai-scheduler": Kai(),
        "scheduler-plugins": SchedulerPlugins(),
        "kubernetes-was": InTree(),
    }
    if name not in built_in:
        raise FatalError(f"unknown batch scheduler {name!r}: choose one of {', '.join(built_in)}")
    return built_in[name]
