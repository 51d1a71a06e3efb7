"""Everything that `from rayreconcile import ...` gives. Each name is promised to every later release."""

from rayreconcile.actions import (
    Action,
    ApplyServeConfig,
    Command,
    Create,
    Delete,
    Effect,
    Failure,
    Log,
    Patch,
    RecordEvent,
    StopJob,
    SubmitJob,
    WakeAt,
    WriteStatus,
)
from rayreconcile.cli.embedding import run_controllers, run_operator
from rayreconcile.controllers.custom import controller
from rayreconcile.controllers.standalone import RayRequest, observe, to_request
from rayreconcile.controllers.stock import Reconcilers
from rayreconcile.reconcile.children import Children, create_child, update_status
from rayreconcile.reconcile.cluster import reconcile_cluster
from rayreconcile.reconcile.cluster.lifecycle.suspension import suspend_cluster
from rayreconcile.reconcile.cluster.pod.auth import auth_mode
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.cluster.pod.start_command import inject_no_monitor
from rayreconcile.reconcile.cluster.spec import replica_target
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.cronjob import CronJobState, reconcile_cronjob
from rayreconcile.reconcile.job import reconcile_job
from rayreconcile.reconcile.job.state import JobState
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.scheduling import Gang, Placement, PodSet, Prerequisite, Scheduler
from rayreconcile.reconcile.scheduling.in_tree import InTree
from rayreconcile.reconcile.scheduling.kai import Kai
from rayreconcile.reconcile.scheduling.scheduler_plugins import SchedulerPlugins
from rayreconcile.reconcile.scheduling.volcano import Volcano
from rayreconcile.reconcile.scheduling.yunikorn import YuniKorn
from rayreconcile.reconcile.service import reconcile_service
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile.runtime.controller import Controller, Polled, Poller, Reader
from rayreconcile.runtime.requests import Request
from rayreconcile_api.base import Model, Resource
from rayreconcile_api.kubernetes import ConfigMap, Job, Pod, Service
from rayreconcile_api.meta import Object, Ref
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.templates import Container, EnvVar
from rayreconcile_api.v1 import (
    HeadGroupSpec,
    RayCluster,
    RayClusterSpec,
    RayCronJob,
    RayCronJobSpec,
    RayJob,
    RayJobSpec,
    RayService,
    RayServiceSpec,
    WorkerGroupSpec,
)

__all__ = [
    "Action",
    "ApplyServeConfig",
    "Children",
    "ClusterState",
    "Command",
    "ConfigMap",
    "Container",
    "Controller",
    "Create",
    "CronJobState",
    "Delete",
    "Effect",
    "EnvVar",
    "Failure",
    "FeatureGates",
    "Gang",
    "HeadGroupSpec",
    "InTree",
    "Job",
    "JobState",
    "Kai",
    "Log",
    "Model",
    "Object",
    "Patch",
    "Placement",
    "Pod",
    "PodSet",
    "Polled",
    "Poller",
    "Prerequisite",
    "Quantity",
    "RayCluster",
    "RayClusterSpec",
    "RayCronJob",
    "RayCronJobSpec",
    "RayJob",
    "RayJobSpec",
    "RayRequest",
    "RayService",
    "RayServiceSpec",
    "Reader",
    "Reconcilers",
    "RecordEvent",
    "Ref",
    "Request",
    "Resource",
    "Scheduler",
    "SchedulerPlugins",
    "Service",
    "ServiceState",
    "Settings",
    "StopJob",
    "SubmitJob",
    "Volcano",
    "WakeAt",
    "WorkerGroupSpec",
    "WriteStatus",
    "YuniKorn",
    "auth_mode",
    "controller",
    "create_child",
    "head_pod",
    "inject_no_monitor",
    "observe",
    "reconcile_cluster",
    "reconcile_cronjob",
    "reconcile_job",
    "reconcile_service",
    "replica_target",
    "run_controllers",
    "run_operator",
    "skip_if_managed_elsewhere",
    "suspend_cluster",
    "to_request",
    "update_status",
    "worker_pod",
]
