import pytest

from inspectors.facts.units import format_estimate


@pytest.mark.parametrize(
    ("count", "shown"), [(0.96, "0.9"), (1, "1"), (7.99, "7.9"), (10.39, "10"), (423.7, "420"), (12_999, "12,000")]
)
def test_an_estimate_has_two_digits_and_is_never_rounded_up(count, shown):
    assert format_estimate(count) == shown
