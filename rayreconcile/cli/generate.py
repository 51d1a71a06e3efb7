"""Writes the repository's generated files, or checks that they are current. See `make generate`."""

import argparse
import sys
from pathlib import Path

import yaml

from rayreconcile.cli.reference import reference
from rayreconcile.crds.definition import as_yaml, definitions

_NOTICE = "# Written by `make generate` from api/rayreconcile_api/v1. Do not edit.\n"


def generated_files() -> dict[str, str]:
    """The text of each file, by its path in the repository."""
    crds = {f"ray.io_{each['spec']['names']['plural']}.yaml": as_yaml(each) for each in definitions()}
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": list(crds),
    }
    manifests = crds | {"kustomization.yaml": yaml.safe_dump(kustomization)}
    files = {f"config/crd/{name}": _NOTICE + text for name, text in manifests.items()}
    return files | {"docs/reference.md": reference()}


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
