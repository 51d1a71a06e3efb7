"""Writes the repository's generated files, or checks that they are current. See `make generate`."""

import argparse
import sys
import textwrap
import tomllib
from pathlib import Path

import yaml

from rayreconcile.cli.crds import shipped_yaml
from rayreconcile.cli.reference import reference
from rayreconcile.crds.definition import definitions

_SOURCE = Path(__file__).parents[2]
_TYPES = "api/rayreconcile_api/v1"
_KUSTOMIZATION = {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"}


def generated_files() -> dict[str, str]:
    """The text of each file, by its path in the repository."""
    return _crds() | _chart_roles() | _versioned() | _alerts() | {"docs/reference.md": reference()}


def _crds() -> dict[str, str]:
    """The chart gets copies, here and of the roles, because packages and some checkouts lose links."""
    crds = {f"ray.io_{each['spec']['names']['plural']}.yaml": shipped_yaml(each) for each in definitions()}
    kustomization = _KUSTOMIZATION | {"resources": list(crds)}
    return {"config/crd/kustomization.yaml": _written_from(_TYPES, yaml.safe_dump(kustomization))} | {
        f"config/{folder}/{name}": _written_from(_TYPES, text)
        for folder in ("crd", "helm/crds")
        for name, text in crds.items()
    }


def _chart_roles() -> dict[str, str]:
    sources = map(Path, ("config/rbac/role.yaml", "config/rbac/runner-role.yaml"))
    return {
        f"config/helm/files/{each.name}": _written_from(each.as_posix(), (_SOURCE / each).read_text())
        for each in sources
    }


def _versioned() -> dict[str, str]:
    project = tomllib.loads((_SOURCE / "pyproject.toml").read_text())["project"]
    name, version = project["name"], project["version"]
    chart = {"apiVersion": "v2", "name": name, "description": project["description"], "type": "application"}
    manager = {
        "resources": ["deployment.yaml", "service.yaml"],
        "images": [{"name": name, "newTag": version}],
    }
    files = {
        "config/helm/Chart.yaml": chart | {"version": version, "appVersion": version},
        "config/manager/kustomization.yaml": _KUSTOMIZATION | manager,
    }
    return {
        path: _written_from("pyproject.toml", yaml.safe_dump(content, sort_keys=False))
        for path, content in files.items()
    }


def _alerts() -> dict[str, str]:
    """The Prometheus operator takes the content of a rule file as the spec of an object."""
    source = "config/monitoring/alerts.yaml"
    _, start, rules = (_SOURCE / source).read_text().partition("groups:")
    head = {
        "apiVersion": "monitoring.coreos.com/v1",
        "kind": "PrometheusRule",
        "metadata": {"name": "rayreconcile"},
    }
    text = f"{yaml.safe_dump(head)}spec:\n{textwrap.indent(start + rules, '  ')}"
    return {"config/monitoring/prometheus-rule.yaml": _written_from(source, text)}


def _written_from(source: str, text: str) -> str:
    return f"# Written by `make generate` from {source}. Do not edit.\n{text}"


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the repository")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    options = parser.parse_args(argv)
    wanted = {options.root / name: text.encode() for name, text in generated_files().items()}
    stale = [path for path, text in wanted.items() if not path.exists() or path.read_bytes() != text]
    for path in stale:
        if options.check:
            print(f"{path} is out of date: run `make generate`", file=sys.stderr)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wanted[path])
            print("Wrote", path)
    return 1 if stale and options.check else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
