import pytest

from rayreconcile.reconcile.fingerprint import fingerprint

ALIKE = {
    "a quantity in a field of its own": ({"sizeLimit": "1Gi"}, {"sizeLimit": "1024Mi"}, True),
    "other numbers are text": ({"value": "1"}, {"value": "1000m"}, False),
    "a blank label counts": ({"labels": {"a": "", "b": "c"}}, {"labels": {"b": "c"}}, False),
    "a null does not": ({"a": None}, {}, True),
    "a pod's restart policy has a default": ({"containers": [], "restartPolicy": "Always"}, {}, True),
    "a container's has none": ({"restartPolicy": "Always"}, {}, False),
    "a field reference's version has one": ({"fieldRef": {"apiVersion": "v1"}}, {}, True),
    "any other version has none": ({"ref": {"apiVersion": "v1"}}, {}, False),
    "a value that is not the default": ({"protocol": "UDP"}, {}, False),
    "an empty selector matches everything": ({"labelSelector": {}}, {}, False),
}


@pytest.mark.parametrize(("one", "other", "alike"), ALIKE.values(), ids=ALIKE)
def test_only_spellings_of_the_same_spec_share_a_fingerprint(one, other, alike):
    assert (fingerprint(one) == fingerprint(other)) is alike
