"""Incremental upgrades on Gateway API's real CRDs. The tests stand in for a gateway controller."""

from contextlib import ExitStack
from itertools import groupby

import pytest

from rayreconcile.testing.waiting import eventually
from tests.support.gateways import accepting_routes, watching
from tests.support.live_cluster import quiet
from tests.support.services import NEW_CONFIG, image, in_steps, shares


@pytest.fixture
def enter(neighbour_crds, namespace):
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def watch(api, namespace, enter):
    return lambda kind, hear: enter(watching(api, namespace, kind, hear))


@pytest.fixture
def accept_routes(api, namespace, enter):
    return lambda: enter(accepting_routes(api, namespace))


@pytest.fixture
def routes(watch):
    """`routes()` lists each set of weights that the route has had."""
    seen = []
    watch(
        "HTTPRoute",
        lambda route: seen.append([each["weight"] for each in route["spec"]["rules"][0]["backendRefs"]]),
    )
    return lambda: distinct(seen)


def distinct(values):
    return [value for value, _ in groupby(values)]


def sent(serve):
    return distinct(
        (body["applications"][0]["import_path"], body["target_capacity"]) for body in serve.received
    )


def test_an_upgrade_steps_capacity_and_weights(
    greeter, operator, dashboards, watch, accept_routes, routes, writes
):
    seen = []
    watch("RayService", lambda service: seen.append(shares(service.get("status", {}))))
    running = operator(env=dashboards.env)
    old = greeter.start(**in_steps(interval=1), rayClusterDeletionDelaySeconds=0)
    old_serve = greeter.serve(old)

    greeter.edit(**image("two"), serveConfigV2=NEW_CONFIG)
    greeter.expect("UpgradeInProgress", "True", saying="Gateway greeter-gateway is not Accepted")
    new = greeter.role("pending")
    assert greeter.cluster(new).get()["spec"]["workerGroupSpecs"][0]["replicas"] == 0
    accept_routes()
    eventually(lambda: (100, 50, 25) in seen)
    running.kill()
    running.start()

    assert greeter.settled() == new
    eventually(lambda: greeter.clusters() == [new] and greeter.selected("greeter-head-svc") == new)
    assert distinct(each for each in seen if None not in each) == [
        *[(100, 0, 0), (100, 50, 0), (100, 50, 25), (100, 50, 50)],
        *[(50, 50, 50), (50, 100, 50), (50, 100, 75), (50, 100, 100)],
    ]
    assert routes() == [[100], [100, 0], [75, 25], [50, 50], [25, 75], [0, 100], [100]]
    assert sent(old_serve) == [("hello:app", capacity) for capacity in (100, 50, 0)]
    assert sent(greeter.serve(new)) == [("hello:better", capacity) for capacity in (0, 50, 100)]
    assert {
        "CreatedGateway",
        "CreatedHTTPRoute",
        "UpdatedHTTPRoute",
        "UpdatedServeTargetCapacity",
    } < greeter.events()
    assert [each for each in quiet(writes) if each.code == 403] == []


def test_reverting_the_spec_rolls_back(api, namespace, greeter, operator, dashboards, accept_routes, routes):
    accept_routes()
    operator(env=dashboards.env)
    old = greeter.start(**in_steps(step=50, interval=1), rayClusterDeletionDelaySeconds=0)
    greeter.edit(**image("two"))
    greeter.expect("UpgradeInProgress", "True")
    new = greeter.serve(greeter.role("pending"))
    # The new cluster falls ill once it is asked for all of its capacity.
    greeter.head(greeter.role("pending")).override = lambda _: setattr(
        new, "status", "UNHEALTHY" if new.config and new.config["target_capacity"] == 100 else "RUNNING"
    )
    greeter.expect("UpgradeInProgress", "True", saying="UNHEALTHY")
    assert shares(greeter.status()) == (50, 100, 50)

    greeter.edit(**image("one"))
    assert greeter.settled() == old
    eventually(lambda: greeter.clusters() == [old])
    assert routes() == [[100], [100, 0], [50, 50], [100, 0], [100]]
    assert [capacity for _, capacity in sent(greeter.serve(old))] == [100, 50, 100]
    assert [capacity for _, capacity in sent(new)] == [0, 50, 100, 50, 0]

    greeter.edit(upgradeStrategy=None)
    eventually(lambda: greeter.selected() == old)
    eventually(lambda: api.list("Gateway", namespace) == api.list("HTTPRoute", namespace) == [])


def test_a_gateway_of_another_namespace_is_used_and_never_written(
    api, namespace, greeter, operator, dashboards, enter, accept_routes, routes, control_plane
):
    edge = f"{namespace}-edge"
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": edge}})
    accept_routes()
    operator(env=dashboards.env)
    old = greeter.start(**in_steps(surge=100, step=100, interval=1), rayClusterDeletionDelaySeconds=0)

    def parents():
        return api.get("HTTPRoute", "greeter-httproute", namespace)["spec"]["parentRefs"]

    own = eventually(lambda: api.list("HTTPRoute", namespace) and parents())
    named = {"name": "front", "namespace": edge, "sectionName": "web", "port": 8080}
    greeter.edit(upgradeStrategy={"clusterUpgradeOptions": {"gatewayClassName": None, "gatewayRef": named}})
    greeter.expect("SpecApplied", "False", saying=f"Gateway {edge}/front of gatewayRef: it does not exist")
    eventually(lambda: "FailedToGetGateway" in greeter.events())
    assert (parents(), len(api.list("Gateway", namespace))) == (own, 1)

    enter(accepting_routes(api, edge))
    listener = {
        "name": "web",
        "protocol": "HTTP",
        "port": 8080,
        "allowedRoutes": {"namespaces": {"from": "All"}},
    }
    kind = {"apiVersion": "gateway.networking.k8s.io/v1", "kind": "Gateway"}
    spec = {"gatewayClassName": "any", "listeners": [listener]}
    api.create(kind | {"metadata": {"name": "front"}, "spec": spec}, edge)
    eventually(lambda: parents() == [own[0] | named] and api.list("Gateway", namespace) == [])

    greeter.edit(**image("two"))
    eventually(lambda: old not in greeter.clusters() and routes() == [[100], [100, 0], [0, 100], [100]])
    greeter.edit(suspend=True)
    greeter.expect("Suspended", "True")
    assert (api.list("HTTPRoute", namespace), len(api.list("Gateway", edge))) == ([], 1)
    assert control_plane.audit.writes(edge) == []
