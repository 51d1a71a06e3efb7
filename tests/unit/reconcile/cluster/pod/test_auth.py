import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod.auth import auth_mode
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from tests.support.clusters import (
    after,
    container,
    created,
    decide,
    env,
    head,
    patches,
    pond,
    template,
    warnings,
    worker,
)

NEW = {"rayVersion": "2.61.0"}


def with_variable(name, value, **spec):
    return pond(head={"template": template(env=[{"name": name, "value": value}])}, **spec)


def outcome(cluster, *pods, settings=DEFAULTS):
    """The mode, what a new worker is told, and whether a Secret is made."""
    actions = decide(cluster, *pods, settings=settings)
    told = env(created(actions, "Pod")[-1]).get("RAY_AUTH_MODE")
    return auth_mode(after(cluster, actions)), told, bool(created(actions, "Secret"))


TOKEN, NOTHING = ("token", "token", True), ("none", None, False)
NEW_CLUSTERS = {
    "an older Ray": (pond(rayVersion="2.60.1"), NOTHING),
    "no version": (pond(rayVersion=None), NOTHING),
    "a Ray that demands a token": (pond(**NEW), TOKEN),
    "with a suffix": (pond(rayVersion="v3.0.0.dev0"), TOKEN),
    "asked for": (pond(authOptions={"mode": "token"}), TOKEN),
    "empty options mean token": (pond(authOptions={}), TOKEN),
    "where Ray knows tokens": (pond(authOptions={}, rayVersion="2.46.0"), NOTHING),
    "the user's Secret": (pond(authOptions={"mode": "token", "secretName": "s"}), ("token", "token", False)),
    "disabled": (pond(authOptions={"mode": "disabled"}, **NEW), ("disabled", "disabled", False)),
    "of unknown version": (
        pond(authOptions={"mode": "disabled"}, rayVersion=None),
        ("disabled", "disabled", False),
    ),
    "where it is off anyway": (pond(authOptions={"mode": "disabled"}), ("disabled", None, False)),
    "by the head's variable": (
        with_variable("RAY_AUTH_MODE", "disabled", **NEW),
        ("disabled", "disabled", False),
    ),
    "the user's own token": (with_variable("RAY_AUTH_TOKEN", "t", **NEW), ("manual", None, False)),
}


@pytest.mark.parametrize(("cluster", "expected"), NEW_CLUSTERS.values(), ids=NEW_CLUSTERS)
def test_a_new_cluster(cluster, expected):
    assert outcome(cluster) == expected


UNSTAMPED = {keys.AUTH_MODE: None, keys.REVISION: None}


def kuberays(cluster=None):
    return head(cluster, annotations=UNSTAMPED | {keys.OPERATOR_VERSION: "v1.8.0"})


SWITCHED_OFF = with_variable("RAY_AUTH_MODE", "disabled")
KUBERAYS, WITH_TOKEN, DISABLED = kuberays(), kuberays(pond(**NEW)), kuberays(SWITCHED_OFF)
OFF = ("disabled", "disabled", False)
RUNNING_CLUSTERS = {
    "a newer rayVersion switches nothing on": (pond(**NEW), [head()], ("none", "disabled", False)),
    "not even while the head is replaced": (pond(**NEW), [worker("a")], ("none", "disabled", False)),
    "an older one switches nothing off": (pond(), [head(pond(**NEW))], TOKEN),
    "a stated mode waits for a new head": (pond(authOptions={"mode": "token"}), [head()], NOTHING),
    "and then applies": (pond(authOptions={"mode": "token"}), [worker("a")], TOKEN),
    "KubeRay's token": (pond(authOptions={"mode": "token"}), [WITH_TOKEN], TOKEN),
    "that the manifest no longer asks for": (pond(), [WITH_TOKEN], TOKEN),
    "or has since disabled": (pond(authOptions={"mode": "disabled"}), [WITH_TOKEN], TOKEN),
    "a token that was asked for too late": (pond(authOptions={"mode": "token"}), [KUBERAYS], NOTHING),
    "a token that a webhook gave": (
        pond(**NEW),
        [kuberays(with_variable("RAY_AUTH_MODE", "token"))],
        ("manual", None, False),
    ),
    "KubeRay has switched it off": (pond(**NEW), [DISABLED], OFF),
    "also under empty options": (pond(authOptions={}, **NEW), [DISABLED], OFF),
    "and beside a token that is not used": (with_variable("RAY_AUTH_TOKEN", "t", **NEW), [DISABLED], OFF),
    "its workers tell while the head is replaced": (
        pond(**NEW),
        [worker("a", cluster=pond(authOptions={"mode": "disabled"}, **NEW), annotations=UNSTAMPED)],
        OFF,
    ),
    "KubeRay's empty options": (pond(authOptions={}), [KUBERAYS], NOTHING),
    "KubeRay's new Ray has its own means": (pond(**NEW), [KUBERAYS], ("manual", None, False)),
    "KubeRay's head outranks what we noted before it": (
        pond(authOptions={"mode": "token"}, metadata={"annotations": {keys.AUTH_MODE: "manual"}}),
        [WITH_TOKEN],
        TOKEN,
    ),
    "envFrom is never overridden": (
        pond(head={"template": template(envFrom=[{"secretRef": {"name": "s"}}])}, **NEW),
        [head()],
        NOTHING,
    ),
}


