"""Describes a running service: its clusters, its endpoints and its conditions."""

from collections.abc import Iterator

from rayreconcile.actions import Action, Create, Delete, Patch, WriteStatus
from rayreconcile.reconcile.cluster.status.rollout import ROLL_HALTED, ROLLING, UP_TO_DATE
from rayreconcile.reconcile.conditions import condition, merge_conditions
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.clusters import edits
from rayreconcile.reconcile.service.clusters.in_place import can_serve, has_rolling_groups
from rayreconcile.reconcile.service.clusters.revisions import fits
from rayreconcile.reconcile.service.notes import rounded_up
from rayreconcile.reconcile.service.queries import ApplicationReport, DeploymentReport
from rayreconcile.reconcile.service.serve import config
from rayreconcile.reconcile.service.state import ClusterView, ServiceState
from rayreconcile.reconcile.service.status import (
    CLUSTER_DIFFERS,
    CONFIG_APPLIED,
    DEPLOY_FAILED,
    INITIALIZING,
    READY,
    ROLLING_BACK,
    SPEC_APPLIED,
    UPGRADES_DISABLED,
    UPGRADING,
    VALIDATION_FAILED,
    ready_reason,
    summed_up,
    write_status,
)
from rayreconcile.reconcile.service.traffic.services import count_endpoints
from rayreconcile.reconcile.service.upgrade import incremental
from rayreconcile.reconcile.service.upgrade.survey import Rollout, Survey
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.meta import Condition, find_condition
from rayreconcile_api.v1 import RayService

MESSAGE_CHARACTERS = 4000

_LOST_ENDPOINTS = "ZeroServeEndpoints"
_HAS_ENDPOINTS = "NonZeroServeEndpoints"
_PASSING_ON = "UpdatingCluster"
# KubeRay's CRD drops these, and then no write would ever seem to have been made.
_NOT_COPIED = ("groupReplicas", "totalResources")


def report(found: Survey, rollout: Rollout) -> list[Action]:
    roles, count = found.roles, endpoints(found)
    awaited = {"rayClusterName": roles.awaited} if roles.awaited else {}
    fields = {
        "numServeEndpoints": count,
        "activeServiceStatus": _block(found, rollout, roles.active) if roles.active else {},
        "pendingServiceStatus": _block(found, rollout, roles.pending) if roles.pending else awaited,
    }
    conditions = [_ready(found, rollout, count), *_upgrade(found, rollout)]
    if not found.problem:
        if any(each.reason == config.ASKING for each in rollout.progress.values()):
            conditions = [_with_stored_message(found, each) for each in conditions]
        conditions += [_config_applied(found, rollout), _spec_applied(found, rollout)]
        conditions += _pods_up_to_date(found)
    return write_status(found.service, conditions, found.observed.now, fields)


def report_refusal(service: RayService, observed: ServiceState) -> list[Action]:
    """For a pass that gets no further than the finalizer. The rest of the status stays as it is."""
    if not (refusal := observed.refused_write()):
        return []
    failed = condition(SPEC_APPLIED, False, "WriteFailed", refusal)
    conditions = merge_conditions(service.status.conditions, [failed], observed.now)
    if conditions == service.status.conditions:
        return []
    conditions = summed_up(
        service, service.status.model_copy(update={"conditions": conditions}), observed.now
    )
    status = service.status.to_wire() | {"conditions": [each.to_wire() for each in conditions]}
    if not observed.clusters:  # With any, the generation is the evidence that a takeover goes by.
        status["observedGeneration"] = service.metadata.generation
    return [WriteStatus(service.ref, status, resource_version=service.metadata.resource_version)]


def endpoints(found: Survey) -> int:
    """Counts behind either way in, since both are open while the strategy changes."""
    backends = (
        [spec.cluster_service_name(view.name) for view in found.roles.clusters] if found.incremental else []
    )
    return count_endpoints(found.observed, [spec.serve_service_name(found.service), *backends])


