"""Both ways to install ship the users' role, and bind it to nobody."""

import subprocess

import pytest

from rayreconcile.control_plane.programs import program
from tests.support.chart import CONFIG, documents, render
from tests.support.run import ROLE

NAME = ROLE["metadata"]["name"]
CONFINED = {"singleNamespaceInstall": True}


def shipped(objects):
    assert [each for each in objects if each.get("roleRef", {}).get("name") == NAME] == []
    roles = [each for each in objects if each["metadata"]["name"] == NAME]
    assert all(each["rules"] == ROLE["rules"] for each in roles)
    return [(each["kind"], each["metadata"].get("namespace")) for each in roles]


def test_kustomize_ships_it():
    rendered = subprocess.check_output([program("kustomize"), "build", CONFIG / "rbac"], text=True)
    assert shipped(documents(rendered)) == [("ClusterRole", None)]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({}, [("ClusterRole", None)]),
        (CONFINED | {"watchNamespace": ["a", "b"]}, [("Role", "a"), ("Role", "b")]),
        (CONFINED | {"crNamespacedRbacEnable": False}, []),
        ({"rbacEnable": False}, []),
    ],
)
def test_the_chart_ships_it(values, expected):
    assert shipped(render(values)) == expected
