"""The API server agrees with the tables that `Quantity` is tested against."""

import random

import pytest

from rayreconcile.control_plane.api import ApiError
from rayreconcile_api.quantity import Quantity
from tests.support.quantities import CANONICAL, MALFORMED
from tests.support.ray_objects import template


def as_stored(api, quantities):
    # A volume's size limit is stored unrounded, unlike a container's resources.
    volumes = [{"name": f"v{n}", "emptyDir": {"sizeLimit": each}} for n, each in enumerate(quantities)]
    body = {"metadata": {"name": "sizes"}, "template": {"spec": template()["spec"] | {"volumes": volumes}}}
    stored = api.request("POST", api.path("PodTemplate", namespace="default") + "?dryRun=All", body)
    return [volume["emptyDir"]["sizeLimit"] for volume in stored["template"]["spec"]["volumes"]]


def test_canonical_forms(api):
    assert dict(zip(CANONICAL, as_stored(api, CANONICAL), strict=True)) == CANONICAL


def test_random_quantities(api):
    rng = random.Random(0)
    suffixes = ["", *"numkMGTP", "Ki", "Mi", "Gi", "Ti", "Pi", "e-7", "e2", "E6"]
    # The trailing zeros make the server print a quantity afresh, where it might echo it.
    written = [
        f"{rng.randrange(2049) / rng.choice([1, 8, 1000]):.6f}{rng.choice(suffixes)}" for _ in range(500)
    ]
    ours = {each: str(Quantity.parse(each)) for each in written}
    assert ours == dict(zip(written, as_stored(api, written), strict=True))


@pytest.mark.parametrize("written", MALFORMED)
def test_malformed_quantities(api, written):
    with pytest.raises(ApiError, match=r"400.*quantit"):
        as_stored(api, [written])
