"""The values that came with KubeRay v1.8.0, and the choice of authentication."""

import pytest

from rayreconcile.cli.startup import interpret
from rayreconcile.operator.options import NodeEventFilter
from tests.support.chart import HelmError, container, only, render

VALUES = {
    "defaultAuthMode": "disabled",
    "collectorImage": "own/collector:2",
    "nodeEventForwarder": {"enabled": True, "reasons": ["XidError", "KernelOops"]},
    "featureGates": [{"name": "RayNodeEventForwarder", "enabled": True}],
}


@pytest.mark.parametrize("in_file", [False, True], ids=["flags", "file"])
def test_they_reach_the_operator(in_file, tmp_path):
    objects = render(VALUES | {"configuration": {"enabled": in_file, "allowedNodeLabels": ["a.io/rack"]}})
    if in_file:
        (tmp_path / "config.yaml").write_text(only(objects, "ConfigMap")["data"]["config.yaml"])
    arguments = [each.replace("/etc/kuberay", str(tmp_path)) for each in container(objects)["args"]]
    startup = interpret(arguments, {})
    settings = startup.options.settings
    assert (settings.default_auth_mode, settings.collector_image) == ("disabled", "own/collector:2")
    assert settings.allowed_node_labels == (("a.io/rack",) if in_file else ())
    assert startup.options.node_events == NodeEventFilter(
        reasons=("XidError", "KernelOops"), types=("Warning",)
    )
    assert [note.message for note in startup.notes if "Ignoring" in note.message] == []


def test_the_values_of_an_older_release_lack_them():
    assert (
        render(dict.fromkeys(("defaultAuthMode", "collectorImage", "nodeEventForwarder", "webhooks")))
        == render()
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"defaultAuthMode": "none"}, "must be token or disabled"),
        ({"singleNamespaceInstall": True, "webhooks": {"enabled": True}}, "webhooks.enabled cannot"),
        (
            {"singleNamespaceInstall": True, "nodeEventForwarder": {"enabled": True}},
            "Forwarder.enabled cannot",
        ),
    ],
)
def test_what_cannot_work_is_not_rendered(values, message):
    with pytest.raises(HelmError, match=message):
        render(values)