def waiting_for(found: Survey, rollout: Rollout) -> str:
    awaited = f"{found.roles.awaited} is being created" if found.roles.awaited else ""
    goal = found.roles.goal
    bad_config = _config_problem(found) if goal and rollout.progress[goal.name].stuck else None
    return _failure(found) or awaited or (bad_config[1] if bad_config else "") or rollout.waiting


def _block(found: Survey, rollout: Rollout, view: ClusterView) -> Json:
    stored = found.stored(view)
    applications = {
        name: _application(each) for name, each in (view.report.applications if view.report else {}).items()
    }
    if view.report is None and rollout.progress[view.name].reason == config.ASKING:
        applications = {name: each.to_wire() for name, each in stored.application_statuses.items()}
    copy = {key: value for key, value in view.cluster.status.to_wire().items() if key not in _NOT_COPIED}
    block = {"rayClusterName": view.name, "rayClusterStatus": copy, "applicationStatuses": applications}
    return {key: value for key, value in block.items() if value} | _share(found, view)


def _share(found: Survey, view: ClusterView) -> Json:
    if not found.incremental:
        return {}
    stored, traffic = found.stored(view), incremental.traffic(found, view)
    share: Json = {"targetCapacity": incremental.capacity(found, view)}
    if traffic is not None:
        last = stored.last_traffic_migrated_time if stored.traffic_routed_percent == traffic else None
        moved = timestamp(last or rounded_up(found.observed.now))
        share |= {"trafficRoutedPercent": traffic, "lastTrafficMigratedTime": moved}
    return share


def _application(application: ApplicationReport) -> Json:
    deployments = {name: _health(each) for name, each in application.deployments.items()}
    return _health(application) | ({"serveDeploymentStatuses": deployments} if deployments else {})


def _health(part: DeploymentReport) -> Json:
    """Ray's messages are tracebacks of any length, which end with their point."""
    return {"status": part.status} | ({"message": part.message[-MESSAGE_CHARACTERS:]} if part.message else {})


def _ready(found: Survey, rollout: Rollout, count: int) -> Condition:
    if found.problem:
        return condition(READY, False, VALIDATION_FAILED, found.problem.message)
    if count:
        return condition(READY, True, _HAS_ENDPOINTS, "Pods are ready for requests")
    if found.service.spec.ray_cluster_config.suspend:  # Time in a queue is not time spent initializing.
        return condition(READY, False, "RayClusterSuspended", "rayClusterConfig.suspend is true")
    before = ready_reason(found.service)
    served = before in (_HAS_ENDPOINTS, _LOST_ENDPOINTS) or (
        before == VALIDATION_FAILED and found.roles.active
    )
    message = _waiting(waiting_for(found, rollout) or "no pod is ready for requests")
    return condition(READY, False, _LOST_ENDPOINTS if served else INITIALIZING, message)


def _upgrade(found: Survey, rollout: Rollout) -> Iterator[Condition]:
    roles, stored = found.roles, find_condition(found.service.status.conditions, UPGRADING)
    waiting = _waiting("the spec is not valid" if found.problem else waiting_for(found, rollout))
    if roles.active and roles.pending_name:
        yield condition(UPGRADING, True, "BothActivePendingClustersExist", waiting)
    elif roles.active:
        yield condition(UPGRADING, False, "NoPendingCluster")
    elif stored is None or stored.reason == INITIALIZING:
        yield condition(UPGRADING, False, INITIALIZING)
    else:
        yield condition(UPGRADING, None, "NoActiveCluster", waiting)
    if roles.rolling_back:
        yield condition(ROLLING_BACK, True, "DesiredClusterSpecChanged", waiting)


def _with_stored_message(found: Survey, new: Condition) -> Condition:
    """An answer that is on its way, as after each restart, is no news."""
    stored = find_condition(found.service.status.conditions, new.type)
    return stored if stored and (stored.status, stored.reason) == (new.status, new.reason) else new


def _config_problem(found: Survey) -> tuple[str, str] | None:
    text, goal = found.service.spec.serve_config_v2, found.roles.goal
    if fault := config.config_fault(text):
        return config.INVALID, fault
    refusal = config.rejection(goal, text) if goal else ""
    return (config.REJECTED, f"Ray rejects serveConfigV2: {refusal}") if refusal else None


