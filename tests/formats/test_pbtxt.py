import pytest
from google.protobuf import text_format
from hypothesis import given
from hypothesis import strategies as st
from tritonclient.grpc.model_config_pb2 import ModelConfig

from inspectors.formats import pbtxt
from inspectors.formats.text import Text
from inspectors.runtimes.triton.schema import TABLE, violations
from tools import triton_fields

LINES = [
    *("max_batch_size: 8", "max_batch_size: 0", 'max_batch_size: "8"', "max_batch_size:", "max_batchsize: 8"),
    *("max_batch_size: 8.5", "max_batch_size 8", "max_batch_size: [ 8 ]", "max_batch_size: 0x10;", "# note", "// note"),
    *("dynamic_batching { }", "dynamic_batching: < max_queue_delay_microseconds: 5 >", "sequence_batching { }"),
    *("dynamic_batching { preferred_batch_size: [ 1, ] }", "dynamic_batching { max_queue_delay_microseconds: -1 }"),
    *("model_transaction_policy { decoupled: True }", "model_transaction_policy { decoupled: TRUE }"),
    *('backend: "py" "thon"', "backend: python", "backend: 'python'", "input [ ]", "input: 3", "}"),
    *("input [ { dims: [ -1, 2 ] data_type: TYPE_INT32 }, { } ]", "input { data_type: TYPE_INT }", "input [ { } { } ]"),
    'parameters { key: "a" value: { string_value: "${x}" } }',
    'parameters { key: "a" value { string_value: "1" string_value: "2" } }',
]


def accepted_by_us(text):
    message = pbtxt.parse(Text("t", text))
    return not message.error and not list(violations(message.root))


@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=3))
def test_accepts_what_protobuf_accepts(lines):
    text = "\n".join(lines) + "\n"
    try:
        text_format.Parse(text, ModelConfig())
    except text_format.ParseError:
        assert not accepted_by_us(text)
    else:
        assert accepted_by_us(text)


@given(st.text())
def test_strings_read_back(value):
    text = text_format.MessageToString(ModelConfig(name=value, backend="x"), as_utf8=False)
    assert (pbtxt.parse(Text("t", text)).root.text("name") or "") == value


def test_a_placeholder_does_not_stop_the_parse():
    root = pbtxt.parse(Text("t", 'max_batch_size: ${size}\nname: "x"')).root
    assert (root.last("max_batch_size").kind, root.text("name")) == (pbtxt.FieldKind.PLACEHOLDER, "x")


@pytest.mark.parametrize("between", ["\n", "\nAnd the other one:\n", "\n```\n\n```\n"])
def test_finds_each_message_amid_prose(between):
    text = Text("t", f'My config: name: "a"\nbackend: "x"{between}name: "b"\nbackend: "y"\nError: it fails')
    found = pbtxt.find_messages(text, ["name", "backend"], first="name")
    assert [[node.value for node in message.root.children] for message in found] == [["a", "x"], ["b", "y"]]


def test_the_field_table_agrees_with_tritonclient():
    assert TABLE.read_text() == triton_fields.render(), "run python -m tools.triton_fields"
