"""Reads lengths of time such as `1h30m`."""

import re
from collections.abc import Mapping
from datetime import timedelta

GO_UNITS = {"ns": 1e-9, "us": 1e-6, "\u00b5s": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
"""The seconds in each unit that Go, and so Kubernetes, knows."""

_TERM = re.compile(r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)([^0-9.]+)")
_LONGEST_SECONDS = 2**63 / 1e9


def parse_duration(text: str, units: Mapping[str, float] = GO_UNITS) -> timedelta | None:
    """None unless the text is well formed and its length is positive."""
    seconds, position = 0.0, 0
    while (term := _TERM.match(text, position)) and term[2] in units:
        seconds, position = seconds + float(term[1]) * units[term[2]], term.end()
    return timedelta(seconds=seconds) if position == len(text) and 0 < seconds <= _LONGEST_SECONDS else None
