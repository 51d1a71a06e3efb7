import json
import subprocess

import pytest

from rayreconcile.control_plane.programs import program
from tests.support.yaml_cases import REFUSED, VALUES

HEADER = "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: sample}\n"


def kubectl_reads(text):
    command = [program("kubectl"), "annotate", "--local", "--filename=-", "--output=json", "read=yes"]
    return subprocess.run(
        command, input=HEADER + text, capture_output=True, text=True, env={"KUBECONFIG": "/dev/null"}
    )


def test_kubectl_gives_the_values_of_the_table():
    result = kubectl_reads("".join(f"case{index}: {text}\n" for index, text in enumerate(VALUES)))
    assert result.returncode == 0, result.stderr
    read = json.loads(result.stdout)
    assert {text: repr(read[f"case{index}"]) for index, text in enumerate(VALUES)} == {
        text: repr(json.loads(json.dumps(value, sort_keys=True))) for text, value in VALUES.items()
    }


@pytest.mark.parametrize("text", REFUSED)
def test_kubectl_refuses_what_we_refuse(text):
    assert "error parsing STDIN" in kubectl_reads(f"case: {text}\n").stderr
