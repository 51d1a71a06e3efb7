"""A live table on a terminal, and elsewhere a line for each change."""

import time
from collections.abc import Sequence
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from rayreconcile.dev.progress import Row

_COLOURS = {
    **dict.fromkeys(("Ready", "Running", "Complete", "Succeeded"), "green"),
    **dict.fromkeys(("Failed", "ValidationFailed", "CrashLoopBackOff", "CreateContainerConfigError"), "red"),
}


class Display:
    def __init__(self) -> None:
        self._console = Console()
        self._live = Live(console=self._console, auto_refresh=False)
        self._began = time.monotonic()
        self._shown: Sequence[Row] = []

    def __enter__(self) -> Self:
        if self._console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def say(self, text: str) -> None:
        """Print `text` unwrapped, so that commands can be copied. Ray's colours show only on a terminal."""
        self._console.print(Text.from_ansi(text), soft_wrap=True)

    def show(self, rows: Sequence[Row]) -> None:
        if rows == self._shown:
            return
        if self._console.is_interactive:
            self._live.update(_table(rows), refresh=True)
        else:
            self._print_changes(rows)
        self._shown = rows

    def _print_changes(self, rows: Sequence[Row]) -> None:
        before, present = set(self._shown), {row[:2] for row in rows}
        gone = [Row(row.kind, row.name, "Deleted") for row in self._shown if row[:2] not in present]
        for row in [*gone, *rows]:
            if row not in before:
                detail = f" ({row.detail})" if row.detail else ""
                self.say(f"{time.monotonic() - self._began:4.0f}s {row.kind} {row.name}: {row.state}{detail}")


def _table(rows: Sequence[Row]) -> Table:
    table = Table("KIND", "NAME", "STATE", "", box=None, pad_edge=False)
    for row in rows:
        table.add_row(
            row.kind, row.name, Text(row.state, _COLOURS.get(row.state, "yellow")), Text(row.detail)
        )
    return table
