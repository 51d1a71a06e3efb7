"""`idle-timeout` and `max-age`: two clocks, each with a warning, which end in sleep or deletion."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from rayreconcile.actions import Action, Delete, RecordEvent, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.sleep import (
    Cause,
    Clock,
    Expired,
    ExpiryNote,
    expiry_note,
    is_asleep,
    open_jobs,
    wake_command,
)
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension, stored_suspension
from rayreconcile.reconcile.conditions import condition
from rayreconcile.reconcile.observation import Answered, Unreachable
from rayreconcile.reconcile.ownership import patch_metadata
from rayreconcile.reconcile.phases import Lane, Phases
from rayreconcile.reconcile.policy import Policy, policy_of
from rayreconcile_api.base import timestamp
from rayreconcile_api.meta import Condition, find_condition
from rayreconcile_api.v1 import RayCluster

EXPIRING = "Expiring"
EXPIRES_SOON = "ExpiresSoon"
LONGEST_NOTICE = timedelta(minutes=15)
SLOWEST_POLL = timedelta(minutes=1)
LAST_POLL = timedelta(seconds=1)
"""The pause once the end has come. Writing it may fail for a while, and work may begin meanwhile."""

_WHY: dict[Cause, str] = {"Idle": "idle-timeout", "MaxAge": "max-age"}


@dataclass(frozen=True)
class Countdown:
    cause: Cause
    limit: timedelta
    clock: Clock

    @property
    def notice(self) -> timedelta:
        return min(self.limit / 5, LONGEST_NOTICE)

    @property
    def warning_time(self) -> datetime:
        return self.clock.since + self.limit - self.notice

    def end(self, now: datetime) -> datetime:
        """Never sooner than the notice after the warning, even if an edit or an outage made that late."""
        warned = self.clock.warned or now.replace(microsecond=0)
        return max(self.clock.since + self.limit, warned + self.notice)

    def has_run_out(self, now: datetime) -> bool:
        return self.clock.warned is not None and now >= self.end(now)


@dataclass(frozen=True)
class Outlook:
    """What a pass concludes about a cluster's end."""

    condition: Condition | None = None
    phases: Phases = Phases()  # noqa: RUF009 (it is frozen)


def has_limits(policy: Policy) -> bool:
    return bool(policy.idle_timeout or policy.max_age)


def poll_seconds(idle_timeout: timedelta, *, ending: bool) -> float:
    return min(idle_timeout / 10, LAST_POLL if ending else SLOWEST_POLL).total_seconds()


def idle_end_reached(cluster: RayCluster, idle_timeout: timedelta, now: datetime) -> datetime | None:
    """The end of the idle clock, once it has come. Only what Ray says after that may end the cluster."""
    clock = expiry_note(cluster).idle
    countdown = Countdown("Idle", idle_timeout, clock) if clock else None
    return countdown.end(now) if countdown and countdown.has_run_out(now) else None


def announced_age_end(cluster: RayCluster, now: datetime) -> datetime | None:
    """When the age limit ends the cluster, once the warning has been given."""
    clock, limit = expiry_note(cluster).age, policy_of(cluster).max_age
    return Countdown("MaxAge", limit, clock).end(now) if limit and clock and clock.warned else None


def outlook(found: Survey) -> Outlook:
    cluster, stored, policy = found.cluster, expiry_note(found.cluster), policy_of(found.cluster)
    if is_asleep(cluster):
        return _asleep(cluster, stored)
    if not has_limits(policy) and not found.problem:
        return Outlook(None, Phases(record=_write(cluster, ExpiryNote())))
    if found.suspension is not Suspension.NONE and has_limits(policy):
        stopped = condition(EXPIRING, False, "Suspended", "The clocks start when the cluster resumes")
        return Outlook(stopped, Phases(record=_write(cluster, ExpiryNote())))
    if found.problem:  # The fault may be in these very options. Nobody watches for idleness meanwhile.
        held = condition(EXPIRING, False, "Invalid", "An invalid cluster does not expire")
        running = found.suspension is Suspension.NONE
        kept = ExpiryNote(age=Clock(since=stored.age.since) if stored.age and running else None)
        return Outlook(
            held if has_limits(policy) or stored.age else None, Phases(record=_write(cluster, kept))
        )
    return _running(found, policy, stored)


def _asleep(cluster: RayCluster, stored: ExpiryNote) -> Outlook:
    expired = stored.asleep
    why = (
        f"reached its {_WHY[expired.cause]} at {timestamp(expired.time)}"
        if expired
        else "has idleSuspend set"
    )
    message = f"The cluster {why}, and is asleep. A new RayJob that selects it wakes it, and so does: "
    message += wake_command(cluster)
    news = stored_suspension(cluster) is Suspension.NONE
    phases = Phases(
        record=_write(cluster, ExpiryNote(asleep=expired)),
        remarks=[RecordEvent("Normal", "Expired", message)] if news else [],
    )
    return Outlook(condition(EXPIRING, False, "Asleep", message), phases)


