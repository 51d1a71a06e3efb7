"""The RayService reconciler."""

from collections.abc import Iterator
from dataclasses import replace

from rayreconcile.actions import Action, RecordEvent, WakeAt
from rayreconcile.reconcile.admitted_templates import as_admitted
from rayreconcile.reconcile.cluster.inherited_options import pass_on_options
from rayreconcile.reconcile.cluster.kept_auth import keep_mode, mode_for_successor
from rayreconcile.reconcile.cluster.pod.auth import AuthMode, kept_mode
from rayreconcile.reconcile.cluster.validation.advice import queue_warnings
from rayreconcile.reconcile.ownership import add_finalizer, skip_if_managed_elsewhere
from rayreconcile.reconcile.phases import Lane as Lane
from rayreconcile.reconcile.phases import Phases
from rayreconcile.reconcile.phases import Prerequisite as Prerequisite
from rayreconcile.reconcile.phases import combined as combined
from rayreconcile.reconcile.problems import ignored
from rayreconcile.reconcile.service import spec, suspension, timeout
from rayreconcile.reconcile.service.clusters.edits import create_cluster, update_cluster
from rayreconcile.reconcile.service.clusters.retirement import FINALIZER, finalize, retire
from rayreconcile.reconcile.service.clusters.revisions import Relation, relation
from rayreconcile.reconcile.service.clusters.roles import Roles, next_roles, stored_roles
from rayreconcile.reconcile.service.clusters.takeover import take_over
from rayreconcile.reconcile.service.report import endpoints, report, report_refusal, waiting_for
from rayreconcile.reconcile.service.serve import applied, config
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.service.traffic import gateway, services
from rayreconcile.reconcile.service.traffic.head_label import label_head
from rayreconcile.reconcile.service.upgrade import incremental
from rayreconcile.reconcile.service.upgrade.survey import Rollout, Survey
from rayreconcile.reconcile.service.upgrade.switch import roll_out_at_once, switched
from rayreconcile.reconcile.service.validation import service_problem, service_settings_ignored
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.v1 import RayService


def reconcile_service(
    desired: RayService, observed: ServiceState, settings: Settings = DEFAULTS
) -> list[Action]:
    """The actions that bring a RayService closer to its spec. A settled service yields none that writes."""
    if skipped := skip_if_managed_elsewhere(desired.spec.managed_by):
        return skipped
    if desired.terminating:
        return finalize(desired, observed)
    if protection := add_finalizer(desired, FINALIZER):
        return [*protection, *report_refusal(desired, observed)]
    return _decide(desired, observed, settings).in_order()


def _decide(service: RayService, observed: ServiceState, settings: Settings) -> Phases:
    roles = stored_roles(service, observed)
    if suspension.concerns(service):
        problem = service_problem(service, settings, running=False)
        note = Phases(record=_keep_authentication(service, roles, settings))
        return note + suspension.suspend_or_resume(service, observed, problem)
    if timeout.timed_out(service):
        return timeout.stay_down(service, observed)

    service = as_admitted(service, roles.clusters[-1].cluster) if roles.clusters else service
    if takeover := take_over(service, roles, settings):
        return Phases(record=takeover)
    wanted = service.spec.ray_cluster_config
    running = roles.active is not None and relation(wanted, roles.active.cluster) is Relation.SAME
    found = Survey(service, observed, settings, roles, service_problem(service, settings, running=running))
    if found.problem:
        # What serves goes on serving, and a queue may be waiting for its suspension.
        unchanged = Rollout({view.name: found.keep(view) for view in roles.clusters})
        return Phases(status=[found.problem.event]) + _upkeep(found, unchanged)
    if roles.rolling_back and roles.active is None:
        lost = RecordEvent("Warning", "RollbackImpossible", "The cluster to roll back to is gone")
        return Phases(status=[lost]) + _run(_reassign_roles(found))
    warnings = queue_warnings(service, service.spec.ray_cluster_config)
    if service.status.observed_generation != service.metadata.generation:
        warnings += ignored(service_settings_ignored(service, settings))
    return Phases(status=warnings) + _run(_reassign_roles(found))


