"""Reference material that lives beside the repository, not in it."""

from pathlib import Path

import pytest
import yaml

SHARED = Path(__file__).parents[3] / "shared"


def shared(relative: str) -> Path:
    """A path under ../shared. Skips the test where it is absent."""
    if not (SHARED / relative).exists():
        pytest.skip(f"../shared/{relative} is absent")
    return SHARED / relative


def neighbour_definitions(*, openshift: bool = False) -> list[dict]:
    """Other projects' CRDs. OpenShift's come apart, since their presence changes what the operator makes."""
    files = sorted(shared("crds/neighbours").glob("*.yaml"))
    chosen = [file for file in files if ("openshift" in file.name) == openshift]
    return [each for file in chosen for each in yaml.load_all(file.read_bytes(), yaml.CSafeLoader) if each]
