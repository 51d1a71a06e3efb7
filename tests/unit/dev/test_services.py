import pytest
from dns import message, rcode

from rayreconcile.dev.node.names import answer
from rayreconcile.dev.node.services import Services

READY = {"addresses": ["10.244.0.2"], "hostname": "a", "conditions": {"ready": True, "serving": True}}
STARTING = {"addresses": ["10.244.0.3"], "conditions": {"ready": False, "serving": False}}
DRAINING = {"addresses": ["10.244.0.4"], "conditions": {"ready": False, "serving": True}}


def services(cluster_ip, *endpoints):
    spec = {"clusterIP": cluster_ip, "ports": [{"name": "http", "port": 80, "protocol": "TCP"}]}
    endpoint_slice = {
        "metadata": {"namespace": "ns", "labels": {"kubernetes.io/service-name": "web"}},
        "ports": [{"name": "other", "port": 1}, {"name": "http", "port": 8000}],
        "endpoints": list(endpoints) or None,
    }
    return Services(
        {"1": {"metadata": {"name": "web", "namespace": "ns"}, "spec": spec}}, {"2": endpoint_slice}
    )


@pytest.mark.parametrize(
    ("cluster_ip", "name", "record", "code", "addresses"),
    [
        ("10.96.0.9", "Web.ns.svc.cluster.local", "A", rcode.NOERROR, ["10.96.0.9"]),
        ("10.96.0.9", "web.ns.svc.cluster.local", "AAAA", rcode.NOERROR, []),
        ("None", "web.ns.svc.cluster.local", "A", rcode.NOERROR, ["10.244.0.2"]),
        ("None", "a.web.ns.svc.cluster.local", "A", rcode.NOERROR, ["10.244.0.2"]),
        ("None", "b.web.ns.svc.cluster.local", "A", rcode.NXDOMAIN, []),
        ("None", "web.other.svc.cluster.local", "A", rcode.NXDOMAIN, []),
        ("None", "web.ns", "A", rcode.NXDOMAIN, []),
    ],
)
def test_names(cluster_ip, name, record, code, addresses):
    query = message.make_query(name, record).to_wire()
    reply = message.from_wire(answer(query, services(cluster_ip, READY, STARTING)))
    assert (reply.rcode(), [each.address for found in reply.answer for each in found]) == (code, addresses)


@pytest.mark.parametrize(
    ("endpoints", "backends"),
    [
        ((READY, STARTING, DRAINING), [("10.244.0.2", 8000)]),
        ((STARTING, DRAINING), [("10.244.0.4", 8000)]),
        ((), []),
    ],
)
def test_backends(endpoints, backends):
    assert services("10.96.0.9", *endpoints).backends(("10.96.0.9", 80)) == backends
