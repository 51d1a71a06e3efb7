"""`rayreconcile plan`, run in this process."""

import io
import json
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from rayreconcile.cli import main
from rayreconcile.manifests import load_yaml_documents


@dataclass(frozen=True)
class Run:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        """Of standard output, with single spaces."""
        return [" ".join(line.split()) for line in self.out.splitlines() if line]

    @property
    def errors(self):
        """Each without its file and resource."""
        found = [line.split(": ", 3)[3] for line in self.err.splitlines() if line.startswith("error: ")]
        assert self.status == bool(found), self
        return found

    @property
    def objects(self):
        assert self.status == 0, self.err
        return load_yaml_documents(self.out)

    @property
    def changes(self):
        """What `--live` says under its resources, apart from the costs."""
        assert self.status == 0, self.err
        return [
            line.strip() for line in self.out.splitlines() if line.startswith("  ") and line[:8] != "  cost: "
        ]

    @property
    def costs(self):
        return [line.removeprefix("cost: ") for line in self.lines if line.startswith("cost: ")]


def plan(*arguments):
    """A mapping among the arguments is written to a file, which is passed with -f."""
    manifests = [each for each in arguments if isinstance(each, dict)]
    argv = [str(each) for each in arguments if not isinstance(each, dict)]
    out, err = io.StringIO(), io.StringIO()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(out), redirect_stderr(err):
        if manifests:
            file = Path(folder, "given.json")
            file.write_text("\n".join(map(json.dumps, manifests)))
            argv = ["-f", str(file), *argv]
        status = main(["plan", *argv])
    return Run(status, *(each.getvalue().replace(f"{folder}/", "") for each in (out, err)))
