"""Reads the manual's pages.

In a guide, a block fenced as `sh` works as typed on `rayreconcile dev`, and one fenced as `bash` needs more.
A `yaml` or `py` block that begins with `# NAME.yaml` or `# NAME.py` is a file that the reader saves.
"""

import re
import textwrap

from tests.support.examples import DOCS

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
_FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    found = _FENCE.findall(page.read_text())
    return [textwrap.dedent(code) for _, named, code in found if named in languages]


def prose(page):
    return _FENCE.sub("", page.read_text())


def readers_folder(page, empty):
    """Where the page's commands run: `empty` with the files to save or, if it has none, the checkout."""
    folder = DOCS.parent
    for code in blocks(page, "yaml", "py"):
        if name := re.match(r"# (\w+\.(?:yaml|py))\n", code):
            (empty / name[1]).write_text(code)
            folder = empty
    return folder
