import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspectors.formats.json_text import find_documents
from inspectors.formats.text import Text, decode

keys = st.text("abc_", min_size=1, max_size=4)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=12)


def documents(text):
    return list(find_documents(Text("t", decode(text.encode()))))


@given(st.dictionaries(keys, values, min_size=1), st.sampled_from([None, 2]))
def test_agrees_with_the_standard_parser_amid_prose(value, indent):
    (document,) = documents(f"Here it's:\n{json.dumps(value, indent=indent)}\nThanks")
    assert (document.root, document.whole) == (value, True)


@given(st.dictionaries(keys, st.integers() | st.floats(0, 1e30) | st.text("xy"), min_size=1), st.data())
def test_a_cut_keeps_only_whole_values(value, data):
    text = json.dumps(value)
    for document in documents(text[: data.draw(st.integers(0, len(text) - 1))]):
        assert not document.whole
        assert document.root.items() <= value.items()


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ('{"a": 1, /* note */ "b": [2,], // why\n}', True),
        ('"a": 1,\n"b": [2]\n}', False),
        ('{"a": 1,\n...\n"b": [2]}', False),
        ("{“a”: 1, “b”: [2]}", True),
    ],
)
def test_reads_what_people_paste(text, whole):
    (document,) = documents(text)
    assert (document.root, document.whole, document.problem) == ({"a": 1, "b": [2]}, whole, None)


def test_quotes_a_member_with_its_line():
    (document,) = documents('log\n{"a": {\n "b":   true}}')
    assert (document.quote("a", "b").line, document.quote("a", "b").text) == (3, '"b": true')
