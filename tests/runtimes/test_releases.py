import pytest

from inspectors.runtimes.releases import Names, releases_of

NAMES = Names(["0.4.0", "0.4.6.post5", "0.5.1", "0.6.0"], {"0-1": "old", "2-3": "new"})


@pytest.mark.parametrize(
    ("version", "old", "new"),
    [
        ("0.4.0", True, False),
        ("0.4.6", True, False),
        ("0.4.9", None, None),
        ("0.5.1rc1", None, None),
        ("0.5.1", False, True),
        ("0.5.1.post2", False, True),
        ("0.5", None, None),
        ("0.3.0", None, None),
        ("0.6.1", None, None),
        ("0.1.dev9+g1a2b", None, None),
        ("latest", None, None),
        (None, None, None),
    ],
)
def test_a_release_is_judged_only_where_its_neighbours_agree(version, old, new):
    assert (NAMES.has("old", version), NAMES.has("new", version)) == (old, new)


@pytest.mark.parametrize("runtime", ["vllm", "sglang", "fastdeploy"])
def test_every_new_name_in_the_advice_is_a_flag(runtime):
    table = releases_of(runtime)
    assert not [flag for flag in table.advice.renamed.values() if flag not in table.flags]
