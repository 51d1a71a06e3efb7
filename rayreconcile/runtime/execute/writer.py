"""Sends writes to the API server, repeats them while their failure may pass, and updates the cache."""

import json

import anyio
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    stop_after_attempt,
    wait_random_exponential,
)

from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.errors import ApiError, is_transient
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import Request
from rayreconcile.runtime.rules.writes import Wanted
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object, Ref

ATTEMPTS = 4
LONGEST_PAUSE_SECONDS = 10
_JITTER = wait_random_exponential(multiplier=0.2)


class Writer:
    """The real `Api`. Each reply shows in the cache at once, so that the next pass reads its own writes."""

    def __init__(self, cache: Cache) -> None:
        self.stands = cache.stands
        self.deleted = cache.deleted
        self._cache = cache
        self._client = cache.client

    async def send(self, target: Ref, request: Request, wanted: Wanted = lambda: True) -> Object:
        return self._cache.written(target, await send_with_retries(self._client, request, wanted))

    async def delete(self, target: Ref, request: Request) -> None:
        reply = await send_with_retries(self._client, request)
        if target.resource == Pod.resource:  # The reply tells when its grace period ends.
            self._cache.written(target, reply)

    async def refresh(self, target: Ref) -> Object | None:
        body = await self._client.read(target)
        return None if body is None else self._cache.written(target, body)

    async def read(self, target: Ref) -> Json | None:
        body = await self._client.read(target)
        return None if body is None else json.loads(body)


async def send_with_retries(client: Client, request: Request, wanted: Wanted = lambda: True) -> bytes:
    """Repeating is safe: every create has a name, and every other write a UID or a version."""
    try:
        return await client.send(request)
    except ApiError as error:
        failure = error

    def pause(state: RetryCallState) -> float:
        return min((failure.retry_after or 0) + _JITTER(state), LONGEST_PAUSE_SECONDS)

    # Setting tenacity up would tax each request that succeeds, so it only hears of the first attempt now.
    retrying = AsyncRetrying(
        retry=retry_if_exception(is_transient),
        stop=stop_after_attempt(ATTEMPTS),
        wait=pause,
        sleep=anyio.sleep,
        reraise=True,
    )
    async for attempt in retrying:
        if attempt.retry_state.attempt_number > 1:
            if not wanted():
                break
            client.telemetry.requests.retried(request, failure.code)
            try:
                return await client.send(request)
            except ApiError as error:
                failure = error
        with attempt:
            raise failure
    raise failure
