"""The tool, on a small program whose survivors are known. `make mutants` runs this first."""

import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
def is_adult(age):
    return age >= 18

def is_child(age):
    return age < 12

def greeting(formal):
    return "Good day" if formal else "Hi"

def count_down(n):
    while True:
        if not n:
            return n
        n -= 1
"""
TESTS = """
from toy.rules import *

TABLE = [greeting(True)]

def test_ages():
    assert is_adult(18) and is_child(3)

def test_a_table_that_is_built_on_import():
    assert TABLE == ["Good day"]

def test_counting():
    assert count_down(2) in (0, 2)
"""
RUN = """
import sys
from pathlib import Path
from tests.mutants import mutations, trials

def work(each):
    for mutant in program.mutants:
        catch = each.catch(mutant)
        print("endless" if catch and catch.endless else "caught" if catch else "survived", mutant.change)

trials.SPARE_SECONDS = 1
sys.path.insert(0, sys.argv[1])
program = mutations.Program(Path(sys.argv[1], "toy"))
trials.with_trials(program, Path(sys.argv[1], "test_toy.py"), ("toy", "test_toy"), work)
"""


def run(folder, tests):
    (folder / "toy").mkdir()
    (folder / "toy/rules.py").write_text(PROGRAM)
    (folder / "test_toy.py").write_text(tests)
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, "-c", RUN, folder], cwd=root, capture_output=True, text=True)


def test_each_mutant_gets_its_verdict(tmp_path):
    assert run(tmp_path, TESTS).stdout.splitlines() == [
        "caught `age >= 18` to `age > 18`",
        "survived `age < 12` to `age <= 12`",
        "survived `if formal` to `if True`",
        "caught `if formal` to `if False`",
        "survived `not n` without its `not`",
        "survived `if not n` to `if True`",
        "endless `if not n` to `if False`",
    ]


FAULTS = {
    "a test fails anyway": (TESTS.replace("is_adult(18)", "is_adult(1)"), "fails without a mutant"),
    "a test needs the one before it": (
        TESTS.replace(
            "def test_ages():", "def test_first():\n    TABLE.append(1)\n\ndef test_ages():\n    TABLE.pop(1)"
        ),
        "fails without a mutant too",
    ),
    "a fork dies": (
        TESTS.replace("is_adult(18)", "(is_adult(18) or __import__('os')._exit(3))"),
        "ended with status 3",
    ),
}


@pytest.mark.parametrize(("tests", "error"), FAULTS.values(), ids=FAULTS)
def test_a_trial_that_goes_wrong_is_an_error_and_no_catch(tmp_path, tests, error):
    result = run(tmp_path, tests)
    assert (result.returncode, result.stdout) == (1, "")
    assert error in result.stderr
