"""The records in `tests/releases`. If a change fails against one, change the code and never the record."""

import inspect
import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

RELEASES = sorted((Path(__file__).parents[2] / "releases").iterdir())
PAGES = [page for release in RELEASES for page in sorted(release.glob("manual/*.py"))]
assert PAGES, "without a record, every test here would be skipped"

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parents[1].name}-{page.stem}")


@cache
def recorded_surface(release):
    return yaml.load((release / "surface.yaml").read_text(), yaml.CSafeLoader)


def released_example(release, name):
    return SimpleNamespace(**runpy.run_path(str(release / f"examples/{name}.py")))


def run_page(page):
    """Runs the Python of one page of the manual, and returns its tests, each with the fixtures it names."""
    program = {"__name__": page.stem}
    exec(compile(page.read_text(), page, "exec"), program)
    tests = [value for name, value in program.items() if name.startswith("test_")]
    return {test: list(inspect.signature(test).parameters) for test in tests}
