"""Leads requests through one serve Service, which moves to a new cluster all at once."""

from rayreconcile.actions import Action
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.state import ClusterView
from rayreconcile.reconcile.service.traffic import gateway, services
from rayreconcile.reconcile.service.upgrade.survey import Rollout, Survey


def switched(found: Survey) -> bool:
    """The Service is the record of the switch, so neither a crash nor an edit can undo it."""
    front = spec.head_service_name if found.incremental else spec.serve_service_name
    selected = services.selected_by(found.observed.service(front(found.service)))
    return found.roles.pending is not None and selected == found.roles.pending.name


def roll_out_at_once(found: Survey) -> Rollout:
    service, observed, active, pending = (
        found.service,
        found.observed,
        found.roles.active,
        found.roles.pending,
    )
    progress = {view.name: found.apply_config(view, None) for view in found.roles.clusters}
    goal = found.roles.goal
    obstacle = (
        services.obstacle(service, services.serve_service(service, goal.cluster), observed) if goal else ""
    )
    waiting = (progress[goal.name].waiting or lacks_endpoints(goal, active) or obstacle) if goal else ""
    begun = (
        pending and services.selected_by(observed.service(spec.head_service_name(service))) == pending.name
    )
    target = pending if pending and not obstacle and (begun or not waiting) else active
    return Rollout(progress, _lead_to(found, target) if target else [], waiting, obstacle)


def lacks_endpoints(gainer: ClusterView, loser: ClusterView | None) -> str:
    losing = loser is not None and loser.takes_requests and not gainer.takes_requests
    return f"no pod of {gainer.name} is ready for requests" if losing else ""


def _lead_to(found: Survey, target: ClusterView) -> list[Action]:
    service, observed, name = found.service, found.observed, spec.serve_service_name(found.service)
    wanted = (
        services.head_service(service, target, observed, found.settings),
        services.serve_service(service, target.cluster),
    )
    actions = [action for each in wanted for action in services.ensure_service(service, each, observed)]
    if services.selected_by(observed.service(name)) == target.name:  # The new way in is open.
        actions += services.drop_serve_services(service, observed, keep=name)
        actions += gateway.dismantle(service, observed, "upgrades are no longer incremental")
    return actions
