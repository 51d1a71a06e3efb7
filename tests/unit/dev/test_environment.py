import pytest

from rayreconcile.dev.node.environment import declared_environment, expand, image_environment
from rayreconcile.dev.node.references import ConfigError

POD = {"metadata": {"name": "p", "labels": {"ray.io/group": "gpu"}}, "status": {"podIP": "10.244.0.2"}}
STORED = {("ConfigMap", "c"): {"data": {"A": "plain"}}, ("Secret", "s"): {"data": {"k": "aHVzaA=="}}}


def value_from(source):
    container = {"env": [{"name": "X", "valueFrom": source}], "resources": {"limits": {"cpu": "1500m"}}}
    return declared_environment(POD, container, lambda *key: STORED.get(key)).get("X")


@pytest.mark.parametrize(
    ("text", "expanded"),
    [("$(A)-$(A)", "1-1"), ("$(B)", "$(B)"), ("$$(A)", "$(A)"), ("${A} $A $(", "${A} $A $(")],
)
def test_expansion(text, expanded):
    assert expand(text, {"A": "1"}) == expanded


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ({"fieldRef": {"fieldPath": "metadata.labels['ray.io/group']"}}, "gpu"),
        ({"fieldRef": {"fieldPath": "metadata.annotations['absent']"}}, ""),
        ({"fieldRef": {"fieldPath": "status.podIPs"}}, "10.244.0.2"),
        ({"resourceFieldRef": {"resource": "limits.cpu", "divisor": "0"}}, "2"),
        ({"resourceFieldRef": {"resource": "limits.cpu", "divisor": "1m"}}, "1500"),
        ({"secretKeyRef": {"name": "s", "key": "k"}}, "hush"),
        ({"configMapKeyRef": {"name": "absent", "key": "k", "optional": True}}, None),
    ],
)
def test_references(source, value):
    assert value_from(source) == value


def test_a_missing_key_is_named():
    with pytest.raises(ConfigError, match="Secret s has no key other"):
        value_from({"secretKeyRef": {"name": "s", "key": "other"}})


def test_variables_see_earlier_ones_and_whole_sources():
    container = {
        "envFrom": [{"prefix": "C_", "configMapRef": {"name": "c"}}],
        "env": [{"name": "B", "value": "$(C_A) $(D)"}, {"name": "D"}],
    }
    variables = declared_environment(POD, container, lambda *key: STORED.get(key))
    assert variables == {"C_A": "plain", "B": "plain $(D)", "D": ""}


@pytest.mark.parametrize(("limit", "mebibytes"), [("100Mi", 80), ("1000Mi", 300), ("1Ti", 2048)])
def test_the_object_store_follows_the_memory_limit(limit, mebibytes):
    variables = image_environment({"resources": {"limits": {"memory": limit}}})
    assert variables["RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES"] == str(mebibytes << 20)
