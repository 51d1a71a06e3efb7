import json
import logging
import os
import re
import time

import pytest
import structlog

from rayreconcile.cli import operator_log
from rayreconcile.cli.operator_log import LogOptions, configure_logging


def entries(text):
    return [json.loads(line) for line in text.splitlines()]


def test_an_entry_is_one_json_line_on_stderr(capsys):
    configure_logging(LogOptions())
    structlog.get_logger("setup").warning("two\nlines, 100%", RayJob={"name": "a"}, level="mine", odd={1})
    out, err = capsys.readouterr()
    [entry] = entries(err)
    assert list(entry)[:4] == ["level", "ts", "logger", "msg"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}(Z|[-+]\d{4})", entry.pop("ts"))
    context = {"RayJob": {"name": "a"}, "level_": "mine", "odd": "{1}"}
    assert (out, entry) == ("", {"level": "warn", "logger": "setup", "msg": "two\nlines, 100%", **context})


def test_each_way_to_name_a_logger(capsys):
    configure_logging(LogOptions())
    get = structlog.get_logger
    for log in (get("a"), get().bind(logger="b"), get(logger_name="c"), get()):
        log.info("hello")
    assert [entry["logger"] for entry in entries(capsys.readouterr().err)] == ["a", "b", "c", "rayreconcile"]


@pytest.mark.parametrize(
    ("threshold", "traced"), [(logging.ERROR, [False, True]), (logging.INFO, [True, True])]
)
def test_exceptions(capsys, threshold, traced):
    configure_logging(LogOptions(stacktrace_level=threshold))
    try:
        raise ValueError("cause")
    except ValueError as error:
        structlog.get_logger().warning("first", exc_info=error)
        structlog.get_logger().exception("second")
    written = entries(capsys.readouterr().err)
    assert [entry["error"] for entry in written] == ["cause", "cause"]
    assert ["test_exceptions" in entry.get("stacktrace", "") for entry in written] == traced


def test_console(capsys):
    configure_logging(LogOptions(encoder="console"))
    structlog.get_logger("setup").info("hello", count=1)
    assert capsys.readouterr().err.split("\t")[1:] == ["info", "setup", "hello", '{"count": 1}\n']


def test_dependencies_are_heard_from_warnings_up(capsys):
    configure_logging(LogOptions(level=logging.DEBUG))
    logging.getLogger("library").info("chatter")
    logging.getLogger("library").critical("%d%% broken", 5, exc_info=OSError("cause"))
    [entry] = entries(capsys.readouterr().err)
    assert [entry[key] for key in ("level", "logger", "msg", "error")] == [
        "error",
        "library",
        "5% broken",
        "cause",
    ]


@pytest.mark.parametrize(
    ("level", "shown"), [(logging.DEBUG, ["debug", "info", "error"]), (logging.ERROR, ["error"])]
)
def test_the_file_takes_info_and_above_whatever_stderr_takes(capsys, tmp_path, level, shown):
    path = tmp_path / "new" / "log"
    configure_logging(LogOptions(level=level, file=str(path), file_encoder="console"))
    for method in ("debug", "info", "error"):
        getattr(structlog.get_logger(), method)("hello")
    assert [entry["level"] for entry in entries(capsys.readouterr().err)] == shown
    assert [line.split("\t")[1] for line in path.read_text().splitlines()] == ["info", "error"]


def test_the_file_rotates_and_keeps_ten(tmp_path, monkeypatch):
    monkeypatch.setattr(operator_log, "_FILE_SIZE", 100)
    configure_logging(LogOptions(file=str(tmp_path / "log")))
    for index in range(20):
        structlog.get_logger().info(str(index))
    assert sorted(int(entries(path.read_text())[0]["msg"]) for path in tmp_path.iterdir()) == list(
        range(9, 20)
    )


def test_old_files_expire(tmp_path):
    for name, days in {"log.1": 29, "log.2": 31, "other": 31}.items():
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, time.time() - days * 86400))
    configure_logging(LogOptions(file=str(tmp_path / "log")))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["log", "log.1", "other"]


def test_a_file_that_cannot_be_opened_is_reported(capsys, tmp_path):
    configure_logging(LogOptions(file=str(tmp_path)))
    [entry] = entries(capsys.readouterr().err)
    assert entry["level"] == "error"
    assert str(tmp_path) in entry["msg"]