@pytest.mark.parametrize(("cluster", "pods", "expected"), RUNNING_CLUSTERS.values(), ids=RUNNING_CLUSTERS)
def test_a_running_cluster(cluster, pods, expected):
    assert outcome(cluster, *pods) == expected


OPEN_BY_DEFAULT = {
    "a manifest that says nothing": (pond(**NEW), [], OFF),
    "one without a version": (pond(rayVersion=None), [], OFF),
    "options without a mode": (pond(authOptions={}, **NEW), [], OFF),
    "a stated mode": (pond(authOptions={"mode": "token"}), [], TOKEN),
    "a head with a token": (pond(**NEW), [head(pond(**NEW))], TOKEN),
}


@pytest.mark.parametrize(("cluster", "pods", "expected"), OPEN_BY_DEFAULT.values(), ids=OPEN_BY_DEFAULT)
def test_the_default_decides_only_where_nothing_else_does(cluster, pods, expected):
    assert outcome(cluster, *pods, settings=Settings(default_auth_mode="disabled")) == expected


def test_the_cache_keeps_no_token_and_no_other_variable():
    variables = [{"name": name, "value": "hunter2"} for name in ("RAY_AUTH_TOKEN", "PASSWORD")]
    assert "hunter2" not in repr(head(pond(head={"template": template(env=variables)})))


def test_the_mode_is_recorded_before_any_pod():
    first, *_ = decide(pond(**NEW))
    assert (first.changes, first.lane) == ({"metadata": {"annotations": {keys.AUTH_MODE: "token"}}}, "")


def test_kuberays_head_is_stamped_with_its_mode_so_that_it_keeps_it():
    (stamp,) = patches(decide(pond(), KUBERAYS), "Pod")
    assert outcome(pond(authOptions={"mode": "token"}), head(**stamp["metadata"])) == NOTHING
    assert stamp["metadata"]["annotations"][keys.AUTH_MODE] == "none"


def test_an_edit_that_must_wait_is_reported():
    assert warnings(decide(pond(authOptions={"mode": "token"}), head())) == ["AuthenticationUnchanged"]


def test_every_container_that_talks_to_ray_gets_the_token():
    cluster = pond(enableInTreeAutoscaling=True, **NEW)
    pods = head_pod(cluster), worker_pod(cluster, cluster.spec.worker_group_specs[0])
    for pod, name in zip(pods * 2, ["ray", "ray", "autoscaler", "wait-gcs-ready"], strict=True):
        assert env(pod, name)["RAY_AUTH_TOKEN"] == {"secretKeyRef": {"name": "pond", "key": "auth_token"}}


def test_kubernetes_tokens_are_projected():
    pod = head_pod(pond(authOptions={"mode": "token", "enableK8sTokenAuth": True}, **NEW))
    assert "RAY_AUTH_TOKEN" not in env(pod)
    assert container(pod)["volumeMounts"][0]["mountPath"] == "/var/run/secrets/ray.io/serviceaccount"


STATED = {
    "the options": (pond(authOptions={"mode": "disabled"}, **NEW), "disabled"),
    "the head's own mode": (with_variable("RAY_AUTH_MODE", "token"), "manual"),
    "options without a mode yield to it": (
        with_variable("RAY_AUTH_MODE", "disabled", authOptions={}),
        "disabled",
    ),
}


@pytest.mark.parametrize(("cluster", "mode"), STATED.values(), ids=STATED)
def test_a_stated_mode_is_in_force_before_it_is_recorded(cluster, mode):
    assert auth_mode(cluster) == mode


NOTED_OPEN = {"metadata": {"annotations": {keys.AUTH_MODE: "none"}}, **NEW}
PROVISIONED = {"conditions": [{"type": "RayClusterProvisioned", "status": "True"}]}
KEPT = {
    "a provisioned cluster keeps its mode without any pod": (
        pond(status=PROVISIONED, **NOTED_OPEN),
        [],
        "none",
    ),
    "one that starts afresh does not": (pond(**NOTED_OPEN), [], "token"),
    "the note speaks for a pod without one": (
        pond(**NOTED_OPEN),
        [worker("a", annotations={keys.AUTH_MODE: None})],
        "none",
    ),
}


@pytest.mark.parametrize(("cluster", "pods", "mode"), KEPT.values(), ids=KEPT)
def test_when_the_noted_mode_counts(cluster, pods, mode):
    assert auth_mode(after(cluster, decide(cluster, *pods))) == mode


def test_pods_read_the_named_secret():
    pod = head_pod(pond(authOptions={"mode": "token", "secretName": "mine"}))
    assert env(pod)["RAY_AUTH_TOKEN"] == {"secretKeyRef": {"name": "mine", "key": "auth_token"}}


KUBERNETES_TOKENS = {"mode": "token", "enableK8sTokenAuth": True}


def test_kubernetes_tokens_wait_for_the_mode_that_they_belong_to():
    assert "RAY_ENABLE_K8S_TOKEN_AUTH" not in env(head_pod(pond(authOptions=KUBERNETES_TOKENS, **NOTED_OPEN)))


def test_a_token_that_the_user_mounts_elsewhere_is_not_mounted_twice():
    own = {"template": template(volumeMounts=[{"name": "ray-token", "mountPath": "/mine"}])}
    mounts = container(head_pod(pond(head=own, authOptions=KUBERNETES_TOKENS)))["volumeMounts"]
    assert [each["mountPath"] for each in mounts if each["name"] == "ray-token"] == ["/mine"]