def _config_applied(found: Survey, rollout: Rollout) -> Condition:
    goal, stored = found.roles.goal, find_condition(found.service.status.conditions, CONFIG_APPLIED)
    if problem := _config_problem(found):
        return condition(CONFIG_APPLIED, False, *problem)
    if goal is None or not found.follows_spec(goal):
        return condition(
            CONFIG_APPLIED, False, "AwaitingCluster", "The config is for a cluster yet to be made"
        )
    progress = rollout.progress[goal.name]
    if (
        progress.reason == config.ASKING
        and stored
        and stored.observed_generation == found.service.metadata.generation
    ):
        return stored
    if progress.reason == config.APPLIED:
        if failed := config.failed_deployment(goal):
            return condition(CONFIG_APPLIED, False, DEPLOY_FAILED, failed)
        return condition(CONFIG_APPLIED, True, config.APPLIED, f"{goal.name} has accepted serveConfigV2")
    reason = config.APPLYING if progress.reason == config.ASKING else progress.reason
    return condition(CONFIG_APPLIED, False, reason, _waiting(progress.waiting))


def _spec_applied(found: Survey, rollout: Rollout) -> Condition:
    config, goal = found.service.spec.ray_cluster_config, found.roles.goal
    if failure := _failure(found):
        return condition(SPEC_APPLIED, False, "WriteFailed", failure)
    if rollout.obstacle:
        return condition(SPEC_APPLIED, False, "CannotRoute", rollout.obstacle)
    if (
        goal
        and not can_serve(found.service, goal.cluster)
        and not spec.may_replace(found.service, found.settings)
    ):
        message = f"rayClusterConfig needs a cluster other than {goal.name}, and upgrades are switched off"
        return condition(SPEC_APPLIED, False, UPGRADES_DISABLED, message)
    if goal is None or found.roles.pending_name or not can_serve(found.service, goal.cluster):
        return condition(
            SPEC_APPLIED, False, "AwaitingCluster", "The cluster of this spec does not serve yet"
        )
    for roll in _pods_up_to_date(found):
        if roll.reason in (ROLLING, ROLL_HALTED, _PASSING_ON):
            return condition(SPEC_APPLIED, False, roll.reason, roll.message)
    if differing := edits.overridden(config, goal.cluster):
        message = f"{goal.name} has its own {', '.join(differing)}, until rayClusterConfig next changes them"
        return condition(SPEC_APPLIED, False, CLUSTER_DIFFERS, message)
    return condition(SPEC_APPLIED, True, "Applied")


def _pods_up_to_date(found: Survey) -> list[Condition]:
    """That of its cluster, once the cluster has seen the spec. Only a service whose workers roll has it."""
    goal = found.roles.goal
    if not has_rolling_groups(found.service):
        return []
    if goal is None or found.roles.pending_name or not can_serve(found.service, goal.cluster):
        return [
            condition(UP_TO_DATE, False, "AwaitingCluster", "The cluster of this spec does not serve yet")
        ]
    cluster = goal.cluster
    theirs = find_condition(cluster.status.conditions, UP_TO_DATE)
    seen = cluster.status.observed_generation == cluster.metadata.generation
    if not (seen and fits(found.service.spec.ray_cluster_config, cluster)):
        stored = find_condition(found.service.status.conditions, UP_TO_DATE)
        if stored and stored.observed_generation == found.service.metadata.generation:
            return [stored]  # The autoscaler's edits of the cluster are no news.
        return [condition(UP_TO_DATE, False, _PASSING_ON, f"{cluster.name} has yet to see the edit")]
    return [condition(UP_TO_DATE, theirs.status == "True", theirs.reason, theirs.message)] if theirs else []


def _failure(found: Survey) -> str:
    for failure in found.observed.failures:
        if isinstance(failure.action, Create | Patch | Delete):
            return f"{failure.action.target} cannot be written: {failure.message}"
    return ""


def _waiting(cause: str) -> str:
    return f"Waiting: {cause}" if cause else ""
