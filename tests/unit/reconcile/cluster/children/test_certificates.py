from functools import partial

import pytest

from rayreconcile.actions import Create, Effect, Failure, Patch, RecordEvent
from rayreconcile.reconcile.cluster.children.redis_cleanup import cleanup_job
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.ownership import plain_owner
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile_api.security import Certificate, Issuer, TlsSecret
from tests.support import clusters
from tests.support.clusters import (
    READY,
    after,
    at,
    container,
    created,
    env,
    group,
    head,
    patches,
    pod_changes,
    pond,
    stored,
    template,
    wakes,
    warnings,
    worker,
)

SETTINGS = Settings(gates=FeatureGates(ray_cluster_mtls=True), cert_manager=True)
DAY = 86400
HEAD_CERT, WORKER_CERT, WORKER_SECRET = "ray-head-cert-pond", "ray-worker-cert-pond", "ray-worker-secret-pond"
secured = partial(pond, tlsOptions={"enabled": True})
CLUSTER = secured()


def decide(*pods, cluster=CLUSTER, **observed):
    return clusters.decide(cluster, *pods, settings=SETTINGS, **observed)


def ready(status="True", generation=1, *others):
    return {"conditions": [{"type": "Ready", "status": status, "observedGeneration": generation}, *others]}


def issued(changes=None):
    """All that cert-manager would have made, with changes by name. None leaves an object out."""
    changes, actions = changes or {}, decide()

    def kept(model, manifest):
        own = changes.get(manifest["metadata"]["name"], {})
        return None if own is None else stored(model, manifest, **own)

    objects = [kept(Issuer, each) for each in created(actions, "Issuer")]
    for manifest in created(actions, "Certificate"):
        manifest["metadata"]["generation"] = 1
        owners = [plain_owner(stored(Certificate, manifest))]
        secret = {"metadata": {"name": manifest["spec"]["secretName"], "ownerReferences": owners}}
        objects.append(kept(Certificate, manifest | {"status": ready() | {"notAfter": at(90 * DAY)}}))
        objects.append(
            kept(TlsSecret, secret | {"data": dict.fromkeys(("tls.crt", "tls.key", "ca.crt"), "eA==")})
        )
    return tuple(filter(None, objects))


def events(actions):
    return [each.reason for each in actions if isinstance(each, RecordEvent)]


def at_address(address, **status):
    return {"cluster": CLUSTER, "status": READY | {"podIP": address} | status}


def test_the_chain_of_trust_comes_first_and_in_order():
    actions = decide()
    assert [each.target.name for each in actions if isinstance(each, Create)] == [
        *(
            "ray-selfsigned-issuer-pond",
            "ray-ca-certificate-pond",
            "ray-ca-issuer-pond",
            HEAD_CERT,
            WORKER_CERT,
        )
    ]
    authority, of_head, of_workers = (each["spec"] for each in created(actions, "Certificate"))
    assert created(actions, "Issuer")[1]["spec"] == {"ca": {"secretName": "pond-ca-secret-uid-pond"}}
    assert (authority["secretName"], authority["isCA"]) == ("pond-ca-secret-uid-pond", True)
    assert of_head["dnsNames"] == ["localhost", "pond-head-svc.default.svc.cluster.local"]
    assert (of_workers["dnsNames"], of_workers["ipAddresses"]) == (["localhost"], ["127.0.0.1"])
    assert (of_workers["duration"], of_workers["renewBefore"]) == ("2160h0m0s", "360h0m0s")
    assert events(actions) == ["MTLSCertsNotReady"]
    assert HEAD_CERT in after(CLUSTER, actions).status.reason


def test_issued_certificates_let_pods_start_and_are_not_written_again():
    actions = decide(tls_objects=issued())
    assert pod_changes(actions) == ["+headgroup", "+small", "+small"]
    assert not [each for each in actions if isinstance(each, Effect) and each.lane == "tls"]
    assert events(actions) == ["MTLSPKIReady"]


