"""Serve configs, and the head's place in the serve Service."""

import hashlib
import json
from copy import deepcopy

import pytest

from rayreconcile.actions import Command
from rayreconcile.endpoints import Endpoint, Reply
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.service.queries import ProxyQuery, ServeQuery, proxy_query
from tests.support.clusters import head, pond, template
from tests.support.serve import Serve
from tests.support.service_world import World, sent, serving
from tests.support.services import CONFIG, DUPLICATES, NEW_CONFIG, image, in_steps

ANYWHERE = Endpoint("head:8265", "/proxy")
any_ray = pytest.mark.parametrize("echoes", [True, False], ids=["new Ray", "old Ray"])


def serving_on(echoes, **fields):
    world = World(**fields)
    world.new_serve = lambda: Serve(echoes=echoes)
    return world.run()


def label(world):
    return world.head(world.active or world.pending)["metadata"]["labels"]["ray.io/serve"]


def test_the_text_is_read_as_kubernetes_would_and_unknown_keys_pass():
    world = serving(
        serveConfigV2=f"{CONFIG}future: {{1: 2030-01-01}}\ntarget_capacity: 40\nconfig_id: mine\n"
    )
    assert world.serve(world.active).received == [
        {
            "applications": [{"name": "hello", "import_path": "hello:app"}],
            "future": {"1": "2030-01-01"},
            "target_capacity": 40,
            "config_id": "mine",
        }
    ]


@pytest.mark.parametrize("saved", ["\ufeff" + CONFIG, CONFIG.replace("\n", "\r\n"), f"---\n{CONFIG}\n\n"])
def test_however_the_text_was_saved_it_means_the_same(saved):
    world = serving(serveConfigV2=saved)
    assert sent(world.serve(world.active)) == [("hello:app", None)]


@any_ray
def test_each_edit_is_sent_once_even_a_comment_and_a_restart_sends_nothing(echoes):
    world = serving_on(echoes).edit(serveConfigV2=f"{CONFIG}# try again\n").run()
    world.restart()
    assert len(world.run(3600).serve(world.active).received) == 2
    assert world.events.count("UpdatedServeApplications") == 2


@any_ray
def test_a_head_that_restarts_in_its_pod_gets_the_config_again(echoes):
    world = serving_on(echoes).run(60)
    world.serve(world.active).config = None
    assert len(world.run().serve(world.active).received) == 2


@pytest.mark.parametrize(("echoes", "name"), [(True, "hello"), (False, "other")])
def test_a_config_deployed_behind_our_back_is_replaced(echoes, name):
    world = serving_on(echoes)
    world.serve(world.active).put({"applications": [{"name": name, "import_path": "stray:app"}]})
    assert sent(world.run(10).serve(world.active))[1:] == [("stray:app", None), ("hello:app", None)]


def test_a_ray_that_accepts_and_forgets_is_not_flooded():
    world = World()
    world.after_effect = lambda: [setattr(each, "config", None) for each in world.serves.values()]
    assert len(world.run(35).serve(world.pending).received) == 4


BAD = {
    "not YAML": ("applications: [", "InvalidServeConfig", "line"),
    "empty": ("", "InvalidServeConfig", "empty"),
    "a list": ("- name: hello", "InvalidServeConfig", "mapping"),
    "rejected": (DUPLICATES, "ServeConfigRejected", "multiple configs"),
    "without applications": ("applications: 7", "ServeConfigRejected", "validation error"),
}


@pytest.mark.parametrize(("text", "reason", "cause"), BAD.values(), ids=BAD)
def test_a_bad_config_is_named_while_the_old_one_serves(text, reason, cause):
    world = serving().edit(serveConfigV2=text).run(3600)
    assert len(world.serve(world.active).received) == 1 + (reason == "ServeConfigRejected")
    for _ in range(2):
        assert (world.says("ServeConfigApplied"), world.status["serviceStatus"]) == (
            f"False/{reason}",
            "Running",
        )
        assert cause in world.condition("ServeConfigApplied")["message"]
        assert world.serve(world.active).config["applications"][0]["import_path"] == "hello:app"
        world.restart()
        world.lose_head(world.active)
        world.run()
    assert world.edit(serveConfigV2=NEW_CONFIG).run().says("ServeConfigApplied") == "True/Applied"


