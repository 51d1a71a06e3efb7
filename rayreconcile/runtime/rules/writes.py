"""Carries out one write to Kubernetes, and shows its result in the cache at once."""

import json
import random
from collections.abc import Callable
from dataclasses import replace

import anyio

from rayreconcile.actions import Create, Delete, Failure, Patch
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import JSON_PATCH, Request, Write, merged, request_for, without_secrets
from rayreconcile.runtime.rules.sequencing import Applied, Outcome
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object, Ref

ATTEMPTS = 4
FIRST_PAUSE_SECONDS = 0.2
LONGEST_PAUSE_SECONDS = 10

Wanted = Callable[[], bool]


async def send_patiently(client: Client, request: Request, wanted: Wanted = lambda: True) -> bytes:
    """Repeating is safe: every create has a name, and every other write a UID or a version."""
    for failures in range(ATTEMPTS - 1):
        try:
            return await client.send(request)
        except ApiError as error:
            if not error.transient:
                raise
            pause = (error.retry_after or 0) + random.uniform(0, FIRST_PAUSE_SECONDS * 2**failures)
            await anyio.sleep(min(pause, LONGEST_PAUSE_SECONDS))
            if not wanted():
                raise
            client.telemetry.requests.retried(request, error.code)
    return await client.send(request)


async def write(cache: Cache, action: Write, owner_stands: Wanted = lambda: True) -> Outcome:
    """Nothing is created for an owner that has been deleted since the decision."""
    request = request_for(action)
    try:
        match action:
            case Create():
                return await _create(cache, action, request, owner_stands) if owner_stands() else "stale"
            case Delete():
                return await _delete(cache, action, request)
            case Patch(target) if not target.resource.patchable:
                return await _replace(cache, target, request)
            case _:
                return _applied(cache, action.target, await send_patiently(cache.client, request))
    except ApiError as error:
        if not isinstance(action, Create) and _guard_failed(error, request):
            return "stale"
        return Failure(action, without_secrets(str(error), request), error.code, error.permanent)


def _guard_failed(error: ApiError, request: Request) -> bool:
    failed_test = request.content_type == JSON_PATCH and not error.causes
    return error.code in (404, 409) or (error.code == 422 and (failed_test or "metadata.uid" in error.fields))


def uncertain(failure: Failure) -> bool:
    """Whether a create may have happened although it seemed to fail."""
    return isinstance(failure.action, Create) and (failure.code is None or failure.code >= 500)


async def refresh(cache: Cache, target: Ref) -> Object | None:
    body = await cache.client.read(target)
    return None if body is None else cache.written(target, body)


async def _create(cache: Cache, action: Create, request: Request, wanted: Wanted) -> Outcome:
    try:
        return _applied(cache, action.target, await send_patiently(cache.client, request, wanted))
    except ApiError as error:
        # A quota is checked before the name, so our own first attempt can also show up as a 403.
        if error.reason != "AlreadyExists" and error.code != 403:
            raise
        existing = await refresh(cache, action.target) if error.code == 409 else await _peek(cache, action)
        if existing and _same_owner(existing, action) and not existing.terminating:
            return Applied(existing.metadata.resource_version)
        if error.code == 409 and (existing is None or existing.terminating):
            return "stale"
        raise


async def _peek(cache: Cache, action: Create) -> Object | None:
    try:
        return await refresh(cache, action.target)
    except ApiError:  # The refusal of the create says more than this one.
        return None


def _same_owner(existing: Object, action: Create) -> bool:
    owners = {owner["uid"] for owner in action.manifest["metadata"].get("ownerReferences", ())}
    return any(owner.uid in owners for owner in existing.metadata.owner_references)


async def _delete(cache: Cache, action: Delete, request: Request) -> Outcome:
    try:
        reply = await send_patiently(cache.client, request)
        if action.target.resource == Pod.resource:  # The reply tells when its grace period ends.
            cache.written(action.target, reply)
    except ApiError as error:
        if error.code not in (404, 409):  # Gone, or replaced by another of the same name.
            raise
    cache.deleted(action.target)
    return Applied()


async def _replace(cache: Cache, target: Ref, patch: Request) -> Outcome:
    """Merges the patch into the raw object, whose version guards the update unless the patch has one."""
    current = await cache.client.read(target)
    if current is None:
        return "stale"
    body = merged(json.loads(current), patch.body)
    update = replace(patch, method="PUT", body=body, content_type="application/json")
    try:
        return _applied(cache, target, await send_patiently(cache.client, update))
    except ApiError as error:
        error.args = (without_secrets(str(error), update),)
        raise


def _applied(cache: Cache, target: Ref, reply: bytes) -> Applied:
    return Applied(cache.written(target, reply).metadata.resource_version)
