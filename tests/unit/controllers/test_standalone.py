"""A caller with its own runtime: plain objects in, plain requests out."""

import copy
import json
import re
from datetime import UTC, datetime

import pytest

import rayreconcile as rr
from rayreconcile.testing import Simulator, ray_cluster, ray_cron_job, ray_job, ray_service, worker_group

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def everything(world):
    kinds = (rr.RayCluster, rr.Pod, rr.Service, rr.Job)
    return [world.manifest(each) for kind in kinds for each in world.all(kind)]


def effects(actions):
    return [each for each in actions if isinstance(each, rr.Effect)]


@pytest.fixture(scope="module")
def settled():
    world = Simulator()
    world.apply(ray_cluster("pond", worker_group(replicas=2), ray_version="2.52.0"))
    world.settle()
    return world.get(rr.RayCluster, "pond"), everything(world)


def typed_list(objects, kind):
    bare = [
        {key: each[key] for key in each.keys() - {"apiVersion", "kind"}}
        for each in objects
        if each["kind"] == kind
    ]
    return {"apiVersion": "v1", "kind": f"{kind}List", "metadata": {}, "items": bare}


FORMS = {
    "a list": lambda objects: objects,
    "a generator": iter,
    "kubectl's List": lambda objects: {"apiVersion": "v1", "kind": "List", "items": objects},
    "the server's lists": lambda objects: [typed_list(objects, "Pod"), typed_list(objects, "Service")],
    "nested": lambda objects: [objects[:2], (objects[2:], [])],
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_settled_cluster_is_seen_whole_in_every_form(settled, form):
    cluster, objects = settled
    observed = rr.observe(cluster, form(objects), now=NOW)
    assert (len(observed.pods), len(observed.services)) == (3, 1)
    assert effects(rr.reconcile_cluster(cluster, observed)) == []


def test_objects_of_other_namespaces_do_not_count(settled):
    cluster, objects = settled
    elsewhere = [each | {"metadata": each["metadata"] | {"namespace": "other"}} for each in objects]
    assert rr.observe(cluster, elsewhere).pods == ()


def test_the_same_seed_gives_the_same_actions_and_changes_no_argument(settled):
    cluster, objects = settled
    remaining = [each for each in objects if "worker" not in each["metadata"]["name"]]
    before = copy.deepcopy((cluster, remaining))
    one, again, other = (
        rr.reconcile_cluster(cluster, rr.observe(cluster, remaining, now=NOW, seed=seed))
        for seed in (1, 1, 2)
    )
    assert one == again != other
    assert (cluster, remaining) == before


@pytest.mark.parametrize(
    ("resource", "state"),
    [
        (ray_cluster("a"), rr.ClusterState),
        (ray_job("a"), rr.JobState),
        (ray_service("a"), rr.ServiceState),
        (ray_cron_job("a", "@hourly"), rr.CronJobState),
    ],
)
def test_each_kind_has_its_state(resource, state):
    assert isinstance(rr.observe(resource, []), state)


def test_a_token_is_drawn_for_the_request_and_is_in_no_action():
    cluster = ray_cluster("pond")
    actions = rr.reconcile_cluster(cluster, rr.observe(cluster, []))
    (secret,) = (each for each in effects(actions) if each.target.resource.kind == "Secret")
    one, other = (rr.to_request(secret, cluster) for _ in range(2))
    assert (one.method, one.path) == ("POST", "/api/v1/namespaces/default/secrets")
    assert one.body["stringData"]["auth_token"] != other.body["stringData"]["auth_token"]
    assert one.body["stringData"]["auth_token"] not in repr(actions)


def test_only_logs_and_timers_are_no_request():
    cluster = ray_cluster("pond")
    assert [rr.to_request(each, cluster) for each in (rr.Log("hello"), rr.WakeAt(NOW))] == [None, None]
    event = rr.to_request(rr.RecordEvent("Normal", "Greeted", "hello"), cluster)
    assert (event.body["regarding"]["name"], event.body["note"]) == ("pond", "hello")


@pytest.fixture(scope="module")
def running():
    world = Simulator()
    world.apply(ray_job("tally", submission_mode="HTTPMode", job_id="mine"))
    world.settle()
    job = world.get(rr.RayJob, "tally")
    return job, everything(world)


def decide(running, **given):
    job, objects = running
    return effects(rr.reconcile_job(job, rr.observe(job, objects, now=NOW, **given)))


def test_nothing_is_concluded_without_asking_ray(running):
    assert decide(running) == []


def test_rays_answer_ends_the_job(running):
    asked = []

    def ask(request):
        asked.append(request)
        return 200, json.dumps({"submission_id": "mine", "status": "SUCCEEDED"}).encode()

    (write,) = decide(running, ask_ray=ask)
    assert write.status["jobDeploymentStatus"] == "Complete"
    (request,) = asked
    assert re.fullmatch(r"http://[\w.-]+:8265/api/jobs/mine", request.url)
    assert request.path.endswith("/proxy/api/jobs/mine")
    assert (request.token.holder.name, request.token.key) == (
        running[0].status.ray_cluster_name,
        "auth_token",
    )


def test_a_failure_to_reach_ray_is_an_observation(running):
    def refuse(_):
        raise ConnectionRefusedError("nobody there")

    (write,) = decide(running, ask_ray=refuse)
    assert write.status["jobDeploymentStatus"] == "Running"
    assert "jobStatusCheckFailureStartTime" in write.status


def test_a_child_is_plain_json_under_the_names_of_the_api():
    main = rr.Container(name="main", env=(rr.EnvVar(name="A", value="b"),))
    pod = rr.create_child(ray_job("a"), rr.Pod, "b", spec={"containers": (main,)}).manifest
    assert pod["spec"] == {"containers": [{"name": "main", "env": [{"name": "A", "value": "b"}]}]}

    class Secret(rr.Object):
        resource = rr.Resource("v1", "Secret", "secrets")

    for spelling in ("string_data", "stringData"):
        secret = rr.create_child(ray_job("a"), Secret, "b", **{spelling: {"my_key": "c"}}).manifest
        assert secret["stringData"] == {"my_key": "c"}


def test_a_status_that_would_be_stored_the_same_is_not_written():
    job = rr.RayJob(metadata={"name": "a"}, status={"jobId": "b", "seen": ["c"]})
    assert rr.update_status(job, {"jobId": "b", "seen": ("c",), "message": None}) == []
    assert [each.status for each in rr.update_status(job, {"jobId": "d"})] == [{"jobId": "d"}]


def test_every_setting_can_be_given_with_public_names():
    settings = rr.Settings(
        head_sidecar_containers=(rr.Container(name="shipper", image="any"),),
        default_container_envs=(rr.EnvVar(name="A", value="b"),),
    )
    ray, sidecar = rr.head_pod(ray_cluster("a"), settings)["spec"]["containers"]
    assert ({"name": "A", "value": "b"} in ray["env"], sidecar["name"]) == (True, "shipper")


MISTAKES = {
    "JSON text": (lambda: rr.observe(ray_cluster("a"), "{}"), TypeError, "parse any JSON text"),
    "a list's bare items": (
        lambda: rr.observe(ray_cluster("a"), [{"metadata": {"name": "p"}}]),
        ValueError,
        "pass a whole list",
    ),
    "another kind": (lambda: rr.observe(rr.Pod(metadata={}), []), TypeError, "not Pod"),
    "a dict as the resource": (lambda: rr.observe({"kind": "RayJob"}, []), TypeError, "model_validate"),
    "a misspelt option": (lambda: rr.observe(ray_cluster("a"), [], sead=1), TypeError, "no argument sead"),
    "a time without a zone": (
        lambda: rr.observe(ray_cluster("a"), [], now=datetime(2030, 1, 1)),
        ValueError,
        "time zone",
    ),
    "a status that the model lacks": (
        lambda: rr.update_status(rr.Object(metadata={}), {}),
        TypeError,
        "declare a `status`",
    ),
    "children that are not owned": (lambda: rr.Children(now=NOW).of(rr.Pod), LookupError, "Pod is not among"),
    "no controller": (lambda: rr.run_controllers([]), ValueError, "no controller"),
}


@pytest.mark.parametrize(("mistake", "error", "message"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()