def _reassign_roles(found: Survey) -> Survey:
    """Ends a switch that has been made, lets the spec have its say, and ends steps that are complete."""
    service, roles = found.service, found.roles
    # With the active cluster lost, the other keeps the requests that it has, whatever the spec now says.
    sole_server = roles.pending and not roles.active and gateway.routed(found.observed, roles.pending_name)
    if switched(found) or sole_server:
        return replace(found, roles=Roles(roles.pending))
    found = replace(found, roles=next_roles(service, roles, found.observed, found.settings))
    if found.incremental and len(found.roles.clusters) > 1 and incremental.handed_over(found):
        return replace(found, roles=Roles(found.roles.goal))
    return found


def _run(found: Survey) -> Phases:
    rollout = incremental.roll_out_in_steps(found) if found.incremental else roll_out_at_once(found)
    queued = found.service.spec.ray_cluster_config.suspend
    deadline = None if queued or endpoints(found) else timeout.deadline(found.service)
    if deadline and found.observed.now >= deadline:
        return timeout.give_up(found.service, found.observed, waiting_for(found, rollout))
    wake = [WakeAt(deadline)] if deadline else []
    return _upkeep(found, rollout) + Phases(create=_create(found), remarks=wake)


def _record(found: Survey) -> Iterator[Action]:
    for view in found.observed.clusters:  # Also the one that its last step has just left without a role.
        yield from config.announce(view, found.known(view), found.noted(view))
    for view in found.roles.clusters:
        service, cluster = found.service, view.cluster
        if edits := update_cluster(service, cluster, only_suspension=not found.follows_spec(view)):
            yield from edits
        elif not found.problem:
            yield from pass_on_options(service, service.spec.ray_cluster_config, cluster)
    news = {
        view.name: known for view in found.roles.clusters if (known := found.known(view)) != found.noted(view)
    }
    # A cluster that is made anew under a lost one's name must not take over its note.
    present = _with_role(found) & {view.name for view in found.observed.clusters}
    yield from applied.remember(found.service, dict.fromkeys(present) | news)
    yield from _keep_authentication(found.service, found.roles, found.settings)


def _keep_authentication(service: RayService, roles: Roles, settings: Settings) -> list[Action]:
    mode = _mode_to_pass_on(service, roles, settings)
    return keep_mode(service, service.spec.ray_cluster_config, mode, settings, lane=Lane.BOOKKEEPING)


def _mode_to_pass_on(service: RayService, roles: Roles, settings: Settings) -> AuthMode | None:
    modes = (mode_for_successor(view.cluster, view.members, settings) for view in roles.clusters)
    return next(filter(None, modes), None) or kept_mode(service)


def _with_role(found: Survey) -> set[str]:
    """The clusters that have one in this pass, or in the stored status."""
    stored = (found.service.status.active_service_status, found.service.status.pending_service_status)
    return {found.roles.active_name, found.roles.pending_name, *(each.ray_cluster_name for each in stored)}


def _create(found: Survey) -> list[Action]:
    """Only under a name that is stored, so that no crash leaves a cluster that nothing names."""
    name = found.roles.awaited
    if not name or name != found.service.status.pending_service_status.ray_cluster_name:
        return []
    in_steps = found.incremental and found.roles.active is not None
    if in_steps and gateway.routed(found.observed, name):  # It would inherit a lost namesake's requests.
        return []
    mode = _mode_to_pass_on(found.service, found.roles, found.settings)
    return [create_cluster(found.service, name, grown_by_autoscaler=in_steps, auth_mode=mode)]


def _upkeep(found: Survey, rollout: Rollout) -> Phases:
    serving: list[Action] = []
    for view in found.roles.clusters:
        serving += [
            *rollout.progress[view.name].actions,
            *label_head(found.service, view, found.observed.now),
        ]
    return Phases(
        record=list(_record(found)),
        status=report(found, rollout),
        retire=_retire_spare_clusters(found),
        prerequisites=[*serving, *rollout.actions],
    )


def _retire_spare_clusters(found: Survey) -> list[Action]:
    service, observed = found.service, found.observed
    roles = _with_role(found)
    fronts = [
        *services.stable_services(service, observed),
        observed.service(spec.serve_service_name(service)),
    ]
    routed = {view.name for view in observed.clusters if gateway.routed(observed, view.name)}
    return retire(service, observed, roles=roles, reachable=routed | set(map(services.selected_by, fronts)))
