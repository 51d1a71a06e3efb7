"""What is refused, and how the refusal reads."""

MAX_SIZE = 16 * 2**20
"""Bytes in a file, and characters in a text."""
MAX_DEPTH = 100
"""Mappings and lists inside one another."""
MAX_ALIASED = 250_000
"""Values that aliases may add to one text. A string counts once more for every 64 characters."""

TOO_LARGE = f"larger than the limit of {MAX_SIZE // 2**20} MiB"
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
TOO_ALIASED = f"aliases expand past the limit of {MAX_ALIASED:,} values"


class ManifestError(ValueError):
    """Prints as `FILE: line N: CAUSE`, less the parts that are unknown."""

    def __init__(self, cause: str, line: int | None = None, file: str = "") -> None:
        super().__init__(cause, line, file)
        self.cause = cause
        self.line = line
        self.file = file

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.file, f"line {self.line}" if self.line else "", self.cause]))
