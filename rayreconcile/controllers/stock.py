"""Ray's controllers, each with its own reconcile function or with one that wraps it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import tzinfo

from rayreconcile.actions import Action
from rayreconcile.controllers.cluster import cluster_controller
from rayreconcile.controllers.cronjob import cronjob_controller
from rayreconcile.controllers.job import job_controller
from rayreconcile.controllers.service import service_controller
from rayreconcile.dashboard import Dashboards
from rayreconcile.reconcile.cluster import reconcile_cluster
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.cronjob import CronJobState, reconcile_cronjob
from rayreconcile.reconcile.job import reconcile_job
from rayreconcile.reconcile.job.state import JobState
from rayreconcile.reconcile.service import reconcile_service
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import AnyController, Controller, Desired, Observed
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, RayService

Reconciler = Callable[[Desired, Observed, Settings], list[Action]]


@dataclass(frozen=True, kw_only=True)
class Reconcilers:
    """The function for each of Ray's kinds. Name those that you replace."""

    cluster: Reconciler[RayCluster, ClusterState] = reconcile_cluster
    job: Reconciler[RayJob, JobState] = reconcile_job
    service: Reconciler[RayService, ServiceState] = reconcile_service
    cronjob: Reconciler[RayCronJob, CronJobState] = reconcile_cronjob


STOCK = Reconcilers()


def stock_controllers(
    settings: Settings, dashboards: Dashboards, reconcilers: Reconcilers = STOCK, zone: tzinfo | None = None
) -> list[AnyController]:
    everyone = _controllers(settings, dashboards, reconcilers, zone)
    return [each for each in everyone if each.model is not RayCronJob or settings.gates.ray_cron_job]


def controller_for(kind: type[Object], settings: Settings, dashboards: Dashboards) -> AnyController:
    for controller in _controllers(settings, dashboards, STOCK):
        if issubclass(kind, controller.model):
            return controller
    raise TypeError(
        f"expected a RayCluster, RayJob, RayService or RayCronJob, not {kind.__name__}; "
        "their `model_validate` takes a dict"
    )


def _controllers(
    settings: Settings, dashboards: Dashboards, reconcilers: Reconcilers, zone: tzinfo | None = None
) -> list[AnyController]:
    def deciding(
        controller: Controller[Desired, Observed], reconcile: Reconciler[Desired, Observed]
    ) -> AnyController:
        return replace(controller, reconcile=lambda desired, observed: reconcile(desired, observed, settings))

    return [
        deciding(cluster_controller(settings, dashboards), reconcilers.cluster),
        deciding(job_controller(settings, dashboards), reconcilers.job),
        deciding(service_controller(settings, dashboards), reconcilers.service),
        deciding(cronjob_controller(settings, zone), reconcilers.cronjob),
    ]
