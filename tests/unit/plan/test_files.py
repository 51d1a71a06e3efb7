import io
import json
import sys

import pytest
import yaml

from rayreconcile.cli import main
from tests.support.clusters import pond_manifest
from tests.support.dev import SAMPLES
from tests.support.plan import plan

POND = yaml.safe_dump(pond_manifest())
OTHER = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "code"}}
SAVED = pond_manifest(metadata={"uid": "u", "resourceVersion": "9", "managedFields": [{}], "generation": 3})
ANCHORED = """\
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: pond}
spec:
  rayVersion: 2.52.0
  headGroupSpec:
    template: {spec: {containers: [&ray {name: ray, image: "ray:one"}]}}
  workerGroupSpecs:
    - {groupName: small, replicas: 0o2, maxReplicas: 4,
       template: {spec: {containers: [{<<: *ray, resources: {requests: {cpu: "1"}}}]}}}
"""
SAME = {
    "CRLF and a BOM": POND.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16, as PowerShell saves it": POND.encode("utf-16"),
    "empty documents and other kinds": f"---\n# none\n---\n{yaml.safe_dump(OTHER)}---\n{POND}---\n".encode(),
    "a JSON List": json.dumps(
        {"apiVersion": "v1", "kind": "List", "items": [OTHER, pond_manifest()]}
    ).encode(),
    "saved from a cluster": yaml.safe_dump(SAVED | {"status": {"state": "ready", "newer": 1}}).encode(),
    "anchors": ANCHORED.encode(),
}


@pytest.mark.parametrize("data", SAME.values(), ids=list(SAME))
def test_files_as_people_have_them(data, tmp_path):
    (tmp_path / "pond.yaml").write_bytes(data)
    assert plan("-f", tmp_path / "pond.yaml", "-oyaml").objects == plan(pond_manifest(), "-oyaml").objects


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(POND.encode())))
    assert plan("-f", "-").lines[0] == "RayCluster default/pond (standard input)"


def test_a_locale_that_lacks_a_letter(monkeypatch, tmp_path):
    (tmp_path / "étang.yaml").write_text(POND)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["plan", "-f", str(tmp_path)]) == 0
    assert b"\\xe9tang.yaml" in sys.stdout.buffer.getvalue()


def test_a_folder_is_read_in_order_and_deeply_only_on_request(tmp_path):
    (tmp_path / "inner").mkdir()
    for file in ("b.yml", "a.json", "inner/c.yaml", "notes.txt"):
        (tmp_path / file).write_text(json.dumps(pond_manifest(metadata={"name": file.split(".")[0][-1]})))

    def names(*flags):
        return [
            line.split()[1] for line in plan("-f", tmp_path, *flags).lines if line.startswith("RayCluster")
        ]

    assert names() == ["default/a", "default/b"]
    assert names("-R", "-n", "team") == ["team/a", "team/b", "team/c"]
    assert plan("-Rf", tmp_path) == plan("-R", "-f", tmp_path)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
REFUSED = {
    "nothing": ("# none\n", "is empty"),
    "a tab": ("a:\n\tb: 1\n", "line 2: a tab, where YAML needs spaces"),
    "an alias bomb": (BOMB, "aliases expand past the limit"),
    "a huge file": ("#" * (16 * 2**20 + 1), "larger than the limit of 16 MiB"),
    "no kind": (POND.replace("kind:", "Kind:"), "object 1 (pond): kind: is required (found Kind)"),
    "a misspelt kind": (POND.replace("RayCluster", "Raycluster"), "(did you mean RayCluster?)"),
    "an unknown version": (
        POND.replace("/v1", "/v2"),
        "no RayCluster in ray.io/v2 (did you mean ray.io/v1?)",
    ),
    "no group": (POND.replace("ray.io/v1", "v1"), "there is no RayCluster in v1"),
    "no version": (POND.replace("ray.io/v1", "ray.io"), "there is no RayCluster in ray.io "),
    "metadata that is text": (POND.replace("metadata:\n  name:", "metadata:"), "metadata: must be a mapping"),
    "an escape sequence": (POND + '"\\e[2J": 1\n', "\\x1b[2J: unknown field"),
}


@pytest.mark.parametrize(("text", "saying"), REFUSED.values(), ids=list(REFUSED))
def test_a_bad_file_is_named_and_hides_no_other(text, saying, tmp_path):
    (file := tmp_path / "bad.yaml").write_text(text)
    run = plan("-f", file, "-f", SAMPLES / "raycluster.yaml")
    (error,) = run.err.splitlines()
    assert error.startswith(f"error: {file}: ")
    assert saying in error
    assert (run.status, run.lines[0].split()[1]) == (1, "default/demo")


def test_what_is_not_there(tmp_path):
    assert "absent: cannot be read: No such file" in plan("-f", tmp_path / "absent").err
    assert f"{tmp_path}: holds no objects in .yaml, .yml, .json files" in plan("-f", tmp_path).err


def test_other_kinds_are_counted_and_not_checked():
    run = plan(OTHER | {"nonsense": 1}, pond_manifest() | {"apiVersion": "example.com/v1"})
    assert (run.status, run.lines) == (
        0,
        ["0 valid Ray resources, 0 errors, 0 warnings. Not checked: 2 objects of another kind."],
    )


def test_a_namespace_that_contradicts_the_flag():
    run = plan(pond_manifest(metadata={"namespace": "a"}), "-n", "b")
    assert run.errors == ["metadata.namespace: is a, but -n says b"]


USAGE = {
    "give -f FILE": [],
    "put -f before each file": ["-f", "a.yaml", "b.yaml"],
    "expected one of yaml, json": ["-f", "a", "-o", "wide"],
    "-o cannot be used with --live": ["--live", "-ojson"],
    "-A needs --live": ["-f", "a", "-A"],
    "expected the name of one namespace": ["--live", "-n", "a/b"],
    "did you mean feature-gates?": ["--feature-gate=A=true"],
}


@pytest.mark.parametrize(("saying", "argv"), USAGE.items(), ids=list(USAGE))
def test_a_bad_command_line(saying, argv):
    run = plan(*argv)
    assert (run.status, run.out) == (2, "")
    assert saying in run.err.splitlines()[-1]


@pytest.mark.parametrize("flags", [["--batch-scheduler=mine"], ["--live", "--kubeconfig=mine"]])
def test_settings_that_cannot_work_take_one_line(flags):
    run = plan(pond_manifest(), *flags)
    (line,) = run.err.splitlines()
    assert (run.status, "mine" in line) == (1, True)


def test_the_samples_are_valid_and_cause_no_warning():
    run = plan("-f", SAMPLES, "--feature-gates=RayCronJob=true")
    assert " 0 errors, 0 warnings." in run.lines[-1]
