"""The manual's code and manifests work, its links lead somewhere, and it names all that is public."""

import inspect
import re
import shlex
from contextlib import suppress
from importlib import import_module
from itertools import takewhile

import pytest

from rayreconcile.cli import main
from rayreconcile.manifests import load_yaml_documents
from tests.support.examples import DOCS, EXAMPLES
from tests.support.manual import PAGES, blocks, prose, readers_folder
from tests.support.plan import plan
from tests.unit.promises.releases import each_release, run_page

# Some pages use the public fixtures, which start a control plane.
pytestmark = pytest.mark.alone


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


def commands(page, *languages):
    """The arguments of each `rayreconcile` command."""
    text = "".join(blocks(page, *languages)).replace("\\\n", " ")
    return [shlex.split(each, comments=True) for each in re.findall(r"(?m)^rayreconcile ([^|\n]+)", text)]


@each_page()
def test_commands_have_the_flags_that_are_shown(page, capsys):
    for command, *arguments in commands(page, "sh", "bash"):
        for helped in (command, "operator") if command == "plan" else (command,):
            with suppress(SystemExit):
                main([helped, "--help"])
        known = re.findall(r"--[\w-]+", "".join(capsys.readouterr()))
        own = takewhile("--".__ne__, arguments)
        assert [each for each in own if each[:2] == "--" and each.partition("=")[0] not in known] == []


OFFLINE = [
    pytest.param(page, each, id=" ".join(each))
    for page in PAGES
    for each in commands(page, "sh")
    if each[0] in ("plan", "run") and "--live" not in each
]


@pytest.mark.parametrize(("page", "arguments"), OFFLINE)
def test_a_command_runs_as_far_as_it_can_without_a_cluster(page, arguments, tmp_path, monkeypatch):
    """`tests/ray/test_guides.py` runs them all, on a cluster."""
    monkeypatch.chdir(readers_folder(page, tmp_path))
    command, *rest = arguments
    assert main([command, *["--dry-run"] * (command == "run"), *rest]) == 0


def test_the_guides_controller_is_the_example():
    assert blocks(DOCS / "controller.md", "python")[0] == (EXAMPLES / "sweep.py").read_text()


WITH_TESTS_PAGE = pytest.mark.parametrize(
    "page", [*PAGES, DOCS.parent / "tests/README.md"], ids=lambda page: str(page.relative_to(DOCS.parent))
)


@WITH_TESTS_PAGE
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


@WITH_TESTS_PAGE
def test_named_files_exist(page):
    named = re.findall(r"(?<![\w/.-])(?:config|docs|tests)/[\w/.-]*\w", page.read_text())
    assert [each for each in named if not (DOCS.parent / each).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("module", ["rayreconcile", "rayreconcile.testing"])
def test_every_public_name_is_described(module):
    """The reference's fields are left out, because their names could pass for those of types."""
    functions = (DOCS / "reference.md").read_text().partition("\n## Functions\n")[2]
    text = functions + (DOCS / "library.md").read_text() + (DOCS / "testing.md").read_text()
    assert [name for name in import_module(module).__all__ if not re.search(rf"`{name}\b", text)] == []
