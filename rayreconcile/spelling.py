"""Finds the name that was probably meant."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_NAME = 100


def near_miss(name: str, known: Iterable[str]) -> str | None:
    by_letters = {_letters(each): each for each in known}
    matches = get_close_matches(_letters(name[:_LONGEST_NAME]), by_letters, n=1, cutoff=0.75)
    return by_letters[matches[0]] if matches else None


def suggesting(name: str | None) -> str:
    return f" (did you mean {name}?)" if name else ""


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
