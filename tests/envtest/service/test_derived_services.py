"""What the real API server makes of the Services that derive from the head's."""

from rayreconcile.testing.waiting import eventually
from tests.support.live_cluster import LivePond
from tests.support.services import image


def test_a_pinned_load_balancer_passes_from_cluster_to_cluster(api, namespace, operator, dashboards, greeter):
    operator(env=dashboards.env)
    node_port = 30047  # The server draws from the top of its range, and leaves the bottom to those who ask.
    stated = {
        "loadBalancerIP": "192.0.2.7",
        "loadBalancerSourceRanges": ["10.0.0.0/8"],
        "loadBalancerClass": "example.com/private",
        "externalTrafficPolicy": "Local",
        "ports": [{"name": "dashboard", "port": 8265, "nodePort": node_port}],
    }
    head = {"serviceType": "LoadBalancer", "headService": {"spec": stated}}
    first = greeter.start(cluster={"head": head})
    greeter.edit(**image("two"))
    eventually(lambda: greeter.role("active") != first)
    second = greeter.settled()

    specs = {each["metadata"]["name"]: each["spec"] for each in api.list("Service", namespace)}
    assert specs["greeter-head-svc"]["ports"][0]["nodePort"] == node_port
    assert specs["greeter-head-svc"]["selector"]["ray.io/cluster"] == second
    assert [specs[f"{each}-head-svc"]["type"] for each in (first, second)] == ["ClusterIP"] * 2
    assert specs["greeter-serve-svc"]["loadBalancerClass"] == "example.com/private"


def test_a_load_balancer_that_is_no_longer_stated_is_narrowed_in_place(api, namespace, operator):
    def serve_spec():
        return api.get("Service", "pond-serve-svc", namespace)["spec"]

    operator()
    pond = LivePond(api, namespace)
    limits = {"loadBalancerSourceRanges": ["10.0.0.0/8"], "loadBalancerClass": "example.com/private"}
    head = {"serviceType": "LoadBalancer", "headService": {"spec": limits}}
    pond.start(metadata={"annotations": {"ray.io/enable-serve-service": "true"}}, head=head)
    before = serve_spec()
    assert limits.items() <= before.items()
    pond.patch({"spec": {"headGroupSpec": {"serviceType": "ClusterIP"}}})
    eventually(lambda: serve_spec()["type"] == "ClusterIP")
    assert serve_spec()["clusterIP"] == before["clusterIP"]
