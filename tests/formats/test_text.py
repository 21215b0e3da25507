import io

import pytest

from inspectors.diagnosis.catalogue import catalogue
from inspectors.formats.text import CHUNK, NotText, chunks, decode

COMMAND = "# 启动模型服务\nvllm serve /模型/千问 --max-model-len 4096\n"


def read(data):
    stream = io.BytesIO(data)
    return decode(b"".join(chunks(stream.read(CHUNK), stream)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"])
@pytest.mark.parametrize("text", [COMMAND, COMMAND + "a line of a long log\n" * 60_000], ids=["short", "long"])
def test_each_encoding_gives_the_same_text(text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["a × b → c", "100%|██████████| 4/4\n", "é"])
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert read(text.encode()) == text


def test_a_damaged_byte_costs_one_character():
    assert read(COMMAND.encode() + b"\xff\n" + COMMAND.encode()) == f"{COMMAND}\ufffd\n{COMMAND}"


def test_a_file_that_is_cut_inside_its_last_character_keeps_the_rest():
    assert read(f"{COMMAND}中".encode()[:-1]) == f"{COMMAND}\ufffd"


def test_a_binary_file_is_refused():
    with pytest.raises(NotText, match="binary"):
        read(bytes(range(256)) * 20)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "gb18030"])
def test_a_coloured_log_that_is_still_being_written_is_read(encoding):
    log = "\x1b[32mINFO\x1b[0m 模型已加载 100%|██████████| 4/4\n\x1b[31mRuntimeError: CUDA out of memory\x1b[0m\n" * 3
    assert read(f"{log}INFO 中".encode(encoding)[:-1]).startswith(read(log.encode()))


@pytest.mark.parametrize("stray", [b"\xff", b"\0", b"\xe9"])
def test_a_stray_byte_does_not_turn_a_text_into_utf_16(stray):
    texts = [each for rule in catalogue().values() for each in rule.firing_inputs if isinstance(each, str)]
    for text in [each for each in texts if each.isascii() and len(each) > 60][::10]:
        assert decode(text[30:].encode()) in read(text[:20].encode() + stray + text[20:].encode())
