"""Services, the Ingress, permissions and the claim."""

import pytest

from rayreconcile.actions import Delete
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Ingress, PersistentVolumeClaim, Role, RoleBinding, Secret, Service
from tests.support.clusters import (
    after,
    created,
    decide,
    group,
    head,
    patches,
    pod_changes,
    pond,
    stored,
    template,
    wakes,
    warnings,
)

SERVICE = head_service(pond(), DEFAULTS)


def ports(service):
    return {port["name"]: port["port"] for port in service["spec"]["ports"]}


def test_the_default_head_service_is_headless_with_rays_ports():
    assert SERVICE["spec"]["clusterIP"] == "None"
    assert list(ports(SERVICE)) == ["client", "dashboard", "gcs-server", "metrics", "serve"]
    assert "clusterIP" not in head_service(pond(), Settings(head_cluster_ip_service=True))["spec"]


def test_a_custom_head_service_repeats_no_port():
    own = [{"name": "dashboard", "port": 80}, {"name": "rpc", "port": 10001}]
    service = head_service(
        pond(head={"headService": {"metadata": {"name": "n"}, "spec": {"ports": own}}}), DEFAULTS
    )
    assert ports(service) == {
        "dashboard": 80,
        "rpc": 10001,
        "gcs-server": 6379,
        "metrics": 8080,
        "serve": 8000,
    }
    assert (service["metadata"]["name"], service["spec"].get("clusterIP")) == ("n", None)


def test_the_selector_matches_a_head_with_overridden_labels():
    cluster = pond(head={"labels": {"ray.io/identifier": "mine", "app.kubernetes.io/created-by": "me"}})
    assert head_service(cluster, DEFAULTS)["spec"]["selector"].items() <= head(cluster).labels.items()
    assert patches(decide(cluster, head(), services=(stored(Service, SERVICE),)), "Service") == []


def test_optional_services():
    cluster = pond(group(numOfHosts=2), metadata={"annotations": {"ray.io/enable-serve-service": "true"}})
    headless, serve = created(decide(cluster), "Service")
    assert (headless["metadata"]["name"], ports(serve)) == ("pond-headless", {"serve": 8000})


USUAL = SERVICE["spec"]["ports"]
MOVED = [USUAL[0] | {"port": 1}, *USUAL[1:]]
REPAIRS = {
    "a changed selector": ({"spec": {"selector": {"a": "b"}}}, True, ["/spec/selector"]),
    "a missing port": ({"spec": {"ports": USUAL[1:]}}, True, ["/spec/ports/-"]),
    "a moved port": ({"spec": {"ports": MOVED}}, False, ["/spec/ports/0"]),
    "but not under a running head": ({"spec": {"ports": MOVED}}, True, []),
    "additions stay": ({"spec": {"type": "NodePort", "ports": [*USUAL, {"name": "x", "port": 1}]}}, True, []),
    "as does another's Service": (
        {"metadata": {"ownerReferences": None}, "spec": {"ports": MOVED}},
        False,
        [],
    ),
}


@pytest.mark.parametrize(("changes", "running", "paths"), REPAIRS.values(), ids=REPAIRS)
def test_service_repairs(changes, running, paths):
    actions = decide(pond(), *[head()] * running, services=(stored(Service, SERVICE, **changes),))
    assert [operation["path"] for patch in patches(actions, "Service") for operation in patch] == paths
    assert created(actions, "Service") == []


def exposed(**annotations):
    return pond(head={"enableIngress": True}, metadata={"annotations": annotations})


def test_the_ingress_follows_the_cluster_and_keeps_others_annotations():
    [made] = created(decide(exposed(a="1", **{"kubernetes.io/ingress.class": "nginx"})), "Ingress")
    assert made["spec"]["ingressClassName"] == "nginx"
    live = merged(made, {"metadata": {"annotations": {"theirs": "x"}}})
    assert patches(decide(exposed(a="1"), ingress=stored(Ingress, live)), "Ingress") == []
    [patch] = patches(decide(exposed(b="2"), ingress=stored(Ingress, live)), "Ingress")
    updated = stored(Ingress, merged(live, patch))
    assert updated.annotations == {"theirs": "x", "b": "2", "rayreconcile/copied-annotations": "b"}
    assert patches(decide(exposed(b="2"), ingress=updated), "Ingress") == []


