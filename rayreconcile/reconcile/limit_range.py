"""Resizes the containers that we add, so that a namespace's LimitRange admits them.

The operator's role cannot read LimitRanges. But the API server's refusal of a pod names every bound that
it broke, and a size that is moved within those breaks no other.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from rayreconcile_api.base import Json
from rayreconcile_api.quantity import Quantity

Bounds = dict[str, Quantity]
"""By keys such as `memory.min`, `cpu.max` and `cpu.ratio`."""

_RESOURCE = "(?P<resource>cpu|memory|ephemeral-storage)"
_AMOUNT = r"per (?P<scope>Container|Pod) is (?P<amount>\d+[a-zA-Z]{0,2}\d*)"
_BROKEN = {
    "min": re.compile(f"minimum {_RESOURCE} usage {_AMOUNT}"),
    "max": re.compile(f"maximum {_RESOURCE} usage {_AMOUNT}"),
    "ratio": re.compile(f"{_RESOURCE} max limit to request ratio {_AMOUNT}"),
}
_NOTED = re.compile(rf"({_RESOURCE}\.(?:min|max|ratio))=([^,]+)")
# A ratio demands a request and a limit, even of a resource that we would leave unsaid.
_STORAGE = "1Gi"
_MEBIBYTE = Quantity.parse("1Mi")


def broken_bounds(refusal: str, *, whole_pod: bool) -> Bounds:
    """A pod's floor and ceiling apply to a container only if that is the `whole_pod`."""
    bounds: Bounds = {}
    for kind, pattern in _BROKEN.items():
        for found in pattern.finditer(refusal):
            if whole_pod or found["scope"] == "Container" or kind == "ratio":
                key, stricter = f"{found['resource']}.{kind}", max if kind == "min" else min
                for amount in _positive(found["amount"]):
                    bounds[key] = stricter(amount, bounds.get(key, amount))
    return bounds


def as_note(bounds: Bounds) -> str:
    return ",".join(f"{key}={amount}" for key, amount in sorted(bounds.items()))


def from_note(note: str) -> Bounds:
    return {key: amount for key, _, written in _NOTED.findall(note) for amount in _positive(written)}


def updated(known: Bounds, broken: Bounds) -> Bounds:
    """A floor or ceiling that a newer one contradicts has been changed since."""
    bounds = known | broken
    for resource in {key.partition(".")[0] for key in broken}:
        floor, ceiling = f"{resource}.min", f"{resource}.max"
        if floor in bounds and ceiling in bounds and bounds[floor] > bounds[ceiling]:
            del bounds[ceiling if floor in broken else floor]
    return bounds


def fitted(size: Json, bounds: Bounds) -> Json:
    """The nearest `resources` within the bounds. `size` has a limit for each request."""
    requests, limits = dict(size["requests"]), dict(size["limits"])
    if "ephemeral-storage.ratio" in bounds:
        requests["ephemeral-storage"] = limits["ephemeral-storage"] = _STORAGE
    for resource in requests:
        request, limit = (_clamped(each[resource], resource, bounds) for each in (requests, limits))
        if ratio := bounds.get(f"{resource}.ratio"):
            times = max(int(float(ratio)), 1)  # Whole, since the server compares in floating point.
            # Too little CPU only slows a container down, and too little memory kills it.
            if resource == "cpu":
                limit = min(limit, request * times)
            elif request * times < limit:
                request = min(limit, _MEBIBYTE * -(-limit.nanos // (_MEBIBYTE * times).nanos))
        requests[resource], limits[resource] = str(request), str(limit)
    return {"requests": requests, "limits": limits}


def _clamped(written: str, resource: str, bounds: Bounds) -> Quantity:
    amount = max(Quantity.parse(written), bounds.get(f"{resource}.min", Quantity()))
    return min(amount, bounds.get(f"{resource}.max", amount))


def _positive(written: str) -> Iterator[Quantity]:
    with suppress(ValueError):
        if (amount := Quantity.parse(written)) > Quantity():
            yield amount
