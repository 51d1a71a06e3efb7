import asyncio
import json
import signal
import sys
from importlib.metadata import version
from types import SimpleNamespace

import pytest
import uvloop

from rayreconcile import cli
from rayreconcile.runtime.errors import FatalError

ANSWERS = {
    "--help": (0, "out", "Run the operator"),
    "--version": (0, "out", f"rayreconcile {version('rayreconcile')}\n"),
    "": (2, "err", "Usage: rayreconcile COMMAND"),
    "operate": (2, "err", "no command 'operate'"),
    "operator -h": (0, "out", "--watch-namespace VALUE"),
    "operator -qps": (2, "err", "--qps needs a value"),
    "operator -zap-log-level=0": (2, "err", "expected one of debug"),
}


@pytest.mark.parametrize(("line", "answer"), ANSWERS.items(), ids=list(ANSWERS))
def test_help_and_mistakes(capsys, line, answer):
    status, stream, text = answer
    assert cli.main(line.split()) == status
    assert text in getattr(capsys.readouterr(), stream)


@pytest.mark.parametrize("flag", ["--config=absent", "--log-stdout-encoder=absent"])
def test_a_failure_before_logging_is_set_up_is_still_one_log_line(capsys, flag):
    assert cli.main(["operator", flag]) == 1
    entry = json.loads(capsys.readouterr().err)
    assert (entry["level"], entry["logger"]) == ("error", "setup")
    assert "absent" in entry["msg"]


def test_a_missing_extra_is_one_line_and_any_other_missing_module_is_a_bug(capsys, monkeypatch):
    def import_module(_):
        raise ModuleNotFoundError(name="rattler")

    monkeypatch.setattr(cli, "import_module", import_module)
    assert cli.main(["dev"]) == 1
    assert (
        capsys.readouterr().err
        == "rayreconcile dev needs the module rattler: pip install 'rayreconcile[dev]'\n"
    )
    with pytest.raises(ModuleNotFoundError):
        cli.main(["operator"])


ENDINGS = {
    "a clean stop": (None, 0, []),
    "a known failure": (FatalError("cause: cure"), 1, [("cause: cure", False)]),
    "a bug": (KeyError("key"), 1, [("The operator stopped on an unexpected error", True)]),
}


@pytest.mark.parametrize(("error", "status", "logged"), ENDINGS.values(), ids=list(ENDINGS))
def test_how_a_run_ends(capsys, monkeypatch, error, status, logged):
    runs = []

    async def run_operator(options):
        runs.append((options.concurrency, type(asyncio.get_running_loop())))
        if error:
            raise error

    monkeypatch.setitem(
        sys.modules, "rayreconcile.operator.process", SimpleNamespace(run_operator=run_operator)
    )
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    assert cli.main(["operator", "--reconcile-concurrency=3", "--zap-log-level=error"]) == status
    assert runs == [(3, uvloop.Loop)]
    entries = map(json.loads, capsys.readouterr().err.splitlines())
    assert [(entry["msg"], "stacktrace" in entry) for entry in entries] == logged
