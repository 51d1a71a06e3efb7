"""The product as users install it, in an environment of its own."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def run(*command, cwd=None):
    result = subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


class Installation:
    def __init__(self, folder, url):
        self.url, self.python, self.command = url, folder / "bin/python", folder / "bin/rayreconcile"
        run(UV, "venv", "--python", sys.executable, folder)
        self.install("rayreconcile")

    def install(self, name):
        pinned = ("--constraint", ROOT / "constraints.txt")
        run(UV, "pip", "install", "--python", self.python, *pinned, f"{name} @ {self.url}")


def build_wheel(folder):
    """Returns its URL."""
    run(UV, "build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl")).as_uri()
