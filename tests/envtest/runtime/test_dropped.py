"""The cache drops other people's Services and keeps their names, so an absent one costs no request."""

import pytest

from rayreconcile.testing.waiting import eventually

NAME = "pond-head-svc"
FOREIGN = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": NAME}, "spec": {"clusterIP": "None"}}


@pytest.fixture
def start(operator, proxy):
    def start():
        operator(f"--kubeconfig={proxy.kubeconfig}")
        eventually(lambda: proxy.watching("services"))

    return start


def test_a_service_that_nobody_has_is_created_without_asking(start, proxy, pond):
    start()
    pond.start()
    assert (len(proxy.requests("GET", NAME)), len(proxy.requests("POST", "services"))) == (0, 1)


@pytest.mark.parametrize("learnt_from", ["the list", "the watch", "a refused create"])
def test_somebody_elses_service_is_found(api, namespace, start, proxy, pond, learnt_from):
    if learnt_from != "the list":
        start()
    if learnt_from == "a refused create":
        proxy.mute("services")
    foreign = api.create(FOREIGN, namespace)
    if learnt_from == "the list":
        start()
    if learnt_from == "the watch":
        eventually(lambda: NAME.encode() in proxy.relayed["services"])
    pond.start()
    assert pond.get()["status"]["head"]["serviceName"] == NAME
    assert api.get("Service", NAME, namespace) == foreign
    assert len(proxy.requests("POST", "services")) == (learnt_from == "a refused create")


@pytest.mark.parametrize("learnt_from", ["the watch", "a new list"])
def test_the_name_of_a_deleted_service_is_forgotten(api, namespace, start, proxy, pond, learnt_from):
    api.create(FOREIGN, namespace)
    start()
    if learnt_from == "a new list":
        proxy.mute("services")
    api.delete("Service", NAME, namespace)
    if learnt_from == "a new list":
        proxy.fail("WATCH", "services", "expired")
        proxy.cut("services")
        eventually(lambda: len(proxy.requests("GET", "services")) == 2 and proxy.watching("services"))
    else:
        eventually(lambda: b"DELETED" in proxy.relayed["services"])
    pond.start()
    assert not proxy.requests("GET", NAME)
