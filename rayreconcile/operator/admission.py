"""Answers the API server's AdmissionReviews, over TLS with a certificate that may be renewed."""

import os
import ssl
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Histogram
from pydantic import ValidationError

from rayreconcile.runtime.errors import FatalError
from rayreconcile_api.base import Json, Projection


@dataclass(frozen=True)
class Validation:
    refusals: tuple[tuple[str, str], ...] = ()
    """Each is a field's path and what is wrong with it."""
    warnings: tuple[str, ...] = ()


Validator = Callable[[Json, Json | None], Validation]
"""Takes the object that is to be stored, and the one that it would replace."""


class _Kind(Projection):
    group: str
    kind: str


class _Request(Projection):
    uid: str
    kind: _Kind
    name: str = ""
    object: Json | None = None
    old_object: Json | None = None


class _Review(Projection):
    request: _Request


def admission_routes(validators: Mapping[str, Validator], registry: CollectorRegistry) -> list[web.RouteDef]:
    """`validators` are keyed by path."""
    series = "controller_runtime_webhook"
    total = Counter(f"{series}_requests_total", "Admission reviews.", ("webhook", "code"), registry=registry)
    latency = Histogram(f"{series}_latency_seconds", "Time in a review.", ("webhook",), registry=registry)

    async def review(request: web.Request) -> web.Response:
        body = await request.read()
        with latency.labels(request.path).time():
            response = _answer(body, validators[request.path])
        total.labels(request.path, response.status).inc()
        return response

    return [web.post(path, review) for path in validators]


def _answer(body: bytes, validator: Validator) -> web.Response:
    try:
        request = _Review.model_validate_json(body).request
    except ValidationError:
        return web.Response(status=400, text="the body is not an AdmissionReview")
    validation = validator(request.object, request.old_object) if request.object else Validation()
    response: Json = {"uid": request.uid, "allowed": not validation.refusals, "warnings": validation.warnings}
    if validation.refusals:
        response["status"] = _invalid(request, validation)
    return web.json_response(
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}
    )


def _invalid(request: _Request, validation: Validation) -> Json:
    kind, faults = request.kind, "; ".join(fault for _, fault in validation.refusals)
    causes = [
        {"reason": "FieldValueInvalid", "field": at, "message": fault} for at, fault in validation.refusals
    ]
    return {
        "code": 422,
        "reason": "Invalid",
        "message": f'{kind.kind}.{kind.group} "{request.name}" is invalid: {faults}',
        "details": {"group": kind.group, "kind": kind.kind, "name": request.name, "causes": causes},
    }


def serving_tls() -> ssl.SSLContext:
    """Reads the certificate anew for each connection. The API server keeps those open."""
    # Not tempfile's folder, which must be writable.
    folder = Path(os.environ.get("TMPDIR") or "/tmp", "k8s-webhook-server", "serving-certs")
    try:
        first = latest = _load(folder)
    except OSError as error:
        raise FatalError(f"the webhooks need tls.crt and tls.key in {folder}: {error}") from error

    def use_latest(connection: ssl.SSLObject, *_: object) -> None:
        nonlocal latest
        with suppress(OSError):  # In the middle of a renewal the two files may not match.
            latest = _load(folder)
        connection.context = latest

    first.sni_callback = use_latest
    return first


def _load(folder: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "tls.crt", folder / "tls.key")
    return context
