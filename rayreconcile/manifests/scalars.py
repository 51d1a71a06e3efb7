"""What a YAML scalar means to Kubernetes, whose dialect is neither PyYAML's nor YAML 1.2."""

import base64
import math
import re
import struct
from contextlib import suppress
from decimal import Decimal

Scalar = str | int | float | bool | None

_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"], True),
    **dict.fromkeys(["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"], False),
    **dict.fromkeys(["", "~", "null", "Null", "NULL"], None),
    **dict.fromkeys([".nan", ".NaN", ".NAN"], math.nan),
    **{f"{sign}.{inf}": float(sign + inf) for sign in ("", "+", "-") for inf in ("inf", "Inf", "INF")},
}
_INTEGER = re.compile(r"[-+]?(?:(?P<octal>0(?:_?[0-7])+)|0[box]\w+|[1-9][0-9_]*|0)", re.ASCII | re.IGNORECASE)
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_INT64 = range(-(2**63), 2**63)
_TAGS = "tag:yaml.org,2002:"
_TAGGED_TYPES = {"bool": (bool,), "int": (int,), "float": (int, float), "null": (type(None),)}


def go_integer(text: str) -> int | None:
    """An integer as Go spells it, where a leading zero means octal."""
    if match := _INTEGER.fullmatch(text):
        with suppress(ValueError):
            return int(text, 8 if match["octal"] else 0)
    return None


def resolve(text: str) -> Scalar:
    """The value of an unquoted scalar. Dates and base-60 numbers stay strings."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    digits = text.replace("_", "")
    integer = go_integer(digits)
    if integer is not None and -(2**63) <= integer < 2**64:
        return integer
    if _FLOAT.fullmatch(digits):
        with suppress(ValueError):
            # After a leading dot, an underscore counts only between digits.
            number = float(text if text[0] == "." else digits)
            return number if math.isfinite(number) else text
    return text


def resolve_tagged(text: str, tag: str) -> Scalar:
    """The value of a scalar such as `!!int "3"`. Unknown tags give strings."""
    name = tag.removeprefix(_TAGS)
    if name == "binary":
        return base64.b64decode(text).decode(errors="replace")
    if name not in _TAGGED_TYPES:
        return text
    value = resolve(text)
    if type(value) not in _TAGGED_TYPES[name]:
        raise ValueError(f"the value is not of type !!{name}")
    return value


def json_number(number: int | float) -> int | float:
    """A number after a trip through Go's JSON, where `2.0` is an integer and integers have 64 bits."""
    if isinstance(number, int):
        return number if number in _INT64 else float(number)
    if not math.isfinite(number):
        raise ValueError("JSON has no infinity or NaN; put the value in quotes")
    whole = int(Decimal(repr(number)))
    return whole if number.is_integer() and whole in _INT64 else number


def json_key(key: object) -> str:
    match key:
        case str():
            return key
        case bool() | int():
            return str(key).lower()
        case float():
            return _float_key(key)
    raise ValueError("a key must be a string, a number or a boolean; put it in quotes")


def _float_key(number: float) -> str:
    """The fewest digits that identify the number in single precision."""
    single = struct.pack("f", number)
    if not math.isfinite(rounded := struct.unpack("f", single)[0]):
        return str(rounded).replace("inf", ".inf").replace("nan", ".nan")
    spellings = (f"{rounded:.{digits}e}" for digits in range(9))
    shortest = next(each for each in spellings if struct.pack("f", float(each)) == single)
    return f"{float(shortest):.9g}" if -4 <= int(shortest.partition("e")[2]) < 6 else shortest
