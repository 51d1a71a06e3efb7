"""Answers the API server's AdmissionReviews, over TLS with a certificate that may be renewed."""

import json
import os
import ssl
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Histogram
from pydantic import ValidationError

from rayreconcile.runtime.computing import LARGE_INPUT, Computations
from rayreconcile.runtime.errors import FatalError
from rayreconcile_api.base import Json, Projection


@dataclass(frozen=True)
class Validation:
    refusals: tuple[tuple[str, str], ...] = ()
    """Each is a field's path and what is wrong with it."""
    warnings: tuple[str, ...] = ()


Validator = Callable[[Json, Json | None], Validation]
"""Takes the object that is to be stored, and the one that it would replace."""


@dataclass(frozen=True)
class Mutation:
    patch: tuple[Json, ...] = ()
    """The operations of a JSON patch."""
    refusal: str = ""


class _Kind(Projection):
    group: str
    kind: str


class Review(Projection):
    uid: str
    kind: _Kind
    name: str = ""
    namespace: str = ""
    dry_run: bool = False
    object: Json | None = None
    old_object: Json | None = None


class _Body(Projection):
    request: Review


Mutator = Callable[[Review], Awaitable[Mutation]]


def admission_routes(
    validators: Mapping[str, Validator], mutators: Mapping[str, Mutator], registry: CollectorRegistry
) -> list[web.RouteDef]:
    """Both are keyed by path."""
    series = "controller_runtime_webhook"
    total = Counter(f"{series}_requests_total", "Admission reviews.", ("webhook", "code"), registry=registry)
    latency = Histogram(f"{series}_latency_seconds", "Time in a review.", ("webhook",), registry=registry)

    computations = Computations()

    async def answer(path: str, body: bytes) -> web.Response:
        try:
            asked = _Body.model_validate_json(body).request
        except ValidationError:
            return web.Response(status=400, text="the body is not an AdmissionReview")
        if path in mutators:
            verdict = _mutated(await mutators[path](asked))
        else:
            validate = partial(_validated, asked, validators[path])
            verdict, _ = await computations.run(asked.namespace, validate, long=len(body) > LARGE_INPUT)
        response = {"uid": asked.uid, **verdict}
        return web.json_response(
            {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}
        )

    async def review(request: web.Request) -> web.Response:
        body = await request.read()
        with latency.labels(request.path).time():
            response = await answer(request.path, body)
        total.labels(request.path, response.status).inc()
        return response

    return [web.post(path, review) for path in (*validators, *mutators)]


def _mutated(mutation: Mutation) -> Json:
    if mutation.refusal:
        return {"allowed": False, "status": {"code": 403, "message": mutation.refusal}}
    patch = {"patchType": "JSONPatch", "patch": b64encode(json.dumps(mutation.patch).encode()).decode()}
    return {"allowed": True, **(patch if mutation.patch else {})}


def _validated(request: Review, validator: Validator) -> Json:
    validation = validator(request.object, request.old_object) if request.object else Validation()
    response: Json = {"allowed": not validation.refusals, "warnings": validation.warnings}
    if validation.refusals:
        response["status"] = _invalid(request, validation)
    return response


def _invalid(request: Review, validation: Validation) -> Json:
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
