"""What the chart adds for the webhooks, for node labels and for node events."""

import pytest

from tests.support.chart import CONFIG, container, documents, only, render

WEBHOOKS, FORWARDER = {"webhooks": {"enabled": True}}, {"nodeEventForwarder": {"enabled": True}}


def gates(enabled):
    names = ("NodeLabelDelivery", "RayNodeEventForwarder")
    return {"featureGates": [{"name": name, "enabled": enabled} for name in names]}


@pytest.mark.parametrize(
    ("values", "on"),
    [
        (gates(True) | WEBHOOKS | FORWARDER, True),
        (gates(False) | WEBHOOKS | FORWARDER, False),
        (gates(True), False),
    ],
)
def test_a_feature_has_its_rights_only_with_both_its_gate_and_its_value(values, on):
    objects = render(values)
    granted = [
        (each["metadata"].get("namespace"), rule["resources"], rule["verbs"])
        for each in objects
        if each["kind"].endswith("Role") and each["metadata"]["name"].startswith("kuberay")
        for rule in each["rules"]
        if "" in rule["apiGroups"] and {"nodes", "events"} & set(rule["resources"])
    ]
    events = [(namespace, ["events"], ["get", "list", "watch"]) for namespace in ("default", "kube-system")]
    assert sorted(granted, key=str) == ([*events, (None, ["nodes"], ["get"])] if on else [])
    assert ("MutatingWebhookConfiguration" in [each["kind"] for each in objects]) is on


def test_the_parts_of_the_webhooks_name_each_other():
    own = [{"name": "ENABLE_WEBHOOKS", "value": "false"}, {"name": "OWN", "value": "1"}]
    objects = render(gates(True) | WEBHOOKS | {"env": own})
    certificate, deployment = only(objects, "Certificate"), only(objects, "Deployment")["spec"]
    (service,) = (each for each in objects if each["metadata"]["name"] == "kuberay-operator-webhook")
    assert certificate["spec"]["issuerRef"]["name"] == only(objects, "Issuer")["metadata"]["name"]
    for kind in ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"):
        authority = only(objects, kind)["metadata"]["annotations"]["cert-manager.io/inject-ca-from"]
        assert authority == f"ray-system/{certificate['metadata']['name']}"
        for hook in only(objects, kind)["webhooks"]:
            host = "{name}.{namespace}.svc".format(**hook["clientConfig"]["service"])
            assert host == "kuberay-operator-webhook.ray-system.svc"
            assert host in certificate["spec"]["dnsNames"]

    manager, (volume,) = container(objects), deployment["template"]["spec"]["volumes"]
    ports = {each["name"]: each["containerPort"] for each in manager["ports"]}
    assert ports[service["spec"]["ports"][0]["targetPort"]] == 9443
    assert volume["secret"]["secretName"] == certificate["spec"]["secretName"]
    mounts = {each["name"]: each["mountPath"] for each in manager["volumeMounts"]}
    assert mounts == {volume["name"]: "/tmp/k8s-webhook-server/serving-certs"}
    assert manager["env"] == [{"name": "ENABLE_WEBHOOKS", "value": "true"}, own[1]]
    assert deployment["strategy"]["type"] == "RollingUpdate"


@pytest.mark.parametrize("kind", ["ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"])
def test_the_webhooks_are_those_of_the_overlay(kind):
    def hooks(configuration):
        return [
            each | {"clientConfig": each["clientConfig"]["service"]["path"]}
            for each in configuration["webhooks"]
        ]

    overlay = [each for file in (CONFIG / "webhook").iterdir() for each in documents(file.read_text())]
    assert hooks(only(render(gates(True) | WEBHOOKS), kind)) == hooks(only(overlay, kind))