@pytest.mark.parametrize(("text", "reason", "cause"), BAD.values(), ids=BAD)
def test_a_bad_first_config_is_what_the_service_waits_for(text, reason, cause):
    world = World(serveConfigV2=text).run(3600)
    assert (world.says("ServeConfigApplied"), world.active) == (f"False/{reason}", None)
    assert cause in world.condition("Ready")["message"]


def test_code_that_cannot_be_deployed_is_named_by_the_end_of_its_traceback():
    world = serving().edit(serveConfigV2=NEW_CONFIG).run()
    serve = world.serve(world.active)
    serve.status, serve.message = "DEPLOY_FAILED", "." * 10_000 + "No module named 'hello'"
    assert (world.run().says("ServeConfigApplied"), len(serve.received)) == ("False/DeployFailed", 2)
    assert world.condition("ServeConfigApplied")["message"].endswith("No module named 'hello'")


def test_when_ray_rejects_the_old_config_too_neither_is_repeated():
    world = serving().edit(serveConfigV2=DUPLICATES).run()
    world.lose_head(world.active)
    world.new_serve = lambda: type("Strict", (Serve,), {"put": lambda *_: (400, "1 validation error")})()
    world.applied.clear()
    assert sum(isinstance(each, Command) for each in world.run(3600).applied) == 2


def test_an_empty_list_of_applications_is_sent_once():
    world = World(serveConfigV2="applications: []").run(3600)
    assert len(world.serve(world.pending).received) == 1
    assert "has no applications" in world.condition("Ready")["message"]


def test_a_failed_request_is_reported_and_repeated():
    world = serving().edit(serveConfigV2=NEW_CONFIG)
    world.refuses = lambda effect: isinstance(effect, Command)
    assert world.run().says("ServeConfigApplied") == "False/SendFailed"
    assert "FailedToUpdateServeApplications" in world.events
    world.refuses = lambda _: False
    assert world.run().says("ServeConfigApplied") == "True/Applied"


def test_a_failing_dashboard_is_reported_and_leaves_no_stale_health():
    world = serving()
    world.silent.add(world.active)
    assert world.run().says("ServeConfigApplied") == "False/DashboardUnreachable"
    assert world.status["serviceStatus"] == "Running"
    assert "applicationStatuses" not in world.status["activeServiceStatus"]


def test_a_config_too_large_for_a_note_still_serves():
    noise = "".join(hashlib.sha256(bytes(size)).hexdigest() for size in range(3000))
    world = serving(serveConfigV2=f"{CONFIG}# {noise}\n", **in_steps())
    assert len(world.service["metadata"]["annotations"][keys.SERVE_CONFIG]) < 200
    world.restart()
    assert world.run().applied == []


@pytest.mark.parametrize("note", ["", "[]", '{"digest":"a","capacity":null,"echo":null,"text":"bm8="}'])
def test_a_damaged_note_costs_one_more_request(note):
    world = serving()
    note = f'{{"{world.active}":{note}}}'
    world.change("RayService", "greeter", {"metadata": {"annotations": {keys.SERVE_CONFIG: note}}})
    world.restart()
    assert sent(world.run().serve(world.active)) == [("hello:app", None)] * 2


def notes(world):
    return json.loads(world.service["metadata"]["annotations"][keys.SERVE_CONFIG])


def note_as_release_0_1_did(world):
    on_cluster = {keys.SERVE_CONFIG: json.dumps(notes(world)[world.active])}
    world.change("RayCluster", world.active, {"metadata": {"annotations": on_cluster}})
    world.change("RayService", "greeter", {"metadata": {"annotations": {keys.SERVE_CONFIG: None}}})


