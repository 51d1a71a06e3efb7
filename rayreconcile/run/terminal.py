"""What `run` shows. Standard output gets the program's own output, and standard error all the rest."""

import re
import sys
from collections.abc import Callable

START_MARK = "--- started by rayreconcile run ---"
"""The entrypoint prints this line first, because Ray writes its own set-up log into the same file."""
_AIOHTTP_NOISE = re.compile(r" ssl:<ssl\.SSLContext object at \w+>( \[None\])?")


class RunError(Exception):
    """`run` cannot go on. The message gives the cause and, where there is one, the cure."""


class Terminal:
    def __init__(self) -> None:
        self._status = ""
        self._unfinished_line = False
        self._quarters = -1

    def say(self, message: str) -> None:
        shown = _AIOHTTP_NOISE.sub("", message)
        print("\n" if self._unfinished_line else "", shown, sep="", file=sys.stderr, flush=True)
        self._status, self._unfinished_line = message, False

    def status(self, message: str) -> None:
        """Says it unless it is empty or was the last thing said."""
        if message and message != self._status:
            self.say(message)

    def progress(self, sent: int, total: int) -> None:
        """A terminal gets one line that is redrawn, and a log a line for each quarter of a large upload."""
        message = f"Uploading: {sent * 100 // total}% of {size_text(total)}"
        if sys.stderr.isatty():
            print(f"\r{message}", end="\n" if sent == total else "", file=sys.stderr, flush=True)
            self._unfinished_line = sent < total
        elif self._quarters != (quarters := sent * 4 // total):
            self._quarters = -1 if sent == total else quarters
            self.say(message)

    def output(self, piece: bytes) -> None:
        sys.stdout.buffer.write(piece)
        sys.stdout.buffer.flush()


class ProgramOutput:
    """Picks the program's own output from a job's log, which comes in pieces that may end anywhere."""

    def __init__(self, job_id: str, entrypoint: str, write: Callable[[bytes], object]) -> None:
        self._write = write
        # Ray flushes this only after it has started the program, so it may come anywhere.
        self._rays_line = f"Running entrypoint for job {job_id}: {entrypoint}\n".encode()
        self._held = b""
        self.started = False

    def take(self, piece: bytes) -> None:
        held = self._held + piece
        if self._rays_line and self._rays_line in held:
            held, self._rays_line = held.replace(self._rays_line, b"", 1), b""
        if not self.started:
            _, mark, rest = held.partition(f"{START_MARK}\n".encode())
            if not mark:
                self._held = held
                return
            held, self.started = rest, True
        lengths = range(min(len(held), len(self._rays_line)), 0, -1)
        cut = len(held) - next((n for n in lengths if self._rays_line.startswith(held[-n:])), 0)
        self._held = held[cut:]
        if cut:
            self._write(held[:cut])

    def finish(self) -> str:
        """Writes what was held back. Returns Ray's own log instead if the program never started."""
        held, self._held = self._held, b""
        if self.started and held:
            self._write(held)
        return "" if self.started else held.decode(errors="replace").strip()


def size_text(size: int) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}".replace(".0 ", " ")
    return f"{size} bytes"
