import ast
import re
from itertools import pairwise
from pathlib import Path

import rayreconcile
from rayreconcile.reconcile import annotations as keys

SOURCE = Path(rayreconcile.__file__).parent
KEY = re.compile(r"(rayreconcile|[a-z0-9.-]+\.(io|sh|org|scheduler))/[a-z][\w.-]*")
NO_KEYS = re.compile(r".*/v\d\w*|.*-(finalizer|protection)|ray.io/kuberay-operator|kueue.x-k8s.io/multikueue")
"""API versions, finalizers and the values of `managedBy`, which are spelt alike."""


def test_no_other_module_spells_out_a_key():
    spelt = {
        (path.name, node.value)
        for path in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and KEY.fullmatch(str(node.value))
        if not NO_KEYS.fullmatch(node.value)
    }
    assert {name for name, _ in spelt} == {"annotations.py"}, spelt


def test_each_key_has_its_meaning_beside_it():
    statements = ast.parse(Path(keys.__file__).read_text()).body
    unexplained = [
        each.value.value
        for each, following in pairwise([*statements, None])
        if isinstance(each, ast.Assign) and KEY.fullmatch(getattr(each.value, "value", ""))
        if not isinstance(following, ast.Expr)
    ]
    assert unexplained == []
