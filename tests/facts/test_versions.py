import pytest

from inspectors.facts.versions import Span, release


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("0.13.0.dev2024082000", (0, 13, 0)),
        ("0.13.0rc1", (0, 13, 0)),
        ("v0.4.6.post5-cu124", (0, 4, 6)),
        ("24.08-trtllm-python-py3", (24, 8, 0)),
        ("0.7.3+cu118", (0, 7, 3)),
        ("535.104.05", (535, 104, 5)),
        ("latest", None),
        ("20240820", None),
        (None, None),
    ],
)
def test_a_version_belongs_to_its_release(version, expected):
    assert release(version) == expected


@pytest.mark.parametrize(("version", "covered"), [("0.7.2rc1", True), ("0.7.1", False), ("0.7", None), ("0.8", True)])
def test_a_span_covers_a_series_only_if_it_covers_all_of_it(version, covered):
    assert Span(since="0.7.2").covers(Span.of(version)) is covered
