"""The programs that the manual ships."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = DOCS / "examples"


def example(name):
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{name}.py")))


def example_command(name):
    return [sys.executable, str(EXAMPLES / f"{name}.py")]
