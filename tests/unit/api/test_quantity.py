import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from rayreconcile_api.quantity import Quantity, QuantityText
from tests.support.quantities import CANONICAL, MALFORMED

parse = Quantity.parse


@pytest.mark.parametrize(("written", "canonical"), CANONICAL.items())
def test_prints_in_canonical_form(written, canonical):
    assert str(parse(written)) == canonical


@pytest.mark.parametrize(("written", "canonical"), CANONICAL.items())
def test_a_negative_quantity_mirrors_the_positive(written, canonical):
    assert str(parse(f"-{written}")) == ("0" if canonical == "0" else f"-{canonical}")


@pytest.mark.parametrize(("number", "canonical"), [(2, "2"), (2.0, "2"), (0.1, "100m"), (1e-05, "10e-6")])
def test_reads_bare_numbers(number, canonical):
    assert str(parse(number)) == canonical


@pytest.mark.parametrize("written", [*MALFORMED, "1e999999999", "9" * 1000, math.inf, math.nan])
def test_refuses_what_is_no_quantity(written):
    with pytest.raises(ValueError, match="is not a quantity"):
        parse(written)


@pytest.mark.parametrize(
    ("one", "other"), [("1000m", "1"), ("1Ki", "1024"), ("1E3", "1k"), ("+1", " 1 "), ("007", "7.")]
)
def test_spelling_does_not_count(one, other):
    assert parse(one) == parse(other)
    assert hash(parse(one)) == hash(parse(other))


def test_orders_by_value():
    ascending = ["-1", "0", "999m", "1", "1k", "1Ki", "1G", "1Gi"]
    assert all(parse(less) < parse(more) for less, more in pairwise(ascending))


@pytest.mark.parametrize(
    ("one", "other", "total"),
    [("0.1", "0.2", "300m"), ("512Mi", "512Mi", "1Gi"), ("0", "2Gi", "2Gi"), ("1G", "1Gi", "2073741824")],
)
def test_a_sum_is_exact_and_keeps_the_first_notation(one, other, total):
    assert str(parse(one) + parse(other)) == total


@pytest.mark.parametrize(
    ("written", "times", "product"), [("250m", 4, "1"), ("512Mi", 3, "1536Mi"), ("1", 0, "0")]
)
def test_multiplies(written, times, product):
    assert str(parse(written) * times) == product


@pytest.mark.parametrize(
    ("written", "whole", "real"), [("0", 0, 0), ("1n", 1, 1e-9), ("2", 2, 2), ("2.5", 3, 2.5)]
)
def test_converts_to_numbers(written, whole, real):
    quantity = parse(written)
    assert (math.ceil(quantity), float(quantity), bool(quantity)) == (whole, real, bool(whole))


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**27), 10**27), st.sampled_from(["binary", "decimal", "exponent"]))
def test_printing_loses_nothing(nanos, notation):
    assert parse(str(Quantity(nanos, notation))).nanos == nanos


@pytest.mark.parametrize("written", [2, 0.5, "2", "1.5Gi"])
def test_a_field_keeps_a_quantity_as_written(written):
    kept = TypeAdapter(QuantityText).validate_python(written)
    assert (kept, type(kept)) == (written, type(written))


@pytest.mark.parametrize("written", ["2 cores", True])
def test_a_field_refuses_what_is_no_quantity(written):
    with pytest.raises(ValidationError, match="is not a quantity"):
        TypeAdapter(QuantityText).validate_python(written)
