"""Cuts a line into tokens, and finds the places in a message where a value stands."""

import re
from typing import NamedTuple

from inspectors.share.redaction.found import Found
from inspectors.share.redaction.words import Position

_LETTER = r"(?:\w|\\u(?!00[0-7])[0-9a-fA-F]{4}|\\x[89a-f][0-9a-f]|%[0-9A-F]{2})"
_HEX = "[0-9a-fA-F]"
_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"

_HARMLESS = (
    rf"\\(?:[ntr]|u00[0-7]{_HEX}|x[0-7]{_HEX})",  # an escape
    rf"\b[IWEF]\d{{3,4}} {_CLOCK}(?: +\d+\b)?",  # the start of a glog record, with its thread
    rf"\b(?:(?:20[2-9]\d|0001)[-/])?\d\d[-/]\d\d(?:/20\d\d)?[ T-]{_CLOCK}(?:Z|[+-]\d\d:?\d\d)?(?!\w)",
    rf"\b\d\d/{_MONTH}/20\d\d:{_CLOCK} [+-]\d{{4}}",
    rf"\b(?:{_DAY} )?{_MONTH} +\d\d? {_CLOCK}|\b{_DAY}, \d\d {_MONTH}",
    rf"\b{_CLOCK}(?![\w:])|\b20[2-9]\d-\d\d-\d\d(?![\w-])",
    rf"\b0{{4,8}}:{_HEX}{{2}}:{_HEX}{{2}}(?:\.\d)?\b",  # a PCI address
    rf"\b0x(?:0{{1,8}}|ffff)?{_HEX}{{1,12}}(?![\w-])",  # a pointer
)
_ADDRESSES = (
    rf"(?<![\w\[])(?:{_HEX}{{1,4}}:){{5,7}}{_HEX}{{1,4}}\b",  # IPv6 in full, or a hardware address
    rf"\b(?:{_HEX}{{1,4}}:){{0,6}}{_HEX}{{4}}(?::{_HEX}{{1,4}}){{0,5}}::[0-9a-fA-F:]{{0,24}}(?!\w)",
    rf"(?<=\[){_HEX}{{4}}:[0-9a-fA-F:]{{5,34}}(?=\])",
)
_GROUPS_OF_DIGITS = r"(?<![\w.])\+\d{1,3}(?: \d{2,5}){2,5}\b|\b\d{4}(?: \d{4}){2,4}\b"  # a telephone, a card
_WINDOWS_PATH = r"""(?:\b[A-Z]:|(?<![\w\\])\\(?=\\\w+\\))\\[^\s"'|,;]*\w"""
_WORD = rf"(?:~?\.{{0,2}}/{{1,9}}+\.?)?{_LETTER}(?:{_LETTER}|(?!---)(?:[-./@+]|\\/)++(?={_LETTER}))*+"

TOKEN = re.compile(
    rf"(?P<harmless>{'|'.join(_HARMLESS)})|(?P<address>{'|'.join(_ADDRESSES)})|(?P<digits>{_GROUPS_OF_DIGITS})"
    rf"|{_WINDOWS_PATH}|(?P<dashes>(?<![\w:.-])--?(?=[A-Za-z]))?(?P<word>{_WORD})"
)

THINGS = (
    *("account", "adapter", "bucket", "cluster", "container", "customer", "host", "hostname", "image", "job", "model"),
    *("namespace", "node", "org", "pod", "project", "queue", "secret", "service", "team", "tenant", "user", "volume"),
)
"""What people give names to."""

STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\\"(?:[^"\\]|\\[^"])*+\\")"""
_KEY_AND_VALUE = re.compile(
    rf"""(?<![\w.-])(?P<key>[\w.-]++)\\?["']?(?:=|: ?(?=[\[("'\\]))"""
    rf"""(?P<value>[\[(]?(?:{STRING}(?:, ?)?)++|(?<==)(?![\w.]++\()[^\s,;&"'()\[\]{{}}<]++)"""
)
_NAME = re.compile(
    rf"""\b(?i:{"|".join(THINGS)})(?: \\?["'`]([\w.-]++)\\?["'`]|: ([\w.-]++)(?=[,;)]|\s*+$))"""  # pod 'x', user: x
    r"|^([\w.-]++)(?: ++\| |:\d++:\d++ )"  # the prefixes of Compose and NCCL
    r"|^(?:\w{3} [ \d]\d |[\d-]{10}T)[\d:.+-]{8,} ([\w.-]++ [\w.@-]++)(?=\[\d|: )"  # that of journald
)
_HOLDS_A_MESSAGE = ("msg", "message", "err", "error", "exception", "warning", "detail", "reason", "log", "exc_info")


class JudgedToken(NamedTuple):
    """A token that has been judged."""

    start: int
    end: int
    text: str
    found: list[Found]
    place: Position


def values_in(message: str) -> list[range]:
    """Such as that of `name='x'`, in their order. A message under a key is still a message."""
    values = [range(*each.span(each.lastindex or 0)) for each in _NAME.finditer(message)]
    at = 0
    while pair := _KEY_AND_VALUE.search(message, at):
        if pair["key"].lower().endswith(_HOLDS_A_MESSAGE):
            at = pair.start("value") + 1
        else:
            values.append(range(*pair.span("value")))
            at = pair.end()
    return sorted(values, key=lambda each: each.start)
