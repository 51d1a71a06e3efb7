"""Schedules as Kubernetes reads them. Python's cron libraries differ on steps, days and daylight saving."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import product
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from rayreconcile.limits import LONGEST_SCHEDULE

_SHORTHANDS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_FIELDS = (
    ("minute", range(60), ()),
    ("hour", range(24), ()),
    ("day", range(1, 32), ()),
    ("month", range(1, 13), _MONTHS),
    ("weekday", range(7), _WEEKDAYS),
)
_TERM = re.compile(r"(?:[*?]|(\w{1,9})(?:-(\w{1,9}))?)(?:/(\d{1,9}))?", re.ASCII)
_UNITS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_AMOUNT = re.compile(rf"(\d+(?:\.\d*)?|\.\d+)({'|'.join(_UNITS)})", re.ASCII)
_LONGEST_INTERVAL_SECONDS = 2**63 / 1e9
_LONGEST_GAP_DAYS = 8 * 366  # From one 29 February to the next, across 2100.
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Interval:
    """Its ticks are counted from the previous one."""

    length: timedelta

    def first_after(self, start: datetime) -> datetime | None:
        return start + self.length

    def last_between(self, start: datetime, end: datetime) -> datetime | None:
        ticks = (end - start) // self.length
        return start + ticks * self.length if ticks > 0 else None


@dataclass(frozen=True)
class Calendar:
    """A time that daylight saving skips has no tick, and one that it repeats has two."""

    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    months: frozenset[int]
    weekdays: frozenset[int]
    either_day: bool
    zone: tzinfo

    def first_after(self, start: datetime) -> datetime | None:
        first = start.astimezone(self.zone).date() - _DAY
        for day in (first + offset * _DAY for offset in range(_LONGEST_GAP_DAYS)):
            if later := [tick for tick in self._ticks(day) if tick > start]:
                # Where clocks go back across midnight, the ticks of two days are mixed.
                return min([*later, *(tick for tick in self._ticks(day + _DAY) if tick > start)])
        return None

    def last_between(self, start: datetime, end: datetime) -> datetime | None:
        last = end.astimezone(self.zone).date() + _DAY
        for day in (last - offset * _DAY for offset in range(min((end - start).days + 4, _LONGEST_GAP_DAYS))):
            if passed := [tick for tick in self._ticks(day) if start < tick <= end]:
                return max([*passed, *(tick for tick in self._ticks(day - _DAY) if tick <= end)])
        return None

    def _ticks(self, day: date) -> Iterator[datetime]:
        matches = (day.day in self.days, day.isoweekday() % 7 in self.weekdays)
        if day.month not in self.months or not (any(matches) if self.either_day else all(matches)):
            return
        for hour, minute in product(self.hours, self.minutes):
            wall = datetime.combine(day, time(hour, minute), self.zone)
            first, second = wall.astimezone(UTC), wall.replace(fold=1).astimezone(UTC)
            if first <= second:  # The order is reversed for a time that does not exist.
                yield from {first, second}


Schedule = Interval | Calendar


def time_zone(name: str, default: tzinfo) -> tzinfo:
    try:
        return default if name in ("", "Local") else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name} is not the name of a zone, such as Europe/Paris") from None


def parse_schedule(text: str, zone: tzinfo) -> Schedule:
    """Raises `ValueError`, which names the fault."""
    if len(text) > LONGEST_SCHEDULE:
        raise ValueError(f"it has {len(text)} characters, and the limit is {LONGEST_SCHEDULE}")
    if "TZ" in text:
        raise ValueError("give the zone in timeZone")
    words = _SHORTHANDS.get(text.strip(), text).split()
    if len(words) == 2 and words[0] == "@every":
        return _interval(words[1])
    if len(words) != len(_FIELDS):
        raise ValueError(f"{text!r} is neither five fields nor a shorthand such as @daily or @every 90m")
    minutes, hours, days, months, weekdays = (
        frozenset(value for term in _terms(word) for value in _values(term, *field))
        for word, field in zip(words, _FIELDS, strict=True)
    )
    unrestricted = {"*", "?", "*/1", "?/1"}
    either_day = unrestricted.isdisjoint([*_terms(words[2]), *_terms(words[4])])
    if not either_day and all(min(days) > _days_in(month) for month in months):
        raise ValueError(f"{text!r} names a day that never comes")
    return Calendar(minutes, hours, days, months, weekdays, either_day, zone)


def _terms(word: str) -> list[str]:
    return [term for term in word.lower().split(",") if term] or [word]


def _values(term: str, field: str, allowed: range, names: tuple[str, ...]) -> range:
    def number(word: str) -> int:
        value = allowed[names.index(word)] if word in names else int(word) if word.isdecimal() else -1
        if value not in allowed:
            raise ValueError(f"the {field} {word} is not between {allowed[0]} and {allowed[-1]}")
        return value

    match = _TERM.fullmatch(term)
    if match is None:
        raise ValueError(f"the {field} {term} is not of the form *, 5, 1-5 or 1-5/2")
    first, last, step = match.groups()
    low = number(first) if first else allowed[0]
    high = number(last) if last else low if first and not step else allowed[-1]
    if low > high or int(step or 1) == 0:
        raise ValueError(f"the {field} {term} runs backwards or has a step of 0")
    return range(low, high + 1, int(step or 1))


def _days_in(month: int) -> int:
    return 29 if month == 2 else 30 if month in (4, 6, 9, 11) else 31


def _interval(duration: str) -> Interval:
    seconds = sum(float(amount) * _UNITS[unit] for amount, unit in _AMOUNT.findall(duration))
    if _AMOUNT.sub("", duration) or seconds > _LONGEST_INTERVAL_SECONDS:
        raise ValueError(f"{duration} is not a duration such as 90s or 1h30m")
    return Interval(timedelta(seconds=max(int(seconds), 1)))
