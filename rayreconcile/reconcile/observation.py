"""What every observed state carries."""

from dataclasses import dataclass
from datetime import datetime

from rayreconcile.actions import Failure


@dataclass(frozen=True, kw_only=True)
class Observation:
    now: datetime
    seed: int = 0
    """Random names derive from it. It must differ from pass to pass, or a name could be used twice."""
    failures: tuple[Failure, ...] = ()
    """How effects of the previous pass failed."""
