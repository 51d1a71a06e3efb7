"""Kubernetes quantities such as `500m` and `1.5Gi`, with exact arithmetic."""

import math
import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BeforeValidator

Notation = Literal["binary", "decimal", "exponent"]

_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_DECIMAL_SUFFIX = {exponent: suffix for suffix, exponent in _DECIMAL.items()}
# The lengths are bounded, because `1e999999999` would take minutes to compute.
_SYNTAX = re.compile(
    r"(?P<number>[+-]?(?:\d{1,64}\.?\d{0,64}|\.\d{1,64}))"
    r"(?:(?P<binary>[KMGTPE]i)|[eE](?P<exponent>[+-]?\d{1,3})|(?P<decimal>[numkMGTPE]?))",
    re.ASCII,
)
_LONGEST = 200
_NANO = 10**9
_BINARY_LIMIT = (2**63 - 1) * _NANO


@dataclass(frozen=True, order=True, slots=True)
class Quantity:
    """Compares by value, so `1000m` equals `1`, and prints in Kubernetes' canonical form."""

    nanos: int = 0
    notation: Notation = field(default="decimal", compare=False)

    @staticmethod
    @lru_cache(maxsize=1024)
    def parse(written: str | float) -> "Quantity":
        text = str(written)
        match = _SYNTAX.fullmatch(text.strip()) if len(text) <= _LONGEST else None
        if match is None:
            raise ValueError(f"{text[:_LONGEST]!r} is not a quantity such as 2, 500m, 1.5Gi or 1e3")
        nanos = Fraction(match["number"]) * _NANO
        if match["binary"]:
            nanos *= 1024 ** _BINARY.index(match["binary"])
            return Quantity(max(-_BINARY_LIMIT, min(_away_from_zero(nanos), _BINARY_LIMIT)), "binary")
        if match["exponent"]:
            return Quantity(_away_from_zero(nanos * Fraction(10) ** int(match["exponent"])), "exponent")
        return Quantity(_away_from_zero(nanos * Fraction(10) ** _DECIMAL[match["decimal"]]))

    def __bool__(self) -> bool:
        return self.nanos != 0

    def __float__(self) -> float:
        return self.nanos / _NANO

    def __ceil__(self) -> int:
        return -(-self.nanos // _NANO)

    def __add__(self, other: "Quantity") -> "Quantity":
        return Quantity(self.nanos + other.nanos, self.notation if self else other.notation)

    def __mul__(self, times: int) -> "Quantity":
        return Quantity(self.nanos * times, self.notation)

    def __str__(self) -> str:
        if not self:
            return "0"
        whole, fraction = divmod(self.nanos, _NANO)
        if self.notation == "binary" and not fraction and abs(whole) >= 1024:
            digits, power = _factor_out(whole, 1024, limit=len(_BINARY) - 1)
            return f"{digits}{_BINARY[power]}"
        if self.notation == "exponent":
            digits, power = _factor_out(self.nanos, 1000, limit=math.inf)
            return f"{digits}e{3 * power - 9}" if power != 3 else str(digits)
        digits, power = _factor_out(self.nanos, 1000, limit=len(_DECIMAL) - 1)
        return f"{digits}{_DECIMAL_SUFFIX[3 * power - 9]}"


def _away_from_zero(value: Fraction) -> int:
    return math.ceil(value) if value > 0 else math.floor(value)


def _factor_out(digits: int, base: int, *, limit: float) -> tuple[int, int]:
    power = 0
    while power < limit and digits % base == 0:
        digits, power = digits // base, power + 1
    return digits, power


def _checked(written: object) -> object:
    # Before pydantic's own conversion, which would read `true` as 1.
    Quantity.parse(str(written))
    return written


QuantityText = Annotated[int | float | str, BeforeValidator(_checked)]
"""A valid quantity, kept as it was written."""
