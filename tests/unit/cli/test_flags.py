import shlex

import pytest

from rayreconcile.cli.flags import Flag, HelpRequest, UsageError, boolean, integer, number, parse

FLAGS = [
    Flag("text", str, ""),
    Flag("on", boolean, ""),
    Flag("count", integer, ""),
    Flag("rate", number, ""),
    Flag("f", str, "", repeated=True),
]

PARSED = {
    "-text a": ({"text": "a"}, []),
    "--text=a=b": ({"text": "a=b"}, []),
    "--text=": ({"text": ""}, []),
    "-text -on": ({"text": "-on"}, []),
    "-text a --text b": ({"text": "b"}, []),
    "-f a -f -": ({"f": ["a", "-"]}, []),
    "-on": ({"on": True}, []),
    "-on=F": ({"on": False}, []),
    "-on false -text a": ({"on": True}, ["false", "-text", "a"]),
    "-- -unknown": ({}, ["-unknown"]),
    "- -unknown": ({}, ["-", "-unknown"]),
    "-on ''": ({"on": True}, [""]),
    "-count -3": ({"count": -3}, []),
    "-count=010": ({"count": 8}, []),
    "-count=0x1F": ({"count": 31}, []),
    "-count=1_000": ({"count": 1000}, []),
    "-rate=1e2": ({"rate": 100}, []),
    "-rate=.5": ({"rate": 0.5}, []),
    "-rate=0x1p4": ({"rate": 16}, []),
}


@pytest.mark.parametrize(("line", "expected"), PARSED.items(), ids=list(PARSED))
def test_go_syntax(line, expected):
    assert parse(FLAGS, shlex.split(line)) == expected


REFUSED = {
    "-tex=a": r"unknown flag -tex \(did you mean text\?\)",
    "---text=a": "unknown flag ---text",
    "-=a": "unknown flag -=a",
    "-text": "--text needs a value",
    **dict.fromkeys(["-on=", "-on=yes", "-on=tRUE"], "--on: expected true or false"),
    **{f"-count={text}": "whole number" for text in ["08", "1.0", "1__0", "1_", "' 1'", "٣", 2**63]},
    **{f"-rate={text}": "expected a number" for text in ["", "0x10", "1e999", "' 1'", "٣"]},
    "-rate=x -h": "bad value 'x' for --rate",
}


@pytest.mark.parametrize(("line", "message"), REFUSED.items(), ids=list(REFUSED))
def test_mistakes(line, message):
    with pytest.raises(UsageError, match=message):
        parse(FLAGS, shlex.split(line))


@pytest.mark.parametrize("line", ["-h", "--help", "-help=false", "-on -h -unknown"])
def test_help(line):
    with pytest.raises(HelpRequest):
        parse(FLAGS, line.split())
