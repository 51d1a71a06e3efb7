from types import SimpleNamespace

import anyio
import pytest

from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.execute.writer import send_with_retries
from rayreconcile.runtime.requests import Request

CASES = {
    "success": ([], True, (b"ok", 1)),
    "a refusal": ([403], True, (403, 1)),
    "failures that pass": ([None, 500, 429], True, (b"ok", 4)),
    "a refusal after one": ([500, 409], True, (409, 2)),
    "failures that last": ([500, 502, 503, 504], True, (504, 4)),
    "no longer wanted": ([500], False, (500, 1)),
}


async def attempt(monkeypatch, errors, wanted=True):
    sent, retried, pauses = [], [], []

    async def send(request):
        sent.append(request)
        if errors:
            raise errors.pop(0)
        return b"ok"

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(anyio, "sleep", sleep)
    metrics = SimpleNamespace(retried=lambda _, code: retried.append(code))
    client = SimpleNamespace(send=send, telemetry=SimpleNamespace(requests=metrics))
    try:
        outcome = await send_with_retries(client, Request("POST", "/"), lambda: wanted)
    except ApiError as error:
        outcome = error.code
    return outcome, len(sent), retried, pauses


@pytest.mark.parametrize(("codes", "wanted", "expected"), CASES.values(), ids=list(CASES))
async def test_only_a_failure_that_may_pass_is_repeated(monkeypatch, codes, wanted, expected):
    outcome, sent, retried, pauses = await attempt(
        monkeypatch, [ApiError("", code=each) for each in codes], wanted
    )
    assert (outcome, sent) == expected
    assert retried == codes[: sent - 1]
    assert all(pause <= 0.2 * 2**number for number, pause in enumerate(pauses))


async def test_the_servers_pause_is_kept_up_to_a_limit(monkeypatch):
    *_, (first, second) = await attempt(
        monkeypatch, [ApiError("", code=429, retry_after=each) for each in (3, 60)]
    )
    assert (3 <= first <= 3.2, second) == (True, 10)
