from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rayreconcile.reconcile.cronjob.schedule import parse_schedule


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


NEW_YEAR = "2030-01-01 00:00"  # A Tuesday.
TICKS = [
    ("* * * * *", "UTC", "2030-01-01 00:00:30", ["2030-01-01 00:01", "2030-01-01 00:02"]),
    ("10/25 0 * * *", "UTC", NEW_YEAR, ["2030-01-01 00:10", "2030-01-01 00:35", "2030-01-02 00:10"]),
    ("0 1-5/4,7 ? * ?", "UTC", NEW_YEAR, ["2030-01-01 01:00", "2030-01-01 05:00", "2030-01-01 07:00"]),
    (" 0\t0  * Feb SUN-mon\n", "UTC", NEW_YEAR, ["2030-02-03", "2030-02-04", "2030-02-10"]),
    ("0 0 31 * *", "UTC", NEW_YEAR, ["2030-01-31", "2030-03-31"]),
    ("0 0 29 2 *", "UTC", "2096-03-01", ["2104-02-29"]),
    # A day and a weekday are alternatives, and a step above 1 makes a star a restriction.
    ("0 0 2 * fri", "UTC", NEW_YEAR, ["2030-01-02", "2030-01-04"]),
    ("0 0 */2 * fri", "UTC", NEW_YEAR, ["2030-01-03", "2030-01-04", "2030-01-05"]),
    ("0 0 */1 * fri", "UTC", NEW_YEAR, ["2030-01-04", "2030-01-11"]),
    ("@yearly", "UTC", NEW_YEAR, ["2031-01-01"]),
    ("@monthly", "UTC", NEW_YEAR, ["2030-02-01"]),
    ("@weekly", "UTC", NEW_YEAR, ["2030-01-06"]),
    ("@hourly", "Asia/Kathmandu", NEW_YEAR, ["2030-01-01 00:15", "2030-01-01 01:15"]),
    ("@daily", "Pacific/Kiritimati", NEW_YEAR, ["2030-01-01 10:00"]),
    ("@every 1h30m", "UTC", "2030-01-01 00:00:07", ["2030-01-01 01:30:07", "2030-01-01 03:00:07"]),
    ("@every 10ms", "UTC", NEW_YEAR, ["2030-01-01 00:00:01"]),
    # Paris skips 02:30 on 31 March, and has it twice on 27 October.
    ("30 2 * * *", "Europe/Paris", "2030-03-30", ["2030-03-30 01:30", "2030-04-01 00:30"]),
    (
        "30 2 * * *",
        "Europe/Paris",
        "2030-10-27",
        ["2030-10-27 00:30", "2030-10-27 01:30", "2030-10-28 01:30"],
    ),
    ("0 9 * * *", "America/New_York", "2030-03-09", ["2030-03-09 14:00", "2030-03-10 13:00"]),
    ("@daily", "America/Havana", "2030-03-09", ["2030-03-09 05:00", "2030-03-11 04:00"]),
    ("0 0 30 2 fri", "UTC", NEW_YEAR, ["2030-02-01"]),
    ("1,,2 0 * * *", "UTC", NEW_YEAR, ["2030-01-01 00:01", "2030-01-01 00:02"]),
    ("@daily".ljust(1000), "UTC", NEW_YEAR, ["2030-01-02"]),
]


@pytest.mark.parametrize(("text", "zone", "start", "expected"), TICKS)
def test_ticks(text, zone, start, expected):
    schedule, ticks = parse_schedule(text, ZoneInfo(zone)), [utc(start)]
    for _ in expected:
        ticks.append(schedule.first_after(ticks[-1]))
    assert ticks[1:] == [utc(each) for each in expected]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "neither five fields"),
        ("0 0 0 * * *", "neither five fields"),
        ("@reboot", "neither five fields"),
        ("60 * * * *", "the minute 60 is not between 0 and 59"),
        ("* * 0 * *", "the day 0"),
        ("* * * * 7", "the weekday 7"),
        ("* * L * *", "the day l"),
        ("* * * * 5#2", "is not of the form"),
        ("* * * * ,", "is not of the form"),
        ("* 22-2 * * *", "runs backwards"),
        ("*/0 * * * *", "a step of 0"),
        ("0 0 30 2 *", "never comes"),
        ("CRON_TZ=UTC 0 0 * * *", "timeZone"),
        ("@every 1d", "is not a duration"),
        ("@every 99999999999h", "is not a duration"),
    ],
)
def test_a_fault_is_named(text, words):
    with pytest.raises(ValueError, match=words):
        parse_schedule(text, UTC)


CLOCK_CHANGES = [
    ("Europe/Paris", "2030-03-31 01:00"),
    ("Europe/Paris", "2030-10-27 01:00"),
    ("America/Santiago", "2030-04-07 03:00"),
    ("America/St_Johns", "2006-10-29 02:31"),  # Back across midnight.
    ("Australia/Lord_Howe", "2030-04-06 15:00"),
]


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.sampled_from(CLOCK_CHANGES),
    st.sets(st.sampled_from([0, 15, 30, 45]), min_size=1),
    st.sets(st.sampled_from([0, 1, 2, 3, 23]), min_size=1),
    st.integers(-200, 100),
    st.integers(0, 300),
)
def test_both_searches_agree_with_watching_the_wall_clock(change, minutes, hours, offset, length):
    zone, start = ZoneInfo(change[0]), utc(change[1]) + timedelta(minutes=offset)
    moments = [start + timedelta(minutes=n + 1) for n in range(length)]
    ticks = [
        each for each in moments if (wall := each.astimezone(zone)).minute in minutes and wall.hour in hours
    ]
    schedule = parse_schedule(f"{','.join(map(str, minutes))} {','.join(map(str, hours))} * * *", zone)
    end = start + timedelta(minutes=length)
    assert schedule.last_between(start, end) == max(ticks, default=None)
    assert schedule.first_after(start) == ticks[0] if ticks else schedule.first_after(start) > end


NO_SCHEDULES = {
    "limit is 1000": "@daily".ljust(1001),
    "neither five": "@each 5m",
    "never comes": "0 0 31 4 *",
}


@pytest.mark.parametrize(("words", "text"), NO_SCHEDULES.items(), ids=NO_SCHEDULES)
def test_what_is_nearly_a_schedule_is_refused(words, text):
    with pytest.raises(ValueError, match=words):
        parse_schedule(text, UTC)
