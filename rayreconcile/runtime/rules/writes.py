"""What the server's answer to a write means: it was applied, it has failed, or the observation was stale."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from rayreconcile.actions import REWRITTEN, Create, Delete, Failure, Patch
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.requests import JSON_PATCH, Request, Write, merged, request_for, without_secrets
from rayreconcile.runtime.rules.sequencing import Applied, Outcome
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Object, Ref

Wanted = Callable[[], bool]


class Api(Protocol):
    """The API server as the rules see it. A request that is refused, or gets no answer, raises `ApiError`."""

    async def send(self, target: Ref, request: Request, wanted: Wanted = ...) -> Object:
        """Returns at least the stored metadata. The request is repeated only while it is `wanted`."""

    async def delete(self, target: Ref, request: Request) -> None: ...

    def deleted(self, target: Ref) -> None:
        """Takes note that the object is gone or going."""

    async def refresh(self, target: Ref) -> Object | None:
        """Asks the server, and lets the next read see the answer."""

    async def read(self, target: Ref) -> Json | None:
        """The whole object."""

    def stands(self, seen: Object) -> bool:
        """Whether it has not been deleted since it was seen."""


async def write(api: Api, action: Write, owner_stands: Wanted = lambda: True) -> Outcome:
    """Nothing is created for an owner that has been deleted since the decision."""
    request = request_for(action)
    try:
        match action:
            case Create():
                return await _create(api, action, request, owner_stands) if owner_stands() else "stale"
            case Delete():
                return await _delete(api, action, request)
            case Patch(target) if not target.resource.patchable:
                return await _replace(api, target, request)
            case _:
                return _applied(await api.send(action.target, request))
    except ApiError as error:
        if not isinstance(action, Create) and _guard_failed(error, request):
            return "stale"
        return Failure(action, without_secrets(str(error), request), error.code, error.permanent)


def _guard_failed(error: ApiError, request: Request) -> bool:
    failed_test = request.content_type == JSON_PATCH and not error.causes
    outdated = error.code in (404, 409) or (
        error.code == 422 and (failed_test or "metadata.uid" in error.fields)
    )
    return outdated and error.authoritative


async def _create(api: Api, action: Create, request: Request, wanted: Wanted) -> Outcome:
    try:
        stored = await api.send(action.target, request, wanted)
    except ApiError as error:
        # A quota is checked before the name, so our own first attempt can also show up as a 403.
        if error.reason != "AlreadyExists" and error.code != 403:
            raise
        existing = await api.refresh(action.target) if error.code == 409 else await _peek(api, action)
        if existing and _same_owner(existing, action) and not existing.terminating:
            return await _kept_if_unchanged(api, action, existing)
        if error.reason == "AlreadyExists" and (existing is None or existing.terminating):
            return "stale"
        raise
    return await _kept_if_unchanged(api, action, stored)


async def _kept_if_unchanged(api: Api, action: Create, stored: Object) -> Outcome:
    """An object that its owner could not recognise is deleted here, where its name is still known."""
    if not action.identifying_labels:
        return _applied(stored)
    wanted = action.manifest["metadata"]["labels"]
    changes = [
        f"the label {key} was changed from {wanted[key]} to {stored.labels[key]}"
        if key in stored.labels
        else f"the label {key} was removed"
        for key in action.identifying_labels
        if stored.labels.get(key) != wanted.get(key) and key in wanted
    ] + ([] if _same_owner(stored, action) else ["its owner reference was removed"])
    if not changes:
        return _applied(stored)
    undo = Delete(replace(action.target, uid=stored.uid))
    undone = await write(api, undo)
    fate = (
        f"It could not be deleted: {undone.message}"
        if isinstance(undone, Failure)
        else "It was deleted again"
    )
    return Failure(
        action, f"On its way in, probably by a mutating webhook, {' and '.join(changes)}. {fate}", REWRITTEN
    )


async def _peek(api: Api, action: Create) -> Object | None:
    try:
        return await api.refresh(action.target)
    except ApiError:  # The refusal of the create says more than this one.
        return None


def _same_owner(existing: Object, action: Create) -> bool:
    owners = {owner["uid"] for owner in action.manifest["metadata"].get("ownerReferences", ())}
    return any(owner.uid in owners for owner in existing.metadata.owner_references)


async def _delete(api: Api, action: Delete, request: Request) -> Outcome:
    try:
        await api.delete(action.target, request)
    except ApiError as error:
        gone = (404,) if action.resource_version else (404, 409)  # A conflict of UIDs means a namesake.
        if not (error.authoritative and error.code in gone):
            raise
    api.deleted(action.target)
    return Applied()


async def _replace(api: Api, target: Ref, patch: Request) -> Outcome:
    """Merges the patch into the raw object, whose version guards the update unless the patch has one."""
    current = await api.read(target)
    if current is None:
        return "stale"
    body = merged(current, patch.body)
    update = replace(patch, method="PUT", body=body, content_type="application/json")
    try:
        return _applied(await api.send(target, update))
    except ApiError as error:
        error.args = (without_secrets(str(error), update),)
        raise


def _applied(stored: Object) -> Applied:
    return Applied(stored.metadata.resource_version)
