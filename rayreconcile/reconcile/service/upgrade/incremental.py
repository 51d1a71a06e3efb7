"""Leads requests through a Gateway, and moves capacity and requests to a new cluster in steps.

Each cluster's capacity is in its note, and its share of requests in the route. Status only shows them.
A rollback is the same, with the clusters exchanged.
"""

from dataclasses import dataclass, replace
from datetime import timedelta

from rayreconcile.actions import Action, RecordEvent, WakeAt
from rayreconcile.reconcile.service.serve.config import APPLIED, ASKING, Progress
from rayreconcile.reconcile.service.state import ClusterView
from rayreconcile.reconcile.service.traffic import gateway, services
from rayreconcile.reconcile.service.upgrade.survey import Rollout, Survey
from rayreconcile.reconcile.service.upgrade.switch import lacks_endpoints
from rayreconcile_api.v1 import ClusterUpgradeOptions

# A kind that could not be listed has no watch to wake us.
LOOK_AGAIN = timedelta(seconds=10)


@dataclass(frozen=True)
class Split:
    """Percentages. The loser has the requests that the gainer has not."""

    gainer: int
    """The capacity of the cluster that takes over."""
    loser: int
    """The capacity of the cluster that gives way."""
    traffic: int
    """The gainer's share of requests."""

    @property
    def complete(self) -> bool:
        return self == Split(100, 0, 100)


def next_split(split: Split, options: ClusterUpgradeOptions) -> Split:
    """Changes one number. No cluster is left with less capacity than its share of requests."""
    if split.traffic < split.gainer:
        return replace(split, traffic=min(split.traffic + options.step_size_percent, split.gainer))
    if split.gainer + split.loser <= 100:
        return replace(split, gainer=min(split.gainer + options.max_surge_percent, 100))
    return replace(split, loser=max(split.loser - options.max_surge_percent, 100 - split.traffic))


def traffic(found: Survey, view: ClusterView) -> int | None:
    """The cluster's share of requests now. None before there is an active cluster."""
    active, pending = found.roles.active, found.roles.pending
    if active is None or pending is None:
        return 100 if active else None
    share = gateway.routed(found.observed, pending.name)
    share = (found.stored(pending).traffic_routed_percent or 0) if share is None else share
    return share if view is pending else 100 - share


def capacity(found: Survey, view: ClusterView) -> int:
    """The cluster's capacity now."""
    known, stated = found.known(view), found.stored(view).target_capacity
    if known and known.capacity is not None:
        return known.capacity
    if stated is not None:
        return stated
    return 0 if view is found.roles.pending and found.roles.active else 100


def handed_over(found: Survey) -> bool:
    """Whether the upgrade, or the rollback, has nothing left to move."""
    gainer, loser = _contenders(found)
    return _split(found, gainer, loser, _hold(found)).complete


def roll_out_in_steps(found: Survey) -> Rollout:
    roles, progress = found.roles, _hold(found)
    weights = {view.name: traffic(found, view) or 0 for view in roles.clusters}
    rollout = Rollout(progress, waiting=progress[roles.goal.name].waiting if roles.goal else "")
    if roles.active and roles.pending:
        rollout, weights = _advance(found, progress, weights)
    backends = (services.cluster_service(view.cluster) for view in roles.clusters)
    obstacles = (services.obstacle(found.service, each, found.observed) for each in backends)
    obstacle = next(filter(None, obstacles), "") or found.observed.gateway_fault
    obstacle = obstacle or gateway.missing_gateway(found.service, found.observed)
    obstacle = obstacle or gateway.refusal(found.service, found.observed)
    actions = [*rollout.actions, *_head_service(found, progress), *_routing(found, weights)]
    return replace(rollout, actions=actions, waiting=rollout.waiting or obstacle, obstacle=obstacle)


def _hold(found: Survey) -> dict[str, Progress]:
    """Keeps each cluster where it is, but never below its share of requests. One alone needs all."""
    views = found.roles.clusters
    floors = {view.name: (traffic(found, view) or 0) if len(views) > 1 else 100 for view in views}
    return {
        view.name: found.apply_config(view, max(capacity(found, view), floors[view.name])) for view in views
    }


def _contenders(found: Survey) -> tuple[ClusterView, ClusterView]:
    active, pending = found.roles.active, found.roles.pending
    assert active
    assert pending
    return (active, pending) if found.roles.rolling_back else (pending, active)


def _split(found: Survey, gainer: ClusterView, loser: ClusterView, progress: dict[str, Progress]) -> Split:
    share, left = traffic(found, gainer) or 0, capacity(found, loser)
    # A cluster that cannot be shrunk must not hold up the one that takes its place.
    if progress[loser.name].stuck or found.apply_config(loser, min(left, 100 - share)).stuck:
        left = 0
    return Split(max(capacity(found, gainer), share), left, share)


def _advance(
    found: Survey, progress: dict[str, Progress], weights: dict[str, int]
) -> tuple[Rollout, dict[str, int]]:
    gainer, loser = _contenders(found)
    now = _split(found, gainer, loser, progress)
    then = next_split(now, _options(found))
    if then.traffic != now.traffic:
        waiting, wake = _hold_on_traffic(found, gainer, loser, progress[gainer.name])
        if not waiting:
            weights = {gainer.name: then.traffic, loser.name: 100 - then.traffic}
        return Rollout(progress, wake, waiting or "the next step is being made"), weights
    view, percent = (gainer, then.gainer) if then.gainer != now.gainer else (loser, then.loser)
    # A broken old cluster must not keep a rollback from ending, for the spec that repairs it comes after.
    excused = found.roles.rolling_back and view is loser and progress[gainer.name].stuck
    waiting = "" if excused or progress[gainer.name].reason == APPLIED else progress[gainer.name].waiting
    if waiting := waiting or gateway.not_routing(found.service, found.observed):
        return Rollout(progress, waiting=waiting), weights
    resizing = found.apply_config(view, percent)
    waiting = resizing.waiting if resizing.stuck else f"{view.name} is going to {percent}% of its capacity"
    return Rollout(
        progress | {view.name: replace(progress[view.name], actions=resizing.actions)}, [], waiting
    ), weights


def _hold_on_traffic(
    found: Survey, gainer: ClusterView, loser: ClusterView, progress: Progress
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
    wanted = services.head_service(found.service, target, found.observed, found.settings)
    return services.ensure_service(found.service, wanted, found.observed)


def _routing(found: Survey, weights: dict[str, int]) -> list[Action]:
    service, observed, views = found.service, found.observed, found.roles.clusters
    actions = gateway.ensure_backends(views, observed)
    if observed.gateway_fault:
        return [*actions, WakeAt(observed.now + LOOK_AGAIN)]
    if class_name := _options(found).gateway_class_name:
        actions += gateway.ensure_gateway(service, class_name, observed)
    elif missing := gateway.missing_gateway(service, observed):
        actions.append(RecordEvent("Warning", "FailedToGetGateway", missing))
    if found.roles.active:
        actions += gateway.ensure_route(service, views, weights, observed)
    if not gateway.not_routing(service, observed):  # The new way in is open.
        actions += services.drop_serve_services(service, observed)
        actions += gateway.drop_own_gateway(service, observed)
    return actions


def _options(found: Survey) -> ClusterUpgradeOptions:
    strategy = found.service.spec.upgrade_strategy
    assert strategy
    assert strategy.cluster_upgrade_options, "validation demands them"
    return strategy.cluster_upgrade_options
