"""Logs that arrive inside something else: Docker's JSON lines, or one string with escaped line ends."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from inspectors.formats.log_scan import whole_lines

_FIELD = r"log|MESSAGE|textPayload"
_RECORD = re.compile(rf'\s*\{{(?:[^\n]{{0,4000}}, ?)?"(?:{_FIELD})" ?: ?"'.encode())
_ESCAPED = re.compile(rb'\\(?:u001b|u003c|u003e|u0026|[ntr"\\])')
_PLAIN = {
    rb"\u001b": b"\x1b",
    rb"\u003c": b"<",
    rb"\u003e": b">",
    rb"\u0026": b"&",
    rb"\n": b"\n",
    rb"\t": b"\t",
    rb"\r": b"\r",
    rb"\"": b'"',
    rb"\\": b"\\",
}
_MIN_ESCAPED_LINES = 3


def unwrap(first: bytes, rest: Iterator[bytes]) -> Iterator[bytes] | None:
    """The log inside, or None if the text is not wrapped. `first` is its first chunk."""
    if _RECORD.match(first):
        return _records(first, rest)
    body = first.strip()
    one_string = b"\n" not in body and not body.startswith((b"{", b"[{", b"curl "))
    if (
        one_string
        and body.count(rb"\n") >= _MIN_ESCAPED_LINES
        and not re.match(rb"[IWE]\d{4} [^\"\\]*\] \"(?!.*\\n[IWE]\d{4} )", body)
    ):
        return (_ESCAPED.sub(lambda found: _PLAIN[found[0]], chunk) for chunk in chain([body.strip(b"\"'")], rest))
    return None


def _records(first: bytes, rest: Iterable[bytes]) -> Iterator[bytes]:
    """One line for each record, so that line numbers stay those of the file."""
    for block in whole_lines(chain([first], rest)):
        *lines, piece = block.split(b"\n")  # A piece of a very long record is passed on as it is.
        try:
            records = json.loads(b"[" + b",".join(lines) + b"]", strict=False)
        except (ValueError, RecursionError):
            records = [_record(line) for line in lines]
        yield "\n".join([*map(_message, records), ""]).encode(errors="replace") + piece


def _record(line: bytes) -> object:
    try:
        return json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return {"log": line.decode(errors="replace")}


def _message(record: object) -> str:
    text = isinstance(record, dict) and (record.get("log") or record.get("MESSAGE") or record.get("textPayload"))
    return text.rstrip("\r\n").replace("\n", "\r") if isinstance(text, str) else ""