def test_blank_tls_fields_do_not_keep_an_ingress_changing():
    options = {"tls": [{"hosts": ["a"], "secretName": ""}]}
    cluster = pond(head={"enableIngress": True, "ingressOptions": options})
    [made] = created(decide(cluster), "Ingress")
    live = stored(Ingress, made, spec={"tls": [{"hosts": ["a"]}]})
    assert patches(decide(cluster, ingress=live), "Ingress") == []


def test_options_without_a_mode_give_a_secret_for_the_users_own_variables():
    token = {"name": "RAY_AUTH_TOKEN", "valueFrom": {"secretKeyRef": {"name": "pond", "key": "auth_token"}}}
    cluster = pond(head={"template": template(env=[token])}, authOptions={})
    assert [each["metadata"]["name"] for each in created(decide(cluster), "Secret")] == ["pond"]


def test_another_owners_ingress_is_left_alone():
    actions = decide(exposed(), ingress=stored(Ingress, {"metadata": {"name": "pond-head-ingress"}}))
    assert (warnings(actions), patches(actions, "Ingress")) == (["FailedToCreateIngress"], [])
    assert "+headgroup" in pod_changes(actions)


def test_openshift_gets_a_route():
    actions = decide(exposed(), settings=Settings(use_routes=True))
    [route] = created(actions, "Route")
    assert (route["spec"]["port"], created(actions, "Ingress")) == ({"targetPort": 8265}, [])


SCALED = pond(enableInTreeAutoscaling=True)


def test_the_autoscalers_role_gets_back_what_it_lost_and_keeps_what_it_gained():
    [role] = created(decide(SCALED), "Role")
    extra = {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["delete"]}
    assert patches(decide(SCALED, role=stored(Role, role)), "Role") == []
    altered = stored(Role, role, rules=[extra, *role["rules"][:2]])
    assert patches(decide(SCALED, role=altered), "Role") == [{"rules": [extra, *role["rules"]]}]


@pytest.mark.parametrize(("heads", "replaced"), [([], True), ([head(SCALED)], False)])
def test_the_binding_follows_the_account_of_the_next_head(heads, replaced):
    [binding] = created(decide(SCALED), "RoleBinding")
    actions = decide(SCALED, *heads, role_binding=stored(RoleBinding, binding, subjects=[{"name": "old"}]))
    assert any(isinstance(each, Delete) for each in actions) is replaced
    assert created(actions, "RoleBinding") == [binding] * replaced


def test_a_missing_account_holds_the_pods_and_says_so():
    cluster = pond(head={"template": template({"serviceAccountName": "mine"})}, enableInTreeAutoscaling=True)
    actions = decide(cluster)
    assert (pod_changes(actions), created(actions, "ServiceAccount")) == ([], [])
    assert (warnings(actions), wakes(actions)) == (["AutoscalerServiceAccountNotFound"], [2])
    assert "ServiceAccount mine" in after(cluster, actions).status.reason


def test_no_pod_starts_with_a_predecessors_token():
    former = pond(authOptions={"mode": "token"}, metadata={"uid": "former"})
    [secret] = created(decide(former), "Secret")
    assert pod_changes(decide(pond(authOptions={"mode": "token"}), auth_secret=stored(Secret, secret))) == []


def with_storage(existing=None, **storage):
    cluster = pond(gcsFaultToleranceOptions={"backend": "rocksdb", "storage": storage})
    settings = Settings(gates=FeatureGates(gcs_fault_tolerance_embedded_storage=True))
    return decide(cluster, settings=settings, gcs_claim=existing and stored(PersistentVolumeClaim, existing))


def test_the_claim_follows_its_deletion_policy():
    kind = "PersistentVolumeClaim"
    [owned], [retained] = created(with_storage(), kind), created(with_storage(deletionPolicy="Retain"), kind)
    assert patches(with_storage(owned), kind) == []
    assert patches(with_storage(owned, deletionPolicy="Retain"), kind) == [
        {"metadata": {"ownerReferences": []}}
    ]
    assert patches(with_storage(retained), kind) == [{"metadata": {"ownerReferences": [pond().as_owner()]}}]


def test_a_differing_or_missing_claim_is_reported_and_holds_nothing_up():
    [claim] = created(with_storage(), "PersistentVolumeClaim")
    assert warnings(with_storage(claim, size="1024Mi")) == []
    for actions in (with_storage(claim, size="2Gi"), with_storage(claimName="mine")):
        assert (warnings(actions), created(actions, "PersistentVolumeClaim")) == (["FailedToCreatePVC"], [])
        assert "+headgroup" in pod_changes(actions)
