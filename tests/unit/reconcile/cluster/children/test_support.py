"""Services, the Ingress, permissions and the claim."""

from functools import partial

import pytest

from rayreconcile.actions import Create, Delete, Patch
from rayreconcile.reconcile.cluster.children.auth import needs_own_secret
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import (
    Ingress,
    PersistentVolumeClaim,
    Role,
    RoleBinding,
    Route,
    Secret,
    Service,
    ServiceAccount,
)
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


def on_clusters(*verbs, **fields):
    return {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": list(verbs), **fields}


EVERY_CLUSTER = on_clusters("get", "patch")
INHERITED_RULES = {
    "of KubeRay v1.8.0": (on_clusters("get", "patch", "delete", resourceNames=["pond"]), []),
    "of v1.7.0, or an earlier release": (EVERY_CLUSTER, []),
    "for another cluster": (on_clusters("get", "patch", resourceNames=["lake"]), [EVERY_CLUSTER]),
    "without a verb": (on_clusters("get"), [EVERY_CLUSTER]),
}


@pytest.mark.parametrize(("rule", "added"), INHERITED_RULES.values(), ids=INHERITED_RULES)
def test_a_role_that_reaches_the_autoscalers_own_cluster_is_not_widened(rule, added):
    [role] = created(decide(SCALED), "Role")
    *on_pods, ours = role["rules"]
    actions = decide(SCALED, role=stored(Role, role, rules=[*on_pods, rule]))
    assert patches(actions, "Role") == ([{"rules": [*on_pods, rule, *added]}] if added else [])
    assert ours == EVERY_CLUSTER


def test_with_idle_termination_a_new_role_reaches_no_other_cluster():
    autoscaler = {"enableInTreeAutoscaling": True, "autoscalerOptions": {"version": "v2"}}
    cluster = pond(**autoscaler, rayVersion="2.60.0", idleTerminationOptions={"timeoutSeconds": 60})
    [role] = created(decide(cluster), "Role")
    assert role["rules"][2:] == [on_clusters("get", "patch", resourceNames=["pond"])]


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


def writes(actions, kind):
    effects = (each for each in actions if isinstance(each, Create | Patch | Delete))
    return [type(each).__name__ for each in effects if each.target.resource.kind == kind]


SERVE_SERVICE = {"annotations": {"ray.io/enable-serve-service": "true"}}
TYPES = {
    "the default is headless": ({}, DEFAULTS, ("ClusterIP", "None")),
    "unless the operator is told otherwise": (
        {},
        Settings(head_cluster_ip_service=True),
        ("ClusterIP", None),
    ),
    "a type that needs an address": ({"serviceType": "NodePort"}, DEFAULTS, ("NodePort", None)),
    "a custom one is not made headless": ({"headService": {}}, DEFAULTS, ("ClusterIP", None)),
    "and its own type wins": (
        {"serviceType": "NodePort", "headService": {"spec": {"type": "LoadBalancer"}}},
        DEFAULTS,
        ("LoadBalancer", None),
    ),
}


@pytest.mark.parametrize(("fields", "settings", "expected"), TYPES.values(), ids=TYPES)
def test_the_type_of_the_head_service(fields, settings, expected):
    spec = head_service(pond(head=fields), settings)["spec"]
    assert (spec["type"], spec.get("clusterIP")) == expected


@pytest.mark.parametrize(("stated", "expected"), [(None, "ClusterIP"), ("NodePort", "NodePort")])
def test_the_serve_service_has_the_heads_type(stated, expected):
    cluster = pond(head={"serviceType": stated} if stated else {}, metadata=SERVE_SERVICE)
    assert [each["spec"]["type"] for each in created(decide(cluster), "Service")] == [expected]


def test_there_is_no_serve_service_without_a_serve_port():
    cluster = pond(head={"template": template(ports=[{"containerPort": 1}])}, metadata=SERVE_SERVICE)
    assert created(decide(cluster), "Service") == []


def test_only_a_refused_head_service_stops_the_pods():
    actions = decide(pond(metadata=SERVE_SERVICE), services=())
    creates = (each for each in actions if isinstance(each, Create) and each.resource == Service.resource)
    assert {each.target.name: not each.lane for each in creates} == {
        "pond-head-svc": True,
        "pond-serve-svc": False,
    }


def test_a_udp_port_does_not_take_the_place_of_a_tcp_port():
    custom = {"spec": {"ports": [{"name": "udp", "port": 8265, "protocol": "UDP"}]}}
    assert ports(head_service(pond(head={"headService": custom}), DEFAULTS))["dashboard"] == 8265


def test_a_service_that_lost_every_port_gets_the_list_back():
    actions = decide(pond(), services=(stored(Service, SERVICE, spec={"ports": None}),))
    assert patches(actions, "Service") == [[{"op": "add", "path": "/spec/ports", "value": USUAL}]]


def test_ingress_options_shape_the_rule():
    options = {"host": "ray.example", "path": "/pond", "pathType": "Exact"}
    [ingress] = created(decide(pond(head={"enableIngress": True, "ingressOptions": options})), "Ingress")
    [rule] = ingress["spec"]["rules"]
    [path] = rule["http"]["paths"]
    assert {"host": rule["host"], "path": path["path"], "pathType": path["pathType"]} == options


EARLIER_POND = {"ownerReferences": [pond(metadata={"uid": "uid-former"}).as_owner()]}
UNOWNED = {"ownerReferences": None}
INGRESSES = {
    "a lost label is restored": ({"metadata": {"labels": {"ray.io/cluster": None}}}, ["Patch"]),
    "so are the rules": ({"spec": {"rules": []}}, ["Patch"]),
    "a deleted namesake's is waited out": ({"metadata": EARLIER_POND}, []),
}


@pytest.mark.parametrize(("changes", "expected"), INGRESSES.values(), ids=INGRESSES)
def test_an_existing_ingress(changes, expected):
    ingress = stored(Ingress, created(decide(exposed()), "Ingress")[0], **changes)
    actions = decide(exposed(), ingress=ingress)
    assert (writes(actions, "Ingress"), warnings(actions)) == (expected, [])


def test_a_route_is_made_once():
    on_openshift = partial(decide, exposed(), settings=Settings(use_routes=True))
    assert writes(on_openshift(route=stored(Route, created(on_openshift(), "Route")[0])), "Route") == []


PERMISSIONS = {
    "a missing account is made": (ServiceAccount, "service_account", None, ["Create"]),
    "once": (ServiceAccount, "service_account", {}, []),
    "an emptied Role is filled": (Role, "role", {"rules": None}, ["Patch"]),
    "but not another's": (Role, "role", {"rules": None, "metadata": UNOWNED}, []),
    "a right binding stays": (RoleBinding, "role_binding", {}, []),
    "so does another's": (RoleBinding, "role_binding", {"subjects": [], "metadata": UNOWNED}, []),
}


@pytest.mark.parametrize(("model", "field", "changes", "expected"), PERMISSIONS.values(), ids=PERMISSIONS)
def test_the_autoscalers_permissions(model, field, changes, expected):
    kind = model.resource.kind
    observed = {} if changes is None else {field: stored(model, created(decide(SCALED), kind)[0], **changes)}
    assert writes(decide(SCALED, **observed), kind) == expected


def test_a_named_account_is_awaited_only_for_a_new_head_with_an_autoscaler():
    named = partial(pond, head={"template": template({"serviceAccountName": "mine"})})
    assert pod_changes(decide(named())) == ["+headgroup", "+small", "+small"]
    assert pod_changes(decide(named(enableInTreeAutoscaling=True), head())) == ["+small", "+small"]


def test_disabled_or_kept_manual_authentication_needs_no_secret():
    assert not needs_own_secret(pond(authOptions={"mode": "token"}), "manual")
    assert not needs_own_secret(pond(authOptions={"mode": "disabled"}), "disabled")


STORAGE = {"size": "2Gi", "accessModes": ["ReadWriteMany"], "storageClassName": "fast"}


def test_the_claim_has_what_the_spec_states_or_the_defaults():
    [usual], [stated] = (created(with_storage(**each), "PersistentVolumeClaim") for each in ({}, STORAGE))
    assert usual["spec"] == {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    assert stated["spec"] == {
        "accessModes": ["ReadWriteMany"],
        "resources": {"requests": {"storage": "2Gi"}},
        "storageClassName": "fast",
    }


@pytest.mark.parametrize("field", STORAGE)
def test_each_difference_of_the_claim_is_warned_of(field):
    [claim] = created(with_storage(), "PersistentVolumeClaim")
    assert warnings(with_storage(claim, **{field: STORAGE[field]})) == ["FailedToCreatePVC"]


def test_the_users_claim_and_one_that_another_controls_are_not_touched():
    [claim] = created(with_storage(), "PersistentVolumeClaim")
    theirs = merged(
        claim, {"metadata": {"ownerReferences": [pond(metadata={"name": "b", "uid": "b"}).as_owner()]}}
    )
    for actions in (with_storage(claim, claimName="pond-gcs-pvc"), with_storage(theirs)):
        assert (writes(actions, "PersistentVolumeClaim"), warnings(actions)) == ([], [])