def _running(found: Survey, policy: Policy, stored: ExpiryNote) -> Outlook:
    cluster, now = found.cluster, found.observed.now
    idleness = _idleness(found, stored) if policy.idle_timeout else _Idleness()
    age = stored.age or Clock(since=_start(cluster, now))
    if (born := cluster.metadata.creation_timestamp) and age.since < min(born, now):  # From a backup.
        age = Clock(since=born)
    clocks: tuple[tuple[Cause, timedelta | None, Clock | None], ...] = (
        ("MaxAge", policy.max_age, age),
        ("Idle", policy.idle_timeout, idleness.clock),
    )
    countdowns = [Countdown(cause, limit, clock) for cause, limit, clock in clocks if limit and clock]
    for each in countdowns:
        if each.has_run_out(now) and (each.cause == "MaxAge" or idleness.certain):
            return Outlook(
                _expiring(found, policy, each, idleness), _expire(cluster, policy, each.cause, now)
            )

    ticked = {each.cause: _with_warning(each, now) for each in countdowns}
    note = ExpiryNote(
        age=ticked.get("MaxAge", Clock(since=age.since)),
        idle=ticked.get("Idle"),
        last_job_end=idleness.last_job_end or None,
    )
    first = min(countdowns, key=lambda each: each.end(now), default=None)
    stated = _expiring(found, policy, first, idleness)
    # Use may yet stop the idle clock, so the age limit is announced also when it would come second.
    due = (
        each for each in countdowns if now >= each.warning_time and (each is first or each.cause == "MaxAge")
    )
    remarks = [*_timers(countdowns, now), *(_warning(cluster, policy, each, now) for each in due)]
    return Outlook(stated, Phases(record=_write(cluster, note), remarks=remarks))


@dataclass(frozen=True)
class _Idleness:
    clock: Clock | None = None
    last_job_end: int | None = None
    certain: bool = False
    """Whether Ray has said so in its latest answer."""
    reason: str = ""
    """Why the clock does not run. Empty if it does, or if Ray has yet to be heard."""
    message: str = ""


def _idleness(found: Survey, stored: ExpiryNote) -> _Idleness:
    head, answer = found.pods.head, found.observed.activity
    if open_jobs(found.observed.selecting_jobs):
        return _Idleness(reason="InUse", message="A RayJob has selected the cluster")
    if head is None or not head.ready:
        return _Idleness(reason="ActivityUnknown", message="The head pod is not ready")
    clock = stored.idle
    if clock and clock.since < (head.metadata.creation_timestamp or clock.since):
        clock = None
    match answer:
        case Answered(activity) if activity.use:
            return _Idleness(reason="InUse", message=activity.use)
        case Answered(activity):
            if clock is None or activity.last_job_end != (stored.last_job_end or 0):
                clock = Clock(since=found.observed.now.replace(microsecond=0))
            return _Idleness(clock, activity.last_job_end, certain=True)
        case Unreachable(message):
            return _Idleness(reason="ActivityUnknown", message=f"Cannot tell whether it is idle: {message}")
        case _:
            return _Idleness(clock, stored.last_job_end if clock else None)


def _start(cluster: RayCluster, now: datetime) -> datetime:
    """For an age clock that is not on record: since when the cluster has run, unless it was restarted."""
    times, now = cluster.status.state_transition_times, now.replace(microsecond=0)
    if find_condition(cluster.status.conditions, EXPIRING):  # It had a note, which someone has removed.
        return now
    if "suspended" not in times:
        return cluster.metadata.creation_timestamp or now
    return times["ready"] if cluster.status.state == "ready" and "ready" in times else now


def _with_warning(countdown: Countdown, now: datetime) -> Clock:
    warned = countdown.clock.warned or now.replace(microsecond=0)
    return Clock(since=countdown.clock.since, warned=warned if now >= countdown.warning_time else None)


def _timers(countdowns: Sequence[Countdown], now: datetime) -> list[Action]:
    times = (time for each in countdowns for time in (each.warning_time, each.end(now)))
    first = min((time for time in times if time > now), default=None)
    return [WakeAt(first)] if first else []


def _forecast(policy: Policy, countdown: Countdown, now: datetime) -> str:
    fate = "deleted" if policy.on_expiry == "delete" else "suspended"
    unless = "unless it is used before" if countdown.cause == "Idle" else "even if it is in use"
    end = timestamp(countdown.end(now))
    return f"The cluster will be {fate} at {end} for its {_WHY[countdown.cause]}, {unless}"


def _expiring(found: Survey, policy: Policy, first: Countdown | None, idleness: _Idleness) -> Condition:
    if first:
        forecast = _forecast(policy, first, found.observed.now)
        return condition(EXPIRING, True, first.cause, ". ".join(filter(None, (forecast, idleness.message))))
    if idleness.reason:
        return condition(EXPIRING, False, idleness.reason, idleness.message)
    # A restart of the operator is no news, so the last word stands until Ray has been heard.
    last = find_condition(found.cluster.status.conditions, EXPIRING)
    if last and last.reason in ("InUse", "ActivityUnknown"):
        return last
    return condition(EXPIRING, False, "ActivityUnknown", "Ray has not been asked yet")


def _warning(cluster: RayCluster, policy: Policy, countdown: Countdown, now: datetime) -> Action:
    message = f"{_forecast(policy, countdown, now)}. To restart its clocks: {wake_command(cluster)}"
    return RecordEvent("Warning", EXPIRES_SOON, message)


def _expire(cluster: RayCluster, policy: Policy, cause: Cause, now: datetime) -> Phases:
    if policy.on_expiry == "suspend":
        return Phases(record=_write(cluster, ExpiryNote(asleep=Expired(cause=cause, time=now))))
    subject = "IdleRayCluster" if cause == "Idle" else "ExpiredRayCluster"
    reason = f"it has reached its {_WHY[cause]}"
    version = cluster.metadata.resource_version  # The user may just have put the end off.
    delete = Delete(cluster.ref, reason=reason, resource_version=version, subject=subject, lane=Lane.EXPIRY)
    return Phases(retire=[delete])


def _write(cluster: RayCluster, note: ExpiryNote) -> list[Action]:
    text = note.as_annotation()
    if text == cluster.annotations.get(keys.EXPIRY):
        return []
    return [patch_metadata(cluster, {"annotations": {keys.EXPIRY: text}}, lane=Lane.EXPIRY)]
