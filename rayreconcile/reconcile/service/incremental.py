"""Leads requests through a Gateway, and moves capacity and requests to a new cluster in steps.

Each cluster's capacity is in its note, and its share of requests in the route. Status only shows them.
"""

from dataclasses import replace
from datetime import timedelta

from rayreconcile.actions import Action, WakeAt
from rayreconcile.reconcile.service import gateway, services
from rayreconcile.reconcile.service.serve import APPLIED, ASKING, Progress
from rayreconcile.reconcile.service.state import Site
from rayreconcile.reconcile.service.steps import Split, next_split
from rayreconcile.reconcile.service.survey import Plan, Survey
from rayreconcile.reconcile.service.switch import lacks_endpoints
from rayreconcile_api.v1 import ClusterUpgradeOptions

# A kind that could not be listed has no watch to wake us.
LOOK_AGAIN = timedelta(seconds=10)


def traffic(found: Survey, site: Site) -> int | None:
    """The cluster's share of requests now. None before there is an active cluster."""
    active, pending = found.roles.active, found.roles.pending
    if active is None or pending is None:
        return 100 if active else None
    share = gateway.routed(found.observed, pending.name)
    share = (found.stored(pending).traffic_routed_percent or 0) if share is None else share
    return share if site is pending else 100 - share


def capacity(found: Survey, site: Site) -> int:
    """The cluster's capacity now."""
    known, stated = found.known(site), found.stored(site).target_capacity
    if known and known.capacity is not None:
        return known.capacity
    if stated is not None:
        return stated
    return 0 if site is found.roles.pending and found.roles.active else 100


def handed_over(found: Survey) -> bool:
    """Whether the upgrade, or the rollback, has nothing left to move."""
    gainer, loser = _contenders(found)
    return _split(found, gainer, loser, _hold(found)).complete


def plan_steps(found: Survey) -> Plan:
    roles, progress = found.roles, _hold(found)
    weights = {site.name: traffic(found, site) or 0 for site in roles.sites}
    plan = Plan(progress, waiting=progress[roles.goal.name].waiting if roles.goal else "")
    if roles.active and roles.pending:
        plan, weights = _advance(found, progress, weights)
    backends = (services.cluster_service(site.cluster) for site in roles.sites)
    obstacles = (services.obstacle(found.service, each, found.observed) for each in backends)
    obstacle = next(filter(None, obstacles), "") or found.observed.gateway_fault
    actions = [*plan.actions, *_head_service(found, progress), *_routing(found, weights)]
    return replace(plan, actions=actions, waiting=plan.waiting or obstacle, obstacle=obstacle)


def _hold(found: Survey) -> dict[str, Progress]:
    """Keeps each cluster where it is, but never below its share of requests. One alone needs all."""
    sites = found.roles.sites
    floors = {site.name: (traffic(found, site) or 0) if len(sites) > 1 else 100 for site in sites}
    return {site.name: found.tend(site, max(capacity(found, site), floors[site.name])) for site in sites}


def _contenders(found: Survey) -> tuple[Site, Site]:
    active, pending = found.roles.active, found.roles.pending
    assert active
    assert pending
    return (active, pending) if found.roles.rolling_back else (pending, active)


def _split(found: Survey, gainer: Site, loser: Site, progress: dict[str, Progress]) -> Split:
    share, left = traffic(found, gainer) or 0, capacity(found, loser)
    # A cluster that cannot be shrunk must not hold up the one that takes its place.
    if progress[loser.name].stuck or found.tend(loser, min(left, 100 - share)).stuck:
        left = 0
    return Split(max(capacity(found, gainer), share), left, share)


def _advance(
    found: Survey, progress: dict[str, Progress], weights: dict[str, int]
) -> tuple[Plan, dict[str, int]]:
    gainer, loser = _contenders(found)
    now = _split(found, gainer, loser, progress)
    then = next_split(now, _options(found))
    if then.traffic != now.traffic:
        waiting, wake = _hold_on_traffic(found, gainer, loser, progress[gainer.name])
        if not waiting:
            weights = {gainer.name: then.traffic, loser.name: 100 - then.traffic}
        return Plan(progress, wake, waiting or "the next step is being made"), weights
    site, percent = (gainer, then.gainer) if then.gainer != now.gainer else (loser, then.loser)
    # A broken old cluster must not keep a rollback from ending, for the spec that repairs it comes after.
    excused = found.roles.rolling_back and site is loser and progress[gainer.name].stuck
    waiting = "" if excused or progress[gainer.name].reason == APPLIED else progress[gainer.name].waiting
    if waiting := waiting or gateway.not_routing(found.service, found.observed):
        return Plan(progress, waiting=waiting), weights
    resizing = found.tend(site, percent)
    waiting = resizing.waiting if resizing.stuck else f"{site.name} is going to {percent}% of its capacity"
    return Plan(
        progress | {site.name: replace(progress[site.name], actions=resizing.actions)}, [], waiting
    ), weights


def _hold_on_traffic(
    found: Survey, gainer: Site, loser: Site, progress: Progress
) -> tuple[str, list[Action]]:
    # A rollback is the way out of trouble, so it does not wait for the old cluster's health.
    unready = progress.waiting if not found.roles.rolling_back or progress.reason == ASKING else ""
    if waiting := unready or lacks_endpoints(gainer, loser):
        return waiting, []
    stored, share = found.stored(gainer), traffic(found, gainer)
    pausing = f"{gainer.name} has {share}% of requests until the next step"
    if stored.traffic_routed_percent != share:  # The last step has no time yet.
        return pausing, []
    if last := stored.last_traffic_migrated_time:
        due = last + timedelta(seconds=_options(found).interval_seconds)
        if found.observed.now < due:
            return pausing, [WakeAt(due)]
    return "", []


def _head_service(found: Survey, progress: dict[str, Progress]) -> list[Action]:
    """Pointing it at the first cluster is what promotes that cluster."""
    pending = found.roles.pending
    target = found.roles.active or (pending if pending and not progress[pending.name].waiting else None)
    if target is None:
        return []
    wanted = services.head_service(found.service, target, found.settings)
    return services.ensure_service(found.service, wanted, found.observed)


def _routing(found: Survey, weights: dict[str, int]) -> list[Action]:
    service, observed, sites = found.service, found.observed, found.roles.sites
    actions = gateway.ensure_backends(sites, observed)
    if observed.gateway_fault:
        return [*actions, WakeAt(observed.now + LOOK_AGAIN)]
    actions += gateway.ensure_gateway(service, _options(found).gateway_class_name, observed)
    if found.roles.active:
        actions += gateway.ensure_route(service, sites, weights, observed)
    if not gateway.not_routing(service, observed):  # The new way in is open.
        actions += services.drop_serve_services(service, observed)
    return actions


def _options(found: Survey) -> ClusterUpgradeOptions:
    strategy = found.service.spec.upgrade_strategy
    assert strategy
    assert strategy.cluster_upgrade_options, "validation demands them"
    return strategy.cluster_upgrade_options
