"""Compares `rayVersion`, which is free text."""

import re

_VERSION = re.compile(r"v?(\d{1,9})\.(\d{1,9})", re.ASCII)


def release(version: str) -> tuple[int, int] | None:
    """Major and minor number, or None for a missing version or one such as `nightly`."""
    match = _VERSION.match(version.strip())
    return (int(match[1]), int(match[2])) if match else None


def at_least(version: str, oldest: tuple[int, int]) -> bool:
    return (release(version) or (0, 0)) >= oldest
