"""What interpreting the operator's settings has to say, before there is a logger to say it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field


class StartupError(Exception):
    """Settings that the operator cannot run with. The command exits 1."""


@dataclass(frozen=True)
class Note:
    message: str
    context: Mapping[str, object] = field(default_factory=dict)
    level: int = logging.INFO


def warning(message: str) -> Note:
    return Note(message, level=logging.WARNING)
