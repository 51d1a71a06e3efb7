"""Reads a dashboard's token. Nothing outside the transport ever holds one."""

import base64
import json

from rayreconcile.endpoints import TokenSource
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Secret


class TokenError(ApiError):
    """The token cannot be had, so Ray was not asked."""


async def read_token(client: Client, source: TokenSource) -> str:
    try:
        body = await client.read(source.holder)
    except ApiError as error:
        raise TokenError(f"cannot read the dashboard's token from {source.holder}: {error}") from error
    if body is None:
        raise TokenError(f"{source.holder}, which should hold the dashboard's token, does not exist")
    token = _value(json.loads(body), source).strip()
    if not (token and token.isascii() and token.isprintable()):
        raise TokenError(f"{source.holder} holds no usable token under {source.key}")
    return token


def _value(holder: Json, source: TokenSource) -> str:
    if source.holder.resource == Secret.resource:
        return base64.b64decode(holder.get("data", {}).get(source.key, "")).decode(errors="replace")
    # Ray's container is not the first if a mesh has added its proxy.
    variables = (
        each for container in holder["spec"]["containers"] for each in reversed(container.get("env", ()))
    )
    return str(next((each.get("value", "") for each in variables if each["name"] == source.key), ""))