EARLIER = {"apiVersion": "cert-manager.io/v1", "kind": "Certificate", "name": WORKER_CERT, "uid": "earlier"}
OBSTACLES = {
    "not ready": ({WORKER_CERT: {"status": ready("False")}}, False),
    "ready for an older spec": ({WORKER_CERT: {"metadata": {"generation": 2}}}, False),
    "about to be changed": ({HEAD_CERT: {"spec": {"dnsNames": ["old"]}}}, False),
    "expired": ({WORKER_CERT: {"status": {"notAfter": at(-1)}}}, True),
    "no Secret": ({WORKER_SECRET: None}, True),
    "a key is missing": ({WORKER_SECRET: {"data": {"ca.crt": None}}}, True),
    "a key is empty": ({WORKER_SECRET: {"data": {"tls.key": ""}}}, True),
    "the Secret of an earlier authority": (
        {WORKER_SECRET: {"metadata": {"ownerReferences": [EARLIER]}}},
        True,
    ),
    "another's Issuer": ({"ray-ca-issuer-pond": {"metadata": {"ownerReferences": [EARLIER]}}}, True),
}


@pytest.mark.parametrize(("changes", "stops_scaling"), OBSTACLES.values(), ids=OBSTACLES)
def test_a_reissue_holds_back_a_new_head_but_no_scale_up(changes, stops_scaling):
    first = decide(tls_objects=issued(changes))
    assert (pod_changes(first), patches(first, "Secret")) == ([], [])
    assert after(CLUSTER, first).status.reason
    later = decide(head(CLUSTER), tls_objects=issued(changes))
    assert pod_changes(later) == ([] if stops_scaling else ["+small"] * 2)


def test_a_secret_is_looked_for_again():
    assert min(wakes(decide(tls_objects=issued({WORKER_SECRET: None})))) == 5


def test_certificates_list_the_addresses_of_running_pods():
    pods = [
        head(**at_address("10.0.0.1")),
        worker("b", 1, **at_address("10.0.0.3")),
        worker("a", 0, **at_address("10.0.0.2", phase="Pending")),
        worker("failed", 2, **at_address("10.0.0.4", phase="Failed")),
        worker("leaving", 3, ends_in=9, **at_address("10.0.0.5")),
        worker("unplaced", 4, CLUSTER),
    ]
    actions = decide(*pods, tls_objects=issued())
    assert [each["spec"]["ipAddresses"] for each in patches(actions, "Certificate")] == [
        ["10.0.0.1", "127.0.0.1"],
        ["10.0.0.2", "10.0.0.3", "127.0.0.1"],
    ]
    assert "MTLSCertificatesUpdated" in events(actions)


@pytest.mark.parametrize(("began", "updates"), [(-3, 0), (-10, 1)])
def test_an_issuance_under_way_gets_a_moment_to_finish(began, updates):
    issuing = {"type": "Issuing", "status": "True", "lastTransitionTime": at(began)}
    objects = issued({HEAD_CERT: {"status": ready("False", 1, issuing)}})
    actions = decide(head(**at_address("10.0.0.1")), tls_objects=objects)
    assert (len(patches(actions, "Certificate")), 7 in wakes(actions)) == (updates, not updates)


def test_labels_are_restored_on_leaves_only():
    stripped = {"metadata": {"labels": None}}
    actions = decide(tls_objects=issued({HEAD_CERT: stripped, "ray-ca-certificate-pond": stripped}))
    (patch,) = patches(actions, "Certificate")
    assert patch["metadata"]["labels"]["app.kubernetes.io/component"] == "head-certificate"


def test_a_secret_goes_with_its_certificate():
    objects = issued({WORKER_SECRET: {"metadata": {"ownerReferences": None}}})
    (patch,) = patches(decide(tls_objects=objects), "Secret")
    assert patch == {"metadata": {"ownerReferences": [EARLIER | {"uid": f"uid-{WORKER_CERT}"}]}}


def test_no_secret_value_is_kept():
    secret = TlsSecret.model_validate_json('{"metadata": {}, "data": {"tls.key": "c2VjcmV0"}}')
    assert secret.data == {"tls.key": True}


@pytest.mark.parametrize(("left", "warned"), [(DAY + 60, False), (DAY, True)])
def test_a_certificate_that_was_not_renewed_is_announced(left, warned):
    actions = decide(tls_objects=issued({HEAD_CERT: {"status": {"notAfter": at(left)}}}))
    assert (warnings(actions), 60 in wakes(actions)) == (["MTLSCertificateExpiringSoon"] * warned, not warned)


