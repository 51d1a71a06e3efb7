"""Command lines in the syntax of Go's `flag` package, which is what existing deployments pass."""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple, NoReturn

from rayreconcile.manifests.scalars import go_integer


class UsageError(Exception):
    """An unknown flag or a bad value. The command exits 2."""


class HelpRequest(Exception):  # noqa: N818
    """`-h` or `-help`. The command exits 0."""


def boolean(text: str) -> bool:
    if text in ("1", "t", "T", "true", "TRUE", "True"):
        return True
    if text in ("0", "f", "F", "false", "FALSE", "False"):
        return False
    raise ValueError("expected true or false")


def integer(text: str) -> int:
    value = go_integer(text)
    if value is None or not -(2**63) <= value < 2**63:
        raise ValueError("expected a whole number")
    return value


def number(text: str) -> float:
    # Python also takes spaces and the digits of other scripts, and overflows to infinity.
    if re.fullmatch(r"[-+.\w]+", text, re.ASCII):
        with suppress(ValueError, OverflowError):
            value = float.fromhex(text) if re.match("(?i)[-+]?0x.*p", text) else float(text)
            if math.isfinite(value) or text[-1].isalpha():
                return value
    raise ValueError("expected a number")


def one_of(*choices: str) -> Callable[[str], str]:
    """Takes any letter case, and gives the lower."""

    def choose(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"expected one of {', '.join(choices)}")
        return text.lower()

    return choose


@dataclass(frozen=True)
class Flag:
    name: str
    parse: Callable[[str], Any]
    help: str
    key: str = ""
    """The field of the configuration file that stands for this flag, if any."""
    repeated: bool = False
    """Collect every value in a list. Otherwise the last wins."""


class CommandLine(NamedTuple):
    values: dict[str, Any]
    """By flag name, for the flags that were given."""
    rest: list[str]
    """What follows `--`, or the first argument that is no flag and all after it."""


def parse(flags: Sequence[Flag], argv: Sequence[str]) -> CommandLine:
    known = {flag.name: flag for flag in flags}
    values: dict[str, Any] = {}
    rest = list(argv)
    while rest and rest[0].startswith("-") and rest[0] != "-":
        argument = rest.pop(0)
        if argument == "--":
            break
        name, equals, text = argument[1:].removeprefix("-").partition("=")
        flag = known.get(name) or _unknown(name, argument, known)
        value = _value(flag, text if equals else _implied(flag, rest))
        values[name] = [*values.get(name, ()), value] if flag.repeated else value
    return CommandLine(values, rest)


def _unknown(name: str, argument: str, known: Iterable[str]) -> NoReturn:
    if name in ("h", "help"):
        raise HelpRequest
    raise UsageError(
        f"unknown flag {argument.partition('=')[0] if name else argument}{near_miss(name, known)}"
    )


def _implied(flag: Flag, rest: list[str]) -> str:
    if flag.parse is boolean:
        return "true"
    if not rest:
        raise UsageError(f"--{flag.name} needs a value")
    return rest.pop(0)


def _value(flag: Flag, text: str) -> Any:
    try:
        return flag.parse(text)
    except ValueError as error:
        raise UsageError(f"bad value {text!r} for --{flag.name}: {error}") from None


def near_miss(name: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message about an unknown name, or nothing."""
    return "".join(f" (did you mean {match}?)" for match in get_close_matches(name, list(known), n=1))


def usage(command: str, flags: Sequence[Flag]) -> str:
    lines = [f"Usage: rayreconcile {command} [FLAG]...", ""]
    for flag in flags:
        lines.append(f"  --{flag.name}{'[=false]' if flag.parse is boolean else ' VALUE'}")
        lines += textwrap.wrap(flag.help, 100, initial_indent=" " * 6, subsequent_indent=" " * 6)
    return "\n".join(lines)
