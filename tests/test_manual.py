"""The manual's code and manifests work, its links lead somewhere, and it names all that is public."""

import inspect
import re
from importlib import import_module

import pytest

from rayreconcile.manifests import load_yaml_documents
from tests.support.examples import DOCS
from tests.support.plan import plan
from tests.unit.promises.releases import each_release, run_page

# Some pages use the public fixtures, which start a control plane.
pytestmark = pytest.mark.alone

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [code for named, code in FENCE.findall(page.read_text()) if named == language]


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def each_page(language=None):
    pages = [page for page in PAGES if language is None or blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@each_page("python")
def test_python_runs(page, request):
    """The blocks of a page are one program, whose tests get our fixtures."""
    program = {"__name__": page.stem}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), program)
    for test in (value for name, value in program.items() if name.startswith("test_")):
        test(*map(request.getfixturevalue, inspect.signature(test).parameters))


@each_release
def test_a_released_manual_runs_with_our_fixtures(release, request):
    pages = release.glob("manual/*.py")
    tests = [(test, names) for page in pages for test, names in run_page(page).items() if names]
    assert tests
    for test, names in tests:
        test(*map(request.getfixturevalue, names))


MANIFESTS = {
    f"{page.name}-{number}": code
    for page in PAGES
    for number, code in enumerate(blocks(page, "yaml"), 1)
    if re.search(r"^apiVersion: ray\.io/", code, re.MULTILINE)
} | {sample.name: sample.read_text() for sample in sorted(DOCS.parent.glob("config/samples/*"))}


@pytest.mark.parametrize("text", MANIFESTS.values(), ids=list(MANIFESTS))
def test_a_manifest_passes_plan(text, tmp_path):
    """Beside the sample cluster, which the manual's jobs may select."""
    (file := tmp_path / "given.yaml").write_text(text)
    beside = ["-f", DOCS.parent / "config/samples/raycluster.yaml"] if "clusterSelector" in text else []
    run = plan("-f", file, *beside, "--feature-gates=RayCronJob=true")
    assert (run.status, run.err) == (0, "")
    assert re.match(r"[1-9]\d* valid Ray resources?, 0 errors, 0 warnings", run.lines[-1]), run.out


@each_page("yaml")
def test_yaml_parses(page):
    assert all(map(load_yaml_documents, blocks(page, "yaml")))


@each_page()
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


@each_page()
def test_named_files_exist(page):
    named = re.findall(r"(?<![\w/.-])(?:config|docs|tests)/[\w/.-]*\w", page.read_text())
    assert [each for each in named if not (DOCS.parent / each).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize(
    ("module", "page"), [("rayreconcile", "library"), ("rayreconcile.testing", "testing")]
)
def test_every_public_name_is_described(module, page):
    text = (DOCS / f"{page}.md").read_text()
    assert [name for name in import_module(module).__all__ if not re.search(rf"`{name}\b", text)] == []
