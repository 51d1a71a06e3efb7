"""Adds up what pods ask of their nodes."""

import re
from collections.abc import Iterable

from rayreconcile.limits import LARGEST_QUANTITY
from rayreconcile_api.base import Json
from rayreconcile_api.quantity import Quantity

Resources = dict[str, Quantity]

LARGEST = Quantity.parse(LARGEST_QUANTITY)
TPU = "google.com/tpu"
_GPU = re.compile(r"(gpu|nvidia\.com/mig-\d+g\.\d+gb)$")


def is_gpu(resource: str) -> bool:
    return _GPU.search(resource) is not None


def total(parts: Iterable[tuple[Resources, int]]) -> Resources:
    """The sum of each part, taken so many times. Like Kubernetes, it stops at the largest quantity."""
    result: Resources = {}
    for resources, times in parts:
        for name, amount in resources.items():
            result[name] = result.get(name, Quantity()) + amount * times
    return {name: max(Quantity(), min(amount, LARGEST)) for name, amount in result.items()}


def requested(containers: Iterable[Json]) -> Resources:
    """A limit counts where there is no request, as it does for the scheduler."""
    sizes = (container.get("resources", {}) for container in containers)
    amounts = (size.get("limits", {}) | size.get("requests", {}) for size in sizes)
    return total(({name: Quantity.parse(amount) for name, amount in each.items()}, 1) for each in amounts)


def gpus(resources: Resources) -> Quantity:
    return sum((amount for name, amount in resources.items() if is_gpu(name)), Quantity())
