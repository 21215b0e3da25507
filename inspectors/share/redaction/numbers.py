"""Tells a quantity from a number that identifies something, such as an account or a key of digits."""

import re

from inspectors.share.redaction.lexing import JudgedToken
from inspectors.share.redaction.vocabulary import IDS, Type, parts_of, setting_form, settings, type_of
from inspectors.share.redaction.words import is_figure

NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)

MAX_DIGITS_AFTER_ANY_WORD = 4
MAX_DIGITS_OF_A_PORT = 5
MAX_DIGITS_OF_A_COUNT = 6
MAX_DIGITS_OF_A_PID = 7
MAX_DIGITS_OF_A_SETTING = 10
MAX_DIGITS_OF_A_SIZE = 13

_SIZES = {"allocate", "bytes", "capacity", "free", "kb", "len", "length", "limit", "max", "memory", "size", "tokens"}
_BEFORE_A_QUANTITY = {
    *("and", "are", "at", "by", "exceeds", "expected", "for", "got"),
    *("has", "is", "needs", "of", "requested", "than", "to"),
    *("blocks", "code", "index", "line", "port", "shape", "token", "vs", "was", "with"),
}
_BESIDE_A_COLON = re.compile(r"(?<=[\w}\]]:)\d+|\d+(?=:\d)")
_VERSION = re.compile(r"\d{1,2}(?:\.\d{1,3}){3}(?:-\d)?(?:\+cuda[\d.]+)?")
_BEFORE_A_VERSION = re.compile(
    r"""(?i)(?:version|tensorrt|trt|cu(?:dnn|blas\w*|\d+)|nvinfer\w*|version [\d.]+,? got)["']?[\s:=(]+["']?$"""
)


def suits(key: str, number: str) -> bool:
    """Whether the key takes a number of this length. One that no table has may be a key of another kind."""
    if type_of(key) is not Type.NUMBER:
        return False
    digits = len(number.partition(".")[0])
    if _SIZES.intersection(parts_of(key)):
        return digits <= MAX_DIGITS_OF_A_SIZE
    if "pid" in parts_of(key):
        return digits <= MAX_DIGITS_OF_A_PID
    is_listed = setting_form(key.rpartition(".")[2]) in settings()
    return is_figure(number) or digits <= (MAX_DIGITS_OF_A_SETTING if is_listed else MAX_DIGITS_OF_A_COUNT)


def is_port_or_line(number: re.Match[str]) -> bool:
    return len(number[0]) <= MAX_DIGITS_OF_A_PORT and bool(_BESIDE_A_COLON.match(number.string, number.start()))


def is_quantity(number: re.Match[str], before: list[JudgedToken]) -> bool:
    """In a message, a number after a noun may be that thing's id, and a long one needs a word such as `bytes`."""
    line, (start, end) = number.string, number.span()
    if is_figure(number[0]):
        return True
    digits = len(number[0].partition(".")[0])
    after = re.findall(r"^\W{1,3}([A-Za-z]+)", line[end : end + 20])
    is_size = not _SIZES.isdisjoint(parts_of(" ".join([*(word.text for word in before), *after])))
    if before and before[-1].text.isalpha() and line[before[-1].end : start] in (" ", ": ", " #", "="):
        label = before[-1]
        if label.found or label.text.lower() in IDS:
            return False
        if digits > MAX_DIGITS_AFTER_ANY_WORD and not is_size:
            if label.text.lower() in ("pid", "process"):
                return digits <= MAX_DIGITS_OF_A_PID
            return digits <= MAX_DIGITS_OF_A_COUNT and label.text.lower() in _BEFORE_A_QUANTITY
    is_pid = digits <= MAX_DIGITS_OF_A_PID and line.endswith(("[", ":"), 0, start)
    return digits <= MAX_DIGITS_OF_A_COUNT or is_pid or (is_size and digits <= MAX_DIGITS_OF_A_SIZE)


def is_version(token: re.Match[str]) -> bool:
    """Four numbers are an address, unless a library's name comes before them."""
    if not _VERSION.fullmatch(token[0]):
        return False
    before = token.string[max(token.start() - 60, 0) : token.start()]
    return token[0].startswith("0.") or bool(_BEFORE_A_VERSION.search(before))
