"""Requests and responses, as JSON, in a `curl` command, in a client's code, or quoted in prose."""

from collections.abc import Iterator

from inspectors.formats.json_text import JsonDocument
from inspectors.formats.text import Text
from inspectors.readers.requests.curl import read_curls
from inspectors.readers.requests.load_tests import read_load_tests
from inspectors.readers.requests.printed import read_printed
from inspectors.readers.requests.replies import read_reply
from inspectors.readers.requests.requests import read_request
from inspectors.runtimes.reading import Reading


def read_exchange(document: JsonDocument) -> Reading | None:
    return read_reply(document) or read_request(document)


def read_exchanges(text: Text) -> Iterator[Reading]:
    yield from read_printed(text)
    if "curl" in text.content:
        yield from read_curls(text)
    if any(flag in text.content for flag in ("-random-input", "_random_input", "-input-tokens-mean", "--isl")):
        yield from read_load_tests(text)
