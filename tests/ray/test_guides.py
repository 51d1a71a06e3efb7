"""The manual's guides, followed command by command on `rayreconcile dev`."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.dev import Dev
from tests.support.examples import DOCS
from tests.support.manual import blocks, readers_folder

pytestmark = [
    pytest.mark.alone,  # The guides use the namespace `default`, and one installs a CRD.
    pytest.mark.skipif(not os.environ.get("FOLLOW_GUIDES"), reason="takes minutes: set FOLLOW_GUIDES=1"),
]

PROMISED_OUTPUT = {
    "run": r"(The squares are \[1, 4, 9, 16, 25\].*){3}",
    "serve": r"Hello from (\S+)\n.*Welcome from \1\n.*Welcome from (?!\1)",
    "update": r"2 workers of small will roll after a drain, 1 replica at a time.*poddisruptionbudget",
    "idle": r"Asleep.*ExpiresSoon.*annotated.*condition met",
    "kuberay": r"0 errors.*rayclusters.ray.io serverside-applied",
    "controller": r"sweep.example.com/rates condition met",
    "rayjob": r"The squares are \[1, 4, 9, 16, 25\]",
}


@pytest.mark.parametrize("name", PROMISED_OUTPUT)
def test_a_guide_works_as_typed(name, linux_namespaces, tmp_path, show_on_failure):
    page, transcript = DOCS / f"{name}.md", tmp_path / "transcript"
    (empty := tmp_path / "work").mkdir()
    show_on_failure(transcript)
    with Dev(tmp_path / "dev.log") as dev, transcript.open("w") as output:
        dev.expect(r"export KUBECONFIG=.+\n")
        exports = re.findall(r"export \w+=.+", dev.output())
        shell = subprocess.Popen(
            ["bash", "-eo", "pipefail", "-c", "\n".join([*exports, *blocks(page, "sh")])],
            cwd=readers_folder(page, empty),
            env=os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
            stdout=output,
            stderr=output,
            process_group=0,
        )
        try:
            assert shell.wait(600) == 0
        finally:
            with suppress(ProcessLookupError):  # A guide may have left a program in the background.
                os.killpg(shell.pid, signal.SIGKILL)
    assert re.search(PROMISED_OUTPUT[name], transcript.read_text(), re.DOTALL)
