"""Requests on their way out, and replies on their way in."""

import json

import pytest

from rayreconcile.actions import Create
from rayreconcile.runtime.cache.decoding import Decoder
from rayreconcile.runtime.cache.store import Unreadable
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.requests import path_of, request_for
from rayreconcile_api.kubernetes import Pod, Secret
from rayreconcile_api.meta import Ref

GOOD = {"metadata": {"name": "good", "resourceVersion": "1"}}
BAD = {"metadata": {"name": "bad", "resourceVersion": "2"}, "status": {"conditions": "hunter2"}}
EXPIRED = {
    "kind": "Status",
    "metadata": {},
    "status": "Failure",
    "code": 410,
    "reason": "Expired",
    "message": "old",
}


def encoded(**fields):
    return json.dumps(fields).encode()


def test_one_bad_item_spoils_no_page_and_its_content_is_not_quoted():
    decoder = Decoder(Pod)
    items, page = decoder.page(encoded(metadata={"resourceVersion": "3", "continue": "c"}, items=[GOOD, BAD]))
    good, bad = (decoder.object(body) for _, body in items)
    assert (type(good), type(bad), bad.name, page.continuation) == (Pod, Unreadable, "bad", "c")
    assert "status.conditions" in bad.error
    assert "hunter2" not in bad.error


def item(name, **fields):
    return {"metadata": {"name": name}, **fields}


def custom(name, **fields):
    return {"apiVersion": "v1", "kind": "Pod", **item(name, **fields)}


PAGES = {
    "none": [],
    "built in": [item("a"), item("b", spec={"list": [1]})],
    "custom": [custom("a"), custom("b")],
    "objects within an item": [item("a", spec={"claims": [item("x"), item("y")]}), item("b")],
    "a list within an item": [{"spec": {"items": [item("x"), item("y")]}, **item("a")}],
    "text that looks like items": [item("a", text='"items":[,{"metadata":{"name":"x"}}]'), item("b")],
    "items that begin differently": [item("a"), custom("b"), item("c")],
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("after", [{}, {"later": []}])
@pytest.mark.parametrize("items", PAGES.values(), ids=PAGES)
def test_a_page_is_cut_between_its_items(items, after, order):
    fields = [("metadata", {"resourceVersion": "3"}), ("items", items)][::order]
    found, page = Decoder(Pod).page(json.dumps(dict(fields) | after, separators=(",", ":")).encode())
    assert [(metadata.name, json.loads(body)) for metadata, body in found] == [
        (each["metadata"]["name"], each) for each in items
    ]
    assert page.resource_version == "3"


@pytest.mark.parametrize(
    "line",
    [
        b'{"type":"ADDED","object":%s}',
        b'{"type": "ADDED", "object": %s}',
        b'{"object":%s,"type":"ADDED"}',
        b'{"type":"ADDED","object":%s,"later":{}}',
    ],
)
def test_the_echo_of_a_reply_is_not_decoded_again(line):
    decoder = Decoder(Pod)
    reply = decoder.object(encoded(**GOOD) + b"\n")
    change, echo = decoder.event(line % encoded(**GOOD))
    assert (change, echo is reply) == ("ADDED", True)
    assert decoder.event(line % encoded(**BAD))[1].name == "bad"


@pytest.mark.parametrize(("line", "code"), [(encoded(type="ERROR", object=EXPIRED), 410), (b"<html>", None)])
def test_a_failure_inside_a_stream_is_raised_and_never_stored(line, code):
    with pytest.raises(ApiError) as caught:
        Decoder(Pod).event(line)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("code", "body", "header", "expected"),
    [
        (429, b"slow down", "3", (True, False, 3)),
        (502, b"<html>", "Wed, 21 Oct 2030 07:28:00 GMT", (True, False, None)),
        (403, encoded(kind="Status"), "", (False, False, None)),
        (
            403,
            encoded(kind="Status", details={"causes": [{"reason": "NamespaceTerminating"}]}),
            "",
            (False, True, None),
        ),
        (422, b"[]", "", (False, False, None)),
        (422, encoded(kind="Status", reason="Invalid", message="x is invalid"), "", (False, True, None)),
        (400, encoded(kind="Status", reason="BadRequest"), "", (False, True, None)),
        (
            400,
            encoded(kind="Status", message='admission webhook "w" denied the request'),
            "",
            (False, False, None),
        ),
        (
            422,
            encoded(kind="Status", reason="Invalid", message='admission webhook "w" denied'),
            "",
            (False, False, None),
        ),
        (
            422,
            encoded(kind="Status", reason="Invalid", message="ValidatingAdmissionPolicy 'p' denied"),
            "",
            (False, False, None),
        ),
    ],
)
def test_errors_are_classified(code, body, header, expected):
    error = ApiError.from_response(code, body, header)
    assert (error.transient, error.permanent, error.retry_after) == expected


def test_a_token_exists_only_in_the_request():
    action = Create(Secret.resource, {"metadata": {"name": "s", "namespace": "n"}}, random_keys=("token",))
    assert len({request_for(action).body["stringData"]["token"] for _ in range(2)}) == 2
    assert "stringData" not in action.manifest


def test_a_name_stays_one_part_of_the_path():
    assert path_of(Ref(Pod.resource, "n", "../a?b")) == "/api/v1/namespaces/n/pods/..%2Fa%3Fb"
