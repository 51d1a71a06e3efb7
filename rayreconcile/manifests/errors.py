"""What is refused, and how the refusal reads."""

from rayreconcile.limits import MAX_ALIASED, MAX_DEPTH, MAX_SIZE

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
