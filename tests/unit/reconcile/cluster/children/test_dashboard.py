"""Where a cluster's dashboard is found, and the token that it asks for."""

import pytest

from rayreconcile.reconcile.cluster.children.auth import token_source
from rayreconcile.reconcile.cluster.children.services import dashboard_endpoint, head_service
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile_api.kubernetes import Service
from tests.support.clusters import head, pond, stored, template

TOKEN_MODE = {"name": "RAY_AUTH_MODE", "value": "token"}
WRITTEN = {"name": "RAY_AUTH_TOKEN", "value": "sesame"}
REFERRED = {"name": "RAY_AUTH_TOKEN", "valueFrom": {"secretKeyRef": {"name": "mine", "key": "word"}}}
FROM_MAP = {"name": "RAY_AUTH_TOKEN", "valueFrom": {"configMapKeyRef": {"name": "mine", "key": "word"}}}
IMPORTS = [{"secretRef": {"name": "first"}}, {"secretRef": {"name": "last"}}]


def head_with(*variables, pod=None, spec=None, **container):
    return pond(head={"template": template(pod, env=list(variables), **container)}, **spec or {})


def in_file(path, mount=None, **secret):
    volumes = [
        {"name": "scratch", "emptyDir": {}},
        {"name": "other", "secret": {"secretName": "other"}},
        {"name": "token", "secret": {"secretName": "mine", **secret}},
    ]
    mounts = [
        {"name": "scratch", "mountPath": "/run"},
        {"name": "other", "mountPath": "/other"},
        {"name": "token", "mountPath": "/run/token"} | (mount or {}),
    ]
    variable = {"name": "RAY_AUTH_TOKEN_PATH", "value": path}
    return head_with(TOKEN_MODE, variable, pod={"volumes": volumes}, volumeMounts=mounts)


ASKED = {"authOptions": {"mode": "token"}}
SOURCES = {
    "an open cluster has none": (pond(), None),
    "a disabled one sends none that it has": (
        head_with(REFERRED, spec={"authOptions": {"mode": "disabled"}}),
        None,
    ),
    "the operator's own Secret": (pond(**ASKED), ("Secret", "pond", "auth_token")),
    "a named Secret": (
        pond(authOptions={"mode": "token", "secretName": "named"}),
        ("Secret", "named", "auth_token"),
    ),
    "the user's mode wins over the options": (
        head_with(TOKEN_MODE | {"value": "Disabled"}, spec=ASKED),
        None,
    ),
    "and so does the user's token": (head_with(REFERRED, spec=ASKED), ("Secret", "mine", "word")),
    "a token that is written out is read from the head": (
        head_with(TOKEN_MODE, WRITTEN),
        ("Pod", "head", "RAY_AUTH_TOKEN"),
    ),
    "one in a ConfigMap cannot be read": (head_with(TOKEN_MODE, FROM_MAP), None),
    "a mounted Secret": (in_file("/run/token/word"), ("Secret", "mine", "word")),
    "a key under another file name": (
        in_file("/run/token/file", items=[{"key": "word", "path": "file"}]),
        ("Secret", "mine", "word"),
    ),
    "a key that is mounted alone": (in_file("/run/token", {"subPath": "word"}), ("Secret", "mine", "word")),
    "a file in the image cannot be read": (in_file("/etc/token"), None),
    "the last imported Secret": (
        head_with(TOKEN_MODE, envFrom=IMPORTS),
        ("Secret", "last", "RAY_AUTH_TOKEN"),
    ),
    "imports that cannot define it are passed over": (
        head_with(
            TOKEN_MODE,
            envFrom=[IMPORTS[0] | {"prefix": "RAY_"}, IMPORTS[1] | {"prefix": "APP_"}, {"configMapRef": {}}],
        ),
        ("Secret", "first", "AUTH_TOKEN"),
    ),
    "a mode without any source": (head_with(TOKEN_MODE), None),
    "imports count only beside a mode": (head_with({"name": "RAY_AUTH_OTHER"}, envFrom=IMPORTS), None),
}


@pytest.mark.parametrize(("cluster", "expected"), SOURCES.values(), ids=SOURCES)
def test_the_token_is_read_from_where_the_head_gets_it(cluster, expected):
    source = token_source(cluster, head(cluster), DEFAULTS)
    assert (source and (source.holder.resource.kind, source.holder.name, source.key)) == expected


def test_a_token_that_is_written_out_needs_a_head():
    assert token_source(head_with(TOKEN_MODE, WRITTEN), None, DEFAULTS) is None


def service_with(name, number):
    return stored(Service, head_service(pond(), DEFAULTS), spec={"ports": [{"name": name, "port": number}]})


ADDRESSES = {
    "the Service's port counts": (
        service_with("dashboard", 80),
        "pond-head-svc.default.svc.cluster.local:80",
    ),
    "without the Service, the spec's": (None, "pond-head-svc.default.svc.cluster.local:8265"),
    "no port has the name": (service_with("web", 8265), None),
}


@pytest.mark.parametrize(("service", "address"), ADDRESSES.values(), ids=ADDRESSES)
def test_the_address(service, address):
    endpoint = dashboard_endpoint(pond(), service, None, DEFAULTS)
    assert (endpoint and endpoint.address) == address


def test_a_new_head_is_another_dashboard():
    assert dashboard_endpoint(pond(), None, head(), DEFAULTS).instance == "uid-head"