@pytest.mark.parametrize(("age", "warned"), [(75 * DAY - 60, False), (75 * DAY, True)])
def test_a_pod_that_renewal_has_not_reached_is_announced_and_kept(age, warned):
    actions = decide(
        head(CLUSTER, age=age), worker("a", 0, CLUSTER), worker("b", 1, CLUSTER), tls_objects=issued()
    )
    assert (warnings(actions), 60 in wakes(actions)) == (["MTLSCertificateExpiringSoon"] * warned, not warned)
    assert not pod_changes(actions)


def test_a_refused_request_is_reported():
    create = next(each for each in decide() if isinstance(each, Create))
    actions = decide(failures=(Failure(create, "the webhook is down", 500),))
    assert warnings(actions) == ["MTLSFailedToReconcile"]
    assert "the webhook is down" in after(CLUSTER, actions).status.reason


def test_turning_tls_off_says_how_to_remove_what_is_left():
    assert events(decide(cluster=pond(), tls_objects=issued())) == ["MTLSCertificatesUnused"]
    assert events(decide(cluster=pond())) == []


def test_the_containers_that_talk_to_ray_get_the_certificate():
    own = template({"initContainers": [{"name": "fetch"}]}, securityContext={"runAsUser": 7})
    cluster = secured(group(template=own), enableInTreeAutoscaling=True)
    pods = {"head": head_pod(cluster), "worker": worker_pod(cluster, cluster.spec.worker_group_specs[0])}
    mounted = {"name": "ray-tls", "mountPath": "/etc/ray/tls", "readOnly": True}
    for (role, pod), helper in zip(pods.items(), ("autoscaler", "wait-gcs-ready"), strict=True):
        assert {"name": "ray-tls", "secret": {"secretName": f"ray-{role}-secret-pond"}} in pod["spec"][
            "volumes"
        ]
        for name in ("ray", helper):
            assert {"RAY_USE_TLS": "1", "RAY_TLS_CA_CERT": "/etc/ray/tls/ca.crt"}.items() <= env(
                pod, name
            ).items()
            assert container(pod, name)["volumeMounts"].count(mounted) == 1
    waiter, fetch, _ = pods["worker"]["spec"]["initContainers"]
    assert (waiter["name"], waiter["volumeMounts"]) == ("wait-for-tls-ip-san", [mounted])
    assert (waiter["image"], waiter["securityContext"]) == ("ray:one", {"runAsUser": 7})
    assert "volumeMounts" not in fetch


def test_the_clean_up_pod_does_not_wait_for_an_address():
    cluster = secured(gcsFaultToleranceOptions={"redisAddress": "redis:6379"})
    assert "initContainers" not in cleanup_job(cluster, SETTINGS)["spec"]["template"]["spec"]


UNUSABLE = {
    "no verdict yet": {"conditions": []},
    "a verdict on no generation": ready(generation=None),
    "it ends this very second": {"notAfter": at(0)},
}


@pytest.mark.parametrize("status", UNUSABLE.values(), ids=UNUSABLE)
def test_no_head_starts_on_a_certificate_that_may_be_unusable(status):
    assert pod_changes(decide(tls_objects=issued({WORKER_CERT: {"status": status}}))) == []


def test_an_issuance_that_has_failed_delays_no_edit():
    failed = {"type": "Issuing", "status": "False", "lastTransitionTime": at(-1)}
    objects = issued({HEAD_CERT: {"status": ready("True", 1, failed)}})
    assert patches(decide(head(**at_address("10.0.0.1")), tls_objects=objects), "Certificate")


def test_a_secret_with_an_owner_of_another_kind_is_used():
    changes = {WORKER_SECRET: {"metadata": {"ownerReferences": [EARLIER | {"kind": "Backup"}]}}}
    assert "+headgroup" in pod_changes(decide(tls_objects=issued(changes)))


def test_a_refused_update_holds_no_pod_back_and_other_failures_are_not_blamed_on_tls():
    of_tls, other = (Failure(Patch(CLUSTER.ref, {}, lane=lane), "no") for lane in (Lane.TLS, ""))
    assert "+headgroup" in pod_changes(decide(tls_objects=issued(), failures=(of_tls,)))
    assert warnings(decide(tls_objects=issued(), failures=(other,))) == []