@any_ray
@pytest.mark.parametrize("older", [False, True], ids=["noted on the service", "noted on the cluster"])
def test_an_edit_of_the_config_leaves_the_cluster_as_it_is_and_is_sent_once(echoes, older):
    world = serving_on(echoes)
    if older:
        note_as_release_0_1_did(world)
    before = deepcopy(world.clusters)
    for edit in ({}, {"serveConfigV2": NEW_CONFIG}, {}):
        world.restart()
        world.edit(**edit).run(60)
    assert world.clusters == before
    assert len(sent(world.serve(world.active))) == 2


def test_the_note_on_a_cluster_gives_its_restarted_head_the_old_config():
    world = serving()
    note_as_release_0_1_did(world)
    world.starts_heads = False
    world.edit(serveConfigV2=NEW_CONFIG, **image("two")).run()
    world.headless, world.starts_heads = {world.pending}, True
    world.lose_head(world.active)
    world.restart()
    assert sent(world.run().serve(world.active)) == [("hello:app", None)]


def test_the_note_of_a_replaced_cluster_is_dropped():
    world = serving()
    old = world.active
    assert list(notes(world.edit(**image("two")).run())) == [world.active] != [old]


def test_health_is_copied_with_the_end_of_a_long_message():
    world = serving(serveConfigV2="applications: [{import_path: 'a:b', deployments: [{name: One}]}]")
    serve = world.serve(world.active)
    serve.status, serve.message = "UNHEALTHY", "." * 100_000 + "the point"
    application = world.run().status["activeServiceStatus"]["applicationStatuses"]["default"]
    assert (application["status"], application["message"][-9:]) == ("UNHEALTHY", "the point")
    assert application["serveDeploymentStatuses"] == {"One": {"status": "HEALTHY"}}
    assert len(json.dumps(world.status)) < 10_000


def test_replies_are_read():
    reply = Reply(200, b'{"applications": {"": {"status": "RUNNING", "route_prefix": "/"}}}')
    assert list(ServeQuery(ANYWHERE).read(reply).applications) == ["default"]
    with pytest.raises(ValueError, match="HTTP 501: install"):
        ServeQuery(ANYWHERE).read(Reply(501, b"install ray[serve]"))
    replies = (Reply(200, b"success"), Reply(503, b"This node is being drained."))
    assert [ProxyQuery(ANYWHERE).read(each) for each in replies] == [True, False]
    with pytest.raises(ValueError, match="HTTP 503"):
        ProxyQuery(ANYWHERE).read(Reply(503, b"upstream connect error"))
    with pytest.raises(ValueError, match="not an answer of Serve"):
        ServeQuery(ANYWHERE).read(Reply(200, b'{"login": "required"}'))
    with pytest.raises(ValueError, match="HTTP 503"):
        ProxyQuery(ANYWHERE).read(Reply(503, b'{"kind":"Status","message":"error trying to reach service"}'))


@pytest.mark.parametrize(
    ("address", "expected"), [("192.0.2.1", "192.0.2.1:9000"), ("2001:db8::1", "[2001:db8::1]:9000")]
)
def test_the_probe_goes_to_the_heads_serve_port(address, expected):
    cluster = pond(head={"template": template(ports=[{"name": "serve", "containerPort": 9000}])})
    endpoint = proxy_query(cluster, head(cluster, status={"podIP": address})).endpoint
    assert (endpoint.address, endpoint.proxy_path) == (
        expected,
        "/api/v1/namespaces/default/pods/head:9000/proxy",
    )


def test_the_head_leaves_only_after_ten_seconds_of_silence():
    world = serving()
    for _ in range(3):
        world.silent_proxies = {world.active}
        assert label(world.run(9)) == "true"
        world.silent_proxies = set()
        world.run(1)
    world.silent_proxies = {world.active}
    assert label(world.run(10)) == "false"
    world.silent_proxies = set()
    assert label(world.run()) == "true"


def test_a_head_whose_proxy_says_no_leaves_at_once():
    world = serving()
    world.silent.add(world.active)
    world.serve(world.active).config = None
    assert label(world.run()) == "false"


def test_an_excluded_head_leaves():
    assert label(serving().edit(excludeHeadPodFromServeSvc=True).run()) == "false"
