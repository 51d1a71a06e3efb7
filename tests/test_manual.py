"""The manual's code runs, its links lead somewhere, and it names all that is public."""

import inspect
import re
from importlib import import_module

import pytest

from tests.support.examples import DOCS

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
