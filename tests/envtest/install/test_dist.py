"""What `make dist` builds."""

import tomllib
import zipfile

import pytest

from tests.support.chart import CHART, container, documents, helm
from tests.support.installation import ROOT, run

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
STEM = f"rayreconcile-{VERSION}"


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    # The tests' own environment is in use, so make must not install into it.
    unchanged = ("--old-file=.venv/installed", "--old-file=check-generated")
    run("make", *unchanged, "dist", f"DIST={folder}", "IMAGE=own.example.com/operator", cwd=ROOT)
    return folder


def named(objects):
    return {(each["kind"], each["metadata"]["name"]) for each in objects}


def test_everything_bears_the_one_version(dist):
    names = {each.name for each in dist.glob("[!.]*")}
    assert names == {
        f"{STEM}-py3-none-any.whl",
        f"{STEM}.tar.gz",
        f"{STEM}.tgz",
        "install.yaml",
        "remove.yaml",
    }
    assert "rayreconcile/cli/__init__.py" in zipfile.ZipFile(dist / f"{STEM}-py3-none-any.whl").namelist()
    objects = documents((dist / "install.yaml").read_text())
    assert container(objects)["image"] == f"own.example.com/operator:{VERSION}"
    assert [each["kind"] for each in objects].count("CustomResourceDefinition") == 4
    removed = documents((dist / "remove.yaml").read_text())
    assert named(removed) == {each for each in named(objects) if each[0] != "CustomResourceDefinition"}


def test_the_chart_is_the_same_from_every_source(dist, tmp_path):
    assert [each for each in CHART.rglob("*") if each.is_symlink()] == []
    run("tar", "-xf", dist / f"{STEM}.tar.gz", "-C", tmp_path)
    charts = (CHART, dist / f"{STEM}.tgz", tmp_path / STEM / "config/helm")
    (rendered,) = {helm("template", "ray", each, "--include-crds") for each in charts}
    assert rendered.count("\nkind: CustomResourceDefinition\n") == 4
    assert f'image: "rayreconcile:{VERSION}"' in rendered
    for chart in charts:
        with pytest.raises(AssertionError, match="'replica' not allowed"):
            helm("template", "ray", chart, "--set=replica=2")
