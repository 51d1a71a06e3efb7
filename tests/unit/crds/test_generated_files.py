import re

import pytest
import yaml

from rayreconcile.cli import generate, main
from rayreconcile.crds import definitions
from rayreconcile.crds.digest import digest
from rayreconcile.crds.reference import field_reference


def test_the_command_prints_the_definitions(capsys, monkeypatch):
    # Parsing all four would take seconds.
    two = [definitions()[-1], {"kind": "Other", "metadata": {}}]
    monkeypatch.setattr("rayreconcile.cli.crds.definitions", lambda: two)
    assert main(["crds"]) == 0
    printed = list(yaml.load_all(capsys.readouterr().out, yaml.CSafeLoader))
    for each in printed:
        assert each["metadata"].pop("annotations") == {
            "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
            "kustomize.toolkit.fluxcd.io/prune": "disabled",
        }
    assert printed == two


def test_the_command_refuses_arguments(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["crds", "--json"])
    assert "--json" in capsys.readouterr().err


def test_the_check_names_stale_files_and_writes_nothing(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(generate, "generated_files", lambda: {"a/edited": "1", "missing": "2", "fine": "3"})
    assert generate.main([str(tmp_path)]) == 0
    assert generate.main(["--check", str(tmp_path)]) == 0
    (tmp_path / "a/edited").write_text("by hand")
    (tmp_path / "missing").unlink()

    assert generate.main(["--check", str(tmp_path)]) == 1
    assert re.findall(r"(\w+) is out of date", capsys.readouterr().err) == ["edited", "missing"]
    assert (tmp_path / "a/edited").read_text() == "by hand"


def test_the_reference_has_a_section_for_each_link():
    text = field_reference()
    headings = [heading.lower() for heading in re.findall(r"^##+ (\w+)$", text, re.MULTILINE)]
    assert sorted(set(re.findall(r"\]\(#(\w+)\)", text))) == sorted(headings[1:])
    assert "| `numOfHosts` | integer | `1` |" in text
    assert "| `groupName` | string | required |" in text


def test_a_digest_has_the_facts_of_reachable_types_and_declared_defaults():
    text = {"type": "string"}
    version_2 = {
        "Pod": {
            "description": "Prose.",
            "properties": {"ports": {"type": "array", "items": {"$ref": "#/definitions/Port"}}},
        },
        "Port": {"required": ["name"], "properties": {"name": text, "protocol": text, "description": text}},
        "Unused": text,
    }
    defaults = {"name": {"default": ""}, "protocol": {"default": "TCP"}, "removed": {"default": 1}}
    version_3 = {"Port": {"required": ["name"], "properties": defaults}}

    assert digest([{"definitions": version_2}, {"components": {"schemas": version_3}}], {"Pod"}) == {
        "Pod": {"properties": {"ports": {"type": "array", "items": {"$ref": "Port"}}}},
        "Port": {
            "required": ["name"],
            "properties": {"name": text, "protocol": text | {"default": "TCP"}, "description": text},
        },
    }
